//! A trace stored as ids, to be replayed any number of times.

use super::store::{InStore, Store};
use super::window::Window;
use crate::cache::model::{Batch, Owned, ReplayOptions, Requests, map_columns};
use crate::cache::trace::{BorrowedTrace, TraceSummary};
use crate::collections::{KeyNames, KeyTable};
use crate::error::{Error, Result};

/// Past this the ids go to a file. The system's own cache makes that nearly as fast, and can give way.
const MAX_HELD_BYTES: u64 = 256 << 20;
/// Stored ids may take one part in this many of the memory limit.
const PARTS_OF_LIMIT: u64 = 8;
/// What `KeyNames` takes for each key, on top of the table that it is made from.
const NAME_MEMORY_PER_KEY: u64 = 9;

/// The memory limit that leaves `needed` bytes free once the stored ids have taken their part.
fn limit_that_leaves(needed: u64) -> u64 {
    needed + needed.div_ceil(PARTS_OF_LIMIT - 1).min(MAX_HELD_BYTES)
}

/// A trace that has been read once and stored. A request takes 4 bytes, plus 8 if sizes vary, 1 if there are
/// writes, 8 if there are TTLs and 4 once a policy has looked ahead; each move of the clock takes 16. What does
/// not fit in memory goes to a temporary file.
///
/// ```
/// use ousted::cache::{Recording, ReplayOptions, Trace, TraceOptions, Unit};
///
/// let trace = Trace::from_refs("1 2 3 1 2 3 1 2 3", &TraceOptions::default())?;
/// let mut recording = Recording::new(trace, &ReplayOptions::default())?;
/// let sizing = recording.size(&["lru".parse()?], &["50%".parse()?], Unit::Objects)?;
/// assert_eq!(sizing.results[0].outcome.as_ref().map(|it| it.capacity), Some(3));
/// # Ok::<(), ousted::Error>(())
/// ```
pub struct Recording {
    pub(in crate::cache) summary: TraceSummary,
    pub(in crate::cache) window: Window,
    pub(in crate::cache) options: ReplayOptions,
    pub(super) batches: Vec<Requests<InStore>>,
    pub(super) store: Store,
    pub(super) has_next_uses: bool,
}

impl Recording {
    /// Reads the whole trace. The options hold for every replay of it.
    pub fn new(trace: BorrowedTrace<'_>, options: &ReplayOptions) -> Result<Self> {
        Self::with_room_for(trace, options, |_| 0)
    }

    /// `memory_for` says what a later step will need for so many keys, so that a refusal can include it.
    pub(in crate::cache) fn with_room_for(
        trace: BorrowedTrace<'_>,
        options: &ReplayOptions,
        memory_for: impl Fn(u64) -> u64 + Sync,
    ) -> Result<Self> {
        // The id table is gone by the time that anything is replayed.
        let (mut recording, _) = Self::read(trace, options, |reading, keys| reading.max(memory_for(keys)))?;
        recording.find_window()?;
        Ok(recording)
    }

    /// Keeps the keys too. Call `find_window` before any replay.
    pub(in crate::cache) fn with_names(
        trace: BorrowedTrace<'_>,
        options: &ReplayOptions,
    ) -> Result<(Self, KeyNames)> {
        let (recording, table) =
            Self::read(trace, options, |reading, keys| reading + NAME_MEMORY_PER_KEY * keys)?;
        Ok((recording, table.into_names()))
    }

    fn read(
        trace: BorrowedTrace<'_>,
        options: &ReplayOptions,
        memory_for: impl Fn(u64, u64) -> u64 + Sync,
    ) -> Result<(Self, KeyTable)> {
        let mut store = Store::new((options.memory() / PARTS_OF_LIMIT).min(MAX_HELD_BYTES));
        let mut batches = Vec::new();
        let (summary, table) = trace.stream(
            options,
            |reading, keys| limit_that_leaves(memory_for(reading, keys)),
            |batch| {
                batches.push(map_columns!(column in batch => store.put(column)?));
                Ok(())
            },
        )?;
        let (window, options) = (Window::default(), options.clone());
        Ok((Self { summary, window, options, batches, store, has_next_uses: false }, table))
    }

    /// Works out where the warm-up ends, and fails if that leaves nothing to count.
    pub(in crate::cache) fn find_window(&mut self) -> Result<()> {
        let mut window = Window::new(self.options.warmup, Some(self.summary.requests)).unwrap_or_default();
        let mut buffers = Requests::default();
        for stored in &self.batches {
            if window.needs_more_than(stored.start) {
                window.observe(self.load(stored, &mut buffers)?);
            }
        }
        window.close(&mut self.summary)?;
        self.window = window;
        Ok(())
    }

    /// What was read.
    pub fn summary(&self) -> &TraceSummary {
        &self.summary
    }

    /// Fails unless `needed` bytes fit beside the stored ids, and says how many would.
    pub(in crate::cache) fn room_for(&self, needed: u64) -> Result<u64> {
        let room = self.options.memory().saturating_sub(self.store.memory_used());
        if needed > room {
            let refusal = self.options.too_little_memory(limit_that_leaves(needed), true);
            return Err(refusal.in_file(&self.summary.path));
        }
        Ok(room)
    }

    /// Gives `visit` the first `requests` requests, a batch at a time.
    pub(in crate::cache) fn for_each_batch<E: From<Error>>(
        &self,
        requests: u64,
        mut visit: impl FnMut(Batch<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut buffers = Requests::default();
        for stored in self.batches.iter().take_while(|stored| stored.start < requests) {
            visit(self.load(stored, &mut buffers)?.split_at(requests).0)?;
        }
        Ok(())
    }

    /// Only the columns that went to the file are read into `buffers`.
    fn load<'a>(&'a self, batch: &Requests<InStore>, buffers: &'a mut Requests<Owned>) -> Result<Batch<'a>> {
        self.options.check_not_cancelled()?;
        Ok(map_columns!(column in batch, ref mut buffer in buffers => self.store.get(column, buffer)?))
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording").field("summary", &self.summary).finish_non_exhaustive()
    }
}
