//! A replay step by step: what each frame held, and why each page went.

use std::ops::RangeInclusive;

use super::conventions::{Convention, compare_conventions};
use super::narrator::Narrator;
use super::simulate::jobs;
use super::step::Step;
use crate::cache::catalog::PolicySpec;
use crate::cache::model::{ByteSize, Capacity, Extent, ReplayOptions, Unit};
use crate::cache::replay::{Job, Outcome, Recording};
use crate::cache::trace::{BorrowedTrace, TraceSummary};
use crate::error::{Error, Result};
use crate::message::{message, setting};
use crate::words::grouped;

/// The most steps times frames in one explanation, and the steps shown when no range is given.
const MAX_CELLS: u64 = 2_000_000;
pub(crate) const DEFAULT_STEPS: u64 = 500;
/// What a cell takes besides its key, with room to show it in a grid, and a step's other parts in cells.
const CELL_MEMORY: u64 = 220;
const CELLS_PER_STEP: u64 = 4;
const USUAL_KEY_MEMORY: u64 = 64;
/// What the narrator keeps for each frame, in lists that grow by doubling.
const FRAME_MEMORY: u64 = 96;
/// Frames that can never fill are shown, unless there would be more than this many frames in all.
const MAX_IDLE_FRAMES: u64 = 1000;

/// What [`explain`] should show.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExplainOptions {
    /// The steps to show, from 1. The end may lie past the trace's. The default is the first 500.
    pub steps: Option<RangeInclusive<u64>>,
    /// Whether to count the faults under every convention, too.
    pub compares_conventions: bool,
    /// A count of faults to find the conventions for. It implies `compares_conventions`.
    pub answer: Option<u64>,
}

/// A replay, step by step.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// What was read.
    pub trace: TraceSummary,
    /// The result over the whole trace, whatever steps are shown.
    pub outcome: Outcome,
    /// What a [`Resident::state`](super::Resident::state) means.
    pub legend: String,
    /// The steps asked for.
    pub steps: Vec<Step>,
    /// Every convention, if they were asked for. The first is the policy as given, with every fault counted.
    pub conventions: Vec<Convention>,
    /// As in [`ExplainOptions::answer`].
    pub answer: Option<u64>,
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
    trace: BorrowedTrace<'_>,
    policy: &PolicySpec,
    capacity: Capacity,
    shown: &ExplainOptions,
    options: &ReplayOptions,
) -> Result<Explanation> {
    let options = &options.with_every_key();
    let early = only_job(policy, capacity, trace.start())?;
    let compares = shown.compares_conventions || shown.answer.is_some();
    let (mut recording, names) = Recording::with_names(trace, options, |extent| {
        let job = early.foreseen(capacity, extent);
        let others = if compares { policy.conventions().len() as u64 - 1 } else { 0 };
        narrator_memory(&job, extent) + others * job.memory_for(extent) + steps_memory(&job, shown, extent)
    })?;
    recording.find_window()?;
    let job = only_job(policy, capacity, &recording.summary)?;
    let mut outcome = recording.run(std::slice::from_ref(&job))?.remove(0);
    outcome.asked = Some(capacity.to_string().into());

    let mut trace = recording.summary.clone();
    let rows = frames_to_show(&job, &mut trace);
    let range = shown_range(shown.steps.clone(), rows, &mut trace)?;
    let narrator_memory = narrator_memory(&job, &recording.extent);
    // One step is always shown.
    let widest_step = rows.max(recording.extent.max_residents(job.capacity, job.unit)) * CELL_MEMORY;
    let room = recording.room_for(narrator_memory + widest_step)? - narrator_memory;
    let steps = narrate(&recording, Narrator::new(&job, &trace, names), range, rows, room)?;
    let conventions = if compares { compare_conventions(&recording, &job)? } else { Vec::new() };
    Ok(Explanation {
        trace,
        outcome,
        legend: policy.legend().into(),
        steps,
        conventions,
        answer: shown.answer,
    })
}

fn narrator_memory(job: &Job, extent: &Extent) -> u64 {
    job.memory_for(extent) + extent.array(4) + extent.max_residents(job.capacity, job.unit) * FRAME_MEMORY
}

/// The most that the steps asked for can take.
fn steps_memory(job: &Job, shown: &ExplainOptions, extent: &Extent) -> u64 {
    let (steps, last) = shown.steps.as_ref().map_or((DEFAULT_STEPS, DEFAULT_STEPS), |range| {
        (range.end().saturating_sub(*range.start()).saturating_add(1).min(MAX_CELLS), *range.end())
    });
    let residents = extent.max_residents(job.capacity, job.unit);
    let rows = if job.unit == Unit::Bytes {
        residents.min(last)
    } else {
        residents.max(job.capacity.min(MAX_IDLE_FRAMES))
    };
    let cells = (steps * rows).min(MAX_CELLS).max(residents);
    (cells + steps.min(cells) * CELLS_PER_STEP) * (CELL_MEMORY + USUAL_KEY_MEMORY)
}

fn only_job(policy: &PolicySpec, capacity: Capacity, trace: &TraceSummary) -> Result<Job> {
    if !policy.is_simulated() {
        let cause = format!(
            "{} is a bound on misses and not a policy, so it has no steps to show",
            policy.short_name()
        );
        return Err(Error::usage(
            cause,
            "choose a policy, or opt-size to see choices made with the future known",
        ));
    }
    let mut jobs = jobs(std::slice::from_ref(policy), &[capacity], trace)?;
    if jobs.len() > 1 {
        return Err(Error::usage(
            "an explanation is of one TTL",
            message!("give ", setting("ttl"), " one value"),
        ));
    }
    Ok(jobs.remove(0))
}

/// In bytes there is no set number, and frames are added as they fill.
fn frames_to_show(job: &Job, trace: &mut TraceSummary) -> u64 {
    let keys = trace.distinct_keys;
    match job.unit {
        Unit::Objects if job.capacity > MAX_IDLE_FRAMES.max(keys) => {
            trace.note(format!(
                "only the first {} frames can ever fill, so only they are shown",
                grouped(keys)
            ));
            keys
        }
        Unit::Objects => job.capacity,
        Unit::Bytes => 0,
    }
}

fn shown_range(
    asked: Option<RangeInclusive<u64>>,
    rows: u64,
    trace: &mut TraceSummary,
) -> Result<RangeInclusive<u64>> {
    let Some(range) = asked else {
        let rows = if rows == 0 { trace.distinct_keys.min(DEFAULT_STEPS) } else { rows };
        let last = (MAX_CELLS / rows).clamp(1, DEFAULT_STEPS);
        if last < trace.requests {
            trace.note(message!(
                format!("only steps 1 to {last} are shown; "),
                setting("steps"),
                " chooses others"
            ));
        }
        return Ok(1..=last);
    };
    if range.is_empty() || !(1..=trace.requests).contains(range.start()) {
        let cause = format!("the steps asked for are not among the trace's 1 to {}", trace.requests);
        let cure = message!("give ", setting("steps"), " a range within those");
        return Err(Error::usage(cause, cure).in_file(&trace.path));
    }
    Ok(range)
}

/// The steps in `range`, each with at least `rows` frames.
fn narrate(
    recording: &Recording,
    mut narrator: Narrator,
    range: RangeInclusive<u64>,
    rows: u64,
    room: u64,
) -> Result<Vec<Step>> {
    let (mut steps, mut cells, mut memory) = (Vec::new(), 0, 0);
    recording.for_each_batch(*range.end(), |batch| {
        for index in 0..batch.ids.len() {
            let number = batch.start + index as u64 + 1;
            let Some(step) = narrator.step(&batch, index, range.contains(&number)) else { continue };
            let new_cells = rows.max(step.frames.len() as u64);
            let text: u64 = step.frames.iter().flatten().map(|page| page.key.len() as u64).sum();
            cells += new_cells;
            memory += (new_cells + CELLS_PER_STEP) * CELL_MEMORY + 2 * text;
            if (cells > MAX_CELLS || memory > room) && !steps.is_empty() {
                let memory_limit = (memory > room).then(|| recording.options.budget().limit());
                return Err(too_many_steps(memory_limit, *range.start(), number - 1));
            }
            steps.push(step);
        }
        Ok(())
    })?;
    let rows = steps.last().map_or(0, |step| step.frames.len()).max(rows as usize);
    steps.iter_mut().for_each(|step| step.frames.resize(rows, None));
    Ok(steps)
}

fn too_many_steps(memory_limit: Option<u64>, first: u64, last_that_fits: u64) -> Error {
    let cause = match memory_limit {
        Some(limit) => message!(
            "so many steps would pass the ",
            setting("memory_limit"),
            format!(" of {}", ByteSize(limit))
        ),
        None => format!("an explanation is limited to {} steps times frames", grouped(MAX_CELLS)).into(),
    };
    Error::limit(
        cause,
        message!("show fewer, as with ", setting("steps").to(format!("{first}..{last_that_fits}"))),
    )
}
