//! Enhanced clock: a clock that would rather evict a clean page than a dirty one.
//!
//! From the hand, one turn seeks a page that is unused and clean, and changes nothing. A second seeks one
//! that is unused and dirty, and clears the use bits that it passes. Then both repeat.
//!
//! The scheme in Stallings, "Operating Systems: Internals and Design Principles". The first match from the
//! hand goes. Amortised O(log C) an access: the first turn is a search in a set, and each step of the
//! second clears a bit that a request set.

use std::collections::BTreeSet;

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "enhanced-clock",
    aliases: &[],
    about: "as clock, but a clean page before a dirty one",
    options: &[],
    legend: "u its use bit, d its dirty bit; > the hand",
    memory: Memory { per_key: 4, per_frame: 28 },
    in_objects: |capacity, _| drive(EnhancedClock { capacity, ..EnhancedClock::default() }),
    in_bytes: None,
};

struct Frame {
    page: Id,
    is_used: bool,
    is_dirty: bool,
}

#[derive(Default)]
struct EnhancedClock {
    capacity: u64,
    frames: Vec<Frame>,
    hand: usize,
    /// Each page's frame plus 1, or 0 if it is not resident.
    places: IdMap<u32>,
    unused_and_clean: BTreeSet<usize>,
}

impl EnhancedClock {
    /// The victim's frame, and the turn of the hand that found it.
    fn find_victim(&mut self) -> (usize, u32) {
        let mut turn = 1;
        loop {
            if let Some(&at) =
                self.unused_and_clean.range(self.hand..).next().or(self.unused_and_clean.first())
            {
                self.unused_and_clean.remove(&at);
                return (at, turn);
            }
            for at in (self.hand..self.frames.len()).chain(0..self.hand) {
                let frame = &mut self.frames[at];
                if !std::mem::take(&mut frame.is_used) {
                    return (at, turn + 1);
                }
                if !frame.is_dirty {
                    self.unused_and_clean.insert(at);
                }
            }
            turn += 2;
        }
    }
}

impl Policy for EnhancedClock {
    #[inline(always)]
    fn access(&mut self, Request { id, is_write, .. }: Request, observer: &mut impl Observer) -> bool {
        if let Some(at) = (self.places[id] as usize).checked_sub(1) {
            let frame = &mut self.frames[at];
            if !std::mem::replace(&mut frame.is_used, true) {
                self.unused_and_clean.remove(&at);
            }
            frame.is_dirty |= is_write;
            return true;
        }
        let loaded = Frame { page: id, is_used: true, is_dirty: is_write };
        if (self.frames.len() as u64) < self.capacity {
            self.frames.push(loaded);
            self.places[id] = self.frames.len() as u32;
            return false;
        }
        let (at, turn) = self.find_victim();
        let victim = std::mem::replace(&mut self.frames[at], loaded);
        let kind = if victim.is_dirty { "dirty" } else { "clean" };
        observer.evict(victim.page, || format!("the first unused, {kind} page, on turn {turn} of the hand"));
        self.places[id] = std::mem::take(&mut self.places[victim.page]);
        self.hand = (at + 1) % self.frames.len();
        false
    }

    fn reserve(&mut self, keys: usize) {
        self.places.reserve(keys);
    }

    fn prefetch(&self, id: Id) {
        self.places.prefetch(id);
    }

    fn describe(&self, id: Id, _: &History) -> String {
        let frame = &self.frames[self.places[id] as usize - 1];
        format!("u{}d{}", u8::from(frame.is_used), u8::from(frame.is_dirty))
    }

    fn hand(&self) -> Option<Id> {
        self.frames.get(self.hand).map(|frame| frame.page)
    }
}
