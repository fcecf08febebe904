use std::cell::RefCell;
use std::collections::BTreeSet;

use super::*;
use crate::base::Rng;
use crate::cache::analysis::curve::grid::log_grid;

const MAX_MISSES: u64 = 2_600_000;

fn ladder() -> Ladder {
    Ladder { rungs: log_grid(10, 100_000, 200), ..Ladder::default() }
}

/// What is found, and at how many capacities.
fn search(hint: Hint, ladder: Ladder, misses: impl Fn(u64) -> u64) -> (Option<u64>, usize) {
    let tried = RefCell::new(BTreeSet::new());
    let search = Search {
        grid: &[10, 1000, 100_000],
        hint: Some(hint),
        ladder: &ladder,
        max_capacity: 1_000_000,
        max_misses: MAX_MISSES,
        requests: 10_000_000,
        precision: 0.0,
        known: &|capacity| {
            tried.borrow_mut().insert(capacity);
            Some(misses(capacity))
        },
    };
    let found = search.run().unwrap();
    (found, tried.into_inner().len())
}

#[test]
fn strides_find_a_peak_below_a_shallow_dip_in_few_steps() {
    let misses = |capacity: u64| match capacity {
        ..2000 => 9_000_000,
        2000..3000 | 13_000.. => 2_500_000,
        _ => 2_800_000,
    };
    // The second sample saw no dip, but is not borne out.
    for (capacity, is_clear_below) in [(13_100, false), (20_000, true)] {
        let (found, tried) = search(Hint { capacity, slope: 50.0, is_clear_below }, ladder(), misses);
        assert_eq!(found, Some(2000));
        assert!(tried < 60, "{tried}");
    }
}

#[test]
fn an_erratic_policys_narrow_peak_beyond_a_deep_dip_is_found() {
    let misses = |capacity: u64| match capacity {
        24_700..26_000 | 30_900.. => 2_500_000,
        _ => 3_600_000,
    };
    for is_clear_below in [false, true] {
        let hint = Hint { capacity: 30_800, slope: 100.0, is_clear_below };
        assert_eq!(search(hint, Ladder { is_erratic: true, ..ladder() }, misses).0, Some(24_700));
    }
}

#[test]
fn a_smooth_curve_takes_five_simulations_from_a_good_hint() {
    let misses = |capacity: u64| (26e6 / libm::pow(capacity as f64, 0.21)) as u64;
    let smallest = (1..).find(|&capacity| misses(capacity) <= MAX_MISSES);
    for capacity in (56_500..59_000).step_by(97) {
        let hint = Hint { capacity, slope: 10.0, is_clear_below: true };
        let (found, tried) = search(hint, ladder(), misses);
        assert_eq!(found, smallest);
        assert!(tried <= 5, "{tried} from {capacity}");
    }
}

#[test]
fn from_any_hint_the_answer_reaches_the_target_and_one_less_does_not() {
    let mut rng = Rng::new(1);
    for _ in 0..2000 {
        let mut any = |digits: u64| {
            let bound = 10u64.pow(rng.below(digits + 1) as u32);
            rng.below(bound)
        };
        let (edge, above, below, slope, noise) = (1 + any(5), any(6), any(6), any(2), 1 + any(4));
        let hint = Hint { capacity: 1 + any(5), slope: any(4) as f64, is_clear_below: false };
        let misses = |capacity: u64| {
            let level = if capacity < edge { MAX_MISSES + 1 + above } else { MAX_MISSES - below };
            (level + edge * slope).saturating_sub(capacity * slope + Rng::new(capacity).below(noise))
        };
        let (found, tried) = search(hint, Ladder::default(), misses);
        let found = found.unwrap();
        assert!(misses(found) <= MAX_MISSES && (found == 1 || misses(found - 1) > MAX_MISSES));
        assert!(tried <= 50, "{tried}");
    }
    let hint = Hint { capacity: 500, slope: 1.0, is_clear_below: true };
    assert_eq!(search(hint, Ladder::default(), |_| MAX_MISSES + 1).0, None);
}
