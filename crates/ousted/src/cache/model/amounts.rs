//! Shares, byte sizes and warm-ups, as people write them.

use std::fmt;
use std::str::FromStr;

use super::time::Span;
use crate::error::{Error, Result, quote};

/// `text`, a decimal number, times `factor`: rounded down, and whether that lost nothing.
pub(super) fn scaled(text: &str, factor: u64) -> Option<(u64, bool)> {
    let text = text.trim().replace('_', "");
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let digits = format!("{whole}{fraction}");
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(())?;
    let product = digits.parse::<u128>().ok()?.checked_mul(factor.into())?;
    let divisor = 10u128.checked_pow(fraction.len().try_into().ok()?)?;
    Some(((product / divisor).try_into().ok()?, product % divisor == 0))
}

/// A percentage from 0% to 100%, held exactly to ten decimal places. It parses from `12.5%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Share(u64);

impl Share {
    pub(super) const ZERO: Self = Self(0);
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
        match text.trim().strip_suffix('%').and_then(|number| scaled(number, Self::PERCENT)) {
            Some((parts, true)) if parts <= Self::WHOLE => Ok(Self(parts)),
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

/// A number of bytes. It parses from `4096`, `4096B`, `64MiB` or `1.5GB`, and refuses `4K`, which could
/// mean two things. It displays in binary units, rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ByteSize(pub u64);

const PREFIXES: [char; 6] = ['K', 'M', 'G', 'T', 'P', 'E'];

/// Splits `64MiB` into its number and its unit, in capitals.
pub(super) fn number_and_unit(text: &str) -> (&str, String) {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    (number.trim(), unit.trim().to_ascii_uppercase())
}

impl FromStr for ByteSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (number, unit) = number_and_unit(text);
        let power = PREFIXES.iter().position(|&prefix| unit.starts_with(prefix)).map_or(0, |index| index + 1);
        let bytes = match (power, &unit[power.min(1)..]) {
            (0, "" | "B") => scaled(number, 1).filter(|&(_, is_whole)| is_whole),
            (1.., "B") => scaled(number, 1000u64.pow(power as u32)),
            (1.., "IB" | "I") => scaled(number, 1024u64.pow(power as u32)),
            (1.., "") if scaled(number, 1).is_some() => {
                let cure = format!(
                    "write {number}{unit}iB for powers of 1024, or {number}{unit}B for powers of 1000"
                );
                return Err(Error::usage(format!("{} could mean two things", quote(text)), cure));
            }
            _ => None,
        };
        let cause = || format!("{} is not a size from 1 byte to 16 EiB", quote(text));
        let bytes = bytes.map(|(bytes, _)| bytes).filter(|&bytes| bytes > 0);
        bytes.map(Self).ok_or_else(|| Error::usage(cause(), "write it as in 4096B, 64MiB or 1GB"))
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = self.0.max(1).ilog(1024);
        if power == 0 {
            return write!(f, "{} B", self.0);
        }
        let value = self.0 as f64 / 1024f64.powi(power as i32);
        let digits = format!("{value:.*}", if value < 10.0 { 2 } else { 1 });
        write!(f, "{} {}iB", digits.trim_end_matches('0').trim_end_matches('.'), PREFIXES[power as usize - 1])
    }
}

/// The requests at the start of a trace that fill the cache and are not counted. It parses from `1000`, `10%` or `10m`.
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
        match scaled(text, 1) {
            Some((requests, true)) => Ok(Self::Requests(requests)),
            _ if text.contains('%') => text.parse().map(Self::Share),
            _ => text
                .parse()
                .map(Self::Time)
                .map_err(|error| error.or_else("give a number of requests or a share")),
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
    fn sizes_display_in_binary_units() {
        assert_eq!(
            [0, 1023, 4096, 1536, 100 << 20].map(|it| ByteSize(it).to_string()),
            ["0 B", "1023 B", "4 KiB", "1.5 KiB", "100 MiB"]
        );
    }
}
