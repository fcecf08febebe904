//! A policy's entry in the registry.

use super::counters::{BuildCounter, Sifting};
use super::options::{PolicyOption, Settings};
use crate::cache::engine::{Engine, FastEngine, drive};
use crate::cache::policy::{DynPolicy, Policy};

/// Makes a policy for a capacity.
pub(crate) type Build = fn(u64, &Settings) -> Box<dyn AnyPolicy>;

/// A policy of any type. The driver is compiled for each type, so that no request costs a dynamic call.
pub(crate) trait AnyPolicy {
    fn into_engine(self: Box<Self>) -> Box<dyn Engine>;

    /// The policy in a form that an admission filter can call, if it can stand behind one.
    fn into_dyn(self: Box<Self>) -> Option<Box<dyn DynPolicy>> {
        None
    }

    #[cfg(test)]
    fn into_harness(self: Box<Self>, _capacity: u64) -> Box<dyn super::twins::Stepped> {
        panic!("a server needs a clock, which a harness lacks")
    }
}

impl<P: Policy + 'static> AnyPolicy for P {
    fn into_engine(self: Box<Self>) -> Box<dyn Engine> {
        drive(*self)
    }

    fn into_dyn(self: Box<Self>) -> Option<Box<dyn DynPolicy>> {
        Some(self)
    }

    #[cfg(test)]
    fn into_harness(self: Box<Self>, capacity: u64) -> Box<dyn super::twins::Stepped> {
        Box::new(crate::cache::policy::Harness::new(*self, capacity))
    }
}

/// A built-in policy, as [`policies`](crate::cache::policies) lists it.
#[derive(Debug)]
#[non_exhaustive]
pub struct PolicyInfo {
    /// The name that selects it.
    pub name: &'static str,
    /// Other names for it.
    pub aliases: &'static [&'static str],
    /// Which page it evicts, in a line.
    pub about: &'static str,
    /// The options that may follow the name, as `name:option=value`.
    pub options: &'static [PolicyOption],
    /// What `describe` shows.
    pub(crate) legend: &'static str,
    pub(crate) abilities: Abilities,
    pub(crate) memory: fn(&Settings) -> Memory,
    pub(crate) in_objects: Build,
    /// `None` if it refuses a capacity in bytes.
    pub(crate) in_bytes: Option<Build>,
}

impl PolicyInfo {
    /// Whether it takes a capacity in bytes.
    pub fn serves_bytes(&self) -> bool {
        self.in_bytes.is_some()
    }

    /// Whether it has the [admission options](super::admission_options) as well as its own.
    pub fn takes_admission(&self) -> bool {
        matches!(self.group(), PolicyGroup::Textbook | PolicyGroup::Research)
    }

    /// Whether it has the options [`ways` and `allocate`](super::cache_options).
    pub fn takes_ways(&self) -> bool {
        self.abilities.is_simulated && !matches!(self.group(), PolicyGroup::Server(_))
    }

    /// Where it comes from.
    pub fn group(&self) -> PolicyGroup {
        self.abilities.group
    }
}

/// Where a built-in policy comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PolicyGroup {
    /// Textbooks on operating systems.
    Textbook,
    /// Research papers.
    Research,
    /// It knows the future, and is a reference to measure others against.
    Bound,
    /// The server of this name.
    Server(&'static str),
}

/// What a policy can do. Each field is explained at the [`PolicySpec`](super::PolicySpec) method that reads it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Abilities {
    pub(crate) is_simulated: bool,
    /// The most bytes that it takes for tables whose size is fixed.
    pub(crate) table_memory: u64,
    /// Takes the place of `Memory::per_frame` for a policy that is built otherwise in bytes.
    pub(crate) per_frame_in_bytes: Option<u64>,
    pub(crate) can_remove: bool,
    pub(crate) looks_ahead: bool,
    pub(crate) always_loads: bool,
    pub(crate) group: PolicyGroup,
    pub(crate) is_optimum: bool,
    pub(crate) is_usual: bool,
    pub(crate) fast_engine: Option<FastEngine>,
    pub(crate) counter: Option<BuildCounter>,
    pub(crate) counter_serves: fn(&Settings) -> bool,
    pub(crate) sifting: Option<Sifting>,
    pub(crate) is_stack_algorithm: bool,
    pub(crate) may_refuse_writes: bool,
    pub(crate) weight_arrays: u64,
    pub(crate) removal_memory: u64,
    pub(crate) remembered_per_frame: fn(&Settings) -> Option<u64>,
    pub(crate) heeds_writes: bool,
    pub(crate) scales_down: fn(&Settings) -> bool,
    pub(crate) settable: fn(u64) -> u64,
    pub(crate) can_preload: bool,
    /// Whether it changes nothing when the page that was requested last is requested again.
    pub(crate) ignores_repeats: bool,
    pub(crate) varies_in_size: bool,
    pub(crate) in_words: Option<InWords>,
    /// Takes the place of `PolicyInfo::legend` where the capacity or the options change what a state means.
    pub(crate) other_legend: fn(u64, &Settings) -> Option<String>,
}

impl Abilities {
    pub(crate) const USUAL: Self = Self {
        is_simulated: true,
        table_memory: 0,
        per_frame_in_bytes: None,
        can_remove: true,
        looks_ahead: false,
        always_loads: true,
        group: PolicyGroup::Research,
        is_optimum: false,
        is_usual: false,
        fast_engine: None,
        counter: None,
        counter_serves: |_| true,
        sifting: None,
        is_stack_algorithm: false,
        may_refuse_writes: false,
        weight_arrays: 1,
        removal_memory: 24,
        remembered_per_frame: |_| None,
        heeds_writes: false,
        scales_down: |_| true,
        settable: |capacity| capacity,
        can_preload: false,
        ignores_repeats: false,
        varies_in_size: false,
        in_words: None,
        other_legend: |_, _| None,
    };

    /// A textbook's policy keeps no ghosts, and its exercises may start with full frames.
    pub(crate) const TEXTBOOK: Self = Self {
        group: PolicyGroup::Textbook,
        remembered_per_frame: |_| Some(1),
        can_preload: true,
        ..Self::USUAL
    };
    pub(crate) const BOUND: Self = Self { group: PolicyGroup::Bound, ..Self::USUAL };

    pub(crate) const fn of_server(name: &'static str) -> Self {
        Self { group: PolicyGroup::Server(name), always_loads: false, ..Self::USUAL }
    }

    /// Only what the policy's type promises.
    pub(crate) fn of_custom<P: Policy>() -> Self {
        Self { can_remove: P::REMOVES, looks_ahead: P::LOOKS_AHEAD, always_loads: false, ..Self::USUAL }
    }
}

/// A policy as a worksheet states it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InWords {
    pub(crate) title: &'static str,
    /// All that a student needs to get the same answer, at a capacity.
    pub(crate) rule: fn(u64, &Settings) -> String,
}

/// The most bytes that a simulation takes for each distinct key and for each resident page.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Memory {
    pub(crate) per_key: u64,
    pub(crate) per_frame: u64,
}
