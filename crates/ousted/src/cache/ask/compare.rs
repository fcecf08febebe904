//! `compare`.

use std::sync::{Mutex, PoisonError};

use serde::Deserialize;

use super::groups::Counting;
use super::reading::Reading;
use super::source::{Host, Source};
use crate::base::{Error, Result};
use crate::cache::analysis::{CompareOptions, Comparison, PolicyChoice, capacities_for, compare};
use crate::cache::catalog::PolicySpec;
use crate::cache::trace::TraceOptions;
use crate::cache::types::CapacityList;

/// Compare policies over many traces, by how much each reduces FIFO's misses
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[non_exhaustive]
pub struct Compare {
    /// The policies to run. If there are none, they are chosen to suit the trace.
    #[cfg_attr(feature = "clap", arg(long, value_delimiter = ',', help = super::policy_help(super::DefaultPolicies::Several)))]
    pub policy: Vec<PolicyChoice>,
    /// The cache sizes to try, separated by commas: a share of each trace's keys (10%) or bytes (10%bytes),
    /// objects (1000) or bytes (64MiB) [default: 10%]
    #[cfg_attr(feature = "clap", arg(long))]
    pub capacity: Vec<CapacityList>,
    /// The policy that the others are compared with [default: fifo, or allkeys-random for Redis's policies]
    #[cfg_attr(feature = "clap", arg(long, value_name = "POLICY"))]
    pub baseline: Option<PolicySpec>,
    /// How to read the trace.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub reading: TraceOptions,
    /// Which requests count.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub counting: Counting,
}

impl Compare {
    /// Runs each trace. One that fails is named in [`Comparison::failures`], and the others go on.
    pub fn run(&self, sources: Vec<Source>, host: &Host) -> Result<Comparison> {
        let is_stdin =
            |source: &&Source| matches!(source, Source::Files(paths) if paths.iter().any(|it| it == "-"));
        if sources.iter().filter(is_stdin).count() > 1 {
            return Err(Error::usage("standard input is named twice", "give - at most once"));
        }
        let wanted = CompareOptions {
            policies: self.policy.clone(),
            capacities: capacities_for(&self.policy, self.capacity.clone()),
            baseline: self.baseline.clone(),
        };
        let reading = Reading::new(&self.reading, &self.policy, self.baseline.as_ref(), host)?;
        // A file that needs more than its share of the memory is opened again, to run alone.
        let open = |slot: &Mutex<Option<Source>>| {
            let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
            let source = match &*slot {
                Some(Source::Files(paths)) => Some(Source::Files(paths.clone())),
                _ => slot.take(),
            };
            let cramped =
                || Error::limit("the trace needs more than its share of the memory", "compare it alone");
            reading.open(source.ok_or_else(cramped)?)
        };
        let slots: Vec<_> = sources.into_iter().map(|source| Mutex::new(Some(source))).collect();
        compare(&slots, open, &wanted, &self.counting.options(host))
    }
}
