//! The smallest capacity that reaches a hit ratio.

pub(crate) mod config;
pub(crate) mod hints;
pub(crate) mod json;
mod optimum;
pub(crate) mod search;
pub(crate) mod searches;

use super::curve::full_size::{FullSize, empty_size};
use super::simulate::caveats::{note_caveats, note_caveats_of_unbounded};
use crate::base::Result;
use crate::cache::catalog::PolicySpec;
use crate::cache::replay::{Outcome, Recording, Series};
use crate::cache::trace::TraceSummary;
use crate::cache::types::{Interval, Share, Ttl, Unit};
use search::Ladder;
use searches::{Goal, Searches};

/// The model of a server, or a sample, is no more exact than this share of a capacity, so a search stops there.
const ESTIMATE_PRECISION: f64 = 0.002;

/// The capacities that reach some hit ratios.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sizing {
    /// The hit ratio of an unbounded cache, under the TTL that does best.
    pub max_hit_ratio: f64,
    /// The misses on a key that was never stored.
    pub cold_misses: u64,
    /// The requests counted, or for a prefix cache their tokens.
    pub requests: u64,
    /// Policy by policy, within a policy TTL by TTL, and then target by target.
    pub results: Vec<Size>,
    /// What was read.
    pub trace: TraceSummary,
    /// Under the kv model, a cache that never evicts, for each TTL. Its capacity is the most that it held.
    pub unbounded: Vec<Outcome>,
    /// For a prefix cache, the optimum at each capacity that was found for a real policy.
    pub optimum: Vec<Outcome>,
    /// For a warm server, whose log shows no such cache, the largest one that it tells anything of.
    pub(crate) horizon: Option<Outcome>,
}

/// What one policy needs for one hit ratio.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Size {
    /// The policy.
    pub policy: PolicySpec,
    /// The hit ratio asked for.
    pub target: Share,
    /// What the capacity counts.
    pub unit: Unit,
    /// The result at the smallest capacity that was found to reach the target. `None` if none can.
    pub outcome: Option<Outcome>,
    /// Whether every smaller capacity is proved to fall short, as for LRU and OPT in objects under the page model.
    /// Otherwise those of a 200-point curve were searched.
    pub is_exact: bool,
    /// The TTL that was tried in place of the trace's own.
    pub ttl: Option<Ttl>,
    /// The capacity in bytes, if it is in bytes, or in frames or tokens of a known size.
    pub capacity_bytes: Option<u64>,
    /// With a sample or a warm server, the lower end of the capacity's interval. `None` if the target is surely out of reach.
    pub capacity_low: Option<u64>,
    /// The upper end. `None` if the target may be out of reach.
    pub capacity_high: Option<u64>,
}

impl Recording {
    /// For each policy and each target, the smallest capacity that reaches that hit ratio.
    ///
    /// Under the page model, LRU in objects takes one pass. Anything else takes about 20 simulations for each target,
    /// and up to 200 more on a trace of at most 200,000 requests.
    pub fn size(&mut self, policies: &[PolicySpec], targets: &[Share], unit: Unit) -> Result<Sizing> {
        let full = self.full_size(policies, unit)?;
        self.size_within(0.0, policies, targets, full)
    }

    /// As `size`. A search that cannot be exact stops within the share `precision` of a capacity that falls short.
    pub(super) fn size_within(
        &mut self,
        precision: f64,
        policies: &[PolicySpec],
        targets: &[Share],
        full: FullSize,
    ) -> Result<Sizing> {
        let max_misses: Vec<u64> =
            targets.iter().map(|it| it.complement().of(self.window.requests)).collect();
        let mut all = self.searches(precision, policies, &max_misses, &full);
        self.find_hints(&mut all, &full)?;
        self.sizing(all, targets, full)
    }

    /// Each has a goal for each of `max_misses`. With a sample, two more follow each, for the ends of its interval.
    pub(super) fn searches(
        &self,
        precision: f64,
        policies: &[PolicySpec],
        max_misses: &[u64],
        full: &FullSize,
    ) -> Vec<Searches> {
        let is_sampled = self.summary.sample.is_some();
        let is_warm = self.summary.is_warm() && policies.iter().any(PolicySpec::is_server);
        let at_low: fn(&Outcome) -> u64 = |outcome| misses_at(outcome, |interval| interval.low);
        let at_high: fn(&Outcome) -> u64 = |outcome| misses_at(outcome, |interval| interval.high);
        let measures = &[None, Some(at_low), Some(at_high)][..if is_sampled || is_warm { 3 } else { 1 }];
        let goals = |&max_misses: &u64| {
            measures.iter().map(move |&misses_of| Goal { max_misses, misses_of, hint: None })
        };
        let rungs = self.rungs(policies, full);
        let grid = self.first_capacities(empty_size(policies, &self.summary), full.capacity);
        let searches = |series: Series| {
            let unbounded = full.unbounded.iter().find(|outcome| outcome.ttl == series.ttl());
            let is_estimate = is_sampled || series.policy.is_approximate();
            let (ladder, precision) = if series.is_stack_algorithm(full.unit) {
                (Ladder::default(), 0.0)
            } else {
                let ladder = Ladder {
                    rungs: rungs.clone(),
                    tries_every_rung: self.is_short() && !is_estimate,
                    is_erratic: !series.policy.scales_down() && !is_estimate,
                };
                (ladder, if is_estimate { precision.max(ESTIMATE_PRECISION) } else { precision })
            };
            Searches {
                goals: max_misses.iter().flat_map(goals).collect(),
                grid: grid.clone(),
                ladder,
                precision,
                requests: self.window.requests,
                unavoidable_misses: unbounded.map_or(self.window.cold_misses, |outcome| outcome.misses),
                outcomes: Default::default(),
                series,
            }
        };
        Series::all(policies, &self.summary).into_iter().map(searches).collect()
    }

    fn sizing(&mut self, mut all: Vec<Searches>, targets: &[Share], full: FullSize) -> Result<Sizing> {
        let FullSize { unit, mut unbounded, .. } = full;
        self.finish_searches(&mut all, unit)?;
        let mut results = Vec::new();
        for searches in &all {
            let (series, found) = (&searches.series, searches.found());
            for (&target, found) in
                targets.iter().zip(found.chunks((found.len() / targets.len().max(1)).max(1)))
            {
                let settable = |outcome: &Outcome| series.policy.settable(outcome.capacity);
                let capacity = |goal: usize| found.get(goal).copied().flatten().map(settable);
                let is_shown = self.summary.sample.is_some() || series.policy.is_server();
                results.push(Size {
                    policy: series.policy.clone(),
                    target,
                    unit,
                    outcome: found[0].map(|it| Outcome { capacity: settable(it), ..it.clone() }),
                    is_exact: series.is_stack_algorithm(unit),
                    ttl: series.ttl(),
                    capacity_bytes: capacity(0).and_then(|it| self.summary.capacity_in_bytes(it, unit)),
                    // Misses can rise with capacity, so the three searches need not end in order.
                    capacity_low: capacity(1)
                        .filter(|_| is_shown)
                        .map(|low| low.min(capacity(0).unwrap_or(low))),
                    capacity_high: capacity(2)
                        .filter(|_| is_shown)
                        .zip(capacity(0))
                        .map(|(high, middle)| high.max(middle)),
                });
            }
        }
        let requests = self.window.requests;
        let fewest_misses = unbounded.iter().map(|it| it.misses).min().unwrap_or(self.window.cold_misses);
        let mut trace = self.summary.clone();
        note_caveats(&mut trace, results.iter().filter_map(|size| size.outcome.as_ref()));
        if results.iter().all(|size| size.outcome.is_none()) {
            note_caveats_of_unbounded(&mut trace, &unbounded);
        }
        let horizon = unbounded.extract_if(.., |it| it.is_warm_estimate).min_by_key(|it| it.misses);
        if trace.sample.is_some() || horizon.is_some() {
            trace.estimated.extend(["capacity", "capacity_bytes", "max_hit_ratio"]);
        }
        Ok(Sizing {
            max_hit_ratio: requests.saturating_sub(fewest_misses) as f64 / requests as f64,
            cold_misses: unbounded.first().map_or(self.window.cold_misses, |it| it.cold_misses),
            requests,
            results,
            trace,
            unbounded,
            optimum: Vec::new(),
            horizon,
        })
    }
}

fn misses_at(outcome: &Outcome, end: fn(Interval) -> f64) -> u64 {
    outcome
        .miss_ratio_interval
        .map_or(outcome.misses, |interval| (end(interval) * outcome.requests as f64) as u64)
}
