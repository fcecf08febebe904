//! The hits of `fifo`. An object stays until as many misses as there are frames have followed the one that loaded it.

use std::hint::select_unpredictable;

use super::Bounds;
use crate::cache::catalog::prelude::*;
use crate::cache::engine::streaks::{STREAK, each, streak_from, streak_in};
use crate::cache::engine::{Counter, ReplayReads, drive_reads};

struct Fifo {
    frames: u32,
    misses: u32,
    /// For each key, the count of misses at which it is evicted.
    deadlines: IdMap<u32>,
}

pub(in crate::cache::catalog) fn build(bounds: Bounds, _: &Settings) -> ReplayReads {
    drive_reads(Fifo { frames: bounds.frames as u32, misses: 0, deadlines: bounds.id_map() })
}

impl Counter for Fifo {
    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.deadlines.prefetch(id);
    }

    #[inline(always)]
    fn access(&mut self, id: Id) -> bool {
        let deadline = &mut self.deadlines[id];
        let is_hit = *deadline > self.misses;
        self.misses += u32::from(!is_hit);
        *deadline = select_unpredictable(is_hit, *deadline, self.misses + self.frames);
        is_hit
    }

    #[inline(always)]
    fn access_streak(&mut self, first: Id) -> Option<bool> {
        let deadlines = streak_in(self.deadlines.values_mut(), first);
        if !each(deadlines, |deadline| deadline <= self.misses) {
            return each(deadlines, |deadline| deadline > self.misses).then_some(true);
        }
        *deadlines = streak_from(self.misses + 1 + self.frames);
        self.misses += STREAK as u32;
        Some(false)
    }
}
