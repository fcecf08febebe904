//! A policy with its options chosen, ready to be built at any capacity.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::info::PolicyInfo;
use super::info::{Memory, Settings, Value};
use super::registry::policies;
use crate::cache::engine::{Engine, drive};
use crate::cache::model::Unit;
use crate::cache::policy::Policy;
use crate::error::{Error, Result, quote};
use crate::words::unknown;

/// A policy and its options. It parses from `name:option=value:option=value`, and displays with every
/// option spelled out.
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
    Custom { name: String, serves_bytes: bool, build: Box<dyn Fn(u64) -> Box<dyn Engine> + Send + Sync> },
}

impl PolicySpec {
    /// A policy of your own, which `build` makes for a capacity in objects.
    ///
    /// `examples/custom_policy.rs` has a whole one.
    pub fn custom<P: Policy + 'static>(name: &str, build: impl Fn(u64) -> P + Send + Sync + 'static) -> Self {
        Self::from_builder(name, false, build)
    }

    /// As [`custom`](Self::custom), for a policy that heeds each request's weight, and so serves bytes too.
    pub fn custom_weighted<P: Policy + 'static>(
        name: &str,
        build: impl Fn(u64) -> P + Send + Sync + 'static,
    ) -> Self {
        Self::from_builder(name, true, build)
    }

    fn from_builder<P: Policy + 'static>(
        name: &str,
        serves_bytes: bool,
        build: impl Fn(u64) -> P + Send + Sync + 'static,
    ) -> Self {
        let build = Box::new(move |capacity| drive(build(capacity)));
        Self(Arc::new(Spec::Custom { name: name.into(), serves_bytes, build }))
    }

    /// The name with only the options that differ from their defaults.
    pub fn short_name(&self) -> String {
        self.spelled(|default, value| default != value)
    }

    /// Whether the policy takes a capacity in bytes.
    pub fn serves_bytes(&self) -> bool {
        match &*self.0 {
            Spec::BuiltIn(info, _) => info.serves_bytes(),
            Spec::Custom { serves_bytes, .. } => *serves_bytes,
        }
    }

    /// The registry's entry, for a built-in policy.
    pub fn info(&self) -> Option<&'static PolicyInfo> {
        match &*self.0 {
            Spec::BuiltIn(info, _) => Some(info),
            Spec::Custom { .. } => None,
        }
    }

    fn spelled(&self, is_shown: impl Fn(&str, &str) -> bool) -> String {
        match &*self.0 {
            Spec::Custom { name, .. } => name.clone(),
            Spec::BuiltIn(info, settings) => {
                let values = info
                    .options
                    .iter()
                    .zip(&settings.0)
                    .map(|(option, (_, value))| (option, value.to_string()));
                let shown = values.filter(|(option, value)| is_shown(option.default, value));
                shown
                    .fold(info.name.into(), |text, (option, value)| format!("{text}:{}={value}", option.name))
            }
        }
    }

    #[cfg(test)]
    pub(super) fn settings(&self) -> &Settings {
        let Spec::BuiltIn(_, settings) = &*self.0 else { panic!("a custom policy has no settings") };
        settings
    }

    pub(crate) fn is(&self, built_in: &str) -> bool {
        self.info().is_some_and(|info| info.name == built_in)
    }

    /// Whether one pass over a trace gives its misses at every capacity.
    pub(crate) fn has_one_pass(&self, unit: Unit) -> bool {
        self.is("lru") && unit == Unit::Objects
    }

    /// Whether its misses never rise with capacity.
    pub(crate) fn is_stack_algorithm(&self, unit: Unit) -> bool {
        unit == Unit::Objects && (self.is("lru") || self.is("opt"))
    }

    pub(crate) fn legend(&self) -> &'static str {
        self.info().map_or("", |info| info.legend)
    }

    pub(crate) fn looks_ahead(&self) -> bool {
        self.build(1, Unit::Objects).looks_ahead()
    }

    pub(crate) fn check_serves(&self, unit: Unit) -> Result<()> {
        if unit == Unit::Objects || self.serves_bytes() {
            return Ok(());
        }
        let able: Vec<&str> =
            policies().iter().filter(|info| info.serves_bytes()).map(|info| info.name).collect();
        let cause = format!(
            "{} has no meaning for a capacity in bytes, where objects differ in size",
            self.short_name()
        );
        Err(Error::usage(cause, format!("give a capacity in objects, or choose from {}", able.join(", "))))
    }

    /// The unit must have passed `check_serves`.
    pub(crate) fn build(&self, capacity: u64, unit: Unit) -> Box<dyn Engine> {
        match (&*self.0, unit) {
            (Spec::Custom { build, .. }, _) => build(capacity),
            (Spec::BuiltIn(info, settings), Unit::Objects) => (info.in_objects)(capacity, settings),
            (Spec::BuiltIn(info, settings), Unit::Bytes) => {
                info.in_bytes.expect("the unit was checked")(capacity, settings)
            }
        }
    }

    /// The most memory that one simulation should take. A custom policy's is a guess.
    pub(crate) fn memory_for(&self, capacity: u64, unit: Unit, keys: u64) -> u64 {
        let Memory { per_key, per_frame } =
            self.info().map_or(Memory { per_key: 16, per_frame: 32 }, |info| info.memory);
        let weight_and_dirty_flag = if unit == Unit::Bytes { 9 } else { 1 };
        (per_key + weight_and_dirty_flag) * keys + per_frame * capacity.min(keys)
    }

    /// The policy under every combination of its conventions, this one first.
    pub(crate) fn conventions(&self) -> Vec<Self> {
        let Spec::BuiltIn(info, settings) = &*self.0 else { return vec![self.clone()] };
        let mut all = vec![settings.clone()];
        for (index, option) in info.options.iter().enumerate() {
            let earlier = all.clone();
            for other in
                option.choices.iter().map(|&it| Value::Choice(it)).filter(|&it| it != settings.0[index].1)
            {
                all.extend(earlier.iter().cloned().map(|mut settings| {
                    settings.0[index].1 = other;
                    settings
                }));
            }
        }
        all.into_iter().map(|settings| Self(Arc::new(Spec::BuiltIn(info, settings)))).collect()
    }
}

impl FromStr for PolicySpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = text.split(':').map(str::trim);
        let name = parts.next().unwrap_or_default();
        if name.contains(['=', ',']) {
            let cure = "join a policy's options with colons, as in lfu:ties=lru:counts=keep";
            return Err(Error::usage(format!("{} is not the name of one policy", quote(name)), cure));
        }
        let names = |info: &'static PolicyInfo| info.aliases.iter().copied().chain([info.name]);
        let info = policies().iter().find(|info| names(info).any(|known| known.eq_ignore_ascii_case(name)));
        let info = info.ok_or_else(|| unknown("policy", name, policies().iter().flat_map(names)))?;

        let mut given = vec![None; info.options.len()];
        for part in parts {
            let (name, value) = part.split_once('=').unwrap_or((part, ""));
            let Some(index) =
                info.options.iter().position(|option| option.name.eq_ignore_ascii_case(name.trim()))
            else {
                return Err(unknown(
                    &format!("option of {}", info.name),
                    name,
                    info.options.iter().map(|it| it.name),
                ));
            };
            if given[index].replace(value.trim()).is_some() {
                return Err(Error::usage(
                    format!("{} sets {name} twice", quote(text)),
                    "give each option once",
                ));
            }
        }
        let values = info
            .options
            .iter()
            .zip(given)
            .map(|(option, text)| Ok((option.name, option.parse(text.unwrap_or(option.default))?)));
        Ok(Self(Arc::new(Spec::BuiltIn(info, Settings(values.collect::<Result<_>>()?)))))
    }
}

impl fmt::Display for PolicySpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelled(|_, _| true))
    }
}

impl fmt::Debug for PolicySpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
