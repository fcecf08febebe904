//! A heap of residents for a policy in which a hit can only raise an object's rank.
//!
//! The policy keeps the ranks. Each resident is filed under a rank that it once had, so a hit can leave the
//! heap alone: an object that comes up too early is filed again. Every operation is amortised O(log C).
//!
//! Newcomers tend to arrive in order of rank. Those that do wait in a plain queue, at O(1) each.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::VICTIM_DISTANCE;
use crate::collections::Id;

/// In each method, `rank_of` gives an object's present rank, or `None` if it is not resident.
///
/// A removal leaves the object's entry behind. If it is loaded again, it has two, which does no harm.
pub(crate) struct Heap<Rank> {
    in_order: VecDeque<(Rank, Id)>,
    others: BinaryHeap<Reverse<(Rank, Id)>>,
    removals_since_sweep: usize,
}

impl<Rank: Ord> Default for Heap<Rank> {
    fn default() -> Self {
        Self { in_order: VecDeque::new(), others: BinaryHeap::new(), removals_since_sweep: 0 }
    }
}

impl<Rank: Ord + Copy> Heap<Rank> {
    #[inline(always)]
    pub(crate) fn push(&mut self, rank: Rank, id: Id) {
        if self.in_order.back().is_none_or(|&(last, _)| last <= rank) {
            self.in_order.push_back((rank, id));
        } else {
            self.others.push(Reverse((rank, id)));
        }
    }

    #[inline(always)]
    fn pop_entry(&mut self, prefetch: impl Fn(Id)) -> Option<(Rank, Id)> {
        let lowest_other = self.others.peek().map(|Reverse((rank, _))| rank);
        let queued =
            self.in_order.pop_front_if(|(first, _)| lowest_other.is_none_or(|other| *first <= *other));
        if queued.is_some() {
            self.in_order.get(VICTIM_DISTANCE).into_iter().for_each(|&(_, id)| prefetch(id));
            return queued;
        }
        // The next few come from the heap's top three levels.
        self.others.as_slice().iter().take(7).for_each(|&Reverse((_, id))| prefetch(id));
        self.others.pop().map(|Reverse(entry)| entry)
    }

    fn len(&self) -> usize {
        self.in_order.len() + self.others.len()
    }

    /// Takes out the resident of lowest rank. There must be one. `prefetch` hears of those that come up soon.
    #[inline(always)]
    pub(crate) fn pop_lowest(&mut self, rank_of: impl Fn(Id) -> Option<Rank>, prefetch: impl Fn(Id)) -> Id {
        loop {
            let (filed, id) = self.pop_entry(&prefetch).expect("every resident is filed");
            match rank_of(id) {
                Some(rank) if rank == filed => return id,
                // In the queue, a raised rank would hold up the newcomers behind it.
                Some(rank) => self.others.push(Reverse((rank, id))),
                None => {}
            }
        }
    }

    /// Call this after a resident was removed, so that the entries left behind never pile up.
    pub(crate) fn note_removal(&mut self, rank_of: impl Fn(Id) -> Option<Rank>) {
        self.removals_since_sweep += 1;
        if self.removals_since_sweep > self.len() / 2 {
            let mut ids: Vec<Id> = self.ids().collect();
            ids.sort_unstable();
            ids.dedup();
            self.in_order.clear();
            self.others = ids.into_iter().filter_map(|id| Some(Reverse((rank_of(id)?, id)))).collect();
            self.removals_since_sweep = 0;
        }
    }

    /// Every object that is filed, in no order. Some may come twice, or be resident no longer.
    pub(crate) fn ids(&self) -> impl Iterator<Item = Id> {
        self.in_order.iter().chain(self.others.iter().map(|Reverse(entry)| entry)).map(|&(_, id)| id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_that_is_removed_and_loaded_again_and_again_leaves_no_pile() {
        let mut heap = Heap::default();
        (0..10).for_each(|id| heap.push(id, id));
        for _ in 0..100 {
            heap.note_removal(|id| (id != 7).then_some(id));
            heap.push(7, 7);
            assert!(heap.len() <= 20);
        }
        assert_eq!(heap.pop_lowest(|id| (id >= 7).then_some(id), drop), 7);
        assert_eq!(heap.pop_lowest(|id| (id > 7).then_some(id), drop), 8);
    }
}
