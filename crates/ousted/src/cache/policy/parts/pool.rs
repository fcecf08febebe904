//! The residents in one dense vector, so that a sample of them is quick to draw.

use bytemuck::Pod;

use crate::base::Rng;
use crate::collections::{Id, IdMap};
use crate::host::machine::{ZeroedVec, prefetch, with_best_instructions};

/// So many draws are made before any is looked at, so that their loads from memory overlap.
const DRAWS_AT_ONCE: usize = 64;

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
    /// Its place in the pool. Its id would be one more load to wait for.
    pub(crate) index: usize,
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
    pub(crate) fn index_of(&self, id: Id) -> Option<usize> {
        (self.places[id] as usize).checked_sub(1)
    }

    #[inline(always)]
    pub(crate) fn get(&self, id: Id) -> Option<&T> {
        self.items.get(self.index_of(id)?)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        self.index_of(id).map(|index| &mut self.items[index])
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
        self.remove_at(self.places[id] as usize - 1).1
    }

    #[inline(always)]
    pub(crate) fn remove_at(&mut self, index: usize) -> (Id, T) {
        let id = self.ids.swap_remove(index);
        self.places[id] = 0;
        if let Some(&moved) = self.ids.get(index) {
            self.places[moved] = index as u32 + 1;
        }
        let last = self.items[self.ids.len()];
        (id, std::mem::replace(&mut self.items[index], last))
    }

    /// In the order that `index_of` goes by.
    #[inline(always)]
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    /// Fills `pairs` with the indexes of residents, drawn with replacement. There must be one.
    #[inline(always)]
    pub(crate) fn draw(&self, pairs: &mut [[u32; 2]], rng: &mut Rng) {
        let (items, len) = (self.items(), self.ids.len() as u32);
        for pair in pairs {
            *pair = rng.two_below(len);
            pair.iter().for_each(|&index| prefetch(items, index as usize));
        }
    }

    /// The lowest of so many draws with replacement, and among equals the first drawn. There must be a resident.
    #[inline(never)]
    pub(crate) fn lowest_of(&self, samples: u64, rng: &mut Rng, rank_of: impl Fn(&T) -> f64) -> Lowest {
        with_best_instructions(
            rng,
            #[inline(always)]
            |rng| self.draw_lowest(samples as usize, rng, rank_of),
        )
    }

    #[inline(always)]
    fn draw_lowest(&self, samples: usize, rng: &mut Rng, rank_of: impl Fn(&T) -> f64) -> Lowest {
        let (mut lowest_index, mut lowest_rank) = (0, f64::INFINITY);
        let (items, mut pairs) = (&self.items[..], [[0; 2]; DRAWS_AT_ONCE / 2]);
        for first in (0..samples).step_by(DRAWS_AT_ONCE) {
            let count = DRAWS_AT_ONCE.min(samples - first);
            self.draw(&mut pairs[..count.div_ceil(2)], rng);
            for &index in &pairs.as_flattened()[..count] {
                let rank = rank_of(&items[index as usize]);
                lowest_index = std::hint::select_unpredictable(rank < lowest_rank, index, lowest_index);
                lowest_rank = if rank < lowest_rank { rank } else { lowest_rank };
            }
        }
        Lowest { index: lowest_index as usize, rank: lowest_rank }
    }
}
