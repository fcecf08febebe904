//! Any number of queues of ids, from which any id can also be removed, in blocks that the queues share.
//!
//! As in `Lists`, entries lie in order of arrival, with a bit for each that is still a member. So no operation waits
//! for another id's state. As the blocks are shared, memory follows the members of all the queues together.

use bytemuck::{Pod, Zeroable};

use crate::collections::{Id, IdMap};
use crate::host::machine::{ZeroedVec, prefetch};

const SLOTS: u32 = 32;
/// No queue has this block, so a slot of 0 is no slot either.
const NO_BLOCK: u32 = 0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Block {
    /// A bit for each slot.
    members: u32,
    /// The next newer block of its queue, or the next free one.
    next: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(crate) struct Entry {
    pub(crate) id: Id,
    /// When it joined its queue.
    pub(crate) step: u64,
}

/// Where an id is, with room in the same cache line for a policy's count.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Place {
    slot: u32,
    queue: u32,
    pub(crate) count: u32,
}

#[derive(Clone, Copy, Default)]
struct Ends {
    oldest_block: u32,
    newest_block: u32,
    free_slots: u32,
}

/// Each id is in at most one queue. Every operation is amortised O(1).
pub(crate) struct Shelves {
    pub(crate) places: IdMap<Place>,
    ends: Vec<Ends>,
    blocks: ZeroedVec<Block>,
    entries: ZeroedVec<Entry>,
    free_block: u32,
    used_blocks: usize,
    members: usize,
}

impl Shelves {
    pub(crate) fn new(queues: usize) -> Self {
        Self {
            places: IdMap::default(),
            ends: vec![Ends::default(); queues],
            blocks: ZeroedVec::new(1),
            entries: ZeroedVec::default(),
            free_block: NO_BLOCK,
            used_blocks: 0,
            members: 0,
        }
    }

    /// Makes room for every id below `keys`. Blocks are touched only once they are used.
    pub(crate) fn reserve(&mut self, keys: usize) {
        self.places.reserve(keys);
        self.entries.grow_to((self.max_blocks(keys) + self.ends.len() + 3) * SLOTS as usize);
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, id: Id) {
        self.places.prefetch(id);
    }

    /// From so many blocks in use, half of all slots are gaps. Closing those takes a few more, which must still have
    /// slots of 32 bits.
    #[inline(always)]
    fn max_blocks(&self, members: usize) -> usize {
        let spare = 2 * self.ends.len();
        (2 * (members / SLOTS as usize + spare)).min((u32::MAX / SLOTS) as usize - spare - 2)
    }

    #[inline(always)]
    pub(crate) fn queue_of(&self, id: Id) -> Option<usize> {
        let Place { slot, queue, .. } = self.places[id];
        (slot != 0).then_some(queue as usize)
    }

    /// Takes the id out of the queue that it is in, and says which that was.
    #[inline(always)]
    pub(crate) fn remove(&mut self, id: Id) -> Option<usize> {
        let queue = self.queue_of(id)?;
        let slot = std::mem::take(&mut self.places[id].slot);
        self.blocks[(slot / SLOTS) as usize].members &= !(1 << (slot % SLOTS));
        self.members -= 1;
        Some(queue)
    }

    #[inline(always)]
    pub(crate) fn oldest(&mut self, queue: usize) -> Option<Entry> {
        loop {
            let Ends { oldest_block, newest_block, .. } = self.ends[queue];
            match self.blocks[oldest_block as usize].members {
                0 if oldest_block == newest_block => return None,
                0 => self.free_oldest_block(queue),
                members => {
                    return Some(self.entries[(oldest_block * SLOTS + members.trailing_zeros()) as usize]);
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn pop_oldest(&mut self, queue: usize) -> Option<Entry> {
        let oldest = self.oldest(queue)?;
        let members = &mut self.blocks[self.ends[queue].oldest_block as usize].members;
        *members &= *members - 1;
        self.places[oldest.id].slot = 0;
        self.members -= 1;
        Some(oldest)
    }

    /// Makes an id that is in no queue the newest of `queue`.
    #[inline(always)]
    pub(crate) fn push(&mut self, queue: usize, id: Id, step: u64) {
        if self.ends[queue].free_slots == 0 && self.used_blocks >= self.max_blocks(self.members) {
            self.close_gaps();
        }
        self.append(queue, Entry { id, step });
    }

    #[inline(always)]
    fn append(&mut self, queue: usize, entry: Entry) {
        if self.ends[queue].free_slots == 0 {
            self.add_block(queue);
        }
        let ends = &mut self.ends[queue];
        let slot = ends.newest_block * SLOTS + (SLOTS - ends.free_slots);
        ends.free_slots -= 1;
        self.blocks[ends.newest_block as usize].members |= 1 << (slot % SLOTS);
        self.entries[slot as usize] = entry;
        let place = &mut self.places[entry.id];
        (place.slot, place.queue) = (slot, queue as u32);
        self.members += 1;
    }

    #[inline(never)]
    fn add_block(&mut self, queue: usize) {
        if self.free_block == NO_BLOCK {
            self.free_block = self.blocks.len() as u32;
            self.blocks.grow_to(self.blocks.len() + 1);
            self.entries.grow_to(self.blocks.len() * SLOTS as usize);
        }
        self.used_blocks += 1;
        let (number, ends) = (self.free_block, &mut self.ends[queue]);
        let empty = Block { members: 0, next: NO_BLOCK };
        self.free_block = std::mem::replace(&mut self.blocks[number as usize], empty).next;
        match ends.newest_block {
            NO_BLOCK => ends.oldest_block = number,
            newest => self.blocks[newest as usize].next = number,
        }
        (ends.newest_block, ends.free_slots) = (number, SLOTS);
    }

    /// It also prefetches for the next block, whose members are about to be popped.
    #[inline(never)]
    fn free_oldest_block(&mut self, queue: usize) {
        self.used_blocks -= 1;
        let freed = self.ends[queue].oldest_block;
        let next = std::mem::replace(&mut self.blocks[freed as usize].next, self.free_block);
        (self.free_block, self.ends[queue].oldest_block) = (freed, next);
        let Block { mut members, next: after, .. } = self.blocks[next as usize];
        while members != 0 {
            self.places.prefetch(self.entries[(next * SLOTS + members.trailing_zeros()) as usize].id);
            members &= members - 1;
        }
        for slot in (0..SLOTS).step_by(4) {
            prefetch(&self.entries, (after * SLOTS + slot) as usize);
        }
    }

    /// Every member goes once round its queue.
    #[cold]
    fn close_gaps(&mut self) {
        for queue in 0..self.ends.len() {
            // The members that go round start a block of their own, which marks where to stop.
            self.add_block(queue);
            let first_packed = self.ends[queue].newest_block;
            while let Some(entry) =
                self.oldest(queue).filter(|_| self.ends[queue].oldest_block != first_packed)
            {
                self.pop_oldest(queue);
                self.append(queue, entry);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    #[test]
    fn behaves_as_plain_vectors_do_and_gaps_never_pile_up() {
        for (queues, keys) in [(1, 3), (3, 40), (2, 400)] {
            let (mut rng, mut shelves) = (Rng::new(keys), Shelves::new(queues));
            let mut twin: Vec<Vec<(Id, u64)>> = vec![Vec::new(); queues];
            shelves.reserve(keys as usize);
            for step in 0..12_000 {
                let (id, queue) = (rng.below(keys) as Id, rng.below(queues as u64) as usize);
                if rng.below(4) < step / 2000 % 4 {
                    let expected = (!twin[queue].is_empty()).then(|| twin[queue].remove(0));
                    assert_eq!(shelves.pop_oldest(queue).map(|it| (it.id, it.step)), expected);
                } else {
                    let found = twin.iter().position(|entries| entries.iter().any(|entry| entry.0 == id));
                    assert_eq!(shelves.remove(id), found);
                    twin.iter_mut().for_each(|entries| entries.retain(|entry| entry.0 != id));
                    shelves.push(queue, id, step);
                    twin[queue].push((id, step));
                }
                assert!(shelves.blocks.len() <= keys as usize / 16 + 5 * queues + 3);
            }
        }
    }
}
