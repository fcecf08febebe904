//! Gives records their ids, and keeps the trace's totals.

use super::TraceSummary;
use super::sink::Records;
use crate::cache::model::Batch;
use crate::collections::{Id, IdMap, KeyTable, PREFETCH_DISTANCE};
use crate::error::{Error, Result};
use crate::words::counted;

/// A batch that owns its requests, and can pass between threads.
#[derive(Default)]
pub(super) struct Numbered {
    start: u64,
    keys: usize,
    ids: Vec<Id>,
    sizes: Vec<u64>,
    same_size: u64,
    writes: Vec<u8>,
}

impl Numbered {
    pub(super) fn batch(&self) -> Batch<'_> {
        let Self { start, keys, same_size, .. } = *self;
        Batch {
            start,
            keys,
            ids: &self.ids,
            sizes: &self.sizes,
            same_size,
            writes: &self.writes,
            next_uses: &[],
        }
    }
}

pub(super) struct Numbering {
    pub(super) table: KeyTable,
    page_size: u64,
    requests: u64,
    writes: u64,
    bytes: u128,
    footprint: u128,
    size_changes: u64,
    zero_sizes: u64,
    /// While every request has had one size, that size stands in for `last_sizes`.
    only_size: Option<u64>,
    last_sizes: Option<IdMap<u64>>,
}

impl Numbering {
    pub(super) fn new(page_size: Option<u64>) -> Self {
        Self {
            table: KeyTable::new(),
            page_size: page_size.unwrap_or(0),
            requests: 0,
            writes: 0,
            bytes: 0,
            footprint: 0,
            size_changes: 0,
            zero_sizes: 0,
            only_size: None,
            last_sizes: None,
        }
    }

    pub(super) fn memory_for(&self, keys: usize) -> u64 {
        self.table.memory_for(keys) + if self.last_sizes.is_some() { 8 * keys as u64 } else { 0 }
    }

    /// Takes the records' sizes and writes, and leaves spare buffers in their place.
    pub(super) fn number(&mut self, records: &mut Records, numbered: &mut Numbered) -> Result<()> {
        let known = self.table.len();
        self.table.assign(&records.keys, &mut numbered.ids)?;
        (numbered.start, numbered.keys) = (self.requests, self.table.len());
        self.requests += numbered.ids.len() as u64;

        std::mem::swap(&mut records.writes, &mut numbered.writes);
        if !numbered.writes.is_empty() {
            numbered.writes.resize(numbered.ids.len(), 0);
            self.writes += numbered.writes.iter().map(|&write| u64::from(write)).sum::<u64>();
        }

        let size = records.sizes.first().copied().unwrap_or(self.page_size);
        let only_size = *self.only_size.get_or_insert(size);
        if self.last_sizes.is_none()
            && records.sizes.iter().fold(0, |bits, size| bits | size ^ only_size) == 0
        {
            numbered.same_size = only_size;
            numbered.sizes.clear();
            self.bytes += u128::from(only_size) * numbered.ids.len() as u128;
            self.footprint += u128::from(only_size) * (numbered.keys - known) as u128;
            self.zero_sizes += if only_size == 0 { records.sizes.len() as u64 } else { 0 };
        } else {
            std::mem::swap(&mut records.sizes, &mut numbered.sizes);
            self.follow_sizes(numbered, known, only_size);
        }
        // With this bound, no sum of sizes or weights anywhere else can overflow.
        if self.bytes > i64::MAX as u128 {
            return Err(Error::limit(
                "the sizes add up to more than the limit of 8 EiB",
                "check the size column",
            ));
        }
        Ok(())
    }

    fn follow_sizes(&mut self, numbered: &Numbered, mut known: usize, earlier_size: u64) {
        let last_sizes = self.last_sizes.get_or_insert_with(|| {
            let mut sizes = IdMap::default();
            sizes.reserve(known);
            sizes.values_mut().fill(earlier_size);
            sizes
        });
        last_sizes.reserve(numbered.keys);
        for (index, (&id, &size)) in numbered.ids.iter().zip(&numbered.sizes).enumerate() {
            last_sizes.prefetch(numbered.ids.get(index + PREFETCH_DISTANCE).copied().unwrap_or(0));
            let is_new = id as usize == known;
            known += usize::from(is_new);
            self.bytes += u128::from(size);
            self.footprint += u128::from(size * u64::from(is_new));
            self.zero_sizes += u64::from(size == 0);
            self.size_changes += u64::from(!is_new & (std::mem::replace(&mut last_sizes[id], size) != size));
        }
    }

    pub(super) fn summarise(&self, summary: &mut TraceSummary, is_weighed: bool) {
        (summary.requests, summary.distinct_keys, summary.writes) =
            (self.requests, self.table.len() as u64, self.writes);
        (summary.size_changes, summary.zero_sizes) = (self.size_changes, self.zero_sizes);
        summary.bytes_requested = is_weighed.then_some(self.bytes as u64);
        summary.footprint = is_weighed.then_some(self.footprint as u64);
        let doubts = [
            (self.size_changes, "changed a key's size; a resident object keeps the size it was loaded with"),
            (self.zero_sizes, "had size 0; such an object weighs 1 byte in the cache"),
        ];
        let doubts = doubts.into_iter().filter(|&(count, _)| count > 0);
        summary.notes.extend(doubts.map(|(count, what)| format!("{} {what}", counted(count, "request"))));
    }
}
