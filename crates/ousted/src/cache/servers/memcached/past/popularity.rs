//! How often keys are requested, the ones that the log never shows included.
//!
//! A rate is the mean number of bursts in the time of the log. Rates follow a power law down to a least one, as under
//! Zipf's law with a finite number of keys, and a key's bursts are Poisson. Both numbers are fitted by likelihood.

use super::bursts::Bursts;
use crate::base::Rng;

/// A key with more requests than this has the rate that its count suggests.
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
    /// That such a key has each count of requests.
    chances: Tally,
}

/// Panjer's recursion, for a Poisson number of bursts.
pub(super) fn chances(rate: f64, burst_sizes: &Tally) -> Tally {
    let mut chances = [(-rate).exp(); MAX_COUNT + 1];
    for count in 1..=MAX_COUNT {
        let with_burst = |size: usize| size as f64 * burst_sizes[size - 1] * chances[count - size];
        chances[count] = rate / count as f64 * (1..=count).map(with_burst).sum::<f64>();
    }
    std::array::from_fn(|index| chances[index + 1])
}

fn bands(least_rate: f64, burst_sizes: &Tally) -> Vec<Band> {
    let rates = (0..).map(|step| least_rate * ((f64::from(step) + 0.5) / RATES_PER_DOUBLING).exp2());
    let band = |rate| Band { rate, keys: 0.0, chances: chances(rate, burst_sizes) };
    rates.take_while(|&rate| rate < MAX_RATE).map(band).collect()
}

fn expected(bands: &[Band], power: f64) -> Tally {
    bands.iter().fold(Tally::default(), |sum, band| {
        let keys = band.rate.powf(-power);
        std::array::from_fn(|index| sum[index] + keys * band.chances[index])
    })
}

pub(super) struct Popularity {
    bands: Vec<Band>,
    /// For each count from 1, the band that such a key is in.
    by_count: Vec<Lottery>,
    mean_burst: f64,
}

impl Popularity {
    pub(super) fn fit(seen: &Tally, bursts: &Bursts) -> Self {
        let likelihood = |expected: Tally| -> f64 {
            let total: f64 = expected.iter().sum();
            seen.iter().zip(expected).map(|(seen, expected)| seen * (expected / total).ln()).sum()
        };
        let mut best = (f64::MIN, 1.0, 1.0);
        for least_rate in (-80..=24).map(|it| (f64::from(it) / 8.0).exp2()) {
            let bands = bands(least_rate, &bursts.sizes);
            for power in (10..=70).map(|it| f64::from(it) / 40.0) {
                let tried = (likelihood(expected(&bands, power)), power, least_rate);
                best = if tried.0 > best.0 { tried } else { best };
            }
        }
        let (power, mut bands) = (best.1, bands(best.2, &bursts.sizes));
        let scale = seen.iter().sum::<f64>() / expected(&bands, power).iter().sum::<f64>();
        bands.iter_mut().for_each(|band| band.keys = scale * band.rate.powf(-power));
        let by_count =
            (0..MAX_COUNT).map(|index| Lottery::new(bands.iter().map(|it| it.keys * it.chances[index])));
        Self { by_count: by_count.collect(), bands, mean_burst: bursts.mean_size() }
    }

    /// A rate that a key with so many requests may have.
    pub(super) fn draw_rate(&self, count: u32, rng: &mut Rng) -> f64 {
        let lottery = (count as usize).checked_sub(1).and_then(|index| self.by_count.get(index));
        lottery.map_or(f64::from(count) / self.mean_burst, |it| self.bands[it.draw(rng)].rate)
    }

    /// Each rate, and how many keys that have it the log does not show.
    pub(super) fn unseen(&self) -> impl Iterator<Item = (f64, f64)> {
        self.bands.iter().map(|band| (band.rate, band.keys * (-band.rate).exp()))
    }
}
