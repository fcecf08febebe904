//! A policy in the small cache that serves a sample.

use super::{PolicySpec, Spec};
use crate::base::{Error, Result, Setting, message};
use crate::cache::catalog::options::Value;

impl PolicySpec {
    /// The capacity that a real server can be given, and that behaves as this one.
    pub(crate) fn settable(&self, capacity: u64) -> u64 {
        self.info().map_or(capacity, |info| (info.abilities.settable)(capacity))
    }

    /// Whether a small cache of a sample behaves so much as the large one does that an interval can cover the rest.
    pub(crate) fn scales_down(&self) -> bool {
        let Spec::BuiltIn(info, settings) = &*self.0 else { return true };
        // A popular key that is refused for its size misses every time, and a sample seldom holds it.
        let refuses_by_size = info.takes_admission() && settings.size_if_given("admit-below").is_some();
        (info.abilities.scales_down)(settings) && !refuses_by_size && self.ways().is_none()
    }

    pub(crate) fn check_scales_down(&self) -> Result<()> {
        if self.scales_down() {
            return Ok(());
        }
        let cause = format!(
            "{} cannot be estimated from a sample, as it behaves differently in a cache that is scaled down",
            self.short_name()
        );
        Err(Error::usage(cause, message!("leave out ", Setting::Sample, " to run it exactly")))
    }

    /// The policy for this share of the keys, and so of the requests.
    pub(crate) fn scaled_down(&self, share: f64) -> Self {
        let Spec::BuiltIn(info, settings) = &*self.0 else { return self.clone() };
        let mut settings = settings.clone();
        for (option, (_, value)) in info.options.iter().zip(&mut settings.0) {
            if let (true, Value::Number(requests @ 1..)) = (option.counts_requests, value) {
                *requests = ((*requests as f64 * share).round() as u64).max(1);
            }
        }
        Self::of(info, settings)
    }
}
