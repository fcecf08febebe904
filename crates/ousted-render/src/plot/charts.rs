//! The charts that ousted draws.

use ousted::cache::{Interval, Model, Outcome, Period, Reference, TraceSummary, Unit};

use super::{Axis, Chart, Line, Scale, Style};
use crate::matrix::Matrix;

/// A trace with no more requests than this is taken for a textbook's reference string.
const MAX_TEXTBOOK_REQUESTS: u64 = 200;
/// Capacities go on a linear axis if the largest is at most this many times the smallest.
const MAX_LINEAR_SPAN: u64 = 10;
/// Miss ratios go on a log axis if the largest is over this many times the smallest, which would lie on the axis.
const MAX_LINEAR_FALL: f64 = 30.0;

/// What a chart of a cache shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Faults,
    MissRatio,
    HitRatio,
}

impl Measure {
    /// Students count faults, those who run a cache think in hits, and papers give miss ratios.
    pub fn usual_for(matrix: &Matrix<'_>) -> Self {
        let trace = matrix.trace;
        let is_short = trace.requests <= MAX_TEXTBOOK_REQUESTS && trace.sample.is_none();
        match trace.model {
            Model::Kv | Model::Prefix => Self::HitRatio,
            _ if is_short && matrix.rows[0][0].unit == Unit::Objects => Self::Faults,
            _ => Self::MissRatio,
        }
    }

    pub fn value(self, misses: u64, requests: u64) -> f64 {
        if self == Self::Faults { misses as f64 } else { self.of_miss_ratio(misses as f64 / requests as f64) }
    }

    fn of_miss_ratio(self, ratio: f64) -> f64 {
        if self == Self::HitRatio { 1.0 - ratio } else { ratio }
    }

    /// A line through each x, with its misses and its requests, and with a band for those that have an interval.
    fn line(self, name: String, style: Style, counts: &[(f64, u64, u64, Option<Interval>)]) -> Line {
        let points = counts.iter().map(|&(x, misses, requests, _)| (x, self.value(misses, requests)));
        let low = counts.iter().filter_map(|&(x, .., interval)| Some((x, interval?.low)));
        let high = counts.iter().filter_map(|&(x, .., interval)| Some((x, interval?.high)));
        let band = low.chain(high.rev()).map(|(x, miss_ratio)| (x, self.of_miss_ratio(miss_ratio)));
        Line { name, points: points.collect(), band: band.collect(), style }
    }

    pub fn name(self, trace: &TraceSummary) -> &'static str {
        match (self, trace.sample) {
            (Self::Faults, _) => "Page faults",
            (Self::MissRatio, None) => "Miss ratio",
            (Self::MissRatio, Some(_)) => "Estimated miss ratio",
            (Self::HitRatio, None) => "Hit ratio",
            (Self::HitRatio, Some(_)) => "Estimated hit ratio",
        }
    }

    fn axis(self, trace: &TraceSummary, lines: &[Line]) -> (&'static str, Scale) {
        let (low, high) = points(lines).fold((1f64, 0f64), |(low, high), &(_, y)| (low.min(y), high.max(y)));
        let falls_far = low > 0.0 && high > low * MAX_LINEAR_FALL;
        match (self, trace.sample) {
            (Self::Faults, _) => ("page faults", Scale::Tally),
            (Self::MissRatio, None) if trace.is_warm() => {
                ("estimated miss ratio, with intervals", Scale::Ratio)
            }
            (Self::HitRatio, None) if trace.is_warm() => {
                ("estimated hit ratio, with intervals", Scale::Percent)
            }
            (Self::MissRatio, None) if falls_far => ("miss ratio (log scale)", Scale::LogRatio),
            (Self::MissRatio, None) => ("miss ratio (misses / requests)", Scale::Ratio),
            (Self::MissRatio, _) if falls_far => {
                ("estimated miss ratio (log), 95% intervals", Scale::LogRatio)
            }
            (Self::MissRatio, _) => ("estimated miss ratio, with 95% intervals", Scale::Ratio),
            (Self::HitRatio, None) if trace.model == Model::Prefix => {
                ("hit ratio (of prompt tokens)", Scale::Percent)
            }
            (Self::HitRatio, None) => ("hit ratio (hits / reads)", Scale::Percent),
            (Self::HitRatio, _) => ("estimated hit ratio, with 95% intervals", Scale::Percent),
        }
    }
}

fn points(lines: &[Line]) -> impl Iterator<Item = &(f64, f64)> {
    lines.iter().flat_map(|line| line.points.iter().chain(&line.band))
}

fn chart(title: String, x: (&str, Scale), y: (&str, Scale), lines: Vec<Line>) -> Chart {
    let x = Axis::covering(x.0, x.1, points(&lines).map(|it| it.0));
    let y = Axis::covering(y.0, y.1, points(&lines).map(|it| it.1));
    Chart { title, x, y, lines, marked: None, ringed: Vec::new() }
}

/// A style for each row. Under each further TTL, a policy takes the next pattern, and if it is alone the next colour.
fn styles(matrix: &Matrix<'_>) -> Vec<Style> {
    let firsts: Vec<&Outcome> = matrix.rows.iter().map(|row| &row[0]).collect();
    let is_alone = firsts.iter().all(|it| it.policy.short_name() == firsts[0].policy.short_name());
    let under_ttl = if is_alone { Style::recoloured } else { Style::variant };
    // The first policy's rows have every TTL.
    let ttl_place = |it: &Outcome| firsts.iter().position(|other| other.ttl == it.ttl).unwrap_or(0);
    let mut styles: Vec<Style> =
        firsts.iter().map(|it| under_ttl(Style::of(&it.policy), ttl_place(it))).collect();
    // Where two look alike, a policy with its default options is the one that keeps its style.
    let mut order: Vec<usize> = (0..styles.len()).collect();
    order.sort_by_key(|&row| (firsts[row].policy.short_name().contains(':'), ttl_place(firsts[row]) > 0));
    let mut taken = Vec::new();
    for row in order {
        styles[row] = styles[row].apart_from(&taken);
        taken.push(styles[row]);
    }
    styles
}

pub fn file_name(trace: &TraceSummary) -> &str {
    match trace.path.rsplit(std::path::is_separator).next() {
        Some("-") => "standard input",
        Some("(refs)") | None => "a reference string",
        Some(name) => name,
    }
}

fn capacity_axis(matrix: &Matrix<'_>, measure: Measure) -> (&'static str, Scale) {
    let row = matrix.rows[0];
    let capacities = || row.iter().map(|it| it.capacity);
    let (low, high) = (capacities().min().unwrap_or(1), capacities().max().unwrap_or(1));
    // A range that was typed, such as 1..20, is evenly spaced.
    let is_typed_range = row[0].asked.is_some() && high - low + 1 == row.len() as u64;
    let is_linear = is_typed_range || high <= low.saturating_mul(MAX_LINEAR_SPAN);
    match (row[0].unit, matrix.trace.page_size, is_linear) {
        _ if measure == Measure::Faults => ("frames", Scale::Count),
        (Unit::Bytes, _, true) => ("capacity (bytes)", Scale::Bytes),
        (Unit::Bytes, _, false) => ("capacity (bytes, log scale)", Scale::LogBytes),
        (Unit::Tokens, _, true) => ("capacity (tokens)", Scale::Count),
        (Unit::Tokens, _, false) => ("capacity (tokens, log scale)", Scale::LogCount),
        (_, Some(_), true) => ("frames", Scale::Count),
        (_, Some(_), false) => ("frames (log scale)", Scale::LogCount),
        (_, None, true) => ("capacity (objects)", Scale::Count),
        (_, None, false) => ("capacity (objects, log scale)", Scale::LogCount),
    }
}

/// A line for each row, and level lines for a cache that never evicts and for the one that was recorded.
pub fn curves(matrix: &Matrix<'_>, reference: &Reference) -> Chart {
    let (trace, measure) = (matrix.trace, Measure::usual_for(matrix));
    let counts = |it: &Outcome| (it.capacity as f64, it.misses, it.counted(), it.miss_ratio_interval);
    let curve = |(row, style): (&&[Outcome], Style)| {
        let mut counts: Vec<_> = row.iter().map(counts).collect();
        counts.sort_by(|one, other| one.0.total_cmp(&other.0));
        measure.line(row[0].label(), style, &counts)
    };
    let mut lines: Vec<Line> = matrix.rows.iter().zip(styles(matrix)).map(curve).collect();
    let mut add_level = |name: String, y: f64, style: Style| {
        let points = lines[0].points.iter().map(|&(x, _)| (x, y)).collect();
        lines.push(Line { name, points, band: Vec::new(), style });
    };
    for (index, (name, misses)) in unbounded_levels(matrix, reference).into_iter().enumerate() {
        add_level(name, measure.value(misses, matrix.rows[0][0].counted()), Style::UNBOUNDED.variant(index));
    }
    let shows_recorded = measure != Measure::Faults && !matches!(reference, Reference::None);
    if let Some(hit_ratio) = trace.recorded_hit_ratio.filter(|_| shows_recorded) {
        add_level("recorded".into(), measure.of_miss_ratio(1.0 - hit_ratio), Style::RECORDED);
    }
    let title = format!("{} of {}", measure.name(trace), file_name(trace));
    chart(title, capacity_axis(matrix, measure), measure.axis(trace, &lines), lines)
}

/// The name and the misses of each cache that never evicts.
fn unbounded_levels(matrix: &Matrix<'_>, reference: &Reference) -> Vec<(String, u64)> {
    match matrix.unbounded {
        _ if !reference.is_unbounded(matrix.trace) => Vec::new(),
        [] if matrix.trace.model == Model::Page => vec![("unbounded".into(), matrix.rows[0][0].cold_misses)],
        // With several TTLs, each curve levels off at a bound of its own, and more lines would crowd them.
        [_, _, ..] if matches!(reference, Reference::Auto) => Vec::new(),
        caches => caches.iter().map(|it| (it.label(), it.misses)).collect(),
    }
}

/// The curves' measure over the trace, for these rows of the matrix. `timelines` has an entry for every row.
pub fn timeline(matrix: &Matrix<'_>, timelines: &[Vec<Period>], rows: &[usize]) -> Chart {
    let (measure, styles) = (Measure::usual_for(matrix), styles(matrix));
    let x = |it: &Period| it.end_seconds.unwrap_or(it.last_step as f64);
    let counts = |it: &Period| (x(it), it.misses, it.requests, it.miss_ratio_interval);
    let line = |&row: &usize| {
        let counts: Vec<_> = timelines[row].iter().map(counts).collect();
        measure.line(matrix.rows[row][0].label(), styles[row], &counts)
    };
    let lines: Vec<Line> = rows.iter().map(line).collect();
    let x_axis = match timelines[rows[0]][0].end_seconds {
        Some(_) => ("time since the start", Scale::Seconds),
        None => ("requests so far", Scale::Count),
    };
    chart(String::new(), x_axis, measure.axis(matrix.trace, &lines), lines)
}

/// Each car's position as a race goes on. `progress` names what x counts.
pub fn positions(
    title: &str,
    progress: &str,
    cars: impl Iterator<Item = (String, Vec<(f64, f64)>)>,
) -> Chart {
    let line = |(index, (name, points))| Line { name, points, band: Vec::new(), style: Style::nth(index) };
    let lines = cars.enumerate().map(line).collect();
    chart(title.into(), (progress, Scale::Count), ("position", Scale::Position), lines)
}
