//! Miss ratio against capacity.

pub(crate) mod full_size;
pub(crate) mod grid;
pub(crate) mod reference;
pub(crate) mod refine;

use std::str::FromStr;

use super::simulate::Simulation;
use crate::base::{Error, Result, Setting, grouped, message, quote};
use crate::cache::catalog::PolicySpec;
use crate::cache::engine::{LruCurve, LruStack};
use crate::cache::replay::{
    Job, MIN_SAMPLED_OBJECTS, Outcome, Recording, Series, Streaming, Window, check_request,
};
use crate::cache::trace::{Trace, TraceSummary};
use crate::cache::types::{Extent, ReplayOptions, Unit};
use full_size::{FullSize, empty_size, unit_of_run};
use grid::{doubling_sets, log_grid};

/// The most points on a curve that needs no simulation for each.
const MAX_POINTS: u64 = 100_000_000;
/// What a point takes, with room to show it in a table.
const POINT_MEMORY: u64 = 320;

/// The capacities that a curve is worked out at. It parses from a number or `all`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Points {
    /// This many, evenly spaced on a log scale up to the size that never evicts. Fewer if there are fewer keys.
    Grid(u32),
    /// Every capacity in objects from 1 to the number of distinct keys.
    All,
}

impl FromStr for Points {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(count @ 1..) => Ok(Self::Grid(count)),
            _ if text.eq_ignore_ascii_case("all") => Ok(Self::All),
            _ => Err(Error::usage(
                format!("{} is not a number of points", quote(text)),
                "give a number from 1, or all",
            )),
        }
    }
}

/// What a curve is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    pub(crate) policies: &'a [PolicySpec],
    pub(crate) points: Points,
    pub(crate) unit: Unit,
    pub(crate) options: &'a ReplayOptions,
}

impl Plan<'_> {
    /// Checks the request, and gives its capacities. Before the trace is read, it checks what it can.
    pub(crate) fn capacities(self, trace: &TraceSummary, full_size: u64) -> Result<Vec<u64>> {
        let (high, count) = match (self.points, self.unit) {
            (Points::Grid(count), _) => (full_size, full_size.min(count.into())),
            (Points::All, Unit::Objects) => (trace.distinct_keys, trace.distinct_keys),
            (Points::All, unit) => {
                let cure = message!("give ", Setting::Points, " a number");
                return Err(Error::usage(format!("every capacity in {unit} is too many"), cure));
            }
        };
        if self.policies.iter().any(|it| it.ways().is_some()) {
            let least = PolicySpec::least_frames(self.policies);
            let grid = if self.points == Points::All {
                self.check(trace, count.div_ceil(least))?;
                (1..=high.div_ceil(least)).map(|sets| sets * least).collect()
            } else {
                let all = doubling_sets(self.policies, high);
                all[all.len().saturating_sub(count as usize)..].to_vec()
            };
            return self.check(trace, grid.len() as u64).and(Ok(grid));
        }
        self.check(trace, count)?;
        Ok(self.grid(trace, high, count))
    }

    /// `count` capacities, of which the last is `high`.
    pub(crate) fn grid(self, trace: &TraceSummary, high: u64, count: u64) -> Vec<u64> {
        if count == high {
            return (1..=high).collect();
        }
        // A server must have room for its longest prompt.
        let for_prompts = trace.longest_prompt.min(high / 16).next_power_of_two();
        if self.unit == Unit::Tokens && for_prompts + count <= high {
            return log_grid(for_prompts, high, count);
        }
        let empty = empty_size(self.policies, trace);
        if empty > 0 && empty + count < high {
            // A server's keys get only what is left beyond its own needs.
            let low = (empty + (high - empty) / 100).min(high + 1 - count);
            return log_grid(low, high, count);
        }
        // Below one average object, or a ten-thousandth of the keys, a curve is flat and would waste its points.
        let low = (high / trace.distinct_keys.clamp(1, 10_000)).clamp(1, high + 1 - count);
        if let Some(share) = trace.sample {
            let mean_weight = high as f64 / trace.distinct_keys.max(1) as f64;
            let trusted = (MIN_SAMPLED_OBJECTS as f64 / share.ratio() * mean_weight).ceil() as u64;
            if trusted > low && trusted.saturating_mul(2).max(trusted.saturating_add(count)) < high {
                return log_grid(trusted, high, count);
            }
        }
        let round_low = if self.unit == Unit::Objects { 10u64.pow(low.ilog10()) } else { 1 << low.ilog2() };
        log_grid(round_low, high, count)
    }

    fn check(self, trace: &TraceSummary, capacities: u64) -> Result<()> {
        let series = Series::all(self.policies, trace);
        let simulated = series.iter().filter(|series| !series.has_one_pass(self.unit)).count() as u64;
        check_request(self.policies, trace, self.unit, simulated * capacities)?;
        let (points, fewer) = (capacities * series.len() as u64, message!("give fewer ", Setting::Points));
        if points > MAX_POINTS {
            return Err(Error::limit(format!("a curve is limited to {} points", grouped(MAX_POINTS)), fewer));
        }
        Ok(())
    }

    /// What the points of so many series take.
    fn points_memory(self, series: usize, extent: &Extent) -> u64 {
        let capacities = match self.points {
            Points::Grid(count) if self.unit != Unit::Objects => count.into(),
            Points::Grid(count) => extent.keys.min(count.into()),
            Points::All => extent.keys,
        };
        // Too many points have a refusal of their own.
        (capacities * series as u64).min(MAX_POINTS) * POINT_MEMORY
    }

    /// Stores the trace, with room foreseen for these curves, and for those of `more` policies.
    pub(crate) fn record(self, trace: Trace, more: &[PolicySpec]) -> Result<Recording> {
        let policies = [self.policies, more].concat();
        let mut all = Series::all(&policies, trace.start());
        let count = all.len();
        all.retain(|series| !series.has_one_pass(self.unit));
        Recording::with_room_for(trace.for_policies(&policies), self.options, |extent| {
            let simulation = Series::max_memory(&all, u64::MAX, self.unit, extent);
            simulation.max(LruStack::memory_for(extent)) + self.points_memory(count, extent)
        })
    }
}

fn from_one_pass(
    lru: &LruCurve,
    series: &Series,
    capacities: &[u64],
    window: &Window,
) -> impl Iterator<Item = Outcome> {
    capacities
        .iter()
        .map(move |&capacity| series.at(capacity, Unit::Objects).outcome(lru.at(capacity), window))
}

/// Each policy's misses at a range of capacities chosen from the trace.
///
/// Under the page model, LRU in objects takes one pass, whatever the number of points, at O(log keys) a request. Alone, it
/// streams. Any other policy is simulated at each point.
///
/// ```
/// use ousted::cache::{Points, ReplayOptions, Trace, TraceOptions, Unit, curve};
///
/// let trace = Trace::from_refs("1 2 3 4 1 2 5 1 2 3 4 5", &TraceOptions::default())?;
/// let run = curve(trace, &["fifo".parse()?], Points::All, Unit::Objects, &ReplayOptions::default())?;
/// let (smaller, larger) = run.anomalies().next().unwrap();
/// assert_eq!((smaller.capacity, smaller.misses, larger.capacity, larger.misses), (3, 9, 4, 10));
/// # Ok::<(), ousted::Error>(())
/// ```
pub fn curve(
    trace: Trace,
    policies: &[PolicySpec],
    points: Points,
    unit: Unit,
    options: &ReplayOptions,
) -> Result<Simulation> {
    let plan = Plan { policies, points, unit: unit_of_run(trace.start(), unit)?, options };
    plan.capacities(trace.start(), 1)?;
    let all = Series::all(policies, trace.start());
    let trace = trace.for_policies(policies);
    if let Some(streaming) = Streaming::of_curve(&all, plan.unit, options) {
        let (summary, window, lru) = streaming.lru_curve(trace, |extent| plan.points_memory(1, extent))?;
        let capacities = plan.capacities(&summary, summary.distinct_keys)?;
        let results = from_one_pass(&lru, &all[0], &capacities, &window).collect();
        return Ok(Simulation::new(summary, results, capacities.len(), Vec::new()));
    }
    plan.record(trace, &[])?.curve(policies, points, unit)
}

impl Recording {
    /// As [`curve`], on the stored trace.
    pub fn curve(&mut self, policies: &[PolicySpec], points: Points, unit: Unit) -> Result<Simulation> {
        let full = self.full_size(policies, unit)?;
        let plan = Plan { policies, points, unit: full.unit, options: &self.options };
        let capacities = plan.capacities(&self.summary, full.capacity)?;
        self.curve_at(full, policies, &capacities)
    }

    pub(crate) fn curve_at(
        &mut self,
        full: FullSize,
        policies: &[PolicySpec],
        capacities: &[u64],
    ) -> Result<Simulation> {
        let results = self.results_at(&Series::all(policies, &self.summary), capacities, full.unit)?;
        Ok(Simulation::new(self.summary.clone(), results, capacities.len(), full.unbounded))
    }

    /// Series by series, and within a series in the order of the capacities.
    pub(crate) fn results_at(
        &mut self,
        all_series: &[Series],
        capacities: &[u64],
        unit: Unit,
    ) -> Result<Vec<Outcome>> {
        let points_memory = (capacities.len() * all_series.len()) as u64 * POINT_MEMORY;
        let fewer = message!("give fewer ", Setting::Points);
        self.room_for(points_memory + LruCurve::memory_for(&self.extent))
            .map_err(|error| error.or_else(fewer))?;

        let to_simulate = all_series.iter().filter(|series| !series.has_one_pass(unit));
        let jobs: Vec<Job> = to_simulate
            .flat_map(|series| capacities.iter().map(|&capacity| series.at(capacity, unit)))
            .collect();
        let (mut simulated, mut results) = (self.run(&jobs)?.into_iter(), Vec::new());
        for series in all_series {
            if series.has_one_pass(unit) {
                results.extend(from_one_pass(&*self.lru_curve()?, series, capacities, &self.window));
            } else {
                results.extend(simulated.by_ref().take(capacities.len()));
            }
        }
        Ok(results)
    }
}
