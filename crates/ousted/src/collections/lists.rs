//! Queues of ids from which any id can also be removed.
//!
//! A list is a ring of ids in order of arrival, with a bit that says which are still members. Unlike
//! a linked list it never touches a neighbour, so an access costs one cache miss, which is prefetched.

use bytemuck::{Pod, Zeroable};

use super::{Id, IdMap};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Place {
    /// The id's index in its list's ring.
    slot: u32,
    /// The list's number plus 1, or 0 for none.
    list: u8,
}

#[derive(Default)]
struct Ring {
    /// A power of two long, or empty.
    ids: Vec<Id>,
    /// A bit for each slot that holds a member. None is set outside `head..tail`.
    members: Vec<u64>,
    /// Both only rise. A slot is one of them modulo the ring's length.
    head: usize,
    tail: usize,
    len: usize,
}

impl Ring {
    /// The ring must have a member.
    #[inline(always)]
    fn oldest_slot(&mut self) -> usize {
        let mask = self.ids.len() - 1;
        loop {
            let slot = self.head & mask;
            let later = self.members[slot / 64] >> (slot % 64);
            if later != 0 {
                self.head += later.trailing_zeros() as usize;
                return self.head & mask;
            }
            self.head = (self.head | 63) + 1;
        }
    }

    #[inline(always)]
    fn vacate(&mut self, slot: usize) {
        self.members[slot / 64] &= !(1 << (slot % 64));
        self.len -= 1;
    }

    #[inline(always)]
    fn append(&mut self, id: Id) -> u32 {
        let slot = self.tail & (self.ids.len() - 1);
        self.ids[slot] = id;
        self.members[slot / 64] |= 1 << (slot % 64);
        self.tail += 1;
        self.len += 1;
        slot as u32
    }

    /// Closes the gaps. At least half of the new ring is free, which makes the cost amortised O(1).
    #[cold]
    fn rebuild(&mut self, places: &mut IdMap<Place>) {
        let slots = (self.len as u64 * 3).clamp(64, 1 << 32).next_power_of_two() as usize;
        let empty = Ring { ids: vec![0; slots], members: vec![0; slots / 64], ..Ring::default() };
        let mut old = std::mem::replace(self, empty);
        for _ in 0..old.len {
            let slot = old.oldest_slot();
            old.head += 1;
            let id = old.ids[slot];
            places[id].slot = self.append(id);
        }
    }
}

/// `N` lists, numbered from 0, with each id in at most one. Every operation is amortised O(1).
pub(crate) struct Lists<const N: usize> {
    places: IdMap<Place>,
    rings: [Ring; N],
}

impl<const N: usize> Default for Lists<N> {
    fn default() -> Self {
        Self { places: IdMap::default(), rings: std::array::from_fn(|_| Ring::default()) }
    }
}

impl<const N: usize> Lists<N> {
    /// Makes room for every id below `keys`.
    pub(crate) fn reserve(&mut self, keys: usize) {
        self.places.reserve(keys);
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, id: Id) {
        self.places.prefetch(id);
    }

    #[inline(always)]
    pub(crate) fn len(&self, list: usize) -> u64 {
        self.rings[list].len as u64
    }

    #[inline(always)]
    pub(crate) fn list_of(&self, id: Id) -> Option<usize> {
        let list = usize::from(self.places[id].list).wrapping_sub(1);
        (list < N).then_some(list)
    }

    /// Makes an id that is in no list the newest of `list`.
    #[inline(always)]
    pub(crate) fn push(&mut self, list: usize, id: Id) {
        debug_assert!(self.list_of(id).is_none());
        let ring = &mut self.rings[list];
        if ring.tail - ring.head == ring.ids.len() {
            ring.rebuild(&mut self.places);
        }
        self.places[id] = Place { slot: ring.append(id), list: list as u8 + 1 };
    }

    /// Takes the id out of the list that it is in, and says which that was.
    #[inline(always)]
    pub(crate) fn remove(&mut self, id: Id) -> Option<usize> {
        let list = self.list_of(id)?;
        self.rings[list].vacate(self.places[id].slot as usize);
        self.places[id].list = 0;
        Some(list)
    }

    /// The list must not be empty.
    #[inline(always)]
    pub(crate) fn oldest(&mut self, list: usize) -> Id {
        let ring = &mut self.rings[list];
        assert!(ring.len > 0);
        let slot = ring.oldest_slot();
        ring.ids[slot]
    }

    /// The list must not be empty.
    #[inline(always)]
    pub(crate) fn pop_oldest(&mut self, list: usize) -> Id {
        let id = self.oldest(list);
        let ring = &mut self.rings[list];
        let mask = ring.ids.len() - 1;
        ring.vacate(ring.head & mask);
        self.places[id].list = 0;
        self.places.prefetch(ring.ids[(ring.head + 16) & mask]);
        id
    }

    /// Makes the oldest of `from`, which must not be empty, the newest of `to`.
    #[inline(always)]
    pub(crate) fn move_oldest(&mut self, from: usize, to: usize) -> Id {
        let id = self.pop_oldest(from);
        self.push(to, id);
        id
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn behaves_as_plain_vectors_do() {
        for (seed, keys) in [3, 40, 400].into_iter().enumerate() {
            let mut rng = Rng::new(seed as u64);
            let (mut lists, mut twin) = (Lists::<2>::default(), [Vec::<Id>::new(), Vec::new()]);
            lists.reserve(keys);
            for step in 0..6000 {
                let (id, list) = (rng.below(keys as u64) as Id, rng.below(2) as usize);
                if rng.below(4) < step / 1000 % 3 && !twin[list].is_empty() {
                    assert_eq!(lists.pop_oldest(list), twin[list].remove(0));
                } else {
                    assert_eq!(lists.remove(id), twin.iter().position(|ids| ids.contains(&id)));
                    twin.iter_mut().for_each(|ids| ids.retain(|&other| other != id));
                    lists.push(list, id);
                    twin[list].push(id);
                }
                assert_eq!(lists.len(list), twin[list].len() as u64);
            }
        }
    }
}
