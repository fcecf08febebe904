//! A FIFO queue of ids, which costs nothing for each key and can still remove one.
//!
//! `VecDeque` works out each push's place from its head and its length, and later loads wait on that. Here the
//! place is one counter and a mask. The benchmark's part `parts` compares the two.
//!
//! The queue does not know where an id is. So a removal is only noted, and the id's entry is skipped when it
//! reaches the front, or swept out with many others. Every operation is amortised O(1).

use std::ops::Range;

use foldhash::HashMap;

use super::VICTIM_DISTANCE;
use crate::collections::Id;

/// Fewer removals than this are not worth a sweep.
const MIN_SWEPT: usize = 16;

#[derive(Default)]
pub(crate) struct Queue {
    /// A power of two long, or empty. An entry's slot is its position modulo that length.
    ids: Vec<Id>,
    /// The position of the oldest entry, which is never a removed one.
    head: usize,
    /// The position of the next push.
    tail: usize,
    /// What `tail` was at the last removal. From there on, no entry needs looking up.
    last_removed_at: usize,
    removals: Option<Box<Removals>>,
}

/// The removals since the last sweep.
#[derive(Default)]
struct Removals {
    /// What `tail` was when each id was last removed. Its entries before that position no longer count.
    removed_at: HashMap<Id, usize>,
    count: usize,
}

impl Removals {
    /// Whether the entry at `position` of the ring `ids` was removed.
    fn covers(&self, ids: &[Id], position: usize) -> bool {
        self.removed_at.get(&ids[position & (ids.len() - 1)]).is_some_and(|&removed_at| position < removed_at)
    }

    #[cold]
    #[inline(never)]
    fn first_kept(&self, ids: &[Id], positions: Range<usize>) -> usize {
        positions.clone().find(|&position| !self.covers(ids, position)).unwrap_or(positions.end)
    }
}

impl Queue {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.head == self.tail
    }

    #[inline(always)]
    fn slot(&self, position: usize) -> usize {
        position & (self.ids.len() - 1)
    }

    #[inline(always)]
    fn at(&self, position: usize) -> Id {
        self.ids[self.slot(position)]
    }

    fn is_removed(&self, position: usize) -> bool {
        position < self.last_removed_at
            && self.removals.as_ref().is_some_and(|it| it.covers(&self.ids, position))
    }

    /// From the oldest.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Id> {
        let positions = (self.head..self.tail).filter(|&position| !self.is_removed(position));
        positions.map(|position| self.at(position))
    }

    #[inline(always)]
    pub(crate) fn front(&self) -> Option<Id> {
        (!self.is_empty()).then(|| self.at(self.head))
    }

    /// An id that is soon to be popped, to prefetch its state. In a short queue it is any id.
    #[inline(always)]
    pub(crate) fn coming(&self) -> Id {
        self.ids.get((self.head + VICTIM_DISTANCE) & self.ids.len().wrapping_sub(1)).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(crate) fn pop_front(&mut self) -> Option<Id> {
        let id = self.front()?;
        self.head += 1;
        if self.head < self.last_removed_at
            && let Some(removals) = &self.removals
        {
            self.head = removals.first_kept(&self.ids, self.head..self.last_removed_at);
        }
        Some(id)
    }

    #[inline(always)]
    pub(crate) fn push_back(&mut self, id: Id) {
        if self.tail - self.head == self.ids.len() {
            self.ids = doubled(std::mem::take(&mut self.ids));
        }
        let slot = self.slot(self.tail);
        self.ids[slot] = id;
        self.tail += 1;
    }

    /// Takes the id out if it is in the queue, where it must not be twice.
    pub(crate) fn remove(&mut self, id: Id) {
        if self.front().is_none_or(|front| front == id) {
            self.pop_front();
            return;
        }
        self.last_removed_at = self.tail;
        let removals = self.removals.get_or_insert_default();
        removals.removed_at.insert(id, self.tail);
        removals.count += 1;
        if removals.count > MIN_SWEPT.max((self.tail - self.head) / 2) {
            self.sweep();
        }
    }

    fn sweep(&mut self) {
        let kept: Vec<Id> = self.iter().collect();
        self.tail = self.head;
        kept.iter().for_each(|&id| self.push_back(id));
        self.last_removed_at = 0;
        if let Some(removals) = &mut self.removals {
            removals.count = 0;
            removals.removed_at.clear();
            // Clearing takes time in proportion to a map's room, so that must follow the queue's length down.
            removals.removed_at.shrink_to(kept.len().max(2 * MIN_SWEPT));
        }
    }
}

/// With a copy of the ring after it, each entry is in its slot under the wider mask too.
#[cold]
#[inline(never)]
fn doubled(mut ids: Vec<Id>) -> Vec<Id> {
    ids.extend_from_within(..);
    ids.resize(ids.len().max(4), 0);
    ids
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    #[test]
    fn behaves_as_a_plain_vector_does_and_removed_entries_never_pile_up() {
        for keys in [3, 40, 200] {
            let (mut rng, mut queue, mut twin) = (Rng::new(keys), Queue::default(), Vec::new());
            for step in 0..8000 {
                let id = rng.below(keys) as Id;
                if rng.below(4) < step / 1000 % 3 {
                    assert_eq!(queue.pop_front(), (!twin.is_empty()).then(|| twin.remove(0)));
                } else {
                    queue.remove(id);
                    twin.retain(|&other| other != id);
                    if rng.below(4) > 0 {
                        queue.push_back(id);
                        twin.push(id);
                    }
                }
                assert_eq!(queue.front(), twin.first().copied());
                assert!(step % 50 != 0 || queue.iter().eq(twin.iter().copied()));
                assert!(queue.tail - queue.head <= 2 * keys as usize + MIN_SWEPT);
            }
        }
    }
}
