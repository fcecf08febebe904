//! Gives records their ids, and keeps the trace's totals.

use super::key_history::KeyHistory;
use super::sink::Records;
use super::sizes::Sizes;
use super::summary::TraceSummary;
use crate::cache::model::{Model, NO_TTL_GIVEN, Op, Owned, Requests};
use crate::collections::KeyTable;
use crate::error::Result;
use crate::message::{message, setting};
use crate::words::counted;

pub(super) struct Numbering {
    pub(super) table: KeyTable,
    sizes: Sizes,
    /// `None` under the page model.
    history: Option<KeyHistory>,
    requests: u64,
    writes: u64,
    deletes: u64,
    has_ttls: bool,
}

impl Numbering {
    pub(super) fn new(trace: &TraceSummary, has_empty_reads: bool) -> Self {
        Self {
            table: KeyTable::new(),
            sizes: Sizes::new(trace.model, trace.page_size),
            history: (trace.model == Model::Kv)
                .then(|| KeyHistory::new(has_empty_reads, trace.server.is_some())),
            requests: 0,
            writes: 0,
            deletes: 0,
            has_ttls: false,
        }
    }

    pub(super) fn memory_for(&self, keys: usize) -> u64 {
        let per_key =
            self.sizes.memory_per_key() + self.history.as_ref().map_or(0, KeyHistory::memory_per_key);
        self.table.memory_for(keys) + per_key * keys as u64
    }

    /// Moves the records' columns into `batch`, and leaves its old buffers in their place.
    pub(super) fn number(&mut self, records: &mut Records, batch: &mut Requests<Owned>) -> Result<()> {
        std::mem::swap(&mut records.columns, batch);
        // The ids stay with this stage, whose cache has them.
        std::mem::swap(&mut records.columns.ids, &mut batch.ids);
        let earlier_keys = self.table.len();
        self.table.assign(&records.keys, &mut batch.ids)?;
        batch.keys = self.table.len();

        let len = batch.ids.len();
        self.requests += len as u64;
        if !batch.ops.is_empty() {
            batch.ops.resize(len, Op::READ);
            self.writes += batch.ops.iter().filter(|op| op.is_write()).count() as u64;
            self.deletes += batch.ops.iter().filter(|op| op.is_delete()).count() as u64;
        }
        if !batch.ttls.is_empty() {
            batch.ttls.resize(len, NO_TTL_GIVEN);
            self.has_ttls = self.has_ttls || batch.ttls.iter().any(|&ttl| ttl != 0 && ttl != NO_TTL_GIVEN);
        }
        batch.entries.truncate(len);
        if let Some(history) = &mut self.history {
            history.apply(batch);
        }
        self.sizes.follow(batch, earlier_keys)
    }

    pub(super) fn summarise(&self, summary: &mut TraceSummary) {
        (summary.requests, summary.distinct_keys) = (self.requests, self.table.len() as u64);
        (summary.writes, summary.deletes, summary.has_ttls) = (self.writes, self.deletes, self.has_ttls);
        self.sizes.summarise(summary);
        if let Some(history) = &self.history {
            history.summarise(summary);
        }
        if summary.model == Model::Page {
            let deletes =
                (self.deletes > 0).then(|| format!("{} counted as reads", counted(self.deletes, "delete")));
            for ignored in deletes.into_iter().chain(self.has_ttls.then(|| "TTLs were ignored".into())) {
                summary.note(message!(ignored, "; ", setting("model").to("kv"), " simulates them"));
            }
        }
    }
}
