//! Which policy is best, over the capacities that someone would really choose.

use std::ops::Range;

use super::full_size::max_hit_ratio;
use super::simulate::Simulation;
use crate::cache::catalog::redis_policies;
use crate::cache::replay::Outcome;

/// A cache is worth choosing once it has this share of the hits that are possible, and of the full size.
const MIN_SHARE_OF_HITS: f64 = 0.5;
const MIN_SHARE_OF_FULL_SIZE: f64 = 0.001;
/// A cache is large enough once it lacks at most this share of the hits that are possible, and more memory could
/// cure at most this share of its misses, or a negligible number.
const MAX_SHARE_OF_HITS_LEFT: f64 = 0.05;
const MAX_SHARE_OF_MISSES_CURABLE: f64 = 0.2;
/// Fewer capacities than this are too few to judge by, so smaller ones are taken in.
const MIN_JUDGED: usize = 3;
/// A lead matters if it is this share of the requests, or this share of the other's misses and not negligible.
const CLEAR_LEAD: f64 = 0.01;
const CLEAR_SHARE_OF_MISSES: f64 = 0.05;
/// A share of the requests.
const NEGLIGIBLE: f64 = 0.001;

/// How a real policy does over the capacities that are judged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// Its place among the [rows](Simulation::rows) of the curves.
    pub row: usize,
    /// The mean of its hit ratios.
    pub hit_ratio: f64,
    /// Whether the leader's lead over it is too small to matter.
    pub is_level: bool,
    /// Whether it is one of Redis's, and makes the server refuse writes. It then ranks below all that do not.
    pub refuses_writes: bool,
}

/// Neighbouring capacities at which another policy is ahead of the chosen one.
#[derive(Clone, Debug)]
pub(super) struct Upset {
    pub(super) row: usize,
    pub(super) columns: Range<usize>,
    /// The largest gap in hit ratio.
    pub(super) lead: f64,
    pub(super) matters: bool,
}

/// The contest between the real policies, under the first TTL.
pub(super) struct Contest<'a> {
    pub(super) curves: &'a Simulation,
    pub(super) rows: Vec<&'a [Outcome]>,
    /// The columns that count.
    pub(super) judged: Range<usize>,
    pub(super) are_capacities_given: bool,
    /// The best first. It is never empty.
    pub(super) ranking: Vec<Standing>,
}

/// `margin` is how unsure the two ratios are.
fn lead_matters(ahead: f64, behind: f64, margin: f64) -> bool {
    // Rounding must not turn a lead of exactly one point into less.
    let lead = ahead - behind + 1e-12;
    let cuts_misses = lead >= NEGLIGIBLE && lead >= CLEAR_SHARE_OF_MISSES * (1.0 - behind);
    lead > margin && (lead >= CLEAR_LEAD || cuts_misses)
}

/// Half the width of an estimate's interval.
fn margin(outcome: &Outcome) -> f64 {
    outcome.miss_ratio_interval.map_or(0.0, |it| (it.high - it.low) / 2.0)
}

fn mean(outcomes: &[Outcome], value: fn(&Outcome) -> f64) -> f64 {
    outcomes.iter().map(value).sum::<f64>() / outcomes.len() as f64
}

/// Whether more memory would gain little.
fn is_large_enough(outcome: &Outcome, unbounded: &[Outcome]) -> bool {
    let possible = max_hit_ratio(outcome, unbounded);
    let left = possible - outcome.hit_ratio();
    left <= MAX_SHARE_OF_HITS_LEFT * possible
        && left <= NEGLIGIBLE.max(MAX_SHARE_OF_MISSES_CURABLE * outcome.miss_ratio())
}

/// The columns of the capacities that are worth choosing, given the best outcome in each column.
fn worth_choosing(best: &[&Outcome], unbounded: &[Outcome]) -> Range<usize> {
    let last = best.len() - 1;
    let is_useful = |it: &&Outcome| {
        it.hit_ratio() >= MIN_SHARE_OF_HITS * max_hit_ratio(it, unbounded)
            && it.capacity as f64 >= MIN_SHARE_OF_FULL_SIZE * best[last].capacity as f64
    };
    let is_trusted = |it: &&Outcome| !it.is_sample_too_small;
    let first_trusted = best.iter().position(is_trusted).filter(|&column| column < last).unwrap_or(0);
    let enough = best.iter().position(|it| is_large_enough(it, unbounded)).unwrap_or(last);
    // At the full size nothing is evicted, so there is nothing to judge.
    let end = (enough + 1).min(last).max(first_trusted + 1);
    let useful = best.iter().position(is_useful).unwrap_or(last);
    useful.min(end.saturating_sub(MIN_JUDGED)).max(first_trusted)..end
}

impl<'a> Contest<'a> {
    /// The curves have a point, and their capacities rise. If the user chose those, all are judged.
    pub(super) fn new(curves: &'a Simulation, are_capacities_given: bool) -> Self {
        let rows: Vec<&[Outcome]> = curves.rows().collect();
        let has_real = rows.iter().any(|row| !row[0].policy.is_bound());
        let competes =
            |row: &[Outcome]| row[0].ttl == rows[0][0].ttl && (!has_real || !row[0].policy.is_bound());
        let rivals: Vec<usize> = (0..rows.len()).filter(|&row| competes(rows[row])).collect();
        let best_in = |column: usize| rivals.iter().map(|&row| &rows[row][column]).min_by_key(|it| it.misses);
        let best: Vec<&Outcome> = (0..rows[0].len()).filter_map(best_in).collect();
        let judged =
            if are_capacities_given { 0..best.len() } else { worth_choosing(&best, &curves.unbounded) };

        let standing = |row: usize| {
            let outcomes = &rows[row][judged.clone()];
            let refuses_writes = outcomes.iter().any(|it| it.policy.is_redis() && it.not_stored > 0);
            Standing { row, hit_ratio: mean(outcomes, Outcome::hit_ratio), is_level: false, refuses_writes }
        };
        let mut ranking: Vec<Standing> = rivals.into_iter().map(standing).collect();
        ranking.sort_by(|one, other| {
            one.refuses_writes.cmp(&other.refuses_writes).then(other.hit_ratio.total_cmp(&one.hit_ratio))
        });
        let leader = ranking[0].clone();
        let unsure = mean(&rows[leader.row][judged.clone()], margin);
        for other in &mut ranking {
            other.is_level = other.refuses_writes == leader.refuses_writes
                && !lead_matters(leader.hit_ratio, other.hit_ratio, unsure);
        }
        Self { curves, rows, judged, are_capacities_given, ranking }
    }

    /// Those that could be chosen, the best first.
    pub(super) fn candidates(&self) -> impl Iterator<Item = &Standing> {
        self.ranking.iter().filter(|it| it.refuses_writes == self.ranking[0].refuses_writes)
    }

    /// LRU, or Redis's form of it, which is what most caches run today.
    pub(super) fn baseline(&self) -> Option<&Standing> {
        let usual = ["lru", redis_policies()[0].name];
        self.candidates().find(|it| usual.contains(&&*self.rows[it.row][0].policy.short_name()))
    }

    /// Whether no policy has a lead over this row that matters, at any capacity that is judged.
    pub(super) fn is_never_far_behind(&self, row: usize) -> bool {
        self.judged.clone().all(|column| self.upset_at(row, column).is_none_or(|it| !it.matters))
    }

    /// The policy to use: the leader, unless the baseline does about as well at every capacity.
    pub(super) fn choice(&self) -> &Standing {
        self.baseline()
            .filter(|it| it.is_level && self.is_never_far_behind(it.row))
            .unwrap_or(&self.ranking[0])
    }

    /// Whether more memory would gain little: for this row, or for a policy that it is not far behind.
    pub(super) fn has_enough(&self, row: usize, column: usize) -> bool {
        let close_rival = self.upset_at(row, column).filter(|it| !it.matters);
        is_large_enough(&self.rows[close_rival.map_or(row, |it| it.row)][column], &self.curves.unbounded)
    }

    fn upset_at(&self, row: usize, column: usize) -> Option<Upset> {
        let best_row = self.candidates().map(|it| it.row).min_by_key(|&it| self.rows[it][column].misses)?;
        let (best, own) = (&self.rows[best_row][column], &self.rows[row][column]);
        (best.misses < own.misses).then(|| Upset {
            row: best_row,
            columns: column..column + 1,
            lead: best.hit_ratio() - own.hit_ratio(),
            matters: lead_matters(best.hit_ratio(), own.hit_ratio(), margin(own)),
        })
    }

    /// Where the choice is beaten, in rising order of capacity. Only those that matter span several columns.
    pub(super) fn upsets(&self) -> Vec<Upset> {
        let (choice, mut upsets) = (self.choice().row, Vec::<Upset>::new());
        for next in self.judged.clone().filter_map(|column| self.upset_at(choice, column)) {
            let goes_on = |last: &&mut Upset| {
                last.matters && next.matters && last.row == next.row && last.columns.end == next.columns.start
            };
            if let Some(last) = upsets.last_mut().filter(goes_on) {
                last.columns.end = next.columns.end;
                last.lead = last.lead.max(next.lead);
            } else {
                upsets.push(next);
            }
        }
        upsets
    }
}
