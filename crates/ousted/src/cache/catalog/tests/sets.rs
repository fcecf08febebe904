//! `ways` and `allocate`, against each policy's twin on each set's requests alone.

use std::collections::HashSet;

use super::traces::{numbered, threads, variants};
use crate::base::Rng;
use crate::cache::catalog::PolicySpec;
use crate::cache::catalog::twins::twin_of;
use crate::cache::policy::Request;
use crate::cache::{
    Capacity, ExplainOptions, Outcome, ReplayOptions, Trace, Unit, Warmup, explain, simulate,
};
use crate::collections::Id;

const WARMUP: usize = 30;

/// Pages by their numbers, which are not their ids.
fn program(seed: u64) -> Vec<Request> {
    let (mut rng, mut page) = (Rng::new(seed), 0);
    let mut next = || {
        page = [page, rng.below(9), rng.below(40) * 3][rng.below(3) as usize];
        Request { is_write: rng.below(3) == 0, ..Request::new(page as Id) }
    };
    (0..250).map(|_| next()).collect()
}

fn open(trace: &[Request]) -> Trace {
    let words: Vec<String> =
        trace.iter().map(|it| format!("{}{}", it.id, if it.is_write { "(w)" } else { "" })).collect();
    Trace::from_refs(&words.join(" "), &Default::default()).unwrap().in_batches_of(41)
}

/// For each request: whether it hit, and how many pages it evicted and wrote back.
fn slowly(
    policy: &PolicySpec,
    trace: &[Request],
    sets: u64,
    ways: u64,
    allocates: bool,
) -> Vec<(bool, u64, u64)> {
    let mut steps = vec![(false, 0, 0); trace.len()];
    let all = numbered(trace.iter().copied());
    for set in 0..sets {
        let places: Vec<usize> =
            (0..trace.len()).filter(|&at| u64::from(trace[at].id) % sets == set).collect();
        let (mut twin, mut residents, mut dirty) = (twin_of(policy, ways), HashSet::new(), HashSet::new());
        for (&at, own) in places.iter().zip(numbered(places.iter().map(|&at| trace[at]))) {
            if own.is_write && !allocates && !residents.contains(&own.id) {
                continue;
            }
            let served =
                twin.access(if policy.looks_ahead() { Request { id: own.id, ..all[at] } } else { own });
            if !served.is_declined {
                residents.insert(own.id);
                dirty.extend(own.is_write.then_some(own.id));
            }
            residents.retain(|page| !served.evicted.contains(page));
            let written = served.evicted.iter().filter(|page| dirty.remove(*page)).count();
            steps[at] = (served.is_hit, served.evicted.len() as u64, written as u64);
        }
    }
    steps
}

fn check(policy: &PolicySpec, trace: &[Request], sets: u64, ways: u64, allocates: bool) {
    let in_sets: PolicySpec =
        format!("{policy}:ways={ways}:allocate={}", if allocates { "yes" } else { "no" }).parse().unwrap();
    let steps = slowly(policy, trace, sets, ways, allocates);
    let of_lru = slowly(&"lru".parse().unwrap(), trace, 1, sets * ways, allocates);
    let mut expected = [0; 5];
    for (at, &(is_hit, evictions, write_backs)) in steps.iter().enumerate().skip(WARMUP) {
        if !is_hit {
            let is_cold = trace[..at].iter().all(|earlier| earlier.id != trace[at].id);
            expected[if is_cold {
                0
            } else if of_lru[at].0 {
                1
            } else {
                2
            }] += 1;
        }
        expected[3] += evictions;
        expected[4] += write_backs;
    }
    let options = ReplayOptions { warmup: Some(Warmup::Requests(WARMUP as u64)), ..threads(1) };
    let capacity = Capacity::Objects(sets * ways);
    let counts = |it: &Outcome| {
        [
            it.cold_misses,
            it.conflict_misses.unwrap(),
            it.capacity_misses.unwrap(),
            it.evictions().unwrap(),
            it.write_backs,
        ]
    };
    let run = simulate(open(trace), std::slice::from_ref(&in_sets), &[capacity], &options).unwrap();
    assert_eq!(counts(&run.results[0]), expected, "{in_sets} in {sets} sets");

    let shown = explain(open(trace), &in_sets, capacity, &ExplainOptions::default(), &options).unwrap();
    assert_eq!(counts(&shown.outcome), expected, "{in_sets} in {sets} sets, explained");
    for (step, (is_hit, ..)) in shown.steps.iter().zip(steps) {
        assert_eq!(step.is_hit, is_hit);
        assert!(step.frame.is_none_or(|frame| step.set == Some(frame as u64 / ways)));
    }
}

#[test]
fn each_set_runs_its_own_copy_of_any_policy() {
    for (seed, policy) in variants(Unit::Objects).iter().enumerate() {
        for (sets, ways) in [(4, 1), (3, 4)] {
            check(policy, &program(seed as u64), sets, ways, true);
        }
    }
}

#[test]
fn without_allocation_a_write_that_misses_loads_nothing() {
    for (seed, name) in ["lru", "fifo", "opt", "enhanced-clock", "arc", "lfu"].into_iter().enumerate() {
        for (sets, ways) in [(1, 5), (4, 1), (2, 3)] {
            check(&name.parse().unwrap(), &program(seed as u64), sets, ways, false);
        }
    }
}

#[test]
fn a_working_set_has_a_mean_size_and_its_window_counts_every_request() {
    for (refs, policy, misses, sizes) in [
        ("1 2 3 3 3 1", "working-set:window=3", 4, 11),
        ("1 2(w) 2(w) 1", "working-set:window=2:allocate=no", 4, 3),
    ] {
        let trace = Trace::from_refs(refs, &Default::default()).unwrap();
        let run = simulate(trace, &[policy.parse().unwrap()], &[Capacity::Objects(9)], &threads(1)).unwrap();
        let found = &run.results[0];
        assert_eq!(
            (found.misses, found.mean_resident),
            (misses, Some(f64::from(sizes) / found.requests as f64))
        );
    }
}
