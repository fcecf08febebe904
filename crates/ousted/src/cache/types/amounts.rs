//! Shares and warm-ups, as people write them.

use std::fmt;
use std::str::FromStr;

use super::time::Span;
use crate::base::decimal::Decimal;
use crate::base::{Error, Result, quote};

/// A percentage from 0% to 100%, held exactly to ten decimal places. It parses from `12.5%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Share(u64);

impl Share {
    pub(crate) const ZERO: Self = Self(0);
    const PERCENT: u64 = 10_000_000_000;
    const WHOLE: u64 = 100 * Self::PERCENT;

    /// The share as a number from 0 to 1.
    pub fn ratio(self) -> f64 {
        self.0 as f64 / Self::WHOLE as f64
    }

    /// Rounded down.
    pub(crate) fn of(self, whole: u64) -> u64 {
        (u128::from(whole) * u128::from(self.0) / u128::from(Self::WHOLE)) as u64
    }

    pub(crate) fn complement(self) -> Self {
        Self(Self::WHOLE - self.0)
    }
}

impl FromStr for Share {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let percent = Decimal::with_unit(text).filter(|&(_, unit)| unit == "%");
        match percent.and_then(|(number, _)| number.times_exactly(Self::PERCENT)) {
            Some(parts) if parts <= Self::WHOLE => Ok(Self(parts)),
            _ => Err(Error::usage(
                format!("{} is not a share from 0% to 100%", quote(text)),
                "write it as in 10% or 99.5%",
            )),
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = format!("{}.{:010}", self.0 / Self::PERCENT, self.0 % Self::PERCENT);
        write!(f, "{}%", digits.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// The requests at the start of a trace that fill the cache and are not counted. It parses from a count
/// (`1000`, `1k`, `2M`), a share (`10%`) or a time (`10m`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warmup {
    /// A number of requests.
    Requests(u64),
    /// A share of the requests, rounded down.
    Share(Share),
    /// The requests within this time of the first.
    Time(Span),
}

impl FromStr for Warmup {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let count = Decimal::with_unit(text).and_then(|(number, unit)| match unit {
            "" => number.times_exactly(1),
            "k" | "K" => number.times_exactly(1000),
            "M" => number.times_exactly(1_000_000),
            "G" => number.times_exactly(1_000_000_000),
            _ => None,
        });
        match count {
            Some(requests) => Ok(Self::Requests(requests)),
            _ if text.contains('%') => text.parse().map(Self::Share),
            _ => text.parse().map(Self::Time).map_err(|error| {
                error.or_else("give a number of requests, such as 1000, 1k or 2M, or a share")
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_are_exact_where_floats_are_not() {
        assert_eq!("29%".parse::<Share>().unwrap().of(100), 29);
        assert_eq!(
            ["0%", "100%", "12.50%"].map(|it| it.parse::<Share>().unwrap().to_string()),
            ["0%", "100%", "12.5%"]
        );
    }

    #[test]
    fn a_warm_up_in_thousands_is_a_count_and_one_in_minutes_a_time() {
        let counts = ["1000", "1k", "1.5K", "2M"].map(|it| it.parse::<Warmup>().unwrap());
        assert_eq!(counts, [1000, 1000, 1500, 2_000_000].map(Warmup::Requests));
        assert_eq!("2m".parse::<Warmup>().unwrap(), Warmup::Time("120s".parse().unwrap()));
        assert!(["1.5", "1.0005k", "1kb"].iter().all(|it| it.parse::<Warmup>().is_err()));
    }
}
