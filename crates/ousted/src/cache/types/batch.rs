//! Requests in columns, a batch at a time: the one type that parsing, storing and replaying share.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;

use super::entry::Entry;
use super::op::Op;
use super::time::{Nanos, Tick};
use crate::collections::Id;

/// In `next_uses`, a key that is never requested again.
pub(crate) const NEVER: u32 = u32::MAX;
/// In `sizes`, a record that does not tell its size. Numbering replaces it.
pub(crate) const UNKNOWN_SIZE: u64 = u64::MAX;
/// In `ttls`, a record that says nothing of a TTL.
pub(crate) const NO_TTL_GIVEN: Nanos = Nanos::MAX;
/// In `ttls`, a record that says that its key never expires, where a 0 would say nothing. The kv model makes it 0.
pub(crate) const ENDLESS_TTL: Nanos = Nanos::MAX - 1;

/// Where a batch keeps its columns: in vectors, in slices, or in a recording's store.
pub(crate) trait Storage {
    type Column<T: Pod>: Default;
}

pub(crate) struct Owned;

impl Storage for Owned {
    type Column<T: Pod> = Vec<T>;
}

pub(crate) struct Borrowed<'a>(PhantomData<&'a ()>);

impl<'a> Storage for Borrowed<'a> {
    type Column<T: Pod> = &'a [T];
}

/// A run of requests. A column that the trace lacks is empty, and costs nothing.
///
/// To add a column, add it here and to `map_columns`.
pub(crate) struct Requests<S: Storage> {
    /// How many requests came before these.
    pub(crate) start: u64,
    /// Every id is below this.
    pub(crate) keys: usize,
    /// The size of every request while `sizes` is empty. A trace without sizes has 0.
    pub(crate) same_size: u64,
    pub(crate) ids: S::Column<Id>,
    pub(crate) sizes: S::Column<u64>,
    /// Empty if every request reads.
    pub(crate) ops: S::Column<Op>,
    /// 0 is no expiry. Empty if no request gives a TTL.
    pub(crate) ttls: S::Column<Nanos>,
    /// Empty unless the trace tells a key's length apart from its value's.
    pub(crate) entries: S::Column<Entry>,
    /// What only a server's own log and model understand, a prompt's tokens, or an address's
    /// [`Access`](super::Access). Empty if all are 0.
    pub(crate) details: S::Column<u64>,
    /// The step of each key's next request. Empty unless a policy looks ahead.
    pub(crate) next_uses: S::Column<u32>,
    /// The number that each of the batch's new ids stands for. They are the last ids below `keys`, and a slice has
    /// them all. Empty unless a cache has sets.
    pub(crate) new_numbers: S::Column<u64>,
    /// This has an entry only where the clock moves.
    pub(crate) ticks: S::Column<Tick>,
}

/// Builds `Requests` whose every column is `$body`, with each pattern bound to that column of its batch.
/// The other fields are the first batch's. This is a macro because a closure cannot be generic.
macro_rules! map_columns {
    ($column:pat in $batch:expr $(, $other:pat in $others:expr)* => $body:expr) => {{
        #[allow(clippy::toplevel_ref_arg, reason = "the caller chooses how each column is bound")]
        let mapped = $crate::cache::types::Requests {
            start: $batch.start,
            keys: $batch.keys,
            same_size: $batch.same_size,
            ids: { let $column = $batch.ids; $(let $other = $others.ids;)* $body },
            sizes: { let $column = $batch.sizes; $(let $other = $others.sizes;)* $body },
            ops: { let $column = $batch.ops; $(let $other = $others.ops;)* $body },
            ttls: { let $column = $batch.ttls; $(let $other = $others.ttls;)* $body },
            entries: { let $column = $batch.entries; $(let $other = $others.entries;)* $body },
            details: { let $column = $batch.details; $(let $other = $others.details;)* $body },
            next_uses: { let $column = $batch.next_uses; $(let $other = $others.next_uses;)* $body },
            new_numbers: { let $column = $batch.new_numbers; $(let $other = $others.new_numbers;)* $body },
            ticks: { let $column = $batch.ticks; $(let $other = $others.ticks;)* $body },
        };
        mapped
    }};
}
pub(crate) use map_columns;

impl<S: Storage> Default for Requests<S> {
    fn default() -> Self {
        let (ids, sizes, ops, ttls, entries, details, next_uses, new_numbers, ticks) = Default::default();
        Self {
            start: 0,
            keys: 0,
            same_size: 0,
            ids,
            sizes,
            ops,
            ttls,
            entries,
            details,
            next_uses,
            new_numbers,
            ticks,
        }
    }
}

impl Requests<Owned> {
    pub(crate) fn borrowed(&self) -> Batch<'_> {
        map_columns!(ref column in self => &column[..])
    }

    /// What the columns take.
    pub(crate) fn memory(&self) -> u64 {
        let mut bytes = 0;
        let _: Batch<'_> = map_columns!(column in self.borrowed() => {
            bytes += size_of_val(column) as u64;
            column
        });
        bytes
    }

    /// Empties every column, and keeps its memory.
    pub(crate) fn clear(&mut self) {
        *self = map_columns!(ref mut column in self => {
            column.clear();
            std::mem::take(column)
        });
    }
}

/// Requests as engines get them.
pub(crate) type Batch<'a> = Requests<Borrowed<'a>>;

impl Copy for Batch<'_> {}

impl Clone for Batch<'_> {
    fn clone(&self) -> Self {
        *self
    }
}

impl Batch<'_> {
    /// How many requests there have been by the end of the batch.
    pub(crate) fn end(&self) -> u64 {
        self.start + self.ids.len() as u64
    }

    #[inline(always)]
    pub(crate) fn size(&self, index: usize) -> u64 {
        self.sizes.get(index).copied().unwrap_or(self.same_size)
    }

    #[inline(always)]
    pub(crate) fn op(&self, index: usize) -> Op {
        self.ops.get(index).copied().unwrap_or(Op::READ)
    }

    #[inline(always)]
    pub(crate) fn ttl(&self, index: usize) -> Nanos {
        self.ttls.get(index).copied().unwrap_or(NO_TTL_GIVEN)
    }

    #[inline(always)]
    pub(crate) fn detail(&self, index: usize) -> u64 {
        self.details.get(index).copied().unwrap_or(0)
    }

    /// The time that the clock moves to just before this request, if it moves.
    pub(crate) fn tick_at(&self, index: usize) -> Option<Nanos> {
        self.slice(index..index + 1).ticks.last().map(|tick| tick.time)
    }

    /// The stretches of requests between ticks, in order, each with the tick before it. The first has none.
    #[inline(always)]
    pub(crate) fn runs(&self) -> impl Iterator<Item = (Option<Nanos>, Range<usize>)> {
        let (mut time, mut from) = (None, 0);
        (0..self.ticks.len() + 1).map(move |index| {
            let next = self.ticks.get(index);
            let to =
                next.map_or(usize::MAX, |tick| (tick.position - self.start) as usize).min(self.ids.len());
            let run = (time, from..to);
            (time, from) = (next.map(|tick| tick.time), to);
            run
        })
    }

    /// Lets the compiler see that those columns are empty.
    #[inline(always)]
    pub(crate) fn without_sizes_or_ops(self) -> Self {
        Self { sizes: &[], ops: &[], ..self }
    }

    pub(crate) fn total_size(&self) -> u64 {
        if self.sizes.is_empty() { self.same_size * self.ids.len() as u64 } else { self.sizes.iter().sum() }
    }

    /// The requests up to `position` in the trace, and those after it. Either may be empty.
    pub(crate) fn split_at(self, position: u64) -> (Self, Self) {
        let index = (position.clamp(self.start, self.end()) - self.start) as usize;
        (self.slice(0..index), self.slice(index..self.ids.len()))
    }

    pub(crate) fn slice(self, range: Range<usize>) -> Self {
        let ticks_before =
            |index: usize| self.ticks.partition_point(|tick| tick.position < self.start + index as u64);
        Self {
            start: self.start + range.start as u64,
            ticks: &self.ticks[ticks_before(range.start)..ticks_before(range.end)],
            new_numbers: self.new_numbers,
            ..map_columns!(column in self => column.get(range.clone()).unwrap_or_default())
        }
    }
}
