//! The report's tables. Each has the winners first, where a phone shows them without scrolling.

use ousted::cache::{Findings, Outcome, Report, Size, Standing};

use crate::render::hits::CAUSES;
use crate::render::matrix::Matrix;
use crate::render::numbers::{capacity, capacity_interval, count, hits, percent};
use crate::render::plot::Measure;

/// More policies than this, all best at one capacity, are counted and not named.
const MAX_WINNERS_NAMED: usize = 2;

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

/// One cache's reads, as a bar.
pub struct Causes {
    pub label: String,
    /// The hits, and then each cause of misses.
    pub parts: Vec<Part>,
}

pub struct Part {
    /// Its place among all the parts that a bar can have, which gives its colour.
    pub place: usize,
    pub name: &'static str,
    /// In percent, which also serves as its width.
    pub share: String,
}

/// The chosen policy at the capacities that the findings name, and then a cache that never evicts.
pub fn causes(report: &Report) -> Vec<Causes> {
    let findings = &report.findings;
    let Some(unbounded) = report.curves.unbounded.first() else { return Vec::new() };
    let bar = |label: String, it: &Outcome| {
        let shares = [percent(it.hit_ratio())].into_iter().chain(crate::render::hits::causes(it));
        let names = ["hit"].into_iter().chain(CAUSES);
        let parts = names.zip(shares).enumerate().map(|(place, (name, share))| Part { place, name, share });
        Causes { label, parts: parts.filter(|part| part.share != percent(0.0)).collect() }
    };
    let mut points = vec![&findings.start, &findings.middle, &findings.enough];
    points.dedup_by_key(|it| it.capacity);
    let sized =
        points.into_iter().map(|it| bar(report.curves.trace.capacity_in_words(it.capacity, it.unit), it));
    sized.chain([bar("no limit".into(), unbounded)]).collect()
}

/// `+1.2`, in points of hit ratio.
fn signed_points(gap: f64) -> String {
    if gap.abs() < 0.0005 { "0.0".into() } else { format!("{:+.1}", gap * 100.0).replace('-', "−") }
}

pub fn levers(report: &Report) -> Table {
    let (now, trace) = (&report.findings.middle, &report.curves.trace);
    let row = |label: String, it: &Outcome, gain: String| {
        Row::new(label, [trace.capacity_in_words(it.capacity, it.unit), hits(it), gain])
    };
    let changes = report.findings.levers.iter().map(|lever| {
        row(lever.change.clone(), &lever.outcome, signed_points(lever.outcome.hit_ratio() - now.hit_ratio()))
    });
    let first = row(format!("to start from: {}", now.label()), now, String::new());
    Table::new(["change", "memory", "hits", "points"], [first].into_iter().chain(changes))
}

pub fn ranking(findings: &Findings, matrix: &Matrix<'_>) -> Table {
    let leader = &findings.ranking[0];
    let row = |it: &Standing| {
        let gap = match signed_points(it.hit_ratio - leader.hit_ratio) {
            _ if it.row == leader.row => "best".into(),
            _ if it.refuses_writes && !leader.refuses_writes => "refuses writes".into(),
            points => points,
        };
        let mut row = Row::new(matrix.rows[it.row][0].label(), [percent(it.hit_ratio), gap]);
        row.cells.iter_mut().for_each(|cell| cell.is_best = it.is_level);
        row
    };
    Table::new(["policy", "mean hit ratio", "gap in points"], findings.ranking.iter().map(row))
}

/// The rows of the ranking's policies, the best first and each under every TTL, and then the bounds.
fn rows_best_first<'a>(findings: &Findings, matrix: &Matrix<'a>) -> Vec<&'a [Outcome]> {
    let mut rows = matrix.rows.clone();
    rows.sort_by_key(|row| rank_of(&row[0].policy.short_name(), findings, matrix));
    rows
}

fn rank_of(policy: &str, findings: &Findings, matrix: &Matrix<'_>) -> usize {
    let is_it = |it: &Standing| matrix.rows[it.row][0].policy.short_name() == policy;
    findings.ranking.iter().position(is_it).unwrap_or(usize::MAX)
}

pub fn needs(report: &Report, matrix: &Matrix<'_>) -> Table {
    let amount = |it: &Outcome| capacity(it.capacity, it.unit).replace(' ', "\u{a0}");
    let text = |size: &Size| match &size.outcome {
        Some(it) if size.capacity_low.is_some() => {
            format!("≈\u{a0}{} ({})", amount(it), capacity_interval(size))
        }
        Some(it) if size.is_exact => amount(it),
        Some(it) => format!("≈\u{a0}{}", amount(it)),
        None => "out of reach".into(),
    };
    let mut by_policy: Vec<&[Size]> = report.sizing.results.chunks(report.targets.len().max(1)).collect();
    by_policy.sort_by_key(|sizes| rank_of(&sizes[0].policy.short_name(), &report.findings, matrix));
    let row = |sizes: &[Size]| {
        let name = sizes[0].policy.short_name();
        let label = sizes[0].ttl.map_or(name.clone(), |ttl| format!("{name}, TTL {ttl}"));
        Row::new(label, sizes.iter().map(text))
    };
    let headings = report.targets.iter().map(|target| format!("{target} hits"));
    Table::new(["policy".into()].into_iter().chain(headings), by_policy.into_iter().map(row))
}

/// The policies with the fewest misses in a column, of those that could be chosen.
fn winners(findings: &Findings, matrix: &Matrix<'_>, column: usize) -> Vec<String> {
    let ranking = &findings.ranking;
    let candidates = ranking.iter().filter(|it| it.refuses_writes == ranking[0].refuses_writes);
    let outcomes: Vec<&Outcome> = candidates.map(|it| &matrix.rows[it.row][column]).collect();
    let fewest = outcomes.iter().map(|it| it.misses).min();
    outcomes.into_iter().filter(|it| Some(it.misses) == fewest).map(Outcome::label).collect()
}

/// A line for each capacity.
pub fn every_result(findings: &Findings, matrix: &Matrix<'_>, measure: Measure) -> Table {
    let (policies, has_rivals) = (rows_best_first(findings, matrix), findings.ranking.len() > 1);
    let row = |(column, first): (usize, &Outcome)| {
        let winners = winners(findings, matrix, column);
        let is_clear = has_rivals && winners.len() < findings.ranking.len();
        let best = match winners.len() {
            _ if !is_clear => "all tie".into(),
            ..=MAX_WINNERS_NAMED => winners.join(", "),
            many => format!("{many} tie"),
        };
        let cell = |it: &Outcome| Cell {
            text: if measure == Measure::Faults { count(it.misses) } else { hits(it) },
            is_best: is_clear && winners.contains(&it.label()),
        };
        let best = has_rivals.then_some(Cell { text: best, is_best: false });
        Row {
            label: matrix.trace.capacity_in_words(first.capacity, first.unit),
            cells: best.into_iter().chain(policies.iter().map(|row| cell(&row[column]))).collect(),
            is_shaded: has_rivals && findings.judged.contains(&column),
        }
    };
    let first_headings = ["capacity"].into_iter().chain(has_rivals.then_some("best")).map(String::from);
    let headings = first_headings.chain(policies.iter().map(|row| row[0].label()));
    Table::new(headings, matrix.rows[0].iter().enumerate().map(row))
}
