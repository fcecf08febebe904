//! What came of a chain of caches, and its JSON.

use super::spec::Holds;
use crate::cache::analysis::json::object;
use crate::cache::catalog::PolicySpec;
use crate::cache::engine::levels::{LevelCounts, Origin};
use crate::cache::trace::TraceSummary;
use crate::cache::types::{Cost, Unit};

/// A trace's way through a chain of caches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hierarchy {
    /// What was read, in pages of the smallest line.
    pub trace: TraceSummary,
    /// In the order given.
    pub levels: Vec<LevelOutcome>,
    /// What a miss in every level takes, on top of their own times.
    pub miss_time: Option<Cost>,
    /// The misses in every level that the trace's own requests waited for.
    pub misses: u64,
}

/// One cache of the chain.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelOutcome {
    /// The policy.
    pub policy: PolicySpec,
    /// The capacity, in lines if the trace is in pages.
    pub capacity: u64,
    /// What the capacity counts.
    pub unit: Unit,
    /// The bytes in a line.
    pub line: Option<u64>,
    /// The requests that it serves.
    pub holds: Holds,
    /// What trying it takes.
    pub time: Option<Cost>,
    pub(crate) counts: LevelCounts,
}

impl Hierarchy {
    /// The trace's own requests, each counted at the first level that holds it.
    pub fn requests(&self) -> u64 {
        self.levels.iter().map(|level| level.counts.by_origin[Origin::Trace as usize]).sum()
    }

    /// Each time, with how often a request of the trace's waited for it. None waits for a write-back.
    pub fn waits(&self) -> impl Iterator<Item = (Cost, u64)> {
        let tries = |it: &LevelOutcome| it.requests() - it.counts.by_origin[Origin::WriteBack as usize];
        let of_levels = self.levels.iter().filter_map(move |level| Some((level.time?, tries(level))));
        of_levels.chain(self.miss_time.map(|time| (time, self.misses)))
    }

    /// The mean access time, if the times were given and some level had a request.
    pub fn mean_access_time(&self) -> Option<Cost> {
        let requests = Some(self.requests()).filter(|&count| count > 0)? as f64;
        Cost::weighted(self.waits().map(|(time, count)| (time, count as f64 / requests)))
    }
}

impl LevelOutcome {
    /// All the requests that reached it.
    pub fn requests(&self) -> u64 {
        self.counts.requests.iter().sum()
    }

    /// Those that missed.
    pub fn misses(&self) -> u64 {
        self.counts.misses.iter().sum()
    }

    /// Misses over requests, if there were any.
    pub fn miss_ratio(&self) -> Option<f64> {
        (self.requests() > 0).then(|| self.misses() as f64 / self.requests() as f64)
    }

    /// The requests and the misses: of fetches, of reads and of writes.
    pub fn by_kind(&self) -> [(u64, u64); 3] {
        std::array::from_fn(|kind| (self.counts.requests[kind], self.counts.misses[kind]))
    }

    /// Lines evicted.
    pub fn evictions(&self) -> u64 {
        self.counts.evictions
    }

    /// Dirty lines evicted.
    pub fn write_backs(&self) -> u64 {
        self.counts.write_backs
    }
}

object!(found: Hierarchy {
    trace,
    levels,
    mean_access_seconds: if let Some(Cost::Time(time)) = found.mean_access_time() { Some(time.seconds()) } else { None },
    mean_access_cycles: if let Some(Cost::Cycles(cycles)) = found.mean_access_time() { Some(cycles) } else { None },
});

object!(level: LevelOutcome {
    policy,
    capacity,
    unit,
    line,
    holds,
    requests: level.requests(),
    hits: level.requests() - level.misses(),
    misses: level.misses(),
    miss_ratio: level.miss_ratio(),
    evictions: level.evictions(),
    write_backs: level.write_backs(),
    fetches: level.counts.requests[0],
    fetch_misses: level.counts.misses[0],
    reads: level.counts.requests[1],
    read_misses: level.counts.misses[1],
    writes: level.counts.requests[2],
    write_misses: level.counts.misses[2],
});
