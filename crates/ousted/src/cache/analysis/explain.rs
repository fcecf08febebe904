//! A replay step by step: what each frame held, and why each page went.

use std::ops::RangeInclusive;

use super::conventions::{Convention, compare_conventions};
use crate::cache::catalog::PolicySpec;
use crate::cache::engine::{Engine, FrameTable, Log};
use crate::cache::model::{Batch, ByteSize, Capacity, NEVER, ReplayOptions, Unit};
use crate::cache::policy::{History, Reason, Tie};
use crate::cache::replay::{Job, Recording, resolve};
use crate::cache::trace::{Trace, TraceSummary};
use crate::collections::{Id, KeyNames};
use crate::error::{Error, Result};
use crate::words::grouped;

/// The most steps times frames in one explanation, and the steps shown when no range is given.
const MAX_CELLS: u64 = 2_000_000;
pub(crate) const DEFAULT_STEPS: u64 = 500;
/// What a cell takes besides its key, with room to show it in a grid, and a step's other parts in cells.
const CELL_MEMORY: u64 = 220;
const CELLS_PER_STEP: u64 = 4;
/// Frames that can never fill are shown, unless there would be more than this many frames in all.
const MAX_IDLE_FRAMES: u64 = 1000;
const MAX_NAMED_IN_A_TIE: usize = 4;

/// What [`explain`] should show.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExplainOptions {
    /// The steps to show, from 1. The end may lie past the trace's. The default is the first 500.
    pub steps: Option<RangeInclusive<u64>>,
    /// Whether to count the faults under every convention, too.
    pub compares_conventions: bool,
}

/// A replay, step by step.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// What was read.
    pub trace: TraceSummary,
    /// The result over the whole trace, whatever steps are shown.
    pub outcome: crate::cache::replay::Outcome,
    /// What a [`Resident::state`] means.
    pub legend: String,
    /// The steps asked for.
    pub steps: Vec<Step>,
    /// Every convention, if they were asked for. The first is the policy as given, with every fault counted.
    pub conventions: Vec<Convention>,
}

/// One request, and the frames after it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The request's place in the trace, from 1.
    pub step: u64,
    /// The key requested.
    pub key: String,
    /// Whether the request writes.
    pub is_write: bool,
    /// Whether it hit.
    pub is_hit: bool,
    /// The pages that went, in order.
    pub evictions: Vec<Eviction>,
    /// Why the key was not stored, if it was not.
    pub declined: Option<String>,
    /// What each frame holds.
    pub frames: Vec<Option<Resident>>,
    /// The frame that holds the key, if one does.
    pub frame: Option<usize>,
    /// The frame that the policy's hand points at.
    pub hand: Option<usize>,
}

/// A page that went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Eviction {
    /// Its key.
    pub key: String,
    /// Why it was chosen, with any tie that was broken.
    pub reason: String,
    /// Whether it was dirty, and so written back.
    pub was_dirty: bool,
}

/// A page in a frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resident {
    /// Its key.
    pub key: String,
    /// The state that decides its fate, in a few characters.
    pub state: String,
}

/// Replays the trace through one policy, with the same code that counts, and keeps the steps asked for.
///
/// ```
/// use ousted::cache::{Capacity, ExplainOptions, Trace, explain};
///
/// let trace = Trace::from_refs("1 2 2 1 3", &Default::default())?;
/// let shown = explain(trace, &"lfu".parse()?, Capacity::Objects(2), &ExplainOptions::default(), &Default::default())?;
/// let eviction = &shown.steps[4].evictions[0];
/// assert_eq!((&*eviction.key, &*eviction.reason), ("1", "smallest count, 2; tied with 2, and loaded earliest"));
/// # Ok::<(), ousted::Error>(())
/// ```
pub fn explain(
    trace: Trace,
    policy: &PolicySpec,
    capacity: Capacity,
    shown: &ExplainOptions,
    options: &ReplayOptions,
) -> Result<Explanation> {
    policy.check_serves(resolve(capacity, trace.start())?.1)?;
    let (mut recording, names) = Recording::with_names(trace, options)?;
    let (capacity, unit) = resolve(capacity, &recording.summary)?;
    let job = Job { policy: policy.clone(), capacity, unit };
    let outcome = recording.run(vec![job.clone()])?.remove(0);

    let mut trace = recording.summary.clone();
    let rows = match unit {
        Unit::Objects if capacity > MAX_IDLE_FRAMES.max(trace.distinct_keys) => {
            trace.notes.push(format!(
                "only the first {} frames can ever fill, so only they are shown",
                grouped(trace.distinct_keys)
            ));
            trace.distinct_keys
        }
        Unit::Objects => capacity,
        Unit::Bytes => 0,
    };
    let range = shown_range(shown.steps.clone(), rows, &mut trace)?;
    let mut narrator = Narrator {
        engine: policy.build(capacity, unit),
        unit,
        names,
        log: Log::default(),
        frames: FrameTable::default(),
        histories: Vec::new(),
    };
    let (mut steps, mut cells, mut memory) = (Vec::new(), 0, 0);
    let room = recording.room_for(0)?;
    recording.for_each_batch(*range.end(), |batch| {
        for index in 0..batch.ids.len() {
            let Some(step) = narrator.step(&batch, index, *range.start()) else { continue };
            let (added, text) = (
                rows.max(step.frames.len() as u64),
                step.frames.iter().flatten().map(|it| it.key.len() as u64),
            );
            (cells, memory) =
                (cells + added, memory + (added + CELLS_PER_STEP) * CELL_MEMORY + 2 * text.sum::<u64>());
            steps.push(step);
            if (cells > MAX_CELLS || memory > room) && steps.len() > 1 {
                let cause = if memory > room {
                    format!("so many steps would pass the --memory-limit of {}", ByteSize(options.memory()))
                } else {
                    format!("an explanation is limited to {} steps times frames", grouped(MAX_CELLS))
                };
                return Err(Error::limit(
                    cause,
                    format!("show fewer, as with --steps {}..{}", range.start(), batch.start + index as u64),
                ));
            }
        }
        Ok(())
    })?;
    let rows = steps.last().map_or(0, |step| step.frames.len()).max(rows as usize);
    steps.iter_mut().for_each(|step| step.frames.resize(rows, None));
    let conventions =
        if shown.compares_conventions { compare_conventions(&recording, &job)? } else { Vec::new() };
    Ok(Explanation { trace, outcome, legend: policy.legend().into(), steps, conventions })
}

fn shown_range(
    asked: Option<RangeInclusive<u64>>,
    rows: u64,
    trace: &mut TraceSummary,
) -> Result<RangeInclusive<u64>> {
    let Some(range) = asked else {
        let last = (MAX_CELLS / if rows == 0 { trace.distinct_keys.min(DEFAULT_STEPS) } else { rows })
            .clamp(1, DEFAULT_STEPS);
        trace.notes.extend(
            (last < trace.requests)
                .then(|| format!("only steps 1 to {last} are shown; --steps chooses others")),
        );
        return Ok(1..=last);
    };
    if range.is_empty() || !(1..=trace.requests).contains(range.start()) {
        let cause = format!("the steps asked for are not among the trace's 1 to {}", trace.requests);
        return Err(Error::usage(cause, "give --steps a range within those").in_file(&trace.path));
    }
    Ok(range)
}

struct Narrator {
    engine: Box<dyn Engine>,
    unit: Unit,
    names: KeyNames,
    log: Log,
    frames: FrameTable,
    /// By frame.
    histories: Vec<History>,
}

impl Narrator {
    /// Serves one request, and describes it unless it comes before `first_shown`.
    fn step(&mut self, batch: &Batch<'_>, index: usize, first_shown: u64) -> Option<Step> {
        let (id, step, is_write) =
            (batch.ids[index], batch.start + index as u64 + 1, batch.op(index).is_write());
        self.log.wants_reasons = step >= first_shown;
        self.frames.reserve(batch.keys);
        let is_hit = self.engine.step(batch, index, self.unit, &mut self.log);

        let mut evictions = Vec::new();
        for (victim, reason) in &self.log.evicted {
            if self.log.wants_reasons {
                let was_dirty =
                    self.frames.frame_of(*victim).map_or(is_write, |frame| self.histories[frame].is_dirty);
                evictions.push(Eviction {
                    key: self.names.get(*victim).to_string(),
                    reason: self.worded(reason),
                    was_dirty,
                });
            }
            self.frames.evict(*victim);
        }
        if !is_hit && self.log.declined.is_none() && self.log.evicted.iter().all(|&(victim, _)| victim != id)
        {
            let frame = self.frames.load(id);
            self.histories.resize(self.frames.pages.len(), History::default());
            self.histories[frame] = History { loaded: step, ..History::default() };
        }
        let frame = self.frames.frame_of(id);
        if let Some(history) = frame.map(|frame| &mut self.histories[frame]) {
            history.last_use = step;
            history.next_use =
                batch.next_uses.get(index).filter(|&&next| next != NEVER).map(|&next| next.into());
            history.is_dirty |= is_write;
        }
        let resident = |id: Id, history| Resident {
            key: self.names.get(id).to_string(),
            state: self.engine.describe(id, history),
        };
        self.log.wants_reasons.then(|| Step {
            step,
            key: self.names.get(id).to_string(),
            is_write,
            is_hit,
            evictions,
            declined: self.log.declined.as_ref().map(|reason| self.worded(reason)),
            frames: self
                .frames
                .pages
                .iter()
                .zip(&self.histories)
                .map(|(page, history)| page.map(|id| resident(id, history)))
                .collect(),
            frame,
            hand: self.engine.hand().and_then(|id| self.frames.frame_of(id)),
        })
    }

    fn worded(&self, reason: &Reason) -> String {
        let Some(Tie { others, rule }) = &reason.tie else { return reason.text.clone() };
        let mut others = others.clone();
        others.sort_unstable();
        others.dedup();
        let named: Vec<String> =
            others.iter().take(MAX_NAMED_IN_A_TIE).map(|&id| self.names.get(id).to_string()).collect();
        let more = (others.len() > named.len())
            .then(|| format!(" and {} more", grouped((others.len() - named.len()) as u64)));
        format!("{}; tied with {}{}, and {rule}", reason.text, named.join(", "), more.unwrap_or_default())
    }
}
