//! The rules of the kv model that depend on a key's earlier records, and on no cache: fills and TTLs.
//!
//! They are applied once, as the trace is read, so that no simulation has to remember them.

use crate::cache::model::{NO_TTL_GIVEN, Nanos, Op, Owned, Requests, UNKNOWN_SIZE};
use crate::collections::{IdMap, PREFETCH_DISTANCE};

#[derive(Default)]
pub(super) struct KeyHistory {
    /// Whether a read of size 0 means that the recorded cache had nothing.
    has_empty_reads: bool,
    /// 1 for each key whose latest record was an empty read.
    awaits_fill: IdMap<u8>,
    /// Each key's TTL, or 0 for none. `None` until a record gives one.
    ttls: Option<IdMap<Nanos>>,
}

impl KeyHistory {
    pub(super) fn new(has_empty_reads: bool) -> Self {
        Self { has_empty_reads, ..Self::default() }
    }

    pub(super) fn memory_per_key(&self) -> u64 {
        if self.ttls.is_some() { 9 } else { 1 }
    }

    /// Afterwards a fill is an add, and each record has its key's TTL, but for an update that keeps its expiry.
    pub(super) fn apply(&mut self, batch: &mut Requests<Owned>) {
        batch.ops.resize(batch.ids.len(), Op::READ);
        self.find_fills(batch);
        if !batch.ttls.is_empty() || self.ttls.is_some() {
            self.carry_ttls(batch);
        }
    }

    fn find_fills(&mut self, batch: &mut Requests<Owned>) {
        self.awaits_fill.reserve(batch.keys);
        for (index, (&id, op)) in batch.ids.iter().zip(&mut batch.ops).enumerate() {
            self.awaits_fill.prefetch(batch.ids.get(index + PREFETCH_DISTANCE).copied().unwrap_or(0));
            let size = batch.sizes.get(index).copied();
            *op = match *op {
                Op::READ if self.has_empty_reads && size == Some(0) => Op::EMPTY_READ,
                Op::WRITE if self.awaits_fill[id] == 1 => Op::ADD,
                Op::UPDATE if size == Some(UNKNOWN_SIZE) => Op::UNSIZED_UPDATE,
                other => other,
            };
            self.awaits_fill[id] = u8::from(*op == Op::EMPTY_READ);
        }
    }

    fn carry_ttls(&mut self, batch: &mut Requests<Owned>) {
        let key_ttls = self.ttls.get_or_insert_default();
        key_ttls.reserve(batch.keys);
        batch.ttls.resize(batch.ids.len(), NO_TTL_GIVEN);
        for (index, ((&id, &op), ttl)) in batch.ids.iter().zip(&batch.ops).zip(&mut batch.ttls).enumerate() {
            key_ttls.prefetch(batch.ids.get(index + PREFETCH_DISTANCE).copied().unwrap_or(0));
            // A TTL of 0 clears the key's on a write or an add, and says nothing elsewhere.
            let is_given = (*ttl != NO_TTL_GIVEN) & ((*ttl != 0) | matches!(op, Op::WRITE | Op::ADD));
            let key_ttl = if is_given { *ttl } else { key_ttls[id] };
            key_ttls[id] = key_ttl;
            *ttl = if !is_given & op.is_update() { NO_TTL_GIVEN } else { key_ttl };
        }
    }
}
