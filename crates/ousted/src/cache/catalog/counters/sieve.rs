//! The hits of `sieve`.

use super::Bounds;
use super::ring::Ring;
use crate::cache::catalog::prelude::*;
use crate::cache::engine::streaks::{STREAK, each, streak_in};
use crate::cache::engine::{Counter, ReplayReads, drive_reads};

const ABSENT: u8 = 0;
const UNVISITED: u8 = 1;
const VISITED: u8 = 2;

struct Sieve {
    states: IdMap<u8>,
    /// From the oldest up to the hand.
    behind: Box<Ring>,
    /// From the hand to the newest.
    ahead: Ring,
    free_frames: usize,
    has_wrapped: bool,
}

pub(in crate::cache::catalog) fn build(bounds: Bounds, _: &Settings) -> ReplayReads {
    drive_reads(Sieve {
        states: bounds.id_map(),
        behind: Box::new(Ring::new(bounds.frames)),
        ahead: Ring::new(bounds.frames),
        free_frames: bounds.frames,
        has_wrapped: false,
    })
}

impl Sieve {
    #[inline(always)]
    fn evict(&mut self) {
        loop {
            let object = self.ahead.pop();
            let is_victim = self.states[object] == UNVISITED;
            if is_victim {
                self.states[object] = ABSENT;
            } else {
                self.states[object] = UNVISITED;
                self.behind.push(object);
            }
            if self.ahead.len() == 0 {
                std::mem::swap(&mut self.ahead, &mut self.behind);
                self.has_wrapped = true;
            }
            if is_victim {
                return;
            }
        }
    }
}

impl Counter for Sieve {
    fn is_sifting(&self) -> bool {
        !self.has_wrapped
    }

    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.states.prefetch(id);
    }

    #[inline(always)]
    fn access(&mut self, id: Id) -> bool {
        if self.states[id] != ABSENT {
            self.states[id] = VISITED;
            return true;
        }
        self.states[id] = UNVISITED;
        if self.free_frames > 0 {
            self.free_frames -= 1;
        } else {
            self.evict();
        }
        self.ahead.push(id);
        false
    }

    #[inline(always)]
    fn access_streak(&mut self, first: Id) -> Option<bool> {
        let states = streak_in(self.states.values_mut(), first);
        if each(states, |state| state != ABSENT) {
            *states = [VISITED; STREAK];
            return Some(true);
        }
        // With one object ahead of it, the hand would go back to the oldest.
        if *states != [ABSENT; STREAK] || self.free_frames > 0 || self.ahead.len() == 1 {
            return None;
        }
        let victims = self.ahead.exchange(first, |victim| self.states[victim] != VISITED)?;
        *streak_in(self.states.values_mut(), first) = [UNVISITED; STREAK];
        for victim in victims {
            self.states[victim] = ABSENT;
        }
        Some(false)
    }
}
