//! `curve` and `report`, which draw misses against capacity.

use serde::{Deserialize, Serialize};

use super::groups::{Sampling, conflict};
use super::reading::Reading;
use super::source::{Host, Source};
use crate::base::{Error, ErrorKind, Result, Setting, message};
use crate::cache::analysis::{
    self, DefaultPolicies, Plan, Points, PolicyChoice, Reference, ReportOptions, Simulation, capacities_for,
    check_policies, choose_policies_for, curve, default_unit, keep_sizable, simulate, unit_of_axis,
};
use crate::cache::replay::{Outcome, Recording};
use crate::cache::trace::{Trace, TraceOptions};
use crate::cache::types::{AskedCapacity, Capacity, CapacityList, Model, Share, Unit};

/// A curve has so many points unless told, and so has a reference line beside a curve at every capacity.
const USUAL_POINTS: Points = Points::Grid(30);
const MAX_REPORT_POINTS: u32 = 1000;

/// What the curves of a figure show.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[non_exhaustive]
pub struct Figure {
    /// The cache sizes to try, separated by commas: objects (1000), a range (1..7), bytes (64MiB), or a share of
    /// the trace's keys (10%) [default: chosen from the trace]
    #[cfg_attr(feature = "clap", arg(long))]
    pub capacity: Vec<CapacityList>,
    /// Whether capacities are in objects or in bytes [default: objects, or bytes for a server's policies]
    #[cfg_attr(feature = "clap", arg(long, value_name = "objects|bytes", hide_possible_values = true))]
    pub unit: Option<Unit>,
    /// The line to measure the curves against: a policy such as opt, unbounded (a cache that never evicts), or none
    /// [default: auto, a bound that suits the trace]
    #[cfg_attr(feature = "clap", arg(long, value_name = "POLICY|unbounded|none"))]
    pub reference: Option<Reference>,
}

impl Figure {
    fn open(
        &self,
        source: Source,
        options: &TraceOptions,
        policies: &[PolicyChoice],
        host: &Host,
    ) -> Result<Trace> {
        Reading::new(options, policies, self.reference.as_ref().and_then(Reference::named), host)?
            .open(source)
    }

    /// The capacities that were given and their unit, or else the unit to choose them in.
    fn axis(
        &self,
        trace: &Trace,
        policies: &[PolicyChoice],
        has_points: bool,
    ) -> Result<(Vec<AskedCapacity>, Unit)> {
        let asked = capacities_for(policies, self.capacity.clone());
        let unit = match (asked.first().map(AskedCapacity::capacity), self.unit) {
            (None, unit) => unit.unwrap_or_else(|| default_unit(trace, policies)),
            (Some(_), _) if has_points => return Err(conflict(Setting::Capacity, Setting::Points)),
            (Some(first), Some(unit)) if first.unit() != unit => {
                let clash = format!(" says {unit}, but the capacity {first} is in {}", first.unit());
                let cure =
                    message!("leave out ", Setting::Unit, ", and write capacities in bytes as in 64MiB");
                return Err(Error::usage(message!(Setting::Unit, clash), cure));
            }
            (Some(first), _) => first.unit(),
        };
        Ok((asked, unit))
    }
}

/// Show how the miss ratio changes with the cache size
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[non_exhaustive]
pub struct Curve {
    /// The policies to run. If there are none, they are chosen to suit the trace.
    #[cfg_attr(feature = "clap", arg(long, value_delimiter = ',', help = super::policy_help(DefaultPolicies::One)))]
    pub policy: Vec<PolicyChoice>,
    /// How many cache sizes to try, spaced on a log scale, or all for every size [default: 30]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N|all"))]
    pub points: Option<Points>,
    /// The capacities and the reference line.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub figure: Figure,
    /// How to read the trace.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub reading: TraceOptions,
    /// Which requests count.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub sampling: Sampling,
    /// Whether the answer will be drawn. OPT takes time and memory, so only then does it run unasked.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub draws_figure: bool,
}

/// The answer to [`Curve`]. Its JSON is that of `run`.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Curves {
    /// The policies' results.
    pub run: Simulation,
    /// What they are measured against.
    #[serde(skip)]
    pub reference: Reference,
    /// The results of that line's policy. There are none if it needs no policy of its own, or if it was not asked for
    /// and would pass the memory limit.
    #[serde(skip)]
    pub reference_line: Vec<Outcome>,
}

impl Curve {
    /// Works out the curves, and their reference line.
    pub fn run(&self, source: Source, host: &Host) -> Result<Curves> {
        let options = &mut self.sampling.options(host)?;
        let mut trace = self.figure.open(source, &self.reading, &self.policy, host)?;
        let (asked, unit) = self.figure.axis(&trace, &self.policy, self.points.is_some())?;
        let policies =
            &choose_policies_for(&mut trace, &self.policy, DefaultPolicies::One, unit, options)?[..];
        let unit = unit_of_axis(trace.start(), &asked, unit)?;
        let capacities: Vec<Capacity> = asked.iter().map(AskedCapacity::capacity).collect();
        let points = self.points.unwrap_or(USUAL_POINTS);
        let shows_bound = self.draws_figure || trace.model() == Model::Kv;
        let usual_reference = if shows_bound { Reference::Auto } else { Reference::None };
        let reference = self.figure.reference.clone().unwrap_or(usual_reference);

        let Some(bound) = reference.policy(policies, trace.start(), unit)? else {
            let run = match &capacities[..] {
                [] => curve(trace, policies, points, unit, options)?,
                _ => simulate(trace, policies, &capacities, options)?,
            };
            return Ok(Curves { run: run.asked_as(&asked), reference, reference_line: Vec::new() });
        };
        let bound = &[bound][..];
        check_policies(&trace, &[policies, bound].concat(), unit)?;
        let is_optional = matches!(reference, Reference::Auto) && unit == Unit::Bytes;
        let required = if is_optional { &[] } else { bound };
        let mut recording = match &capacities[..] {
            [] => Plan { policies, points, unit, options }.record(trace, required)?,
            _ => Recording::for_policies(trace, &[policies, required].concat(), unit, options)?,
        };
        let mut curves_of = |policies, points| match &capacities[..] {
            [] => recording.curve(policies, points, unit),
            _ => recording.simulate(policies, &capacities),
        };
        let run = curves_of(policies, points)?.asked_as(&asked);
        let reference_line = match curves_of(bound, if points == Points::All { USUAL_POINTS } else { points })
        {
            Err(error) if is_optional && error.kind() == ErrorKind::Limit => Vec::new(),
            line => line?.results,
        };
        Ok(Curves { run, reference, reference_line })
    }
}

/// Write an HTML report that recommends a policy and a cache size
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[non_exhaustive]
pub struct Report {
    /// The policies to run. If there are none, they are chosen to suit the trace.
    #[cfg_attr(feature = "clap", arg(long, value_delimiter = ',', help = super::policy_help(DefaultPolicies::Several)))]
    pub policy: Vec<PolicyChoice>,
    /// The hit ratios to find a capacity for; the recommendation is for the highest [default: three that can be reached]
    #[cfg_attr(feature = "clap", arg(long, value_name = "P%", value_delimiter = ','))]
    pub hit_ratio: Vec<Share>,
    /// How many cache sizes to draw [default: 30, or 12 for a trace of a million requests or more]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub points: Option<u32>,
    /// The capacities and the reference line.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub figure: Figure,
    /// How to read the trace.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub reading: TraceOptions,
    /// Which requests count.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub sampling: Sampling,
}

impl Report {
    /// Works out all that the report says, from one reading of the trace.
    pub fn run(&self, source: Source, host: &Host) -> Result<analysis::Report> {
        if self.points.is_some_and(|points| !(2..=MAX_REPORT_POINTS).contains(&points)) {
            let cause = format!("a report draws from 2 to {MAX_REPORT_POINTS} sizes");
            return Err(Error::usage(cause, message!("give ", Setting::Points, " in that range")));
        }
        let mut options = self.sampling.options(host)?;
        let mut trace = self.figure.open(source, &self.reading, &self.policy, host)?;
        let (capacities, unit) = self.figure.axis(&trace, &self.policy, self.points.is_some())?;
        let mut policies =
            choose_policies_for(&mut trace, &self.policy, DefaultPolicies::Several, unit, &mut options)?;
        let mut named = Vec::from_iter(self.policy.iter().flat_map(PolicyChoice::named));
        if let Some(Reference::Policy(policy)) = &self.figure.reference {
            named.push(policy);
        }
        keep_sizable(&mut trace, &mut policies, &named)?;
        let wanted = ReportOptions {
            points: self.points.unwrap_or(0),
            hit_ratios: self.hit_ratio.clone(),
            unit,
            capacities,
            reference: self.figure.reference.clone().unwrap_or_default(),
        };
        analysis::report(trace, &policies, &wanted, &options)
    }
}
