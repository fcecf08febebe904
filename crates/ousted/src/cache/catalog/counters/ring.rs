//! A FIFO queue of ids that never has to grow.

use crate::cache::engine::streaks::{STREAK, each, streak_from};
use crate::collections::Id;
use crate::host::machine::ZeroedVec;

/// How many places ahead of the head `coming` looks.
const VICTIM_DISTANCE: usize = 16;

pub(super) struct Ring {
    /// A power of two long. An entry's slot is its position modulo that length.
    ids: ZeroedVec<Id>,
    head: usize,
    tail: usize,
}

impl Ring {
    pub(super) fn slots_for(max_len: usize) -> usize {
        (max_len + STREAK).next_power_of_two()
    }

    pub(super) fn new(max_len: usize) -> Self {
        Self { ids: ZeroedVec::new(Self::slots_for(max_len)), head: 0, tail: 0 }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.tail - self.head
    }

    #[inline(always)]
    pub(super) fn push(&mut self, id: Id) {
        let slot = self.tail & (self.ids.len() - 1);
        self.ids[slot] = id;
        self.tail += 1;
    }

    /// An id that is soon to be popped, whose state is worth fetching. In a short ring it may be any id.
    #[inline(always)]
    pub(super) fn coming(&self) -> Id {
        self.ids[(self.head + VICTIM_DISTANCE) & (self.ids.len() - 1)]
    }

    /// It must not be empty.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Id {
        let slot = self.head & (self.ids.len() - 1);
        self.head += 1;
        self.ids[slot]
    }

    /// Pushes a streak, and then pops as many ids, which may include some of it. It does neither unless each of
    /// those passes the test, or where either would wrap round.
    #[inline(always)]
    pub(super) fn exchange(&mut self, first: Id, test: impl Fn(Id) -> bool) -> Option<[Id; STREAK]> {
        let mask = self.ids.len() - 1;
        *self.ids[self.tail & mask..].first_chunk_mut()? = streak_from(first);
        let oldest = *self.ids[self.head & mask..].first_chunk().filter(|ids| each(ids, &test))?;
        self.head += STREAK;
        self.tail += STREAK;
        Some(oldest)
    }
}
