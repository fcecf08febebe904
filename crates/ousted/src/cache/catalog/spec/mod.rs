//! A policy with its options chosen, ready to be built at any capacity.

mod build;
mod custom;
mod scaling;
mod sets;
mod text;
mod words;

use std::sync::Arc;

pub use sets::cache_options;

use super::admission::Admission;
use super::counters::Sifting;
use super::info::{Abilities, AnyPolicy, PolicyGroup, PolicyInfo};
use super::options::{Settings, Value};
use crate::cache::engine::{Enter, FastEngine};
use crate::cache::types::Unit;

/// A policy and its options. It parses from `name:option=value:option=value`, and displays with its
/// options spelled out. A few, such as `rules` of `lirs`, are shown only when not at their default.
///
/// ```
/// let policy: ousted::cache::PolicySpec = "LFU:ties=lru".parse()?;
/// assert_eq!(policy.to_string(), "lfu:ties=lru:counts=reset");
/// assert_eq!(policy.short_name(), "lfu:ties=lru");
/// # Ok::<(), ousted::Error>(())
/// ```
#[derive(Clone)]
pub struct PolicySpec(Arc<Spec>);

enum Spec {
    BuiltIn(&'static PolicyInfo, Settings),
    Custom {
        name: String,
        serves_bytes: bool,
        abilities: Abilities,
        build: Box<BuildCustom>,
        enter: Option<Enter>,
    },
}

type BuildCustom = dyn Fn(u64) -> Box<dyn AnyPolicy> + Send + Sync;

impl PolicySpec {
    /// Whether the policy takes a capacity in bytes.
    pub fn serves_bytes(&self) -> bool {
        match &*self.0 {
            Spec::BuiltIn(info, _) => {
                info.serves_bytes() && self.share_of_requests().is_none() && self.ways().is_none()
            }
            Spec::Custom { serves_bytes, .. } => *serves_bytes,
        }
    }

    /// An option that counts requests, and is set to a share of the capacity. A share of bytes is no such count.
    pub(crate) fn share_of_requests(&self) -> Option<&'static str> {
        let (info, settings) = self.built_in()?;
        let mut options = info.options.iter().zip(&settings.0);
        let is_share = |value: &Value| !matches!(value, Value::Number(_));
        options
            .find(|(option, (_, value))| option.counts_requests && is_share(value))
            .map(|(option, _)| option.name)
    }

    /// The registry's entry, for a built-in policy.
    pub fn info(&self) -> Option<&'static PolicyInfo> {
        self.built_in().map(|(info, _)| info)
    }

    pub(crate) fn built_in(&self) -> Option<(&'static PolicyInfo, &Settings)> {
        if let Spec::BuiltIn(info, settings) = &*self.0 { Some((info, settings)) } else { None }
    }

    pub(crate) fn of(info: &'static PolicyInfo, settings: Settings) -> Self {
        Self(Arc::new(Spec::BuiltIn(info, settings)))
    }

    #[cfg(test)]
    pub(super) fn settings(&self) -> &Settings {
        self.built_in().expect("a custom policy has no settings").1
    }

    fn abilities(&self) -> Abilities {
        match &*self.0 {
            Spec::BuiltIn(info, _) => info.abilities,
            Spec::Custom { abilities, .. } => *abilities,
        }
    }

    fn filter(&self) -> Option<Admission> {
        let Spec::BuiltIn(info, settings) = &*self.0 else { return None };
        if info.takes_admission() { Admission::new(settings) } else { None }
    }

    /// Whether it may turn away an object that fits. `allocate=no` does that to writes.
    pub(crate) fn has_admission_filter(&self) -> bool {
        self.filter().is_some() || !self.allocates()
    }

    /// Whether nothing stands between the trace and the policy, so that all that its entry promises holds.
    fn is_bare(&self) -> bool {
        !self.has_admission_filter() && !self.needs_sets()
    }

    /// Whether a cache runs it. If not, it is a count of misses worked out from the whole trace.
    pub(crate) fn is_simulated(&self) -> bool {
        self.abilities().is_simulated
    }

    /// Whether it can forget an object that was deleted or has expired, which the kv model needs.
    pub fn can_remove(&self) -> bool {
        self.abilities().can_remove
    }

    /// Whether it needs to know when each key is requested next.
    pub fn looks_ahead(&self) -> bool {
        self.abilities().looks_ahead
    }

    /// Whether it is a reference to measure others against, such as `opt`, which no real cache can run.
    pub fn is_bound(&self) -> bool {
        self.abilities().group == PolicyGroup::Bound || self.is_optimum()
    }

    /// Whether, with a capacity in objects, it is known to keep every page that misses. Only then can it
    /// never beat `opt`.
    pub fn always_loads(&self) -> bool {
        self.abilities().always_loads && self.is_bare()
    }

    /// Whether it is `opt`, which no policy beats in objects, or its like for a prefix cache.
    pub fn is_optimum(&self) -> bool {
        self.abilities().is_optimum && self.is_bare()
    }

    /// Whether it is what most caches of its kind run today.
    pub(crate) fn is_usual(&self) -> bool {
        self.abilities().is_usual && self.is_bare()
    }

    /// Whether it is a model of a whole server.
    pub(crate) fn is_server(&self) -> bool {
        matches!(self.abilities().group, PolicyGroup::Server(_))
    }

    /// Whether it can leave its server with nothing that it may evict.
    pub(crate) fn may_refuse_writes(&self) -> bool {
        self.abilities().may_refuse_writes
    }

    /// The engine that gives its counts under the page model more quickly than the policy does.
    pub(crate) fn fast_engine(&self, unit: Unit) -> Option<FastEngine> {
        let engine = self.abilities().fast_engine.or(self.has_counter().then_some(FastEngine::Counter));
        engine.filter(|_| unit == Unit::Objects && self.is_bare())
    }

    /// It may have another fast engine too, which is then preferred.
    pub(crate) fn has_counter(&self) -> bool {
        let Abilities { counter, counter_serves, .. } = self.abilities();
        counter.is_some() && self.built_in().is_some_and(|(_, settings)| counter_serves(settings))
    }

    pub(crate) fn sifting(&self) -> Option<Sifting> {
        self.abilities().sifting
    }

    /// Whether its misses never rise with capacity.
    pub(crate) fn is_stack_algorithm(&self, unit: Unit) -> bool {
        unit == Unit::Objects && self.abilities().is_stack_algorithm && self.is_bare()
    }

    /// What the state beside each page of an explanation means.
    pub(crate) fn legend(&self, capacity: u64) -> String {
        let Spec::BuiltIn(info, settings) = &*self.0 else { return String::new() };
        (info.abilities.other_legend)(capacity, settings).unwrap_or_else(|| info.legend.into())
    }

    /// Whether a write can change which page it evicts.
    pub(crate) fn heeds_writes(&self) -> bool {
        self.abilities().heeds_writes || !self.allocates()
    }

    /// Whether it can start with pages already in its frames.
    pub(crate) fn can_preload(&self) -> bool {
        self.abilities().can_preload && self.is_bare()
    }

    /// The policy under every combination of its conventions, this one first.
    pub(crate) fn conventions(&self) -> Vec<Self> {
        let Spec::BuiltIn(info, settings) = &*self.0 else { return vec![self.clone()] };
        let mut all = vec![settings.clone()];
        for (index, option) in info.options.iter().enumerate().filter(|(_, it)| !it.is_quiet) {
            let earlier = all.clone();
            for other in
                option.choices.iter().map(|&it| Value::Choice(it)).filter(|it| *it != settings.0[index].1)
            {
                all.extend(earlier.iter().cloned().map(|mut settings| {
                    settings.0[index].1 = other.clone();
                    settings
                }));
            }
        }
        all.into_iter().map(|settings| Self::of(info, settings)).collect()
    }
}
