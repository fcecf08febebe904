//! What one simulation counts.

use crate::cache::types::{Batch, Nanos, SECOND};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub(crate) misses: u64,
    pub(crate) bytes_missed: u64,
    /// A fast engine leaves this at 0, as the outcome can work it out from the misses.
    pub(crate) evictions: u64,
    pub(crate) write_backs: u64,
    pub(crate) not_stored: u64,
    /// Only sets count these two. The second is the sum of the pages that are resident after each request.
    pub(crate) conflict_misses: u64,
    pub(crate) resident_steps: u64,
    /// `None` from an engine that does not follow the clock.
    pub(crate) peak: Option<Peak>,
    /// All 0 under the page model, where the trace alone tells what was requested and which misses are cold.
    pub(crate) kv: KvCounts,
    /// `None` unless the counts are estimates from a sample.
    pub(crate) margins: Option<Margins>,
}

/// How far each count's 95% interval reaches below it and above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Margins {
    pub(crate) misses: [u64; 2],
    /// `None` if the bytes cannot be estimated.
    pub(crate) bytes_missed: Option<[u64; 2]>,
    /// Whether the cache scaled down so far that the counts are rough.
    pub(crate) is_too_small: bool,
}

impl Counts {
    /// Takes off the misses that come of starting empty where the log did not. They are of the mean size.
    pub(crate) fn with_head_start(mut self) -> Self {
        let hits = self.kv.head_start();
        self.bytes_missed -=
            (u128::from(self.bytes_missed) * u128::from(hits) / u128::from(self.misses.max(1))) as u64;
        self.misses -= hits;
        self.kv.cold_misses -= hits;
        self
    }

    /// The same ratios over this many reads. An application may read more or less often as its cache changes.
    pub(crate) fn over_reads(mut self, reads: u64) -> Self {
        let (counted, kv) = (self.kv.reads, &mut self.kv);
        if counted > 0 {
            let factor = reads as f64 / counted.max(self.misses) as f64;
            self.misses = (self.misses as f64 * factor).round() as u64;
            for cause in [&mut kv.cold_misses, &mut kv.expired_misses, &mut kv.deleted_misses] {
                *cause = (*cause as f64 * factor) as u64;
            }
        }
        self
    }

    /// Adds a batch's misses, from an engine that follows the clock. `varied_bytes` is the sum of their entries
    /// in the column of sizes, if the batch has one.
    #[inline(always)]
    pub(super) fn add_misses(&mut self, batch: &Batch<'_>, misses: u64, varied_bytes: u64) {
        self.misses += misses;
        self.bytes_missed += if batch.sizes.is_empty() { misses * batch.same_size } else { varied_bytes };
        self.peak.get_or_insert_default();
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct KvCounts {
    pub(crate) reads: u64,
    pub(crate) bytes_read: u64,
    pub(crate) cold_misses: u64,
    pub(crate) expired_misses: u64,
    pub(crate) deleted_misses: u64,
    /// How many reads there had been at the first eviction.
    pub(crate) reads_before_full: Option<u64>,
    /// The most weight that the cache has held, the warm-up included.
    pub(crate) max_used: u64,

    /// The most keys that it has held. Only nginx's model says.
    pub(crate) max_keys: u64,
    /// The reads before the cache settled, and after. Empty unless the log began on a warm cache, and tells of each
    /// read whether it hit.
    pub(crate) against_log: [AgainstLog; 2],
}

impl KvCounts {
    /// The cold misses that a warm cache would have hit. Until it settled, it would have been as far from the
    /// recorded cache as it was afterwards.
    pub(crate) fn head_start(&self) -> u64 {
        let [early, late] = self.against_log;
        let expected = late.extra_hits as f64 * early.reads as f64 / late.reads as f64;
        // With no late read this is not a number, which casts to 0.
        ((expected - early.extra_hits as f64).round() as u64).min(self.cold_misses)
    }
}

/// How many more hits a cache had than the recorded one, on some reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct AgainstLog {
    reads: u64,
    extra_hits: i64,
}

impl AgainstLog {
    #[inline(always)]
    pub(crate) fn add(&mut self, is_hit: bool, was_hit: bool) {
        self.reads += 1;
        self.extra_hits += i64::from(is_hit) - i64::from(was_hit);
    }
}

/// Finds the second of the clock that has the most misses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Peak {
    second: u64,
    /// The misses before that second, and the most that any earlier second had.
    misses_before: u64,
    max: u64,
}

impl Peak {
    /// The clock moves to `time`, after `misses` misses in all.
    #[inline(always)]
    pub(crate) fn tick(&mut self, time: Nanos, misses: u64) {
        if time / SECOND != self.second {
            *self = Self { second: time / SECOND, misses_before: misses, max: self.max_after(misses) };
        }
    }

    #[inline(always)]
    pub(crate) fn max_after(self, misses: u64) -> u64 {
        self.max.max(misses - self.misses_before)
    }
}
