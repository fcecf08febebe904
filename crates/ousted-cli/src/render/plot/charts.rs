//! The charts that ousted draws.

use ousted::cache::{Interval, Model, Outcome, Period, TraceSummary, Unit};

use super::{Axis, Chart, Line, Scale};
use crate::render::matrix::Matrix;

fn chart(title: String, x: (&str, Scale), y: (&str, Scale), lines: Vec<Line>) -> Chart {
    let points = || lines.iter().flat_map(|line| line.points.iter().chain(&line.band));
    Chart {
        title,
        x: Axis::covering(x.0, x.1, points().map(|it| it.0)),
        y: Axis::covering(y.0, y.1, points().map(|it| it.1)),
        lines,
    }
}

fn line(of: &Outcome, points: Vec<(f64, f64)>) -> Line {
    Line { name: of.label(), points, band: Vec::new(), is_reference: of.policy.is_bound() }
}

/// What a chart of a cache shows. Those who run one think in hits, and the textbooks in misses.
struct Measure {
    name: &'static str,
    axis: (&'static str, Scale),
    of_miss_ratio: fn(f64) -> f64,
}

impl Measure {
    /// The outline of intervals, which come in rising order of x.
    fn band(&self, intervals: Vec<(f64, Interval)>) -> Vec<(f64, f64)> {
        let (low, high) =
            (intervals.iter().map(|(x, it)| (*x, it.low)), intervals.iter().map(|(x, it)| (*x, it.high)));
        low.chain(high.rev()).map(|(x, miss_ratio)| (x, (self.of_miss_ratio)(miss_ratio))).collect()
    }

    fn of(trace: &TraceSummary) -> Self {
        let is_estimate = trace.sample.is_some();
        if trace.model == Model::Kv {
            Self {
                name: if is_estimate { "Estimated hit ratio" } else { "Hit ratio" },
                axis: (
                    if is_estimate {
                        "estimated hit ratio, with 95% intervals"
                    } else {
                        "hit ratio (hits / reads)"
                    },
                    Scale::Percent,
                ),
                of_miss_ratio: |it| 1.0 - it,
            }
        } else {
            Self {
                name: if is_estimate { "Estimated miss ratio" } else { "Miss ratio" },
                axis: (
                    if is_estimate {
                        "estimated miss ratio, with 95% intervals"
                    } else {
                        "miss ratio (misses / requests)"
                    },
                    Scale::Ratio,
                ),
                of_miss_ratio: |it| it,
            }
        }
    }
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
    let measure = Measure::of(matrix.trace);
    let points = |row: &[Outcome], value: &dyn Fn(&Outcome) -> f64| {
        let mut points: Vec<(f64, f64)> = row
            .iter()
            .map(|it| (it.capacity as f64 * weight as f64, (measure.of_miss_ratio)(value(it))))
            .collect();
        points.sort_by(|one, other| one.0.total_cmp(&other.0));
        points
    };
    let band = |row: &[Outcome]| {
        let interval = |it: &Outcome| Some((it.capacity as f64 * weight as f64, it.miss_ratio_interval?));
        let mut intervals: Vec<(f64, Interval)> = row.iter().filter_map(interval).collect();
        intervals.sort_by(|one, other| one.0.total_cmp(&other.0));
        measure.band(intervals)
    };
    let curve =
        |row: &&[Outcome]| Line { band: band(row), ..line(&row[0], points(row, &Outcome::miss_ratio)) };
    let mut lines: Vec<Line> = matrix.rows.iter().map(curve).collect();
    // With several TTLs, each line levels off at a bound of its own.
    if let [unbounded] = matrix.unbounded {
        let level = points(matrix.rows[0], &|_| unbounded.miss_ratio());
        lines.push(Line { is_reference: true, ..line(unbounded, level) });
    }
    chart(format!("{} of {}", measure.name, file_name(matrix.trace)), (title, scale), measure.axis, lines)
}

/// There is a timeline for each row of the matrix.
pub fn timeline(matrix: &Matrix<'_>, timelines: &[Vec<Period>]) -> Chart {
    let measure = Measure::of(matrix.trace);
    let point = |period: &Period| {
        let miss_ratio = period.misses as f64 / period.requests as f64;
        (period.end_seconds.unwrap_or(period.last_step as f64), (measure.of_miss_ratio)(miss_ratio))
    };
    let lines = matrix.rows.iter().zip(timelines).map(|(row, periods)| {
        let intervals = periods.iter().filter_map(|it| Some((point(it).0, it.miss_ratio_interval?)));
        Line { band: measure.band(intervals.collect()), ..line(&row[0], periods.iter().map(point).collect()) }
    });
    let is_by_clock = timelines[0][0].end_seconds.is_some();
    let x = if is_by_clock {
        ("time since the start", Scale::Seconds)
    } else {
        ("requests so far", Scale::Count)
    };
    chart(format!("{} over the trace", measure.name), x, measure.axis, lines.collect())
}

/// Each car's position as a race goes on. `progress` names what x counts.
pub fn positions(
    title: &str,
    progress: &str,
    cars: impl Iterator<Item = (String, Vec<(f64, f64)>)>,
) -> Chart {
    let lines =
        cars.map(|(name, points)| Line { name, points, band: Vec::new(), is_reference: false }).collect();
    chart(title.into(), (progress, Scale::Count), ("position", Scale::Position), lines)
}
