//! A report's decision and its reasons, in sentences.

use std::ops::Range;

use super::full_size::max_hit_ratio;
use super::judging::{Contest, Standing, Upset};
use crate::cache::model::Model;
use crate::cache::replay::Outcome;
use crate::words::{counted, percent};

/// With fewer possible hits than this, no cache is worth having.
const MIN_USEFUL_HIT_RATIO: f64 = 0.01;
/// The most policies, or changes of winner, that are named one by one.
const MAX_NAMED: usize = 4;
/// With fewer requests than this, one miss more or less shows in the figures.
const MIN_TELLING_REQUESTS: u64 = 1000;

/// `0.012` as `1.2 points`.
pub(super) fn points(gap: f64) -> String {
    if gap < 0.0005 { "under 0.1 points".into() } else { format!("{:.1} points", gap * 100.0) }
}

/// `a`, `a and b`, `a, b and c`, or the first few and how many more.
pub(super) fn listed(mut items: Vec<String>) -> String {
    if items.len() > MAX_NAMED {
        let rest = items.split_off(MAX_NAMED - 1).len();
        items.push(format!("{rest} more"));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Puts a contest into sentences.
pub(super) struct Words<'a> {
    pub(super) contest: &'a Contest<'a>,
    pub(super) upsets: &'a [Upset],
    pub(super) start: &'a Outcome,
    pub(super) enough: &'a Outcome,
    /// If not, `enough` is only the best of the capacities that were tried.
    pub(super) is_large_enough: bool,
}

impl Words<'_> {
    fn name(&self, row: usize) -> String {
        self.contest.rows[row][0].policy.short_name()
    }

    fn size(&self, outcome: &Outcome) -> String {
        self.contest.curves.trace.capacity_in_words(outcome.capacity, outcome.unit)
    }

    /// `at A`, or `from A to B`.
    fn span(&self, columns: &Range<usize>) -> String {
        match &self.contest.rows[0][columns.clone()] {
            [first, .., last] => format!("from {} to {}", self.size(first), self.size(last)),
            one => format!("at {}", self.size(&one[0])),
        }
    }

    fn is_kv(&self) -> bool {
        self.contest.curves.trace.model == Model::Kv
    }

    fn possible(&self) -> f64 {
        max_hit_ratio(self.start, &self.contest.curves.unbounded)
    }

    /// Under the kv model the levers give the headline, and say what memory buys.
    pub(super) fn headline_and_reasons(&self) -> (String, Vec<String>) {
        if self.possible() < MIN_USEFUL_HIT_RATIO {
            let possible = percent(self.possible());
            return (
                format!(
                    "A cache would hardly help: with no limit on its size, {possible} of requests would hit."
                ),
                Vec::new(),
            );
        }
        let mut reasons = Vec::new();
        let verdict = self.verdict();
        if verdict.is_some() {
            reasons.push(self.what_is_judged());
            reasons.extend(self.gain());
            reasons.extend(self.level_rivals());
            reasons.extend(self.changes_of_winner());
        }
        if self.is_kv() {
            return (String::new(), verdict.into_iter().chain(reasons).collect());
        }
        reasons.push(self.what_memory_buys());
        let headline: Vec<String> = verdict.into_iter().chain([self.size_to_buy()]).collect();
        (headline.join(" "), reasons)
    }

    /// `None` if there is nothing to choose between.
    fn verdict(&self) -> Option<String> {
        let contest = self.contest;
        let (choice, name) = (contest.choice().row, self.name(contest.choice().row));
        let is_baseline = contest.baseline().is_some_and(|it| it.row == choice);
        if contest.ranking.len() == 1 {
            return None;
        }
        let close: Vec<String> = self.level_with_leader().map(|it| self.name(it.row)).collect();
        Some(if contest.ranking.iter().all(|it| it.is_level && contest.is_never_far_behind(it.row)) {
            "The choice of policy makes little difference.".into()
        } else if self.upsets.iter().any(|it| it.matters) {
            format!("The best policy overall is {name}, but the winner changes with size.")
        } else if is_baseline && choice != contest.ranking[0].row {
            format!("No policy beats {name} by enough to matter.")
        } else if close.is_empty() {
            format!("The best policy is {name}.")
        } else {
            let verb = if close.len() == 1 { "does" } else { "do" };
            format!("The best policy is {name}, though {} {verb} about as well.", listed(close))
        })
    }

    fn level_with_leader(&self) -> impl Iterator<Item = &Standing> {
        self.contest.ranking[1..].iter().filter(|it| it.is_level)
    }

    fn size_to_buy(&self) -> String {
        let (name, hits) = (self.enough.policy.short_name(), percent(self.enough.hit_ratio()));
        let more = if self.enough.misses == self.enough.cold_misses {
            "more memory adds nothing"
        } else if self.is_large_enough {
            "more memory adds little"
        } else {
            "more memory could still help"
        };
        format!("With {name}, a cache of {} hits {hits} of requests, and {more}.", self.size(self.enough))
    }

    fn what_is_judged(&self) -> String {
        let judged = &self.contest.judged;
        let (sizes, span) = (counted(judged.len() as u64, "size"), self.span(judged));
        match (judged.len(), self.contest.are_capacities_given) {
            (1, _) => format!("Policies are compared {span}."),
            (_, true) => format!("Policies are compared at the {sizes} asked for, {span}."),
            (_, false) => format!(
                "Policies are compared at {sizes} {span}, as a smaller cache gives up too many hits and a larger one gains little."
            ),
        }
    }

    /// The leader beside LRU, or else beside the runner-up.
    fn gain(&self) -> Option<String> {
        let leader = &self.contest.ranking[0];
        let baseline = self.contest.baseline().filter(|it| it.row != leader.row);
        let other =
            baseline.or(self.contest.candidates().nth(1)).filter(|it| it.hit_ratio < leader.hit_ratio)?;
        Some(format!(
            "{} {} hits {} of {} and {} {}, which is {} fewer misses for {1}.",
            if self.contest.judged.len() == 1 { "There" } else { "On average" },
            self.name(leader.row),
            percent(leader.hit_ratio),
            if self.is_kv() { "reads" } else { "requests" },
            self.name(other.row),
            percent(other.hit_ratio),
            percent((leader.hit_ratio - other.hit_ratio) / (1.0 - other.hit_ratio)),
        ))
    }

    fn too_small(&self) -> &'static str {
        if self.contest.curves.trace.sample.is_some() {
            "too small to matter, or to tell from this sample"
        } else {
            "too small to matter"
        }
    }

    fn level_rivals(&self) -> Option<String> {
        let leader = &self.contest.ranking[0];
        let level: Vec<&Standing> = self.level_with_leader().collect();
        let lead = leader.hit_ratio - level.last()?.hit_ratio;
        let (name, others) =
            (self.name(leader.row), listed(level.iter().map(|it| self.name(it.row)).collect()));
        Some(if lead == 0.0 {
            format!("Overall, {name} ties with {others}.")
        } else {
            let gap = format!(
                "{}{}",
                points(lead),
                if level.len() > 1 && lead >= 0.0005 { " at most" } else { "" }
            );
            format!("The mean lead of {name} over {others} is {gap}, which is {}.", self.too_small())
        })
    }

    fn changes_of_winner(&self) -> Option<String> {
        let change = |it: &Upset| {
            let up_to = if it.columns.len() > 1 { "up to " } else { "" };
            format!("{} {} by {up_to}{}", self.name(it.row), self.span(&it.columns), points(it.lead))
        };
        let changes: Vec<String> = self.upsets.iter().filter(|it| it.matters).map(change).collect();
        let name = self.name(self.contest.choice().row);
        if !changes.is_empty() {
            return Some(format!("At some sizes another policy beats {name}: {}.", listed(changes)));
        }
        let largest = self.upsets.iter().max_by(|one, other| one.lead.total_cmp(&other.lead))?;
        let stretch = self.upsets[0].columns.start..self.upsets.last()?.columns.end;
        let place =
            if stretch.len() == self.upsets.len() { self.span(&stretch) } else { "at some sizes".into() };
        if let [only] = self.upsets {
            let (rival, lead) = (self.name(only.row), points(only.lead));
            return Some(format!("{name} trails {rival} {place} by {lead}, which is {}.", self.too_small()));
        }
        Some(format!(
            "Another policy is ahead of {name} {place}, but the lead is {}. The largest is {}, for {} {}.",
            self.too_small(),
            points(largest.lead),
            self.name(largest.row),
            self.span(&largest.columns)
        ))
    }

    fn what_memory_buys(&self) -> String {
        let (from, to) = (percent(self.start.hit_ratio()), percent(self.enough.hit_ratio()));
        let ceiling = format!(
            "No cache can hit more than {}, as the other requests are each the first for their key.",
            percent(self.possible())
        );
        if from == to {
            return ceiling;
        }
        let (small, large) = (self.size(self.start), self.size(self.enough));
        format!("Growing the cache from {small} to {large} raises hits from {from} to {to}. {ceiling}")
    }

    pub(super) fn caveat(&self) -> Option<String> {
        let sample = self.contest.curves.trace.sample.map(|share| format!("a sample of {share} of the keys"));
        let model = self.start.policy.is_redis().then(|| "a model of Redis".into());
        let sources: Vec<String> = sample.into_iter().chain(model).collect();
        let estimates =
            (!sources.is_empty()).then(|| format!("All figures are estimates, from {}.", listed(sources)));
        let requests = self.start.requests;
        let brevity = (requests < MIN_TELLING_REQUESTS).then(|| {
            format!("The trace has only {}, so it says little about any other.", counted(requests, "request"))
        });
        estimates.into_iter().chain(brevity).reduce(|one, other| format!("{one} {other}"))
    }
}
