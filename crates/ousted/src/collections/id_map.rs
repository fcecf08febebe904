//! An array indexed by id.

use std::ops::{Index, IndexMut};

use bytemuck::Pod;

use super::{Id, PREFETCH_DISTANCE};
use crate::host::machine::{ZeroedVec, prefetch};

/// The id whose state should be fetched while `ids[index]` is served. The processor's own reading ahead stops at
/// the end of each memory page, so this also fetches the ids further on.
#[inline(always)]
pub(crate) fn coming_id(ids: &[Id], index: usize) -> Option<Id> {
    prefetch(ids, index + 8 * PREFETCH_DISTANCE);
    ids.get(index + PREFETCH_DISTANCE).copied()
}

/// One `T` for each id, zero at first.
pub(crate) struct IdMap<T: Pod>(ZeroedVec<T>);

impl<T: Pod> IdMap<T> {
    /// Makes room for every id below `keys`.
    #[inline]
    pub(crate) fn reserve(&mut self, keys: usize) {
        self.0.grow_to(keys);
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, id: Id) {
        prefetch(&self.0, id as usize);
        if !size_of::<T>().is_power_of_two() {
            // Such an entry can end in the next cache line.
            prefetch(&self.0, id as usize + 1);
        }
    }

    pub(crate) fn values(&self) -> &[T] {
        &self.0
    }

    pub(crate) fn values_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T: Pod> Default for IdMap<T> {
    fn default() -> Self {
        Self(ZeroedVec::default())
    }
}

impl<T: Pod> Index<Id> for IdMap<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: Id) -> &T {
        &self.0[id as usize]
    }
}

impl<T: Pod> IndexMut<Id> for IdMap<T> {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.0[id as usize]
    }
}
