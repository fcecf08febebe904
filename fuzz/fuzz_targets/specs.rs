#![no_main]

use ousted::Delimiter;
use ousted::cache::{
    Capacity, CapacityList, Latency, LevelSpec, PageSize, Points, PolicySpec, ReplayOptions, Share, Trace,
    Warmup, explain,
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (text.parse::<Capacity>(), text.parse::<PageSize>(), text.parse::<Warmup>());
    let _ = (text.parse::<Points>(), text.parse::<Delimiter>(), text.parse::<LevelSpec>());
    let _ = (text.parse::<CapacityList>(), text.parse::<Latency>().map(|time| time.to_string()));
    explain_with_resident_pages(text);
    if let Ok(share) = text.parse::<Share>() {
        assert_eq!(share.to_string().parse::<Share>().unwrap(), share);
    }
    if let Ok(policy) = text.parse::<PolicySpec>() {
        assert_eq!(policy.short_name().parse::<PolicySpec>().unwrap().to_string(), policy.to_string());
    }
});

/// The text lists the resident pages, and after a `|` their order of last use.
fn explain_with_resident_pages(text: &str) {
    let mut lists = text.splitn(2, '|').map(String::from);
    let mut options = ReplayOptions::default();
    options.threads = std::num::NonZeroUsize::new(1);
    options.resident = lists.next();
    options.last_used = lists.next();
    let trace = Trace::from_refs("1 2 a 3 4 5 1", &Default::default()).unwrap();
    let policy = ["lru", "opt", "enhanced-clock", "aging"][text.len() % 4].parse().unwrap();
    if let Ok(shown) = explain(trace, &policy, Capacity::Objects(4), &Default::default(), &options) {
        assert!(shown.outcome.cold_misses <= shown.outcome.misses && shown.start.is_some());
    }
}
