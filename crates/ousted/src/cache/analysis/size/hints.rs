//! What a search on a few of a long trace's keys tells the search on all of them. Every answer is still found by exact
//! simulations, but by fewer.

use std::collections::BTreeMap;

use super::search::{FIRST_STRIDE, Hint, Ladder, scale_of};
use super::searches::{Goal, Searches};
use crate::base::Result;
use crate::cache::analysis::curve::full_size::FullSize;
use crate::cache::replay::{MIN_SAMPLED_OBJECTS, Recording};
use crate::cache::types::Unit;

/// From this many requests, simulations are slow enough to be worth saving.
pub(crate) const MIN_LONG_TRACE: u64 = 1_000_000;
/// The sample has one key in this many, and at least so many keys.
const KEYS_PER_HINT_KEY: u64 = 32;
const MIN_HINT_KEYS: u64 = 1000;
/// A hint is seldom closer than this.
const HINT_PRECISION: f64 = 0.003;
/// A curve is steep if each 1% less of capacity falls this many percent further short of the target.
const MIN_STEEPNESS: f64 = 0.1;

impl Recording {
    pub(crate) fn find_hints(&mut self, all: &mut [Searches], full: &FullSize) -> Result<()> {
        // Most of a small server is not keys, so its capacity does not scale.
        let is_helped = |it: &&mut Searches| {
            !it.series.has_one_pass(full.unit) && !it.series.policy.is_server() && it.needs().next().is_some()
        };
        let mut helped: Vec<&mut Searches> = all.iter_mut().filter(is_helped).collect();
        let trace = &self.summary;
        let is_long =
            trace.requests >= MIN_LONG_TRACE && trace.distinct_keys >= MIN_HINT_KEYS * KEYS_PER_HINT_KEY;
        if helped.is_empty() || !is_long || trace.sample.is_some() {
            return Ok(());
        }
        let mut few = self.split(KEYS_PER_HINT_KEY, 1)?.remove(0).recording;
        let grid = few.first_capacities(0, (full.capacity / KEYS_PER_HINT_KEY).max(1));
        let mut small: Vec<Searches> = helped.iter().map(|it| it.scaled_down(&grid, full.unit)).collect();
        few.finish_searches(&mut small, full.unit)?;
        for (searches, small) in helped.iter_mut().zip(&small) {
            for (goal, small_goal) in searches.goals.iter_mut().zip(&small.goals) {
                let hint = small.hint(small_goal);
                goal.hint = Some(Hint { capacity: hint.capacity.min(full.capacity), ..hint });
            }
        }
        Ok(())
    }
}

impl Searches {
    fn scaled_down(&self, grid: &[u64], unit: Unit) -> Self {
        let scaled = |goal: &Goal| Goal {
            max_misses: goal.max_misses / KEYS_PER_HINT_KEY,
            misses_of: Some(|outcome| outcome.misses),
            hint: None,
        };
        // In bytes, misses rise when a few huge objects start to fit, and a sample is likely to have none of them.
        let rungs = if unit == Unit::Objects { &self.ladder.rungs[..] } else { &[] };
        Self {
            series: self.series.clone(),
            goals: self.goals.iter().map(scaled).collect(),
            grid: grid.to_vec(),
            ladder: Ladder {
                rungs: rungs.iter().map(|rung| rung.div_ceil(KEYS_PER_HINT_KEY)).collect(),
                ..Ladder::default()
            },
            requests: self.requests / KEYS_PER_HINT_KEY,
            precision: HINT_PRECISION,
            unavoidable_misses: 0,
            outcomes: BTreeMap::new(),
        }
    }

    /// For the whole trace, from this finished search on the sample.
    fn hint(&self, goal: &Goal) -> Hint {
        let (found, tried) = self.retrace(goal);
        let scale = scale_of(goal.max_misses, self.requests);
        let capacity = found.unwrap_or(u64::MAX);
        let below = tried.range(..=(capacity as f64 / FIRST_STRIDE) as u64).rev();
        let slope = match (found, below.clone().next()) {
            (Some(found), Some((&near, &misses))) => {
                misses.abs_diff(tried[&found]) as f64 / (found - near) as f64
            }
            _ => scale / self.grid[self.grid.len() - 1] as f64,
        };
        let shortfalls =
            below.map(|(&smaller, &misses)| (smaller, misses.saturating_sub(goal.max_misses) as f64 / scale));
        let is_telling = !self.ladder.rungs.is_empty() && found.is_some_and(|it| it >= MIN_SAMPLED_OBJECTS);
        Hint {
            capacity: capacity.saturating_mul(KEYS_PER_HINT_KEY),
            slope,
            is_clear_below: is_telling && falls_ever_shorter(capacity, shortfalls),
        }
    }
}

/// Whether the curve is steep on the way down from `top`, and never comes halfway back to the target.
fn falls_ever_shorter(top: u64, shortfalls: impl IntoIterator<Item = (u64, f64)>) -> bool {
    let mut worst = 0.0f64;
    shortfalls.into_iter().all(|(capacity, shortfall)| {
        worst = worst.max(shortfall);
        shortfall >= (MIN_STEEPNESS * libm::log(top as f64 / capacity as f64)).max(worst / 2.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plateau_or_a_dip_leaves_smaller_capacities_in_doubt() {
        assert!(falls_ever_shorter(1000, [(940, 0.01), (800, 0.05), (100, 0.9), (10, 0.88)]));
        assert!(!falls_ever_shorter(1000, [(940, 0.02), (800, 0.025), (600, 0.03)]));
        assert!(!falls_ever_shorter(1000, [(940, 0.5), (700, 0.1), (100, 0.9)]));
    }
}
