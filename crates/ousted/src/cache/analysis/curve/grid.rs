//! Capacities that are evenly spaced on a log scale, and round ones.

use crate::cache::catalog::PolicySpec;
use crate::cache::types::Unit;

/// Up to `count` rising integers from `low` to `high`, spaced as evenly on a log scale as integers can be.
/// Those between the ends keep three significant digits where that leaves them apart.
pub(crate) fn log_grid(low: u64, high: u64, count: u64) -> Vec<u64> {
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

/// Capacities that all these policies can divide into sets, each twice the last, up to the first of `high` or more.
pub(crate) fn doubling_sets(policies: &[PolicySpec], high: u64) -> Vec<u64> {
    let least = PolicySpec::least_frames(policies);
    std::iter::successors(Some(least), |&last| (last < high).then(|| 2 * last)).collect()
}

/// The capacity from `low` to `high` that has the fewest significant digits: in bytes, those of its KiB, MiB and so
/// on. Of several, the one nearest the middle.
pub(crate) fn round_between(low: u64, high: u64, unit: Unit) -> u64 {
    let middle = low.midpoint(high).max(1);
    let prefix: u64 = if unit == Unit::Bytes { 1 << (middle.ilog2() / 10 * 10) } else { 1 };
    let coarsest = prefix as f64 * 10u64.pow((middle / prefix).ilog10()) as f64;
    let steps =
        [1.0, 0.5, 0.1, 0.05, 0.01].map(|share| share * coarsest).into_iter().filter(|&step| step >= 1.0);
    let mut rounded = steps.map(|step| ((middle as f64 / step).round() * step).round() as u64);
    rounded.find(|capacity| (low..=high).contains(capacity)).unwrap_or(middle)
}

/// The sizes that someone would write in a configuration, below `high`: 13 in each factor of ten.
pub(crate) fn round_sizes(high: u64, unit: Unit) -> Vec<u64> {
    const TENTHS: [u64; 13] = [10, 12, 15, 20, 25, 30, 35, 40, 50, 60, 70, 80, 90];
    let thousand: u64 = if unit == Unit::Bytes { 1024 } else { 1000 };
    let powers = (0..6).flat_map(|prefix| [1, 10, 100].map(|power| thousand.pow(prefix) * power));
    let sizes = powers.flat_map(|power| TENTHS.map(|tenths| (power * tenths).div_ceil(10)));
    let mut sizes: Vec<u64> = sizes.take_while(|&size| size < high).collect();
    sizes.dedup();
    sizes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_capacity_has_as_few_digits_as_fit() {
        for (low, high, round) in
            [(7, 7, 7), (900, 1300, 1000), (130_000, 170_000, 150_000), (1210, 1240, 1230)]
        {
            assert_eq!(round_between(low, high, Unit::Objects), round);
        }
        assert_eq!(round_between(2_900_000, 3_500_000, Unit::Bytes), 3 << 20);
        assert_eq!(round_between(1400, 1700, Unit::Bytes), 1536);
    }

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
