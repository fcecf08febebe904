//! A replay step by step: what each frame held, and why each page went.

pub(crate) mod conventions;
pub(crate) mod explanation;
pub(crate) mod json;
pub(crate) mod narrator;
pub(crate) mod shown_steps;
pub(crate) mod step;

use super::simulate::jobs;
use super::simulate::preload::Preload;
use crate::base::{Error, Result, Setting, grouped, message};
use crate::cache::catalog::PolicySpec;
use crate::cache::replay::{Job, Recording};
use crate::cache::trace::{Trace, TraceSummary};
use crate::cache::types::{AskedCapacity, Capacity, Extent, ReplayOptions};
use conventions::{compare_conventions, others_that_give};
use explanation::{ExplainOptions, Explanation};
use narrator::Narrator;
use shown_steps::{
    Allowance, frames_to_show, narrate, narrator_memory, sets_to_show, shown_range, steps_memory,
};

/// The most policies times capacities in one run.
const MAX_EXPLANATIONS: u64 = 200;

/// Replays the trace through one policy, with the same code that counts, and keeps the steps asked for.
///
/// ```
/// use ousted::cache::{Capacity, ExplainOptions, Trace, explain};
///
/// let trace = Trace::from_refs("1 2 2 1 3", &Default::default())?;
/// let shown = explain(trace, &"lfu".parse()?, Capacity::Objects(2), &ExplainOptions::default(), &Default::default())?;
/// let eviction = &shown.steps[4].evictions[0];
/// assert_eq!(eviction.key, "1");
/// assert_eq!(eviction.reason, "lowest count (2); tied with page 2, so the one loaded earliest goes");
/// # Ok::<(), ousted::Error>(())
/// ```
pub fn explain(
    trace: Trace,
    policy: &PolicySpec,
    capacity: Capacity,
    shown: &ExplainOptions,
    options: &ReplayOptions,
) -> Result<Explanation> {
    Ok(explain_all(trace, std::slice::from_ref(policy), &[capacity.into()], shown, options)?.remove(0))
}

pub(crate) fn explain_all(
    trace: Trace,
    policies: &[PolicySpec],
    asked: &[AskedCapacity],
    shown: &ExplainOptions,
    options: &ReplayOptions,
) -> Result<Vec<Explanation>> {
    let capacities: Vec<Capacity> = asked.iter().map(AskedCapacity::capacity).collect();
    let early = explainable_jobs(policies, &capacities, trace.start())?;
    let mut options = options.with_every_key();
    let mut preload = Preload::take(&mut options, policies, trace.start())?;
    let (mut recording, names) =
        Recording::with_names(trace.for_policies(policies).with_accesses(), &options, |extent| {
            let jobs =
                early.iter().zip(capacities.iter().cycle()).map(|(job, &asked)| job.foreseen(asked, extent));
            memory_for(jobs, shown, extent)
        })?;
    let mut jobs = explainable_jobs(policies, &capacities, &recording.summary)?;
    if let Some(preload) = &mut preload {
        preload.apply(&mut jobs, &mut recording, &names)?;
    }
    let outcomes = recording.run(&jobs)?;

    let mut explanations = Vec::new();
    for ((job, mut outcome), asked) in jobs.iter().zip(outcomes).zip(asked.iter().cycle()) {
        outcome.asked = Some(asked.text.clone());
        let mut trace = recording.summary.clone();
        let sets = sets_to_show(job, &trace, &names);
        let rows = sets
            .as_ref()
            .map_or_else(|| frames_to_show(job, &mut trace), |it| it.shown.len() as u64 * it.ways);
        let allowance = Allowance::of(job, rows, jobs.len() as u64, &recording)?;
        let range = shown_range(shown.steps.clone(), rows, allowance, &mut trace)?;
        let mut narrator = Narrator::new(job, &trace, &names, sets.as_ref());
        let start = preload.as_ref().map(|preload| narrator.start_with(preload));
        let steps = narrate(&recording, narrator, range, rows, allowance)?;
        let conventions =
            if shown.answer.is_some() { compare_conventions(&recording, job)? } else { Vec::new() };
        let others = shown.answer.map(|faults| others_that_give(faults, &mut recording, job));
        let other_policies = others.transpose()?.unwrap_or_default();
        let legend = job.series.policy.legend(job.capacity);
        explanations.push(Explanation {
            trace,
            outcome,
            legend,
            steps,
            conventions,
            other_policies,
            answer: shown.answer,
            start,
            sets,
        });
    }
    Ok(explanations)
}

/// The jobs are narrated one at a time, and the steps of all are kept.
fn memory_for(jobs: impl Iterator<Item = Job>, shown: &ExplainOptions, extent: &Extent) -> u64 {
    let (mut narrating, mut count, mut steps) = (0, 0, 0);
    for job in jobs {
        let others =
            if shown.answer.is_some() { job.series.policy.conventions().len() as u64 - 1 } else { 0 };
        narrating = narrating.max(narrator_memory(&job, extent) + others * job.memory_for(extent));
        steps = steps.max(steps_memory(&job, shown, extent));
        count += 1;
    }
    narrating + count * steps
}

fn explainable_jobs(
    policies: &[PolicySpec],
    capacities: &[Capacity],
    trace: &TraceSummary,
) -> Result<Vec<Job>> {
    let count = policies.len() as u64 * capacities.len() as u64;
    if count > MAX_EXPLANATIONS {
        let cause = format!("that is {} explanations, past the limit of {MAX_EXPLANATIONS}", grouped(count));
        return Err(Error::limit(cause, "ask for fewer policies or capacities"));
    }
    if let Some(policy) = policies.iter().find(|policy| !policy.is_simulated()) {
        let cause = format!(
            "{} is a bound on misses and not a policy, so it has no steps to show",
            policy.short_name()
        );
        return Err(Error::usage(
            cause,
            "choose a policy, or opt-size to see choices made with the future known",
        ));
    }
    let jobs = jobs(policies, capacities, trace)?;
    if jobs.len() as u64 > count {
        return Err(Error::usage(
            "an explanation is of one TTL",
            message!("give ", Setting::Ttl, " one value"),
        ));
    }
    Ok(jobs)
}
