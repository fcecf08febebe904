//! The residents in one dense vector, so that a sample of them is quick to draw.

use bytemuck::Pod;

use crate::collections::{Id, IdMap};
use crate::machine::{ZeroedVec, prefetch};
use crate::rng::Rng;

/// So many draws are made before any is looked at, so that their loads from memory overlap.
const DRAWS_AT_ONCE: usize = 32;

/// Holds a `T` for each resident. When one leaves, the last takes its place, which later draws depend on.
pub(crate) struct Pool<T: Pod> {
    /// In the order of `ids`, and maybe longer. Huge pages make the scattered draws quicker.
    items: ZeroedVec<T>,
    ids: Vec<Id>,
    /// 1 more than each resident's index, and 0 for any other id.
    places: IdMap<u32>,
}

/// The object of lowest rank among those looked at so far.
#[derive(Clone, Copy)]
pub(crate) struct Lowest {
    pub(crate) id: Id,
    pub(crate) rank: f64,
}

impl<T: Pod> Default for Pool<T> {
    fn default() -> Self {
        Self { items: ZeroedVec::default(), ids: Vec::new(), places: IdMap::default() }
    }
}

impl<T: Pod> Pool<T> {
    pub(crate) fn reserve(&mut self, keys: usize) {
        self.places.reserve(keys);
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, id: Id) {
        self.places.prefetch(id);
    }

    pub(crate) fn len(&self) -> u64 {
        self.ids.len() as u64
    }

    #[inline(always)]
    pub(crate) fn get(&self, id: Id) -> Option<&T> {
        self.items.get(self.places[id].checked_sub(1)? as usize)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        self.items.get_mut(self.places[id].checked_sub(1)? as usize)
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, id: Id, item: T) {
        self.items.grow_to(self.ids.len() + 1);
        self.items[self.ids.len()] = item;
        self.ids.push(id);
        self.places[id] = self.ids.len() as u32;
    }

    /// The object must be resident.
    #[inline(always)]
    pub(crate) fn remove(&mut self, id: Id) -> T {
        let place = std::mem::take(&mut self.places[id]);
        let index = place as usize - 1;
        self.ids.swap_remove(index);
        if let Some(&moved) = self.ids.get(index) {
            self.places[moved] = place;
        }
        let last = self.items[self.ids.len()];
        std::mem::replace(&mut self.items[index], last)
    }

    /// The lowest of so many draws with replacement, and among equals the first drawn. There must be a resident.
    #[inline(never)]
    pub(crate) fn lowest_of(&self, samples: u64, rng: &mut Rng, rank_of: impl Fn(&T) -> f64) -> Lowest {
        let (mut lowest_index, mut lowest_rank) = (0, f64::INFINITY);
        // A copy stays in registers.
        let mut draws = rng.clone();
        for first in (0..samples as usize).step_by(DRAWS_AT_ONCE) {
            let mut indexes = [0; DRAWS_AT_ONCE];
            let indexes = &mut indexes[..DRAWS_AT_ONCE.min(samples as usize - first)];
            for index in &mut *indexes {
                *index = draws.below(self.len()) as usize;
                prefetch(&self.items, *index);
            }
            for &index in &*indexes {
                let rank = rank_of(&self.items[index]);
                lowest_index = std::hint::select_unpredictable(rank < lowest_rank, index, lowest_index);
                lowest_rank = if rank < lowest_rank { rank } else { lowest_rank };
            }
        }
        *rng = draws;
        Lowest { id: self.ids[lowest_index], rank: lowest_rank }
    }
}
