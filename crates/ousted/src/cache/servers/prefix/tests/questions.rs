//! Reading prompts, and how the policies meet each question and setting.

use super::*;
use crate::cache::types::{Model, Unit};

/// Two chats with one system prompt, in blocks of 4. With no limit, 0 + 4 + 8 + 8 of the 44 tokens hit.
fn chats() -> String {
    text_of(&vec![(vec![1, 2, 3], 9), (vec![1, 4, 5], 10), (vec![1, 2, 6, 7], 13), (vec![1, 4, 8], 12)])
}

fn refusal(text: &str, settings: Value) -> String {
    simulate(text, settings).unwrap_err().to_string()
}

#[test]
fn prompts_get_the_three_policies_unless_keys_are_asked_for() {
    let run = simulate(&chats(), json!({"capacity": ["100%"]})).unwrap();
    let results: Vec<_> =
        run.results.iter().map(|it| (it.label(), it.capacity, it.unit, it.tokens_hit())).collect();
    assert_eq!(results, ["vllm", "sglang", "prefix-opt"].map(|it| (it.into(), 32, Unit::Tokens, Some(20))));
    assert_eq!((run.results[0].hit_ratio(), run.trace.seconds), (20.0 / 44.0, Some(3.0)));
    assert!(run.trace.note_texts()[0].contains("output tokens are left out"));
    for settings in [json!({"policy": ["lru"]}), json!({"policy": ["all"]}), json!({"model": "page"})] {
        let trace = simulate(&chats(), settings).unwrap().trace;
        assert_eq!((trace.model, trace.requests), (Model::Page, 13));
    }
}

#[test]
fn limits_warm_ups_and_filters_count_prompts() {
    for (mut settings, counts) in [
        (json!({"limit": 3}), (3, 32, 12)),
        (json!({"warmup": "50%"}), (2, 25, 16)),
        (json!({"warmup": "3s"}), (1, 12, 8)),
        (json!({"where": ["input_length!=9"]}), (3, 35, 12)),
    ] {
        settings["capacity"] = json!(["99"]);
        let it = &simulate(&chats(), settings).unwrap().results[0];
        assert_eq!((it.requests, it.counted(), it.tokens_hit().unwrap()), counts);
    }
}

#[test]
fn several_files_share_their_blocks() {
    let (folder, text) = (tempfile::tempdir().unwrap(), chats());
    let paths = [0, 1].map(|first| {
        let path = folder.path().join(first.to_string());
        std::fs::write(&path, text.split_inclusive('\n').skip(first).step_by(2).collect::<String>()).unwrap();
        path
    });
    let request = request::<ask::Simulate>(json!({"capacity": ["99"], "limit": 3})).unwrap();
    let run = request.run(Source::Files(paths.into()), &Host::default()).unwrap();
    assert_eq!((run.results[0].tokens_hit(), run.trace.distinct_keys), (Some(12), 7));
}

#[test]
fn ids_may_be_any_text_and_a_line_longer_than_the_sample() {
    let ids: Vec<String> = (0..9000).map(|id| format!("hash-{id}")).collect();
    let line = format!("{{\"hash_ids\": {}, \"input_length\": 143999}}", json!(ids));
    let run = simulate(&format!("{line}\n{line}{line}"), json!({"capacity": ["144000"]})).unwrap();
    assert_eq!((run.trace.block_tokens, run.results[0].tokens_hit()), (Some(16), Some(2 * 8999 * 16)));
}

#[test]
fn a_line_that_does_not_fit_is_named() {
    for (line, cause) in [
        (r#"{"input_length": 64, "hash_ids": [1, 2]}"#, "has 2 ids, and does not fit an input_length of 64"),
        (r#"{"input_length": 3, "hash_ids": []}"#, "takes 1 in this trace's blocks of 4 tokens"),
        (r#"{"hash_ids": [1]}"#, "in input_length, but found nothing"),
        (r#"{"input_length": 3, "hash_ids": 1}"#, "a list of ids"),
        (r#"{"input_length": 3, "hash_ids": [null]}"#, "expected an id"),
    ] {
        let text = format!("{line}\n{}", chats());
        let error = refusal(&text, json!({}));
        assert!(error.starts_with("t.jsonl, line 1: ") && error.contains(cause), "{error}");
        assert_eq!(simulate(&text, json!({"skip_bad_lines": true})).unwrap().trace.tokens, Some(44));
    }
    assert!(refusal(&text_of(&vec![(vec![1, 2, 3], 7)]), json!({})).contains("power of two"));
    assert!(refusal(&text_of(&vec![(vec![1], 9), (vec![1, 2], 8)]), json!({})).contains("line 1"));
    assert!(refusal(&text_of(&vec![(vec![], 0)]), json!({})).contains("every prompt is empty"));
}

#[test]
fn what_has_no_meaning_for_prompts_is_refused() {
    for (settings, cause) in [
        (json!({"policy": ["vllm", "lru"]}), "lru counts keys"),
        (json!({"policy": ["all", "vllm"]}), "all counts keys"),
        (json!({"policy": ["vllm"], "ttl": ["1m"]}), "--ttl does not apply"),
        (json!({"policy": ["vllm"], "model": "page"}), "--model does not apply"),
        (json!({"sample": "50%"}), "--sample does not apply"),
        (json!({"hit_time": "1ms", "miss_time": "2ms"}), "--hit-time does not apply"),
        (json!({"capacity": ["1GiB"]}), "model=config.json"),
        (json!({"policy": ["vllm:block=6"]}), "one must divide the other"),
        (json!({"policy": ["vllm:token-bytes=8/16"]}), "one run is of one model"),
        (json!({"policy": ["vllm:value-bytes=1"]}), "no use without a model"),
        (json!({"warmup": "4"}), "leaves none"),
    ] {
        assert!(refusal(&chats(), settings).contains(cause), "{cause}");
    }
    assert!(refusal("1\n2\n", json!({"policy": ["sglang"]})).contains("sglang needs prompts"));
    assert!(refusal("{\"hash_ids\": [1]}", json!({"policy": ["vllm"]})).contains("no field input_length"));
    let explain = request::<ask::Explain>(json!({"policy": ["vllm"], "capacity": ["8"]})).unwrap();
    assert!(
        explain.run(source(&chats()), &Host::default()).unwrap_err().to_string().contains("needs prompts")
    );
}

#[test]
fn size_finds_whole_blocks_and_gives_both_bounds() {
    let settings = json!({"policy": ["vllm:token-bytes=1KiB", "sglang"], "hit_ratio": ["45%", "46%"]});
    let sizing = request::<ask::Size>(settings).unwrap().run(source(&chats()), &Host::default()).unwrap();
    let bytes: Vec<_> = sizing.results.iter().map(|it| it.capacity_bytes).collect();
    // The third prompt needs 4 slots, beside the second's own block.
    assert_eq!(bytes, [Some(20 << 10), None, Some(20 << 10), None]);
    assert_eq!((sizing.optimum[0].capacity, sizing.max_hit_ratio), (20, 20.0 / 44.0));
    let lines = sizing.config().unwrap().lines;
    for line in ["--block-size 4 --num-gpu-blocks-override 6", "--page-size 4 --max-total-tokens 20"] {
        assert!(lines.iter().any(|it| it == line), "{lines:?}");
    }
}

#[test]
fn a_curve_a_report_and_a_comparison_count_tokens() {
    let (host, settings) = (Host::default(), json!({"policy": ["sglang:block=2"]}));
    let curve = ask::Curve { draws_figure: true, ..request(settings.clone()).unwrap() };
    let curves = curve.run(source(&chats()), &host).unwrap();
    assert_eq!(curves.run.results.last().unwrap().tokens_hit(), Some(20));
    assert_eq!(curves.reference_line[0].label(), "prefix-opt:block=2");

    let report = request::<ask::Report>(json!({})).unwrap().run(source(&chats()), &host).unwrap();
    assert_eq!(report.findings.headline, "Use vllm with 20 tokens. It hits 45.5% of prompt tokens.");
    let periods: Vec<_> = report.timelines[0].iter().map(|it| (it.requests, it.misses)).collect();
    assert_eq!(periods, [(9 + 10, 9 + 6), (13 + 12, 5 + 4)]);

    let found = request::<ask::Compare>(settings).unwrap().run(vec![source(&chats())], &host).unwrap();
    assert_eq!((found.baseline.to_string(), found.results[0].baseline_misses), ("vllm:block=2".into(), 44));
}
