//! Gives records their ids, and keeps the trace's totals.

use super::census::{self, Census};
use super::key_history::KeyHistory;
use super::sizes::Sizes;
use crate::base::{Error, Result, Setting, message, quote};
use crate::cache::trace::sink::Records;
use crate::cache::trace::summary::TraceSummary;
use crate::cache::types::{Extent, Model, NO_TTL_GIVEN, Op, Owned, Requests, UNKNOWN_SIZE};
use crate::collections::{Key, KeyBatch, KeyLoad, KeyNames, KeyTable};
use crate::host::threads::MAX_BUFFERS;

#[derive(Default)]
pub(crate) struct Numbering {
    pub(crate) table: KeyTable,
    sizes: Sizes,
    /// `None` under the page model.
    history: Option<KeyHistory>,
    requests: u64,
    writes: u64,
    deletes: u64,
    has_ttls: bool,
    has_reweighing_reads: bool,
    model: Model,
    needs_numbers: Option<&'static str>,
    pub(crate) extent: Extent,
    /// Whether a size depends on its key's earlier ones in the latest batch, and in any so far.
    pub(crate) has_unknown_sizes: bool,
    pub(crate) had_unknown_sizes: bool,
    largest_batch: KeyLoad,
    /// The most that the table has held, which it still has the memory for.
    largest_load: KeyLoad,
    ids_given: u64,
    census: Option<Census>,
}

impl Numbering {
    pub(crate) fn new(trace: &TraceSummary, has_empty_reads: bool, needs_names: bool) -> Self {
        let table = KeyTable::with_leaves();
        Self {
            table: if needs_names { table } else { table.dropping_texts() },
            sizes: Sizes::new(trace),
            history: (trace.model == Model::Kv).then(|| KeyHistory::new(has_empty_reads)),
            model: trace.model,
            needs_numbers: trace.needs_numbers,
            ..Self::default()
        }
    }

    /// Notes which columns the records have. Every batch comes here first, whether or not it is then numbered.
    pub(crate) fn survey(&mut self, records: &Records) {
        let Records { keys, columns } = records;
        self.extent.requests += keys.len() as u64;
        self.largest_batch = self.largest_batch.max(keys.load());
        let extent = &mut self.extent;
        extent.batches += 1;
        // The sink fills one more batch of records. Numbering adds ids, and may fill out operations and TTLs.
        let (as_records, added) = (
            keys.memory() + columns.memory(),
            keys.len() as u64 * if self.model == Model::Kv { 13 } else { 5 },
        );
        extent.buffers =
            extent.buffers.max((MAX_BUFFERS + 1) * as_records + MAX_BUFFERS * (columns.memory() + added));
        extent.has_ops |= !columns.ops.is_empty();
        extent.has_entries |= !columns.entries.is_empty();
        extent.has_ttls |= !columns.ttls.is_empty();
        extent.has_varied_sizes = extent.has_varied_sizes || self.sizes.would_vary(&columns.sizes);
        self.has_unknown_sizes =
            extent.has_varied_sizes && (self.sizes.are_partial || columns.sizes.contains(&UNKNOWN_SIZE));
        self.had_unknown_sizes |= self.has_unknown_sizes;
    }

    /// The most that there can be once these records are numbered.
    pub(crate) fn after(&self, records: &Records) -> (KeyLoad, Extent) {
        let load = self.table.load().plus(records.keys.load());
        let keys = self.extent.keys.max(load.keys());
        (load.max(self.largest_load), Extent { keys, text_memory: load.text_memory(), ..self.extent })
    }

    /// What there would be if every key so far were held.
    pub(crate) fn with_census(&self) -> (KeyLoad, Extent) {
        let totals = self.census.as_ref().map_or_else(|| self.totals(), |census| census.totals);
        (totals.load, Extent { keys: totals.load.keys(), sizes: totals.sizes, ..self.extent })
    }

    /// The most that one batch of this trace could add, if a batch held `to` requests where it holds `from`.
    pub(crate) fn largest_batch(&self, from: u64, to: u64) -> KeyLoad {
        self.largest_batch
            .scaled_to((self.largest_batch.keys() * to).div_ceil(from).min(self.extent.requests))
    }

    pub(crate) fn memory_for(&self, load: KeyLoad, extent: &Extent) -> u64 {
        let history = self.history.as_ref().map_or(0, |it| it.memory_for(extent));
        extent.buffers + load.memory() + extent.array_if(extent.has_varied_sizes, 8) + history
    }

    fn totals(&self) -> census::Totals {
        let (footprint, size_changes) = self.sizes.footprint_and_changes();
        census::Totals { load: self.table.load(), sizes: self.extent.sizes, footprint, size_changes }
    }

    /// It starts when it is first asked for, which must be before any key is forgotten.
    pub(crate) fn census(&mut self) -> &mut Census {
        let totals = self.totals();
        self.census.get_or_insert_with(|| {
            let keys = self.table.words().map(|(word, id)| (word, self.sizes.last(id)));
            Census::new(self.model, keys, totals)
        })
    }

    /// The estimated count of distinct keys, once some have been forgotten.
    pub(crate) fn estimated_keys(&self) -> Option<u64> {
        // Every new key was given an id, so no more than that can have come.
        self.census.as_ref().map(|census| census.totals.load.keys().min(self.ids_given))
    }

    /// Forgets each key whose id is not marked.
    pub(crate) fn retain(&mut self, is_kept: Vec<bool>) {
        if is_kept.contains(&false) {
            self.census();
            self.largest_load = self.largest_load.max(self.table.load());
            self.sizes.retain(&is_kept);
            self.table.retain(is_kept);
        }
    }

    /// Forgets every key, and starts the ids again from 0.
    pub(crate) fn take_names(&mut self) -> KeyNames {
        self.census();
        self.sizes.retain(&[]);
        std::mem::take(&mut self.table).into_names()
    }

    /// Moves the records' columns into `batch`, and leaves its old buffers in their place.
    pub(crate) fn number(&mut self, records: &mut Records, batch: &mut Requests<Owned>) -> Result<()> {
        if let Some(census) = &mut self.census {
            census.add(records);
        }
        std::mem::swap(&mut records.columns, batch);
        // The ids stay with this stage, whose cache has them.
        std::mem::swap(&mut records.columns.ids, &mut batch.ids);
        let (earlier_keys, earlier_len) = (self.table.id_bound(), self.table.len());
        self.table.assign(&records.keys, &mut batch.ids)?;
        batch.keys = self.table.id_bound();
        if let Some(option) = self.needs_numbers {
            list_new_numbers(option, &records.keys, earlier_keys, batch)?;
        }
        self.ids_given += (self.table.len() - earlier_len) as u64;
        self.extent.text_memory = self.table.load().text_memory();
        self.extent.keys = self.extent.keys.max(batch.keys as u64);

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
        batch.details.resize(if batch.details.iter().all(|&it| it == 0) { 0 } else { len }, 0);
        if let Some(history) = &mut self.history {
            history.apply(batch);
        }
        self.sizes.follow(batch, earlier_keys, self.extent.has_varied_sizes)?;
        self.has_reweighing_reads |=
            bytemuck::cast_slice::<Op, u8>(&batch.ops).contains(&bytemuck::cast(Op::REWEIGHING_READ));
        self.extent.sizes = self.census.as_ref().map_or(self.sizes.classes, |census| census.totals.sizes);
        Ok(())
    }

    pub(crate) fn summarise(&self, summary: &mut TraceSummary) {
        (summary.requests, summary.distinct_keys) =
            (self.requests, self.estimated_keys().unwrap_or(self.table.len() as u64));
        (summary.writes, summary.deletes, summary.has_ttls) = (self.writes, self.deletes, self.has_ttls);
        summary.has_reweighing_reads = self.has_reweighing_reads;
        if self.census.is_some() {
            let (has_sizes, varies) = (summary.footprint.is_some(), self.extent.has_varied_sizes);
            let fields = [
                ("distinct_keys", true),
                ("cold_misses", true),
                ("footprint_bytes", has_sizes),
                ("size_changes", varies),
                ("bytes_requested", self.had_unknown_sizes),
                ("bytes_missed", self.had_unknown_sizes),
                ("byte_miss_ratio", self.had_unknown_sizes),
            ];
            summary
                .estimated
                .extend(fields.into_iter().filter_map(|(name, is_estimated)| is_estimated.then_some(name)));
        }
        self.sizes.summarise(summary, self.census.as_ref().map(|census| &census.totals));
        // What a history has to tell is of first requests, which forgetting hides.
        if let Some(history) = self.history.as_ref().filter(|_| self.census.is_none()) {
            history.summarise(summary);
        }
        if summary.model == Model::Page && self.has_ttls {
            summary.note(message!("TTLs were ignored; ", Setting::Model.to("kv"), " simulates them"));
        }
    }
}

/// No key may have been forgotten, so that new ids come in order.
fn list_new_numbers(
    option: &str,
    keys: &KeyBatch,
    earlier_keys: usize,
    batch: &mut Requests<Owned>,
) -> Result<()> {
    let mut texts = (0..keys.len()).map(|index| keys.get(index)).filter(|key| matches!(key, Key::Text(_)));
    if keys.has_texts()
        && let Some(Key::Text(text)) = texts.next()
    {
        let cause =
            format!("{option} needs keys that are numbers or addresses, and {} is neither", quote(text));
        let cure = message!(
            "number the pages, as in ",
            Setting::Refs.to("0 8 0 6"),
            "; or if the keys are hexadecimal addresses, give ",
            Setting::AddressBase.to(16)
        );
        return Err(Error::input(cause, cure));
    }
    batch.new_numbers.clear();
    if batch.keys > earlier_keys {
        for (&id, &number) in batch.ids.iter().zip(keys.numbers()) {
            if id as usize == earlier_keys + batch.new_numbers.len() {
                batch.new_numbers.push(number);
            }
        }
    }
    Ok(())
}
