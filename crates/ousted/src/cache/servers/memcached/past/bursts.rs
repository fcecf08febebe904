//! Requests for a key often come in bursts. Taken one by one, they would make rare keys look popular.
//!
//! Separate bursts fall anywhere in the log, so chance says how many keys with several have all their requests close
//! together. The other keys like that had a single burst. Times are shares of the log's records, as its load can change.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::census::Census;
use super::popularity::{Lottery, MAX_COUNT, Tally};
use crate::base::Rng;

/// Requests that span less than this are close together. A longer burst counts as several.
const CLOSE: f64 = 1.0 / 3.0;
/// It takes this much more than chance to show that bursts have some size.
const MIN_STANDARD_ERRORS: f64 = 2.0;

/// The keys that have one count of requests.
#[derive(Clone, Copy, Default)]
struct Group {
    close: f64,
    apart: f64,
    /// Summed over the close ones.
    spans: f64,
}

fn groups(census: &Census) -> [Group; MAX_COUNT + 1] {
    let mut groups = [Group::default(); MAX_COUNT + 1];
    for key in &census.keys {
        let Some(group) = groups.get_mut(key.requests as usize) else { continue };
        let span = census.time_of(key.last - key.first);
        if span < CLOSE {
            group.close += 1.0;
            group.spans += span;
        } else {
            group.apart += 1.0;
        }
    }
    groups
}

fn chance_of_close(bursts: usize) -> f64 {
    let gaps = bursts as f64 - 1.0;
    CLOSE.powf(gaps) * (1.0 + gaps * (1.0 - CLOSE))
}

pub(super) struct Bursts {
    /// The share of them that have each count of requests.
    pub(super) sizes: Tally,
    /// From one request to the next.
    pub(super) mean_gap: f64,
}

impl Bursts {
    /// Solves for one size after another, as only smaller bursts make up a count. Some key must have one request.
    pub(super) fn of(census: &Census) -> Self {
        let groups = groups(census);
        // `plain[b]` keys have `b` bursts of one request, and `odds[b][n]` times as many have `b` bursts of `n` in all.
        let (mut plain, mut odds) = ([0.0; MAX_COUNT + 1], [[0.0; MAX_COUNT + 1]; MAX_COUNT + 1]);
        (plain[1], odds[1][1]) = (groups[1].close, 1.0);
        let (mut spans, mut gaps) = (0.0, 0.0);
        for (count, mut rest) in groups.into_iter().enumerate().skip(2) {
            let mut by_chance = 0.0;
            for bursts in 2..=count {
                odds[bursts][count] =
                    (1..count).map(|last| odds[1][last] * odds[bursts - 1][count - last]).sum();
                let chance = chance_of_close(bursts);
                if bursts == count {
                    plain[count] = rest.apart.max(0.0) / (1.0 - chance);
                }
                let keys = plain[bursts] * odds[bursts][count];
                by_chance += keys * chance;
                rest.apart -= keys * (1.0 - chance);
                rest.spans -= keys * chance * CLOSE * (1.0 - 1.0 / bursts as f64);
            }
            let with_one_burst = rest.close - by_chance;
            if with_one_burst > MIN_STANDARD_ERRORS * (rest.close + by_chance).sqrt() {
                odds[1][count] = with_one_burst / plain[1];
                spans += rest.spans;
                gaps += with_one_burst * (count - 1) as f64;
            }
        }
        let total: f64 = odds[1].iter().sum();
        let sizes = std::array::from_fn(|index| odds[1][index + 1] / total);
        Self { sizes, mean_gap: spans.max(0.0) / gaps.max(1.0) }
    }

    pub(super) fn mean_size(&self) -> f64 {
        self.sizes.iter().zip(1..).map(|(share, size)| share * f64::from(size)).sum()
    }

    /// The places that get the last `count` requests before the log. `draw_place` picks the place of a new burst.
    pub(super) fn draw_places(
        &self,
        count: u64,
        census: &Census,
        rng: &mut Rng,
        draw_place: impl Fn(&mut Rng) -> u64,
    ) -> Vec<u64> {
        let (sizes, repeats_each) = (Lottery::new(self.sizes.into_iter()), self.mean_size() - 1.0);
        let draw_gap =
            |rng: &mut Rng| (-(1.0 - rng.fraction()).ln() * self.mean_gap * census.requests as f64) as u64;
        let mut due = BinaryHeap::new();
        // The earlier a key's first request comes in the log, the likelier it is that its burst began before that.
        for (place, key) in (0..).zip(&census.keys).filter(|(_, key)| key.requests > 0) {
            let odds = repeats_each * (-census.time_of(key.first) / self.mean_gap).exp();
            if rng.fraction() < odds / (1.0 + odds) {
                due.push((Reverse(count.saturating_sub(draw_gap(rng))), place));
            }
        }
        let next = |position| {
            if let Some(&(_, place)) = due.peek().filter(|(Reverse(at), _)| *at <= position) {
                due.pop();
                return place;
            }
            let (place, mut at) = (draw_place(rng), position);
            for _ in 0..sizes.draw(rng) {
                at += draw_gap(rng);
                due.push((Reverse(at), place));
            }
            place
        };
        (0..count).map(next).collect()
    }
}
