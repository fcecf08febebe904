//! The smallest capacity, where misses rise and fall again as the cache grows.

use super::*;
use crate::cache::replay::Series;

/// A loop over 20 keys of 1,000 bytes and a huge one. LRU hits the small keys
/// from 20,000 bytes until the huge one fits and pushes them out, and again from 42,000.
fn dipping(laps: usize) -> Recording {
    let lap = (0..20).map(|key| format!("k{key},1000\n")).chain(["huge,22000\n".into()]);
    let table = format!("key,size\n{}", lap.collect::<String>().repeat(laps));
    let trace = Trace::open(Input::from_bytes("t", table), &TraceOptions::default()).unwrap();
    Recording::new(trace, &ReplayOptions::default()).unwrap()
}

#[test]
fn a_peak_before_a_huge_object_fits_is_found() {
    let sizing = dipping(100).size(&specs("lru,fifo"), &["90%".parse().unwrap()], Unit::Bytes).unwrap();
    let found: Vec<u64> = sizing.results.iter().map(|it| it.outcome.as_ref().unwrap().capacity).collect();
    assert_eq!(found, [20_000, 20_000]);
}

#[test]
fn no_point_of_a_fine_curve_reaches_a_target_with_less() {
    let targets = ["5%", "30%", "45%", "60%", "75%", "85%"].map(|it| it.parse().unwrap());
    let rivals = specs("lru,fifo,random,lfu,s3fifo");
    for seed in [2, 5] {
        let mut recording = Recording::new(trace(seed), &ReplayOptions::default()).unwrap();
        let curves = recording.curve(&rivals, Points::Grid(200), Unit::Bytes).unwrap();
        let sizing = recording.size(&rivals, &targets, Unit::Bytes).unwrap();
        for (row, sizes) in curves.rows().zip(sizing.results.chunks(targets.len())) {
            for size in sizes {
                let Some(first) = row.iter().find(|it| it.hit_ratio() >= size.target.ratio()) else {
                    continue;
                };
                assert!(size.outcome.as_ref().unwrap().capacity <= first.capacity, "{size:?}");
            }
        }
    }
}

/// A million requests, of which most are for a few of 60,000 keys.
pub(super) fn long_trace() -> Trace {
    let mut rng = Rng::new(1);
    let key = |_| {
        let spread = 1 + rng.below(250);
        rng.below(spread * spread)
    };
    Trace::from_keys("t", (0..1_000_000).map(key).collect::<Vec<_>>())
}

#[test]
fn on_a_long_trace_the_answer_reaches_the_target_and_one_object_less_does_not() {
    let mut recording = Recording::new(long_trace(), &ReplayOptions::default()).unwrap();
    let (policy, target) = (specs("fifo"), "50%".parse().unwrap());
    let found = recording.size(&policy, &[target], Unit::Objects).unwrap().results.remove(0).outcome.unwrap();
    let all = Series::all(&policy, recording.summary());
    let pair = recording.results_at(&all, &[found.capacity - 1, found.capacity], Unit::Objects).unwrap();
    assert!(pair[0].misses > 500_000 && pair[1].misses == found.misses && found.misses <= 500_000);
}
