//! A change in the sizes of items before the log began. The classes that came first still hold the pages.
//!
//! It shows in classes that have had too few stores for their share of the log's. The traffic is taken to have been as in
//! the log for as long as those allow, and whatever else was stored came before.

/// A class's share of the stores varies by this much, and by two standard errors, with no change in the traffic.
const USUAL_VARIATION: f64 = 0.3;
/// The time of the change is judged from the classes that lack most, and have this share of the log's stores.
const MIN_SHARE: f64 = 0.05;
/// A class with less than this of its present traffic cannot be told from one that had none.
const MIN_WEIGHT: f64 = 0.25;
/// Sizes do not stop at the edge of a class, and one item is enough to take a page. So a class had at least this much
/// of its neighbour's weight.
const SPILL: f64 = 0.25;

pub(super) struct Shift {
    /// The share of the past that came after it.
    pub(super) since: f64,
    /// Each class's traffic before it, over its traffic now.
    pub(super) weights: Vec<f64>,
}

impl Shift {
    /// Takes each class's stores before the log, and in it.
    pub(super) fn find(before: &[u64], logged: &[u64]) -> Option<Self> {
        let [all_before, all_logged] = [before, logged].map(|it| it.iter().map(|&it| it as f64).sum::<f64>());
        let logs = Some(all_before / all_logged).filter(|it| it.is_normal())?;
        let stores = |class: usize| logged[class].max(1) as f64;
        let ratio = |class: usize| before.get(class).map_or(0.0, |&it| it as f64) / logs / stores(class);
        let error = |class: usize, ratio: f64| ((ratio * ratio + ratio / logs) / stores(class)).sqrt();

        let is_lacking = |&class: &usize| ratio(class) < 1.0 - USUAL_VARIATION - 2.0 * error(class, 1.0);
        let mut lacking: Vec<usize> = (0..logged.len()).filter(is_lacking).collect();
        lacking.sort_by(|&one, &other| ratio(one).total_cmp(&ratio(other)));
        let mut so_far = 0.0;
        let since = ratio(lacking.into_iter().find(|&class| {
            so_far += stores(class);
            so_far > MIN_SHARE * all_logged
        })?);

        let weight = |class: usize| {
            let earlier = ratio(class) - since;
            let is_clear = earlier > MIN_WEIGHT * (1.0 - since) + 3.0 * error(class, since);
            if is_clear { earlier / (1.0 - since) } else { 0.0 }
        };
        let spilled = |class: usize| {
            let from = |other: usize| weight(other).min(1.0) * SPILL.powi(class.abs_diff(other) as i32);
            (0..logged.len()).map(from).fold(weight(class), f64::max)
        };
        Some(Self { since, weights: (0..logged.len()).map(spilled).collect() })
    }
}
