//! The flags that the `cache` commands share.

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, ValueEnum};
use ousted::cache::{
    AccessTimes, AskedCapacity, ByteSize, CapacityList, DefaultPolicies, Latency, PolicyChoice,
    ReplayOptions, Sample, Share, Trace, Unit, Warmup, default_unit,
};

use crate::console;
use crate::patience::Patience;

pub fn names<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

#[derive(Args)]
#[command(next_help_heading = "Replay options")]
pub struct ResourceArgs {
    /// How many simulations may run at once [default: one a core]
    #[arg(long, value_name = "N", hide_short_help = true)]
    threads: Option<NonZeroUsize>,
    /// The memory that ousted itself may use [default: 3/4 of what is available]
    #[arg(long, value_name = "SIZE", hide_short_help = true)]
    memory_limit: Option<ByteSize>,
}

impl ResourceArgs {
    pub fn options(&self) -> ReplayOptions {
        let mut options = ReplayOptions::default();
        options.threads = self.threads;
        options.memory_limit = self.memory_limit.map(|size| size.0);
        if console::wants_progress() {
            options.on_progress = Some(Arc::new(console::show_progress));
        }
        options
    }
}

#[derive(Args)]
#[command(next_help_heading = "Replay options")]
pub struct ReplayArgs {
    /// Requests that fill the cache and are not counted: a number, a share, or a time such as 10m
    #[arg(long, value_name = "N|P%|TIME")]
    warmup: Option<Warmup>,
    #[command(flatten)]
    resources: ResourceArgs,
}

impl ReplayArgs {
    pub fn options(&self) -> ReplayOptions {
        let mut options = self.resources.options();
        options.warmup = self.warmup;
        options
    }
}

/// The replay's flags, for a command that can estimate.
#[derive(Args)]
#[command(next_help_heading = "Replay options")]
pub struct SampledReplayArgs {
    /// Estimate from this share of the keys, such as 1%, in less time and memory
    #[arg(long, value_name = "P%")]
    sample: Option<Share>,
    /// Which keys the sample takes [default: 0]
    #[arg(long, value_name = "S", requires = "sample", hide_short_help = true)]
    sample_seed: Option<u64>,
    #[command(flatten)]
    replay: ReplayArgs,
}

impl SampledReplayArgs {
    pub fn options(&self) -> Result<ReplayOptions> {
        let mut options = self.replay.options();
        options.sample =
            self.sample.map(|share| Sample::new(share, self.sample_seed.unwrap_or(0))).transpose()?;
        if options.sample.is_none() {
            let (patience, show) = (Patience::default(), options.on_progress.take());
            options.on_progress = Some(Arc::new(move |progress| {
                patience.advice(progress).into_iter().for_each(console::note);
                show.iter().for_each(|show| show(progress));
            }));
        }
        Ok(options)
    }
}

/// The help of a command's `--policy` flag.
pub fn policy_help(default: DefaultPolicies) -> String {
    format!(
        "Policies, each as name:option=value, or all; `ousted cache policies` lists them, and option=1/2/3 tries each value [default: {}, or Redis's own for its log]",
        default.names().join(",")
    )
}

/// The capacities of every `--capacity` flag, in order.
pub fn capacities(lists: Vec<CapacityList>) -> Vec<AskedCapacity> {
    lists.into_iter().flatten().collect()
}

/// The flags that textbook exercises need.
#[derive(Args)]
#[command(next_help_heading = "Classroom options")]
pub struct ClassroomArgs {
    /// The pages in the frames before step 1, earliest loaded first, as in "3(w) 0 2(u) 1(uw)": w marks a dirty
    /// page, and u a clear use bit
    #[arg(long, value_name = "PAGES", allow_hyphen_values = true)]
    resident: Option<String>,
    /// The resident pages in their order of last use, oldest first [default: the order of loading]
    #[arg(long, value_name = "PAGES", allow_hyphen_values = true, hide_short_help = true)]
    last_used: Option<String>,
    /// The time that a hit takes, such as 200ns, for the effective access time
    #[arg(long, value_name = "TIME", requires = "miss_time")]
    hit_time: Option<Latency>,
    /// The whole time that a miss takes, such as 8ms
    #[arg(long, value_name = "TIME", requires = "hit_time")]
    miss_time: Option<Latency>,
}

impl ClassroomArgs {
    pub fn added_to(&self, mut options: ReplayOptions) -> ReplayOptions {
        options.resident.clone_from(&self.resident);
        options.last_used.clone_from(&self.last_used);
        options.access_times =
            self.hit_time.zip(self.miss_time).map(|(hit, miss)| AccessTimes::new(hit, miss));
        options
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum UnitName {
    Objects,
    Bytes,
}

#[derive(Args)]
pub struct UnitArgs {
    /// What capacities count [default: objects, or bytes for Redis]
    #[arg(long, value_enum)]
    unit: Option<UnitName>,
}

impl UnitArgs {
    pub fn is_given(&self) -> bool {
        self.unit.is_some()
    }

    pub fn get(&self, trace: &Trace, policies: &[PolicyChoice]) -> Unit {
        match self.unit {
            Some(UnitName::Objects) => Unit::Objects,
            Some(UnitName::Bytes) => Unit::Bytes,
            None => default_unit(trace, policies),
        }
    }
}
