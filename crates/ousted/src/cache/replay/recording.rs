//! A trace stored as ids, to be replayed any number of times.

use super::Window;
use super::store::{Store, Stored};
use crate::cache::model::{Batch, NEVER, Owned, ReplayOptions, Requests, Warmup, map_columns};
use crate::cache::trace::{Trace, TraceSummary};
use crate::collections::{IdMap, KeyNames, PREFETCH_DISTANCE};
use crate::error::{Error, Result};
use crate::words::grouped;

/// Past this the ids go to a file. The system's own cache makes that nearly as fast, and can give way.
const MAX_HELD_BYTES: u64 = 256 << 20;

/// The memory limit under which `needed` bytes are free, as stored ids may take an eighth of it.
fn with_stored_ids(needed: u64) -> u64 {
    needed + needed.div_ceil(7).min(MAX_HELD_BYTES)
}

struct InStore;

impl crate::cache::model::Storage for InStore {
    type Column<T: bytemuck::Pod> = Stored<T>;
}

type Chunk = Requests<InStore>;

/// A trace that has been read once and stored, at 4 bytes a request, plus 8 if sizes vary, 1 if there are
/// writes and 4 once a policy has looked ahead. What does not fit in memory goes to a temporary file.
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
    chunks: Vec<Chunk>,
    store: Store,
    has_next_uses: bool,
}

impl Recording {
    /// Reads the whole trace. The options hold for every replay of it.
    pub fn new(trace: Trace, options: &ReplayOptions) -> Result<Self> {
        Ok(Self::record(trace, options, |_| 0, false)?.0)
    }

    /// As `new`, and keeps the keys too.
    pub(in crate::cache) fn with_names(trace: Trace, options: &ReplayOptions) -> Result<(Self, KeyNames)> {
        let (recording, names) = Self::record(trace, options, |_| 0, true)?;
        Ok((recording, names.expect("names were asked for")))
    }

    /// `memory_for` says what a later step will need for so many keys, so that a refusal can include it.
    pub(in crate::cache) fn record(
        trace: Trace,
        options: &ReplayOptions,
        memory_for: impl Fn(u64) -> u64 + Sync,
        keeps_names: bool,
    ) -> Result<(Self, Option<KeyNames>)> {
        let (mut store, mut chunks) = (Store::new((options.memory() / 8).min(MAX_HELD_BYTES)), Vec::new());
        // The id table is gone by the time that anything is replayed, unless the names are kept.
        let needs = |reading: u64, keys| {
            with_stored_ids(if keeps_names { reading + 9 * keys } else { reading.max(memory_for(keys)) })
        };
        let (mut summary, table) = trace.stream(options, needs, |batch| {
            chunks.push(map_columns!(column in batch => store.put(column)?));
            Ok(())
        })?;
        let mut window = Window::after(match options.warmup {
            None | Some(Warmup::Time(_)) => 0,
            Some(Warmup::Requests(requests)) => requests,
            Some(Warmup::Share(share)) => share.of(summary.requests),
        });
        let mut recording = Self {
            summary: summary.clone(),
            window,
            options: options.clone(),
            chunks,
            store,
            has_next_uses: false,
        };
        recording.for_each_batch(window.warmup, |batch| {
            window.observe(batch);
            Ok::<_, Error>(())
        })?;
        window.close(&mut summary)?;
        (recording.summary, recording.window) = (summary, window);
        Ok((recording, keeps_names.then(|| table.into_names())))
    }

    /// What was read.
    pub fn summary(&self) -> &TraceSummary {
        &self.summary
    }

    /// Fails unless `needed` bytes fit beside the stored ids, and says how many would.
    pub(in crate::cache) fn room_for(&self, needed: u64) -> Result<u64> {
        let room = self.options.memory().saturating_sub(self.store.memory_used());
        if needed > room {
            return Err(self
                .options
                .too_little_memory(with_stored_ids(needed), true)
                .in_file(&self.summary.path));
        }
        Ok(room)
    }

    /// Gives `visit` the first `requests` requests, a batch at a time.
    pub(in crate::cache) fn for_each_batch<E: From<Error>>(
        &self,
        requests: u64,
        mut visit: impl FnMut(Batch<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut buffers = Requests::<Owned>::default();
        for chunk in self.chunks.iter().take_while(|chunk| chunk.start < requests) {
            let batch: Batch<'_> =
                map_columns!(stored in chunk, ref mut buffer in buffers => self.store.get(stored, buffer)?);
            visit(batch.split_at(requests).0)?;
        }
        Ok(())
    }

    /// Works out every request's next use, in one pass from the end.
    pub(in crate::cache) fn look_ahead(&mut self) -> Result<()> {
        if self.has_next_uses {
            return Ok(());
        }
        if self.summary.requests >= NEVER.into() {
            let cause = format!("looking ahead is limited to {} requests", grouped(u64::from(NEVER) - 1));
            return Err(
                Error::limit(cause, "leave out opt, or read less with --limit").in_file(&self.summary.path)
            );
        }
        // Steps are kept inverted, so that the zero of a key not yet seen reads as `NEVER`.
        let (mut later, mut buffer, mut next_uses) = (IdMap::<u32>::default(), Vec::new(), Vec::new());
        later.reserve(self.summary.distinct_keys as usize);
        for chunk in self.chunks.iter_mut().rev() {
            let ids = self.store.get(chunk.ids, &mut buffer)?;
            next_uses.resize(ids.len(), 0);
            for (index, (&id, next_use)) in ids.iter().zip(&mut next_uses).enumerate().rev() {
                later.prefetch(ids[index.saturating_sub(PREFETCH_DISTANCE)]);
                *next_use = !std::mem::replace(&mut later[id], !(chunk.start as u32 + index as u32 + 1));
            }
            chunk.next_uses = self.store.put(&next_uses)?;
        }
        self.has_next_uses = true;
        Ok(())
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording").field("summary", &self.summary).finish_non_exhaustive()
    }
}
