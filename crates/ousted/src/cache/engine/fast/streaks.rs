//! Streaks: requests in a row for ids in a row.
//!
//! A block trace is mostly made of them, as each of its records asks for several pages. The pages of a streak are
//! distinct, their states lie side by side, and they tend to share one fate. So an engine can often serve all at once.

use std::ops::Range;

use wide::u32x8;

use crate::collections::Id;

/// How many requests make a streak.
pub(crate) const STREAK: usize = 8;
/// One in so many stretches of a batch is looked at.
const SAMPLE_STEP: usize = 61;

/// `first` and the numbers after it.
#[inline(always)]
pub(crate) fn streak_from(first: u32) -> [u32; STREAK] {
    std::array::from_fn(|offset| first.wrapping_add(offset as u32))
}

/// Whether `test` holds for each. It has no branch, so that it compiles to vector instructions.
#[inline(always)]
pub(crate) fn each<T: Copy>(items: &[T; STREAK], test: impl Fn(T) -> bool) -> bool {
    items.iter().fold(true, |so_far, &item| so_far & test(item))
}

/// The entries of a streak in an array that is indexed by id.
#[inline(always)]
pub(crate) fn streak_in<T>(values: &mut [T], first: Id) -> &mut [T; STREAK] {
    values[first as usize..].first_chunk_mut().expect("every id has an entry")
}

/// How many of the numbers come before those that lead up to the last in steps of 1. It is 0 for a streak.
#[inline(always)]
pub(crate) fn strays(numbers: &[u32; STREAK]) -> usize {
    let starts = u32x8::from_array(*numbers) - u32x8::from_array(streak_from(0));
    let last_start = u32x8::splat(numbers[STREAK - 1].wrapping_sub(STREAK as u32 - 1));
    STREAK - (starts.simd_eq(last_start).to_bitmask() as u8).leading_ones() as usize
}

/// Finds the streaks of a batch.
#[derive(Clone, Copy)]
pub(super) struct Streaks<'a> {
    ids: &'a [Id],
}

impl<'a> Streaks<'a> {
    /// It finds none, and the compiler can see that.
    pub(super) const NONE: Self = Self { ids: &[] };

    /// `None` if the batch has too few to be worth looking for.
    pub(super) fn of(ids: &'a [Id]) -> Option<Self> {
        let sample = ids.as_chunks().0.iter().step_by(SAMPLE_STEP);
        let are_common = 3 * sample.clone().filter(|ids| strays(ids) == 0).count() >= sample.len();
        are_common.then_some(Self { ids })
    }

    /// Offers `serve` each streak at the start of `rest`, by its index, until it declines one. Then it gives the
    /// requests that must be served singly. Both kinds are taken out of `rest`.
    #[inline(always)]
    pub(super) fn serve(self, rest: &mut Range<usize>, mut serve: impl FnMut(usize) -> bool) -> Range<usize> {
        let singles = loop {
            match self
                .ids
                .get(rest.start..)
                .and_then(<[Id]>::first_chunk)
                .filter(|_| rest.len() >= STREAK)
                .map(strays)
            {
                Some(0) if serve(rest.start) => rest.start += STREAK,
                Some(0) => break STREAK,
                Some(strays) => break strays,
                None => break rest.len(),
            }
        };
        rest.start += singles;
        rest.start - singles..rest.start
    }
}
