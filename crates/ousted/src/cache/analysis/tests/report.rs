//! A report's verdicts, on traces that are built to have a known one.

use super::*;

fn keys(keys: impl IntoIterator<Item = u64>) -> String {
    keys.into_iter().map(|key| format!("{key} ")).collect()
}

fn open(refs: &str) -> Trace {
    Trace::from_refs(refs, &TraceOptions::default()).unwrap()
}

fn report_on(refs: &str, names: &str, capacities: &[u64]) -> Report {
    let capacities = capacities.iter().map(|&it| Capacity::Objects(it).into()).collect();
    let wanted = ReportOptions { capacities, ..ReportOptions::default() };
    report(open(refs), &specs(names), &wanted, &ReplayOptions::default()).unwrap()
}

fn looping(length: u64, laps: u64) -> impl Iterator<Item = u64> {
    (0..length * laps).map(move |step| step % length)
}

/// Keys below `count`, all as likely.
fn scattered(count: u64, requests: usize) -> impl Iterator<Item = u64> {
    let mut rng = Rng::new(1);
    (0..requests).map(move |_| rng.below(count))
}

#[track_caller]
fn assert_says(found: &Report, phrase: &str) {
    let said = format!("{} {}", found.findings.headline, found.findings.reasons.join(" "));
    assert!(said.contains(phrase), "{said}");
}

/// A loop over 45 hot keys, and then 100 keys that are asked for twice: only a cache of about 100 hits them.
fn hot_loop_and_long_tail(laps: u64) -> Trace {
    Trace::from_keys("t", looping(45, laps).chain(looping(100, 2).map(|key| key + 45)).collect::<Vec<_>>())
}

#[test]
fn the_size_is_where_the_gains_end_whatever_the_points() {
    // The longer trace is not short, so its search starts from what LRU needs.
    for (laps, points) in [(500, 2), (500, 9), (4500, 2)] {
        let wanted = ReportOptions { points, ..ReportOptions::default() };
        let found =
            report(hot_loop_and_long_tail(laps), &specs("fifo,lru"), &wanted, &ReplayOptions::default())
                .unwrap();
        assert_says(&found, "Use lru with 50 objects.");
        let drawn: Vec<u64> = found.curves.column(50).map(|it| it.misses).collect();
        assert_eq!((drawn, found.findings.recommended.misses), (vec![245, 245], 245));
    }
}

#[test]
fn the_policy_is_the_best_at_the_recommended_size() {
    // Two loops, one after the other. MRU wins while neither fits, and LRU once each does.
    let refs = keys(looping(100, 20).chain(looping(100, 20).map(|key| key + 100)));
    assert_says(&report_on(&refs, "mru,lru", &[]), "Use lru with 100 frames.");
    assert_says(&report_on(&refs, "mru,lru", &[90, 110, 120]), "Use lru with 110 frames.");
    let cramped = report_on(&refs, "mru,lru,opt", &[50, 90]);
    assert_says(&cramped, "Use mru with 90 frames.");
    assert_says(&cramped, "no size that was tried comes close");
}

#[test]
fn a_policy_that_needs_less_than_lru_sets_the_size_for_a_target() {
    for laps in [100, 2100] {
        let hit_ratios = vec!["45%".parse().unwrap(), "100%".parse().unwrap()];
        let wanted = ReportOptions { hit_ratios, points: 2, ..ReportOptions::default() };
        let trace = Trace::from_keys("t", looping(100, laps).collect::<Vec<_>>());
        let found = report(trace, &specs("lru,mru"), &wanted, &ReplayOptions::default()).unwrap();
        assert_says(&found, "Use mru with 50 objects.");
        assert_says(&found, "reaches 45%");
    }
}

#[test]
fn where_no_policy_is_clearly_better_lru_is_kept() {
    // FIFO saves one miss of 106.
    let refs = keys([1, 2, 1, 3, 2].into_iter().chain(10..112));
    let found = report_on(&refs, "fifo,lru,opt", &[2]);
    assert_says(&found, "Use lru with");
    assert_says(
        &found,
        "fifo has 0.9% fewer misses at this size, which is too small a gain to switch from lru",
    );
}

#[test]
fn keys_that_never_return_need_no_cache() {
    let found = report_on(&keys(0..500), "lru,fifo", &[]);
    assert_says(&found, "A cache would hardly help");
    assert!(found.targets.is_empty());
}

#[test]
fn targets_are_the_highest_that_can_be_reached() {
    let found = report_on(&keys(looping(100, 4)), "lru,fifo", &[]);
    assert_eq!(found.targets.iter().map(ToString::to_string).collect::<Vec<_>>(), ["50%", "60%", "70%"]);
    assert!(
        found.sizing.results.iter().all(|size| size.outcome.as_ref().is_some_and(|it| it.capacity == 100))
    );
}

#[test]
fn points_go_where_the_curve_moves() {
    let found = report_on(&keys(scattered(5000, 50_000)), "lru", &[]);
    let flat = found.curves.results.iter().filter(|it| it.miss_ratio() > 0.95).count();
    assert_eq!(flat, 0);
    assert!((30..=33).contains(&found.curves.results.len()));
}

#[test]
fn every_point_is_what_a_simulation_gives() {
    let refs: String =
        scattered(60, 900).map(|key| format!("{key}{} ", if key % 3 == 0 { "(w)" } else { "" })).collect();
    let all: Vec<PolicySpec> = policies().iter().map(|info| info.name.parse().unwrap()).collect();
    let options = ReplayOptions { warmup: "100".parse().ok(), ..ReplayOptions::default() };
    for points in [1, 2, 9] {
        let wanted = ReportOptions { points, ..ReportOptions::default() };
        let found = report(open(&refs), &all, &wanted, &options).unwrap().curves;
        let capacities: Vec<u64> = found.rows().next().unwrap().iter().map(|it| it.capacity).collect();
        assert!(
            capacities.is_sorted_by(|a, b| a < b) && capacities.len() - points as usize <= 3,
            "{capacities:?}"
        );
        let capacities: Vec<Capacity> = capacities.into_iter().map(Capacity::Objects).collect();
        let simulated = simulate(open(&refs), &all, &capacities, &options).unwrap();
        for (point, exact) in found.results.iter().zip(&simulated.results) {
            assert_eq!((point.misses, point.write_backs), (exact.misses, exact.write_backs), "{exact:?}");
        }
    }
}

/// 50 keys, each read every 50 seconds, ten times over.
fn running_cache(ttls: &[&str], capacity: u64) -> Report {
    let lines: String =
        looping(50, 10).enumerate().map(|(second, key)| format!("{second},k{key}\n")).collect();
    let mut reading = TraceOptions { model: Some(Model::Kv), ..TraceOptions::default() };
    reading.kv.ttl = ttls.iter().map(|ttl| ttl.parse().unwrap()).collect();
    let trace = Trace::open(Input::from_bytes("t", format!("time_s,key\n{lines}")), &reading).unwrap();
    let wanted =
        ReportOptions { capacities: vec![Capacity::Objects(capacity).into()], ..ReportOptions::default() };
    report(trace, &specs("lru"), &wanted, &ReplayOptions::default()).unwrap()
}

#[test]
fn a_running_cache_is_told_what_memory_and_ttl_would_buy() {
    assert_says(&running_cache(&["1h"], 20), "With no limit, a cache hits 90.0% and grows to 50 objects.");
    // With 90 s, every other read hits.
    assert_says(&running_cache(&["30s"], 50), "hits 50.0% at 50 objects");
    assert_says(
        &running_cache(&["10s", "1h"], 20),
        "TTL of 1h hits 0.0% at 20 objects, and 90.0% with room for 50",
    );
}

#[test]
fn a_long_trace_gets_24_sizes_with_the_recommended_one_and_its_half() {
    let (trace, wanted) = (super::size::long_trace(), ReportOptions::default());
    let found = report(trace, &specs("lru"), &wanted, &ReplayOptions::default()).unwrap();
    let sizes: Vec<u64> = found.curves.results.iter().map(|it| it.capacity).collect();
    let chosen = found.findings.recommended.capacity;
    assert!(sizes.len() == 24 && sizes.contains(&chosen) && sizes.contains(&(chosen / 2)), "{sizes:?}");
}
