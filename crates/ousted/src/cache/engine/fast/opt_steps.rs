//! OPT's misses at one capacity, with no ids and no heap.
//!
//! All that matters of a resident page is the step that requests it next, so the cache is a set of steps. A
//! request hits if its own step is in the set, and an eviction takes out the highest. Pages that are never
//! requested again are only counted, as it changes no miss which of them goes first.

use super::counter::{Counter, ReplayReads, drive_reads};
use super::streaks::STREAK;
use crate::cache::types::{Batch, NEVER};
use crate::host::machine::{ZeroedVec, array_memory, prefetch};

pub(crate) struct OptSteps {
    /// The requests so far.
    step: usize,
    /// The frames that are free, or whose pages are never requested again.
    spare_frames: u64,
    /// When each of the other pages is requested next. A hit leaves its step behind, below all that are to come.
    needed: BitTree,
}

impl OptSteps {
    /// It counts no write-backs. The trace's steps must be below `NEVER`, as they are for any look-ahead.
    pub(crate) fn build(capacity: u64, requests: u64) -> ReplayReads {
        let needed = BitTree::new(requests as usize);
        let mut replay = drive_reads(Self { step: 0, spare_frames: capacity.min(requests), needed });
        Box::new(move |batch, counts| replay(Batch { ids: batch.next_uses, ..batch }, counts))
    }

    /// A bit for each step, and one part in 63 more for the tree above them.
    pub(crate) fn memory_for(requests: u64) -> u64 {
        array_memory(requests / 8 + 16) + array_memory(requests / (8 * 63))
    }

    #[inline(always)]
    fn make_room(&mut self) {
        if self.spare_frames > 0 {
            self.spare_frames -= 1;
        } else {
            self.needed.remove_highest();
        }
    }
}

/// It is given each request's next use in place of its id.
impl Counter for OptSteps {
    #[inline(always)]
    fn prefetch(&self, next_use: u32) {
        prefetch(&self.needed.levels[0], next_use as usize / 64);
    }

    #[inline(always)]
    fn access(&mut self, next_use: u32) -> bool {
        self.step += 1;
        let is_hit = self.needed.contains(self.step);
        if !is_hit {
            self.make_room();
        }
        if next_use == NEVER {
            self.spare_frames += 1;
        } else {
            self.needed.insert(next_use as usize);
        }
        is_hit
    }

    #[inline(always)]
    fn access_streak(&mut self, first_use: u32) -> Option<bool> {
        let (first, last) = (first_use as usize, first_use as usize + STREAK - 1);
        if first <= self.step + STREAK || last >= NEVER as usize {
            return None;
        }
        let are_hits = self.needed.contains_streak(self.step + 1)?;
        self.step += STREAK;
        let mut kept = STREAK;
        if !are_hits {
            // Once nothing is needed later than the streak, each of its pages evicts the one before.
            self.make_room();
            kept = 1;
            while kept < STREAK && (self.spare_frames > 0 || self.needed.max() > last) {
                self.make_room();
                kept += 1;
            }
        }
        self.needed.insert(last);
        self.needed.insert_below_max(first, kept - 1);
        Some(are_hits)
    }
}

/// Enough for values of 32 bits to end in one word.
const LEVELS: usize = 6;

/// A set of numbers from 1 up. Level 0 has a bit for each, and every other level has a bit for each word below
/// it that is not zero.
struct BitTree {
    levels: [ZeroedVec<u64>; LEVELS],
    /// The highest in `levels`. They always hold 0, so that a search down from any member finds another.
    highest: usize,
    /// A member above `highest`, or 0 for none. It is kept out of `levels` because it is often removed at once.
    outlier: usize,
}

impl BitTree {
    fn new(max: usize) -> Self {
        let levels = std::array::from_fn(|level| {
            let mut words = ZeroedVec::new((max as u64 >> (6 * (level + 1))) as usize + 2);
            words[0] = 1;
            words
        });
        Self { levels, highest: 0, outlier: 0 }
    }

    #[inline(always)]
    fn contains(&self, value: usize) -> bool {
        self.levels[0][value / 64] >> (value % 64) & 1 == 1 || value == self.outlier
    }

    /// Whether all of a streak are members or none is. `None` if that is not plain.
    #[inline(always)]
    fn contains_streak(&self, first: usize) -> Option<bool> {
        const ALL: u128 = (1 << STREAK) - 1;
        let [low, high] = [0, 1].map(|offset| u128::from(self.levels[0][first / 64 + offset]));
        match (high << 64 | low) >> (first % 64) & ALL {
            ALL => Some(true),
            0 if !(first..first + STREAK).contains(&self.outlier) => Some(false),
            _ => None,
        }
    }

    #[inline(always)]
    fn max(&self) -> usize {
        self.highest.max(self.outlier)
    }

    /// Adds `len` values from `first` up, no more than a streak. Some member must be above them.
    #[inline(always)]
    fn insert_below_max(&mut self, first: usize, len: usize) {
        let bits = ((1u128 << len) - 1) << (first % 64);
        if bits as u64 != 0 {
            self.mark(first);
            self.levels[0][first / 64] |= bits as u64;
            self.highest = self.highest.max(first + len - 1);
        }
        if bits >> 64 != 0 {
            self.mark(first + len - 1);
            self.levels[0][first / 64 + 1] |= (bits >> 64) as u64;
        }
    }

    #[inline(always)]
    fn insert(&mut self, mut value: usize) {
        if value > self.max() {
            std::mem::swap(&mut value, &mut self.outlier);
            if value == 0 {
                return;
            }
        }
        self.highest = self.highest.max(value);
        self.mark(value);
    }

    #[inline(always)]
    fn mark(&mut self, mut value: usize) {
        for (level, words) in self.levels.iter_mut().enumerate() {
            let word = &mut words[value / 64];
            let was_marked_above = *word != 0;
            *word |= 1 << (value % 64);
            // The lowest level is too sparse for this branch to be predicted.
            if level > 0 && was_marked_above {
                break;
            }
            value /= 64;
        }
    }

    /// The set must not be empty.
    #[inline(always)]
    fn remove_highest(&mut self) {
        if std::mem::take(&mut self.outlier) != 0 {
            return;
        }
        let (mut position, mut level) = (self.highest, 0);
        loop {
            let word = &mut self.levels[level][position / 64];
            *word &= !(1 << (position % 64));
            position /= 64;
            if *word != 0 {
                break;
            }
            level += 1;
        }
        for words in self.levels[..=level].iter().rev() {
            position = position * 64 + words[position].ilog2() as usize;
        }
        self.highest = position;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::base::Rng;

    #[test]
    fn a_bit_tree_behaves_as_a_sorted_set_does_at_every_height() {
        let mut rng = Rng::new(3);
        for max in [1, 63, 64, 4096, 300_000, 20_000_000] {
            let (mut tree, mut twin) = (BitTree::new(max), BTreeSet::new());
            for turn in 0..3000 {
                let value = max - rng.below(max as u64) as usize;
                assert_eq!(tree.contains(value), twin.contains(&value));
                if rng.below(4) <= turn / 500 % 3
                    && let Some(highest) = twin.pop_last()
                {
                    assert!(tree.contains(highest));
                    tree.remove_highest();
                    assert!(!tree.contains(highest));
                } else if twin.insert(value) {
                    tree.insert(value);
                }
            }
        }
    }
}
