//! When each object expires, and which resident does so next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::cache::model::Nanos;
use crate::collections::{Id, IdMap};

/// The expiry of an object that has no TTL.
pub(super) const NO_EXPIRY: Nanos = Nanos::MAX;

/// A heap this short is not worth tidying.
const MIN_HEAP_TO_TIDY: usize = 64;

/// Every operation is amortised O(log residents).
#[derive(Default)]
pub(super) struct Expiries {
    /// The expiry of each key's last storing. It outlives the object, to tell why a later read misses.
    times: IdMap<Nanos>,
    /// An entry for each storing. It goes stale, and stays, when its object leaves or is stored again.
    heap: BinaryHeap<Reverse<(Nanos, Id)>>,
}

impl Expiries {
    pub(super) fn reserve(&mut self, keys: usize) {
        self.times.reserve(keys);
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, id: Id) {
        self.times.prefetch(id);
    }

    #[inline(always)]
    pub(super) fn of(&self, id: Id) -> Nanos {
        self.times[id]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, id: Id, time: Nanos) {
        self.times[id] = time;
    }

    /// Makes `pop_due` find a resident when its expiry comes.
    #[inline(always)]
    pub(super) fn schedule(&mut self, id: Id) {
        if self.times[id] != NO_EXPIRY {
            self.heap.push(Reverse((self.times[id], id)));
        }
    }

    /// The next resident that has expired by `now`: the earliest, and among equals the lowest id.
    #[inline(always)]
    pub(super) fn pop_due(&mut self, now: Nanos, is_resident: impl Fn(Id) -> bool) -> Option<Id> {
        while let Some(&Reverse((time, id))) = self.heap.peek().filter(|entry| entry.0.0 <= now) {
            self.heap.pop();
            if is_resident(id) && self.times[id] == time {
                return Some(id);
            }
        }
        None
    }

    /// Drops the stale entries once they are most of the heap.
    #[inline(always)]
    pub(super) fn tidy(&mut self, residents: usize, is_resident: impl Fn(Id) -> bool) {
        if self.heap.len() > 3 * residents + MIN_HEAP_TO_TIDY {
            self.drop_stale(is_resident);
        }
    }

    #[cold]
    fn drop_stale(&mut self, is_resident: impl Fn(Id) -> bool) {
        let mut entries = std::mem::take(&mut self.heap).into_vec();
        // A key that is stored twice at one time has two equal entries. Hiding its expiry keeps only the first.
        entries.retain(|&Reverse((time, id))| {
            let is_current = is_resident(id) && self.times[id] == time;
            if is_current {
                self.times[id] = NO_EXPIRY;
            }
            is_current
        });
        for &Reverse((time, id)) in &entries {
            self.times[id] = time;
        }
        self.heap = entries.into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stale_and_equal_entries_never_pile_up_and_current_ones_survive() {
        let mut expiries = Expiries::default();
        expiries.reserve(3);
        for round in 0..1000 {
            for (id, time) in [(0, 5000 - round), (1, 7), (2, 9)] {
                expiries.set(id, time);
                expiries.schedule(id);
                expiries.tidy(2, |id| id < 2);
                assert!(expiries.heap.len() <= 6 + MIN_HEAP_TO_TIDY);
            }
        }
        let mut due: Vec<Id> = std::iter::from_fn(|| expiries.pop_due(9999, |id| id < 2)).collect();
        due.dedup();
        assert_eq!(due, [1, 0]);
    }
}
