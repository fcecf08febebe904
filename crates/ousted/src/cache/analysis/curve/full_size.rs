//! The capacity at which a cache never has to evict: the far end of a curve or a search.

use crate::base::Result;
use crate::cache::catalog::PolicySpec;
use crate::cache::replay::{Job, Outcome, Recording, check_request, resolve};
use crate::cache::trace::TraceSummary;
use crate::cache::types::{Capacity, Unit};

#[derive(Clone)]
pub(crate) struct FullSize {
    pub(crate) capacity: u64,
    pub(crate) unit: Unit,
    /// Under the kv model, the unbounded cache that showed it, for each TTL.
    pub(crate) unbounded: Vec<Outcome>,
}

/// The unit that capacities are worked in: on a trace of pages, bytes become frames.
pub(crate) fn unit_of_run(trace: &TraceSummary, asked: Unit) -> Result<Unit> {
    Ok(resolve(Capacity::of(u64::MAX, asked), &[], trace)?.1)
}

/// The least that a cache of any of these policies takes before it holds anything.
pub(crate) fn empty_size(policies: &[PolicySpec], trace: &TraceSummary) -> u64 {
    policies.iter().map(|policy| policy.empty_size(trace)).min().unwrap_or(0)
}

/// The misses of a cache that never evicts, under the outcome's TTL.
pub(crate) fn unavoidable_misses(outcome: &Outcome, unbounded: &[Outcome]) -> u64 {
    unbounded.iter().find(|it| it.ttl == outcome.ttl).map_or(outcome.cold_misses, |it| it.misses)
}

/// The hit ratio of that cache.
pub(crate) fn max_hit_ratio(outcome: &Outcome, unbounded: &[Outcome]) -> f64 {
    1.0 - unavoidable_misses(outcome, unbounded) as f64 / outcome.counted() as f64
}

impl Recording {
    pub(crate) fn full_size(&mut self, policies: &[PolicySpec], asked: Unit) -> Result<FullSize> {
        let unit = unit_of_run(&self.summary, asked)?;
        check_request(policies, &self.summary, unit, 0)?;
        let unbounded = self.run(&Job::unbounded(policies, &self.summary, unit))?;
        let trace = &self.summary;
        let capacity = match (unbounded.iter().map(|outcome| outcome.capacity).max(), unit) {
            (Some(most_held), _) => most_held.max(1),
            (None, Unit::Objects | Unit::Tokens) => trace.distinct_keys,
            // An object of size 0 adds nothing to the footprint, but takes a byte.
            (None, Unit::Bytes) => {
                trace.footprint.unwrap_or(0).max(1) + trace.zero_sizes.min(trace.distinct_keys)
            }
        };
        Ok(FullSize { capacity, unit, unbounded })
    }
}
