//! The one-page report.

use anyhow::Result;
use askama::Template;
use ousted::cache::{Model, Outcome, Report, Size as Needed};

use super::matrix::{Matrix, full_label};
use super::numbers::{self, capacity, count, miss_rate, percent};
use super::plot::{Chart, Size, charts};
use super::{escape, hits};

struct Figure {
    wide: String,
    narrow: String,
}

impl Figure {
    fn new(chart: &Chart) -> Self {
        Self { wide: chart.to_svg(Size::Wide), narrow: chart.to_svg(Size::Narrow) }
    }
}

struct Table {
    corner: &'static str,
    headings: Vec<String>,
    /// A label, and cells that may each be marked as the best.
    rows: Vec<(String, Vec<(String, bool)>)>,
}

/// The template escapes every field but the figures, which are escaped as they are drawn.
#[derive(Template)]
#[template(path = "report.html")]
struct Page {
    name: String,
    answer: String,
    /// Under the kv model, why reads miss, and what would help.
    causes: Option<(Table, String)>,
    /// `Miss ratio` or `Hit ratio`.
    measure: &'static str,
    how_to_read: &'static str,
    curves: Figure,
    ratios: Table,
    needs: Table,
    unit: String,
    max_hit_ratio: String,
    /// Empty unless the policies are Redis's.
    redis_conf: String,
    timeline: Figure,
    timeline_capacity: String,
    timeline_rate: Option<String>,
    facts: Vec<String>,
    command: String,
}

pub fn page(report: &Report, command: &str) -> Result<String> {
    let (matrix, trace, middle) =
        (Matrix::new(&report.curves), &report.curves.trace, &report.findings.middle);
    let is_kv = trace.model == Model::Kv;
    let page = Page {
        name: escape::terminal(charts::file_name(trace)).into(),
        answer: report.findings.summary.clone(),
        causes: report.curves.advice().map(|advice| (causes(report), advice.to_string())),
        measure: if is_kv { "Hit ratio" } else { "Miss ratio" },
        how_to_read: match (is_kv, matrix.opt()) {
            (true, _) => "Higher is better.",
            (false, Some(_)) => {
                "Lower is better. The line for opt is the bound: it knows the future, which no real cache does."
            }
            (false, None) => "Lower is better.",
        },
        curves: Figure::new(&charts::curves(&matrix, charts::Measure::usual_for(&matrix), &Default::default())),
        ratios: ratios(&matrix),
        needs: needs(&matrix, &report.sizing.results),
        unit: if trace.page_size.is_some() { "frames".into() } else { middle.unit.to_string() },
        max_hit_ratio: percent(report.sizing.max_hit_ratio),
        redis_conf: report.sizing.redis_conf().join("\n"),
        timeline: Figure::new(&charts::timeline(&matrix, &report.timelines, &Vec::from_iter(0..matrix.rows.len()))),
        timeline_capacity: trace.capacity_in_words(middle.capacity, middle.unit),
        timeline_rate: middle.misses_per_second.map(|_| format!("{}: {}", middle.label(), miss_rate(middle))),
        facts: facts(report, &matrix).map(|fact| escape::terminal(&fact).into()).collect(),
        command: escape::terminal(command).into(),
    };
    Ok(page.render()?)
}

fn labels(matrix: &Matrix<'_>) -> Vec<String> {
    matrix.rows.iter().map(|row| row[0].label()).collect()
}

/// The best policy at the capacities that the findings name, and then a cache that never evicts.
fn causes(report: &Report) -> Table {
    let findings = &report.findings;
    let mut points = vec![&findings.start, &findings.middle, &findings.enough];
    points.dedup_by_key(|it| it.capacity);
    let row = |it: &Outcome| {
        let capacity = report.curves.trace.capacity_in_words(it.capacity, it.unit);
        let cells = [numbers::hits(it)].into_iter().chain(hits::causes(it));
        (format!("{}, {capacity}", it.label()), cells.map(|cell| (cell, false)).collect())
    };
    Table {
        corner: "cache",
        headings: ["hits"].into_iter().chain(hits::CAUSES).map(String::from).collect(),
        rows: points.into_iter().chain(&report.curves.unbounded).map(row).collect(),
    }
}

fn ratios(matrix: &Matrix<'_>) -> Table {
    let cell = |it: &Outcome, column: usize| {
        let is_tie = matrix.rivals(it, column).all(|rival| rival.misses == it.misses);
        let text = if matrix.trace.model == Model::Kv { numbers::hits(it) } else { numbers::miss_ratio(it) };
        (text, !is_tie && matrix.is_best(it, column))
    };
    let row = |(column, it): (usize, &Outcome)| {
        let cells = matrix.rows.iter().map(|row| cell(&row[column], column));
        (matrix.trace.capacity_in_words(it.capacity, it.unit), cells.collect())
    };
    Table {
        corner: "capacity",
        headings: labels(matrix),
        rows: matrix.rows[0].iter().enumerate().map(row).collect(),
    }
}

fn needs(matrix: &Matrix<'_>, sizes: &[Needed]) -> Table {
    let cell = |size: &Needed| match &size.outcome {
        Some(it) if size.capacity_low.is_some() => {
            format!("≈\u{a0}{} ({})", capacity(it.capacity, it.unit), numbers::capacity_interval(size))
        }
        Some(it) if size.is_exact => capacity(it.capacity, it.unit),
        Some(it) => format!("≈\u{a0}{}", capacity(it.capacity, it.unit)),
        None => "–".into(),
    };
    let targets = sizes.len() / matrix.rows.len();
    let row = |target: usize| {
        let cells = sizes[target..].iter().step_by(targets).map(|size| (cell(size), false));
        (sizes[target].target.to_string(), cells.collect())
    };
    Table { corner: "hit ratio", headings: labels(matrix), rows: (0..targets).map(row).collect() }
}

fn facts(report: &Report, matrix: &Matrix<'_>) -> impl Iterator<Item = String> {
    let (trace, sizing) = (&report.curves.trace, &report.sizing);
    let what = if trace.model == Model::Kv { "reads" } else { "requests" };
    let policies: Vec<String> = matrix.rows.iter().map(|row| full_label(&row[0])).collect();
    [
        format!("Read {trace}"),
        format!(
            "Counted {} {what}, of which {} are cold misses",
            count(sizing.requests),
            count(sizing.cold_misses)
        ),
        format!("Policies: {}", policies.join("; ")),
    ]
    .into_iter()
    .chain(trace.notes.iter().map(|note| format!("Note: {note}")))
}
