mod models;
mod questions;
mod twins;

use serde_json::{Value, json};

use crate::base::{Result, Rng};
use crate::cache::Simulation;
use crate::cache::ask::{self, Host, Source};
use crate::input::Input;

/// Each prompt's ids and tokens.
type Prompts = Vec<(Vec<u64>, u64)>;

/// A prompt a second.
fn text_of(prompts: &Prompts) -> String {
    let line = |(step, (ids, tokens))| {
        json!({"timestamp": 1000 * step, "input_length": tokens, "hash_ids": ids}).to_string() + "\n"
    };
    (0..).zip(prompts.iter().cloned()).map(line).collect()
}

fn source(text: &str) -> Source {
    Source::Input(Input::from_bytes("t.jsonl", text))
}

fn request<Request: serde::de::DeserializeOwned>(mut settings: Value) -> Result<Request> {
    settings["threads"] = "1".into();
    crate::request_from(settings.as_object().unwrap())
}

fn simulate(text: &str, settings: Value) -> Result<Simulation> {
    request::<ask::Simulate>(settings)?.run(source(text), &Host::default())
}

/// Few ids, so that prompts often share a start, repeat, end on an edge, and have one id at several lengths.
fn any_prompts(rng: &mut Rng, count: u64, most_ids: u64, block: u64) -> Prompts {
    let mut prompts: Prompts = vec![(vec![0, 0], 2 * block)];
    for _ in 1..count {
        let mut ids = prompts[rng.below(prompts.len() as u64) as usize].0.clone();
        let len = rng.below(most_ids + 1);
        ids.truncate(rng.below(2 * most_ids) as usize);
        ids.resize_with(len as usize, || rng.below(3));
        let short = if rng.below(2) == 0 { 0 } else { rng.below(block) };
        prompts.push((ids, (len * block).saturating_sub(short)));
    }
    // So that the block is not always known from the first line.
    prompts.rotate_left(1);
    prompts
}

fn for_twins(prompts: &Prompts, trace_block: u64, block: u64) -> Vec<twins::Prompt> {
    prompts.iter().map(|(ids, tokens)| twins::Prompt::new(ids, *tokens, trace_block, block)).collect()
}

#[test]
fn each_policy_counts_what_its_twin_does() {
    let all: [(&str, twins::Twin); 3] =
        [("vllm", twins::vllm), ("sglang", twins::sglang), ("prefix-opt", twins::optimum)];
    for seed in 0..90 {
        let mut rng = Rng::new(seed);
        let (prompts, block) =
            (any_prompts(&mut rng, 40, 2 + seed % 5, 4), [1, 2, 4, 4, 8, 12][seed as usize % 6]);
        let (slow, warmup) = (for_twins(&prompts, 4, block), rng.below(3) as usize * 7);
        let policies = all.map(|(name, _)| format!("{name}:block={block}"));
        let capacities = [20, 40, 80, 400].map(|most| (1 + rng.below(most)).to_string());
        let settings = json!({"policy": policies, "capacity": capacities, "warmup": warmup.to_string()});
        let run = simulate(&text_of(&prompts), settings).unwrap();
        let tokens: u64 = slow[warmup..].iter().map(|prompt| prompt.tokens).sum();
        let tokens_hit =
            |hits: &[Option<usize>]| hits[warmup..].iter().flatten().sum::<usize>() as u64 * block;
        for (row, (_, twin)) in run.rows().zip(all) {
            for it in row {
                let hits = twin(&slow, (it.capacity / block) as usize);
                let refused = hits[warmup..].iter().filter(|hits| hits.is_none()).count() as u64;
                assert_eq!(
                    (it.requests, it.tokens_requested, it.tokens_hit(), it.refused()),
                    (40 - warmup as u64, Some(tokens), Some(tokens_hit(&hits)), Some(refused)),
                    "seed {seed}: {} at {}",
                    it.policy,
                    it.capacity
                );
            }
        }
        let unbounded = &run.unbounded[0];
        for slots in [(unbounded.capacity / block) as usize, usize::MAX] {
            assert_eq!(unbounded.tokens_hit(), Some(tokens_hit(&twins::vllm(&slow, slots))), "seed {seed}");
        }
        let starts = prompts.iter().flat_map(|(ids, _)| (1..=ids.len()).map(|len| &ids[..len]));
        assert_eq!(run.trace.distinct_keys, starts.collect::<std::collections::HashSet<_>>().len() as u64);
    }
}

#[test]
fn no_choice_of_evictions_beats_the_optimum() {
    for seed in 0..100 {
        let (prompts, slots) = (any_prompts(&mut Rng::new(seed), 8, 3, 2), 2 + seed % 4);
        let settings = json!({"policy": ["prefix-opt"], "capacity": [(2 * slots).to_string()]});
        let most = twins::most_hits(&for_twins(&prompts, 2, 2), slots as usize, &[]) as u64;
        assert_eq!(simulate(&text_of(&prompts), settings).unwrap().results[0].tokens_hit(), Some(2 * most));
    }
}
