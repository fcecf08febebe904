//! The loop over a batch, for a cache that has a clock.

use crate::cache::engine::counts::Counts;
use crate::cache::types::{Batch, Nanos};
use crate::collections::{Id, coming_id};

/// Calls `advance` wherever the time moves, and `serve` with the index of each record.
#[inline(always)]
pub(crate) fn serve_batch<C>(
    cache: &mut C,
    batch: &Batch<'_>,
    counts: &mut Counts,
    advance: impl Fn(&mut C, Nanos, &mut Counts),
    prefetch: impl Fn(&C, Id),
    mut serve: impl FnMut(&mut C, usize, &mut Counts),
) {
    for (time, run) in batch.runs() {
        if let Some(time) = time {
            counts.peak.get_or_insert_default().tick(time, counts.misses);
            advance(cache, time, counts);
        }
        for index in run {
            if let Some(coming) = coming_id(batch.ids, index) {
                prefetch(cache, coming);
            }
            serve(cache, index, counts);
        }
    }
}
