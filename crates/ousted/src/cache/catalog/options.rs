//! The options that a policy declares, and the values chosen for them.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::base::{Error, Result, quote, unknown};
use crate::cache::types::{ByteSize, SECOND, Share, Span};

/// An option of a policy.
#[derive(Debug)]
#[non_exhaustive]
pub struct PolicyOption {
    /// The option's name.
    pub name: &'static str,
    /// Its value when none is given.
    pub default: &'static str,
    /// Every value, the default first, if the option is a choice. Otherwise empty.
    pub choices: &'static [&'static str],
    /// What it sets, in a few words.
    pub about: &'static str,
    kind: Kind,
    /// Whether it is left out of the policy's name while at its default, and is not tried as a convention. An option
    /// that a released policy gains must be so, for its name and its conventions to stay the same.
    pub(crate) is_quiet: bool,
    /// Whether a plain number is a count of requests, which a sample has fewer of.
    pub(crate) counts_requests: bool,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Choice,
    Share,
    Number { min: u64, max: u64 },
    SizeOrAuto,
    ConfigSizeOrAuto { min: u64 },
    WholeSeconds,
    SizeOrNone,
    Multiple,
    CountOrMultiple,
    CountOrAll,
    Chance,
    CountOrAuto,
    Path,
}

/// The largest percentage of an option that may pass 100%.
const MAX_PERCENT: f64 = 100_000.0;

impl PolicyOption {
    pub(crate) const SEED: Self = Self::number("seed", "0", "fixes the run");

    const fn new(kind: Kind, name: &'static str, default: &'static str, about: &'static str) -> Self {
        Self { name, default, choices: &[], about, kind, is_quiet: false, counts_requests: false }
    }

    /// One of some words, of which the first is the default.
    pub(crate) const fn choice(
        name: &'static str,
        choices: &'static [&'static str],
        about: &'static str,
    ) -> Self {
        Self { choices, ..Self::new(Kind::Choice, name, choices[0], about) }
    }

    /// A percentage.
    pub(crate) const fn share(name: &'static str, default: &'static str, about: &'static str) -> Self {
        Self::new(Kind::Share, name, default, about)
    }

    /// A whole number.
    pub(crate) const fn number(name: &'static str, default: &'static str, about: &'static str) -> Self {
        Self::number_within(name, default, 0..=u64::MAX, about)
    }

    pub(crate) const fn number_within(
        name: &'static str,
        default: &'static str,
        range: RangeInclusive<u64>,
        about: &'static str,
    ) -> Self {
        Self::new(Kind::Number { min: *range.start(), max: *range.end() }, name, default, about)
    }

    /// A number of bytes, or by default `auto`.
    pub(crate) const fn size_or_auto(name: &'static str, about: &'static str) -> Self {
        Self::new(Kind::SizeOrAuto, name, "auto", about)
    }

    /// As `size_or_auto`, where `10m` is 10 MiB.
    pub(crate) const fn config_size_or_auto(name: &'static str, min: u64, about: &'static str) -> Self {
        Self::new(Kind::ConfigSizeOrAuto { min }, name, "auto", about)
    }

    pub(crate) const fn whole_seconds(
        name: &'static str,
        default: &'static str,
        about: &'static str,
    ) -> Self {
        Self::new(Kind::WholeSeconds, name, default, about)
    }

    /// A number of bytes, or by default `none`.
    pub(crate) const fn size_or_none(name: &'static str, about: &'static str) -> Self {
        Self::new(Kind::SizeOrNone, name, "none", about)
    }

    /// A percentage that may pass 100%.
    pub(crate) const fn multiple(name: &'static str, default: &'static str, about: &'static str) -> Self {
        Self::new(Kind::Multiple, name, default, about)
    }

    /// A whole number from 1, or a percentage that may pass 100%.
    pub(crate) const fn count_or_multiple(
        name: &'static str,
        default: &'static str,
        about: &'static str,
    ) -> Self {
        Self::new(Kind::CountOrMultiple, name, default, about)
    }

    /// A whole number from 1, or by default `all`.
    pub(crate) const fn count_or_all(name: &'static str, about: &'static str) -> Self {
        Self::new(Kind::CountOrAll, name, "all", about)
    }

    /// A number from 0 to 1.
    pub(crate) const fn chance(name: &'static str, default: &'static str, about: &'static str) -> Self {
        Self::new(Kind::Chance, name, default, about)
    }

    /// A whole number from 1, or by default `auto`.
    pub(crate) const fn count_or_auto(name: &'static str, about: &'static str) -> Self {
        Self::new(Kind::CountOrAuto, name, "auto", about)
    }

    /// A file, or by default `none`.
    pub(crate) const fn path(name: &'static str, about: &'static str) -> Self {
        Self::new(Kind::Path, name, "none", about)
    }

    /// Whether a `/` is part of its value, and does not stand between several.
    pub(crate) fn is_path(&self) -> bool {
        matches!(self.kind, Kind::Path)
    }

    pub(crate) const fn samples(default: &'static str) -> Self {
        Self::number_within("samples", default, 1..=4096, "the residents drawn for each eviction")
    }

    pub(crate) const fn quiet(self) -> Self {
        Self { is_quiet: true, ..self }
    }

    pub(crate) const fn in_requests(self) -> Self {
        Self { counts_requests: true, ..self }
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Value> {
        let refusal = |wanted: &str| {
            let cause = format!("{} takes {wanted}, not {}", self.name, quote(text));
            Error::usage(cause, format!("write it as in {}={}", self.name, self.default))
        };
        match self.kind {
            Kind::Choice => {
                let mut choices = self.choices.iter().copied();
                let found = choices.find(|choice| choice.eq_ignore_ascii_case(text)).map(Value::Choice);
                let what = format!("value of {}", self.name);
                found.ok_or_else(|| unknown(&what, text, self.choices.iter().copied()))
            }
            Kind::Share => text.parse().map(Value::Share).map_err(|_| refusal("a share from 0% to 100%")),
            Kind::Number { min, max } => match text.parse() {
                Ok(number) if (min..=max).contains(&number) => Ok(Value::Number(number)),
                _ if (min, max) == (0, u64::MAX) => Err(refusal("a whole number")),
                _ if max == u64::MAX => Err(refusal(&format!("a whole number from {min}"))),
                _ => Err(refusal(&format!("a whole number from {min} to {max}"))),
            },
            Kind::SizeOrAuto | Kind::ConfigSizeOrAuto { .. } | Kind::CountOrAuto
                if text.eq_ignore_ascii_case("auto") =>
            {
                Ok(Value::Choice("auto"))
            }
            Kind::SizeOrAuto if matches!(text, "0" | "0B") => Ok(Value::Number(0)),
            Kind::SizeOrAuto => text
                .parse()
                .map(|ByteSize(bytes)| Value::Number(bytes))
                .map_err(|_| refusal("a size such as 1MiB, or auto")),
            Kind::ConfigSizeOrAuto { min } => match ByteSize::of_page(text) {
                Ok(ByteSize(bytes)) if bytes >= min => Ok(Value::Number(bytes)),
                _ => Err(refusal(&format!("a size from {}, or auto", ByteSize(min)))),
            },
            Kind::WholeSeconds => {
                (text.parse().ok().filter(|span: &Span| span.0 > 0 && span.0.is_multiple_of(SECOND)))
                    .map(Value::Span)
                    .ok_or_else(|| refusal("a time in whole seconds, with its unit"))
            }
            Kind::SizeOrNone | Kind::Path if text.eq_ignore_ascii_case("none") => Ok(Value::Choice("none")),
            Kind::SizeOrNone => text
                .parse()
                .map(|ByteSize(bytes)| Value::Number(bytes))
                .map_err(|_| refusal("a size such as 4096 or 1MiB, or none")),
            Kind::Multiple => (text.strip_suffix('%').and_then(|percent| decimal(percent, MAX_PERCENT)))
                .map(Value::Percent)
                .ok_or_else(|| refusal(&format!("a percentage from 0% to {MAX_PERCENT}%"))),
            Kind::CountOrMultiple => match text.strip_suffix('%') {
                Some(percent) => decimal(percent, MAX_PERCENT).map(Value::Percent),
                None => text.parse().ok().filter(|&count| count > 0).map(Value::Number),
            }
            .ok_or_else(|| refusal(&format!("a whole number from 1, or a percentage up to {MAX_PERCENT}%"))),
            Kind::CountOrAuto => (text.parse().ok().filter(|&count| count > 0).map(Value::Number))
                .ok_or_else(|| refusal("a whole number from 1, or auto")),
            Kind::Path if text.is_empty() => Err(refusal("the path of a file")),
            Kind::Path => Ok(Value::Path(text.into())),
            Kind::CountOrAll if text.eq_ignore_ascii_case("all") => Ok(Value::Choice("all")),
            Kind::CountOrAll => (text.parse().ok().filter(|&count| count > 0).map(Value::Number))
                .ok_or_else(|| refusal("a whole number from 1, such as 8, or all")),
            Kind::Chance => {
                decimal(text, 1.0).map(Value::Chance).ok_or_else(|| refusal("a number from 0 to 1"))
            }
        }
    }
}

/// A number from 0 to `max`.
fn decimal(text: &str, max: f64) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_sign_positive() && *number <= max)
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Choice(&'static str),
    Share(Share),
    Number(u64),
    Span(Span),
    Percent(f64),
    Chance(f64),
    Path(Arc<str>),
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Choice(choice) => choice.fmt(f),
            Self::Share(share) => share.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Span(span) => span.fmt(f),
            Self::Percent(percent) => write!(f, "{percent}%"),
            Self::Chance(chance) => chance.fmt(f),
            Self::Path(path) => path.fmt(f),
        }
    }
}

/// A value for each of a policy's options. Asking for one that it does not declare is a bug.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings(pub(crate) Vec<(&'static str, Value)>);

impl Settings {
    fn get(&self, option: &str) -> Value {
        self.value(option).clone()
    }

    pub(crate) fn path(&self, option: &str) -> Option<&str> {
        if let Value::Path(path) = self.value(option) { Some(path) } else { None }
    }

    fn value(&self, option: &str) -> &Value {
        &self.0.iter().find(|(name, _)| *name == option).expect("the policy declares the option").1
    }

    pub(crate) fn is(&self, option: &str, choice: &'static str) -> bool {
        self.get(option) == Value::Choice(choice)
    }

    /// The option's share of `whole`, rounded down, but not below 1. A plain number stands for itself.
    pub(crate) fn quota(&self, option: &str, whole: u64) -> u64 {
        let quota = match self.get(option) {
            Value::Number(count) => count,
            Value::Share(share) => share.of(whole),
            Value::Percent(percent) => {
                // In whole parts, as 29% of 100 is below 29 in floats.
                const PARTS: u128 = 1_000_000_000;
                let parts = (percent * PARTS as f64).round() as u128;
                (u128::from(whole) * parts / (100 * PARTS)).try_into().unwrap_or(u64::MAX)
            }
            _ => unreachable!("{option} is declared as a percentage"),
        };
        quota.max(1)
    }

    pub(crate) fn chance(&self, option: &str) -> f64 {
        let Value::Chance(chance) = self.get(option) else {
            unreachable!("{option} is declared as a chance")
        };
        chance
    }

    pub(crate) fn span(&self, option: &str) -> Span {
        let Value::Span(span) = self.get(option) else { unreachable!("{option} is declared as a time") };
        span
    }

    pub(crate) fn size_if_given(&self, option: &str) -> Option<u64> {
        if let Value::Number(bytes) = self.get(option) { Some(bytes) } else { None }
    }

    pub(crate) fn number(&self, option: &str) -> u64 {
        self.size_if_given(option).unwrap_or_else(|| unreachable!("{option} is declared as a number"))
    }
}
