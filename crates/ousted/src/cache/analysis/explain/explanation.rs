//! What to explain, and the explanation that comes of it.

use std::ops::RangeInclusive;

use super::conventions::Convention;
use super::step::{Resident, Step};
use crate::cache::catalog::PolicySpec;
use crate::cache::replay::Outcome;
use crate::cache::trace::TraceSummary;

/// What [`explain`](crate::cache::explain) should show.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExplainOptions {
    /// The steps to show, from 1. The end may lie past the trace's. The default is the first 500.
    pub steps: Option<RangeInclusive<u64>>,
    /// A count of faults to find the conventions for.
    pub answer: Option<u64>,
}

/// A replay, step by step.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// What was read.
    pub trace: TraceSummary,
    /// The result over the whole trace, whatever steps are shown.
    pub outcome: Outcome,
    /// What a [`Resident::state`] means.
    pub legend: String,
    /// The steps asked for.
    pub steps: Vec<Step>,
    /// Every convention, if they were asked for. The first is the policy as given, with every fault counted.
    pub conventions: Vec<Convention>,
    /// The other common policies that give the answer, with every fault counted.
    pub other_policies: Vec<PolicySpec>,
    /// As in [`ExplainOptions::answer`].
    pub answer: Option<u64>,
    /// The frames before step 1, unless they start empty.
    pub start: Option<Start>,
    /// How the frames are grouped, if the policy has `ways`.
    pub sets: Option<SetLayout>,
}

/// The sets of an explanation. A step's frames are those of each set shown, in turn.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SetLayout {
    /// How many sets the cache has.
    pub count: u64,
    /// The frames in each.
    pub ways: u64,
    /// The sets that are shown, in rising order. Of a large cache, only those that the trace touches are.
    pub shown: Vec<u64>,
}

/// The pages that were resident before step 1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Start {
    /// What the first frames hold. Any others are empty.
    pub frames: Vec<Resident>,
    /// The frame that the policy's hand points at.
    pub hand: Option<usize>,
    /// Whether any of them is dirty.
    pub has_dirty_pages: bool,
    /// The pages' order and bits, in sentences.
    pub description: String,
}
