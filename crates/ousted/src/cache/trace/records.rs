//! A batch of requests, before they have ids.

use std::ops::Range;

use crate::cache::types::{NO_TTL_GIVEN, Op, Owned, Requests};
use crate::collections::KeyBatch;

#[derive(Default)]
pub(crate) struct Records {
    pub(crate) keys: KeyBatch,
    /// `ops` and `ttls` stop at the last request that has one.
    pub(crate) columns: Requests<Owned>,
}

impl Records {
    /// Empties it for the requests that come after `earlier` ones.
    pub(super) fn restart(&mut self, earlier: u64) {
        self.keys.clear();
        self.columns.clear();
        self.columns.start = earlier;
    }

    /// Adds some of another's requests, without their ticks.
    pub(super) fn append(&mut self, other: &Self, range: Range<usize>) {
        let (at, from, into) = (self.keys.len(), &other.columns, &mut self.columns);
        let ops = part(&from.ops, &range);
        let ops_len = ops.iter().rposition(|&op| op != Op::READ).map_or(0, |last| last + 1);
        append(&mut into.ops, at, Op::READ, &ops[..ops_len]);
        append(&mut into.sizes, at, 0, part(&from.sizes, &range));
        append(&mut into.ttls, at, NO_TTL_GIVEN, part(&from.ttls, &range));
        append(&mut into.entries, at, Default::default(), part(&from.entries, &range));
        append(&mut into.details, at, 0, part(&from.details, &range));
        self.keys.extend_from(&other.keys, range);
    }
}

fn part<'a, T>(column: &'a [T], range: &Range<usize>) -> &'a [T] {
    &column[range.start.min(column.len())..range.end.min(column.len())]
}

fn append<T: Copy>(column: &mut Vec<T>, at: usize, filler: T, items: &[T]) {
    if !items.is_empty() {
        column.resize(at, filler);
        column.extend_from_slice(items);
    }
}
