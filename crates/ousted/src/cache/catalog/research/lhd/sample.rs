//! Finding the lowest rank in a sample, eight objects at a time and with no branch on a rank.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use wide::f32x8;

use super::learner::Learner;
use super::object::{Object, Size};
use crate::base::Rng;
use crate::cache::policy::{Lowest, Pool};
use crate::collections::Id;

pub(super) const SUSPECTS: usize = 8;
const LANES: usize = 8;

pub(super) struct Sample {
    draws: usize,
    /// Places in the pool: the draws, and then the suspects. Any to spare repeat the first, which changes nothing.
    indexes: Vec<[u32; LANES]>,
    ranks: Vec<f32x8>,
}

impl Sample {
    pub(super) fn new(draws: usize) -> Self {
        let groups = (draws + SUSPECTS).div_ceil(LANES);
        Self { draws, indexes: vec![[0; LANES]; groups], ranks: vec![f32x8::ZERO; groups] }
    }

    /// The lowest of a new sample and of the suspects that are resident, and among equals the first.
    #[inline(always)]
    pub(super) fn lowest<S: Size>(
        &mut self,
        pool: &Pool<Object<S>>,
        rng: &mut Rng,
        suspects: &[Option<Id>; SUSPECTS],
        model: &Learner,
    ) -> Lowest {
        let indexes = self.indexes.as_flattened_mut();
        pool.draw(&mut indexes.as_chunks_mut().0[..self.draws.div_ceil(2)], rng);
        let first = indexes[0];
        for (place, index) in indexes[self.draws..].iter_mut().enumerate() {
            let found = suspects.get(place).and_then(|&id| pool.index_of(id?));
            *index = select_unpredictable(found.is_some(), found.unwrap_or(0) as u32, first);
        }

        let (items, mut lowest) = (pool.items(), f32x8::splat(f32::INFINITY));
        for (ranks, indexes) in self.ranks.iter_mut().zip(&self.indexes) {
            let mut objects = [Object::zeroed(); LANES];
            objects.iter_mut().zip(indexes).for_each(|(object, &index)| *object = items[index as usize]);
            *ranks = model.ranks(objects).into();
            lowest = lowest.fast_min(*ranks);
        }
        let rank = lowest
            .to_array()
            .into_iter()
            .fold(f32::INFINITY, |low, rank| if low < rank { low } else { rank });

        let mut place = 0;
        for (group, ranks) in self.ranks.iter().enumerate().rev() {
            let lanes = ranks.simd_eq(f32x8::splat(rank)).to_bitmask();
            place = select_unpredictable(lanes != 0, group * LANES + lanes.trailing_zeros() as usize, place);
        }
        Lowest { index: self.indexes.as_flattened()[place] as usize, rank: rank.into() }
    }
}
