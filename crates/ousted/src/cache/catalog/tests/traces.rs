//! Seeded traces, and the policies to run on them.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use crate::Input;
use crate::base::Rng;
use crate::cache::catalog::PolicySpec;
use crate::cache::catalog::twins::Stepped;
use crate::cache::policies;
use crate::cache::policy::Request;
use crate::cache::trace::Trace;
use crate::cache::types::{ReplayOptions, Unit};
use crate::collections::Id;

/// Every policy that serves the unit, under every convention, and with its other options at other values.
pub(super) fn variants(unit: Unit) -> Vec<PolicySpec> {
    let others = [
        "random:seed=9",
        "clock:bits=2",
        "nru:tick=7",
        "working-set:window=7",
        "working-set:window=300%",
        "aging:bits=2:tick=3",
        "aging:bits=32:tick=30%",
        "2q:in=60%:ghost=10%",
        "s3fifo:small=50%:ghost=20%",
        "s3fifo:small=50%:threshold=1",
        "lru-k:k=1",
        "lru-k:k=3",
        "lru-k:history=reset",
        "lru-k:k=3:history=reset",
        "mq:queues=3:lifetime=7:ghost=150%",
        "qdlp:small=60%:ghost=20%:bits=1",
        "hyperbolic:samples=3:seed=1",
        "opt-size:samples=3",
        "lhd:samples=3:interval=40",
        "lru:admit=second-hit",
        "gdsf:admit-below=5:admit-prob=0.5",
        "s3fifo:small=20%:admit-prob=0.8:seed=1",
        "lirs:hir=40%",
        "lirs:hir=100%",
        "lirs:rules=author",
        "lirs:rules=author:hir=40%",
        "slru:protected=100%",
        "wtinylfu:window=40%:protected=50%",
    ];
    let names = policies().iter().map(|info| info.name).chain(others);
    let all = names.flat_map(|name| name.parse::<PolicySpec>().unwrap().conventions());
    all.filter(|policy| policy.is_simulated() && policy.check_serves(unit).is_ok()).collect()
}

/// The real policy, in a harness that checks its contract.
pub(super) fn harnessed(policy: &PolicySpec, capacity: u64, unit: Unit) -> Box<dyn Stepped> {
    policy.build_policy(capacity, unit).into_harness(capacity)
}

/// Gives ids in order of first appearance, and fills in each request's step and next use.
pub(super) fn numbered(requests: impl IntoIterator<Item = Request>) -> Vec<Request> {
    let mut trace: Vec<Request> = Vec::new();
    let mut latest_of_key = HashMap::new();
    for (index, request) in requests.into_iter().enumerate() {
        let step = index as u64 + 1;
        let mut id = latest_of_key.len() as Id;
        if let Some(previous) = latest_of_key.insert(request.id, index) {
            trace[previous].next_use = Some(step);
            id = trace[previous].id;
        }
        trace.push(Request { id, step, ..request });
    }
    trace
}

/// A mix of skewed keys, uniform keys, loops and hot keys. A larger seed has more keys.
pub(super) fn random_trace(seed: u64, unit: Unit) -> Vec<Request> {
    let mut rng = Rng::new(seed);
    let keys = 4 + seed * 5;
    numbered((0..300).map(|step| {
        let spread = 1 + rng.below(keys);
        let key = match (step / 25 + rng.below(2)) % 4 {
            0 => rng.below(spread),
            1 => rng.below(keys),
            2 => step % keys,
            _ => rng.below(3),
        };
        let weight = if unit == Unit::Bytes { 1 + (key + rng.below(2)) % 7 } else { 1 };
        Request { weight, is_write: rng.below(4) < seed % 5, ..Request::new(key as Id) }
    }))
}

/// Seeded traces in both units, each with capacities from 1 up.
pub(super) fn workloads() -> impl Iterator<Item = (Vec<Request>, Unit, [u64; 4])> {
    let in_objects = (0..7).map(|seed| (seed, Unit::Objects, [1 + seed % 2, 3 + seed % 2, 5 + seed, 20]));
    let in_bytes = (1..4).map(|seed| (seed, Unit::Bytes, [1, 6, 20 + seed, 45]));
    in_objects.chain(in_bytes).map(|(seed, unit, capacities)| (random_trace(seed, unit), unit, capacities))
}

pub(super) fn open(trace: &[Request]) -> Trace {
    let row = |it: &Request| format!("{},{},{}\n", it.id, it.weight, if it.is_write { "w" } else { "r" });
    let text = format!("key,size,op\n{}", trace.iter().map(row).collect::<String>());
    Trace::open(Input::from_bytes("t", text), &Default::default()).unwrap()
}

pub(super) fn threads(count: usize) -> ReplayOptions {
    ReplayOptions { threads: NonZeroUsize::new(count), ..ReplayOptions::default() }
}
