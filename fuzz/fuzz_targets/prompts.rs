#![no_main]

use std::num::NonZeroUsize;

use ousted::Input;
use ousted::cache::ask;

const PROMPT: &[u8] = br#"{"input_length": 8, "hash_ids": [1, 2]}"#;

// The data is read as a trace of prompts, and as a model's config.json.
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let block = [1, 4, 16, 1024][data.len() % 4];
    simulate(data, &format!("block={block}"), "3,40,2000");

    let config = std::env::temp_dir().join(format!("ousted-fuzz-{}.json", std::process::id()));
    std::fs::write(&config, data).unwrap();
    simulate(PROMPT, &format!("model={}", config.display()), "1GiB");
    std::fs::remove_file(config).unwrap();
});

/// Whatever is accepted must run, and no policy may beat the optimum, nor that a cache with no limit.
fn simulate(trace: &[u8], options: &str, capacities: &str) {
    let mut request = ask::Simulate::default();
    request.policy =
        ["vllm", "sglang", "prefix-opt"].map(|it| format!("{it}:{options}").parse().unwrap()).into();
    request.capacity = vec![capacities.parse().unwrap()];
    request.reading.skip_bad_lines = true;
    request.sampling.counting.resources.threads = NonZeroUsize::new(1);
    let Ok(run) = request.run(ask::Source::Input(Input::from_bytes("t", trace)), &Default::default()) else {
        return;
    };
    let optimum = run.rows().last().unwrap();
    for (outcome, optimum) in run.rows().flat_map(|row| row.iter().zip(optimum)) {
        let rising = [run.unbounded[0].misses, optimum.misses, outcome.misses, outcome.counted()];
        assert!(rising.is_sorted(), "{run:?}");
    }
}
