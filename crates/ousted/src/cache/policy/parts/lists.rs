//! Queues of ids from which any id can also be removed.
//!
//! A list is a stretch of a ring of ids in order of arrival, with a bit for each that has been removed. An id
//! holds the stamp of its arrival, and is a member until the list's head passes that. So, unlike a linked list,
//! no operation touches another id's state, and an access costs one cache miss, which is prefetched.

use super::VICTIM_DISTANCE;
use crate::collections::{Id, IdMap};

/// An id's stamp in the high bits, and the number of its ring in the low `RING_BITS`. Stamps start past 0, so
/// an id whose place is 0 is in no list.
type Place = u64;
const RING_BITS: u32 = 2;
const FIRST_STAMP: u64 = 64;
const MIN_SLOTS: usize = 256;

#[inline(always)]
fn place(stamp: u64, ring: usize) -> Place {
    stamp << RING_BITS | ring as u64
}

struct Ring<const PARTS: usize, Tag> {
    /// A power of two long, or empty. A stamp's slot is the stamp modulo that length.
    entries: Vec<(Id, Tag)>,
    /// A bit for each slot. From the last head up to `limit`, it is set where the id was removed.
    gaps: Vec<u64>,
    /// Where each list starts, the newest first. The last head only rises.
    heads: [u64; PARTS],
    lens: [u64; PARTS],
    tail: u64,
    /// The slots from `tail` up to this multiple of 64 are free.
    limit: u64,
}

impl<const PARTS: usize, Tag: Copy + Default> Ring<PARTS, Tag> {
    #[inline(always)]
    fn new() -> Self {
        Self {
            entries: Vec::new(),
            gaps: Vec::new(),
            heads: [FIRST_STAMP; PARTS],
            lens: [0; PARTS],
            tail: FIRST_STAMP,
            limit: FIRST_STAMP,
        }
    }

    #[inline(always)]
    fn slot(&self, stamp: u64) -> usize {
        stamp as usize & (self.entries.len() - 1)
    }

    /// There must be a member from `stamp` on.
    #[inline(always)]
    fn first_member_from(&self, mut stamp: u64) -> u64 {
        loop {
            let gaps = self.gaps[self.slot(stamp) / 64];
            // Where gaps are rare, this branch is predicted, and the caller need not wait for the load.
            if gaps == 0 {
                return stamp;
            }
            let later = !gaps >> (stamp % 64);
            if later != 0 {
                return stamp + u64::from(later.trailing_zeros());
            }
            stamp = (stamp | 63) + 1;
        }
    }

    #[inline(always)]
    fn append(&mut self, entry: (Id, Tag), ring: usize) -> Place {
        let (stamp, slot) = (self.tail, self.slot(self.tail));
        self.entries[slot] = entry;
        self.tail += 1;
        place(stamp, ring)
    }

    /// The furthest that `limit` can be without reaching the last head's slot.
    fn max_limit(&self) -> u64 {
        (self.heads[PARTS - 1] & !63) + self.entries.len() as u64
    }

    /// Frees the slots that the last head has passed or, if those are few, closes the gaps.
    #[cold]
    #[inline(never)]
    fn with_room(mut self, ring: usize, places: &mut [Place]) -> Self {
        if self.max_limit() - self.limit > self.entries.len() as u64 / 8 {
            for stamp in (self.limit..self.max_limit()).step_by(64) {
                let word = self.slot(stamp) / 64;
                self.gaps[word] = 0;
            }
        } else {
            self.close_gaps(ring, places);
            self.grow();
            self.gaps.clear();
            self.gaps.resize(self.entries.len() / 64, 0);
        }
        self.limit = self.max_limit();
        self
    }

    /// Moves the members up to the last head. It leaves `gaps` out of date.
    fn close_gaps(&mut self, ring: usize, places: &mut [Place]) {
        let (entries, gaps) = (&mut self.entries[..], &self.gaps[..]);
        let slot_mask = entries.len().wrapping_sub(1);
        let mut tail = self.heads[PARTS - 1];
        for part in (0..PARTS).rev() {
            let head = std::mem::replace(&mut self.heads[part], tail);
            let end = tail + self.lens[part];
            let (mut block, mut wanted) = (head & !63, u64::MAX << (head % 64));
            while tail < end {
                let first_slot = block as usize & slot_mask;
                let mut members = !gaps[first_slot / 64] & wanted;
                while members != 0 && tail < end {
                    let (id, tag) = entries[first_slot + members.trailing_zeros() as usize];
                    entries[tail as usize & slot_mask] = (id, tag);
                    places[id as usize] = place(tail, ring);
                    tail += 1;
                    members &= members - 1;
                }
                block += 64;
                wanted = u64::MAX;
            }
        }
        self.tail = tail;
    }

    /// Leaves most of the ring free, which makes the cost of closing gaps amortised O(1).
    fn grow(&mut self) {
        let members = self.lens.iter().sum::<u64>() as usize;
        self.entries.resize(self.entries.len().max(MIN_SLOTS), Default::default());
        while self.entries.len() < 3 * members {
            // With a copy of the ring after it, each entry is in its slot under the wider mask too.
            self.entries.extend_from_within(..);
        }
    }
}

/// `RINGS * PARTS` lists, numbered from 0, with each id in at most one. Every operation is amortised O(1).
///
/// Each `PARTS` lists in a row form a chain, such as residents and then their ghosts: ids are pushed to
/// the first, and what is popped from one becomes the newest of the next. An id can carry a `Tag`.
pub(crate) struct Lists<const RINGS: usize, const PARTS: usize = 1, Tag = ()> {
    places: IdMap<Place>,
    rings: [Ring<PARTS, Tag>; RINGS],
}

impl<const RINGS: usize, const PARTS: usize, Tag: Copy + Default> Default for Lists<RINGS, PARTS, Tag> {
    fn default() -> Self {
        const { assert!(RINGS <= 1 << RING_BITS) };
        Self { places: IdMap::default(), rings: std::array::from_fn(|_| Ring::new()) }
    }
}

impl<const RINGS: usize, const PARTS: usize, Tag: Copy + Default> Lists<RINGS, PARTS, Tag> {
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
        self.rings[list / PARTS].lens[list % PARTS]
    }

    /// The id's ring, part and stamp, if it is in a list.
    #[inline(always)]
    fn find(&self, id: Id) -> Option<(usize, usize, u64)> {
        let place = self.places[id];
        let (ring, stamp) = (place as usize % RINGS.next_power_of_two(), place >> RING_BITS);
        let (last, others) = self.rings[ring].heads.split_last()?;
        (stamp >= *last).then(|| (ring, others.iter().filter(|&&head| stamp < head).count(), stamp))
    }

    #[inline(always)]
    pub(crate) fn list_of(&self, id: Id) -> Option<usize> {
        self.find(id).map(|(ring, part, _)| ring * PARTS + part)
    }

    /// Makes an id that is in no list the newest of `list`, which is the first of its chain.
    #[inline(always)]
    pub(crate) fn push(&mut self, list: usize, id: Id) {
        self.push_tagged(list, id, Tag::default());
    }

    #[inline(always)]
    pub(crate) fn push_tagged(&mut self, list: usize, id: Id, tag: Tag) {
        debug_assert!(self.list_of(id).is_none() && list.is_multiple_of(PARTS));
        let ring = &mut self.rings[list / PARTS];
        if ring.tail == ring.limit {
            let full = std::mem::replace(ring, Ring::new());
            *ring = full.with_room(list / PARTS, self.places.values_mut());
        }
        ring.lens[0] += 1;
        self.places[id] = ring.append((id, tag), list / PARTS);
    }

    /// Takes the id out of the list that it is in, and says which that was.
    #[inline(always)]
    pub(crate) fn remove(&mut self, id: Id) -> Option<usize> {
        let (number, part, stamp) = self.find(id)?;
        let ring = &mut self.rings[number];
        let word = ring.slot(stamp) / 64;
        ring.gaps[word] |= 1 << (stamp % 64);
        ring.lens[part] -= 1;
        self.places[id] = 0;
        Some(number * PARTS + part)
    }

    /// From the oldest.
    pub(crate) fn iter(&self, list: usize) -> impl Iterator<Item = Id> {
        let (ring, part) = (&self.rings[list / PARTS], list % PARTS);
        let mut next = ring.heads[part];
        (0..ring.lens[part]).map(move |_| {
            let stamp = ring.first_member_from(next);
            next = stamp + 1;
            ring.entries[ring.slot(stamp)].0
        })
    }

    /// An id that is soon to be the oldest, to prefetch its state. In a short list it is any id.
    #[inline(always)]
    pub(crate) fn coming(&self, list: usize) -> Id {
        // Nothing here can panic, so the compiler drops it all where the id is unused.
        let ring = &self.rings[list / PARTS];
        let (head, slot_mask) = (ring.heads[list % PARTS] as usize, ring.entries.len().wrapping_sub(1));
        let gaps_at =
            |stamp: usize| u128::from(ring.gaps.get((stamp & slot_mask) / 64).copied().unwrap_or(0));
        let members = !((gaps_at(head + 64) << 64 | gaps_at(head)) >> (head % 64)) as u64;
        let later = (0..VICTIM_DISTANCE).fold(members, |members, _| members & members.wrapping_sub(1));
        ring.entries.get((head + later.trailing_zeros() as usize) & slot_mask).map_or(0, |entry| entry.0)
    }

    /// The list must not be empty.
    #[inline(always)]
    pub(crate) fn oldest(&mut self, list: usize) -> Id {
        self.oldest_with_tag(list).0
    }

    /// The list must not be empty.
    #[inline(always)]
    pub(crate) fn oldest_with_tag(&mut self, list: usize) -> (Id, Tag) {
        let (ring, part) = (&mut self.rings[list / PARTS], list % PARTS);
        debug_assert!(ring.lens[part] > 0);
        ring.heads[part] = ring.first_member_from(ring.heads[part]);
        // Indexing could panic, and so would keep the compiler from dropping this read where the id is unused.
        ring.entries.get(ring.slot(ring.heads[part])).copied().unwrap_or_default()
    }

    /// The list must not be empty.
    #[inline(always)]
    pub(crate) fn pop_oldest(&mut self, list: usize) -> Id {
        let id = self.oldest(list);
        let (ring, part) = (&mut self.rings[list / PARTS], list % PARTS);
        ring.heads[part] += 1;
        ring.lens[part] -= 1;
        if let Some(next) = ring.lens.get_mut(part + 1) {
            *next += 1;
        }
        id
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    fn compare_with_plain_vectors<const RINGS: usize, const PARTS: usize>() {
        for (seed, keys) in [3, 40, 400].into_iter().enumerate() {
            let mut rng = Rng::new(seed as u64);
            let (mut lists, mut twin) = (Lists::<RINGS, PARTS>::default(), vec![Vec::new(); RINGS * PARTS]);
            lists.reserve(keys);
            for step in 0..12_000 {
                let (id, list) = (rng.below(keys as u64) as Id, rng.below(twin.len() as u64) as usize);
                if rng.below(4) < step / 2000 % 4 && !twin[list].is_empty() {
                    let oldest = twin[list].remove(0);
                    assert_eq!(lists.pop_oldest(list), oldest);
                    if (list + 1) % PARTS != 0 {
                        twin[list + 1].push(oldest);
                    }
                } else {
                    assert_eq!(lists.remove(id), twin.iter().position(|ids| ids.contains(&id)));
                    twin.iter_mut().for_each(|ids| ids.retain(|&other| other != id));
                    lists.push(list - list % PARTS, id);
                    twin[list - list % PARTS].push(id);
                }
                assert_eq!(lists.len(list), twin[list].len() as u64);
                assert!(lists.rings.iter().all(|ring| ring.entries.len() <= (6 * keys).max(MIN_SLOTS)));
            }
        }
    }

    #[test]
    fn behaves_as_plain_vectors_do() {
        compare_with_plain_vectors::<1, 1>();
        compare_with_plain_vectors::<3, 1>();
        compare_with_plain_vectors::<2, 2>();
    }
}
