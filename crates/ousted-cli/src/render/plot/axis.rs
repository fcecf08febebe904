//! Axes: where a value falls, and which values get a tick.

use ousted::cache::ByteSize;

use crate::render::numbers::count;

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    /// Whole numbers, evenly spaced.
    Count,
    LogCount,
    LogBytes,
    /// From 0 to at most 1.
    Ratio,
    /// Places in a race, with the first at the top.
    Position,
}

#[derive(Clone)]
pub struct Axis {
    pub title: String,
    pub scale: Scale,
    low: f64,
    high: f64,
}

/// The smallest of 1, 2, 5, 10, 20… times a power of ten that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|it| it * power)
        .find(|&step| step >= least * 0.999)
        .unwrap_or(10.0 * power)
}

impl Axis {
    /// An axis that covers the values, however alike they are.
    pub fn covering(title: &str, scale: Scale, values: impl Iterator<Item = f64>) -> Self {
        let (low, high) =
            values.fold((f64::INFINITY, 0f64), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = match scale {
            Scale::Ratio => {
                let step = round_step(high.max(1e-4) / 5.0);
                (0.0, ((high / step).ceil().max(1.0) * step).min(1.0))
            }
            Scale::Position => (high + 0.5, 0.5),
            Scale::Count => (low, high.max(low + 1.0)),
            Scale::LogCount | Scale::LogBytes => (low, high.max(low * 2.0)),
        };
        Self { title: title.into(), scale, low, high }
    }

    /// The values at the left or bottom, and at the right or top.
    pub fn ends(&self) -> std::ops::Range<f64> {
        self.low..self.high
    }

    /// From 0 at the left or bottom to 1 at the right or top.
    pub fn place(&self, value: f64) -> f64 {
        let spread = |value: f64| {
            if matches!(self.scale, Scale::LogCount | Scale::LogBytes) { value.ln() } else { value }
        };
        (spread(value) - spread(self.low)) / (spread(self.high) - spread(self.low))
    }

    /// At most about `most` round values.
    pub fn ticks(&self, most: usize) -> Vec<f64> {
        let (low, high) = (self.low.min(self.high), self.low.max(self.high));
        let within = |values: Vec<f64>| {
            values.into_iter().filter(|value| (low..=high * 1.0001).contains(value)).collect::<Vec<_>>()
        };
        let powers = |base: f64, multiples: &[f64]| {
            within((0..64).flat_map(|power| multiples.iter().map(move |it| it * base.powi(power))).collect())
        };
        let even = |step: f64| {
            within((0..=most + 1).map(|index| ((low / step).ceil() + index as f64) * step).collect())
        };
        let candidates = match self.scale {
            Scale::LogCount if high <= 10.0 => {
                vec![powers(10.0, &[1., 2., 3., 4., 5., 6., 7., 8., 9.]), powers(10.0, &[1., 2., 5.])]
            }
            Scale::LogCount => vec![
                powers(10.0, &[1., 2., 5.]),
                powers(10.0, &[1., 3.]),
                powers(10.0, &[1.]),
                powers(100.0, &[1.]),
                powers(1000.0, &[1.]),
            ],
            Scale::LogBytes => [2.0, 4.0, 32.0, 1024.0].map(|base| powers(base, &[1.0])).into(),
            Scale::Ratio => vec![even(round_step(high / most as f64))],
            Scale::Count | Scale::Position => vec![even(round_step((high - low) / most as f64).max(1.0))],
        };
        let fitting =
            candidates.iter().find(|ticks| ticks.len() <= most + usize::from(candidates.len() == 1));
        fitting.or(candidates.last()).cloned().unwrap_or_default()
    }

    /// A tick's text, kept short.
    pub fn label(&self, value: f64) -> String {
        let tidy = |value: f64| (value * 1e6).round() / 1e6;
        match (
            self.scale,
            [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|&(size, _)| value >= size),
        ) {
            (Scale::LogBytes, _) => ByteSize(value.round() as u64).to_string(),
            (Scale::Count | Scale::LogCount, Some((size, prefix))) => {
                format!("{}{prefix}", tidy(value / size))
            }
            _ => tidy(value).to_string(),
        }
    }

    /// A value in full, for the text shown on hover.
    pub fn exact(&self, value: f64) -> String {
        match self.scale {
            Scale::Ratio => format!("{value:.4}"),
            Scale::LogBytes => self.label(value),
            _ => count(value.round() as u64),
        }
    }
}
