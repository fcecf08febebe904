//! The one cache that a report recommends: the smallest round size that is large enough, and the best policy there.
//!
//! It is found by simulations of its own, so the points of the report's curves have no say in it.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::Result;
use crate::cache::analysis::curve::full_size::{FullSize, empty_size};
use crate::cache::analysis::curve::grid::round_sizes;
use crate::cache::analysis::simulate::Simulation;
use crate::cache::analysis::simulate::advice::NEGLIGIBLE;
use crate::cache::catalog::PolicySpec;
use crate::cache::replay::{Outcome, Recording, Series};
use crate::cache::types::{Share, Unit};

/// A cache is large enough once it lacks at most this share of the hits that are possible, and more memory could
/// cure at most this share of its misses, or a negligible number.
const MAX_SHARE_OF_HITS_LEFT: f64 = 0.05;
const MAX_SHARE_OF_MISSES_CURABLE: f64 = 0.2;
/// Saving a smaller share of LRU's misses is no reason to leave it.
const MIN_SHARE_OF_MISSES_SAVED: f64 = 0.02;
/// How far a model's hit ratios usually are from a real server's.
const MODEL_MARGIN: f64 = 0.005;
/// The search that says where to start need be no finer than the round sizes are.
const START_PRECISION: f64 = 0.1;

/// What makes a cache large enough.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    max_misses: u64,
    /// The hit ratio, if the user chose it.
    pub(crate) target: Option<Share>,
    /// Whether the user listed the capacities to choose from.
    pub(crate) are_sizes_given: bool,
}

impl Aim {
    /// The highest of the targets that can be reached, or else to come close to a cache with no limit.
    pub(crate) fn new(
        targets: &[Share],
        requests: u64,
        unavoidable_misses: u64,
        are_sizes_given: bool,
    ) -> Self {
        let allowed = |target: Share| target.complement().of(requests);
        let target = targets.iter().copied().filter(|&it| allowed(it) >= unavoidable_misses).max();
        let (all, unavoidable) = (requests as f64, unavoidable_misses as f64);
        let curable = unavoidable * MAX_SHARE_OF_MISSES_CURABLE / (1.0 - MAX_SHARE_OF_MISSES_CURABLE);
        let left = curable.max(NEGLIGIBLE * all).min(MAX_SHARE_OF_HITS_LEFT * (all - unavoidable));
        Self { max_misses: target.map_or(unavoidable_misses + left as u64, allowed), target, are_sizes_given }
    }

    pub(crate) fn is_met_by(self, cache: &Outcome) -> bool {
        cache.misses <= self.max_misses && !cache.is_sample_too_small && !refuses_writes(cache)
    }
}

/// The policies that could be chosen, at the recommended capacity and under the first TTL.
pub(crate) struct Choice {
    pub(crate) aim: Aim,
    /// The best first.
    pub(crate) rivals: Vec<Outcome>,
}

impl Choice {
    /// LRU, or a server's form of it, which is what most caches run today.
    pub(crate) fn usual(&self) -> Option<&Outcome> {
        self.rivals.iter().find(|it| it.policy.is_usual())
    }

    /// The best policy, unless LRU does about as well.
    pub(crate) fn chosen(&self) -> &Outcome {
        let best = &self.rivals[0];
        let is_level = |usual: &&Outcome| {
            let of_sample = usual.miss_ratio_interval.map_or(0.0, |it| (it.high - it.low) / 2.0);
            let margin = of_sample.max(if usual.policy.is_server() { MODEL_MARGIN } else { 0.0 });
            let lead = usual.miss_ratio() - best.miss_ratio();
            lead <= margin.max(MIN_SHARE_OF_MISSES_SAVED * usual.miss_ratio())
        };
        let misses_target =
            |it: &Outcome| self.aim.target.is_some() && self.aim.is_met_by(best) && !self.aim.is_met_by(it);
        self.usual().filter(is_level).filter(|it| !misses_target(it)).unwrap_or(best)
    }
}

fn refuses_writes(cache: &Outcome) -> bool {
    cache.policy.may_refuse_writes() && cache.not_stored > 0
}

/// Only the policies of the lowest tier can be chosen. Beside a server's, the others do not count memory as it does.
fn tier(policy: &PolicySpec) -> impl Ord + use<> {
    (policy.is_bound(), policy.may_refuse_writes(), !policy.is_server())
}

/// The simulations that the choice draws on. None is run twice.
struct Trials<'a> {
    /// The series of each row of the curves.
    all: &'a [Series],
    unit: Unit,
    /// By capacity and row.
    known: BTreeMap<(u64, usize), Outcome>,
}

impl Trials<'_> {
    fn at(&mut self, recording: &mut Recording, rows: &[usize], capacity: u64) -> Result<Vec<Outcome>> {
        let new = rows.iter().map(|&row| (capacity, row)).filter(|it| !self.known.contains_key(it));
        let (new, series): (Vec<_>, Vec<_>) = new.map(|it| (it, self.all[it.1].clone())).unzip();
        self.known.extend(new.into_iter().zip(recording.results_at(&series, &[capacity], self.unit)?));
        Ok(rows.iter().map(|&row| self.known[&(capacity, row)].clone()).collect())
    }
}

/// Chooses a capacity, and adds it to the curves, with its half and its double.
pub(crate) fn recommend(
    recording: &mut Recording,
    policies: &[PolicySpec],
    full: &FullSize,
    curves: &mut Simulation,
    aim: Aim,
) -> Result<Choice> {
    let all = Series::all(policies, &recording.summary);
    let (first_ttl, lowest) = (all[0].ttl(), policies.iter().map(tier).min());
    let competes = |policy: &PolicySpec, ttl| ttl == first_ttl && Some(tier(policy)) == lowest;
    let rivals_at = |curves: &Simulation, capacity: u64| {
        let mut rivals: Vec<Outcome> =
            curves.column(capacity).filter(|it| competes(&it.policy, it.ttl)).cloned().collect();
        rivals.sort_by_key(|it| (refuses_writes(it), it.misses));
        rivals
    };
    if aim.are_sizes_given {
        let columns = curves.rows().take(1).flatten().map(|it| rivals_at(curves, it.capacity));
        // Of the caches that meet the aim, all are as good, so the first is taken.
        let flaws = |it: &Outcome| (!aim.is_met_by(it)).then(|| (refuses_writes(it), it.misses));
        let rivals = columns.min_by_key(|rivals| flaws(&rivals[0])).unwrap_or_default();
        return Ok(Choice { aim, rivals });
    }
    let known = curves
        .rows()
        .enumerate()
        .flat_map(|(row, points)| points.iter().map(move |it| ((it.capacity, row), it.clone())));
    let mut trials = Trials { all: &all, unit: full.unit, known: known.collect() };
    let rows: Vec<usize> = (0..all.len()).collect();
    let rivals: Vec<usize> =
        rows.iter().copied().filter(|&row| competes(&all[row].policy, all[row].ttl())).collect();
    let capacity = smallest_round_size(recording, &mut trials, &rivals, full, aim)?;

    let useful = empty_size(policies, &recording.summary) + 1..full.capacity;
    let added = [capacity / 2, capacity.saturating_mul(2)].into_iter().filter(|size| useful.contains(size));
    let mut sizes: BTreeSet<u64> = curves.rows().take(1).flatten().map(|it| it.capacity).collect();
    sizes.extend(added.chain([capacity]));
    let columns = sizes.iter().map(|&size| trials.at(recording, &rows, size)).collect::<Result<Vec<_>>>()?;
    let results =
        rows.iter().flat_map(|&row| columns.iter().map(move |column| column[row].clone())).collect();
    *curves = Simulation::new(recording.summary.clone(), results, sizes.len(), full.unbounded.clone());
    Ok(Choice { aim, rivals: rivals_at(curves, capacity) })
}

/// The smallest at which one of the rivals meets the aim, or else the full size. A short trace tries them from
/// the bottom. Any other starts from what one policy needs, and goes down for as long as some policy holds out.
fn smallest_round_size(
    recording: &mut Recording,
    trials: &mut Trials<'_>,
    rivals: &[usize],
    full: &FullSize,
    aim: Aim,
) -> Result<u64> {
    let usual = rivals.iter().find(|&&row| trials.all[row].policy.is_usual());
    let leader = [trials.all[*usual.unwrap_or(&rivals[0])].policy.clone()];
    let mut sizes = round_sizes(full.capacity, full.unit);
    sizes.retain(|&size| size > empty_size(&leader, &recording.summary));
    sizes.push(full.capacity);

    let mut place = 0;
    if !recording.is_short() {
        let mut searches = recording.searches(START_PRECISION, &leader, &[aim.max_misses], full);
        searches.truncate(1);
        recording.finish_searches(&mut searches, full.unit)?;
        let needed = searches[0].found()[0].map_or(full.capacity, |it| it.capacity.min(full.capacity));
        place = sizes.partition_point(|&size| size < needed);
    }
    let mut those_that_meet = |rivals: &[usize], place: usize| -> Result<Vec<usize>> {
        let results = trials.at(recording, rivals, sizes[place])?;
        Ok(rivals.iter().zip(results).filter(|(_, it)| aim.is_met_by(it)).map(|it| *it.0).collect())
    };
    let mut left = those_that_meet(rivals, place)?;
    while left.is_empty() && place + 1 < sizes.len() {
        place += 1;
        left = those_that_meet(rivals, place)?;
    }
    while place > 0 && !left.is_empty() {
        left = those_that_meet(&left, place - 1)?;
        place -= usize::from(!left.is_empty());
    }
    Ok(sizes[place])
}
