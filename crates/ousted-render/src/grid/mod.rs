//! The textbook grid: a column for each request and a row for each frame.

mod html;
mod latex;
mod page;
mod rows;
mod rules;
mod tabular;
mod text;

use ousted::cache::ask::Detail;
use ousted::cache::{Explanation, Model, Step};

use super::access_time;
use super::conventions::verdict;
use super::matrix::full_label;
use super::numbers::{count, counted, percent};
pub use html::write_html;
pub use latex::{write_latex, write_worksheets};
pub use page::{cell_count, in_page};
pub use text::{write_markdown, write_table};

/// A grid with more frames than this shows only those that its steps touch.
const MAX_ROWS: usize = 32;

/// One explanation as it is printed, in whatever medium. None of its text is escaped yet.
struct Sheet<'a> {
    shown: &'a Explanation,
    detail: Detail,
}

impl Sheet<'_> {
    /// A worksheet and its key name the policy in words.
    fn heading(&self) -> String {
        let outcome = &self.shown.outcome;
        let policy = if self.detail == Detail::Full { full_label(outcome) } else { outcome.policy.title() };
        format!("{policy} with {}: {}", self.capacity(), self.totals())
    }

    fn capacity(&self) -> String {
        let Explanation { outcome, trace, sets, .. } = self.shown;
        let frame = if sets.is_some() { "line" } else { "frame" };
        trace
            .capacity_in_words(outcome.capacity, outcome.unit)
            .replace("object", frame)
            .replace("line", frame)
    }

    fn has_dirty_pages(&self) -> bool {
        self.shown.trace.writes > 0 || self.shown.start.as_ref().is_some_and(|start| start.has_dirty_pages)
    }

    fn totals(&self) -> String {
        let Explanation { outcome, trace, .. } = self.shown;
        let answer = |number: u64, noun: &str| {
            let plural = if noun == "miss" { "misses".into() } else { format!("{noun}s") };
            match number {
                _ if self.detail == Detail::Blank => format!("____ {plural}"),
                1 => counted(1, noun),
                _ => format!("{} {plural}", count(number)),
            }
        };
        let mut hits = answer(outcome.requests - outcome.misses, "hit");
        if self.detail != Detail::Blank {
            hits += &format!(" ({})", percent(outcome.hit_ratio()));
        }
        let faults = answer(outcome.misses, self.fault());
        match trace.model {
            Model::Kv => format!("{hits} in {}", counted(outcome.requests, "read")),
            _ if self.has_dirty_pages() => {
                format!("{faults}, {hits}, {}", answer(outcome.write_backs, "write-back"))
            }
            _ => format!("{faults}, {hits}"),
        }
    }

    /// What a miss is called.
    fn fault(&self) -> &'static str {
        if self.shown.sets.is_some() { "miss" } else { "fault" }
    }

    /// The frames that get a row beside these steps: all of them, or of a large cache those that the steps touch.
    fn frames(&self, steps: &[Step]) -> Vec<usize> {
        let mut touched: Vec<usize> = match &self.shown.sets {
            _ if !self.is_large() => (0..steps[0].frames.len()).collect(),
            Some(sets) if sets.ways <= MAX_ROWS as u64 => {
                let places = steps.iter().filter_map(|step| sets.shown.binary_search(&step.set?).ok());
                places
                    .flat_map(|place| place * sets.ways as usize..(place + 1) * sets.ways as usize)
                    .collect()
            }
            _ => steps.iter().filter_map(|step| step.frame).collect(),
        };
        touched.sort_unstable();
        touched.dedup();
        touched
    }

    fn is_large(&self) -> bool {
        match &self.shown.sets {
            Some(sets) if sets.count > 1 => self.shown.outcome.capacity > MAX_ROWS as u64 / 2,
            _ => self.shown.steps[0].frames.len() > MAX_ROWS,
        }
    }

    /// The paragraphs between the heading and the grid.
    fn preamble(&self) -> Vec<String> {
        let mut paragraphs = Vec::from_iter(self.shown.start.as_ref().map(|start| start.description.clone()));
        paragraphs.extend(self.mapping());
        let (page, frames) = if self.shown.sets.is_some() { ("line", "sets") } else { ("page", "frames") };
        if self.detail == Detail::Full {
            paragraphs.push(match &*self.shown.legend {
                "" => format!("[ ] marks the {page} requested."),
                state => format!("[ ] marks the {page} requested. After each {page}: {state}."),
            });
        }
        if self.is_large() {
            paragraphs.push(format!("Only the {frames} that these steps touch are shown."));
        }
        paragraphs
    }

    fn reasons(&self) -> impl Iterator<Item = String> {
        let steps = if self.detail == Detail::Full { &self.shown.steps[..] } else { &[] };
        steps.iter().flat_map(|step| step.reasons().map(|reason| format!("step {}: {reason}", step.step)))
    }

    /// The lines that come last: the kinds of miss, the effective access time, and the conventions that give an answer.
    fn conclusions(&self) -> Vec<String> {
        let outcome = &self.shown.outcome;
        let is_blank = self.detail == Detail::Blank;
        let answer = |text: String| if is_blank { "____".into() } else { text };
        let time = if is_blank {
            outcome.access_times.map(|times| access_time::question(times, self.fault()))
        } else {
            access_time::working(outcome).map(|working| format!("Effective access time: {working}"))
        };
        let kinds = outcome.conflict_misses.zip(outcome.capacity_misses).map(|(conflict, capacity)| {
            let [cold, conflict, capacity] = [outcome.cold_misses, conflict, capacity].map(count).map(answer);
            format!("Misses: {cold} cold, {conflict} conflict, {capacity} capacity.")
        });
        let mean = outcome.mean_resident.map(|mean| answer(format!("{mean:.2}")));
        let size = mean.map(|mean| format!("The working set's mean size is {mean}."));
        kinds.into_iter().chain(size).chain(time).chain(verdict(self.shown)).collect()
    }
}

/// Whether a cell of this row is to stand out.
fn is_fault(row: &[String], cell: &str) -> bool {
    matches!(&*row[0], "result" | "fault" | "miss") && cell.starts_with(['F', 'M'])
}
