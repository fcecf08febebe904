//! Why two people get different fault counts from one string: the conventions that they assume.

use crate::cache::catalog::PolicySpec;
use crate::cache::engine::Log;
use crate::cache::replay::{Job, Recording};
use crate::collections::Id;
use crate::error::{Error, Result};

/// A way to run a policy and count its faults.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Convention {
    /// The policy, with the options of this convention.
    pub policy: PolicySpec,
    /// Which misses count as faults.
    pub counting: Counting,
    /// The faults that it gives.
    pub faults: u64,
    /// The first step at which it evicts or counts differently from the policy as given, if it ever does.
    pub parts_at: Option<u64>,
}

/// Which misses count as faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Counting {
    /// All of them.
    Every,
    /// Not those that fill an empty frame.
    WithoutFirstFills,
    /// Not a page's first request.
    WithoutFirstTouches,
}

/// Runs every variant of the policy in step, and counts each in every way.
pub(super) fn compare_conventions(recording: &Recording, job: &Job) -> Result<Vec<Convention>> {
    const COUNTINGS: [Counting; 3] =
        [Counting::Every, Counting::WithoutFirstFills, Counting::WithoutFirstTouches];
    let variants = job.policy.conventions();
    recording.room_for(variants.len() as u64 * job.memory_for(recording.summary.distinct_keys))?;
    let mut runs: Vec<_> =
        variants.iter().map(|policy| (policy.build(job.capacity, job.unit), Log::default(), false)).collect();
    let each_counting = |policy: PolicySpec| {
        COUNTINGS.map(|counting| Convention { policy: policy.clone(), counting, faults: 0, parts_at: None })
    };
    let mut conventions: Vec<Convention> = variants.into_iter().flat_map(each_counting).collect();
    let mut keys = 0;
    recording.for_each_batch(u64::MAX, |batch| {
        for (index, &id) in batch.ids.iter().enumerate() {
            let (step, is_first_touch) = (batch.start + index as u64 + 1, id == keys);
            keys += Id::from(is_first_touch);
            runs.iter_mut()
                .for_each(|(engine, log, is_miss)| *is_miss = !engine.step(&batch, index, job.unit, log));
            let is_counted = step > recording.window.warmup;
            let victims = |run: usize| runs[run].1.evicted.iter().map(|&(victim, _)| victim);
            for (at, convention) in conventions.iter_mut().enumerate() {
                let (run, (_, log, is_miss)) = (at / COUNTINGS.len(), &runs[at / COUNTINGS.len()]);
                let is_excused = match convention.counting {
                    Counting::Every => false,
                    Counting::WithoutFirstFills => log.evicted.is_empty() && log.declined.is_none(),
                    Counting::WithoutFirstTouches => is_first_touch,
                };
                let is_fault = is_counted && *is_miss && !is_excused;
                convention.faults += u64::from(is_fault);
                if is_fault != (is_counted && runs[0].2) || victims(run).ne(victims(0)) {
                    convention.parts_at.get_or_insert(step);
                }
            }
        }
        Ok::<_, Error>(())
    })?;
    Ok(conventions)
}
