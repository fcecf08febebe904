//! A policy's entry in the registry.

use crate::cache::engine::Engine;
use crate::cache::model::Share;
use crate::error::{Error, Result, quote};
use crate::words::unknown;

pub(super) type Build = fn(u64, &Settings) -> Box<dyn Engine>;

/// A built-in policy, as [`policies`](super::policies) lists it.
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
    pub(super) legend: &'static str,
    pub(super) memory: Memory,
    pub(super) in_objects: Build,
    pub(super) in_bytes: Option<Build>,
}

impl PolicyInfo {
    /// Whether it takes a capacity in bytes.
    pub fn serves_bytes(&self) -> bool {
        self.in_bytes.is_some()
    }
}

/// The most bytes that a simulation takes for each distinct key and for each resident page.
#[derive(Clone, Copy, Debug)]
pub(super) struct Memory {
    pub(super) per_key: u64,
    pub(super) per_frame: u64,
}

/// An option of a policy.
#[derive(Debug)]
#[non_exhaustive]
pub struct PolicyOption {
    /// The option's name.
    pub name: &'static str,
    /// Its value when none is given.
    pub default: &'static str,
    /// Every value, the default first, if the option is a choice between conventions. Otherwise empty.
    pub choices: &'static [&'static str],
    /// What it sets, in a few words.
    pub about: &'static str,
}

impl PolicyOption {
    pub(super) const fn choice(
        name: &'static str,
        choices: &'static [&'static str],
        about: &'static str,
    ) -> Self {
        Self { name, default: choices[0], choices, about }
    }

    /// A share if the default ends in `%`, and otherwise a whole number.
    pub(super) const fn amount(name: &'static str, default: &'static str, about: &'static str) -> Self {
        Self { name, default, choices: &[], about }
    }

    pub(super) fn parse(&self, text: &str) -> Result<Value> {
        if !self.choices.is_empty() {
            let found = self.choices.iter().find(|choice| choice.eq_ignore_ascii_case(text));
            let what = format!("value of {}", self.name);
            return found
                .map(|&choice| Value::Choice(choice))
                .ok_or_else(|| unknown(&what, text, self.choices.iter().copied()));
        }
        let (value, wanted) = match self.default.ends_with('%') {
            true => (text.parse().ok().map(Value::Share), "a share from 0% to 100%"),
            false => (text.parse().ok().map(Value::Number), "a whole number"),
        };
        let cure = || format!("write it as in {}={}", self.name, self.default);
        value
            .ok_or_else(|| Error::usage(format!("{} takes {wanted}, not {}", self.name, quote(text)), cure()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Choice(&'static str),
    Share(Share),
    Number(u64),
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Choice(choice) => choice.fmt(f),
            Self::Share(share) => share.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

/// A value for each of a policy's options. Asking for one that it does not declare is a bug.
#[derive(Clone, Debug, Default)]
pub(super) struct Settings(pub(super) Vec<(&'static str, Value)>);

impl Settings {
    fn get(&self, option: &str) -> Value {
        self.0.iter().find(|(name, _)| *name == option).expect("the policy declares the option").1
    }

    pub(super) fn is(&self, option: &str, choice: &'static str) -> bool {
        self.get(option) == Value::Choice(choice)
    }

    /// The option's share of `whole`, rounded down, but not below 1.
    pub(super) fn quota(&self, option: &str, whole: u64) -> u64 {
        let Value::Share(share) = self.get(option) else { unreachable!("{option} is declared as a share") };
        share.of(whole).max(1)
    }

    pub(super) fn number(&self, option: &str) -> u64 {
        let Value::Number(number) = self.get(option) else {
            unreachable!("{option} is declared as a number")
        };
        number
    }
}
