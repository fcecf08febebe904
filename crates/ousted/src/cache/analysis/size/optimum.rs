//! A prefix cache's sizes beside its bounds: the optimum, and a cache that never evicts.

use super::Sizing;
use crate::base::{Result, percent};
use crate::cache::analysis::simulate::advice::ceiling;
use crate::cache::catalog::PolicySpec;
use crate::cache::replay::{Job, Outcome, Recording, Series};

impl Sizing {
    fn of_real_policies(&self) -> impl Iterator<Item = &Outcome> {
        self.results.iter().filter_map(|size| size.outcome.as_ref()).filter(|it| !it.policy.is_bound())
    }

    /// Runs the optimum at each capacity that was found for a real policy of a prefix cache.
    pub(crate) fn with_optimum(mut self, recording: &mut Recording) -> Result<Self> {
        let job = |found: &Outcome| {
            let optimum = found.policy.sibling(PolicySpec::is_optimum)?;
            Some(Series::all(&[optimum], &self.trace)[0].at(found.capacity, found.unit))
        };
        let jobs: Vec<Job> = self.of_real_policies().filter_map(job).collect();
        if !jobs.is_empty() {
            self.optimum = recording.run(&jobs)?;
        }
        Ok(self)
    }

    /// For a prefix cache, what the optimum would get at each size, and what a cache that never evicts would.
    pub fn bounds(&self) -> Vec<String> {
        let of_optimum = |(found, optimum): (&Outcome, &Outcome)| {
            format!(
                "Where {} hits {}, the optimum would hit {} in the same room.",
                found.label(),
                percent(found.hit_ratio()),
                percent(optimum.hit_ratio())
            )
        };
        let unbounded = self.unbounded.iter().filter(|it| it.tokens_requested.is_some());
        let ceilings = unbounded.map(|it| ceiling(it, &self.trace));
        self.of_real_policies().zip(&self.optimum).map(of_optimum).chain(ceilings).collect()
    }
}
