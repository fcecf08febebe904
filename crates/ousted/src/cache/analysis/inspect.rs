//! The shape of a trace, before any policy is chosen.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::cache::model::ReplayOptions;
use crate::cache::trace::{Trace, TraceSummary};
use crate::collections::IdMap;
use crate::error::Result;

const MAX_HOT_KEYS: usize = 10;

/// What [`inspect`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inspection {
    /// What was read.
    pub trace: TraceSummary,
    /// Keys with one request.
    pub keys_seen_once: u64,
    /// The ten keys with the most requests. Among equals, the first seen comes first.
    pub hottest_keys: Vec<HotKey>,
    /// The classes of size that have any requests. A trace with no sizes has none.
    pub sizes: Vec<SizeClass>,
}

/// A key that is requested often.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HotKey {
    /// The key.
    pub key: String,
    /// Its requests.
    pub requests: u64,
}

/// The sizes up to a power of two, and above the one before.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SizeClass {
    /// The largest of them, in bytes.
    pub up_to: u64,
    /// The requests that have one.
    pub requests: u64,
}

/// Counts a trace's keys and sizes, as it streams. The warm-up does not apply.
pub fn inspect(trace: Trace, options: &ReplayOptions) -> Result<Inspection> {
    let (mut counts, mut classes) = (IdMap::<u64>::default(), [0; 64]);
    let (trace, table) = trace.stream(
        options,
        |reading, keys| reading + 8 * keys,
        |batch| {
            counts.reserve(batch.keys);
            for (index, &id) in batch.ids.iter().enumerate() {
                counts[id] += 1;
                classes[batch.size(index).next_power_of_two().ilog2() as usize] += 1;
            }
            Ok(())
        },
    )?;
    let mut hottest = BinaryHeap::new();
    for (key, id) in table.entries() {
        let rank = (Reverse(counts[id]), id);
        if hottest.len() < MAX_HOT_KEYS || hottest.peek().is_some_and(|(coldest, _)| rank < *coldest) {
            hottest.push((rank, key.to_string()));
        }
        if hottest.len() > MAX_HOT_KEYS {
            hottest.pop();
        }
    }
    Ok(Inspection {
        keys_seen_once: counts.values().iter().filter(|&&count| count == 1).count() as u64,
        hottest_keys: hottest
            .into_sorted_vec()
            .into_iter()
            .map(|((Reverse(count), _), key)| HotKey { key, requests: count })
            .collect(),
        sizes: (0..)
            .zip(classes)
            .filter(|&(_, count)| count > 0 && trace.footprint.is_some())
            .map(|(power, count)| SizeClass { up_to: 1 << power, requests: count })
            .collect(),
        trace,
    })
}
