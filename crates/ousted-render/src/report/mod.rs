//! The one-page report: the decision, the evidence for it, and last the long table.

mod tables;

use askama::Template;
use ousted::cache::{Findings, Model, Report};

use super::escape;
use super::matrix::{Matrix, full_label};
use super::numbers::{count, percent, rate, ratio};
use super::plot::{Chart, Measure, Size, charts};

/// The template escapes everything but the charts, which are escaped as they are drawn.
#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: &'a str,
    command: &'a str,
    report: &'a Report,
    findings: &'a Findings,
    matrix: Matrix<'a>,
    measure: Measure,
    curves: Chart,
    timeline: Chart,
}

/// `command` is what a reader can run to make the page again.
pub fn page(report: &Report, title: Option<&str>, command: &str) -> String {
    let (matrix, findings) = (Matrix::new(&report.curves), &report.findings);
    let (measure, chosen) = (Measure::usual_for(&matrix), &findings.recommended);
    let point = (chosen.capacity as f64, measure.value(chosen.misses, chosen.counted()));
    let marked = findings.is_cache_useful.then_some(point);
    let curves = Chart { marked, ..charts::curves(&matrix, &report.reference) };
    let timeline = charts::timeline(&matrix, &report.timelines, &timeline_rows(findings, &matrix));
    let own_title = format!("Cache report: {}", charts::file_name(matrix.trace));
    let (title, command) = (&escape::terminal(title.unwrap_or(&own_title)), &escape::terminal(command));
    let page = Page { title, command, report, findings, matrix, measure, curves, timeline };
    page.render().expect("a string takes any write")
}

impl Page<'_> {
    /// The row that knows the future, if there is one.
    fn bound(&self) -> Option<String> {
        self.matrix.rows.iter().find(|row| row[0].policy.is_bound()).map(|row| row[0].label())
    }

    fn has_line(&self, name: &str) -> bool {
        self.curves.lines.iter().any(|it| it.name.starts_with(name))
    }
}

/// The featured policies, and the chosen one under its other TTLs.
fn timeline_rows(findings: &Findings, matrix: &Matrix<'_>) -> Vec<usize> {
    let chosen = findings.recommended.policy.short_name();
    let is_shown =
        |row: &usize| findings.featured.contains(row) || matrix.rows[*row][0].policy.short_name() == chosen;
    (0..matrix.rows.len()).filter(is_shown).collect()
}

fn facts(report: &Report, matrix: &Matrix<'_>) -> Vec<String> {
    let (trace, sizing) = (&report.curves.trace, &report.sizing);
    let what = if trace.model == Model::Kv { "reads" } else { "requests" };
    let policies: Vec<String> = matrix.rows.iter().map(|row| full_label(&row[0])).collect();
    let about = if trace.estimated.contains(&"cold_misses") { "an estimated " } else { "" };
    let (requests, first_requests) = (count(sizing.requests), count(sizing.cold_misses));
    let counted = match trace.model {
        Model::Prefix => {
            format!("Counted {requests} tokens, of which {first_requests} must be computed with any cache")
        }
        _ => {
            format!("Counted {requests} {what}, of which {about}{first_requests} are the first for their key")
        }
    };
    let mut facts = vec![format!("Read {trace}"), counted, format!("Policies: {}", policies.join("; "))];
    facts.extend(trace.notes.iter().map(|note| format!("Note: {note}")));
    facts.iter().map(|fact| escape::terminal(fact).into()).collect()
}
