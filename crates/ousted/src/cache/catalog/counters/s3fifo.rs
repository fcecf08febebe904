//! The hits of `s3fifo`.

use super::Bounds;
use super::gaps::Gaps;
use super::ring::Ring;
use crate::cache::catalog::prelude::*;
use crate::cache::engine::streaks::{STREAK, each, streak_from, streak_in};
use crate::cache::engine::{Counter, ReplayReads, drive_reads};

/// A resident's state is this plus its counter. Any lower state is the stamp that it last had as a ghost, or 0.
const RESIDENT: u32 = u32::MAX - 3;

struct S3Fifo {
    states: IdMap<u32>,
    small: Ring,
    /// It is used less, and the box leaves the registers to `small`.
    main: Box<Ring>,
    free_frames: usize,
    small_quota: usize,
    main_quota: usize,
    /// The least state that moves an object from *small* to *main*.
    promoted: u32,
    gaps: Gaps,
    ghost_head: u32,
    ghost_tail: u32,
    ghost_room: u64,
}

pub(in crate::cache::catalog) fn build(bounds: Bounds, settings: &Settings) -> ReplayReads {
    let frames = bounds.frames;
    let small_quota = settings.quota("small", frames as u64) as usize;
    drive_reads(S3Fifo {
        states: bounds.id_map(),
        small: Ring::new(frames),
        main: Box::new(Ring::new(frames)),
        free_frames: frames,
        small_quota,
        main_quota: frames.saturating_sub(small_quota),
        promoted: RESIDENT + settings.number("threshold") as u32,
        gaps: Gaps::new(bounds.requests + 1),
        ghost_head: 1,
        ghost_tail: 1,
        ghost_room: settings.quota("ghost", frames as u64),
    })
}

impl S3Fifo {
    /// Says whether it evicted, which it does unless all of *small* moves to *main*.
    #[inline(always)]
    fn small_step(&mut self) -> bool {
        while self.small.len() > 0 {
            self.prefetch(self.small.coming());
            let oldest = self.small.pop();
            if self.states[oldest] < self.promoted {
                self.leave_ghost(oldest);
                return true;
            }
            self.states[oldest] = RESIDENT;
            self.main.push(oldest);
        }
        false
    }

    #[inline(always)]
    fn main_step(&mut self) {
        loop {
            self.prefetch(self.main.coming());
            let oldest = self.main.pop();
            if self.states[oldest] == RESIDENT {
                self.states[oldest] = 0;
                return;
            }
            self.states[oldest] -= 1;
            self.main.push(oldest);
        }
    }

    #[inline(always)]
    fn leave_ghost(&mut self, id: Id) {
        self.states[id] = self.ghost_tail;
        self.ghost_tail += 1;
        if self.ghost_room > 0 {
            self.ghost_room -= 1;
        } else {
            self.ghost_head = self.gaps.past_oldest(self.ghost_head);
        }
    }
}

impl Counter for S3Fifo {
    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.states.prefetch(id);
    }

    #[inline(always)]
    fn access(&mut self, id: Id) -> bool {
        let state = self.states[id];
        if state >= RESIDENT {
            self.states[id] = state.saturating_add(1);
            return true;
        }
        self.states[id] = RESIDENT;
        let mut goes_to_main = state >= self.ghost_head;
        if goes_to_main {
            self.gaps.add(state);
            self.ghost_room += 1;
        }
        if self.free_frames > 0 {
            self.free_frames -= 1;
            goes_to_main = self.small.len() >= self.small_quota;
        } else if self.main.len() > self.main_quota || !self.small_step() {
            self.main_step();
        }
        if goes_to_main {
            self.main.push(id);
        } else {
            self.small.push(id);
        }
        false
    }

    #[inline(always)]
    fn access_streak(&mut self, first: Id) -> Option<bool> {
        let states = streak_in(self.states.values_mut(), first);
        if each(states, |state| state >= RESIDENT) {
            *states = states.map(|state| state.saturating_add(1));
            return Some(true);
        }
        let small_gives_way =
            self.free_frames == 0 && self.main.len() <= self.main_quota && self.small.len() > 0;
        if !small_gives_way || !each(states, |state| state < self.ghost_head) {
            return None;
        }
        let victims = self.small.exchange(first, |victim| self.states[victim] < self.promoted)?;
        *streak_in(self.states.values_mut(), first) = [RESIDENT; STREAK];
        for (victim, stamp) in victims.into_iter().zip(streak_from(self.ghost_tail)) {
            self.states[victim] = stamp;
        }
        self.ghost_tail += STREAK as u32;
        let with_room = self.ghost_room.min(STREAK as u64);
        self.ghost_room -= with_room;
        self.ghost_head = self.gaps.past(STREAK as u32 - with_room as u32, self.ghost_head);
        Some(false)
    }
}
