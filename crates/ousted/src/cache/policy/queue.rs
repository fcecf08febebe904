//! A FIFO queue of ids.
//!
//! `VecDeque` works out each push's place from its head and its length, and the profile showed later loads
//! waiting on that. Here the place is one counter and a mask.

use crate::collections::Id;

#[derive(Default)]
pub(crate) struct Queue {
    /// A power of two long, or empty.
    ids: Vec<Id>,
    /// Both only rise. A place is one of them modulo the length of `ids`.
    head: usize,
    tail: usize,
}

impl Queue {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.head == self.tail
    }

    #[inline(always)]
    fn at(&self, count: usize) -> Id {
        self.ids[count & (self.ids.len() - 1)]
    }

    /// From the oldest.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Id> {
        (self.head..self.tail).map(|count| self.at(count))
    }

    #[inline(always)]
    pub(crate) fn pop_front(&mut self) -> Option<Id> {
        let id = (!self.is_empty()).then(|| self.at(self.head))?;
        self.head += 1;
        Some(id)
    }

    #[inline(always)]
    pub(crate) fn push_back(&mut self, id: Id) {
        if self.tail - self.head == self.ids.len() {
            self.double();
        }
        let place = self.tail & (self.ids.len() - 1);
        self.ids[place] = id;
        self.tail += 1;
    }

    /// With a copy of the ring after it, each id is at its place under the wider mask too.
    #[cold]
    fn double(&mut self) {
        self.ids.extend_from_within(..);
        self.ids.resize(self.ids.len().max(4), 0);
    }
}
