//! What came of one policy at one capacity.

use std::sync::Arc;

use crate::cache::catalog::PolicySpec;
use crate::cache::engine::KvCounts;
use crate::cache::servers::model::Run;
use crate::cache::trace::TraceSummary;
use crate::cache::types::{AccessTimes, Interval, Latency, Span, Ttl, Unit};

/// One policy at one capacity, counted over the requests after the warm-up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The policy.
    pub policy: PolicySpec,
    /// The capacity, once shares and pages are worked out.
    pub capacity: u64,
    /// What the capacity counts.
    pub unit: Unit,
    /// Requests counted. Under the kv model, those are the reads, and for a prefix cache the prompts.
    pub requests: u64,
    /// For a prefix cache, the tokens of those prompts. Every count of misses is then of tokens.
    pub tokens_requested: Option<u64>,
    /// Requests that missed.
    pub misses: u64,
    /// Misses on a key that was never stored, which no cache avoids.
    pub cold_misses: u64,
    /// With `ways`, the misses that a fully associative LRU cache of the same capacity would have hit.
    pub conflict_misses: Option<u64>,
    /// With `ways`, the misses that are neither cold nor of conflict.
    pub capacity_misses: Option<u64>,
    /// For `working-set`, the mean number of pages that are resident after a request.
    pub mean_resident: Option<f64>,
    pub(crate) evictions: u64,
    /// Dirty pages evicted.
    pub write_backs: u64,
    /// Requests whose object was too heavy to store, or that an admission filter refused.
    pub not_stored: u64,
    /// The sum of the requests' sizes, if the trace has sizes or a page size.
    pub bytes_requested: Option<u64>,
    /// The sum of the misses' sizes.
    pub bytes_missed: Option<u64>,
    /// The capacity as it was written, if it was asked for.
    pub asked: Option<Arc<str>>,
    /// The TTL that was tried in place of the trace's own.
    pub ttl: Option<Ttl>,
    /// Misses on an object that had expired.
    pub expired_misses: u64,
    /// Misses on an object that had been deleted.
    pub deleted_misses: u64,
    /// The mean, if the trace has times.
    pub misses_per_second: Option<f64>,
    /// The most in one second of the clock, if the trace has times. A sample gives none, nor does LRU's curve.
    pub peak_misses_per_second: Option<u64>,
    /// For a server's policy, whether the log fills the cache only in its second half, or never. The hit ratio
    /// is then a floor, which a server that had run for longer would pass.
    pub is_floor: bool,
    /// With a sample or a warm server, every count is an estimate for the whole trace, and this is the miss ratio's interval.
    pub miss_ratio_interval: Option<Interval>,
    /// The same for the byte miss ratio, if there is one.
    pub byte_miss_ratio_interval: Option<Interval>,
    /// Whether the sample's cache holds under 100 objects, or is too small for some object. The estimate is then
    /// rough, and its interval wide.
    pub is_sample_too_small: bool,
    /// What a hit and a miss cost, if the options said.
    pub access_times: Option<AccessTimes>,
    /// Whether it is an estimate for a server that was warm when its log began, and no simulation from empty.
    pub is_warm_estimate: bool,
    /// How long the log would have to last, if such an estimate is too rough to set a server by.
    pub(crate) capture_needed: Option<Span>,
    pub(crate) kv: KvCounts,
}

impl Outcome {
    /// The policy's short name, and the TTL if one was tried, as in `lru, TTL 10m`.
    pub fn label(&self) -> String {
        self.policy.label(self.ttl)
    }

    /// The outcome as a server's own code sees it, unless its policy is a custom one.
    pub(crate) fn as_run<'a>(&'a self, trace: &'a TraceSummary) -> Option<Run<'a>> {
        let ((policy, settings), Self { capacity, not_stored, kv, .. }) = (self.policy.built_in()?, self);
        Some(Run {
            policy,
            settings,
            capacity: *capacity,
            ttl: self.ttl,
            not_stored: *not_stored,
            counts: *kv,
            facts: &trace.server,
        })
    }

    /// How many objects were evicted. A bound, a warm server and a prefix cache do not tell.
    pub fn evictions(&self) -> Option<u64> {
        let is_known =
            self.policy.is_simulated() && !self.is_warm_estimate && self.tokens_requested.is_none();
        is_known.then_some(self.evictions)
    }

    /// What can hit or miss: the requests, or for a prefix cache their tokens.
    pub fn counted(&self) -> u64 {
        self.tokens_requested.unwrap_or(self.requests)
    }

    /// For a prefix cache, the tokens that did not have to be computed.
    pub fn tokens_hit(&self) -> Option<u64> {
        self.tokens_requested.map(|tokens| tokens - self.misses)
    }

    /// For a prefix cache, the prompts that did not fit.
    pub fn refused(&self) -> Option<u64> {
        self.tokens_requested.map(|_| self.not_stored)
    }

    /// Misses over what was counted.
    pub fn miss_ratio(&self) -> f64 {
        self.misses as f64 / self.counted() as f64
    }

    /// Hits over what was counted.
    pub fn hit_ratio(&self) -> f64 {
        (self.counted() - self.misses) as f64 / self.counted() as f64
    }

    /// The effective access time: (hits × hit time + misses × miss time) / requests.
    pub fn mean_access_time(&self) -> Option<Latency> {
        self.access_times.map(|times| times.mean(self.requests - self.misses, self.misses))
    }

    /// Bytes missed over bytes requested, if any were.
    pub fn byte_miss_ratio(&self) -> Option<f64> {
        Some(self.bytes_missed? as f64 / self.bytes_requested.filter(|&bytes| bytes > 0)? as f64)
    }

    /// Misses on an object that was evicted, or too heavy to keep. Only these can more memory cure.
    pub fn evicted_misses(&self) -> u64 {
        self.misses - self.cold_misses - self.expired_misses - self.deleted_misses
    }
}
