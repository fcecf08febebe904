//! Many searches for a capacity at once, which share their simulations.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::search::{Hint, Ladder, NeedsMissesAt, Search};
use crate::base::Result;
use crate::cache::analysis::curve::full_size::FullSize;
use crate::cache::analysis::curve::grid::log_grid;
use crate::cache::analysis::curve::{Plan, Points};
use crate::cache::catalog::PolicySpec;
use crate::cache::replay::{Job, Outcome, Recording, Series};
use crate::cache::types::Unit;

/// Every capacity is tried up to this many of them, and this many capacities times requests.
const MAX_EXHAUSTIVE_CAPACITIES: u64 = 1000;
const MAX_EXHAUSTIVE_WORK: u64 = 4_000_000;

/// A ladder has the capacities of a curve of this many points.
const RUNGS: u32 = 200;
/// Up to this many requests, a simulation at each of them is quick.
const MAX_SHORT_TRACE: u64 = 200_000;

/// What one search looks for.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub(crate) max_misses: u64,
    /// For an end of an estimate's interval, that end's misses. `None` is the outcome's own.
    pub(crate) misses_of: Option<fn(&Outcome) -> u64>,
    /// Where to start, in place of the bottom of the grid.
    pub(crate) hint: Option<Hint>,
}

/// One series' searches, and its simulations so far. Every goal draws on them.
pub(crate) struct Searches {
    pub(crate) series: Series,
    pub(crate) goals: Vec<Goal>,
    /// The capacities that are tried first.
    pub(crate) grid: Vec<u64>,
    pub(crate) ladder: Ladder,
    /// A search ends once its gap is this share of the capacity, or 1.
    pub(crate) precision: f64,
    /// What an unbounded cache misses. A goal that needs fewer is out of reach.
    pub(crate) unavoidable_misses: u64,
    pub(crate) requests: u64,
    pub(crate) outcomes: BTreeMap<u64, Outcome>,
}

impl Searches {
    fn search(&self, goal: &Goal) -> Result<Option<u64>, NeedsMissesAt> {
        self.search_telling(goal, &|_, _| ())
    }

    /// What a finished search found, and the misses at each capacity that it tried for this goal alone.
    pub(super) fn retrace(&self, goal: &Goal) -> (Option<u64>, BTreeMap<u64, u64>) {
        let tried = RefCell::new(BTreeMap::new());
        let found =
            self.search_telling(goal, &|capacity, misses| _ = tried.borrow_mut().insert(capacity, misses));
        (found.unwrap_or_default(), tried.into_inner())
    }

    fn search_telling(&self, goal: &Goal, tell: &dyn Fn(u64, u64)) -> Result<Option<u64>, NeedsMissesAt> {
        if goal.misses_of.is_none() && goal.max_misses < self.unavoidable_misses {
            return Ok(None);
        }
        let misses_of = goal.misses_of.unwrap_or(|outcome| outcome.misses);
        let full_size = self.grid.last().copied().unwrap_or(1);
        Search {
            grid: &self.grid,
            hint: goal.hint,
            ladder: &self.ladder,
            requests: self.requests,
            max_capacity: if goal.misses_of.is_some() { full_size.saturating_mul(2) } else { u64::MAX },
            max_misses: goal.max_misses,
            precision: self.precision,
            known: &|capacity| {
                self.outcomes.get(&capacity).map(misses_of).inspect(|&misses| tell(capacity, misses))
            },
        }
        .run()
    }

    pub(super) fn needs(&self) -> impl Iterator<Item = u64> {
        self.goals.iter().filter_map(|goal| self.search(goal).err()).flat_map(|NeedsMissesAt(sizes)| sizes)
    }

    /// Once the searches are finished, what each goal found.
    pub(crate) fn found(&self) -> Vec<Option<&Outcome>> {
        self.goals
            .iter()
            .map(|goal| self.search(goal).unwrap_or_default().map(|it| &self.outcomes[&it]))
            .collect()
    }
}

impl Recording {
    /// The requests that one simulation replays.
    pub(crate) fn replayed_requests(&self) -> u64 {
        self.summary.sample.map_or(self.summary.requests, |share| share.of(self.summary.requests))
    }

    pub(crate) fn is_short(&self) -> bool {
        self.replayed_requests() <= MAX_SHORT_TRACE
    }

    pub(crate) fn rungs(&self, policies: &[PolicySpec], full: &FullSize) -> Vec<u64> {
        let plan = Plan { policies, points: Points::Grid(RUNGS), unit: full.unit, options: &self.options };
        plan.grid(&self.summary, full.capacity, full.capacity.min(RUNGS.into()))
    }

    /// Every capacity on a small trace, and otherwise a grid that rises about fourfold at each step.
    pub(crate) fn first_capacities(&self, empty_size: u64, full_size: u64) -> Vec<u64> {
        if (1..full_size).contains(&empty_size) {
            return log_grid(empty_size, full_size, u64::from((full_size / empty_size).ilog2()) + 2);
        }
        let is_small = full_size <= MAX_EXHAUSTIVE_CAPACITIES
            && full_size.saturating_mul(self.summary.requests) <= MAX_EXHAUSTIVE_WORK;
        log_grid(1, full_size, if is_small { full_size } else { u64::from(full_size.ilog2()) / 2 + 2 })
    }

    /// Simulates in rounds until no search needs more. A round serves all searches, so that the cores stay busy.
    pub(crate) fn finish_searches(&mut self, all: &mut [Searches], unit: Unit) -> Result<()> {
        for searches in all.iter_mut().filter(|it| it.series.has_one_pass(unit)) {
            let lru = self.lru_curve()?;
            while let Some(capacity) = { searches.needs().next() } {
                let outcome = searches.series.at(capacity, unit).outcome(lru.at(capacity), &self.window);
                searches.outcomes.insert(capacity, outcome);
            }
        }
        loop {
            let needs =
                all.iter().enumerate().flat_map(|(index, it)| it.needs().map(move |size| (index, size)));
            let wanted: BTreeSet<(usize, u64)> = needs.collect();
            if wanted.is_empty() {
                return Ok(());
            }
            let jobs: Vec<Job> =
                wanted.iter().map(|&(index, size)| all[index].series.at(size, unit)).collect();
            for ((index, capacity), outcome) in wanted.into_iter().zip(self.run(&jobs)?) {
                all[index].outcomes.insert(capacity, outcome);
            }
        }
    }
}
