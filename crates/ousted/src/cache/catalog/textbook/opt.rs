//! OPT: evict the page whose next request is furthest ahead. No policy that always loads the missing
//! page has fewer misses.
//!
//! Belady, "A study of replacement algorithms for a virtual-storage computer", 1966.
//! Among pages never requested again, the one loaded earliest goes. Amortised O(log C) an access.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "opt",
    aliases: &["belady"],
    about: "the page needed furthest ahead: the best possible",
    options: &[],
    legend: "→ the step that requests it next",
    memory: Memory { per_key: 4, per_frame: 48 },
    in_objects: |capacity, _| drive(Opt { capacity, ..Opt::default() }),
    in_bytes: None,
};

/// A step above an id, which orders as one integer. Looking ahead limits steps to 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    fn new(step: u64, id: Id) -> Self {
        Self(step << 32 | u64::from(id))
    }

    fn step(self) -> u64 {
        self.0 >> 32
    }

    fn id(self) -> Id {
        self.0 as Id
    }
}

#[derive(Default)]
struct Opt {
    capacity: u64,
    resident: u64,
    /// The step that loaded each page, or 0 if it is not resident.
    loaded: IdMap<u32>,
    /// Pages by their next request. A hit leaves its entry behind: that step is past, so it never comes top.
    needed: BinaryHeap<Entry>,
    /// Pages that have no next request, by the step that loaded them.
    finished: BinaryHeap<Reverse<Entry>>,
}

impl Opt {
    #[inline(always)]
    fn evict(&mut self, observer: &mut impl Observer) {
        if let Some(Reverse(victim)) = self.finished.pop() {
            let others = self.finished.iter().map(|other| other.0.id());
            observer.evict(victim.id(), || {
                Reason::from("never requested again").tied_with(others, "loaded earliest")
            });
            self.loaded[victim.id()] = 0;
        } else if let Some(victim) = self.needed.pop() {
            observer.evict(victim.id(), || format!("needed furthest ahead, at step {}", victim.step()));
            self.loaded[victim.id()] = 0;
        }
    }
}

impl Policy for Opt {
    const LOOKS_AHEAD: bool = true;

    #[inline(always)]
    fn access(&mut self, Request { id, step, next_use, .. }: Request, observer: &mut impl Observer) -> bool {
        let is_hit = self.loaded[id] != 0;
        if !is_hit {
            if self.resident == self.capacity {
                self.evict(observer);
            } else {
                self.resident += 1;
            }
            self.loaded[id] = step as u32;
        }
        match next_use {
            Some(next) => self.needed.push(Entry::new(next, id)),
            None => self.finished.push(Reverse(Entry::new(self.loaded[id].into(), id))),
        }
        if self.needed.len() as u64 > 2 * self.resident {
            self.needed.retain(|entry| entry.step() > step);
        }
        is_hit
    }

    fn reserve(&mut self, keys: usize) {
        self.loaded.reserve(keys);
    }

    fn prefetch(&self, id: Id) {
        self.loaded.prefetch(id);
    }

    fn describe(&self, _: Id, history: &History) -> String {
        history.next_use.map_or("→∞".into(), |step| format!("→{step}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cache::engine::Log;

    #[test]
    fn stale_entries_are_swept_out_in_bulk_and_never_pile_up() {
        let (mut policy, mut longest) = (Opt { capacity: 4, ..Opt::default() }, 0);
        policy.reserve(10);
        // Ten pages pass through four frames, and then one of them hits for ever.
        for step in 1..200 {
            let (id, next_use) = (step.min(9) as Id, Some(if step < 9 { 1000 + step } else { step + 1 }));
            policy.access(Request { id, weight: 1, is_write: false, step, next_use }, &mut Log::default());
            longest = longest.max(policy.needed.len());
        }
        assert_eq!(longest, 8);
    }
}
