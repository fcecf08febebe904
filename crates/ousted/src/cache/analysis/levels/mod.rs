//! A trace through a chain of caches: a processor's levels, memory over flash, or an edge over a shield.

mod chain;
pub(crate) mod results;
pub(crate) mod spec;
#[cfg(test)]
mod tests;

use crate::base::{Error, Result, Setting, counted, message};
use crate::cache::engine::levels::{Level, LevelCounts, LevelRules, Origin, Touch};
use crate::cache::replay::{Job, Series, resolve};
use crate::cache::trace::{Demand, Streamed, Trace, TraceSummary};
use crate::cache::types::{ByteSize, Cost, Extent, ReplayOptions, Unit};
use chain::Chain;
use results::{Hierarchy, LevelOutcome};
use spec::{Holds, LevelSpec, Tool};

const USUAL_LINE: u64 = 64;
/// A miss is a request for each line below that it covers, so this bounds the work.
const MAX_PAGES_PER_LINE: u64 = 1024;

/// A level, once the trace has given its line and its capacity a meaning.
struct Planned<'a> {
    spec: &'a LevelSpec,
    job: Job,
    line: Option<u64>,
    pages_per_line: u64,
}

/// `page_size` is the line of a level that gives none, if the user chose one. The trace must have been opened with
/// a page size if a level has a line, and under the page model.
pub(crate) fn levels(
    trace: Trace,
    specs: &[LevelSpec],
    page_size: Option<u64>,
    tool: Option<Tool>,
    miss_time: Option<Cost>,
    options: &ReplayOptions,
) -> Result<Hierarchy> {
    check_times(specs, miss_time)?;
    let start = trace.start();
    let usual_line = page_size.or(if start.is_of_addresses() { Some(USUAL_LINE) } else { start.page_size });
    let lines: Vec<Option<u64>> = specs.iter().map(|spec| spec.line.or(usual_line)).collect();
    let joins_pages = tool.is_some() || lines.iter().any(|line| *line != lines[0]);
    if joins_pages && start.address_base.is_none() {
        let what =
            if tool.is_some() { Setting::Convention.into() } else { message!("a second size of line") };
        let cure =
            message!("leave it out; or if the keys are addresses, give ", Setting::AddressBase, " 10 or 16");
        return Err(Error::usage(message!(what, " needs a trace of addresses"), cure).in_file(&start.path));
    }
    let mut trace = match lines.iter().flatten().min() {
        Some(&least) => trace.in_pages_of(least),
        None => trace,
    };
    let plans = specs.iter().zip(lines).map(|(spec, line)| plan(spec, line, trace.start()));
    let plans = plans.collect::<Result<Vec<_>>>()?;
    trace = trace.with_accesses().for_sets(specs.iter().any(|spec| spec.policy.ways().is_some()));
    if joins_pages {
        trace = trace.with_numbers_for("line");
    }

    let looks_ahead = specs.iter().any(|spec| spec.policy.looks_ahead());
    let start =
        || Chain::new(plans.iter().map(|it| it.level(tool)).collect(), tool, joins_pages, looks_ahead);
    let memory = |reading, extent: &Extent| reading + memory_for(&plans, extent, looks_ahead);
    let (Streamed { mut summary, .. }, mut chain) =
        trace.stream(&options.with_every_key(), Demand::of_every_key(&memory), start)?;
    chain.serve_waiting();

    let levels: Vec<LevelOutcome> =
        plans.iter().zip(&chain.levels).map(|(plan, it)| plan.outcome(it.counts)).collect();
    if let Some(idle) = levels.iter().position(|it| it.holds == Holds::Code && it.requests() == 0) {
        let why = if tool == Some(Tool::Cachelab) {
            "the cache lab skips fetches"
        } else {
            "the trace has no fetches"
        };
        summary.note(format!("{why}, so level {}, which holds only code, had no requests", idle + 1));
    }
    if let unheld @ 1.. = chain.left_over[Origin::Trace as usize] {
        summary.note(format!("passed over {} of a kind that no level holds", counted(unheld, "request")));
    }
    Ok(Hierarchy { trace: summary, levels, miss_time, misses: chain.left_over[Origin::Miss as usize] })
}

fn check_times(specs: &[LevelSpec], miss_time: Option<Cost>) -> Result<()> {
    let times = || specs.iter().map(|spec| spec.time).chain([miss_time]);
    let cause = if times().all(|time| time.is_none()) {
        return Ok(());
    } else if times().any(|time| time.is_none()) {
        "the mean access time needs the time of each level, and of a miss in all of them"
    } else if Cost::weighted(times().flatten().map(|time| (time, 1.0))).is_none() {
        "some times are in cycles, and some are not"
    } else {
        return Ok(());
    };
    Err(Error::usage(
        cause,
        message!("give each level one, as in time=4cycles, and ", Setting::MissTime.to("200cycles")),
    ))
}

fn plan<'a>(spec: &'a LevelSpec, line: Option<u64>, trace: &TraceSummary) -> Result<Planned<'a>> {
    let (size, least) = line.zip(trace.page_size).unwrap_or((1, 1));
    if !size.is_multiple_of(least) || size / least > MAX_PAGES_PER_LINE {
        let cause = format!("lines of {} and of {} do not fit together", ByteSize(least), ByteSize(size));
        let cure = format!(
            "make each a multiple of the smallest, up to {MAX_PAGES_PER_LINE} times, as with line=32B and line=64B"
        );
        return Err(Error::usage(cause, cure));
    }
    let (policy, trace) =
        (std::slice::from_ref(&spec.policy), &TraceSummary { page_size: line, ..trace.clone() });
    let (capacity, unit) = resolve(spec.capacity, policy, trace)?;
    spec.policy.check_serves(unit)?;
    Ok(Planned {
        spec,
        job: Series::all(policy, trace)[0].at(capacity, unit),
        line,
        pages_per_line: size / least,
    })
}

fn memory_for(plans: &[Planned<'_>], extent: &Extent, looks_ahead: bool) -> u64 {
    let (mut memory, mut widest, mut most_lines) = (16 * extent.keys, 1, 1);
    for Planned { spec, job, pages_per_line, .. } in plans {
        widest = widest.max(*pages_per_line);
        let lines_per_key = widest.div_ceil(*pages_per_line);
        most_lines = most_lines.max(lines_per_key);
        let own = &Extent { keys: extent.keys * lines_per_key, ..*extent };
        let sets = if spec.policy.needs_sets() { 0 } else { spec.policy.sets_memory(job.capacity, own) };
        memory += job.memory_for(own) + sets + Level::MEMORY_PER_LINE * own.keys;
    }
    // Two lists that grow by doubling hold what a level is given and what it hands on, which may be twice as much.
    let per_request = 6 * size_of::<Touch>() as u64 * most_lines;
    memory + if looks_ahead { per_request * extent.requests } else { 0 }
}

impl Planned<'_> {
    fn level(&self, tool: Option<Tool>) -> Level {
        let LevelSpec { policy, holds, .. } = self.spec;
        let rules = LevelRules {
            holds: [*holds != Holds::Data, *holds != Holds::Code, *holds != Holds::Code],
            pages_per_line: self.pages_per_line,
            is_in_bytes: self.job.unit == Unit::Bytes,
            looks_ahead: policy.looks_ahead(),
            counts_records: tool == Some(Tool::Cachegrind),
        };
        Level::new(rules, policy.sets(self.job.capacity, self.job.unit))
    }

    fn outcome(&self, counts: LevelCounts) -> LevelOutcome {
        let LevelSpec { policy, holds, time, .. } = self.spec.clone();
        LevelOutcome {
            policy,
            capacity: self.job.capacity,
            unit: self.job.unit,
            line: self.line,
            holds,
            time,
            counts,
        }
    }
}
