//! Policies cut down to what decides their hits, to count misses in objects on a stored trace without writes.
//!
//! A counter names no victim, removes nothing and never grows, which makes it about 1.5 times as fast as its
//! policy. On a block trace, serving streaks whole doubles that. The rule is explained in the policy's own file.

pub(super) mod arc;
pub(super) mod clock;
mod gaps;
mod ring;
pub(super) mod s3fifo;
pub(super) mod sieve;

use bytemuck::Pod;

use super::options::Settings;
use crate::cache::engine::ReplayReads;
use crate::cache::types::Extent;
use crate::collections::IdMap;
use crate::host::machine::array_memory;

pub(super) type BuildCounter = fn(Bounds, &Settings) -> ReplayReads;

/// What a counter must have room for.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    /// The capacity, or the number of keys if that is less: nothing is evicted either way.
    frames: usize,
    keys: usize,
    requests: u32,
}

impl Bounds {
    /// Two stamps for each request must fit 32 bits.
    const MAX_REQUESTS: u64 = 2_000_000_000;

    /// `None` if the trace is too long.
    pub(crate) fn new(capacity: u64, extent: &Extent) -> Option<Self> {
        (extent.requests <= Self::MAX_REQUESTS).then(|| Self {
            frames: capacity.min(extent.keys) as usize,
            keys: extent.keys as usize,
            requests: extent.requests as u32,
        })
    }

    /// An entry for each id, and one past the last.
    fn id_map<T: Pod>(self) -> IdMap<T> {
        let mut map = IdMap::default();
        map.reserve(self.keys + 1);
        map
    }

    /// The most that any counter takes: a word for each key, two bits for each request, and two rings.
    pub(crate) fn memory(self) -> u64 {
        let ring = array_memory(4 * ring::Ring::slots_for(self.frames) as u64);
        array_memory(4 * self.keys as u64 + 4) + array_memory(u64::from(self.requests) / 4 + 24) + 2 * ring
    }
}
