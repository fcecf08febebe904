//! Each policy does what its twin does, step by step, while the harness checks its contract.

use std::collections::BTreeMap;

use super::traces::{harnessed, numbered, open, random_trace, threads, variants, workloads};
use crate::base::Rng;
use crate::cache::catalog::twins::segmented::WTinyLfu;
use crate::cache::catalog::twins::{Stepped, twin_of};
use crate::cache::catalog::{Lfu, PolicySpec};
use crate::cache::policy::Request;
use crate::cache::replay::Recording;
use crate::cache::types::{Capacity, Unit};
use crate::collections::Id;

#[derive(Debug, Default, PartialEq)]
struct Totals {
    misses: u64,
    bytes_missed: u64,
    write_backs: u64,
    evictions: u64,
}

/// A policy and its twin, side by side.
struct Pair {
    name: String,
    caches: [Box<dyn Stepped>; 2],
    /// Whether each resident is dirty.
    residents: BTreeMap<Id, bool>,
    totals: Totals,
}

impl Pair {
    fn new(policy: &PolicySpec, capacity: u64, unit: Unit) -> Self {
        Self {
            name: format!("{policy} at {capacity} {unit}"),
            caches: [harnessed(policy, capacity, unit), twin_of(policy, capacity)],
            residents: BTreeMap::new(),
            totals: Totals::default(),
        }
    }

    fn access(&mut self, request: Request) {
        let [served, expected] = self.caches.each_mut().map(|cache| cache.access(request));
        assert_eq!(served, expected, "{}, step {}", self.name, request.step);
        if !served.is_hit {
            self.totals.misses += 1;
            self.totals.bytes_missed += request.weight;
        }
        if !served.is_declined {
            *self.residents.entry(request.id).or_default() |= request.is_write;
        }
        for victim in served.evicted {
            self.totals.evictions += 1;
            self.totals.write_backs += u64::from(self.residents.remove(&victim).unwrap());
        }
    }

    fn remove_if_resident(&mut self, id: Id) {
        if self.residents.remove(&id).is_some() {
            self.caches.iter_mut().for_each(|cache| cache.remove(id));
        }
    }

    /// Removes objects at a rate that changes as the trace goes on, and now and then empties the cache.
    fn run_with_removals(&mut self, trace: &[Request], rng: &mut Rng) {
        for &request in trace {
            let residents: Vec<Id> = self.residents.keys().copied().collect();
            let percent = [10, 0, 30, 3, 70][request.step as usize / 40 % 5];
            if rng.below(400) == 0 {
                residents.into_iter().for_each(|id| self.remove_if_resident(id));
            } else if rng.below(100) < percent && !residents.is_empty() {
                // Removing the requested object has it loaded again at once.
                let any = residents[rng.below(residents.len() as u64) as usize];
                self.remove_if_resident(if rng.below(2) == 0 { any } else { request.id });
            }
            self.access(request);
        }
    }
}

#[test]
fn each_policy_evicts_as_its_twin_does_and_a_simulation_counts_that() {
    for (trace, unit, capacities) in workloads() {
        let mut recording = Recording::new(open(&trace).in_batches_of(70), &threads(1)).unwrap();
        for policy in variants(unit) {
            let asked = capacities.map(if unit == Unit::Bytes { Capacity::Bytes } else { Capacity::Objects });
            let results = recording.simulate(std::slice::from_ref(&policy), &asked).unwrap().results;
            for (capacity, result) in capacities.into_iter().zip(results) {
                let mut pair = Pair::new(&policy, capacity, unit);
                trace.iter().for_each(|&request| pair.access(request));
                let bytes_missed = result.bytes_missed.unwrap();
                let (misses, evictions) = (result.misses, result.evictions().unwrap());
                let counted = Totals { misses, bytes_missed, write_backs: result.write_backs, evictions };
                assert_eq!(counted, pair.totals, "{}", pair.name);
            }
        }
    }
}

#[test]
fn each_policy_removes_as_its_twin_does() {
    let mut rng = Rng::new(0);
    for (trace, unit, capacities) in workloads() {
        for policy in variants(unit) {
            for capacity in capacities {
                Pair::new(&policy, capacity, unit).run_with_removals(&trace, &mut rng);
            }
        }
    }
}

#[test]
fn a_custom_rule_serves_objects_bytes_and_removals() {
    let custom = PolicySpec::from_rule("mine", |_| Lfu::default());
    for (trace, unit, [.., capacity]) in workloads() {
        assert!(custom.check_serves(unit).is_ok() && custom.can_remove());
        let mut pair = Pair::new(&"lfu".parse().unwrap(), capacity, unit);
        pair.caches[0] = harnessed(&custom, capacity, unit);
        pair.run_with_removals(&trace, &mut Rng::new(0));
    }
}

/// Small caches seldom gather enough removed entries for a queue or a heap to sweep them out.
#[test]
fn so_it_does_in_a_larger_cache_over_a_longer_trace() {
    let mut rng = Rng::new(1);
    for (unit, capacity) in [(Unit::Objects, 50), (Unit::Bytes, 200)] {
        let trace = numbered((20..28).flat_map(|seed| random_trace(seed, unit)));
        for policy in variants(unit) {
            Pair::new(&policy, capacity, unit).run_with_removals(&trace, &mut rng);
        }
    }
}

#[test]
fn wtinylfu_equals_its_twin_when_keys_share_the_sketchs_counters() {
    let mut rng = Rng::new(2);
    let trace = numbered((0..6000).map(|step| Request::new(rng.below([200, 5000][step % 2]) as Id)));
    let policy: PolicySpec = "wtinylfu".parse().unwrap();
    let mut pair = Pair::new(&policy, 128, Unit::Objects);
    trace.iter().for_each(|&request| pair.access(request));

    let mut uncrowded = WTinyLfu::new(128, policy.settings());
    uncrowded.width = 1 << 32;
    let uncrowded_misses = trace.iter().filter(|&&request| !uncrowded.access(request).is_hit).count();
    assert_ne!(pair.totals.misses, uncrowded_misses as u64, "the trace must crowd the sketch");
}

#[test]
fn the_authors_lirs_remembers_2500_entries_a_frame() {
    let policy: PolicySpec = "lirs:rules=author".parse().unwrap();
    // Page 0 is LIR. Page 1 takes its place only if it is still on the stack after the scan.
    for (pages, is_promoted) in [(5000, true), (5001, false)] {
        let mut pair = Pair::new(&policy, 2, Unit::Objects);
        let trace = numbered((0..pages).chain([1, pages]).map(Request::new));
        trace.into_iter().for_each(|request| pair.access(request));
        assert_eq!(pair.residents.contains_key(&1), is_promoted);
    }
}

/// Ticks grow only past 400 residents, and the greatest age takes 20,000 of them.
#[test]
fn lhd_equals_its_twin_with_longer_ticks_and_at_the_greatest_age() {
    let mut rng = Rng::new(4);
    let policy: PolicySpec = "lhd:samples=3:interval=900".parse().unwrap();
    let crowded = numbered((0..2000).map(|_| Request::new(rng.below(900) as Id)));
    let with_an_idle_page =
        numbered((0..3).chain((0..40_100).map(|step| step % 2)).chain(3..30).map(Request::new));
    for (capacity, trace) in [(450, crowded), (3, with_an_idle_page)] {
        let mut pair = Pair::new(&policy, capacity, Unit::Objects);
        trace.into_iter().for_each(|request| pair.access(request));
    }
}

#[test]
fn bytes_with_weights_of_1_give_the_same_run_as_objects() {
    let trace = random_trace(6, Unit::Objects);
    for policy in variants(Unit::Bytes) {
        for capacity in [1, 3, 12] {
            let mut pair = Pair::new(&policy, capacity, Unit::Bytes);
            pair.caches[1] = harnessed(&policy, capacity, Unit::Objects);
            trace.iter().for_each(|&request| pair.access(request));
        }
    }
}
