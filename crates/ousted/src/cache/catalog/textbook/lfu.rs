//! LFU: evict the page with the smallest count, which is 1 on load and rises by 1 with each hit.
//!
//! A textbook policy, and the contest problem. Among equal counts the page loaded earliest goes or, with
//! `ties=lru`, the one requested longest ago. A hit costs O(1) and a miss amortised O(log C).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::usage::{self, Usage, Usages};
use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "lfu",
    aliases: &[],
    about: "the page requested least often",
    options: usage::OPTIONS,
    legend: usage::LEGEND,
    memory: Memory { per_key: 16, per_frame: 56 },
    in_objects: |capacity, settings| {
        drive(Lfu::<Frames> { usages: Usages::new(settings), ..Lfu::new(capacity) })
    },
    in_bytes: Some(|capacity, settings| {
        drive(Lfu::<Bytes> { usages: Usages::new(settings), ..Lfu::new(capacity) })
    }),
};

/// Each resident page is filed once, under a usage that it had. A hit only raises a usage, so it can
/// leave the filing alone: a page that comes up too early is filed again.
pub(crate) struct Lfu<W> {
    space: Space<W>,
    usages: Usages,
    /// Pages filed with a count of 1, in order of loading. Most victims come from here.
    once: Queue,
    often: BinaryHeap<Reverse<(Usage, Id)>>,
}

impl<W: Weights> Lfu<W> {
    /// With the contest's conventions.
    pub(crate) fn new(capacity: u64) -> Self {
        Self {
            space: Space::new(capacity),
            usages: Usages::default(),
            once: Queue::default(),
            often: BinaryHeap::new(),
        }
    }

    #[inline(always)]
    fn take_least_used(&mut self) -> Id {
        loop {
            let (filed_count, id) = match self.once.pop_front() {
                Some(id) => (1, id),
                None => self
                    .often
                    .pop()
                    .map(|Reverse((filed, id))| (filed.count, id))
                    .expect("a full cache holds a page"),
            };
            let usage = self.usages.of[id];
            if usage.count == filed_count {
                return id;
            }
            self.often.push(Reverse((usage, id)));
        }
    }
}

impl<W: Weights> Policy for Lfu<W> {
    #[inline(always)]
    fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
        if self.usages.hit(request) {
            return true;
        }
        if self.space.declines(request, observer) {
            return false;
        }
        while self.space.lacks_room_for(request) {
            let victim = self.take_least_used();
            let others = self.once.iter().chain(self.often.iter().map(|entry| entry.0.1));
            self.usages.evict(victim, "smallest", others, observer);
            self.space.remove(victim);
        }
        match self.usages.load(request) {
            Usage { count: 1, .. } => self.once.push_back(request.id),
            usage => self.often.push(Reverse((usage, request.id))),
        }
        self.space.add(request);
        false
    }

    fn reserve(&mut self, keys: usize) {
        self.space.reserve(keys);
        self.usages.of.reserve(keys);
    }

    fn prefetch(&self, id: Id) {
        self.usages.of.prefetch(id);
    }

    fn describe(&self, id: Id, _: &History) -> String {
        self.usages.describe(id)
    }
}
