//! The part of a trace that is counted: everything after the warm-up.

use std::ops::Range;

use crate::base::{Error, Result, Setting, counted, grouped, message};
use crate::cache::trace::TraceSummary;
use crate::cache::types::{AccessTimes, Batch, Model, Nanos, ReplayOptions, SECOND, Span, Thinning, Warmup};

/// What all simulations of one trace have in common.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Window {
    /// How many requests warm the cache. `u64::MAX` until a warm-up by the clock has ended.
    pub(crate) warmup: u64,
    pub(super) access_times: Option<AccessTimes>,
    warmup_time: Option<Span>,
    warmup_keys: u64,
    warmup_reads: u64,
    warmup_bytes: u64,
    /// Under the prefix model, these are tokens.
    warmup_details: u64,
    first_time: Option<Nanos>,
    /// The clock at the first counted request.
    pub(crate) start_time: Nanos,
    // The rest are set by `close`.
    /// The requests that are counted: under the kv model, the reads, and under the prefix model the tokens.
    pub(crate) requests: u64,
    /// The prompts that have those tokens.
    pub(crate) prompts: Option<u64>,
    pub(crate) cold_misses: u64,
    pub(super) bytes: Option<u64>,
    /// How many seconds of the clock those requests touch.
    pub(super) seconds: Option<u64>,
}

impl Window {
    /// `None` if the warm-up is a share of a length that is not yet known.
    pub(super) fn new(options: &ReplayOptions, length: Option<u64>) -> Option<Self> {
        let after = |warmup| Self { warmup, access_times: options.access_times, ..Self::default() };
        Some(match options.warmup {
            None => after(0),
            Some(Warmup::Requests(requests)) => after(requests),
            Some(Warmup::Share(share)) => after(share.of(length?)),
            Some(Warmup::Time(span)) => Self { warmup_time: Some(span), ..after(u64::MAX) },
        })
    }

    /// With no warm-up, for a trace that has been read.
    pub(crate) fn whole(trace: &mut TraceSummary) -> Result<Self> {
        let mut window = Self { start_time: trace.first_time, ..Self::default() };
        window.close(trace).map(|()| window)
    }

    /// Must see every batch, in order, up to the one with the first counted request.
    pub(super) fn observe(&mut self, batch: Batch<'_>) {
        for tick in batch.ticks {
            if tick.position > self.warmup {
                break;
            }
            let elapsed = tick.time - *self.first_time.get_or_insert(tick.time);
            self.start_time = tick.time;
            if self.warmup_time.is_some_and(|span| elapsed >= span.0) {
                self.warmup = tick.position;
            }
        }
        let early = batch.split_at(self.warmup).0;
        // Ids are given out in order, so the largest one counts the keys.
        self.warmup_keys = early.ids.iter().fold(self.warmup_keys, |keys, &id| keys.max(u64::from(id) + 1));
        self.warmup_reads += (0..early.ids.len()).filter(|&index| early.op(index).is_read()).count() as u64;
        self.warmup_bytes += early.total_size();
        self.warmup_details = early.details.iter().fold(self.warmup_details, |sum, &it| sum.wrapping_add(it));
    }

    /// Call this after `observe` once ids no longer count the keys, with the estimates at each end of the batch.
    pub(super) fn observe_estimate(&mut self, batch: Batch<'_>, keys: Range<u64>) {
        let early = batch.split_at(self.warmup).0.ids.len() as u64;
        if early > 0 {
            self.warmup_keys = keys.start + (keys.end - keys.start) * early / batch.ids.len() as u64;
        }
    }

    /// How many of a cache's frames fill for the first time during the requests that are counted.
    pub(super) fn frames_filled(&self, frames: u64) -> u64 {
        frames.saturating_sub(self.warmup_keys).min(self.cold_misses)
    }

    pub(super) fn is_by_clock(&self) -> bool {
        self.warmup_time.is_some()
    }

    /// In place of `observe`, for a trace of which only a sample was kept. `sample` has observed that.
    pub(super) fn stand_for(
        &mut self,
        sample: &Self,
        thinning: &Thinning,
        share: f64,
        trace: &TraceSummary,
        untold_bytes: f64,
    ) {
        if share >= 1.0 {
            *self = *sample;
            return;
        }
        if self.is_by_clock() {
            self.warmup = thinning.after_kept(sample.warmup).requests;
        }
        let (passed, scaled) = (thinning.after(self.warmup), |count: u64| (count as f64 / share) as u64);
        let bytes = passed.counted_bytes(trace.model, trace.page_size, untold_bytes);
        self.warmup_bytes = bytes.min(trace.bytes_requested.unwrap_or(0));
        self.warmup_keys = scaled(sample.warmup_keys).min(trace.distinct_keys);
        self.warmup_reads = passed.reads;
        self.start_time = if self.warmup == 0 { trace.first_time } else { sample.start_time };
    }

    pub(super) fn close(&mut self, trace: &mut TraceSummary) -> Result<()> {
        self.requests = match trace.model {
            Model::Kv => trace.reads() - self.warmup_reads,
            Model::Page => trace.requests.saturating_sub(self.warmup),
            Model::Prefix => trace.tokens.unwrap_or(0) - self.warmup_details,
        };
        self.prompts = trace.tokens.map(|_| trace.requests.saturating_sub(self.warmup));
        if self.requests == 0 {
            return Err(self.nothing_to_count(trace).in_file(&trace.path));
        }
        if self.warmup > 0 {
            let requests = counted(self.warmup, if self.prompts.is_some() { "prompt" } else { "request" });
            let within = self.warmup_time.map_or(String::new(), |span| format!(", over {span},"));
            trace.note(format!("the first {requests}{within} warmed the cache and went uncounted"));
        }
        self.cold_misses = trace.distinct_keys.saturating_sub(self.warmup_keys);
        self.bytes = trace.bytes_requested.map(|bytes| bytes - self.warmup_bytes);
        self.seconds = trace.seconds.map(|_| trace.last_time / SECOND - self.start_time / SECOND + 1);
        Ok(())
    }

    fn nothing_to_count(&self, trace: &TraceSummary) -> Error {
        if trace.model == Model::Kv && trace.reads() == 0 {
            let cure =
                message!("use a log that has reads; ", Setting::Model.to("page"), " counts writes too");
            return Error::input("the trace has no reads, and only reads are counted", cure);
        }
        let cause = match self.warmup_time.zip(trace.duration()) {
            Some((span, duration)) => {
                format!("a warm-up of {span} leaves nothing to count of a trace that lasts {duration}")
            }
            None => format!(
                "a warm-up of {} leaves none of the trace's {} to count",
                counted(self.warmup, "request"),
                grouped(trace.requests)
            ),
        };
        Error::input(cause, message!("give a smaller ", Setting::Warmup))
    }
}
