//! One simulation to run.

use std::sync::Arc;

use super::outcome::Outcome;
use super::window::Window;
use crate::cache::catalog::{PolicySpec, Repeats};
use crate::cache::engine::{Counts, Engine, KvRules, Unbounded};
use crate::cache::policy::StartingPage;
use crate::cache::registry::prompts::finest;
use crate::cache::trace::TraceSummary;
use crate::cache::types::{Capacity, Expiry, Extent, Interval, Model, Ttl, Unit};

/// What the kv model's driver takes for each resident with a TTL.
const EXPIRY_MEMORY: u64 = 96;

/// A policy under one TTL: what stays the same along a curve.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub(crate) policy: PolicySpec,
    /// `None` under the page model.
    pub(crate) kv: Option<KvRules>,
    pub(super) is_estimate: bool,
    /// The pages that are in the frames before step 1.
    pub(crate) start: Option<Arc<[StartingPage]>>,
}

impl Series {
    /// Policy by policy, and within a policy TTL by TTL.
    pub(crate) fn all(policies: &[PolicySpec], trace: &TraceSummary) -> Vec<Self> {
        let ttls: Vec<Option<Ttl>> = if trace.kv.ttl.is_empty() {
            vec![None]
        } else {
            trace.kv.ttl.iter().copied().map(Some).collect()
        };
        let rules = |ttl| KvRules {
            ttl,
            expiry: trace.kv.expiry.unwrap_or_default(),
            overhead: trace.kv.overhead,
            server: trace.server.clone(),
        };
        let series = |policy: &PolicySpec, ttl| Self {
            policy: policy.clone(),
            kv: (trace.model != Model::Page).then(|| rules(ttl)),
            is_estimate: trace.sample.is_some(),
            start: None,
        };
        policies.iter().flat_map(|policy| ttls.iter().map(move |&ttl| series(policy, ttl))).collect()
    }

    /// What the largest simulation of any of these takes, at this capacity.
    pub(crate) fn max_memory(all: &[Self], capacity: u64, unit: Unit, extent: &Extent) -> u64 {
        all.iter().map(|series| series.at(capacity, unit).memory_for(extent)).max().unwrap_or(0)
    }

    pub(crate) fn ttl(&self) -> Option<Ttl> {
        self.kv.as_ref().and_then(|rules| rules.ttl)
    }

    /// Under expiry and deletes no policy is one.
    pub(crate) fn is_stack_algorithm(&self, unit: Unit) -> bool {
        self.kv.is_none() && !self.is_estimate && self.policy.is_stack_algorithm(unit)
    }

    pub(crate) fn at(&self, capacity: u64, unit: Unit) -> Job {
        Job { series: self.clone(), capacity, unit, is_unbounded: false }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub(crate) series: Series,
    pub(crate) capacity: u64,
    pub(crate) unit: Unit,
    pub(super) is_unbounded: bool,
}

impl Job {
    /// A cache that never evicts, for each TTL, as the reference for these policies: beside a server's, it counts
    /// memory as that does. The page model needs none, as only first requests would miss.
    pub(crate) fn unbounded(policies: &[PolicySpec], trace: &TraceSummary, unit: Unit) -> Vec<Self> {
        let server =
            finest(policies, trace).into_iter().chain(policies).find_map(PolicySpec::as_unbounded_server);
        let policy =
            server.unwrap_or_else(|| PolicySpec::custom_weighted("unbounded", |_| Unbounded::default()));
        let series = Series::all(&[policy], trace).into_iter().filter(|series| series.kv.is_some());
        series.map(|series| Self { series, capacity: u64::MAX, unit, is_unbounded: true }).collect()
    }

    pub(crate) fn engine(&self) -> Box<dyn Engine> {
        if let Some(pages) = &self.series.start {
            return self.series.policy.build_preloaded(self.capacity, pages);
        }
        let engine = self.series.policy.build(self.capacity, self.unit);
        match self.series.kv.clone() {
            Some(rules) => engine.under_kv(rules),
            None => engine,
        }
    }

    /// A job that was made before the trace was read, at the most that its capacity can come to.
    pub(crate) fn foreseen(&self, asked: Capacity, extent: &Extent) -> Self {
        let capacity = match (asked, self.unit) {
            (Capacity::ShareOfKeys(share) | Capacity::ShareOfBytes(share), Unit::Objects) => {
                share.of(extent.keys)
            }
            (Capacity::ShareOfBytes(share), Unit::Bytes) => share.of(extent.sizes.bytes()),
            _ => self.capacity,
        };
        Self { capacity, ..self.clone() }
    }

    /// The same job with `scale` applied to the room that it has for objects.
    pub(super) fn scaled(&self, trace: &TraceSummary, scale: impl Fn(u64) -> u64) -> Self {
        let base = self.series.policy.empty_size(trace).min(self.capacity);
        let capacity =
            if self.is_unbounded { self.capacity } else { (base + scale(self.capacity - base)).max(1) };
        Self { capacity, ..self.clone() }
    }

    pub(crate) fn memory_for(&self, extent: &Extent) -> u64 {
        if !self.series.policy.is_simulated() {
            return Repeats::memory_for(extent.keys, extent.requests);
        }
        let residents = extent.max_residents(self.capacity, self.unit);
        let weights = extent.array_if(self.unit == Unit::Bytes, 8);
        let own_weights = self.series.policy.weight_arrays() * weights;
        let policy = if self.is_unbounded && !self.series.policy.is_server() {
            extent.array(1)
        } else {
            self.series.policy.memory_for(residents, self.unit, extent) + own_weights
        };
        let Some(rules) = &self.series.kv else {
            let dirty_flags = extent.array_if(extent.has_ops, 1);
            let spec = &self.series.policy;
            let sets = if spec.needs_sets() { spec.sets_memory(self.capacity, extent) } else { 0 };
            return policy + dirty_flags + sets;
        };
        let databases = if extent.has_entries { 4 * extent.keys } else { 0 };
        let ledger = extent.array(1) + extent.array(8) + databases;
        let removals = if self.is_unbounded { 0 } else { self.series.policy.removal_memory() };
        let schedule = if rules.expiry == Expiry::Prompt && (extent.has_ttls || rules.ttl.is_some()) {
            EXPIRY_MEMORY
        } else {
            0
        };
        policy + weights + ledger + (removals + schedule) * residents
    }

    pub(crate) fn outcome(&self, counts: Counts, window: &Window) -> Outcome {
        let (is_kv, replayed, counts) = (self.series.kv.is_some(), counts, counts.with_head_start());
        let counts = if self.series.policy.is_server() { counts.over_reads(window.requests) } else { counts };
        let bytes_requested = window.bytes.map(|bytes| if is_kv { counts.kv.bytes_read } else { bytes });
        let has_byte_ratio = self.series.policy.is_simulated()
            && !self.series.kv.as_ref().is_some_and(|it| it.server.lacks_sizes_of_misses)
            && counts.margins.is_none_or(|it| it.bytes_missed.is_some());
        let cold_misses = if is_kv { counts.kv.cold_misses } else { window.cold_misses.min(counts.misses) };
        let conflict_misses = self.series.policy.ways().map(|_| counts.conflict_misses);
        // A policy that has a fast engine evicts one page for each miss, once its frames are full.
        let evictions = match self.series.fast_engine(self.unit) {
            Some(_) => counts.misses.saturating_sub(window.frames_filled(self.capacity)),
            None => counts.evictions,
        };
        Outcome {
            policy: self.series.policy.clone(),
            capacity: if self.is_unbounded { counts.kv.max_used } else { self.capacity },
            unit: self.unit,
            requests: window.prompts.unwrap_or(window.requests),
            tokens_requested: window.prompts.map(|_| window.requests),
            misses: counts.misses,
            cold_misses,
            conflict_misses,
            capacity_misses: conflict_misses.map(|conflicts| counts.misses - cold_misses - conflicts),
            mean_resident: (self.series.policy.varies_in_size())
                .then(|| counts.resident_steps as f64 / window.requests as f64),
            evictions,
            write_backs: counts.write_backs,
            not_stored: counts.not_stored,
            bytes_requested,
            // Only an estimate can be more.
            bytes_missed: bytes_requested
                .filter(|_| has_byte_ratio)
                .map(|bytes| counts.bytes_missed.min(bytes)),
            miss_ratio_interval: counts
                .margins
                .map(|it| Interval::of_ratio(counts.misses, it.misses, window.requests)),
            byte_miss_ratio_interval: counts
                .margins
                .and_then(|it| it.bytes_missed)
                .zip(bytes_requested.filter(|&bytes| bytes > 0 && has_byte_ratio))
                .map(|(margins, bytes)| Interval::of_ratio(counts.bytes_missed, margins, bytes)),
            is_sample_too_small: counts.margins.is_some_and(|it| it.is_too_small),
            asked: None,
            access_times: window.access_times,
            kv: replayed.kv,
            is_warm_estimate: false,
            capture_needed: None,
            is_floor: self.series.policy.is_approximate()
                && counts.kv.reads_before_full.is_none_or(|reads| reads > window.requests / 2)
                && counts.not_stored == 0,
            ttl: self.series.ttl(),
            expired_misses: counts.kv.expired_misses,
            deleted_misses: counts.kv.deleted_misses,
            misses_per_second: window.seconds.map(|seconds| counts.misses as f64 / seconds as f64),
            peak_misses_per_second: window
                .seconds
                .and(counts.peak)
                .map(|peak| peak.max_after(replayed.misses)),
        }
    }
}
