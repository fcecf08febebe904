//! The settings that several questions share. Those of reading a trace are [`TraceOptions`](crate::cache::TraceOptions).

use std::num::NonZeroUsize;

use serde::Deserialize;

use super::source::Host;
use crate::base::settings::read_with;
use crate::base::{Error, Result, Setting, message};
use crate::cache::types::{AccessTimes, ByteSize, Latency, ReplayOptions, Sample, Share, Warmup};

/// What ousted itself may use.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "Threads and memory"))]
#[non_exhaustive]
pub struct Resources {
    /// How many simulations may run at once [default: one for each core]
    #[serde(deserialize_with = "threads")]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = parse_threads))]
    pub threads: Option<NonZeroUsize>,
    /// The memory that ousted itself may use [default: 3/4 of what is available]
    #[cfg_attr(feature = "clap", arg(long, value_name = "SIZE"))]
    pub memory_limit: Option<ByteSize>,
}

fn parse_threads(text: &str) -> Result<NonZeroUsize> {
    text.parse().map_err(|_| Error::usage("that is not a count of threads", "give a whole number, 1 or more"))
}

read_with!(threads = parse_threads -> Option<NonZeroUsize>);

impl Resources {
    /// How to run a replay within these, for this host.
    pub fn options(&self, host: &Host) -> ReplayOptions {
        ReplayOptions {
            threads: self.threads,
            memory_limit: self.memory_limit.map(|size| size.0),
            on_progress: host.on_progress.clone(),
            cancel: host.cancel.clone(),
            // Only a request with `Sampling` can be given a sample.
            needs_every_key: true,
            ..ReplayOptions::default()
        }
    }
}

/// Which requests count, and what the counting may use.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "Which requests count"))]
#[non_exhaustive]
pub struct Counting {
    /// Leave the start of the trace out of the counts: a number of requests (1000 or 1k), a percentage, or a time
    /// such as 10m
    #[cfg_attr(feature = "clap", arg(long, value_name = "N|P%|TIME"))]
    pub warmup: Option<Warmup>,
    /// Threads and memory.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub resources: Resources,
}

impl Counting {
    pub(super) fn options(&self, host: &Host) -> ReplayOptions {
        ReplayOptions { warmup: self.warmup, ..self.resources.options(host) }
    }
}

/// As [`Counting`], for a question that can be answered with an estimate.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "Which requests count"))]
#[non_exhaustive]
pub struct Sampling {
    /// Simulate only this share of the keys, such as 1%, for a quick estimate
    #[cfg_attr(feature = "clap", arg(long, value_name = "P%"))]
    pub sample: Option<Share>,
    /// The seed that picks the sampled keys [default: 0]
    #[cfg_attr(feature = "clap", arg(long, value_name = "S"))]
    pub sample_seed: Option<u64>,
    /// The warm-up, threads and memory.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub counting: Counting,
}

impl Sampling {
    pub(super) fn options(&self, host: &Host) -> Result<ReplayOptions> {
        let sample = match (self.sample, self.sample_seed) {
            (None, Some(_)) => return Err(needs(Setting::SampleSeed, Setting::Sample)),
            (share, seed) => share.map(|share| Sample::new(share, seed.unwrap_or(0))).transpose()?,
        };
        Ok(ReplayOptions { sample, needs_every_key: false, ..self.counting.options(host) })
    }
}

/// What textbook exercises need.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "Textbook exercises"))]
#[non_exhaustive]
pub struct Classroom {
    /// The pages in the frames before step 1, earliest loaded first, as in "3(w) 0 2(u) 1(uw)": w marks a dirty
    /// page, and u a clear use bit
    #[cfg_attr(feature = "clap", arg(long, value_name = "PAGES", allow_hyphen_values = true))]
    pub resident: Option<String>,
    /// The resident pages in their order of last use, oldest first [default: the order of loading]
    #[cfg_attr(feature = "clap", arg(long, value_name = "PAGES", allow_hyphen_values = true))]
    pub last_used: Option<String>,
    /// The time that a hit takes, such as 200ns, for the effective access time
    #[cfg_attr(feature = "clap", arg(long, value_name = "TIME"))]
    pub hit_time: Option<Latency>,
    /// The whole time that a miss takes, such as 8ms
    #[cfg_attr(feature = "clap", arg(long, value_name = "TIME"))]
    pub miss_time: Option<Latency>,
}

impl Classroom {
    pub(super) fn added_to(&self, options: ReplayOptions) -> Result<ReplayOptions> {
        let access_times = match (self.hit_time, self.miss_time) {
            (Some(_), None) => return Err(needs(Setting::HitTime, Setting::MissTime)),
            (None, Some(_)) => return Err(needs(Setting::MissTime, Setting::HitTime)),
            (hit, miss) => hit.zip(miss).map(|(hit, miss)| AccessTimes::new(hit, miss)),
        };
        let (resident, last_used) = (self.resident.clone(), self.last_used.clone());
        Ok(ReplayOptions { resident, last_used, access_times, ..options })
    }
}

fn needs(given: Setting, missing: Setting) -> Error {
    Error::usage(message!(given, " has no use alone"), message!("give ", missing, " too"))
}

pub(super) fn conflict(one: Setting, other: Setting) -> Error {
    Error::usage(message!(one, " cannot be used with ", other), "give only one of them")
}
