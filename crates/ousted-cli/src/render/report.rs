//! The one-page report.

use anyhow::Result;
use askama::Template;
use ousted::cache::{Outcome, Sizing};

use super::escape;
use super::numbers::{capacity, capacity_in_words, count, percent, ratio};
use super::outcomes::Matrix;
use super::plot::{Chart, Size, charts};

/// Memory has stopped helping once this share of all that it can gain is left.
const LITTLE_LEFT: f64 = 0.02;

/// What a curve says, in the terms of someone who buys memory.
pub struct Findings<'a> {
    /// The policy with the fewest misses over all capacities.
    best: &'a [Outcome],
    /// Where a quarter, half, and nearly all of what memory can gain has been gained.
    start: &'a Outcome,
    pub middle: &'a Outcome,
    enough: &'a Outcome,
}

impl<'a> Findings<'a> {
    pub fn of(matrix: &Matrix<'a>) -> Self {
        let best = matrix
            .rivals()
            .min_by_key(|row| row.iter().map(|it| u128::from(it.misses)).sum::<u128>())
            .unwrap_or(matrix.rows[0]);
        let fewest = best.iter().map(|it| it.misses).min().unwrap_or(0);
        let first_within = |left: f64| {
            best.iter()
                .position(|it| (it.misses - fewest) as f64 <= left * (best[0].misses - fewest) as f64)
                .unwrap_or(0)
        };
        let [start, middle, enough] =
            [first_within(0.75).saturating_sub(1), first_within(0.5), first_within(LITTLE_LEFT)]
                .map(|at| &best[at]);
        Self { best, start, middle, enough }
    }

    fn sentence(&self, matrix: &Matrix<'_>) -> String {
        let at = |it: &Outcome| capacity_in_words(it.capacity, it.unit, matrix.trace);
        let floor = percent(self.start.cold_misses as f64 / self.start.requests as f64);
        let is_equal =
            |row: &&[Outcome]| row.iter().zip(self.best).all(|(one, other)| one.misses == other.misses);
        let (name, equals) = (self.start.policy.short_name(), matrix.rivals().filter(is_equal).count());
        let verdict = match (matrix.rivals().count(), equals) {
            (0 | 1, _) => format!("With {name}"),
            (rivals, _) if rivals == equals => "Every policy does equally well".into(),
            (_, 1) => format!("The best policy overall is {name}"),
            _ => format!("The best policy overall is {name}, level with {} more", equals - 1),
        };
        if percent(self.start.miss_ratio()) == percent(self.enough.miss_ratio()) {
            let ratio = percent(self.start.miss_ratio());
            return format!(
                "{verdict}: more memory buys nothing, as {ratio} of requests miss at {} and {floor} would with no limit.",
                at(self.start)
            );
        }
        let (from, to) = (percent(self.start.miss_ratio()), percent(self.enough.miss_ratio()));
        format!(
            "{verdict}: growing the cache from {} to {} cuts misses from {from} to {to} of requests, and there it stops helping, as {floor} are first requests that no cache avoids.",
            at(self.start),
            at(self.enough),
        )
    }
}

struct Figure {
    wide: String,
    narrow: String,
}

impl Figure {
    fn new(chart: &Chart) -> Result<Self> {
        Ok(Self { wide: chart.to_svg(Size::Wide)?, narrow: chart.to_svg(Size::Narrow)? })
    }
}

/// A label, and cells that may each be marked as the best.
type Row = (String, Vec<(String, bool)>);

/// The template escapes every field but the figures, which are escaped as they are drawn.
#[derive(Template)]
#[template(path = "report.html")]
struct Page {
    name: String,
    answer: String,
    curves: Figure,
    policies: Vec<String>,
    ratios: Vec<Row>,
    needs: Vec<Row>,
    unit: String,
    max_hit_ratio: String,
    timeline: Figure,
    timeline_capacity: String,
    facts: Vec<String>,
    command: String,
}

pub fn page(matrix: &Matrix<'_>, sizing: &Sizing, timeline: &Chart, command: &str) -> Result<String> {
    let (findings, trace) = (Findings::of(matrix), matrix.trace);
    let ratios = matrix.rows[0].iter().enumerate().map(|(column, it)| {
        let has_a_winner = !matrix.rivals().all(|row| matrix.is_best(&row[column], column));
        let cells = matrix.rows.iter().map(|row| {
            (ratio(row[column].miss_ratio()), has_a_winner && matrix.is_best(&row[column], column))
        });
        (capacity_in_words(it.capacity, it.unit, trace), cells.collect())
    });
    let targets = sizing.results.len() / matrix.rows.len();
    let needs = (0..targets).map(|target| {
        let cells = sizing.results[target..].iter().step_by(targets).map(|size| match &size.outcome {
            Some(it) => (
                format!("{}{}", if size.is_exact { "" } else { "≈\u{a0}" }, capacity(it.capacity, it.unit)),
                false,
            ),
            None => ("–".into(), false),
        });
        (sizing.results[target].target.to_string(), cells.collect())
    });
    let spelled = format!(
        "Policies: {}",
        matrix.rows.iter().map(|row| row[0].policy.to_string()).collect::<Vec<_>>().join(", ")
    );
    let counted = format!(
        "Counted {} requests, of which {} are cold misses",
        count(sizing.requests),
        count(sizing.cold_misses)
    );
    let facts = [format!("Read {trace}"), counted, spelled]
        .into_iter()
        .chain(trace.notes.iter().map(|note| format!("Note: {note}")));
    let page = Page {
        name: escape::terminal(charts::file_name(trace)).into(),
        answer: findings.sentence(matrix),
        curves: Figure::new(&charts::curves(matrix))?,
        policies: matrix.rows.iter().map(|row| row[0].policy.short_name()).collect(),
        ratios: ratios.collect(),
        needs: needs.collect(),
        unit: if trace.page_size.is_some() { "frames".into() } else { findings.middle.unit.to_string() },
        max_hit_ratio: percent(sizing.max_hit_ratio),
        timeline: Figure::new(timeline)?,
        timeline_capacity: capacity_in_words(findings.middle.capacity, findings.middle.unit, trace),
        facts: facts.map(|fact| escape::terminal(&fact).into()).collect(),
        command: escape::terminal(command).into(),
    };
    Ok(page.render()?)
}
