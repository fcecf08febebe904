//! LRU at every capacity at once, from stack distances (Mattson and others, 1970).
//!
//! A request's depth is its page's place in the LRU stack, from 1 at the top. It hits at every capacity
//! from its depth up. Each page holds the stamp of its last request, and a set holds the stamps that
//! have been replaced, so a depth is the stamps since, less the replaced ones among them. Stamps are
//! renumbered when they run out, so memory follows the keys and not the requests.
//!
//! Write-backs follow Thompson and Smith, 1989: a page is dirty at every capacity from some level up.

use super::streaks::{STREAK, Streaks, strays, streak_from, streak_in};
use crate::cache::engine::counts::Counts;
use crate::cache::types::{Batch, Extent};
use crate::collections::{Id, IdMap, PREFETCH_DISTANCE, RankSet, coming_id};
use crate::host::machine::{array_memory, with_best_instructions};

/// How many stamps there are for each key. More would mean rarer renumbering, but a set that falls out of cache.
const STAMPS_PER_KEY: u64 = 4;

#[derive(Default)]
pub(crate) struct LruStack {
    /// Whether the warm-up is over.
    is_counting: bool,
    /// The keys seen. Ids are given out in order, so this is also the next new id.
    keys: u32,
    stamps: IdMap<u32>,
    replaced: RankSet,
    next_stamp: u32,
    stamp_bound: u32,
    /// The depths of the requests that were last replayed, with 0 for a first request.
    pub(crate) depths: Vec<u32>,
    curve: LruCurve,
    /// For each page, the least capacity at which it is dirty, or 0 if it is clean at all. Empty until a write.
    dirty_from: IdMap<u32>,
}

/// Counts by depth while the trace is replayed, and then totals by capacity. Index 0 is for first requests.
#[derive(Default)]
pub(crate) struct LruCurve {
    misses: IdMap<u64>,
    /// The bytes missed are `same_size` for each miss, plus this, with wrapping. Empty while sizes are equal.
    other_bytes: IdMap<u64>,
    same_size: Option<u64>,
    /// While replaying, the change from one capacity to the next. Empty until a write.
    write_backs: IdMap<u64>,
}

impl LruStack {
    pub(crate) fn memory_for(extent: &Extent) -> u64 {
        // The set of stamps takes 0.6 bytes a key, and there are two while they are renumbered.
        let stamps = extent.array(4) + 2 * array_memory(extent.keys * 5 / 8);
        stamps + extent.array_if(extent.has_ops, 4) + LruCurve::memory_for(extent)
    }

    /// Replays a batch, given in two parts: what warms the cache, and what is counted.
    pub(crate) fn replay(&mut self, warmup: Batch<'_>, counted: Batch<'_>) {
        self.replay_part(warmup, false);
        if !self.is_counting && !counted.ids.is_empty() {
            self.is_counting = true;
            self.settle_write_backs(false);
        }
        self.replay_part(counted, true);
    }

    fn replay_part(&mut self, batch: Batch<'_>, is_counted: bool) {
        self.stamps.reserve(batch.keys);
        if u64::from(self.next_stamp) + batch.ids.len() as u64 > self.stamp_bound.into() {
            self.renumber(batch.keys as u64 * STAMPS_PER_KEY + 4 * batch.ids.len() as u64);
        }
        with_best_instructions(
            self,
            #[inline(always)]
            |stack| stack.find_depths(batch.ids),
        );
        if !batch.ops.is_empty() || !self.dirty_from.values().is_empty() {
            self.follow_writes(batch, is_counted);
        }
        if is_counted {
            self.curve.count(batch, &self.depths);
        }
    }

    #[inline(always)]
    fn depth(&self, stamp: u32) -> u32 {
        self.next_stamp - stamp - self.replaced.count_above(stamp)
    }

    #[inline(always)]
    fn find_depths(&mut self, ids: &[Id]) {
        self.depths.resize(ids.len(), 0);
        let (streaks, mut rest) = (Streaks::of(ids).unwrap_or(Streaks::NONE), 0..ids.len());
        while !rest.is_empty() {
            let singles = streaks.serve(
                &mut rest,
                #[inline(always)]
                |index| self.find_depth_of_streak(ids, index),
            );
            for index in singles {
                self.stamps.prefetch(coming_id(ids, index).unwrap_or(0));
                let id = ids[index];
                let stamp = std::mem::replace(&mut self.stamps[id], self.next_stamp);
                self.depths[index] =
                    if id == self.keys { 0 } else { self.next_stamp - stamp - self.replaced.insert(stamp) };
                self.keys += u32::from(id == self.keys);
                self.next_stamp += 1;
            }
        }
    }

    /// Pages that were last requested as a streak too all have one depth. It says whether these were.
    #[inline(always)]
    fn find_depth_of_streak(&mut self, ids: &[Id], index: usize) -> bool {
        const LEN: u32 = STREAK as u32;
        self.stamps.prefetch(coming_id(ids, index).unwrap_or(0));
        let stamps = streak_in(self.stamps.values_mut(), ids[index]);
        if strays(stamps) > 0 {
            return false;
        }
        let oldest = std::mem::replace(stamps, streak_from(self.next_stamp))[0];
        let in_first_word = LEN.min(64 - oldest % 64);
        let depth = self.next_stamp - oldest - self.replaced.insert_several(oldest, in_first_word);
        if in_first_word < LEN {
            self.replaced.insert_several(oldest + in_first_word, LEN - in_first_word);
        }
        self.depths[index..][..STREAK].fill(depth);
        self.next_stamp += LEN;
        true
    }

    /// Closes the gaps between stamps, and keeps their order.
    fn renumber(&mut self, wanted: u64) {
        with_best_instructions(
            self,
            #[inline(always)]
            |stack| {
                for id in 0..stack.keys {
                    stack.stamps[id] = stack.keys - stack.depth(stack.stamps[id]);
                }
            },
        );
        (self.next_stamp, self.stamp_bound) = (self.keys, wanted.try_into().unwrap_or(u32::MAX));
        self.replaced = RankSet::new(self.stamp_bound as usize);
    }

    fn follow_writes(&mut self, batch: Batch<'_>, is_counted: bool) {
        self.dirty_from.reserve(batch.keys);
        self.curve.write_backs.reserve(batch.keys + 1);
        for (index, &id) in batch.ids.iter().enumerate() {
            self.write_back(id, self.depths[index], is_counted);
            if batch.op(index).is_write() {
                self.dirty_from[id] = 1;
            }
        }
    }

    /// A page at `depth` has been evicted at every capacity below that, and written back where it was dirty.
    #[inline(always)]
    fn write_back(&mut self, id: Id, depth: u32, is_counted: bool) {
        let from = self.dirty_from[id];
        if from != 0 && from < depth {
            self.dirty_from[id] = depth;
            let changes = &mut self.curve.write_backs;
            changes[from] = changes[from].wrapping_add(is_counted.into());
            changes[depth] = changes[depth].wrapping_sub(is_counted.into());
        }
    }

    /// Accounts for the evictions so far of pages that have not been requested since.
    fn settle_write_backs(&mut self, is_counted: bool) {
        for id in 0..self.keys.min(self.dirty_from.values().len() as Id) {
            self.write_back(id, self.depth(self.stamps[id]), is_counted);
        }
    }

    pub(crate) fn finish(mut self) -> LruCurve {
        self.settle_write_backs(true);
        let mut curve = self.curve;
        for by_depth in [curve.misses.values_mut(), curve.other_bytes.values_mut()] {
            let mut total = by_depth.iter().fold(0u64, |sum, &count| sum.wrapping_add(count));
            for count in by_depth.iter_mut().skip(1) {
                total = total.wrapping_sub(*count);
                *count = total;
            }
        }
        let mut total = 0u64;
        for change in curve.write_backs.values_mut() {
            total = total.wrapping_add(*change);
            *change = total;
        }
        curve
    }
}

impl LruCurve {
    pub(crate) fn memory_for(extent: &Extent) -> u64 {
        extent.array(8) + extent.array_if(extent.has_varied_sizes, 8) + extent.array_if(extent.has_ops, 8)
    }

    fn count(&mut self, batch: Batch<'_>, depths: &[u32]) {
        self.misses.reserve(batch.keys + 1);
        for (index, &depth) in depths.iter().enumerate() {
            self.misses.prefetch(depths.get(index + PREFETCH_DISTANCE).copied().unwrap_or(0));
            self.misses[depth] += 1;
        }
        let same_size = *self.same_size.get_or_insert(batch.same_size);
        if !batch.sizes.is_empty() || batch.same_size != same_size {
            self.other_bytes.reserve(batch.keys + 1);
            for (index, &depth) in depths.iter().enumerate() {
                self.other_bytes[depth] =
                    self.other_bytes[depth].wrapping_add(batch.size(index).wrapping_sub(same_size));
            }
        }
    }

    /// The counts at a capacity of at least 1.
    pub(crate) fn at(&self, capacity: u64) -> Counts {
        let read = |totals: &IdMap<u64>| {
            totals
                .values()
                .get(capacity.try_into().unwrap_or(usize::MAX))
                .or(totals.values().last())
                .copied()
                .unwrap_or(0)
        };
        let misses = read(&self.misses);
        let bytes_missed =
            misses.wrapping_mul(self.same_size.unwrap_or(0)).wrapping_add(read(&self.other_bytes));
        Counts { misses, bytes_missed, write_backs: read(&self.write_backs), ..Counts::default() }
    }
}
