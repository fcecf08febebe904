//! Many simulations over one recording, spread over the cores within the memory limit.
//!
//! Each pass runs through the whole trace before the next starts on its core. That keeps its state in the
//! processor's cache, and only as many states in memory as there are cores.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::job::Job;
use super::outcome::Outcome;
use super::plan::Pass;
use super::recording::Recording;
use crate::base::{Error, Result};
use crate::cache::catalog::Bounds;
use crate::cache::engine::{
    Counts, FastEngine, FifoLanes, LruCurve, LruPeaks, LruStack, OptSteps, ReplayReads,
};
use crate::cache::types::{Batch, Stage};
use crate::host::threads::map_on;

/// Hears how many more requests have been replayed, and fails if the run was cancelled.
pub(super) type Report<'a> = &'a (dyn Fn(u64) -> Result<()> + Sync);

impl Recording {
    /// The outcome of each job, in order.
    pub(in crate::cache) fn run(&mut self, jobs: &[Job]) -> Result<Vec<Outcome>> {
        let simulated: Vec<Job> = jobs.iter().filter(|job| !self.needs_warm_estimate(job)).cloned().collect();
        let mut counts = self.sweep(&simulated, &self.whole_window())?.into_iter();
        let outcome = |job: &Job| {
            if self.needs_warm_estimate(job) {
                return self.warm_estimate(job);
            }
            Ok(job.outcome(counts.next().expect("it was swept")[0], &self.window))
        };
        jobs.iter().map(outcome).collect()
    }

    /// The marks that make one part of all that is counted.
    pub(super) fn whole_window(&self) -> [u64; 2] {
        [self.window.warmup, self.summary.requests]
    }

    /// For each job, its counts between each two neighbours in `marks`, which are rising positions in the trace.
    pub(in crate::cache) fn sweep(&mut self, jobs: &[Job], marks: &[u64]) -> Result<Vec<Vec<Counts>>> {
        let needs_survey = |job: &&Job| job.series.policy.server().is_some_and(|it| it.survey.is_some());
        let lacks_numbers =
            |job: &&Job| job.series.policy.ways().is_some() && self.summary.needs_numbers.is_none();
        let lacks_survey = jobs.iter().find(needs_survey).filter(|_| self.summary.server.own.is_none());
        if let Some(job) = lacks_survey.or(jobs.iter().find(lacks_numbers)) {
            let cause = format!("the trace was not recorded for {}", job.series.policy.short_name());
            return Err(Error::usage(cause, "name it in `Recording::for_policies`"));
        }
        jobs.iter().try_for_each(|job| job.series.policy.check_geometry(job.capacity, None))?;
        if let Some(sampled) = &mut self.sampled {
            return sampled.sweep(jobs, marks, &self.window);
        }
        if jobs.iter().any(|job| job.series.policy.looks_ahead() && job.series.policy.is_simulated()) {
            self.look_ahead()?;
        }
        let passes = self.passes(jobs, marks);
        let report = self.reporter(passes.len());
        // A fast engine or a bound that leaves no memory for a pass on every core must not hold the others back.
        let memory_per_thread = self.room_for(0)? / self.options.thread_count() as u64;
        let is_plain = |pass: &Pass| pass.engine.is_none() && jobs[pass.jobs[0]].series.policy.is_simulated();
        let is_crowding = |pass: &&Pass| !is_plain(pass) && pass.memory > memory_per_thread;
        let (crowding, others): (Vec<&Pass>, Vec<&Pass>) = passes.iter().partition(is_crowding);

        let mut counts = vec![Vec::new(); jobs.len()];
        for group in [crowding, others].into_iter().filter(|group| !group.is_empty()) {
            let made =
                map_on(self.threads_for(&group)?, &group, |pass| self.make_pass(pass, jobs, marks, &report))?;
            for (pass, by_job) in group.iter().zip(made) {
                for (&index, parts) in pass.jobs.iter().zip(by_job) {
                    counts[index] = parts;
                }
            }
        }
        Ok(counts)
    }

    /// Reports the progress of so many passes as one.
    fn reporter(&self, passes: usize) -> impl Fn(u64) -> Result<()> + Sync {
        let (done, total) = (AtomicU64::new(0), self.summary.requests.saturating_mul(passes as u64));
        move |requests| {
            let done = done.fetch_add(requests, Ordering::Relaxed) + requests;
            self.options.report(Stage::Simulating, done, Some(total))
        }
    }

    /// As many threads as may be, and as the largest pass leaves memory for.
    fn threads_for(&self, passes: &[&Pass]) -> Result<usize> {
        let largest = passes.iter().map(|pass| pass.memory).max().unwrap_or(0);
        let at_once = self.replays_at_once(largest)?.min(passes.len() as u64) as usize;
        Ok(at_once.min(self.options.thread_count()))
    }

    /// As `sweep`, for the jobs of one pass.
    fn make_pass(
        &self,
        pass: &Pass,
        jobs: &[Job],
        marks: &[u64],
        report: Report,
    ) -> Result<Vec<Vec<Counts>>> {
        let capacities: Vec<u64> = pass.jobs.iter().map(|&index| jobs[index].capacity).collect();
        let job = &jobs[pass.jobs[0]];
        match pass.engine {
            None if !job.series.policy.is_simulated() => {
                self.lower_bounds(&capacities, job.unit, marks, report)
            }
            None => Ok(vec![self.simulate_between(job, marks, report)?]),
            Some(FastEngine::LruStack) => {
                let mut peaks = self.summary.seconds.map(|_| LruPeaks::new(&capacities));
                let curve = self.replay_lru_stack(peaks.as_mut(), report)?;
                let at = |capacity| Counts {
                    peak: peaks.as_ref().map(|it| it.at(capacity)),
                    ..curve.at(capacity)
                };
                Ok(capacities.iter().map(|&capacity| vec![at(capacity)]).collect())
            }
            Some(FastEngine::FifoLanes) => {
                let mut lanes = FifoLanes::new(&capacities);
                let parts = self.count_between(marks, report, |batch, counts| {
                    lanes.replay(batch, counts);
                    if marks.binary_search(&batch.end()).is_ok() {
                        lanes.settle_write_backs(counts);
                    }
                })?;
                Ok((0..capacities.len()).map(|lane| parts.iter().map(|part| part[lane]).collect()).collect())
            }
            Some(FastEngine::Counter) => {
                let bounds = Bounds::new(capacities[0], &self.extent).expect("the pass was planned for it");
                let (parts, is_sifting) =
                    self.count_reads(job.series.policy.counter(bounds), marks, report)?;
                let mut by_job = vec![parts; pass.jobs.len()];
                for (parts, &index) in by_job.iter_mut().zip(&pass.jobs).skip(1).filter(|_| !is_sifting) {
                    // The pass has reported its progress, but can still be cancelled.
                    *parts =
                        self.count_reads(jobs[index].series.policy.counter(bounds), marks, &|_| report(0))?.0;
                }
                Ok(by_job)
            }
            Some(FastEngine::OptSteps) => {
                let opt = OptSteps::build(capacities[0], self.summary.requests);
                Ok(vec![self.count_reads(opt, marks, report)?.0])
            }
        }
    }

    /// It also says whether the counter was sifting to the end.
    fn count_reads(
        &self,
        mut replay: ReplayReads,
        marks: &[u64],
        report: Report,
    ) -> Result<(Vec<Counts>, bool)> {
        let mut is_sifting = false;
        let parts = self.count_between(marks, report, |batch, counts| is_sifting = replay(batch, counts))?;
        Ok((parts, is_sifting))
    }

    pub(super) fn simulate_between(&self, job: &Job, marks: &[u64], report: Report) -> Result<Vec<Counts>> {
        let mut engine = job.engine();
        self.count_between(marks, report, |batch, counts| engine.replay(batch, job.unit, counts))
    }

    /// Gives `replay` the trace in batches that cross no mark, each with the counts of its part.
    fn count_between<C: Clone + Default>(
        &self,
        marks: &[u64],
        report: Report,
        mut replay: impl FnMut(Batch<'_>, &mut C),
    ) -> Result<Vec<C>> {
        // The first part, up to the first mark, is the warm-up.
        let (mut parts, mut part) = (vec![C::default(); marks.len()], 0);
        self.for_each_batch(u64::MAX, |mut batch| {
            let len = batch.ids.len() as u64;
            while !batch.ids.is_empty() {
                part += marks[part..].partition_point(|&mark| mark <= batch.start);
                let (within, rest) = batch.split_at(marks[part]);
                replay(within, &mut parts[part]);
                batch = rest;
            }
            report(len)
        })?;
        Ok(parts.split_off(1))
    }

    /// LRU at every capacity in objects.
    pub(in crate::cache) fn lru_curve(&self) -> Result<Arc<LruCurve>> {
        if let Some(kept) = &self.kept_lru_curve {
            return Ok(Arc::clone(kept));
        }
        self.room_for(LruStack::memory_for(&self.extent))?;
        Ok(Arc::new(self.replay_lru_stack(None, &self.reporter(1))?))
    }

    fn replay_lru_stack(&self, mut peaks: Option<&mut LruPeaks>, report: Report) -> Result<LruCurve> {
        let mut stack = LruStack::default();
        self.for_each_batch(u64::MAX, |batch| {
            let (warmup, counted) = batch.split_at(self.window.warmup);
            stack.replay(warmup, counted);
            peaks.iter_mut().for_each(|peaks| peaks.follow(counted, &stack.depths));
            report(batch.ids.len() as u64)
        })?;
        Ok(stack.finish())
    }
}
