//! Why two people get different fault counts from one string: the conventions that they assume.

use crate::base::Result;
use crate::cache::catalog::PolicySpec;
use crate::cache::engine::{Engine, StepLog};
use crate::cache::replay::{Job, Recording};
use crate::cache::types::{Batch, Model, Unit};
use crate::collections::Id;

/// A way to run a policy and count its faults.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Convention {
    /// The policy, with the options of this convention.
    pub policy: PolicySpec,
    /// Which misses count as faults.
    pub counting: Counting,
    /// The faults that it gives.
    pub faults: u64,
    /// The first step at which it evicts or counts differently from the policy as given, if it ever does.
    #[serde(rename = "parts_at_step")]
    pub parts_at: Option<u64>,
}

/// Which misses count as faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
#[serde(rename_all = "kebab-case")]
pub enum Counting {
    /// All of them.
    #[serde(rename = "every-fault")]
    Every,
    /// Not those that fill an empty frame.
    WithoutFirstFills,
    /// Not a page's first request.
    WithoutFirstTouches,
}

/// What one variant of the policy did with one request.
#[derive(Clone)]
struct Served {
    /// Whether it is a miss that counts: after the warm-up, and under the kv model a read.
    is_miss: bool,
    fills_empty_frame: bool,
    is_first_touch: bool,
    victims: Vec<Id>,
}

impl Counting {
    fn is_fault(self, served: &Served) -> bool {
        served.is_miss
            && match self {
                Self::Every => true,
                Self::WithoutFirstFills => !served.fills_empty_frame,
                Self::WithoutFirstTouches => !served.is_first_touch,
            }
    }
}

/// One variant of the policy, counted in every way.
struct Variant {
    engine: Box<dyn Engine>,
    conventions: [Convention; 3],
}

impl Variant {
    fn new(policy: PolicySpec, like: &Job) -> Self {
        let countings = [Counting::Every, Counting::WithoutFirstFills, Counting::WithoutFirstTouches];
        let conventions = countings.map(|counting| Convention {
            policy: policy.clone(),
            counting,
            faults: 0,
            parts_at: None,
        });
        let mut job = like.clone();
        job.series.policy = policy;
        Self { engine: job.engine(), conventions }
    }

    /// Counts a step, given what the policy as given did with it.
    fn count(&mut self, step: u64, served: &Served, as_given: &Served) {
        for convention in &mut self.conventions {
            let is_fault = convention.counting.is_fault(served);
            convention.faults += u64::from(is_fault);
            if is_fault != as_given.is_miss || served.victims != as_given.victims {
                convention.parts_at.get_or_insert(step);
            }
        }
    }
}

/// The policies that a student may have mistaken for another.
const COMMON_POLICIES: [&str; 7] = ["fifo", "lru", "opt", "clock", "lfu", "mru", "lifo"];

/// The other common policies that have so many faults in the job's cache.
pub(crate) fn others_that_give(faults: u64, recording: &mut Recording, job: &Job) -> Result<Vec<PolicySpec>> {
    let given = &job.series.policy;
    if job.series.kv.is_some() || job.unit != Unit::Objects {
        return Ok(Vec::new());
    }
    let ways = given.ways().map_or("all".into(), |ways| ways.to_string());
    let allocate = if given.allocates() { "yes" } else { "no" };
    let mut jobs = Vec::new();
    for name in COMMON_POLICIES.into_iter().filter(|&name| given.info().is_none_or(|info| info.name != name))
    {
        let mut other = job.clone();
        other.series.policy = format!("{name}:ways={ways}:allocate={allocate}").parse()?;
        jobs.push(other);
    }
    Ok(recording.run(&jobs)?.into_iter().filter(|it| it.misses == faults).map(|it| it.policy).collect())
}

/// Runs every variant of the job's policy in step. The first is the policy as given.
pub(crate) fn compare_conventions(recording: &Recording, job: &Job) -> Result<Vec<Convention>> {
    let policies = job.series.policy.conventions();
    recording.room_for(policies.len() as u64 * job.memory_for(&recording.extent))?;
    let mut variants: Vec<Variant> = policies.into_iter().map(|policy| Variant::new(policy, job)).collect();
    let (mut keys_seen, mut log) = (0, StepLog::default());
    let is_counted = |batch: &Batch<'_>, index: usize| {
        batch.start + index as u64 >= recording.window.warmup
            && (recording.summary.model == Model::Page || batch.op(index).is_read())
    };
    recording.for_each_batch(u64::MAX, |batch| {
        for (index, &id) in batch.ids.iter().enumerate() {
            // Ids are given out in order.
            let is_first_touch = id == keys_seen;
            keys_seen += Id::from(is_first_touch);
            let mut as_given = None;
            for variant in &mut variants {
                let is_hit = variant.engine.step(&batch, index, job.unit, &mut log);
                let served = Served {
                    is_miss: !is_hit && is_counted(&batch, index),
                    fills_empty_frame: log.is_offered && log.evicted.is_empty() && log.declined.is_none(),
                    is_first_touch,
                    victims: log.evicted.iter().map(|&(victim, _)| victim).collect(),
                };
                variant.count(
                    batch.start + index as u64 + 1,
                    &served,
                    as_given.get_or_insert_with(|| served.clone()),
                );
            }
        }
        Ok(())
    })?;
    Ok(variants.into_iter().flat_map(|variant| variant.conventions).collect())
}
