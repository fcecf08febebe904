//! The smallest capacity that reaches a hit ratio.

use std::collections::{BTreeMap, BTreeSet};

use super::caveats::note_caveats;
use super::full_size::{FullSize, empty_size};
use super::grid::log_grid;
use super::search::{NeedsMissesAt, Search};
use crate::cache::catalog::PolicySpec;
use crate::cache::engine::LruCurve;
use crate::cache::model::{Share, Ttl, Unit};
use crate::cache::replay::{Job, Outcome, Recording, Series};
use crate::cache::trace::TraceSummary;
use crate::error::Result;

/// Every capacity is tried up to this many of them, and this many capacities times requests.
const MAX_EXHAUSTIVE_CAPACITIES: u64 = 1000;
const MAX_EXHAUSTIVE_WORK: u64 = 4_000_000;

/// The model of Redis is no more exact than this share of a capacity, so a search stops there.
const REDIS_PRECISION: f64 = 0.002;

/// The capacities that reach some hit ratios.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sizing {
    /// The hit ratio of an unbounded cache, under the TTL that does best.
    pub max_hit_ratio: f64,
    /// The misses on a key that was never stored.
    pub cold_misses: u64,
    /// The requests counted.
    pub requests: u64,
    /// Policy by policy, within a policy TTL by TTL, and then target by target.
    pub results: Vec<Size>,
    /// What was read.
    pub trace: TraceSummary,
    /// Under the kv model, a cache that never evicts, for each TTL. Its capacity is the most that it held.
    pub unbounded: Vec<Outcome>,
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
    /// The result at a capacity that reaches the target while one less does not, or for Redis's policies 0.2% less.
    /// `None` if none can.
    pub outcome: Option<Outcome>,
    /// Whether no smaller capacity can reach the target. That is sure only for LRU and OPT in objects, under the
    /// page model, where their misses never rise with capacity.
    pub is_exact: bool,
    /// The TTL that was tried in place of the trace's own.
    pub ttl: Option<Ttl>,
    /// The capacity in bytes, if it is in bytes or in frames of a known size.
    pub capacity_bytes: Option<u64>,
}

/// One policy's simulations so far. Every target draws on them.
struct Tried {
    series: Series,
    /// What an unbounded cache misses. A target that needs fewer is out of reach.
    unavoidable_misses: u64,
    misses: BTreeMap<u64, u64>,
    outcomes: BTreeMap<u64, Outcome>,
}

impl Tried {
    fn search(&self, grid: &[u64], max_misses: u64) -> Result<Option<u64>, NeedsMissesAt> {
        if max_misses < self.unavoidable_misses {
            return Ok(None);
        }
        let precision = if self.series.policy.is_redis() { REDIS_PRECISION } else { 0.0 };
        Search { grid, max_misses, known: &self.misses, precision }.run()
    }

    fn add(&mut self, outcome: Outcome) {
        self.misses.insert(outcome.capacity, outcome.misses);
        self.outcomes.insert(outcome.capacity, outcome);
    }
}

impl Recording {
    /// For each policy and each target, the smallest capacity that reaches that hit ratio.
    ///
    /// Under the page model, LRU in objects takes one pass. Anything else takes about 15 simulations for each target.
    pub fn size(&mut self, policies: &[PolicySpec], targets: &[Share], unit: Unit) -> Result<Sizing> {
        let FullSize { capacity: full_size, unit, unbounded } = self.full_size(policies, unit)?;
        let (requests, grid) =
            (self.window.requests, self.first_capacities(empty_size(policies, &self.summary), full_size));
        let max_misses = |target: Share| target.complement().of(requests);
        let mut all_tried: Vec<Tried> = Series::all(policies, &self.summary)
            .into_iter()
            .map(|series| self.untried(series, &unbounded))
            .collect();
        self.search_all(
            &mut all_tried,
            &grid,
            &targets.iter().map(|&it| max_misses(it)).collect::<Vec<_>>(),
            unit,
        )?;

        let mut results = Vec::new();
        for tried in &all_tried {
            for &target in targets {
                let capacity = tried.search(&grid, max_misses(target)).unwrap_or_default();
                results.push(Size {
                    policy: tried.series.policy.clone(),
                    target,
                    unit,
                    outcome: capacity.map(|capacity| tried.outcomes[&capacity].clone()),
                    is_exact: tried.series.is_stack_algorithm(unit),
                    ttl: tried.series.ttl(),
                    capacity_bytes: capacity
                        .and_then(|capacity| self.summary.capacity_in_bytes(capacity, unit)),
                });
            }
        }
        let fewest_misses = unbounded.iter().map(|it| it.misses).min().unwrap_or(self.window.cold_misses);
        let mut trace = self.summary.clone();
        note_caveats(&mut trace, results.iter().filter_map(|size| size.outcome.as_ref()));
        Ok(Sizing {
            max_hit_ratio: (requests - fewest_misses) as f64 / requests as f64,
            cold_misses: unbounded.first().map_or(self.window.cold_misses, |it| it.cold_misses),
            requests,
            results,
            trace,
            unbounded,
        })
    }

    /// Every capacity on a small trace, and otherwise a grid that rises about fourfold at each step.
    fn first_capacities(&self, empty_size: u64, full_size: u64) -> Vec<u64> {
        if (1..full_size).contains(&empty_size) {
            return log_grid(empty_size, full_size, u64::from((full_size / empty_size).ilog2()) + 2);
        }
        let is_small = full_size <= MAX_EXHAUSTIVE_CAPACITIES
            && full_size.saturating_mul(self.summary.requests) <= MAX_EXHAUSTIVE_WORK;
        log_grid(1, full_size, if is_small { full_size } else { u64::from(full_size.ilog2()) / 2 + 2 })
    }

    fn untried(&self, series: Series, unbounded: &[Outcome]) -> Tried {
        let unbounded = unbounded.iter().find(|outcome| outcome.ttl == series.ttl());
        Tried {
            series,
            unavoidable_misses: unbounded.map_or(self.window.cold_misses, |outcome| outcome.misses),
            misses: BTreeMap::new(),
            outcomes: BTreeMap::new(),
        }
    }

    /// Simulates in rounds until no search needs more. A round serves all searches, so that the cores stay busy.
    fn search_all(
        &mut self,
        all_tried: &mut [Tried],
        grid: &[u64],
        max_misses: &[u64],
        unit: Unit,
    ) -> Result<()> {
        self.search_in_one_pass(all_tried, grid, max_misses, unit)?;
        loop {
            let mut wanted = BTreeSet::new();
            for (index, tried) in all_tried.iter().enumerate() {
                let needs = max_misses.iter().filter_map(|&max_misses| tried.search(grid, max_misses).err());
                wanted.extend(needs.map(|NeedsMissesAt(capacity)| (index, capacity)));
            }
            if wanted.is_empty() {
                return Ok(());
            }
            let jobs: Vec<Job> =
                wanted.iter().map(|&(index, size)| all_tried[index].series.at(size, unit)).collect();
            for ((index, _), outcome) in wanted.into_iter().zip(self.run(&jobs)?) {
                all_tried[index].add(outcome);
            }
        }
    }

    /// Finishes the searches whose every capacity is known from one pass.
    fn search_in_one_pass(
        &self,
        all_tried: &mut [Tried],
        grid: &[u64],
        max_misses: &[u64],
        unit: Unit,
    ) -> Result<()> {
        for tried in all_tried.iter_mut().filter(|tried| tried.series.has_one_pass(unit)) {
            let lru: LruCurve = self.lru_curve()?;
            for &max_misses in max_misses {
                while let Err(NeedsMissesAt(capacity)) = tried.search(grid, max_misses) {
                    tried.add(tried.series.at(capacity, unit).outcome(lru.at(capacity), &self.window));
                }
            }
        }
        Ok(())
    }
}
