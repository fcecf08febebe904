//! What a report's curves say, in the terms of someone who chooses a policy and buys memory.

use std::ops::Range;

use super::judging::{Contest, Standing};
use super::levers::Lever;
use super::verdict::Words;
use crate::cache::replay::Outcome;

/// The decision that a trace's curves support, and the reasons for it.
///
/// Each outcome is of the chosen policy. That is the first of the [`ranking`](Self::ranking), unless LRU does about
/// as well at every capacity that is judged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// The first point that is judged.
    pub start: Outcome,
    /// The first point that has half of the hits gained from `start` to `enough`.
    pub middle: Outcome,
    /// The first point past which more memory gains little, or else the one with the fewest misses.
    pub enough: Outcome,
    /// The headline, the reasons and the caveat, as one paragraph.
    pub summary: String,
    /// The decision, in a sentence or two.
    pub headline: String,
    /// What it rests on, a sentence or two each.
    pub reasons: Vec<String>,
    /// Why the figures need care, if they are estimates or the trace is very short.
    pub caveat: Option<String>,
    /// The places in each row of the capacities that someone would really choose, over which policies are judged.
    pub judged: Range<usize>,
    /// The real policies, the best first, under the first TTL.
    pub ranking: Vec<Standing>,
    /// The rows worth a closer look: the chosen policy's first, then those that beat it somewhere, and LRU's.
    pub featured: Vec<usize>,
    /// Under the kv model, what more memory and other TTLs would make of `middle`.
    pub levers: Vec<Lever>,
}

impl Findings {
    pub(super) fn of(contest: &Contest<'_>) -> Self {
        let (choice, upsets) = (contest.choice().row, contest.upsets());
        let row = &contest.rows[choice][contest.judged.start..];
        let start = &row[0];
        let large_enough = (0..row.len()).find(|it| contest.has_enough(choice, contest.judged.start + it));
        let enough =
            large_enough.map(|it| &row[it]).or(row.iter().min_by_key(|it| it.misses)).unwrap_or(start);
        let halfway = start.misses.midpoint(enough.misses);
        let middle = row.iter().find(|it| it.misses <= halfway).unwrap_or(start);

        let mut featured = vec![choice];
        let challengers = upsets.iter().filter(|it| it.matters).map(|it| it.row);
        for row in challengers.chain(contest.baseline().map(|it| it.row)) {
            featured.extend((!featured.contains(&row)).then_some(row));
        }
        let words =
            Words { contest, upsets: &upsets, start, enough, is_large_enough: large_enough.is_some() };
        let (headline, reasons) = words.headline_and_reasons();
        Self {
            start: start.clone(),
            middle: middle.clone(),
            enough: enough.clone(),
            summary: String::new(),
            headline,
            reasons,
            caveat: words.caveat(),
            judged: contest.judged.clone(),
            ranking: contest.ranking.clone(),
            featured,
            levers: Vec::new(),
        }
    }

    pub(super) fn write_summary(&mut self) {
        let parts = [&self.headline].into_iter().chain(&self.reasons).chain(&self.caveat);
        self.summary = parts.map(String::as_str).collect::<Vec<_>>().join(" ");
    }
}
