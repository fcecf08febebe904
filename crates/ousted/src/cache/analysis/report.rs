//! Everything that a report on one trace says.

use super::curve::Points;
use super::simulate::Simulation;
use super::sizing::Sizing;
use super::timeline::Period;
use crate::cache::catalog::PolicySpec;
use crate::cache::model::{Capacity, ReplayOptions, Share, Unit};
use crate::cache::replay::{Outcome, Recording};
use crate::cache::trace::BorrowedTrace;
use crate::error::{Error, Result};
use crate::words::percent;

/// The timeline has at most this many periods, each of at least so many requests where the trace allows.
const MAX_PERIODS: u64 = 25;
const MIN_PERIOD: u64 = 5;
/// Memory has stopped helping once this share of all that it can gain is left.
const LITTLE_LEFT: f64 = 0.02;

/// What [`report`] should work out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReportOptions {
    /// How many capacities the curves have. The default is 30.
    pub points: u32,
    /// The hit ratios to find a capacity for. If it is empty, they are 50%, 80%, 90% and 99%.
    pub hit_ratios: Vec<Share>,
    /// What capacities count.
    pub unit: Unit,
}

impl Default for ReportOptions {
    fn default() -> Self {
        Self { points: 30, hit_ratios: Vec::new(), unit: Unit::Objects }
    }
}

/// The answers to the usual questions about one trace.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Each policy's misses against capacity.
    pub curves: Simulation,
    /// What those curves say.
    pub findings: Findings,
    /// The capacities that reach the hit ratios.
    pub sizing: Sizing,
    /// For each row of the curves, its misses over the trace at the capacity of [`Findings::middle`].
    pub timelines: Vec<Vec<Period>>,
}

/// What curves say, in the terms of someone who buys memory. Each outcome is of the real policy that has the
/// fewest misses over all capacities.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// The last point before a quarter of what memory can gain has been gained.
    pub start: Outcome,
    /// The first point that has half of it.
    pub middle: Outcome,
    /// The first point that has nearly all of it.
    pub enough: Outcome,
    /// All that in a sentence.
    pub summary: String,
}

/// Works out the curves, sizes and timeline of one trace, from one reading.
pub fn report(
    trace: BorrowedTrace<'_>,
    policies: &[PolicySpec],
    wanted: &ReportOptions,
    options: &ReplayOptions,
) -> Result<Report> {
    let mut recording = Recording::for_policies(trace, policies, wanted.unit, options)?;
    let full = recording.full_size(policies, wanted.unit)?;
    let curves = recording.curve_up_to(full.clone(), policies, Points::Grid(wanted.points))?;
    let findings = Findings::of(&curves)?;

    let usual_targets =
        ["50%", "80%", "90%", "99%"].into_iter().map(str::parse).collect::<Result<Vec<Share>>>()?;
    let targets = if wanted.hit_ratios.is_empty() { &usual_targets } else { &wanted.hit_ratios };
    let sizing = recording.size_beside(&curves, policies, targets, full)?;

    let Outcome { capacity, unit, requests, .. } = findings.middle;
    let capacity = if unit == Unit::Bytes { Capacity::Bytes(capacity) } else { Capacity::Objects(capacity) };
    let periods = (requests / MIN_PERIOD).clamp(2, MAX_PERIODS) as u32;
    let timelines = recording.timeline_by_clock(policies, capacity, periods)?;
    Ok(Report { curves, findings, sizing, timelines })
}

impl Findings {
    fn of(curves: &Simulation) -> Result<Self> {
        let rivals: Vec<&[Outcome]> = curves.rows().filter(|row| !row[0].policy.is_bound()).collect();
        let total_misses = |row: &&[Outcome]| row.iter().map(|it| u128::from(it.misses)).sum::<u128>();
        let best = rivals.iter().copied().min_by_key(total_misses).or(curves.rows().next());
        let best = best.ok_or_else(|| {
            Error::usage("a report needs a policy and a point", "give at least one of each")
        })?;

        let fewest = best.iter().map(|it| it.misses).min().unwrap_or(0);
        let first_with_left = |share: f64| {
            let allowed = share * (best[0].misses - fewest) as f64;
            best.iter().position(|it| (it.misses - fewest) as f64 <= allowed).unwrap_or(0)
        };
        let start = &best[first_with_left(0.75).saturating_sub(1)];
        let enough = &best[first_with_left(LITTLE_LEFT)];
        let caveat = curves.trace.sample.map_or(String::new(), |share| {
            format!(" All figures are estimates, from a sample of {share} of the keys.")
        });
        Ok(Self {
            start: start.clone(),
            middle: best[first_with_left(0.5)].clone(),
            enough: enough.clone(),
            summary: format!(
                "{}: {}.{caveat}",
                verdict(best, &rivals),
                what_memory_buys(start, enough, curves)
            ),
        })
    }
}

fn verdict(best: &[Outcome], rivals: &[&[Outcome]]) -> String {
    let is_level = |row: &[Outcome]| row.iter().zip(best).all(|(one, other)| one.misses == other.misses);
    let (name, level) = (best[0].label(), rivals.iter().filter(|row| is_level(row)).count());
    match rivals.len() {
        0 | 1 => format!("With {name}"),
        all if all == level => "Every policy does equally well".into(),
        _ if level == 1 => format!("The best policy overall is {name}"),
        _ => format!("The best policy overall is {name}, level with {} more", level - 1),
    }
}

fn what_memory_buys(start: &Outcome, enough: &Outcome, curves: &Simulation) -> String {
    let at = |it: &Outcome| curves.trace.capacity_in_words(it.capacity, it.unit);
    let (from, to) = (percent(start.miss_ratio()), percent(enough.miss_ratio()));
    let (floor, why) = match curves.unbounded.iter().find(|it| it.ttl == start.ttl) {
        Some(unbounded) => (percent(unbounded.miss_ratio()), "miss even in a cache that never evicts"),
        None => (
            percent(start.cold_misses as f64 / start.requests as f64),
            "are first requests that no cache avoids",
        ),
    };
    if from == to {
        return format!(
            "more memory buys nothing, as {from} of requests miss at {} and {floor} would with no limit",
            at(start)
        );
    }
    format!(
        "growing the cache from {} to {} cuts misses from {from} to {to} of requests, and there it stops helping, as {floor} {why}",
        at(start),
        at(enough)
    )
}
