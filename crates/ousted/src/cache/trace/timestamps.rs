//! Reading the times in a trace: numbers in some unit, and dates.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::fmt::{rfc2822, strtime};
use jiff::tz::Offset;

use crate::cache::model::{Nanos, SECOND};
use crate::input::scan;

/// A number of `unit`s such as `12`, `0.25`, `0,25` or `1.5e-3`, exact down to a nanosecond.
///
/// `unit` is a power of ten.
#[inline(always)]
pub(super) fn number(text: &[u8], unit: Nanos) -> Option<Nanos> {
    match scan::decimal(text) {
        Some(whole) => whole.checked_mul(unit),
        None => fractional(text, unit.ilog10()).or_else(|| scientific(text, unit.ilog10())),
    }
}

/// A number that may have a fraction, times 10 to the power of `places`, rounded down.
#[inline]
fn fractional(text: &[u8], places: u32) -> Option<u64> {
    let (whole, fraction) = match text.iter().position(|byte| matches!(byte, b'.' | b',')) {
        Some(point) => (&text[..point], &text[point + 1..]),
        None => (text, &[][..]),
    };
    let whole = if whole.is_empty() && !fraction.is_empty() { 0 } else { scan::decimal(whole)? };
    whole.checked_mul(10u64.checked_pow(places)?)?.checked_add(first_digits(fraction, places)?)
}

/// The first `places` digits of a fraction as a whole number: `25` to three places is 250.
#[inline]
fn first_digits(fraction: &[u8], places: u32) -> Option<u64> {
    let (kept, dropped) = fraction.split_at(fraction.len().min(places as usize));
    let value = if kept.is_empty() { 0 } else { scan::decimal(kept)? };
    dropped.iter().all(u8::is_ascii_digit).then(|| value * 10u64.pow(places - kept.len() as u32))
}

#[cold]
fn scientific(text: &[u8], places: u32) -> Option<u64> {
    let (digits, exponent) = str::from_utf8(text).ok()?.split_once(['e', 'E'])?;
    let places = i64::from(places) + i64::from(exponent.parse::<i8>().ok()?);
    let value = fractional(digits.as_bytes(), places.max(0) as u32)?;
    Some(value.checked_div(10u64.saturating_pow((-places).max(0) as u32)).unwrap_or(0))
}

/// Reads dates, and remembers the last one's day, so that the calendar is consulted once a day.
#[derive(Default)]
pub(super) struct Dates {
    day: Vec<u8>,
    zone: Vec<u8>,
    /// When that day starts in that zone, in seconds from 1970.
    midnight: i64,
}

impl Dates {
    /// A date from 1970 on, as in `2026-03-01T10:00:00.25+01:00`, `2026/03/01 10:00:00`,
    /// `10/Oct/2000:13:55:36 -0700` or `Sun, 01 Mar 2026 10:00:00 GMT`. With no zone it is in UTC.
    #[inline]
    pub(super) fn parse(&mut self, text: &[u8]) -> Option<Nanos> {
        let text = text.strip_prefix(b"[").and_then(|text| text.strip_suffix(b"]")).unwrap_or(text);
        self.day_and_time(text).or_else(|| other_date(text))
    }

    #[inline]
    fn day_and_time(&mut self, text: &[u8]) -> Option<Nanos> {
        let day_len = if text.get(2) == Some(&b'/') { "10/Oct/2000".len() } else { "2026-03-01".len() };
        let (day, rest) = text.split_at_checked(day_len)?;
        let [b'T' | b't' | b' ' | b':', h1, h2, b':', m1, m2, b':', s1, s2, ref rest @ ..] = *rest else {
            return None;
        };
        // A minute with a leap second has 61.
        let seconds = two_digits(h1, h2, 23)? * 3600 + two_digits(m1, m2, 59)? * 60 + two_digits(s1, s2, 60)?;
        let (fraction, zone) = match rest {
            [b'.' | b',', rest @ ..] => {
                rest.split_at(rest.iter().take_while(|it| it.is_ascii_digit()).count())
            }
            _ => (&[][..], rest),
        };
        if day != self.day || zone != self.zone {
            *self = Self { midnight: midnight(day, zone)?, day: day.into(), zone: zone.into() };
        }
        let seconds = u64::try_from(self.midnight + seconds).ok()?;
        seconds.checked_mul(SECOND)?.checked_add(first_digits(fraction, SECOND.ilog10())?)
    }
}

#[inline(always)]
fn two_digits(tens: u8, ones: u8, max: u8) -> Option<i64> {
    let value =
        (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| (tens - b'0') * 10 + (ones - b'0'))?;
    (value <= max).then_some(value.into())
}

#[cold]
fn midnight(day: &[u8], zone: &[u8]) -> Option<i64> {
    let date = ["%Y-%m-%d", "%d/%b/%Y", "%Y/%m/%d"].iter().find_map(|form| Date::strptime(form, day).ok())?;
    let offset = match zone.trim_ascii() {
        b"" | b"Z" | b"z" | b"UTC" | b"GMT" => Offset::UTC,
        // Go writes the zone's name after its offset.
        zone => {
            let zone = scan::words(zone).next()?;
            ["%z", "%:z", "%:::z"].iter().find_map(|form| strtime::parse(form, zone).ok()?.offset())?
        }
    };
    Some(offset.to_timestamp(date.into()).ok()?.as_second())
}

/// The rarer forms of ISO 8601, such as one with no seconds, and the dates of HTTP and mail.
#[cold]
fn other_date(text: &[u8]) -> Option<Nanos> {
    // `20260301` is a date to ISO 8601, and a number to anyone else.
    let text = str::from_utf8(text).ok().filter(|text| text.contains(['-', ':', 'T']))?;
    let in_utc = || Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    let as_in_mail = || rfc2822::DateTimeParser::new().parse_timestamp(text).ok();
    let time = text.parse::<Timestamp>().ok().or_else(in_utc).or_else(as_in_mail)?;
    time.as_nanosecond().try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn numbers_are_exact_in_every_unit() {
        let cases = [
            ("12", SECOND, 12 * SECOND),
            ("1700000000.123456789", SECOND, 1_700_000_000_123_456_789),
            ("0.30000000000000004", SECOND, 300_000_000),
            (".5", 1_000_000, 500_000),
            ("2,5", 1000, 2500),
            ("7.9", 1, 7),
            ("1.5e-3", SECOND, 1_500_000),
            ("1.7E+09", SECOND, 1_700_000_000 * SECOND),
            ("250e-2", 1, 2),
        ];
        for (text, unit, nanos) in cases {
            assert_eq!(number(text.as_bytes(), unit), Some(nanos), "{text}");
        }
        for text in ["", ".", "-1", "1.2.3", "1.5s", "e5", "1e99", "18446744074", "NaN"] {
            assert_eq!(number(text.as_bytes(), SECOND), None, "{text}");
        }
    }

    #[test]
    fn one_moment_reads_the_same_in_every_form() {
        let mut dates = Dates::default();
        for text in [
            "2000-10-10T20:55:00Z",
            "2000-10-10 20:55:00.000",
            "2000-10-11T02:25:00+05:30",
            "2000-10-10 22:55:00+02",
            "2000-10-10 22:55:00 +0200 CEST",
            "2000/10/10 20:55:00 UTC",
            "10/Oct/2000:13:55:00 -0700",
            "[10/Oct/2000:13:55:00 -0700]",
            "2000-10-10 20:55",
            "20001010T205500Z",
            "Tue, 10 Oct 2000 20:55:00 GMT",
        ] {
            assert_eq!(dates.parse(text.as_bytes()), Some(971_211_300 * SECOND), "{text}");
        }
        for text in [
            "",
            "20001010",
            "2000-02-30T00:00:00Z",
            "2000-10-10T24:00:00Z",
            "2000-10-10 08:55:00 PM",
            "10/10/2000 20:55:00",
            "1969-12-31T23:59:59Z",
        ] {
            assert_eq!(dates.parse(text.as_bytes()), None, "{text}");
        }
    }

    #[test]
    fn remembering_the_day_changes_no_answer() {
        let (mut rng, mut dates) = (Rng::new(6), Dates::default());
        let mut nanos = 1_700_000_000 * SECOND;
        for _ in 0..2000 {
            nanos += rng.below(20_000 * SECOND);
            let offset = Offset::constant([0, 0, 0, -7, 9][rng.below(5) as usize]);
            let text =
                Timestamp::from_nanosecond(nanos.into()).unwrap().display_with_offset(offset).to_string();
            assert_eq!(dates.parse(text.as_bytes()), Some(nanos), "{text}");
        }
    }
}
