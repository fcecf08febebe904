//! Each estimate against what is really allocated.

use super::*;
use crate::cache::engine::{Counts, LruStack};
use crate::cache::replay::Series;
use crate::cache::types::Batch;
use crate::host::machine::measured::peak_of;

const KEYS: u64 = 4000;
const REQUESTS: u64 = 24_000;
/// Lists grow by doubling, so what a frame takes depends on where the capacity falls between two powers of two.
const FRAMES: [u64; 4] = [100, 1030, 1380, 1800];
/// An array by id is copied while it is small, and a list is never shorter than some hundreds of slots.
const SMALL_CHANGE: u64 = 12 << 10;

fn peak_of_replay(recording: &Recording, mut replay: impl FnMut(Batch<'_>)) -> u64 {
    let replay_all = |batch: Batch<'_>| {
        // As in a long trace, whose arrays are mapped and so grow without being copied.
        replay(Batch { keys: recording.extent.keys as usize, ..batch });
        Ok(())
    };
    peak_of(|| recording.for_each_batch(u64::MAX, replay_all).unwrap())
}

/// No simulation may pass its estimate, and each policy must come near it at some capacity.
fn check_every_policy(trace: Trace, unit: Unit) {
    let mut recording = Recording::new(trace, &ReplayOptions::default()).unwrap();
    let can_serve = |policy: &PolicySpec| {
        (unit == Unit::Objects || policy.serves_bytes())
            && (recording.summary.model == Model::Page || !policy.looks_ahead() && !policy.needs_sets())
    };
    let policies: Vec<_> = every_policy().filter(can_serve).collect();
    // In bytes the estimate allows for a cache full of the smallest objects, and under kv for many removals.
    let max_percent =
        150 + 50 * u64::from(unit == Unit::Bytes) + 50 * u64::from(recording.summary.model == Model::Kv);
    let mut faults = String::new();
    recording.look_ahead().unwrap();
    for series in Series::all(&policies, &recording.summary) {
        let figures = FRAMES.map(|frames| {
            let job = series.at(if unit == Unit::Bytes { frames * 1000 } else { frames }, unit);
            let mut engine = None;
            let replay = |batch: Batch<'_>| {
                engine.get_or_insert_with(|| job.engine()).replay(batch, unit, &mut Counts::default())
            };
            (peak_of_replay(&recording, replay), job.memory_for(&recording.extent))
        });
        let is_too_low = figures.iter().any(|&(used, estimate)| used > estimate + SMALL_CHANGE);
        // An option can make a policy hold every key of a scan, which these traces are not.
        let has_options = series.policy.short_name().contains(':');
        // These traces are also too short to fill the tables of `lhd`.
        let can_hold_more = has_options || series.policy.short_name() == "lhd";
        let is_too_high = !can_hold_more
            && figures[1..].iter().all(|&(used, estimate)| estimate * 100 > used * max_percent);
        if is_too_low || is_too_high {
            writeln!(faults, "{}: (used, estimate) at {FRAMES:?} frames is {figures:?}", series.policy)
                .unwrap();
        }
    }
    assert!(faults.is_empty(), "correct `memory` in each registry entry, for {KEYS} keys:\n{faults}");
}

/// It ends with a long run of hits, which is when lists take most.
fn table() -> Trace {
    let hits = sized_table(REQUESTS * 2 / 3, 64).replacen("key,size,op\n", "", 1);
    open("t.csv", &(sized_table(REQUESTS, KEYS) + &hits))
}

#[test]
fn every_policy_in_objects() {
    check_every_policy(table(), Unit::Objects);
}

#[test]
fn every_policy_in_bytes() {
    check_every_policy(table(), Unit::Bytes);
}

#[test]
fn every_policy_under_kv_in_objects() {
    check_every_policy(open("t", &twitter_log(REQUESTS, KEYS)), Unit::Objects);
}

#[test]
fn every_policy_under_kv_in_bytes() {
    check_every_policy(open("t", &twitter_log(REQUESTS, KEYS)), Unit::Bytes);
}

#[test]
fn the_lru_curve() {
    let trace = open("t.csv", &sized_table(REQUESTS, 5 * KEYS)).in_batches_of(500);
    let (recording, mut stack) =
        (Recording::new(trace, &ReplayOptions::default()).unwrap(), LruStack::default());
    let used = peak_of_replay(&recording, |batch| stack.replay(batch.slice(0..0), batch));
    let estimate = LruStack::memory_for(&recording.extent);
    assert!(used <= estimate + SMALL_CHANGE && estimate <= used * 9 / 8, "{used} used of {estimate}");
}
