//! A table's column of times, and how its unit is told.

use std::ops::Range;
use std::str::FromStr;

use super::timestamps::{self, Dates};
use crate::cache::model::{Nanos, SECOND};
use crate::error::{Error, Result};
use crate::input::{Columns, scan};
use crate::message::{Message, message, setting};
use crate::words::unknown;

/// From 1990 to 2100. A first time that falls here in some unit is taken to count from 1970.
const LIKELY_DATES: Range<Nanos> = 631_152_000 * SECOND..4_102_444_800 * SECOND;

/// The unit of a column of times. It parses from `s`, `ms`, `us` or `ns`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeUnit {
    /// `s`
    Seconds,
    /// `ms`
    Milliseconds,
    /// `us`
    Microseconds,
    /// `ns`
    Nanoseconds,
}

impl TimeUnit {
    const ALL: [Self; 4] = [Self::Seconds, Self::Milliseconds, Self::Microseconds, Self::Nanoseconds];

    pub(super) fn nanos(self) -> Nanos {
        match self {
            Self::Seconds => SECOND,
            Self::Milliseconds => 1_000_000,
            Self::Microseconds => 1000,
            Self::Nanoseconds => 1,
        }
    }

    fn called(word: &str) -> Option<Self> {
        Some(match word.to_lowercase().as_str() {
            "s" | "sec" | "secs" | "seconds" => Self::Seconds,
            "ms" | "msec" | "msecs" | "millis" | "milliseconds" => Self::Milliseconds,
            "us" | "µs" | "μs" | "usec" | "usecs" | "micros" | "microseconds" => Self::Microseconds,
            "ns" | "nsec" | "nsecs" | "nanos" | "nanoseconds" => Self::Nanoseconds,
            _ => return None,
        })
    }
}

impl FromStr for TimeUnit {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::called(name.trim()).ok_or_else(|| unknown("time unit", name, ["s", "ms", "us", "ns"]))
    }
}

/// A column's name without its last word, if that is a unit as in `time_ms`, `timeMs` or `Time (ms)`.
pub(super) fn split_unit(name: &str) -> (&str, Option<TimeUnit>) {
    let words = name.trim_end_matches(|letter: char| !letter.is_alphanumeric());
    let after_a_mark = words.trim_end_matches(char::is_alphanumeric).len();
    let at_a_capital =
        words.rfind(char::is_uppercase).filter(|&at| words[..at].ends_with(char::is_lowercase));
    let (stem, last_word) = words.split_at(at_a_capital.unwrap_or(0).max(after_a_mark));
    // nginx's `msec` is in seconds, with the milliseconds as a fraction.
    match TimeUnit::called(last_word).filter(|_| name != "msec") {
        Some(unit) => (stem, Some(unit)),
        None => (name, None),
    }
}

pub(super) struct TimeColumn {
    pub(super) column: usize,
    /// Whether a time that cannot be read is an error, even in a run that could do without.
    pub(super) is_required: bool,
    /// `None` until the first number other than 0 settles it.
    unit: Option<Nanos>,
    is_unit_assumed: bool,
    dates: Dates,
}

impl TimeColumn {
    pub(super) fn new(column: usize, columns: &Columns, unit: Option<TimeUnit>, is_required: bool) -> Self {
        let unit = unit.or_else(|| split_unit(columns.name(column)?).1).map(TimeUnit::nanos);
        Self { column, is_required, unit, is_unit_assumed: false, dates: Dates::default() }
    }

    /// The time of a cell that holds a whole number, if the unit is settled.
    #[inline(always)]
    pub(super) fn of_number(&self, number: u64) -> Option<Nanos> {
        number.checked_mul(self.unit?)
    }

    #[inline]
    pub(super) fn parse(&mut self, text: &[u8]) -> Option<Nanos> {
        match self.unit {
            Some(unit) => timestamps::number(text, unit).or_else(|| self.dates.parse(text)),
            None => self.dates.parse(text).or_else(|| self.settle_unit(text)),
        }
    }

    #[cold]
    fn settle_unit(&mut self, text: &[u8]) -> Option<Nanos> {
        let time_in = |unit: TimeUnit| timestamps::number(text, unit.nanos());
        if time_in(TimeUnit::Seconds) == Some(0) {
            return Some(0);
        }
        let is_a_date = |&unit: &TimeUnit| time_in(unit).is_some_and(|time| LIKELY_DATES.contains(&time));
        let from_1970 = TimeUnit::ALL.into_iter().find(is_a_date);
        let unit = from_1970.unwrap_or(TimeUnit::Seconds);
        let time = time_in(unit)?;
        self.unit = Some(unit.nanos());
        self.is_unit_assumed = from_1970.is_none();
        Some(time)
    }

    /// Why `parse` failed.
    #[cold]
    pub(super) fn fault(&self, text: &[u8], columns: &Columns) -> Error {
        let cause = columns.unexpected("a time", self.column, text);
        if scan::decimal(text).is_some() || timestamps::number(text, 1).is_some() {
            let cause = message!(cause, ", which is too large unless ", setting("time_unit"), " is finer");
            let cure =
                " ms, us or ns if every time counts in that unit, or write a date as 2026-03-01T10:00:00Z";
            return Error::usage(cause, message!("give ", setting("time_unit"), cure));
        }
        Error::input(
            cause,
            "write it as a number that is not negative, or a date such as 2026-03-01T10:00:00Z",
        )
    }

    pub(super) fn note(&self, columns: &Columns) -> Option<Message> {
        self.is_unit_assumed.then(|| {
            let assumed = format!("{} was read as seconds; ", columns.label(self.column));
            message!(assumed, setting("time_unit"), " gives another unit")
        })
    }
}
