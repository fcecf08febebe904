//! The hits of `clock`.

use super::Bounds;
use crate::cache::catalog::prelude::*;
use crate::cache::engine::streaks::{STREAK, each, streak_from, streak_in};
use crate::cache::engine::{Counter, ReplayReads, drive_reads};

const ABSENT: u8 = 0;
/// A resident's state is this plus its counter.
const UNUSED: u8 = 1;

struct Clock {
    on_load: u8,
    max_state: u8,
    states: IdMap<u8>,
    /// A free frame holds an id past the last, which is always absent.
    frames: Vec<Id>,
    hand: usize,
}

pub(in crate::cache::catalog) fn build(bounds: Bounds, settings: &Settings) -> ReplayReads {
    drive_reads(Clock {
        on_load: UNUSED + u8::from(settings.is("load-bit", "1")),
        max_state: 1 << settings.number("bits"),
        states: bounds.id_map(),
        frames: vec![bounds.keys as Id; bounds.frames],
        hand: 0,
    })
}

impl Counter for Clock {
    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.states.prefetch(id);
    }

    #[inline(always)]
    fn access(&mut self, id: Id) -> bool {
        let state = self.states[id];
        if state != ABSENT {
            self.states[id] = state + u8::from(state < self.max_state);
            return true;
        }
        self.states[id] = self.on_load;
        loop {
            if self.hand >= self.frames.len() {
                self.hand = 0;
            }
            let frame = &mut self.frames[self.hand];
            self.hand += 1;
            let state = &mut self.states[*frame];
            if *state <= UNUSED {
                *state = ABSENT;
                *frame = id;
                return false;
            }
            *state -= 1;
        }
    }

    #[inline(always)]
    fn access_streak(&mut self, first: Id) -> Option<bool> {
        let states = streak_in(self.states.values_mut(), first);
        if each(states, |state| state != ABSENT) {
            *states = states.map(|state| state + u8::from(state < self.max_state));
            return Some(true);
        }
        let are_absent = *states == [ABSENT; STREAK];
        let frames = self.frames[self.hand..].first_chunk_mut()?;
        if !are_absent || !each(frames, |victim| self.states[victim] <= UNUSED) {
            return None;
        }
        for victim in std::mem::replace(frames, streak_from(first)) {
            self.states[victim] = ABSENT;
        }
        *streak_in(self.states.values_mut(), first) = [self.on_load; STREAK];
        self.hand += STREAK;
        Some(false)
    }
}
