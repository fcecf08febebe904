//! The charts that ousted draws.

use ousted::cache::{Outcome, Period, PolicySpec, TraceSummary, Unit};

use super::{Axis, Chart, Line, Scale};
use crate::render::outcomes::{Matrix, is_opt};

fn chart(title: String, x: (&str, Scale), y: (&str, Scale), lines: Vec<Line>) -> Chart {
    let points = || lines.iter().flat_map(|line| &line.points);
    Chart {
        title,
        x: Axis::covering(x.0, x.1, points().map(|it| it.0)),
        y: Axis::covering(y.0, y.1, points().map(|it| it.1)),
        lines,
    }
}

fn policy_line(policy: &PolicySpec, points: Vec<(f64, f64)>) -> Line {
    Line { name: policy.short_name(), points, is_reference: is_opt(policy) }
}

pub fn file_name(trace: &TraceSummary) -> &str {
    match trace.path.rsplit(std::path::is_separator).next() {
        Some("-") => "standard input",
        Some("(refs)") | None => "a reference string",
        Some(name) => name,
    }
}

pub fn curves(matrix: &Matrix<'_>) -> Chart {
    let (title, scale, weight) = match (matrix.rows[0][0].unit, matrix.trace.page_size) {
        (Unit::Bytes, _) => ("capacity (bytes, log scale)", Scale::LogBytes, 1),
        (_, Some(page_size)) => ("capacity (bytes of pages, log scale)", Scale::LogBytes, page_size),
        (_, None) => ("capacity (objects, log scale)", Scale::LogCount, 1),
    };
    let line = |row: &&[Outcome]| {
        policy_line(
            &row[0].policy,
            row.iter().map(|it| (it.capacity as f64 * weight as f64, it.miss_ratio())).collect(),
        )
    };
    let heading = format!("Miss ratio of {}", file_name(matrix.trace));
    chart(
        heading,
        (title, scale),
        ("miss ratio (misses / requests)", Scale::Ratio),
        matrix.rows.iter().map(line).collect(),
    )
}

pub fn timeline(policies: &[PolicySpec], periods: Vec<Vec<Period>>) -> Chart {
    let line = |(policy, periods): (_, Vec<Period>)| {
        policy_line(
            policy,
            periods
                .into_iter()
                .map(|it| (it.last_step as f64, it.misses as f64 / it.requests as f64))
                .collect(),
        )
    };
    let lines = policies.iter().zip(periods).map(line).collect();
    chart(
        "Miss ratio over the trace".into(),
        ("requests so far", Scale::Count),
        ("miss ratio (misses / requests)", Scale::Ratio),
        lines,
    )
}

/// Each car's position as a race goes on. `progress` names what x counts.
pub fn positions(
    title: &str,
    progress: &str,
    cars: impl Iterator<Item = (String, Vec<(f64, f64)>)>,
) -> Chart {
    let lines = cars.map(|(name, points)| Line { name, points, is_reference: false }).collect();
    chart(title.into(), (progress, Scale::Count), ("position", Scale::Position), lines)
}
