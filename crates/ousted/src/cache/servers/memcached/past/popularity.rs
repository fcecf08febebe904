//! How often keys are requested, the ones that the log never shows included.
//!
//! A rate is the mean number of requests in the time of the log. Rates follow a power law down to a least one, as under
//! Zipf's law with a finite number of keys, and each key's count is Poisson. Both numbers are fitted by likelihood.

use crate::base::Rng;

/// A key with more requests than this has its count for a rate.
pub(super) const MAX_COUNT: usize = 24;
const MAX_RATE: f64 = 3.0 * MAX_COUNT as f64;
const RATES_PER_DOUBLING: f64 = 3.0;

/// How many keys had each count, from 1.
pub(super) type Tally = [f64; MAX_COUNT];

/// Picks an index, by weight.
pub(super) struct Lottery {
    running_totals: Vec<f64>,
}

impl Lottery {
    pub(super) fn new(weights: impl Iterator<Item = f64>) -> Self {
        let add = |total: &mut f64, weight| {
            *total += weight;
            Some(*total)
        };
        Self { running_totals: weights.scan(0.0, add).collect() }
    }

    /// There must be a weight.
    pub(super) fn draw(&self, rng: &mut Rng) -> usize {
        let last = self.running_totals.len() - 1;
        let ticket = rng.fraction() * self.running_totals[last];
        self.running_totals[..last].partition_point(|&total| total <= ticket)
    }
}

/// The keys that have one rate.
struct Band {
    rate: f64,
    keys: f64,
}

impl Band {
    fn tally(&self) -> Tally {
        let mut keys = self.keys * (-self.rate).exp();
        std::array::from_fn(|index| {
            keys *= self.rate / (index + 1) as f64;
            keys
        })
    }
}

fn bands(power: f64, least_rate: f64) -> Vec<Band> {
    let rates = (0..).map(|step| least_rate * ((f64::from(step) + 0.5) / RATES_PER_DOUBLING).exp2());
    rates.take_while(|&rate| rate < MAX_RATE).map(|rate| Band { rate, keys: rate.powf(-power) }).collect()
}

fn expected(bands: &[Band]) -> Tally {
    let add = |sum: Tally, more: Tally| std::array::from_fn(|index| sum[index] + more[index]);
    bands.iter().map(Band::tally).fold(Tally::default(), add)
}

pub(super) struct Popularity {
    bands: Vec<Band>,
    /// For each count from 1, the band that such a key is in.
    by_count: Vec<Lottery>,
}

impl Popularity {
    pub(super) fn fit(seen: &Tally) -> Self {
        let likelihood = |power, least_rate| -> f64 {
            let expected = expected(&bands(power, least_rate));
            let total: f64 = expected.iter().sum();
            seen.iter().zip(expected).map(|(seen, expected)| seen * (expected / total).ln()).sum()
        };
        let mut best = (f64::MIN, 1.0, 1.0);
        for power in (10..=70).map(|it| f64::from(it) / 40.0) {
            for least_rate in (-80..=24).map(|it| (f64::from(it) / 8.0).exp2()) {
                let tried = (likelihood(power, least_rate), power, least_rate);
                best = if tried.0 > best.0 { tried } else { best };
            }
        }
        let mut bands = bands(best.1, best.2);
        let scale = seen.iter().sum::<f64>() / expected(&bands).iter().sum::<f64>();
        bands.iter_mut().for_each(|band| band.keys *= scale);
        let by_count = (0..MAX_COUNT).map(|index| Lottery::new(bands.iter().map(|it| it.tally()[index])));
        Self { by_count: by_count.collect(), bands }
    }

    /// A rate that a key with so many requests may have.
    pub(super) fn draw_rate(&self, count: u32, rng: &mut Rng) -> f64 {
        let lottery = (count as usize).checked_sub(1).and_then(|index| self.by_count.get(index));
        lottery.map_or(count.into(), |it| self.bands[it.draw(rng)].rate)
    }

    /// Each rate, and how many keys that have it the log does not show.
    pub(super) fn unseen(&self) -> impl Iterator<Item = (f64, f64)> {
        self.bands.iter().map(|band| (band.rate, band.keys * (-band.rate).exp()))
    }
}
