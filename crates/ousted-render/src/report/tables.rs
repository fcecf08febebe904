//! The report's tables. Each has the winners first, where a phone shows them without scrolling.

use ousted::cache::{Model, Outcome, Report, Size};

use crate::hits::CAUSES;
use crate::matrix::Matrix;
use crate::numbers::{capacity, capacity_interval, count, count_in, fine_hits, hits, percent};
use crate::plot::Measure;

pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub label: String,
    pub cells: Vec<Cell>,
    pub is_shaded: bool,
}

pub struct Cell {
    pub text: String,
    pub is_best: bool,
}

impl Table {
    fn new(headings: impl IntoIterator<Item = impl Into<String>>, rows: impl Iterator<Item = Row>) -> Self {
        Self { headings: headings.into_iter().map(Into::into).collect(), rows: rows.collect() }
    }
}

impl Row {
    fn new(label: String, texts: impl IntoIterator<Item = String>) -> Self {
        let cells = texts.into_iter().map(|text| Cell { text, is_best: false }).collect();
        Self { label, cells, is_shaded: false }
    }
}

/// For the recommended cache and for one that never evicts, its name and how its reads end: the share that hit, and
/// the share that missed for each cause. Empty unless under the kv model.
pub fn causes(report: &Report) -> Vec<(String, Vec<(&'static str, String)>)> {
    let is_kv = report.curves.trace.model == Model::Kv;
    let Some(unbounded) = report.curves.unbounded.first().filter(|_| is_kv) else { return Vec::new() };
    let parts = |it: &Outcome| {
        let misses = CAUSES.into_iter().zip(crate::hits::causes(it));
        [("hit", percent(it.hit_ratio()))].into_iter().chain(misses).collect()
    };
    let it = &report.findings.recommended;
    let size = report.curves.trace.capacity_in_words(it.capacity, it.unit);
    vec![(size, parts(it)), ("no limit".into(), parts(unbounded))]
}

/// Each row's place and its result at the recommended capacity: the best first, and the bounds last.
fn best_first(report: &Report) -> Vec<(usize, &Outcome)> {
    let mut column: Vec<_> = report.curves.column(report.findings.recommended.capacity).enumerate().collect();
    column.sort_by_key(|(_, it)| (it.policy.is_bound(), it.misses));
    column
}

pub fn ranking(report: &Report) -> Table {
    let chosen = &report.findings.recommended;
    let row = |(_, it): (usize, &Outcome)| Row {
        is_shaded: it.label() == chosen.label(),
        ..Row::new(it.label(), [fine_hits(it), count_in(it, it.misses)])
    };
    let misses = if chosen.tokens_requested.is_some() { "tokens missed" } else { "misses" };
    Table::new(["policy", "hit ratio", misses], best_first(report).into_iter().map(row))
}

pub fn needs(report: &Report) -> Table {
    let amount = |it: &Outcome| capacity(it.capacity, it.unit).replace(' ', "\u{a0}");
    let text = |size: &Size| match &size.outcome {
        Some(it) if size.capacity_low.is_some() => {
            format!("≈\u{a0}{} ({})", amount(it), capacity_interval(size))
        }
        Some(it) if it.tokens_requested.is_some() && size.capacity_bytes.is_some() => {
            let words = report.curves.trace.capacity_in_words(it.capacity, it.unit);
            let bytes = words.rfind('(').map_or("", |start| &words[start..]);
            format!("{} {}", amount(it), bytes.replace(' ', "\u{a0}"))
        }
        Some(it) => amount(it),
        None => "out of reach".into(),
    };
    let label = |size: &Size| {
        let name = size.policy.short_name();
        size.ttl.map_or(name.clone(), |ttl| format!("{name}, TTL {ttl}"))
    };
    let order: Vec<String> = best_first(report).iter().map(|(_, it)| it.label()).collect();
    let mut by_policy: Vec<&[Size]> = report.sizing.results.chunks(report.targets.len().max(1)).collect();
    by_policy.sort_by_key(|sizes| order.iter().position(|it| *it == label(&sizes[0])));
    let row = |sizes: &[Size]| Row::new(label(&sizes[0]), sizes.iter().map(text));
    let headings = report.targets.iter().map(|target| format!("{target} hits"));
    Table::new(["policy".into()].into_iter().chain(headings), by_policy.into_iter().map(row))
}

/// A line for each capacity.
pub fn every_result(report: &Report, matrix: &Matrix<'_>) -> Table {
    let measure = Measure::usual_for(matrix);
    let policies: Vec<&[Outcome]> = best_first(report).iter().map(|&(row, _)| matrix.rows[row]).collect();
    let row = |(column, first): (usize, &Outcome)| {
        let cell = |it: &Outcome| Cell {
            text: if measure == Measure::Faults { count(it.misses) } else { hits(it) },
            is_best: matrix.is_best(it, column),
        };
        Row {
            label: matrix.trace.capacity_in_words(first.capacity, first.unit),
            cells: policies.iter().map(|row| cell(&row[column])).collect(),
            is_shaded: first.capacity == report.findings.recommended.capacity,
        }
    };
    let headings = ["capacity".into()].into_iter().chain(policies.iter().map(|row| row[0].label()));
    Table::new(headings, matrix.rows[0].iter().enumerate().map(row))
}
