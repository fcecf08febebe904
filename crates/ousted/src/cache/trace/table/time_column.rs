//! A table's column of times, and how its unit is told.

use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use crate::base::{Error, Message, Result, Setting, message, quote, unknown};
use crate::cache::trace::TraceOptions;
use crate::cache::trace::time::dates::Dates;
use crate::cache::trace::time::day_order::DayOrder;
use crate::cache::trace::time::timestamps;
use crate::cache::trace::time::timestamps::DAY;
use crate::cache::types::{Nanos, SECOND};
use crate::input::{Columns, Tally, scan};

/// From 1990 to 2100. A first time that falls here in some unit is taken to count from 1970.
const LIKELY_DATES: Range<Nanos> = 631_152_000 * SECOND..4_102_444_800 * SECOND;
/// A spreadsheet counts its days from the end of 1899.
const SERIAL_1970: Nanos = 25_569 * DAY;

/// The unit of a column of times. It parses from `d`, `s`, `ms`, `us` or `ns`.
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
    /// `d`, as in a spreadsheet's serial days
    Days,
}

impl TimeUnit {
    const FROM_1970: [Self; 4] = [Self::Seconds, Self::Milliseconds, Self::Microseconds, Self::Nanoseconds];

    pub(crate) fn nanos(self) -> Nanos {
        match self {
            Self::Days => DAY,
            Self::Seconds => SECOND,
            Self::Milliseconds => 1_000_000,
            Self::Microseconds => 1000,
            Self::Nanoseconds => 1,
        }
    }

    fn called(word: &str) -> Option<Self> {
        Some(match word.to_lowercase().as_str() {
            "d" | "days" => Self::Days,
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
        Self::called(name.trim()).ok_or_else(|| unknown("time unit", name, ["d", "s", "ms", "us", "ns"]))
    }
}

/// A column's name without its last word, if that is a unit as in `time_ms`, `timeMs` or `Time (ms)`.
pub(crate) fn split_unit(name: &str) -> (&str, Option<TimeUnit>) {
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

pub(crate) struct TimeColumn {
    pub(crate) column: usize,
    /// Whether a time that cannot be read is an error, even in a run that could do without.
    pub(crate) is_required: bool,
    /// `None` for serial days, and until the first number other than 0 settles it.
    unit: Option<Nanos>,
    has_serial_days: bool,
    may_have_serial_days: bool,
    is_unit_assumed: bool,
    dates: Dates,
    day_order: Arc<DayOrder>,
}

/// Whether the cells are all dates in a spreadsheet's serial days, which could as well be seconds since a boot.
fn look_like_serial_days(cells: &[&[u8]]) -> bool {
    let is_likely = |cell: &&[u8]| {
        timestamps::number(cell, DAY)
            .is_some_and(|time| LIKELY_DATES.contains(&time.saturating_sub(SERIAL_1970)))
    };
    cells.iter().all(is_likely) && cells.iter().any(|cell| scan::decimal(cell).is_none())
}

impl TimeColumn {
    /// `sample` has the column's first cells.
    pub(crate) fn new(
        column: usize,
        columns: &Columns,
        sample: &[&[u8]],
        options: &TraceOptions,
        is_required: bool,
    ) -> Self {
        let unit = options.time_unit.or_else(|| split_unit(columns.name(column)?).1);
        let mut dates = Dates::in_order(&options.day_order);
        for cell in sample.iter().filter(|cell| timestamps::number(cell, 1).is_none()) {
            // This may settle whether the day comes first.
            dates.parse(cell);
        }
        Self {
            column,
            is_required,
            unit: unit.filter(|&unit| unit != TimeUnit::Days).map(TimeUnit::nanos),
            has_serial_days: unit == Some(TimeUnit::Days),
            may_have_serial_days: unit.is_none() && look_like_serial_days(sample),
            is_unit_assumed: false,
            dates,
            day_order: Arc::clone(&options.day_order),
        }
    }

    pub(crate) fn fork(&self) -> Self {
        let day_order = Arc::new(self.day_order.fork());
        Self { dates: Dates::in_order(&day_order), day_order, ..*self }
    }

    /// The time of a cell that holds a whole number, if the unit is settled.
    #[inline(always)]
    pub(crate) fn of_number(&self, number: u64) -> Option<Nanos> {
        number.checked_mul(self.unit?)
    }

    #[inline]
    pub(crate) fn parse(&mut self, text: &[u8]) -> Option<Nanos> {
        match self.unit {
            Some(unit) => timestamps::number(text, unit).or_else(|| self.dates.parse(text)),
            None if self.has_serial_days => self.serial_day(text),
            None => self.dates.parse(text).or_else(|| self.settle_unit(text)),
        }
    }

    #[inline(never)]
    fn serial_day(&mut self, text: &[u8]) -> Option<Nanos> {
        let from_1970 = |time: Nanos| time.checked_sub(SERIAL_1970).unwrap_or(time);
        timestamps::number(text, DAY).map(from_1970).or_else(|| self.dates.parse(text))
    }

    #[cold]
    fn settle_unit(&mut self, text: &[u8]) -> Option<Nanos> {
        let time_in = |unit: TimeUnit| timestamps::number(text, unit.nanos());
        if self.may_have_serial_days {
            return None;
        }
        if time_in(TimeUnit::Seconds) == Some(0) {
            return Some(0);
        }
        let is_a_date = |&unit: &TimeUnit| time_in(unit).is_some_and(|time| LIKELY_DATES.contains(&time));
        let from_1970 = TimeUnit::FROM_1970.into_iter().find(is_a_date);
        let unit = from_1970.unwrap_or(TimeUnit::Seconds);
        let time = time_in(unit)?;
        self.unit = Some(unit.nanos());
        self.is_unit_assumed = from_1970.is_none();
        Some(time)
    }

    /// Why `parse` failed.
    #[cold]
    pub(crate) fn fault(&self, text: &[u8], columns: &Columns) -> Error {
        let found = format!("{} in {}", quote(text), columns.label(self.column));
        if self.may_have_serial_days {
            let (days, seconds) = (Setting::TimeUnit.to("d"), Setting::TimeUnit.to("s"));
            return Error::usage(
                format!("{found} could be a spreadsheet's serial day, or seconds"),
                message!("give ", days, " for days, or ", seconds),
            );
        }
        if self.day_order.is_open()
            && self.day_order.guessing(|| Dates::in_order(&self.day_order).parse(text)).is_some()
        {
            return Error::usage(
                format!(
                    "{found} could have the day or the month first, and no day above 12 settles the order"
                ),
                "export the dates with the year first, as in 2026-03-01 10:00:05; or, if a pipe has such a day further on, name the file instead",
            );
        }
        let cause = columns.unexpected("a time", self.column, text);
        if scan::decimal(text).is_some() || timestamps::number(text, 1).is_some() {
            let cause = message!(cause, ", which is too large unless ", Setting::TimeUnit, " is finer");
            let cure =
                " ms, us or ns if every time counts in that unit, or write a date as 2026-03-01T10:00:00Z";
            return Error::usage(cause, message!("give ", Setting::TimeUnit, cure));
        }
        Error::input(
            cause,
            "write it as a number that is not negative, or a date such as 2026-03-01T10:00:00Z",
        )
    }

    pub(crate) fn note(&self, columns: &Columns) -> Option<Message> {
        self.is_unit_assumed.then(|| {
            let assumed = format!("{} was read as seconds; ", columns.label(self.column));
            message!(assumed, Setting::TimeUnit, " gives another unit")
        })
    }
}

impl Tally for TimeColumn {
    fn learned(&self) -> u64 {
        u64::from(self.unit.is_some()) + self.day_order.learned()
    }
}
