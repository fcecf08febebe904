//! The options that shape the cache around a policy: `ways` and `allocate`.

use super::PolicySpec;
use crate::base::{Error, Result, counted};
use crate::cache::catalog::options::{PolicyOption, Settings};
use crate::cache::engine::{SetRules, Sets};
use crate::cache::types::{ByteSize, Extent, Unit};

const OPTIONS: &[PolicyOption] = &[
    PolicyOption::count_or_all("ways", "the frames in each set; 1 is direct-mapped").quiet(),
    PolicyOption::choice("allocate", &["yes", "no"], "whether a write that misses loads its page").quiet(),
];

/// What a copy of a policy takes before it holds anything, at most.
const SET_MEMORY: u64 = 5 << 10;

/// The options that every policy has if it [takes ways](crate::cache::PolicyInfo::takes_ways).
pub fn cache_options() -> &'static [PolicyOption] {
    OPTIONS
}

impl PolicySpec {
    fn cache_settings(&self) -> Option<&Settings> {
        self.built_in().filter(|(info, _)| info.takes_ways()).map(|(_, settings)| settings)
    }

    /// The frames in each set, unless the cache is fully associative.
    pub fn ways(&self) -> Option<u64> {
        self.cache_settings()?.size_if_given("ways")
    }

    /// Whether a write that misses loads its page.
    pub(crate) fn allocates(&self) -> bool {
        self.cache_settings().is_none_or(|settings| settings.is("allocate", "yes"))
    }

    /// Whether it gives frames up while there is room, so that how many it holds is part of its result.
    pub(crate) fn varies_in_size(&self) -> bool {
        self.abilities().varies_in_size
    }

    /// Whether it runs inside [`Sets`], which only the page model has.
    pub(crate) fn needs_sets(&self) -> bool {
        self.ways().is_some() || !self.allocates() || self.varies_in_size()
    }

    /// The least number of frames that each of these can divide into sets.
    pub(crate) fn least_frames(policies: &[Self]) -> u64 {
        policies.iter().filter_map(Self::ways).fold(1, |least: u64, ways| {
            let (mut divisor, mut rest) = (least, ways);
            while rest > 0 {
                (divisor, rest) = (rest, divisor % rest);
            }
            (least / divisor).saturating_mul(ways)
        })
    }

    /// Refuses a capacity that is not a whole number of sets. With a `line`, it is in bytes.
    pub(crate) fn check_geometry(&self, capacity: u64, line: Option<u64>) -> Result<()> {
        let Some(ways) = self.ways() else { return Ok(()) };
        let set = ways.saturating_mul(line.unwrap_or(1));
        if capacity.is_multiple_of(set) {
            return Ok(());
        }
        let valid = (capacity / set).checked_next_power_of_two().map_or(set, |sets| sets.saturating_mul(set));
        let (given, of_lines, valid) = match line {
            Some(line) => {
                (format!("{capacity} bytes"), format!(" of {}", ByteSize(line)), format!("{valid}B"))
            }
            None => (counted(capacity, "frame"), String::new(), valid.to_string()),
        };
        let cause = format!(
            "{} cannot divide {given} into sets of {}{of_lines}",
            self.short_name(),
            counted(ways, "way")
        );
        Err(Error::usage(cause, format!("give a capacity that is a whole number of sets, such as {valid}")))
    }

    /// An empty cache of a built-in policy. The capacity must have passed `check_geometry`.
    pub(crate) fn sets(&self, capacity: u64, unit: Unit) -> Sets {
        let (policy, of_each) = (self.clone(), self.ways().unwrap_or(capacity));
        let rules = SetRules {
            count: capacity / of_each,
            allocates: self.allocates(),
            looks_ahead: self.looks_ahead(),
            ignores_repeats: self.abilities().ignores_repeats,
        };
        Sets::new(rules, move || policy.build_policy(of_each, unit).into_dyn().expect("it takes ways"))
    }

    /// What its sets take, on top of one policy of the whole capacity.
    pub(crate) fn sets_memory(&self, capacity: u64, extent: &Extent) -> u64 {
        let in_use = self.ways().map_or(0, |ways| (capacity / ways).min(extent.keys));
        Sets::memory_for(self.ways().map(|_| capacity), extent)
            + in_use * (SET_MEMORY + self.abilities().table_memory)
    }
}
