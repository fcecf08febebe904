//! The hits of `clock`.
//!
//! The hand's steps are numbered, and it meets an object once in each lap. Each key holds its deadline: the step that
//! evicts it, unless it is hit first. A hit makes that step a gap, and puts the deadline a lap later. So a miss only
//! moves the hand past the next step that is no gap, and a request needs no branch on whether it hits.

use std::hint::{black_box, cold_path, select_unpredictable};

use super::Bounds;
use super::gaps::Gaps;
use crate::cache::catalog::prelude::*;
use crate::cache::engine::streaks::{STREAK, each, strays, streak_from, streak_in};
use crate::cache::engine::{Counter, ReplayReads, drive_reads};

/// A deadline can be two to this power of laps away, and `Bounds` leaves room for no more.
pub(in crate::cache::catalog) const MAX_BITS: u64 = 2;

struct Clock<const LOAD_BIT: bool> {
    lap: u32,
    /// With a deadline this far ahead of the hand, an object's counter is full.
    reach: u32,
    deadlines: IdMap<u32>,
    gaps: Gaps,
    /// Its next step.
    hand: u32,
    /// A multiple of 64, and a bit for each of the 64 steps from there that is still to evict something.
    window: u32,
    evicting: u64,
}

pub(in crate::cache::catalog) fn build(bounds: Bounds, settings: &Settings) -> ReplayReads {
    let build = if settings.is("load-bit", "1") { Clock::<true>::build } else { Clock::<false>::build };
    build(bounds, settings.number("bits"))
}

impl<const LOAD_BIT: bool> Clock<LOAD_BIT> {
    fn build(bounds: Bounds, bits: u64) -> ReplayReads {
        let lap = bounds.frames as u32;
        drive_reads(Self {
            lap,
            reach: lap * ((1 << bits) - 1),
            deadlines: bounds.id_map(),
            gaps: Gaps::new(bounds.stamps() as u32),
            hand: 1,
            window: 0,
            evicting: !1,
        })
    }

    /// The step that evicts next, if the request for a key with this deadline is a miss. Only then may the window
    /// move on, since a hit can still add gaps beyond it.
    #[inline(always)]
    fn next_eviction(&mut self, deadline: u32) -> u32 {
        if self.evicting == 0 {
            cold_path();
            // Unless it is hidden, the compiler tests for a miss first, with a branch that cannot be predicted.
            while self.evicting == 0 && black_box(deadline) < self.hand {
                self.window += 64;
                self.evicting = !self.gaps.word_at(self.window);
            }
        }
        self.window + self.evicting.trailing_zeros()
    }

    #[inline(always)]
    fn see_gaps_from(&mut self, step: u32) {
        if step < self.window + 64 {
            cold_path();
            self.evicting &= !self.gaps.word_at(self.window);
        }
    }

    /// Puts a streak's deadlines, which start at `oldest`, a lap later.
    #[inline(always)]
    fn spare_streak(&mut self, first: Id, oldest: u32) {
        self.gaps.add_streak(oldest);
        self.see_gaps_from(oldest);
        *streak_in(self.deadlines.values_mut(), first) = streak_from(oldest + self.lap);
    }
}

impl<const LOAD_BIT: bool> Counter for Clock<LOAD_BIT> {
    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.deadlines.prefetch(id);
    }

    #[inline(always)]
    fn access(&mut self, id: Id) -> bool {
        let old = self.deadlines[id];
        let eviction = self.next_eviction(old);
        let is_miss = old < self.hand;
        self.evicting &= self.evicting.wrapping_sub(is_miss.into());
        self.hand = select_unpredictable(is_miss, eviction + 1, self.hand);
        let deadline = select_unpredictable(is_miss, eviction + self.lap, old);
        let is_spared = (deadline < self.hand + self.reach) & (LOAD_BIT | !is_miss);
        self.deadlines[id] = select_unpredictable(is_spared, deadline + self.lap, deadline);
        self.gaps.add_if(is_spared, deadline);
        self.see_gaps_from(deadline);
        !is_miss
    }

    #[inline(always)]
    fn access_streak(&mut self, first: Id) -> Option<bool> {
        let (deadlines, full) = (streak_in(self.deadlines.values_mut(), first), self.hand + self.reach);
        let oldest = deadlines[0];
        if each(deadlines, |deadline| deadline >= full) {
            return Some(true);
        }
        if strays(deadlines) == 0 && oldest >= self.hand && deadlines[STREAK - 1] < full {
            self.spare_streak(first, oldest);
            return Some(true);
        }
        if !each(deadlines, |deadline| deadline < self.hand) || self.lap < STREAK as u32 {
            return None;
        }
        let eviction = self.next_eviction(oldest);
        if self.gaps.any_in_streak(eviction) {
            return None;
        }
        self.hand = eviction + STREAK as u32;
        self.window = self.hand / 64 * 64;
        self.evicting = !self.gaps.word_at(self.window) & u64::MAX << (self.hand % 64);
        if LOAD_BIT {
            self.spare_streak(first, eviction + self.lap);
        } else {
            *streak_in(self.deadlines.values_mut(), first) = streak_from(eviction + self.lap);
        }
        Some(false)
    }
}
