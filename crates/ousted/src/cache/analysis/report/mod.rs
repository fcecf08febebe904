//! Everything that a report on one trace says.

pub(crate) mod findings;
pub(crate) mod recommendation;
pub(crate) mod timeline;

use super::curve::full_size::{FullSize, unavoidable_misses};
use super::curve::reference::{Reference, unit_of_axis};
use super::curve::refine::{curve_where_it_moves, fill_up};
use super::simulate::{Simulation, check_policies};
use super::size::Sizing;
use super::size::hints::MIN_LONG_TRACE;
use crate::base::{Error, Result};
use crate::cache::catalog::PolicySpec;
use crate::cache::replay::{Outcome, Recording, Series, check_request, resolve};
use crate::cache::trace::Trace;
use crate::cache::types::{AskedCapacity, Capacity, ReplayOptions, Share, Unit};
use findings::{Findings, findings};
use recommendation::{Aim, recommend};
use timeline::Period;

const USUAL_POINTS: u32 = 30;
/// With the recommended capacity, its half and its double.
const POINTS_ON_LONG_TRACE: u32 = 24;
/// Of these hit ratios, a report takes the highest few that can be reached.
const ROUND_TARGETS: [&str; 15] =
    ["1%", "2%", "5%", "10%", "20%", "30%", "40%", "50%", "60%", "70%", "80%", "90%", "95%", "99%", "99.9%"];
const TARGETS: usize = 3;
/// On a long trace, the search for a target stops within this share of the capacity, unless it can be exact.
const PRECISION_ON_LONG_TRACE: f64 = 0.01;
/// The timeline has at most this many periods, each of at least so many requests where the trace allows.
const MAX_PERIODS: u64 = 25;
const MIN_PERIOD: u64 = 5;

/// What [`report`] should work out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReportOptions {
    /// How many capacities to choose for the curves. The default, 0, means 30, or 24 in all on a long trace.
    /// The recommended capacity does not depend on them. It is added to them, with its half and its double.
    pub points: u32,
    /// The hit ratios to find a capacity for. If it is empty, they are three round ones that can be reached.
    /// Otherwise the recommendation is for the highest that can be.
    pub hit_ratios: Vec<Share>,
    /// What the chosen capacities count.
    pub unit: Unit,
    /// The capacities to simulate and to choose from, all in objects or all in bytes. If it is empty, they are chosen.
    pub capacities: Vec<AskedCapacity>,
    /// Unless it is [`Reference::Auto`], it takes the place of any bound among the policies.
    pub reference: Reference,
}

/// The answers to the usual questions about one trace.
///
/// A *long* trace has a million requests or more to simulate. To save time on one, only the
/// [featured](Findings::featured) policies get a timeline, and a search for hit ratios that were not asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Each policy's misses, at rising capacities.
    pub curves: Simulation,
    /// What they are measured against.
    pub reference: Reference,
    /// The recommendation, and its reasons.
    pub findings: Findings,
    /// The hit ratios that `sizing` is for.
    pub targets: Vec<Share>,
    /// The capacities that reach them.
    pub sizing: Sizing,
    /// For each row of the curves, its misses over the trace at the recommended capacity.
    pub timelines: Vec<Vec<Period>>,
}

/// Works out the curves, sizes and timeline of one trace, from one reading.
pub fn report(
    trace: Trace,
    policies: &[PolicySpec],
    wanted: &ReportOptions,
    options: &ReplayOptions,
) -> Result<Report> {
    let policies = &with_reference(policies, &wanted.reference);
    if policies.is_empty() {
        return Err(Error::usage("a report needs a policy", "give at least one"));
    }
    let unit = unit_of_axis(trace.start(), &wanted.capacities, wanted.unit)?;
    let given: Vec<Capacity> = wanted.capacities.iter().map(AskedCapacity::capacity).collect();
    // A request that cannot be served is refused before the trace is read.
    check_policies(&trace, policies, unit)?;

    let mut recording = Recording::for_policies(trace, policies, unit, options)?;
    let full = recording.full_size(policies, unit)?;
    recording.plan_for_many_questions(&Series::all(policies, &recording.summary), unit)?;
    let mut curves = curves_for_report(&mut recording, policies, &full, &given, wanted.points)?;
    let (requests, unavoidable) =
        (recording.window.requests, unavoidable_misses(&curves.results[0], &full.unbounded));
    let mut targets = wanted.hit_ratios.clone();
    // What a warm server could do with no limit is unknown, so the aim is otherwise to do as well as it does.
    if let Some(hits) = recording.summary.recorded_hit_ratio
        && curves.results[0].is_warm_estimate
        && targets.iter().all(|it| it.complement().of(requests) < unavoidable)
    {
        targets.push(format!("{}%", (hits * 100.0).floor()).parse()?);
    }
    let aim = Aim::new(&targets, requests, unavoidable, !given.is_empty());
    let choice = recommend(&mut recording, policies, &full, &mut curves, aim)?;
    if is_long(&recording) && given.is_empty() && wanted.points == 0 {
        curves = fill_up(&mut recording, &full, policies, curves, POINTS_ON_LONG_TRACE)?;
    }
    let findings = findings(&mut recording, &choice, &curves, &full)?;

    // Each policy has a row for each TTL.
    let (is_long, ttls) = (is_long(&recording), curves.rows().count() / policies.len());
    let is_detailed = |place: &usize| !is_long || findings.featured.iter().any(|row| row / ttls == *place);
    let detailed: Vec<PolicySpec> =
        (0..policies.len()).filter(is_detailed).map(|place| policies[place].clone()).collect();
    let (targets, sized) = match &wanted.hit_ratios[..] {
        [] => (reachable_targets(requests, unavoidable)?, &detailed),
        asked => (asked.to_vec(), policies),
    };
    let precision = if is_long { PRECISION_ON_LONG_TRACE } else { 0.0 };
    let sizing = recording.size_within(precision, sized, &targets, full)?;

    let mut of_detailed = timelines_at(&mut recording, &detailed, &findings.recommended)?.into_iter();
    let of_row =
        |row| if is_detailed(&(row / ttls)) { of_detailed.next().unwrap_or_default() } else { Vec::new() };
    let timelines = (0..curves.rows().count()).map(of_row).collect();
    Ok(Report { curves, reference: wanted.reference.clone(), findings, targets, sizing, timelines })
}

fn with_reference(policies: &[PolicySpec], reference: &Reference) -> Vec<PolicySpec> {
    let mut policies = policies.to_vec();
    if !matches!(reference, Reference::Auto) {
        policies.retain(|policy| !policy.is_bound());
    }
    if let Reference::Policy(policy) = reference
        && policies.iter().all(|other| other.short_name() != policy.short_name())
    {
        policies.push(policy.clone());
    }
    policies
}

/// The highest round hit ratios that a cache with no limit reaches.
fn reachable_targets(requests: u64, unavoidable_misses: u64) -> Result<Vec<Share>> {
    let mut targets = ROUND_TARGETS.into_iter().map(str::parse).collect::<Result<Vec<Share>>>()?;
    targets.retain(|target| unavoidable_misses <= target.complement().of(requests));
    Ok(targets.split_off(targets.len().saturating_sub(TARGETS)))
}

fn is_long(recording: &Recording) -> bool {
    recording.replayed_requests() >= MIN_LONG_TRACE
}

fn curves_for_report(
    recording: &mut Recording,
    policies: &[PolicySpec],
    full: &FullSize,
    given: &[Capacity],
    points: u32,
) -> Result<Simulation> {
    if given.is_empty() {
        let usual = if is_long(recording) { POINTS_ON_LONG_TRACE - 3 } else { USUAL_POINTS };
        return curve_where_it_moves(recording, full, policies, if points == 0 { usual } else { points });
    }
    let resolved = given.iter().map(|&capacity| Ok(resolve(capacity, policies, &recording.summary)?.0));
    let mut capacities = resolved.collect::<Result<Vec<u64>>>()?;
    capacities.sort_unstable();
    capacities.dedup();
    let simulations = Series::all(policies, &recording.summary).len() * capacities.len();
    check_request(policies, &recording.summary, full.unit, simulations as u64)?;
    recording.curve_at(full.clone(), policies, &capacities)
}

fn timelines_at(
    recording: &mut Recording,
    policies: &[PolicySpec],
    at: &Outcome,
) -> Result<Vec<Vec<Period>>> {
    let periods = (at.requests / MIN_PERIOD).clamp(2, MAX_PERIODS) as u32;
    recording.timeline(policies, Capacity::of(at.capacity, at.unit), periods)
}
