//! The planner, which alone chooses how a run is served: streamed or recorded, and by the policy itself or by a
//! fast engine, wherever one is exact and pays. No choice made here may show in a result.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::job::{Job, Series};
use super::outcome::Outcome;
use super::recording::Recording;
use super::streaming::Streaming;
use super::window::Window;
use crate::base::Result;
use crate::cache::catalog::{Bounds, Sifting};
use crate::cache::engine::{FastEngine, FifoLanes, LruCurve, LruStack, OptSteps};
use crate::cache::types::{Capacity, ReplayOptions, Unit};

/// From this many capacities up, LRU's whole curve is quicker than a simulation at each.
const MIN_CAPACITIES_FOR_STACK: usize = 5;
/// The same on a trace with times, where that pass must also find each capacity's busiest second.
const MIN_CAPACITIES_WITH_PEAKS: usize = 17;
/// Fewer capacities than this save too little time to be worth the lanes' memory.
const MIN_CAPACITIES_FOR_LANES: usize = 3;

impl Series {
    /// Under expiry and deletes, or from frames that start full, no fast engine is exact.
    pub(super) fn fast_engine(&self, unit: Unit) -> Option<FastEngine> {
        self.policy.fast_engine(unit).filter(|_| self.kv.is_none() && self.start.is_none())
    }

    /// Whether its curves and searches are read off LRU's stack, with no simulation for each capacity.
    pub(crate) fn has_one_pass(&self, unit: Unit) -> bool {
        self.fast_engine(unit) == Some(FastEngine::LruStack) && !self.is_estimate
    }
}

impl<'a> Streaming<'a> {
    /// A lone simulation streams, unless it needs the whole trace first: to work out a share, to look ahead, or to
    /// learn what a server takes with no keys.
    pub(crate) fn of_simulation(
        jobs: &[Job],
        asked: &[Capacity],
        options: &'a ReplayOptions,
    ) -> Option<Self> {
        let ([job], [capacity]) = (jobs, asked) else { return None };
        let is_share = matches!(capacity, Capacity::ShareOfKeys(_) | Capacity::ShareOfBytes(_));
        let needs_whole = is_share || job.series.policy.looks_ahead() || job.series.policy.is_server();
        Self::under(options).filter(|_| !needs_whole)
    }

    /// A lone curve streams if one pass gives it.
    pub(crate) fn of_curve(all: &[Series], unit: Unit, options: &'a ReplayOptions) -> Option<Self> {
        Self::under(options).filter(|_| matches!(all, [series] if series.has_one_pass(unit)))
    }

    /// A warm-up that is a share needs the trace's length first, resident pages need its keys, and a sample is
    /// replayed more than once.
    fn under(options: &'a ReplayOptions) -> Option<Self> {
        let window = Window::new(options, None)?;
        (options.sample.is_none() && options.check_starts_empty().is_ok()).then_some(Self { options, window })
    }
}

/// One replay of the trace, and the jobs that it serves.
pub(super) struct Pass {
    /// `None` runs the policy itself, for one job, or works out a lower bound, for jobs in one unit.
    pub(super) engine: Option<FastEngine>,
    /// Their places in the list of jobs.
    pub(super) jobs: Vec<usize>,
    pub(super) memory: u64,
}

impl Recording {
    /// Works out LRU's curve once for all later questions about these series, if any of them reads it and memory is
    /// so ample that keeping it fails no replay.
    pub(in crate::cache) fn plan_for_many_questions(&mut self, all: &[Series], unit: Unit) -> Result<()> {
        let is_ample = self.room_for(2 * (self.foreseen + LruStack::memory_for(&self.extent))).is_ok();
        if is_ample && all.iter().any(|series| series.has_one_pass(unit)) {
            self.kept_lru_curve = Some(self.lru_curve()?);
            self.other_memory += LruCurve::memory_for(&self.extent);
        }
        Ok(())
    }

    /// As `run`, for jobs with room for every key. Nothing is then evicted, so a policy that loads every miss counts
    /// what LRU does.
    pub(in crate::cache) fn run_at_full_size(&mut self, jobs: &[Job]) -> Result<Vec<Outcome>> {
        let Some(lru) = jobs.iter().find(|job| job.series.has_one_pass(job.unit)) else {
            return self.run(jobs);
        };
        let counts = self.lru_curve()?.at(lru.capacity);
        let is_known = |job: &Job| job.series.policy.always_loads();
        let unknown: Vec<Job> = jobs.iter().filter(|job| !is_known(job)).cloned().collect();
        let mut simulated = self.run(&unknown)?.into_iter();
        let outcome =
            |job| if is_known(job) { Some(job.outcome(counts, &self.window)) } else { simulated.next() };
        Ok(jobs.iter().filter_map(outcome).collect())
    }

    /// Each job is in one pass. Those of `engines` and of lower bounds come first, as they include the longest. Then come
    /// the larger before the smaller, which tend to be quicker, so that the cores finish together.
    pub(super) fn passes(&self, jobs: &[Job], marks: &[u64]) -> Vec<Pass> {
        let mut passes = Vec::new();
        for (engine, memory, job_counts) in
            self.engines().into_iter().filter(|it| self.room_for(it.1).is_ok())
        {
            let can_serve = |&index: &usize| self.can_serve(engine, &jobs[index], marks);
            let served: Vec<usize> = (0..jobs.len()).filter(can_serve).collect();
            let groups = served.chunks(*job_counts.end()).filter(|group| job_counts.contains(&group.len()));
            passes.extend(groups.map(|group| Pass { engine: Some(engine), jobs: group.to_vec(), memory }));
        }
        for unit in [Unit::Objects, Unit::Bytes] {
            let is_bound =
                |&index: &usize| !jobs[index].series.policy.is_simulated() && jobs[index].unit == unit;
            let bounds: Vec<usize> = (0..jobs.len()).filter(is_bound).collect();
            if let Some(&first) = bounds.first() {
                passes.push(Pass {
                    engine: None,
                    memory: jobs[first].memory_for(&self.extent),
                    jobs: bounds,
                });
            }
        }
        let mut is_served = vec![false; jobs.len()];
        for &index in passes.iter().flat_map(|pass| &pass.jobs) {
            is_served[index] = true;
        }
        let mut others: Vec<usize> = (0..jobs.len()).filter(|&index| !is_served[index]).collect();
        others.sort_by_cached_key(|&index| Reverse(jobs[index].memory_for(&self.extent)));
        for index in others {
            let job = &jobs[index];
            let (engine, memory) = match self.counter_memory(job, marks) {
                Some(memory) => (Some(FastEngine::Counter), memory),
                None => (None, job.memory_for(&self.extent)),
            };
            passes.push(Pass { engine, jobs: vec![index], memory });
        }
        pair_sifters(&mut passes, jobs);
        passes
    }

    /// `None` unless a counter can serve the job, with memory for one on every core.
    fn counter_memory(&self, job: &Job, marks: &[u64]) -> Option<u64> {
        let memory = Bounds::new(job.capacity, &self.extent)?.memory();
        let fits = || {
            self.replays_at_once(memory).is_ok_and(|at_once| at_once >= self.options.thread_count() as u64)
        };
        (self.can_serve(FastEngine::Counter, job, marks) && fits()).then_some(memory)
    }

    /// Each fast engine but the counters, with the memory of one pass, and how many jobs that may serve.
    fn engines(&self) -> [(FastEngine, u64, RangeInclusive<usize>); 3] {
        let has_times = self.summary.seconds.is_some();
        let min_for_stack = if has_times { MIN_CAPACITIES_WITH_PEAKS } else { MIN_CAPACITIES_FOR_STACK };
        let lanes_memory =
            self.extent.array(FifoLanes::MEMORY_PER_KEY) + self.extent.array_if(self.extent.has_ops, 1);
        [
            (FastEngine::LruStack, LruStack::memory_for(&self.extent), min_for_stack..=usize::MAX),
            (FastEngine::FifoLanes, lanes_memory, MIN_CAPACITIES_FOR_LANES..=FifoLanes::LANES),
            (FastEngine::OptSteps, OptSteps::memory_for(self.summary.requests), 1..=1),
        ]
    }

    fn can_serve(&self, engine: FastEngine, job: &Job, marks: &[u64]) -> bool {
        let is_spare = engine == FastEngine::Counter && job.series.policy.has_counter();
        job.series.fast_engine(job.unit).is_some_and(|own| own == engine || is_spare)
            && match engine {
                FastEngine::LruStack => marks == self.whole_window(),
                FastEngine::FifoLanes => job.capacity <= FifoLanes::MAX_CAPACITY,
                FastEngine::OptSteps | FastEngine::Counter => self.summary.writes == 0,
            }
    }
}

/// Adds the job of a counter that follows to the pass of one that tells, at the same capacity.
fn pair_sifters(passes: &mut Vec<Pass>, jobs: &[Job]) {
    let capacity_as = |role, pass: &Pass| {
        let job = &jobs[pass.jobs[0]];
        (pass.engine == Some(FastEngine::Counter) && job.series.policy.sifting() == Some(role))
            .then_some(job.capacity)
    };
    let leaders: BTreeMap<u64, usize> = passes
        .iter()
        .enumerate()
        .filter_map(|(place, pass)| Some((capacity_as(Sifting::Tells, pass)?, place)))
        .collect();
    for place in 0..passes.len() {
        if let Some(&leader) = capacity_as(Sifting::Follows, &passes[place]).and_then(|it| leaders.get(&it)) {
            let followers = std::mem::take(&mut passes[place].jobs);
            passes[leader].jobs.extend(followers);
        }
    }
    passes.retain(|pass| !pass.jobs.is_empty());
}

#[cfg(test)]
mod tests;
