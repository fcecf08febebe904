//! MFU: evict the page with the largest count, on the view that a page with a small one has yet to be used.
//!
//! A textbook policy. Counts and ties are those of `lfu`. Amortised O(log C) an access.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::usage::{self, Usage, Usages};
use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "mfu",
    aliases: &[],
    about: "the page requested most often",
    options: usage::OPTIONS,
    legend: usage::LEGEND,
    memory: Memory { per_key: 16, per_frame: 96 },
    in_objects: |capacity, settings| drive(Mfu::<Frames>::new(capacity, settings)),
    in_bytes: Some(|capacity, settings| drive(Mfu::<Bytes>::new(capacity, settings))),
};

/// A count, a step and a page.
type Entry = (u64, Reverse<u64>, Id);

struct Mfu<W> {
    space: Space<W>,
    usages: Usages,
    resident: usize,
    /// An entry for each request. Only a resident page's latest is current.
    heap: BinaryHeap<Entry>,
}

fn is_current(usages: &Usages, &(count, Reverse(step), id): &Entry) -> bool {
    usages.of[id] == Usage { count, step }
}

impl<W: Weights> Mfu<W> {
    fn new(capacity: u64, settings: &Settings) -> Self {
        Self {
            space: Space::new(capacity),
            usages: Usages::new(settings),
            resident: 0,
            heap: BinaryHeap::new(),
        }
    }
}

impl<W: Weights> Policy for Mfu<W> {
    #[inline(always)]
    fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
        let is_hit = self.usages.hit(request);
        if !is_hit {
            if self.space.declines(request, observer) {
                return false;
            }
            while self.space.lacks_room_for(request)
                && let Some(entry @ (.., victim)) = self.heap.pop()
            {
                if is_current(&self.usages, &entry) {
                    self.usages.evict(victim, "largest", self.heap.iter().map(|entry| entry.2), observer);
                    self.space.remove(victim);
                    self.resident -= 1;
                }
            }
            self.usages.load(request);
            self.space.add(request);
            self.resident += 1;
        }
        let Usage { count, step } = self.usages.of[request.id];
        self.heap.push((count, Reverse(step), request.id));
        if self.heap.len() > 2 * self.resident {
            self.heap.retain(|entry| is_current(&self.usages, entry));
        }
        is_hit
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cache::engine::Log;

    #[test]
    fn stale_entries_are_swept_out_in_bulk_and_never_pile_up() {
        let (mut policy, mut longest) = (
            Mfu::<Frames>::new(4, "mfu".parse::<crate::cache::catalog::PolicySpec>().unwrap().settings()),
            0,
        );
        policy.reserve(10);
        // Ten pages pass through four frames, and then one of them hits for ever.
        for step in 1..200 {
            let (id, next_use) = (step.min(9) as Id, None);
            policy.access(Request { id, weight: 1, is_write: false, step, next_use }, &mut Log::default());
            longest = longest.max(policy.heap.len());
        }
        assert_eq!(longest, 8);
    }
}
