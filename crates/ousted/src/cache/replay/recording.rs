//! A trace stored as ids, to be replayed any number of times.

use std::sync::Arc;

use super::copy::NamedStretch;
use super::job::Series;
use super::sampling::Sampled;
use super::warm::Ladders;
use super::window::Window;
use crate::base::Result;
use crate::cache::catalog::PolicySpec;
use crate::cache::engine::LruCurve;
use crate::cache::trace::{Consumer, Demand, Sampler, Streamed, Trace, TraceSummary};
use crate::cache::types::{
    BATCH_LEN, Batch, Extent, Model, Owned, ReplayOptions, Requests, Storage, Tick, Unit, map_columns,
};
use crate::collections::{KeyNames, KeyTable};
use crate::host::store::{Store, Stored};

/// Past this the ids go to a file. The system's own cache makes that nearly as fast, and can give way.
const MAX_HELD_BYTES: u64 = 256 << 20;
/// A prompt takes so much longer to replay than to load that there is no gain in holding many.
const MAX_HELD_BYTES_OF_PROMPTS: u64 = 4 << 20;
/// A sample is for a trace of any length, and is to take little memory.
const HELD_BYTES_OF_SAMPLE: u64 = 4 << 20;
/// Stored ids may take one part in this many of the room.
const PARTS_OF_ROOM: u64 = 8;
/// With every column, and a move of the clock.
const MAX_BYTES_PER_REQUEST: u64 = 45;

/// The columns of a batch that is in a `Store`.
pub(super) struct InStore;

impl Storage for InStore {
    type Column<T: bytemuck::Pod> = Stored<T>;
}

/// What a replay takes to load a batch from the file, under any limit.
fn load_memory(extent: &Extent) -> u64 {
    extent.requests.min(BATCH_LEN as u64) * MAX_BYTES_PER_REQUEST
}

fn replay_memory(extent: &Extent, simulation: u64) -> u64 {
    simulation + load_memory(extent)
}

/// What the list of where each batch is stored takes. It grows by doubling.
fn index_memory(extent: &Extent) -> u64 {
    2 * extent.batches * size_of::<Requests<InStore>>() as u64
}

/// The room that leaves `needed` bytes free once the stored ids have taken their part.
fn room_that_leaves(needed: u64, extent: &Extent, max_held: u64) -> u64 {
    let needed = needed + index_memory(extent);
    needed + needed.div_ceil(PARTS_OF_ROOM - 1).min(max_held)
}

/// A trace that has been read once and stored. A request takes 4 bytes, plus 8 if sizes vary, 1 if there are
/// writes, 8 if there are TTLs and 4 once a policy has looked ahead; each move of the clock takes 16. What does
/// not fit in memory goes to a temporary file.
pub struct Recording {
    pub(in crate::cache) summary: TraceSummary,
    pub(in crate::cache) extent: Extent,
    pub(in crate::cache) window: Window,
    pub(in crate::cache) options: ReplayOptions,
    pub(super) batches: Vec<Requests<InStore>>,
    pub(super) store: Store,
    pub(super) has_next_uses: bool,
    /// The keys, if the recording is to be copied.
    pub(super) stretches: Vec<NamedStretch>,
    /// What is held for it elsewhere: the keys, if the caller has them, or the groups of a sample.
    pub(super) other_memory: u64,
    /// If this is set, the summary and the window are estimates for the whole trace, and nothing is stored here.
    pub(super) sampled: Option<Box<Sampled>>,
    /// LRU at every capacity, if it is [kept](Self::plan_for_many_questions).
    pub(super) kept_lru_curve: Option<Arc<LruCurve>>,
    pub(super) ladders: Ladders,
    /// The most that any replay is expected to need.
    pub(super) foreseen: u64,
    enough_to_read: u64,
}

/// A recording under way.
struct Recorder {
    store: Store,
    batches: Vec<Requests<InStore>>,
    stretches: Vec<NamedStretch>,
    requests: u64,
}

impl Consumer for Recorder {
    fn consume(&mut self, batch: Batch<'_>) -> Result<()> {
        self.batches.push(map_columns!(column in batch => self.store.put(column)?));
        self.requests = batch.end();
        Ok(())
    }

    fn take_names(&mut self, names: KeyNames) -> Result<()> {
        self.stretches.push(NamedStretch::put(&mut self.store, &names, self.requests)?);
        Ok(())
    }
}

impl Recording {
    /// Reads the whole trace. The options hold for every replay of it.
    pub fn new(trace: Trace, options: &ReplayOptions) -> Result<Self> {
        Self::with_room_for(trace, options, |_| 0)
    }

    /// As [`new`](Self::new), for these policies at any capacity in this unit. If memory runs short, now or in a
    /// replay, the error then names a limit that is enough for all of them.
    pub fn for_policies(
        trace: Trace,
        policies: &[PolicySpec],
        unit: Unit,
        options: &ReplayOptions,
    ) -> Result<Self> {
        let all = Series::all(policies, trace.start());
        let unit = if trace.has_sizes() { unit } else { Unit::Objects };
        Self::with_room_for(trace.for_policies(policies), options, |extent| {
            Series::max_memory(&all, u64::MAX, unit, extent)
        })
    }

    /// `later` says what the replays may need, so that the advice of any refusal covers them too.
    pub(in crate::cache) fn with_room_for(
        trace: Trace,
        options: &ReplayOptions,
        later: impl Fn(&Extent) -> u64 + Sync,
    ) -> Result<Self> {
        // The id table is gone by the time that anything is replayed.
        let memory_for = |reading: u64, extent: &Extent| {
            if extent.is_for_advice { reading.max(replay_memory(extent, later(extent))) } else { reading }
        };
        let (options, max_held) = match trace.model() {
            Model::Prefix => (&options.with_every_key(), MAX_HELD_BYTES_OF_PROMPTS),
            _ => (options, MAX_HELD_BYTES),
        };
        let (mut recording, _, sampler) =
            Self::read(trace, options, Demand::of_every_key(&memory_for).without_names(), max_held)?;
        recording.foreseen = later(&recording.extent);
        if let Some(sampler) = sampler {
            return recording.standing_for_whole(sampler);
        }
        recording.find_window()?;
        Ok(recording)
    }

    /// As `with_room_for`, and keeps the keys too.
    pub(in crate::cache) fn with_names(
        trace: Trace,
        options: &ReplayOptions,
        later: impl Fn(&Extent) -> u64 + Sync,
    ) -> Result<(Self, KeyNames)> {
        let memory_for = |reading: u64, extent: &Extent| {
            // Of the table, only the texts stay.
            let replaying = extent.text_memory + replay_memory(extent, later(extent));
            KeyNames::memory_for(extent.keys)
                + if extent.is_for_advice { reading.max(replaying) } else { reading }
        };
        let (mut recording, table, _) =
            Self::read(trace, options, Demand::of_every_key(&memory_for), MAX_HELD_BYTES)?;
        let names = table.into_names();
        recording.other_memory = names.memory();
        recording.foreseen = later(&recording.extent);
        recording.find_window()?;
        Ok((recording, names))
    }

    pub(super) fn read(
        trace: Trace,
        options: &ReplayOptions,
        demand: Demand<'_>,
        max_held: u64,
    ) -> Result<(Self, KeyTable, Option<Sampler>)> {
        let options = &trace.suited(options);
        let start = || {
            let store = Store::new((options.budget().room() / PARTS_OF_ROOM).min(max_held));
            let store =
                if options.sample.is_some() { store.spilling_from(HELD_BYTES_OF_SAMPLE) } else { store };
            Recorder { store, batches: Vec::new(), stretches: Vec::new(), requests: 0 }
        };
        let memory_for = |reading, extent: &Extent| {
            room_that_leaves((demand.memory_for)(reading, extent), extent, max_held)
        };
        let survey = trace.survey;
        let needs_names = demand.needs_names || survey.is_some();
        let (Streamed { summary, table, extent, enough_to_read, sampler }, recorder) =
            trace.stream(options, Demand { memory_for: &memory_for, needs_names, ..demand }, start)?;
        let Recorder { batches, stretches, store, .. } = recorder;
        let mut recording =
            Self { batches, stretches, store, enough_to_read, ..Self::empty(summary, extent, options) };
        if let Some(mut survey) = survey.map(|start| start()) {
            recording.for_each_batch(u64::MAX, |batch| {
                survey.observe(batch);
                Ok(())
            })?;
            survey
                .finish(&table, &mut recording.summary)
                .map_err(|it| it.in_file(&recording.summary.path))?;
        }
        Ok((recording, table, sampler))
    }

    /// With nothing stored.
    pub(super) fn empty(summary: TraceSummary, extent: Extent, options: &ReplayOptions) -> Self {
        Self {
            summary,
            extent,
            window: Window::default(),
            options: options.clone(),
            batches: Vec::new(),
            stretches: Vec::new(),
            store: Store::default(),
            has_next_uses: false,
            other_memory: 0,
            sampled: None,
            kept_lru_curve: None,
            ladders: Ladders::default(),
            foreseen: 0,
            enough_to_read: 0,
        }
    }

    /// Works out where the warm-up ends, and fails if that leaves nothing to count.
    pub(super) fn find_window(&mut self) -> Result<()> {
        self.window = self.observe_window()?;
        self.window.close(&mut self.summary)
    }

    pub(super) fn observe_window(&self) -> Result<Window> {
        let mut window = Window::new(&self.options, Some(self.summary.requests)).unwrap_or_default();
        let mut buffers = Requests::default();
        for stored in &self.batches {
            if stored.start <= window.warmup {
                window.observe(self.load(stored, &mut buffers)?);
            }
        }
        Ok(window)
    }

    /// What was read.
    pub fn summary(&self) -> &TraceSummary {
        &self.summary
    }

    pub(super) fn memory_held(&self) -> u64 {
        self.store.memory_used() + index_memory(&self.extent) + self.other_memory
    }

    /// Fails unless `needed` bytes fit beside what is stored, and says how many would.
    pub(in crate::cache) fn room_for(&self, needed: u64) -> Result<u64> {
        let budget = self.options.budget();
        let held = self.memory_held() + load_memory(&self.extent);
        if !budget.admits(held + needed) {
            let replaying = replay_memory(&self.extent, needed.max(self.foreseen)) + self.other_memory;
            let enough = room_that_leaves(replaying, &self.extent, MAX_HELD_BYTES).max(self.enough_to_read);
            return Err(budget.refusal(enough, Some(1.0)).in_file(&self.summary.path));
        }
        Ok(budget.room() - held)
    }

    /// How many replays can run side by side if each needs so much. It fails if not even one can.
    pub(super) fn replays_at_once(&self, needed: u64) -> Result<u64> {
        Ok(1 + (self.room_for(needed)? - needed) / replay_memory(&self.extent, needed).max(1))
    }

    /// Gives `visit` the first `requests` requests, a batch at a time.
    pub(in crate::cache) fn for_each_batch(
        &self,
        requests: u64,
        mut visit: impl FnMut(Batch<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut buffers = Requests::default();
        for stored in self.batches.iter().take_while(|stored| stored.start < requests) {
            visit(self.load(stored, &mut buffers)?.split_at(requests).0)?;
        }
        Ok(())
    }

    /// Gives `visit` each move of the clock. With a sample, some are left out, and their places are estimates.
    pub(in crate::cache) fn for_each_tick(&self, mut visit: impl FnMut(Tick)) -> Result<()> {
        let (stored, thinning) =
            self.sampled.as_ref().map_or((self, None), |it| (&it.sample, Some(&it.sampler.thinning)));
        stored.for_each_batch(u64::MAX, |batch| {
            for &Tick { position, time } in batch.ticks {
                visit(Tick {
                    position: thinning.map_or(position, |it| it.after_kept(position).requests),
                    time,
                });
            }
            Ok(())
        })
    }

    /// Only the columns that went to the file are read into `buffers`.
    pub(super) fn load<'a>(
        &'a self,
        batch: &Requests<InStore>,
        buffers: &'a mut Requests<Owned>,
    ) -> Result<Batch<'a>> {
        self.options.check_not_cancelled()?;
        Ok(map_columns!(column in batch, ref mut buffer in buffers => self.store.get(column, buffer)?))
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording").field("summary", &self.summary).finish_non_exhaustive()
    }
}
