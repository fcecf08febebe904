//! One estimate for a warm server, however it was made, and the counts and the advice that follow from it.

use crate::cache::engine::{Counts, KvCounts, Margins};
use crate::cache::trace::TraceSummary;
use crate::cache::types::{SECOND, Span};

/// How far an interval reaches where the log judges a size: this, and so many standard errors of the count of misses.
pub(super) const MIN_MARGIN: f64 = 0.003;
const STANDARD_ERRORS: f64 = 2.0;
/// A result whose interval reaches further is too rough to set a server by.
const MAX_USEFUL_MARGIN: f64 = 0.03;

pub(super) fn noise(miss_ratio: f64, trace: &TraceSummary) -> f64 {
    let reads = trace.reads() as f64;
    // Two misses and two hits more keep a few reads that all hit from looking certain.
    let doubtful = (miss_ratio * reads + 2.0) / (reads + 4.0);
    STANDARD_ERRORS * (doubtful * (1.0 - doubtful) / reads).sqrt()
}

pub(super) struct Estimate {
    pub(super) miss_ratio: f64,
    /// How far the interval reaches below the miss ratio, and above it.
    pub(super) margins: [f64; 2],
    /// What was counted at a size nearby.
    pub(super) like: Counts,
    /// The memory that the nearest size at or below this one took. A server can take more than it is given.
    pub(super) used_below: u64,
    /// How many times as long a log would tell enough of this size.
    pub(super) times_too_short: f64,
}

impl Estimate {
    /// `is_roomy` says that a server of this size would evict nothing.
    pub(super) fn counts(&self, reads: u64, is_roomy: bool) -> Counts {
        let like = self.like;
        let (of_reads, per_read) =
            (|share: f64| (share * reads as f64).round() as u64, 1.0 / like.kv.reads.max(1) as f64);
        let scaled = |count: u64| of_reads(count as f64 * per_read);
        let misses = of_reads(self.miss_ratio);
        let deleted_misses = scaled(like.kv.deleted_misses).min(misses);
        let expired_misses = scaled(like.kv.expired_misses).min(misses - deleted_misses);
        let [below, above] = self.margins.map(of_reads);
        Counts {
            misses,
            not_stored: scaled(like.not_stored),
            kv: KvCounts {
                reads,
                bytes_read: scaled(like.kv.bytes_read),
                // A first read misses only because of an eviction before the log, or because its key is new to the server.
                cold_misses: if is_roomy { misses - expired_misses - deleted_misses } else { 0 },
                expired_misses,
                deleted_misses,
                reads_before_full: Some(0),
                ..like.kv
            },
            margins: Some(Margins {
                misses: [below.min(misses), above.min(reads - misses)],
                bytes_missed: None,
                is_too_small: like.margins.is_some_and(|it| it.is_too_small),
            }),
            ..Counts::default()
        }
    }

    /// How long a capture must be to tell enough of this size, if this one does not.
    pub(super) fn capture_needed(&self, trace: &TraceSummary) -> Option<Span> {
        if self.margins.iter().all(|&margin| margin <= MAX_USEFUL_MARGIN) {
            return None;
        }
        let seconds = self.times_too_short.max(2.0) * trace.seconds.unwrap_or(0.0);
        let minutes = (seconds / 60.0).ceil().max(1.0) as u64;
        let round = if minutes > 120 { minutes.next_multiple_of(60) } else { minutes };
        Some(Span(round.saturating_mul(60 * SECOND)))
    }
}
