//! The part of a trace that is counted: everything after the warm-up.

use crate::cache::model::{Batch, ReplayOptions, Warmup};
use crate::cache::trace::TraceSummary;
use crate::error::{Error, Result};
use crate::words::counted;

/// What all simulations of one trace have in common.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Window {
    pub(crate) warmup: u64,
    warmup_keys: u64,
    warmup_bytes: u64,
    // These three are set by `close`.
    pub(crate) requests: u64,
    pub(crate) cold_misses: u64,
    pub(crate) bytes: Option<u64>,
}

impl Window {
    pub(crate) fn after(warmup: u64) -> Self {
        Self { warmup, ..Self::default() }
    }

    /// `None` if the warm-up is a share of a length that is not yet known.
    pub(crate) fn known_in_advance(options: &ReplayOptions) -> Option<Self> {
        match options.warmup.unwrap_or(Warmup::Requests(0)) {
            Warmup::Requests(requests) => Some(Self::after(requests)),
            Warmup::Share(_) | Warmup::Time(_) => None,
        }
    }

    /// Must see every batch of the warm-up.
    pub(crate) fn observe(&mut self, batch: Batch<'_>) {
        let early = batch.split_at(self.warmup).0;
        // Ids are given out in order, so the largest one counts the keys.
        self.warmup_keys = early.ids.iter().fold(self.warmup_keys, |keys, &id| keys.max(u64::from(id) + 1));
        self.warmup_bytes += early.total_size();
    }

    pub(crate) fn close(&mut self, trace: &mut TraceSummary) -> Result<()> {
        let warmup = counted(self.warmup, "request");
        if self.warmup >= trace.requests {
            let cause =
                format!("a warm-up of {warmup} leaves none of the trace's {} to count", trace.requests);
            return Err(Error::input(cause, "give a smaller --warmup").in_file(&trace.path));
        }
        trace.notes.extend(
            (self.warmup > 0).then(|| format!("the first {warmup} warmed the cache and went uncounted")),
        );
        self.requests = trace.requests - self.warmup;
        self.cold_misses = trace.distinct_keys - self.warmup_keys;
        self.bytes = trace.bytes_requested.map(|bytes| bytes - self.warmup_bytes);
        Ok(())
    }
}
