//! What the log shows of each key, and of each class.

use super::popularity::{MAX_COUNT, Tally};
use crate::base::Result;
use crate::cache::servers::memcached::classes::{ITEM_OVERHEAD, place};
use crate::cache::types::{Batch, NO_TTL_GIVEN, Nanos, Op, WholeLog};

#[derive(Clone, Copy, Default)]
pub(super) struct Key {
    /// A fill is none. It is 0 for a key that the server never had.
    pub(super) requests: u32,
    pub(super) writes: u32,
    misses: u32,
    fills: u32,
    /// The numbers of the records that hold its first and last requests.
    pub(super) first: u32,
    pub(super) last: u32,
    pub(super) size: u64,
    pub(super) ttl: Nanos,
    pub(super) class: usize,
}

#[derive(Default)]
pub(super) struct Census {
    pub(super) keys: Vec<Key>,
    /// The sum of the keys' own.
    pub(super) requests: u64,
    pub(super) reads: u64,
    /// For each class.
    pub(super) stores: Vec<u64>,
    /// The times of the first and last records.
    pub(super) span: Option<(Nanos, Nanos)>,
    deletes: u64,
    records: u32,
}

impl Census {
    pub(super) fn of(log: &dyn WholeLog, chunks: Vec<u64>) -> Result<Self> {
        let mut census = Self { stores: vec![0; chunks.len()], ..Self::default() };
        log.replay(&mut |batch| census.observe(batch, &chunks))?;
        census.keys.iter_mut().filter(|key| key.size == 0).for_each(|key| *key = Key::default());
        census.requests = census.keys.iter().map(|key| u64::from(key.requests)).sum();
        Ok(census)
    }

    fn observe(&mut self, batch: Batch<'_>, chunks: &[u64]) {
        self.keys.resize(batch.keys.max(self.keys.len()), Key::default());
        if let Some((first, last)) = batch.ticks.first().zip(batch.ticks.last()) {
            self.span.get_or_insert((first.time, 0)).1 = last.time;
        }
        for (index, &id) in batch.ids.iter().enumerate() {
            let (key, op) = (&mut self.keys[id as usize], batch.op(index));
            self.reads += u64::from(op.is_read());
            self.deletes += u64::from(op == Op::DELETE);
            key.misses += u32::from(op == Op::EMPTY_READ);
            let is_fill = op == Op::ADD && key.fills < key.misses;
            key.fills += u32::from(is_fill);
            if !is_fill {
                key.first = if key.requests == 0 { self.records } else { key.first };
                key.last = self.records;
                key.requests += 1;
            }
            self.records += 1;
            key.writes += u32::from(op.is_write() && !is_fill);
            if op.tells_size() {
                key.size = batch.size(index);
                key.class = place(chunks, ITEM_OVERHEAD + key.size).0;
                key.ttl = Some(batch.ttl(index)).filter(|&ttl| ttl != NO_TTL_GIVEN).unwrap_or(key.ttl);
                self.stores[key.class] += u64::from(op.is_write());
            }
        }
    }

    pub(super) fn tally(&self) -> Tally {
        let mut seen = Tally::default();
        for key in self.keys.iter().filter(|key| (1..=MAX_COUNT).contains(&(key.requests as usize))) {
            seen[key.requests as usize - 1] += 1.0;
        }
        seen
    }

    /// The share of the log that so many records take.
    pub(super) fn time_of(&self, records: u32) -> f64 {
        f64::from(records) / f64::from(self.records)
    }

    /// Where deletes look like reads, they are as common among all requests as among those that find nothing,
    /// where no fill follows them. A key's only request is left out, as it would have no size if it were one.
    pub(super) fn share_of_deletes(&self) -> f64 {
        if self.deletes > 0 {
            return self.deletes as f64 / self.requests as f64;
        }
        let sum = |of: fn(&Key) -> u32| -> f64 {
            self.keys.iter().filter(|key| key.requests > 1).map(|key| f64::from(of(key))).sum()
        };
        sum(|key| key.misses - key.fills) / sum(|key| key.misses).max(1.0)
    }
}
