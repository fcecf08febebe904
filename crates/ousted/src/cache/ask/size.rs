//! `size`.

use serde::Deserialize;

use super::groups::Sampling;
use super::reading::Reading;
use super::source::{Host, Source};
use crate::base::{Error, Result, Setting, message};
use crate::cache::analysis::{
    DefaultPolicies, PolicyChoice, Sizing, choose_policies_for, default_unit, keep_sizable,
};
use crate::cache::replay::Recording;
use crate::cache::trace::TraceOptions;
use crate::cache::types::{Share, Unit};

/// Find how large a cache must be to reach a hit ratio
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[non_exhaustive]
pub struct Size {
    /// The hit ratios to reach, such as 90% or 80%,95%
    #[cfg_attr(feature = "clap", arg(long, value_name = "P%", value_delimiter = ',', required = true))]
    pub hit_ratio: Vec<Share>,
    /// The policies to run. If there are none, they are chosen to suit the trace.
    #[cfg_attr(feature = "clap", arg(long, value_delimiter = ',', help = super::policy_help(DefaultPolicies::Several)))]
    pub policy: Vec<PolicyChoice>,
    /// Whether capacities are in objects or in bytes [default: objects, or bytes for a server's policies]
    #[cfg_attr(feature = "clap", arg(long, value_name = "objects|bytes", hide_possible_values = true))]
    pub unit: Option<Unit>,
    /// How to read the trace.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub reading: TraceOptions,
    /// Which requests count.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub sampling: Sampling,
}

impl Size {
    /// Finds a capacity for each policy and hit ratio.
    pub fn run(&self, source: Source, host: &Host) -> Result<Sizing> {
        if self.hit_ratio.is_empty() {
            let cure = message!("give one, as in ", Setting::HitRatio.to("90%"));
            return Err(Error::usage("there is no hit ratio to reach", cure));
        }
        let mut options = self.sampling.options(host)?;
        let mut trace = Reading::new(&self.reading, &self.policy, None, host)?.open(source)?;
        let unit = self.unit.unwrap_or_else(|| default_unit(&trace, &self.policy));
        let mut policies =
            choose_policies_for(&mut trace, &self.policy, DefaultPolicies::Several, unit, &mut options)?;
        let named = Vec::from_iter(self.policy.iter().flat_map(PolicyChoice::named));
        keep_sizable(&mut trace, &mut policies, &named)?;
        let mut recording = Recording::for_policies(trace, &policies, unit, &options)?;
        recording.size(&policies, &self.hit_ratio, unit)?.with_optimum(&mut recording)
    }
}
