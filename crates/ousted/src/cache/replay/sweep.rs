//! Many simulations over one recording, spread over the cores within the memory limit.
//!
//! Each runs through the whole trace before the next starts on its core. That keeps its state in the
//! processor's cache, and only as many states in memory as there are cores.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::job::Job;
use super::outcome::Outcome;
use super::recording::Recording;
use crate::cache::engine::{Counts, LruCurve, LruStack};
use crate::cache::model::{Progress, Stage};
use crate::error::{Error, Result};
use crate::message::{message, setting};

/// From this many capacities up, LRU's whole curve is quicker than a simulation at each.
const MIN_CAPACITIES_FOR_ONE_PASS: usize = 5;
/// On a trace with times, a simulation also gives the peak of misses, which is worth some waiting.
const MIN_CAPACITIES_TO_FORGO_PEAKS: usize = 17;

impl Recording {
    /// The outcome of each job, in order.
    pub(in crate::cache) fn run(&mut self, jobs: &[Job]) -> Result<Vec<Outcome>> {
        let mut counts = self.counts_from_one_pass(jobs)?;
        let unknown: Vec<usize> = (0..jobs.len()).filter(|&index| counts[index].is_none()).collect();
        let unknown_jobs: Vec<Job> = unknown.iter().map(|&index| jobs[index].clone()).collect();
        let simulated = self.sweep(&unknown_jobs, &[self.window.warmup, self.summary.requests])?;
        for (index, parts) in unknown.into_iter().zip(simulated) {
            counts[index] = Some(parts[0]);
        }
        Ok(jobs
            .iter()
            .zip(counts.into_iter().flatten())
            .map(|(job, it)| job.outcome(it, &self.window))
            .collect())
    }

    /// The counts of those jobs that one pass serves, if it is worth making.
    fn counts_from_one_pass(&self, jobs: &[Job]) -> Result<Vec<Option<Counts>>> {
        let is_served = |job: &Job| job.series.has_one_pass(job.unit);
        let has_times = self.summary.seconds.is_some();
        let min = if has_times { MIN_CAPACITIES_TO_FORGO_PEAKS } else { MIN_CAPACITIES_FOR_ONE_PASS };
        if jobs.iter().filter(|job| is_served(job)).count() < min || self.room_for(self.lru_memory()).is_err()
        {
            return Ok(vec![None; jobs.len()]);
        }
        let lru = self.lru_curve()?;
        Ok(jobs.iter().map(|job| is_served(job).then(|| lru.at(job.capacity))).collect())
    }

    /// For each job, its counts between each two neighbours in `marks`, which are rising positions in the trace.
    pub(in crate::cache) fn sweep(&mut self, jobs: &[Job], marks: &[u64]) -> Result<Vec<Vec<Counts>>> {
        if jobs.iter().any(|job| job.series.policy.looks_ahead()) {
            self.look_ahead()?;
        }
        let (done, total) = (AtomicU64::new(0), self.summary.requests.saturating_mul(jobs.len() as u64));
        let report = |requests: u64| {
            let done = done.fetch_add(requests, Ordering::Relaxed) + requests;
            self.options.report(Progress { stage: Stage::Simulating, done, total: Some(total) })
        };
        let replay = |job| self.replay_between(job, marks, &report);
        self.thread_pool(jobs)?.install(|| jobs.par_iter().with_max_len(1).map(replay).collect())
    }

    /// As many threads as may be, and as the largest job leaves memory for.
    fn thread_pool(&self, jobs: &[Job]) -> Result<rayon::ThreadPool> {
        let largest = jobs.iter().map(|job| job.memory_for(self.summary.distinct_keys)).max().unwrap_or(0);
        let at_once = (self.room_for(largest)? / largest.max(1)).min(jobs.len() as u64) as usize;
        let threads = at_once.clamp(1, self.options.thread_count());
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
            let cure = message!("give fewer ", setting("threads"));
            Error::io("cannot start a thread", std::io::Error::other(error), cure)
        })
    }

    fn replay_between(
        &self,
        job: &Job,
        marks: &[u64],
        report: impl Fn(u64) -> Result<()>,
    ) -> Result<Vec<Counts>> {
        let mut engine = job.engine();
        // The first part, up to the first mark, is the warm-up.
        let (mut parts, mut part) = (vec![Counts::default(); marks.len()], 0);
        self.for_each_batch(u64::MAX, |mut batch| {
            let len = batch.ids.len() as u64;
            while !batch.ids.is_empty() {
                part += marks[part..].partition_point(|&mark| mark <= batch.start);
                let (within, rest) = batch.split_at(marks[part]);
                engine.replay(within, job.unit, &mut parts[part]);
                batch = rest;
            }
            report(len)
        })?;
        Ok(parts.split_off(1))
    }

    fn lru_memory(&self) -> u64 {
        LruStack::memory_for(self.summary.distinct_keys, self.summary.writes > 0)
    }

    /// LRU at every capacity in objects.
    pub(in crate::cache) fn lru_curve(&self) -> Result<LruCurve> {
        self.room_for(self.lru_memory())?;
        let (mut stack, total) = (LruStack::default(), Some(self.summary.requests));
        self.for_each_batch(u64::MAX, |batch| {
            let (warmup, counted) = batch.split_at(self.window.warmup);
            stack.replay(warmup, counted);
            self.options.report(Progress { stage: Stage::Simulating, done: batch.end(), total })
        })?;
        Ok(stack.finish())
    }
}
