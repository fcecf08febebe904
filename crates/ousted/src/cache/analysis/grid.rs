//! Capacities that are evenly spaced on a log scale.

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
