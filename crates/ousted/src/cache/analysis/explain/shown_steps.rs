//! Which steps and frames an explanation shows, within its limits on size and memory.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::explanation::{ExplainOptions, SetLayout};
use super::narrator::Narrator;
use super::step::Step;
use crate::base::{Error, Message, Result, Setting, counted, grouped, message};
use crate::cache::policy::StartingPage;
use crate::cache::replay::{Job, Recording};
use crate::cache::trace::TraceSummary;
use crate::cache::types::{ByteSize, Extent, Unit};
use crate::collections::{Id, Key, KeyNames};

/// The most steps times frames in the explanations of one run, and the steps shown when no range is given.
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

/// What one explanation may take, of the limits that all those of a run share.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    cells: u64,
    memory: u64,
}

impl Allowance {
    /// For the job's explanation, which is one of `count`.
    pub(crate) fn of(job: &Job, rows: u64, count: u64, recording: &Recording) -> Result<Self> {
        let narrator = narrator_memory(job, &recording.extent);
        // One step is always shown.
        let widest_step =
            rows.max(recording.extent.max_residents(job.capacity, job.unit)).min(1 << 40) * CELL_MEMORY;
        let room = recording.room_for(narrator + count * widest_step)? - narrator;
        Ok(Self { cells: MAX_CELLS / count, memory: room / count })
    }
}

pub(crate) fn narrator_memory(job: &Job, extent: &Extent) -> u64 {
    job.memory_for(extent) + extent.array(4) + extent.max_residents(job.capacity, job.unit) * FRAME_MEMORY
}

/// The most that the steps asked for can take.
pub(crate) fn steps_memory(job: &Job, shown: &ExplainOptions, extent: &Extent) -> u64 {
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

/// `None` unless the job's policy has `ways`.
pub(crate) fn sets_to_show(job: &Job, trace: &TraceSummary, names: &KeyNames) -> Option<SetLayout> {
    let ways = job.series.policy.ways()?;
    let count = job.capacity / ways;
    if job.capacity <= MAX_IDLE_FRAMES {
        return Some(SetLayout { count, ways, shown: (0..count).collect() });
    }
    let set_of = |id| if let Key::Number(page) = names.get(id) { Some(page % count) } else { None };
    let touched: BTreeSet<u64> = (0..trace.distinct_keys as Id).filter_map(set_of).collect();
    Some(SetLayout { count, ways, shown: touched.into_iter().collect() })
}

/// In bytes there is no set number, and frames are added as they fill.
pub(crate) fn frames_to_show(job: &Job, trace: &mut TraceSummary) -> u64 {
    let starting_ids = job.series.start.as_deref().map_or(0, StartingPage::id_bound);
    let keys = trace.distinct_keys.max(starting_ids as u64);
    match job.unit {
        Unit::Objects if job.capacity > MAX_IDLE_FRAMES.max(keys) => {
            trace.note(format!(
                "only the first {} can ever fill, so no others are shown",
                counted(keys, "frame")
            ));
            keys
        }
        Unit::Objects | Unit::Tokens => job.capacity,
        Unit::Bytes => 0,
    }
}

pub(crate) fn shown_range(
    asked: Option<RangeInclusive<u64>>,
    rows: u64,
    allowance: Allowance,
    trace: &mut TraceSummary,
) -> Result<RangeInclusive<u64>> {
    let Some(range) = asked else {
        let rows = if rows == 0 { trace.distinct_keys.min(DEFAULT_STEPS) } else { rows };
        let last = (allowance.cells / rows).clamp(1, DEFAULT_STEPS);
        if last < trace.requests {
            trace.note(Message::remark(message!(
                format!("only steps 1 to {last} are shown; "),
                Setting::Steps,
                " chooses others"
            )));
        }
        return Ok(1..=last);
    };
    if range.is_empty() || !(1..=trace.requests).contains(range.start()) {
        let cause = format!("the steps asked for are not among the trace's 1 to {}", trace.requests);
        let cure = message!("give ", Setting::Steps, " a range within those");
        return Err(Error::usage(cause, cure).in_file(&trace.path));
    }
    Ok(range)
}

/// The steps in `range`, each with at least `rows` frames.
pub(crate) fn narrate(
    recording: &Recording,
    mut narrator: Narrator<'_>,
    range: RangeInclusive<u64>,
    rows: u64,
    allowance: Allowance,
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
            if (cells > allowance.cells || memory > allowance.memory) && !steps.is_empty() {
                let memory_limit = (memory > allowance.memory).then(|| recording.options.budget().limit());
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
            Setting::MemoryLimit,
            format!(" of {}", ByteSize(limit))
        ),
        None => {
            format!("explanations are limited to {} steps times frames in all", grouped(MAX_CELLS)).into()
        }
    };
    Error::limit(
        cause,
        message!("show fewer, as with ", Setting::Steps.to(format!("{first}..{last_that_fits}"))),
    )
}
