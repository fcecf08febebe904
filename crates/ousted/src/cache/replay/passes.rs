//! Dividing jobs into passes over a recording, with a fast engine wherever one is exact and pays.

use std::cmp::Reverse;

use super::job::Job;
use super::recording::Recording;
use crate::cache::engine::{FastEngine, FifoLanes, OptSteps};

/// From this many capacities up, LRU's whole curve is quicker than a simulation at each.
const MIN_CAPACITIES_FOR_STACK: usize = 5;
/// On a trace with times, a simulation also gives the peak of misses, which is worth some waiting.
const MIN_CAPACITIES_TO_FORGO_PEAKS: usize = 17;
/// Fewer capacities than this save too little time to be worth the lanes' memory.
const MIN_CAPACITIES_FOR_LANES: usize = 3;

/// One replay of the trace, and the jobs that it serves.
pub(super) struct Pass {
    /// `None` runs the policy itself, for one job.
    pub(super) engine: Option<FastEngine>,
    /// Their places in the list of jobs.
    pub(super) jobs: Vec<usize>,
    pub(super) memory: u64,
}

impl Recording {
    /// Each job is in one pass. The passes of fast engines come first, as they include the longest. Then
    /// come the larger before the smaller, which tend to be quicker, so that the cores finish together.
    pub(super) fn passes(&self, jobs: &[Job], marks: &[u64]) -> Vec<Pass> {
        let mut passes = Vec::new();
        for engine in [FastEngine::LruStack, FastEngine::FifoLanes, FastEngine::OptSteps] {
            passes.extend(self.fast_passes(engine, jobs, marks));
        }
        let mut is_served = vec![false; jobs.len()];
        for &index in passes.iter().flat_map(|pass| &pass.jobs) {
            is_served[index] = true;
        }
        let fast_passes = passes.len();
        for (index, job) in jobs.iter().enumerate().filter(|&(index, _)| !is_served[index]) {
            let memory = job.memory_for(&self.extent);
            passes.push(Pass { engine: None, jobs: vec![index], memory });
        }
        passes[fast_passes..].sort_by_key(|pass| Reverse(pass.memory));
        passes
    }

    fn fast_passes(&self, engine: FastEngine, jobs: &[Job], marks: &[u64]) -> Vec<Pass> {
        let memory = match engine {
            FastEngine::LruStack => self.lru_memory(),
            FastEngine::FifoLanes => {
                self.extent.array(FifoLanes::MEMORY_PER_KEY) + self.extent.array_if(self.extent.has_ops, 1)
            }
            FastEngine::OptSteps => OptSteps::memory_for(self.summary.requests),
        };
        if self.room_for(memory).is_err() {
            return Vec::new();
        }
        let has_times = self.summary.seconds.is_some();
        let (min_jobs, max_jobs) = match engine {
            FastEngine::LruStack if has_times => (MIN_CAPACITIES_TO_FORGO_PEAKS, usize::MAX),
            FastEngine::LruStack => (MIN_CAPACITIES_FOR_STACK, usize::MAX),
            FastEngine::FifoLanes => (MIN_CAPACITIES_FOR_LANES, FifoLanes::LANES),
            FastEngine::OptSteps => (1, 1),
        };
        let served: Vec<usize> =
            (0..jobs.len()).filter(|&index| self.can_serve(engine, &jobs[index], marks)).collect();
        let groups = served.chunks(max_jobs).filter(|group| group.len() >= min_jobs);
        groups.map(|group| Pass { engine: Some(engine), jobs: group.to_vec(), memory }).collect()
    }

    fn can_serve(&self, engine: FastEngine, job: &Job, marks: &[u64]) -> bool {
        job.series.fast_engine(job.unit) == Some(engine)
            && match engine {
                FastEngine::LruStack => marks == self.whole_window(),
                FastEngine::FifoLanes => job.capacity <= FifoLanes::MAX_CAPACITY,
                FastEngine::OptSteps => self.summary.writes == 0,
            }
    }
}

#[cfg(test)]
mod tests;
