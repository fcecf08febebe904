//! The smallest capacity that reaches a hit ratio.

use std::collections::BTreeMap;

use super::curve::{full_size, log_grid};
use crate::cache::catalog::PolicySpec;
use crate::cache::model::{Share, Unit};
use crate::cache::replay::{Job, Outcome, Recording, check_request};
use crate::error::Result;

/// Up to this many requests times keys, every capacity is tried.
const MAX_EXHAUSTIVE_WORK: u64 = 4_000_000;

/// The capacities that reach some hit ratios.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sizing {
    /// The hit ratio of an unbounded cache, in which only first requests miss.
    pub max_hit_ratio: f64,
    /// Those first requests.
    pub cold_misses: u64,
    /// The requests counted.
    pub requests: u64,
    /// Policy by policy, and within a policy target by target.
    pub results: Vec<Size>,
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
    /// The result at a capacity that reaches the target while one less does not. `None` if none can.
    pub outcome: Option<Outcome>,
    /// Whether no smaller capacity can reach the target. That is sure only for LRU and OPT in objects,
    /// whose misses never rise with capacity.
    pub is_exact: bool,
}

/// One policy's simulations so far, by capacity. Every target draws on them.
struct Tried(BTreeMap<u64, Outcome>);

impl Tried {
    /// Narrows `low`, which falls short, and `high`, which does not, until they meet or need a simulation.
    /// The path depends on this target alone, so asking for others beside it never changes its answer.
    fn search(&self, grid: &[u64], max_misses: u64) -> Step {
        let misses = |capacity: u64| self.0.get(&capacity).map(|outcome| outcome.misses).ok_or(capacity);
        let narrow = || {
            // `s3fifo` stores nothing heavier than its small queue, so may need more than the footprint.
            let beyond = std::iter::successors(grid.last().copied(), |size| size.checked_mul(2)).skip(1);
            let (mut low, mut high) = ((0, u64::MAX), None);
            for capacity in grid.iter().copied().chain(beyond) {
                let point = (capacity, misses(capacity)?);
                if point.1 <= max_misses {
                    high = Some(point);
                    break;
                }
                low = point;
            }
            let Some(mut high) = high else { return Ok(None) };
            let mut aims = low.0 > 0;
            while high.0 - low.0 > 1 {
                let width = high.0 - low.0;
                let share = if aims { (low.1 - max_misses) as f64 / (low.1 - high.1) as f64 } else { 0.5 };
                // Aiming a little past the guess, towards the middle, tends to close both ends in.
                let offset = (width as f64 * (share + (0.5 - share).clamp(-0.02, 0.02))) as u64;
                let capacity = low.0 + offset.clamp(1, width - 1);
                let point = (capacity, misses(capacity)?);
                *(if point.1 <= max_misses { &mut high } else { &mut low }) = point;
                aims = low.0 > 0 && (!aims || high.0 - low.0 < width / 2);
            }
            Ok(Some(high.0))
        };
        narrow().map_or_else(Step::Simulate, Step::Found)
    }
}

enum Step {
    Simulate(u64),
    Found(Option<u64>),
}

impl Recording {
    /// For each policy and each target, the smallest capacity that reaches that hit ratio.
    ///
    /// LRU in objects takes one pass. Other policies take about 15 simulations for each target.
    pub fn size(&mut self, policies: &[PolicySpec], targets: &[Share], unit: Unit) -> Result<Sizing> {
        let (full, unit) = full_size(&self.summary, unit)?;
        check_request(policies, unit, 0)?;
        let window = self.window;
        let is_small = full.saturating_mul(self.summary.requests) <= MAX_EXHAUSTIVE_WORK && full <= 1000;
        let grid = log_grid(1, full, if is_small { full } else { u64::from(full.ilog2()) / 2 + 2 });
        let job = |policy: &PolicySpec, capacity| Job { policy: policy.clone(), capacity, unit };
        let lru =
            policies.iter().any(|policy| policy.has_one_pass(unit)).then(|| self.lru_curve()).transpose()?;

        let mut tried: Vec<Tried> = policies.iter().map(|_| Tried(BTreeMap::new())).collect();
        loop {
            let (mut results, mut wanted) = (Vec::new(), std::collections::BTreeSet::new());
            for (index, policy) in policies.iter().enumerate() {
                for &target in targets {
                    let max_misses = target.complement().of(window.requests);
                    let outcome = loop {
                        match (
                            tried[index].search(&grid, max_misses),
                            lru.as_ref().filter(|_| policy.has_one_pass(unit)),
                        ) {
                            _ if max_misses < window.cold_misses => break None,
                            (Step::Found(capacity), _) => {
                                break capacity.map(|capacity| tried[index].0[&capacity].clone());
                            }
                            (Step::Simulate(capacity), Some(lru)) => {
                                tried[index].0.insert(
                                    capacity,
                                    job(policy, capacity).outcome(lru.at(capacity), &window),
                                );
                            }
                            (Step::Simulate(capacity), None) => {
                                wanted.insert((index, capacity));
                                break None;
                            }
                        }
                    };
                    let is_exact = policy.is_stack_algorithm(unit);
                    results.push(Size { policy: policy.clone(), target, unit, outcome, is_exact });
                }
            }
            if wanted.is_empty() {
                let (cold_misses, requests) = (window.cold_misses, window.requests);
                return Ok(Sizing {
                    max_hit_ratio: (requests - cold_misses) as f64 / requests as f64,
                    cold_misses,
                    requests,
                    results,
                });
            }
            let outcomes =
                self.run(wanted.iter().map(|&(index, capacity)| job(&policies[index], capacity)).collect())?;
            for ((index, capacity), outcome) in wanted.into_iter().zip(outcomes) {
                tried[index].0.insert(capacity, outcome);
            }
        }
    }
}
