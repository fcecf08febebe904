//! Many simulations over one recording, spread over the cores within the memory limit.
//!
//! Each runs through the whole trace before the next starts on its core. That keeps its state in the
//! processor's cache, and only as many states in memory as there are cores.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::{Job, Outcome, Recording};
use crate::cache::engine::{Counts, LruCurve, LruStack};
use crate::cache::model::{Progress, Stage};
use crate::error::{Error, Result};

/// From this many capacities up, LRU's whole curve is quicker than a simulation at each.
const MIN_CAPACITIES_FOR_ONE_PASS: usize = 5;

impl Recording {
    /// The outcome of each job, in order.
    pub(in crate::cache) fn run(&mut self, jobs: Vec<Job>) -> Result<Vec<Outcome>> {
        let is_worth_it =
            jobs.iter().filter(|job| job.has_exact_curve()).count() >= MIN_CAPACITIES_FOR_ONE_PASS;
        let lru = (is_worth_it && self.room_for(self.lru_memory()).is_ok())
            .then(|| self.lru_curve())
            .transpose()?;
        let known: Vec<Option<Counts>> = jobs
            .iter()
            .map(|job| Some(lru.as_ref().filter(|_| job.has_exact_curve())?.at(job.capacity)))
            .collect();
        drop(lru);
        let unknown: Vec<Job> = jobs
            .iter()
            .zip(&known)
            .filter(|(_, known)| known.is_none())
            .map(|(job, _)| job.clone())
            .collect();
        let mut simulated =
            self.sweep(&unknown, &[self.window.warmup, self.summary.requests])?.into_iter().flatten();
        let counts = known.into_iter().filter_map(|known| known.or_else(|| simulated.next()));
        Ok(jobs.into_iter().zip(counts).map(|(job, counts)| job.outcome(counts, &self.window)).collect())
    }

    /// For each job, its counts between each two neighbours in `marks`, which are rising positions in the trace.
    pub(super) fn sweep(&mut self, jobs: &[Job], marks: &[u64]) -> Result<Vec<Vec<Counts>>> {
        if jobs.iter().any(|job| job.policy.looks_ahead()) {
            self.look_ahead()?;
        }
        let largest = jobs.iter().map(|job| job.memory_for(self.summary.distinct_keys)).max().unwrap_or(0);
        let at_once = (self.room_for(largest)? / largest.max(1)).min(jobs.len() as u64) as usize;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(at_once.clamp(1, self.options.thread_count()))
            .build();
        let pool = pool.map_err(|error| {
            Error::io("cannot start a thread", std::io::Error::other(error), "give fewer --threads")
        })?;

        let (done, total) = (AtomicU64::new(0), self.summary.requests.saturating_mul(jobs.len() as u64));
        let replay = |job: &Job| {
            let mut engine = job.policy.build(job.capacity, job.unit);
            // The first part is the warm-up.
            let (mut parts, mut part) = (vec![Counts::default(); marks.len()], 0);
            self.for_each_batch(u64::MAX, |mut batch| {
                let len = batch.ids.len() as u64;
                while !batch.ids.is_empty() {
                    part += marks[part..].partition_point(|&mark| mark <= batch.start);
                    let (within, rest) = batch.split_at(marks[part]);
                    engine.replay(within, job.unit, &mut parts[part]);
                    batch = rest;
                }
                let done = done.fetch_add(len, Ordering::Relaxed) + len;
                self.options.report(Progress { stage: Stage::Simulating, done, total: Some(total) })?;
                Ok::<_, Error>(())
            })?;
            Ok(parts.split_off(1))
        };
        pool.install(|| jobs.par_iter().with_max_len(1).map(replay).collect())
    }

    fn lru_memory(&self) -> u64 {
        LruStack::memory_for(self.summary.distinct_keys, self.summary.writes > 0)
    }

    /// LRU at every capacity in objects.
    pub(in crate::cache) fn lru_curve(&self) -> Result<LruCurve> {
        self.room_for(self.lru_memory())?;
        let mut stack = LruStack::new(self.window.warmup);
        self.for_each_batch(u64::MAX, |batch| {
            stack.replay(batch);
            self.options.report(Progress {
                stage: Stage::Simulating,
                done: batch.end(),
                total: Some(self.summary.requests),
            })?;
            Ok::<_, Error>(())
        })?;
        Ok(stack.finish())
    }
}
