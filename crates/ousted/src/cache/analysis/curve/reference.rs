//! A figure's reference line, and the unit of its axis.

use std::str::FromStr;

use super::full_size::unit_of_run;
use crate::base::{Error, Result};
use crate::cache::catalog::PolicySpec;
use crate::cache::registry::prompts::finest;
use crate::cache::trace::TraceSummary;
use crate::cache::types::{AskedCapacity, Model, Unit};

/// The line that a figure's curves are measured against. It parses from `auto`, `none`, `unbounded` or a policy.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Reference {
    /// `opt` in objects and `pfoo-l` in bytes, unless a bound is among the policies. Under the kv model, a cache
    /// that never evicts. For a prefix cache, both that and `prefix-opt`.
    #[default]
    Auto,
    /// No line.
    None,
    /// A cache that never evicts. That is a level line, which needs no simulation of its own.
    Unbounded,
    /// This policy.
    Policy(PolicySpec),
}

impl FromStr for Reference {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "none" => Ok(Self::None),
            "unbounded" => Ok(Self::Unbounded),
            _ => text.parse().map(Self::Policy).map_err(|it| it.or_else("give auto, none or unbounded")),
        }
    }
}

impl Reference {
    /// Whether a figure of this trace shows a cache that never evicts.
    pub fn is_unbounded(&self, trace: &TraceSummary) -> bool {
        matches!((self, trace.model), (Self::Unbounded, _) | (Self::Auto, Model::Kv | Model::Prefix))
    }

    pub(crate) fn named(&self) -> Option<&PolicySpec> {
        if let Self::Policy(policy) = self { Some(policy) } else { None }
    }

    /// The policy to run for the line, unless it needs none or is among `policies` already.
    pub(crate) fn policy(
        &self,
        policies: &[PolicySpec],
        trace: &TraceSummary,
        unit: Unit,
    ) -> Result<Option<PolicySpec>> {
        let policy = match self {
            Self::Auto if policies.iter().any(PolicySpec::is_bound) => return Ok(None),
            Self::Auto if trace.model == Model::Prefix => {
                return Ok(finest(policies, trace).and_then(|it| it.sibling(PolicySpec::is_optimum)));
            }
            Self::Auto if trace.model == Model::Page => {
                if unit == Unit::Bytes { "pfoo-l" } else { "opt" }.parse()?
            }
            Self::Policy(policy) => policy.clone(),
            _ => return Ok(None),
        };
        Ok(policies.iter().all(|other| other.short_name() != policy.short_name()).then_some(policy))
    }
}

/// The unit of a figure's axis: that of the capacities, or `otherwise` if there are none.
pub(crate) fn unit_of_axis(trace: &TraceSummary, asked: &[AskedCapacity], otherwise: Unit) -> Result<Unit> {
    let unit = unit_of_run(trace, asked.first().map_or(otherwise, |first| first.capacity().unit()))?;
    for other in asked {
        if unit_of_run(trace, other.capacity().unit())? != unit {
            let cure = "give them all in objects, or all in bytes";
            return Err(Error::usage("a curve has one axis of capacities", cure));
        }
    }
    Ok(unit)
}
