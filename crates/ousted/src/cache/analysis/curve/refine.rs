//! A curve whose points are spent where it moves.
//!
//! It first steps down from the full size until no real policy gains much. Then it splits the gaps over which the
//! misses change most, until the points are used up. Every simulation becomes a point.

use std::collections::BTreeMap;

use super::full_size::{FullSize, empty_size, max_hit_ratio};
use super::grid::round_between;
use super::{Plan, Points};
use crate::base::Result;
use crate::cache::analysis::simulate::Simulation;
use crate::cache::catalog::PolicySpec;
use crate::cache::replay::{Job, Outcome, Recording, Series};

/// Each step down divides the capacity by at least this.
const MIN_STEP: f64 = 4.0;
/// A step lands on a round number within this factor of its aim.
const STEP_SLACK: f64 = 1.25;
/// The steps end once every real policy has less than this share of the hits that are possible.
const FEW_HITS: f64 = 0.25;
/// How much more a gap's fall in misses counts than its width, each as a share of the whole curve's.
const WEIGHT_OF_FALL: f64 = 2.0;
/// Fewer capacities in a round would leave cores idle, and FIFO without its fast engine.
const MIN_SPLITS_PER_ROUND: usize = 3;

/// A curve under way.
struct Draft<'a> {
    all_series: Vec<Series>,
    full: &'a FullSize,
    /// What a cache takes before it holds anything. Steps and gaps are measured from there.
    empty_size: u64,
    /// For each capacity, the outcome of each series.
    columns: BTreeMap<u64, Vec<Outcome>>,
}

impl Draft<'_> {
    fn room(&self, capacity: u64) -> f64 {
        (capacity - self.empty_size) as f64
    }

    /// A round capacity whose room is within a factor `slack` of this.
    fn capacity_near(&self, room: f64, slack: f64) -> u64 {
        let capacity = |room: f64| self.empty_size.saturating_add(room.round().max(1.0) as u64);
        round_between(capacity(room / slack), capacity(room * slack), self.full.unit)
    }

    /// A column without its bounds, unless it has nothing else.
    fn real(&self, capacity: u64) -> impl Iterator<Item = &Outcome> {
        let has_real = self.all_series.iter().any(|series| !series.policy.is_bound());
        self.columns[&capacity].iter().filter(move |it| !has_real || !it.policy.is_bound())
    }

    fn has_few_hits(&self, capacity: u64) -> bool {
        self.real(capacity).all(|it| it.hit_ratio() < FEW_HITS * max_hit_ratio(it, &self.full.unbounded))
    }

    /// The largest change in a real policy's misses between two capacities.
    fn fall(&self, low: u64, high: u64) -> f64 {
        let falls = self.real(low).zip(self.real(high)).map(|(one, other)| one.misses.abs_diff(other.misses));
        falls.max().unwrap_or(0) as f64
    }

    /// The middles of up to `count` gaps: those that most need a point.
    fn next_capacities(&self, count: usize) -> Vec<u64> {
        let capacities: Vec<u64> = self.columns.keys().copied().collect();
        let (first, last) = (capacities[0], capacities[capacities.len() - 1]);
        let width = |low: u64, high: u64| libm::log(self.room(high) / self.room(low));
        let need = |gap: &[u64]| {
            let share_of_fall = self.fall(gap[0], gap[1]) / self.fall(first, last).max(1.0);
            width(gap[0], gap[1]) / width(first, last) + WEIGHT_OF_FALL * share_of_fall
        };
        let middle = |gap: &[u64]| {
            let room = (self.room(gap[0]) * self.room(gap[1])).sqrt();
            // Anywhere in the middle third of the gap will do.
            let slack = libm::exp(width(gap[0], gap[1]) / 6.0);
            self.capacity_near(room, slack).clamp(gap[0] + 1, gap[1] - 1)
        };
        let mut gaps: Vec<&[u64]> = capacities.windows(2).filter(|gap| gap[1] - gap[0] > 1).collect();
        gaps.sort_by(|one, other| need(other).total_cmp(&need(one)));
        gaps.into_iter().take(count).map(middle).collect()
    }

    /// They come series by series.
    fn add(&mut self, outcomes: Vec<Outcome>) {
        for outcome in outcomes {
            self.columns.entry(outcome.capacity).or_default().push(outcome);
        }
    }

    fn into_results(self) -> Vec<Outcome> {
        let row = |index: usize| self.columns.values().map(move |column| column[index].clone());
        (0..self.all_series.len()).flat_map(row).collect()
    }
}

/// The curves at up to `points` capacities, of which the last is the full size.
pub(crate) fn curve_where_it_moves(
    recording: &mut Recording,
    full: &FullSize,
    policies: &[PolicySpec],
    points: u32,
) -> Result<Simulation> {
    let plan = Plan { policies, points: Points::Grid(points), unit: full.unit, options: &recording.options };
    let even_grid = plan.capacities(&recording.summary, full.capacity)?;
    let (lowest, empty_size) = (even_grid[0], empty_size(policies, &recording.summary));
    if even_grid.len() as u64 == full.capacity || lowest <= empty_size {
        return recording.curve_at(full.clone(), policies, &even_grid);
    }
    let all_series = Series::all(policies, &recording.summary);
    let jobs: Vec<Job> = all_series.iter().map(|series| series.at(full.capacity, full.unit)).collect();
    let columns = BTreeMap::from([(full.capacity, recording.run_at_full_size(&jobs)?)]);
    let mut draft = Draft { all_series, full, empty_size, columns };

    let max_steps = points / 2;
    let span = draft.room(full.capacity) / draft.room(lowest);
    let step = libm::pow(span, 1.0 / f64::from(max_steps)).max(MIN_STEP);
    let mut capacity = full.capacity;
    for _ in 0..max_steps {
        capacity = draft.capacity_near(draft.room(capacity) / step, STEP_SLACK).max(lowest);
        add_columns(recording, &mut draft, &[capacity])?;
        if capacity == lowest || draft.has_few_hits(capacity) {
            break;
        }
    }
    split_gaps(recording, draft, points)
}

/// Adds points to the curves until they have so many.
pub(crate) fn fill_up(
    recording: &mut Recording,
    full: &FullSize,
    policies: &[PolicySpec],
    curves: Simulation,
    points: u32,
) -> Result<Simulation> {
    let empty_size = empty_size(policies, &recording.summary);
    if curves.results[0].capacity <= empty_size {
        return Ok(curves);
    }
    let all_series = Series::all(policies, &recording.summary);
    let mut draft = Draft { all_series, full, empty_size, columns: BTreeMap::new() };
    draft.add(curves.results);
    split_gaps(recording, draft, points)
}

fn split_gaps(recording: &mut Recording, mut draft: Draft<'_>, points: u32) -> Result<Simulation> {
    loop {
        let count = draft.columns.len();
        let splits = (count / 3).max(MIN_SPLITS_PER_ROUND).min((points as usize).saturating_sub(count));
        let capacities = draft.next_capacities(splits);
        if capacities.is_empty() {
            let unbounded = draft.full.unbounded.clone();
            return Ok(Simulation::new(recording.summary.clone(), draft.into_results(), count, unbounded));
        }
        add_columns(recording, &mut draft, &capacities)?;
    }
}

fn add_columns(recording: &mut Recording, draft: &mut Draft<'_>, capacities: &[u64]) -> Result<()> {
    draft.add(recording.results_at(&draft.all_series, capacities, draft.full.unit)?);
    Ok(())
}
