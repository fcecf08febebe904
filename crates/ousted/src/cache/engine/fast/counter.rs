//! The driver of a policy that is cut down to what decides its hits.

use std::mem::ManuallyDrop;

use super::streaks::{STREAK, Streaks};
use crate::cache::engine::counts::Counts;
use crate::cache::types::Batch;
use crate::collections::{Id, coming_id};
use crate::host::machine::with_best_instructions;

/// A cache of objects that has room for every id from the start, and is never written to.
pub(crate) trait Counter: 'static {
    /// Serves a request, and says whether it hit.
    fn access(&mut self, id: Id) -> bool;

    /// Serves a streak, and says whether all hit or all missed. Where that is not simple, it does nothing.
    fn access_streak(&mut self, first: Id) -> Option<bool>;

    fn prefetch(&self, id: Id);

    /// Whether it can tell that each victim so far was the oldest object that had not been hit.
    fn is_sifting(&self) -> bool {
        false
    }
}

/// Adds the results of a batch to the counts, and says whether the counter [is sifting](Counter::is_sifting).
pub(crate) type ReplayReads = Box<dyn FnMut(Batch<'_>, &mut Counts) -> bool>;

pub(crate) fn drive_reads(counter: impl Counter) -> ReplayReads {
    let mut held = Some(counter);
    Box::new(move |batch, counts| {
        // Each closure is compiled apart, so that one has no use for registers that the other needs.
        match Streaks::of(batch.ids) {
            None if batch.sizes.is_empty() => with_best_instructions(
                &mut held,
                #[inline(always)]
                |held| replay(held, batch.without_sizes_or_ops(), Streaks::NONE, counts),
            ),
            streaks => with_best_instructions(
                &mut held,
                #[inline(always)]
                |held| replay(held, batch, streaks.unwrap_or(Streaks::NONE), counts),
            ),
        }
        held.as_ref().is_some_and(Counter::is_sifting)
    })
}

/// As in the page model's driver, the cache moves to a local variable, so that its fields can stay in registers.
#[inline(always)]
fn replay(held: &mut Option<impl Counter>, batch: Batch<'_>, streaks: Streaks<'_>, counts: &mut Counts) {
    let mut counter = ManuallyDrop::new(held.take().expect("it is held between batches"));
    let (ids, mut misses, mut bytes_missed) = (batch.ids, 0, 0);
    let peak = counts.peak.get_or_insert_default();
    for (time, mut rest) in batch.runs() {
        if let Some(time) = time {
            peak.tick(time, counts.misses + misses);
        }
        while !rest.is_empty() {
            let singles = streaks.serve(
                &mut rest,
                #[inline(always)]
                |index| {
                    counter.prefetch(coming_id(ids, index).unwrap_or(0));
                    let are_hits = counter.access_streak(ids[index]);
                    if are_hits == Some(false) {
                        misses += STREAK as u64;
                        bytes_missed += batch.sizes.iter().skip(index).take(STREAK).sum::<u64>();
                    }
                    are_hits.is_some()
                },
            );
            for index in singles {
                if let Some(coming) = coming_id(ids, index) {
                    counter.prefetch(coming);
                }
                if !counter.access(ids[index]) {
                    misses += 1;
                    bytes_missed += batch.sizes.get(index).unwrap_or(&0);
                }
            }
        }
    }
    *held = Some(ManuallyDrop::into_inner(counter));
    counts.add_misses(&batch, misses, bytes_missed);
}
