//! Policies cut down to what decides their hits, to count misses in objects on a stored trace without writes.
//!
//! A counter names no victim, removes nothing and never grows, which makes it about 1.5 times as fast as its
//! policy. On a block trace, serving streaks whole doubles that. The rule is explained in the policy's own file.

pub(super) mod arc;
pub(super) mod clock;
pub(super) mod fifo;
mod gaps;
pub(super) mod lfu;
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

/// Until its hand first passes the newest object, `sieve` evicts the oldest that has not been hit since it was loaded.
/// So does `lfu`. In a large cache that is often never, and one pass then counts for both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sifting {
    /// Its counter says whether it is still sifting.
    Tells,
    Follows,
}

/// What a counter must have room for.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    /// The capacity, or the number of keys if that is less: nothing is evicted either way.
    frames: usize,
    keys: usize,
    requests: u32,
}

impl Bounds {
    /// `None` if the trace is so long that its stamps would not fit 32 bits.
    pub(crate) fn new(capacity: u64, extent: &Extent) -> Option<Self> {
        let (frames, keys) = (capacity.min(extent.keys) as usize, extent.keys as usize);
        let bounds = Self { frames, keys, requests: extent.requests.try_into().ok()? };
        (bounds.stamps() < u32::MAX.into()).then_some(bounds)
    }

    /// Two for each request, and those that `clock` sets ahead of its hand.
    fn stamps(self) -> u64 {
        2 * u64::from(self.requests) + ((self.frames as u64) << clock::MAX_BITS) + 128
    }

    /// An entry for each id, and one past the last.
    fn id_map<T: Pod>(self) -> IdMap<T> {
        let mut map = IdMap::default();
        map.reserve(self.keys + 1);
        map
    }

    /// The most that any counter takes: a word for each key, a bit for each stamp, a ring, and another or a heap.
    pub(crate) fn memory(self) -> u64 {
        let ring = array_memory(4 * ring::Ring::slots_for(self.frames) as u64);
        let rings = ring + ring.max(array_memory(12 * self.frames as u64));
        array_memory(4 * self.keys as u64 + 4) + array_memory(self.stamps() / 8 + 24) + rings
    }
}
