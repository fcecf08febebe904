//! Requests as policies get them: dense ids, a batch at a time.

use std::ops::Range;

use crate::collections::Id;

/// How many requests make a batch: enough to pay for waking a thread, and few enough to stay in cache.
pub(crate) const BATCH_LEN: usize = 1 << 15;

/// In `Batch::next_uses`, a key that is never requested again.
pub(crate) const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    /// How many requests came before the batch.
    pub(crate) start: u64,
    /// Every id in the batch is below this.
    pub(crate) keys: usize,
    pub(crate) ids: &'a [Id],
    /// A size for each request or, when this is empty, `same_size` for all. A trace without sizes has 0.
    pub(crate) sizes: &'a [u64],
    pub(crate) same_size: u64,
    /// 1 for each write. Empty if there is none.
    pub(crate) writes: &'a [u8],
    /// The step of each key's next request. Empty unless a policy looks ahead.
    pub(crate) next_uses: &'a [u32],
}

impl<'a> Batch<'a> {
    /// How many requests there have been by the end of the batch.
    pub(crate) fn end(&self) -> u64 {
        self.start + self.ids.len() as u64
    }

    #[inline(always)]
    pub(crate) fn size(&self, index: usize) -> u64 {
        self.sizes.get(index).copied().unwrap_or(self.same_size)
    }

    #[inline(always)]
    pub(crate) fn is_write(&self, index: usize) -> bool {
        self.writes.get(index) == Some(&1)
    }

    pub(crate) fn total_size(&self) -> u64 {
        if self.sizes.is_empty() { self.same_size * self.ids.len() as u64 } else { self.sizes.iter().sum() }
    }

    /// The requests up to `position` in the trace, and those after it. Either may be empty.
    pub(crate) fn split_at(self, position: u64) -> (Self, Self) {
        let index = (position.clamp(self.start, self.end()) - self.start) as usize;
        (self.slice(0..index), self.slice(index..self.ids.len()))
    }

    fn slice(self, range: Range<usize>) -> Self {
        Self {
            start: self.start + range.start as u64,
            ids: &self.ids[range.clone()],
            sizes: self.sizes.get(range.clone()).unwrap_or_default(),
            writes: self.writes.get(range.clone()).unwrap_or_default(),
            next_uses: self.next_uses.get(range).unwrap_or_default(),
            ..self
        }
    }
}
