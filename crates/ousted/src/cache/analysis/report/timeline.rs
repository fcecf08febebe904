//! Misses over the course of a trace.

use crate::base::Result;
use crate::cache::analysis::simulate::jobs;
use crate::cache::catalog::PolicySpec;
use crate::cache::replay::Recording;
use crate::cache::types::{Capacity, Interval, Model, Nanos, SECOND};

/// A part of a [timeline](Recording::timeline).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Period {
    /// The place in the trace of its last request, from 1.
    pub last_step: u64,
    /// Its requests. Under the kv model, those are the reads, and for a prefix cache the tokens. A period with none
    /// is left out.
    pub requests: u64,
    /// Those that missed.
    pub misses: u64,
    /// In a timeline by the clock, the seconds from the start of the trace to the period's end.
    pub end_seconds: Option<f64>,
    /// With a sample, the misses are an estimate, and this is the interval of their ratio.
    pub miss_ratio_interval: Option<Interval>,
}

/// Where a period ends.
#[derive(Clone, Copy)]
struct End {
    position: u64,
    seconds: Option<f64>,
}

impl Recording {
    /// Where the counted requests divide into up to so many equal parts.
    fn ends_by_requests(&self, periods: u64) -> Vec<End> {
        let start = self.window.warmup;
        let length = u128::from(self.summary.requests - start);
        let periods = u128::from(periods).min(length);
        let end = |period| End { position: start + (length * period / periods) as u64, seconds: None };
        (1..=periods).map(end).collect()
    }

    fn ends_by_clock(&self, periods: u64) -> Result<Vec<End>> {
        let (first_second, last_second) = (self.window.start_time / SECOND, self.summary.last_time / SECOND);
        let length = (last_second - first_second + 1).div_ceil(periods);
        let period_of = |time: Nanos| (time / SECOND).saturating_sub(first_second) / length;
        let seconds_to = |time: Nanos| Some((time - self.summary.first_time) as f64 / SECOND as f64);

        let (mut ends, mut period) = (Vec::new(), 0);
        self.for_each_tick(|tick| {
            if period_of(tick.time) > period {
                let end_time = (first_second + (period + 1) * length) * SECOND;
                ends.push(End {
                    position: tick.position.max(self.window.warmup),
                    seconds: seconds_to(end_time),
                });
                period = period_of(tick.time);
            }
        })?;
        // The last period ends with the trace, or with its second if the period has no more than that.
        let end_time =
            self.summary.last_time.max((first_second + period * length + 1).saturating_mul(SECOND));
        ends.push(End { position: self.summary.requests, seconds: seconds_to(end_time) });
        Ok(ends)
    }

    /// Each policy's misses, under each TTL, over the course of the trace, in up to `periods` parts of equal time: a
    /// whole number of seconds each. A trace with no times, or one that lasts under two seconds, is split by its requests.
    pub fn timeline(
        &mut self,
        policies: &[PolicySpec],
        capacity: Capacity,
        periods: u32,
    ) -> Result<Vec<Vec<Period>>> {
        let periods = periods.max(1).into();
        let has_clock =
            self.summary.seconds.is_some() && self.summary.last_time - self.window.start_time >= 2 * SECOND;
        let ends = &if has_clock { self.ends_by_clock(periods)? } else { self.ends_by_requests(periods) };
        let marks: Vec<u64> =
            [self.window.warmup].into_iter().chain(ends.iter().map(|end| end.position)).collect();
        let is_all_counted = self.summary.model == Model::Page;
        let mut timelines = Vec::new();
        for parts in self.sweep(&jobs(policies, &[capacity], &self.summary)?, &marks)? {
            let periods = parts.iter().zip(ends).zip(&marks).map(|((counts, end), start)| {
                let requests = if is_all_counted { end.position - start } else { counts.kv.reads };
                Period {
                    last_step: end.position,
                    requests,
                    misses: counts.misses,
                    end_seconds: end.seconds,
                    miss_ratio_interval: counts
                        .margins
                        .map(|it| Interval::of_ratio(counts.misses, it.misses, requests)),
                }
            });
            timelines.push(periods.filter(|period| period.requests > 0).collect());
        }
        Ok(timelines)
    }
}
