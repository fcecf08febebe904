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

fn judged(found: &Report) -> Vec<u64> {
    found.curves.results[found.findings.judged.clone()].iter().map(|it| it.capacity).collect()
}

#[track_caller]
fn assert_says(found: &Report, phrase: &str) {
    assert!(found.findings.summary.contains(phrase), "{}", found.findings.summary);
}

#[test]
fn a_lead_in_caches_that_nobody_would_choose_does_not_count() {
    // Each key of a long loop is asked for again after one other. LRU has those hits from 2 frames up, and MRU only
    // as it grows. But they are a quarter of the requests, and only MRU has any of the rest.
    let lap = (0..300).flat_map(|it| [3 * it, 3 * it + 1, 3 * it, 3 * it + 2]);
    let found = report_on(&keys(lap).repeat(20), "lru,mru", &[]);
    let (lru, mru) = found.curves.results.split_at(found.curves.results.len() / 2);
    assert!(lru.iter().zip(mru).any(|(lru, mru)| lru.misses < mru.misses));
    assert!(found.findings.headline.starts_with("The best policy is mru."), "{}", found.findings.summary);
    assert!(judged(&found)[0] >= 300, "{:?}", judged(&found));
    assert_says(
        &found,
        &format!("from {} objects to {} objects", judged(&found)[0], judged(&found).last().unwrap()),
    );
}

#[test]
fn a_change_of_winner_is_named_with_its_sizes() {
    // Two loops, one after the other. MRU wins while neither fits, and LRU once each does.
    let refs = keys(looping(100, 20).chain(looping(100, 20).map(|key| key + 100)));
    let found = report_on(&refs, "lru,mru", &[90, 100, 110, 120]);
    assert_says(&found, "The best policy overall is lru, but the winner changes with size.");
    assert_says(&found, "At some sizes another policy beats lru: mru at 90 objects");
    assert_eq!(found.findings.featured, [0, 1]);
}

#[test]
fn where_no_policy_can_do_better_lru_is_kept() {
    let found = report_on(&keys(scattered(500, 200_000)), "fifo,lru,clock,opt", &[]);
    assert_says(&found, "The choice of policy makes little difference. With lru,");
    assert_says(&found, "too small to matter");
    assert_eq!(found.findings.ranking.len(), 3);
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
    assert_eq!((found.curves.results.len(), flat), (30, 0));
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
            capacities.is_sorted_by(|a, b| a < b) && capacities.len() == points as usize,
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
fn a_running_cache_is_told_whether_memory_or_ttl_would_help() {
    let hits =
        |found: &Report| found.findings.levers.iter().map(|it| 500 - it.outcome.misses).collect::<Vec<_>>();
    let too_small = running_cache(&["1h"], 20);
    assert_says(
        &too_small,
        "lru misses 100.0% of reads: 90.0% after an eviction and 10.0% on a first request.",
    );
    assert_says(&too_small, "More memory would help most.");
    assert_eq!(hits(&too_small), [450]);

    // With 90 s, every other read hits.
    let too_brief = running_cache(&["30s"], 50);
    assert_says(&too_brief, "A longer TTL would help most.");
    assert_eq!(hits(&too_brief), [0, 250, 250]);

    let both = running_cache(&["10s", "1h"], 20);
    assert_says(&both, "would help only together.");
    assert_eq!(hits(&both), [0, 0, 450]);

    assert_says(&running_cache(&["1h"], 50), "Neither more memory nor a longer TTL would help much.");
}
