//! Keeps the reading of a trace within the memory limit, and works out what limit would do when it cannot.
//!
//! Each batch is judged before it is numbered, as if all its keys were new, so nothing grows past the limit first.

use std::sync::Arc;

use super::census::Census;
use super::numbering::Numbering;
use crate::base::Error;
use crate::cache::trace::sink::Records;
use crate::cache::types::{Extent, ReplayOptions, SizeClasses};
use crate::collections::{KeyLoad, KeyTable};
use crate::host::budget::{BATCH_LEN, Budget, MAX_BUFFERS_PER_REQUEST, MIN_BATCH_LEN};
use crate::input::{Compression, WindowMemory};

/// An estimated count of keys is raised by five times its standard error before a limit is advised for it.
const CENSUS_MARGIN: f64 = 1.03;
/// Forgetting costs a pass over all keys, so it waits until they have grown by one part in this many.
const GROWTH_PARTS: u64 = 8;

/// What the consumer of a stream needs.
#[derive(Clone, Copy)]
pub(crate) struct Demand<'a> {
    /// Given what reading takes, says what the whole run needs.
    pub(crate) memory_for: &'a (dyn Fn(u64, &Extent) -> u64 + Sync),
    pub(crate) forgetting: Forgetting<'a>,
    /// Whether the stand-in for an unknown size must be right. It cannot be once keys are forgotten.
    pub(crate) needs_exact_sizes: bool,
    /// Whether the table that is left must have the keys' texts.
    pub(crate) needs_names: bool,
}

impl<'a> Demand<'a> {
    pub(crate) fn of_every_key(memory_for: &'a (dyn Fn(u64, &Extent) -> u64 + Sync)) -> Self {
        Self { memory_for, forgetting: Forgetting::None, needs_exact_sizes: true, needs_names: true }
    }

    pub(crate) fn without_names(self) -> Self {
        Self { needs_names: false, ..self }
    }
}

/// Which keys can be forgotten, and their ids used again, when they outgrow the limit.
#[derive(Clone, Copy)]
pub(crate) enum Forgetting<'a> {
    None,
    /// Those that the consumer no longer remembers. This says how many it can remember at once.
    Unremembered(&'a (dyn Fn(&Extent) -> u64 + Sync)),
    /// All of them, after they are handed over. That also happens whenever their table would take so many bytes.
    All {
        max_memory: u64,
    },
}

pub(crate) struct Ration<'a> {
    pub(crate) demand: Demand<'a>,
    budget: Budget,
    threads: usize,
    pub(crate) windows: Arc<WindowMemory>,
    /// What an encoder of the output takes.
    encoder: u64,
    has_sizes: bool,
    /// The keys that were kept by the last forgetting.
    pub(crate) kept: u64,
}

impl<'a> Ration<'a> {
    /// Call it on the thread that will write the output.
    pub(crate) fn new(
        demand: Demand<'a>,
        options: &ReplayOptions,
        windows: Arc<WindowMemory>,
        has_sizes: bool,
    ) -> Self {
        let (budget, threads) = (options.budget(), options.thread_count());
        windows.allow(budget.room());
        Self {
            demand,
            budget,
            threads,
            windows,
            encoder: Compression::encoder_memory_in_use(),
            has_sizes,
            kept: 0,
        }
    }

    fn needs(&self, reading: u64, window: u64, extent: &Extent) -> u64 {
        // Forgetting marks the ids to keep, while the marks of the time before are still held.
        let marks =
            if matches!(self.demand.forgetting, Forgetting::Unremembered(_)) { 2 * extent.keys } else { 0 };
        let beside = window + self.encoder + marks + Census::memory_for(extent.keys);
        (self.demand.memory_for)(reading + beside, extent)
    }

    /// Arrays by id never shrink. So a run that forgets must leave room for all that could still be added to them.
    fn at_worst(&self, extent: Extent) -> Extent {
        Extent {
            buffers: extent.buffers.max(MAX_BUFFERS_PER_REQUEST * self.budget.batch_len() as u64),
            has_ops: true,
            has_varied_sizes: self.has_sizes,
            sizes: SizeClasses::default(),
            ..extent
        }
    }

    /// Whether the table's leaves fit beside all else. They only save time, so no limit is advised for them.
    pub(crate) fn has_room_for_leaves(&self, numbering: &Numbering, records: &Records) -> bool {
        let (load, extent) = numbering.after(records);
        let needed = self.needs(numbering.memory_for(load, &extent), self.windows.reserved(), &extent);
        needed.saturating_add(numbering.table.leaf_memory_after(&records.keys)) <= self.budget.room()
    }

    /// Whether to forget keys before these records are numbered.
    pub(crate) fn should_forget(&self, numbering: &Numbering, records: &Records) -> bool {
        let max_memory = match self.demand.forgetting {
            _ if self.demand.needs_exact_sizes && numbering.had_unknown_sizes => return false,
            Forgetting::None => return false,
            Forgetting::Unremembered(_) => u64::MAX,
            Forgetting::All { max_memory } => max_memory,
        };
        let (load, extent) = numbering.after(records);
        let extent = self.at_worst(extent);
        let reading = numbering.memory_for(load, &extent);
        // A window that could never fill within the limit may still do for a short file.
        let can_fill = self.windows.reserved() < self.budget.room();
        let window = if can_fill { self.windows.reserved() } else { self.windows.used() };
        let has_grown = numbering.table.len() as u64 > self.kept + self.kept / GROWTH_PARTS;
        has_grown && (load.memory() > max_memory || self.needs(reading, window, &extent) > self.budget.room())
    }

    /// Whether these records can be numbered within the limit. If so, the windows may fill what that leaves.
    pub(crate) fn admits(&self, numbering: &Numbering, records: &Records) -> bool {
        let lacks_sizes = numbering.has_unknown_sizes && numbering.estimated_keys().is_some();
        if self.demand.needs_exact_sizes && lacks_sizes {
            return false;
        }
        let (load, extent) = numbering.after(records);
        let (reading, window) = (numbering.memory_for(load, &extent), self.windows.used());
        let needed = self.needs(reading, window, &extent);
        let is_admitted = self.budget.admits(needed);
        self.windows.crew.allow(self.threads, self.budget.spare(needed));
        if is_admitted {
            self.windows.allow(window + self.budget.room() - needed);
        }
        is_admitted
    }

    /// Gives up numbering, and lets the windows have the table's memory, so that the census gets further.
    pub(crate) fn give_up(&self, numbering: &mut Numbering) {
        let freed = numbering.table.load().memory();
        numbering.census();
        numbering.table = KeyTable::default();
        self.windows.allow_more(freed);
    }

    /// The room from which on every limit holds this load. A larger limit brings longer batches, which take more
    /// themselves, and are each judged as if all their keys were new.
    fn needs_under_any_limit(&self, numbering: &Numbering, load: KeyLoad, extent: Extent) -> u64 {
        let (own_len, mut batch_len) = (self.budget.batch_len() as u64, BATCH_LEN);
        loop {
            let batch = numbering.largest_batch(own_len, batch_len as u64);
            let buffers = (extent.buffers * batch_len as u64).div_ceil(own_len);
            let load = load.plus(batch);
            // Each key that is supposed on top of the count brings a request.
            let requests = extent.requests + load.keys().saturating_sub(extent.keys);
            let extent =
                Extent { keys: load.keys(), requests, text_memory: load.text_memory(), buffers, ..extent };
            let needed = self.needs(numbering.memory_for(load, &extent), self.windows.reserved(), &extent);
            if batch_len == MIN_BATCH_LEN || Budget::with_room(needed).batch_len() >= batch_len {
                return needed;
            }
            batch_len /= 2;
        }
    }

    /// The room from which on a trace that has been read would always be read again.
    pub(crate) fn enough_to_read(&self, numbering: &Numbering) -> u64 {
        self.needs_under_any_limit(numbering, numbering.table.load(), numbering.extent)
    }

    /// `share_read` is how much of the input went into the numbering's census, if that is known.
    pub(crate) fn refusal(&self, numbering: &Numbering, share_read: Option<f64>) -> Error {
        let (load, mut extent) = numbering.with_census();
        let growth = 1.0 / share_read.unwrap_or(1.0);
        extent.batches = (extent.batches as f64 * growth) as u64;
        extent.requests = (extent.requests as f64 * growth) as u64;
        extent.keys = ((extent.keys as f64 * growth) as u64).min(extent.requests);
        extent.is_for_advice = true;
        let needs_for =
            |keys: u64, extent: Extent| self.needs_under_any_limit(numbering, load.scaled_to(keys), extent);
        let all_keys = (extent.keys as f64 * CENSUS_MARGIN) as u64;
        let to_hold_all = needs_for(all_keys, extent);

        let remembered = match self.demand.forgetting {
            _ if self.demand.needs_exact_sizes && numbering.had_unknown_sizes => None,
            Forgetting::None => None,
            Forgetting::Unremembered(most) => Some(most(&Extent { keys: all_keys, ..extent })),
            Forgetting::All { .. } => Some(0),
        };
        let to_forget =
            remembered.map(|keys| needs_for(keys + 2 * keys / GROWTH_PARTS, self.at_worst(extent)));
        // If forgetting should have fitted and did not, the keys changed in kind, and only holding all is sure.
        let needed =
            to_forget.filter(|&it| it > self.budget.room()).map_or(to_hold_all, |it| it.min(to_hold_all));
        self.budget.refusal(needed.max(self.budget.room() + 1), share_read)
    }
}
