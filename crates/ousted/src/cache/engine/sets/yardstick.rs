//! The fully associative LRU cache that defines a conflict miss.
//!
//! It runs beside the sets on every request, and most of a program's requests hit. So a hit only stamps its page, and
//! the order of use is worked out when a victim is needed. Amortised O(log C) an access.

use crate::cache::policy::Request;
use crate::collections::{Id, IdMap};

pub(super) struct Yardstick {
    frames: u64,
    allocates: bool,
    /// The step that requested each resident last, and 0 for other pages.
    last_uses: IdMap<u64>,
    /// From `next` on, they are in order of their last uses when they were sorted. The others were used since.
    residents: Vec<(u64, Id)>,
    next: usize,
}

impl Yardstick {
    pub(super) fn new(frames: u64, allocates: bool) -> Self {
        Self { frames, allocates, last_uses: IdMap::default(), residents: Vec::new(), next: usize::MAX }
    }

    pub(super) fn reserve(&mut self, keys: usize) {
        self.last_uses.reserve(keys);
    }

    #[inline(always)]
    pub(super) fn hits(&mut self, Request { id, step, is_write, .. }: Request) -> bool {
        let is_hit = self.last_uses[id] != 0;
        if !is_hit {
            if is_write && !self.allocates {
                return false;
            }
            self.load(id);
        }
        self.last_uses[id] = step;
        is_hit
    }

    #[inline(never)]
    fn load(&mut self, id: Id) {
        if (self.residents.len() as u64) < self.frames {
            return self.residents.push((0, id));
        }
        loop {
            if self.next >= self.residents.len() {
                self.residents.iter_mut().for_each(|(last_use, page)| *last_use = self.last_uses[*page]);
                self.residents.sort_unstable_by_key(|&(last_use, _)| last_use);
                self.next = 0;
            }
            let (last_use, page) = &mut self.residents[self.next];
            self.next += 1;
            if self.last_uses[*page] == *last_use {
                self.last_uses[std::mem::replace(page, id)] = 0;
                return;
            }
        }
    }
}
