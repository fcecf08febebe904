//! `explain`.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize, Serializer};

use super::groups::{Classroom, Counting};
use super::source::{Host, Source};
use crate::base::settings::read_with;
use crate::base::{Error, Result, Setting, message, quote};
use crate::cache::analysis::{
    DefaultPolicies, ExplainOptions, Explanation, PolicyChoice, capacities_for, choose_policies_for,
    explain_all, full_frames,
};
use crate::cache::trace::TraceOptions;
use crate::cache::types::{Capacity, CapacityList, Unit};

/// Draw the frames step by step, and say why each page was evicted
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[non_exhaustive]
pub struct Explain {
    /// The policies to show, such as fifo,lru. `ousted cache policies` lists them [default: lru, or a server's own
    /// for its log]
    #[cfg_attr(feature = "clap", arg(long, value_delimiter = ','))]
    pub policy: Vec<PolicyChoice>,
    /// The number of frames, such as 3, or several, such as 3,4 or 1..4. Resident pages or a contest's input can
    /// stand in for it
    #[cfg_attr(feature = "clap", arg(long))]
    pub capacity: Vec<CapacityList>,
    /// How much the grid shows
    #[cfg_attr(feature = "clap", arg(long, value_enum, default_value_t))]
    pub grid: Detail,
    /// The steps to show, from 1, with both ends included [default: 1..500]
    #[serde(deserialize_with = "steps")]
    #[cfg_attr(feature = "clap", arg(long, value_name = "A..B", value_parser = parse_steps))]
    pub steps: Option<RangeInclusive<u64>>,
    /// If your answer key has N faults and ousted does not, find the conventions that give N
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub answer: Option<u64>,
    /// Resident pages and access times.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub classroom: Classroom,
    /// How to read the trace.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub reading: TraceOptions,
    /// Which requests count.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub counting: Counting,
}

/// How much a grid shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Detail {
    /// Each page's state, and the reason for each eviction
    #[default]
    Full,
    /// Only the pages and the faults, as in a textbook
    Plain,
    /// A worksheet to fill in, for which the plain grid is the key
    Blank,
}

/// The answer to [`Explain`]. In JSON a single explanation is itself, and several are `{"explanations": […]}`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanations {
    /// Policy by policy in the order asked, and then in the order of the capacities. There is at least one.
    pub explanations: Vec<Explanation>,
    /// How much their grids should show.
    pub grid: Detail,
}

impl Explain {
    /// Explains each policy at each capacity. The trace is read once.
    pub fn run(&self, source: Source, host: &Host) -> Result<Explanations> {
        if self.grid == Detail::Blank && self.answer.is_some() {
            let cause = message!(Setting::Answer, " would give a worksheet's answer away");
            return Err(Error::usage(cause, message!("leave it out, or give ", Setting::Grid.to("plain"))));
        }
        let options = &mut self.classroom.added_to(self.counting.options(host))?;
        let mut trace = source.open(&self.reading, host)?;
        let mut capacities = capacities_for(&self.policy, self.capacity.clone());
        if capacities.is_empty() {
            let Some(frames) = trace.frames().map(Capacity::Objects).or(full_frames(options)?) else {
                let cure = message!("give the number of frames, as in ", Setting::Capacity.to(3));
                return Err(Error::usage("no capacity was given", cure));
            };
            capacities.push(frames.into());
        }
        let unit = Unit::of_all(capacities.iter().map(|asked| asked.capacity().unit()));
        let policies = choose_policies_for(&mut trace, &self.policy, DefaultPolicies::One, unit, options)?;
        let shown = ExplainOptions { steps: self.steps.clone(), answer: self.answer };
        let explanations = explain_all(trace, &policies, &capacities, &shown, options)?;
        Ok(Explanations { explanations, grid: self.grid })
    }
}

impl Serialize for Explanations {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.explanations[..] {
            [only] => only.serialize(out),
            several => out.collect_map([("explanations", several)]),
        }
    }
}

fn parse_steps(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open: u64| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = end(first, 1).zip(end(last, u64::MAX)).map(|(first, last)| first..=last);
    range.filter(|range| *range.start() > 0 && !range.is_empty()).ok_or_else(|| {
        Error::usage(
            format!("{} is not a range of steps", quote(text)),
            "write it as in 10..20, with steps from 1",
        )
    })
}

read_with!(steps = parse_steps -> Option<RangeInclusive<u64>>);
