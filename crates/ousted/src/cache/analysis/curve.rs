//! Miss ratio against capacity.

use std::str::FromStr;

use crate::cache::catalog::PolicySpec;
use crate::cache::engine::{LruCurve, LruStack};
use crate::cache::model::{Capacity, ReplayOptions, Unit};
use crate::cache::replay::{Job, Outcome, Recording, Simulation, Window, check_request, resolve};
use crate::cache::trace::{Trace, TraceSummary};
use crate::error::{Error, Result, quote};
use crate::words::grouped;

/// The most points on a curve that needs no simulation for each.
const MAX_POINTS: u64 = 100_000_000;
/// What a point takes, with room to show it in a table.
const POINT_MEMORY: u64 = 320;

/// The capacities that a curve is worked out at. It parses from a number or `all`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Points {
    /// This many, evenly spaced on a log scale up to the size that holds every key. Fewer if there are fewer keys.
    Grid(u32),
    /// Every capacity in objects from 1 to the number of distinct keys.
    All,
}

impl FromStr for Points {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(count @ 1..) => Ok(Self::Grid(count)),
            _ if text.eq_ignore_ascii_case("all") => Ok(Self::All),
            _ => Err(Error::usage(
                format!("{} is no number of points", quote(text)),
                "give a number from 1, or all",
            )),
        }
    }
}

/// Up to `count` rising integers from `low` to `high`, spaced as evenly on a log scale as integers can be.
/// Those between the ends keep three significant digits where that leaves them apart.
pub(super) fn log_grid(low: u64, high: u64, count: u64) -> Vec<u64> {
    let (mut grid, mut point) = (Vec::new(), low);
    for left in (1..count.min(high - low + 1)).rev() {
        grid.push(point);
        let exact = (point as f64 * libm::pow(high as f64 / point as f64, 1.0 / left as f64)).round() as u64;
        let digit = 10u64.pow(exact.ilog10().saturating_sub(2));
        let round = Some((exact + digit / 2) / digit * digit).filter(|&round| round > point).unwrap_or(exact);
        point = round.clamp(point + 1, high - (left - 1));
    }
    grid.push(high);
    grid
}

/// The unit that capacities are worked in, and the one capacity that holds every key.
pub(super) fn full_size(trace: &TraceSummary, unit: Unit) -> Result<(u64, Unit)> {
    let all = "100%".parse()?;
    let (size, unit) = resolve(
        if unit == Unit::Bytes { Capacity::ShareOfBytes(all) } else { Capacity::ShareOfKeys(all) },
        trace,
    )?;
    // An object of size 0 adds nothing to the footprint, but takes a byte.
    Ok((if unit == Unit::Bytes { size + trace.zero_sizes.min(trace.distinct_keys) } else { size }, unit))
}

/// Checks the request, and gives its capacities. Before the trace is read, it checks what it can.
fn capacities(
    trace: &TraceSummary,
    policies: &[PolicySpec],
    points: Points,
    unit: Unit,
    options: &ReplayOptions,
) -> Result<(Vec<u64>, Unit)> {
    let (high, unit) = full_size(trace, unit)?;
    let count = match (points, unit) {
        (Points::Grid(count), _) => high.min(count.into()),
        (Points::All, Unit::Objects) => high,
        (Points::All, _) => {
            return Err(Error::usage("every capacity in bytes is too many", "give --points a number"));
        }
    };
    let simulated = policies.iter().filter(|policy| !policy.has_one_pass(unit)).count() as u64;
    check_request(policies, unit, simulated * count)?;
    if count * policies.len() as u64 > MAX_POINTS {
        return Err(Error::limit(
            format!("a curve is limited to {} points", grouped(MAX_POINTS)),
            "give fewer --points",
        ));
    }
    let needed = count * policies.len() as u64 * POINT_MEMORY;
    // The few points of a grid are lost in what reading takes, which has its own refusal.
    if needed > options.memory().max(1 << 20) {
        return Err(options.too_little_memory(needed, true).or_else("give fewer --points"));
    }
    // Below one average object, or a ten-thousandth of the keys, a curve is flat and would waste its points.
    let low = (high / trace.distinct_keys.clamp(1, 10_000)).min((high + 1 - count).max(1));
    let low = if unit == Unit::Objects { 10u64.pow(low.ilog10()) } else { 1 << low.ilog2() };
    Ok((if count == high { (1..=high).collect() } else { log_grid(low, high, count) }, unit))
}

fn from_curve(
    lru: &LruCurve,
    policy: &PolicySpec,
    capacities: &[u64],
    window: &Window,
) -> impl Iterator<Item = Outcome> {
    capacities.iter().map(move |&capacity| {
        Job { policy: policy.clone(), capacity, unit: Unit::Objects }.outcome(lru.at(capacity), window)
    })
}

/// Each policy's misses at a range of capacities chosen from the trace.
///
/// LRU in objects takes one pass, whatever the number of points, at O(log keys) a request. Alone, it
/// streams. Any other policy is simulated at each point.
///
/// ```
/// use ousted::cache::{Points, ReplayOptions, Trace, TraceOptions, Unit, curve};
///
/// let trace = Trace::from_refs("1 2 3 4 1 2 5 1 2 3 4 5", &TraceOptions::default())?;
/// let run = curve(trace, &["fifo".parse()?], Points::All, Unit::Objects, &ReplayOptions::default())?;
/// let (smaller, larger) = run.anomalies().next().unwrap();
/// assert_eq!((smaller.capacity, smaller.misses, larger.capacity, larger.misses), (3, 9, 4, 10));
/// # Ok::<(), ousted::Error>(())
/// ```
pub fn curve(
    trace: Trace,
    policies: &[PolicySpec],
    points: Points,
    unit: Unit,
    options: &ReplayOptions,
) -> Result<Simulation> {
    let (_, worked_unit) = capacities(trace.start(), policies, points, unit, options)?;
    if let [policy] = policies
        && policy.has_one_pass(worked_unit)
        && let Some(mut window) = Window::known_in_advance(options)
    {
        let mut stack = LruStack::new(window.warmup);
        let (mut summary, _) = trace.stream(
            options,
            |reading, keys| reading + LruStack::memory_for(keys, true),
            |batch| {
                window.observe(batch);
                stack.replay(batch);
                Ok(())
            },
        )?;
        window.close(&mut summary)?;
        let results = from_curve(
            &stack.finish(),
            policy,
            &capacities(&summary, policies, points, unit, options)?.0,
            &window,
        )
        .collect();
        return Ok(Simulation::new(summary, results));
    }
    Recording::new(trace, options)?.curve(policies, points, unit)
}

impl Recording {
    /// As [`curve`], on the stored trace.
    pub fn curve(&mut self, policies: &[PolicySpec], points: Points, unit: Unit) -> Result<Simulation> {
        let (capacities, unit) = capacities(&self.summary, policies, points, unit, &self.options)?;
        let simulated = policies.iter().filter(|policy| !policy.has_one_pass(unit));
        let jobs = simulated.flat_map(|policy| {
            capacities.iter().map(move |&capacity| Job { policy: policy.clone(), capacity, unit })
        });
        let (mut simulated, mut results) = (self.run(jobs.collect())?.into_iter(), Vec::new());
        for policy in policies {
            if policy.has_one_pass(unit) {
                results.extend(from_curve(&self.lru_curve()?, policy, &capacities, &self.window));
            } else {
                results.extend(simulated.by_ref().take(capacities.len()));
            }
        }
        Ok(Simulation::new(self.summary.clone(), results))
    }
}

impl Simulation {
    /// Belady's anomaly: each two neighbouring results of one policy where the larger cache missed more.
    pub fn anomalies(&self) -> impl Iterator<Item = (&Outcome, &Outcome)> {
        self.results.windows(2).map(|pair| (&pair[0], &pair[1])).filter(|(smaller, larger)| {
            smaller.misses < larger.misses
                && smaller.capacity < larger.capacity
                && smaller.unit == larger.unit
                && smaller.policy.to_string() == larger.policy.to_string()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_rises_to_its_end_with_as_many_points_as_fit() {
        assert_eq!(log_grid(1, 1000, 4), [1, 10, 100, 1000]);
        for (low, high, count) in [
            (1, 1, 5),
            (1, 7, 30),
            (1, 31, 30),
            (10, 773_770, 30),
            (1, 5000, 4000),
            (1, 1 << 62, 9),
            (1, 9, 1),
        ] {
            let grid = log_grid(low, high, count);
            assert!(grid.is_sorted_by(|a, b| a < b) && grid.last() == Some(&high), "{grid:?}");
            assert_eq!(grid.len() as u64, count.min(high - low + 1));
        }
    }
}
