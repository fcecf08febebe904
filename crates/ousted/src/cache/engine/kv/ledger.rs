//! What has become of each key under the kv model: enough to say whether a read hits, and why it misses.

use crate::cache::engine::log::MissCause;
use crate::cache::types::{Batch, Entry, Nanos};
use crate::collections::{Id, IdMap};

/// The expiry of an object that has no TTL.
pub(crate) const NO_EXPIRY: Nanos = Nanos::MAX;

// A key's state.
const NEVER_STORED: u8 = 0;
const RESIDENT: u8 = 1;
/// Evicted or expired: its expiry tells which.
const GONE: u8 = 2;
const DELETED: u8 = 3;

#[derive(Default)]
pub(crate) struct Ledger {
    states: IdMap<u8>,
    /// The expiry of each key's last storing. It outlives the object.
    expiries: IdMap<Nanos>,
    /// The database of each key that has been seen.
    databases: Vec<u16>,
}

impl Ledger {
    /// Makes room for the batch's keys, and learns the database of those that are new.
    pub(crate) fn reserve(&mut self, batch: &Batch<'_>) {
        self.states.reserve(batch.keys);
        self.expiries.reserve(batch.keys);
        // Ids are given out in order, so the batch has a new key only if it leaves more keys than are known.
        if self.databases.len() < batch.keys {
            for (&id, entry) in batch.ids.iter().zip(batch.entries) {
                if id as usize == self.databases.len() {
                    self.databases.push(entry.database());
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, id: Id) {
        self.states.prefetch(id);
        self.expiries.prefetch(id);
    }

    /// All that an eviction needs.
    #[inline(always)]
    pub(crate) fn prefetch_state(&self, id: Id) {
        self.states.prefetch(id);
    }

    #[inline(always)]
    pub(crate) fn is_resident(&self, id: Id) -> bool {
        self.states[id] == RESIDENT
    }

    #[inline(always)]
    pub(crate) fn expiry(&self, id: Id) -> Nanos {
        self.expiries[id]
    }

    #[inline(always)]
    pub(crate) fn set_expiry(&mut self, id: Id, expiry: Nanos) {
        self.expiries[id] = expiry;
    }

    pub(crate) fn database(&self, id: Id) -> u16 {
        self.databases.get(id as usize).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(crate) fn mark_resident(&mut self, id: Id) {
        self.states[id] = RESIDENT;
    }

    /// It was evicted, expired, or was too heavy to keep.
    #[inline(always)]
    pub(crate) fn mark_gone(&mut self, id: Id) {
        self.states[id] = GONE;
    }

    #[inline(always)]
    pub(crate) fn mark_deleted(&mut self, id: Id) {
        if self.states[id] != NEVER_STORED {
            self.states[id] = DELETED;
        }
    }

    /// Why a read at `now` misses, if it does. A resident that has expired must have been removed.
    #[inline(always)]
    pub(crate) fn miss_cause(&self, id: Id, now: Nanos) -> Option<MissCause> {
        match self.states[id] {
            RESIDENT => None,
            NEVER_STORED => Some(MissCause::Cold),
            DELETED => Some(MissCause::Deleted),
            _ if self.expiries[id] <= now => Some(MissCause::Expired),
            _ => Some(MissCause::Evicted),
        }
    }

    /// The keys that a flush of this database deletes. It looks at every key, as flushes are rare.
    pub(crate) fn flushed_by(&self, database: u16) -> Vec<Id> {
        let is_flushed = |&id: &Id| database == Entry::ALL_DATABASES || self.database(id) == database;
        (0..self.databases.len() as Id)
            .filter(|&id| matches!(self.states[id], RESIDENT | GONE))
            .filter(is_flushed)
            .collect()
    }
}
