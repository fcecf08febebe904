//! Reading a time that is a date, as servers, spreadsheets and log viewers write it.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::fmt::{rfc2822, strtime};
use jiff::tz::Offset;

use super::day_order::DayOrder;
use super::timestamps::first_digits;
use crate::cache::types::{Nanos, SECOND};
use crate::input::scan;

/// The ways to write a day that can be read in only one. Dots are used only where the day comes first.
const DAY_FORMS: [&str; 13] = [
    "%Y-%m-%d",
    "%d/%b/%Y",
    "%Y/%m/%d",
    "%d.%m.%Y",
    "%Y.%m.%d",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%a, %d %b %Y",
];

/// Reads dates, and remembers the last one's day, so that the calendar is consulted once a day.
#[derive(Clone, Default)]
pub(crate) struct Dates {
    /// Without one, a day such as `3/14/2026` is not read.
    order: Option<Arc<DayOrder>>,
    day: Vec<u8>,
    zone: Vec<u8>,
    /// When that day starts in that zone, in seconds from 1970.
    midnight: i64,
}

/// A date, split around its time of day.
struct Parts<'a> {
    day: &'a [u8],
    seconds: i64,
    fraction: &'a [u8],
    zone: &'a [u8],
}

impl Dates {
    pub(crate) fn in_order(order: &Arc<DayOrder>) -> Self {
        Self { order: Some(Arc::clone(order)), ..Self::default() }
    }

    /// A date from 1970 on, as in `2026-03-01T10:00:00.25+01:00`, `10/Oct/2000:13:55:36 -0700`,
    /// `Mar 1, 2026 @ 10:00:00.000` or `3/14/2026 1:05 PM`. With no zone it is in UTC.
    #[inline]
    pub(crate) fn parse(&mut self, text: &[u8]) -> Option<Nanos> {
        let text = text.strip_prefix(b"[").and_then(|text| text.strip_suffix(b"]")).unwrap_or(text);
        fixed_parts(text).and_then(|parts| self.time(parts)).or_else(|| self.parse_slowly(text))
    }

    #[inline(never)]
    fn parse_slowly(&mut self, text: &[u8]) -> Option<Nanos> {
        loose_parts(text).and_then(|parts| self.time(parts)).or_else(|| other_date(text))
    }

    #[inline(always)]
    fn time(&mut self, Parts { day, seconds, fraction, zone }: Parts<'_>) -> Option<Nanos> {
        if day != self.day || zone != self.zone {
            self.midnight = self.midnight(day, zone)?;
            (self.day, self.zone) = (day.into(), zone.into());
        }
        let seconds = u64::try_from(self.midnight + seconds).ok()?;
        seconds.checked_mul(SECOND)?.checked_add(first_digits(fraction, SECOND.ilog10())?)
    }

    #[cold]
    fn midnight(&self, day: &[u8], zone: &[u8]) -> Option<i64> {
        let offset = match zone.trim_ascii() {
            b"" | b"Z" | b"z" | b"UTC" | b"GMT" => Offset::UTC,
            // Go writes the zone's name after its offset.
            zone => {
                let zone = scan::words(zone).next()?;
                ["%z", "%:z", "%:::z"].iter().find_map(|form| strtime::parse(form, zone).ok()?.offset())?
            }
        };
        let read = |form| Date::strptime(form, day).ok().filter(|date| date.year() >= 1969);
        let date = DAY_FORMS.into_iter().find_map(read).or_else(|| self.order.as_ref()?.date(day))?;
        Some(offset.to_timestamp(date.into()).ok()?.as_second())
    }
}

/// The forms that programs write, whose time of day is always in one place.
#[inline(always)]
fn fixed_parts(text: &[u8]) -> Option<Parts<'_>> {
    let day_len = if text.get(2) == Some(&b'/') { "10/Oct/2000".len() } else { "2026-03-01".len() };
    let (day, rest) = text.split_at_checked(day_len)?;
    let [b'T' | b't' | b' ' | b':', h1, h2, b':', m1, m2, b':', s1, s2, ref rest @ ..] = *rest else {
        return None;
    };
    // A minute with a leap second has 61.
    let seconds = two_digits(h1, h2, 23)? * 3600 + two_digits(m1, m2, 59)? * 60 + two_digits(s1, s2, 60)?;
    let (fraction, zone) = split_fraction(rest);
    // A twelve-hour clock is for `loose_parts`.
    (!matches!(zone, [.., b'M' | b'm'])).then_some(Parts { day, seconds, fraction, zone })
}

/// The forms that people read. A spreadsheet may leave out the seconds, and all of the time at midnight.
fn loose_parts(text: &[u8]) -> Option<Parts<'_>> {
    let Some(colon) = memchr::memchr(b':', text) else {
        return (!text.is_empty()).then_some(Parts { day: text, seconds: 0, fraction: b"", zone: b"" });
    };
    let start = text[..colon].iter().rposition(|it| !it.is_ascii_digit())? + 1;
    let day = &text[..=text[..start].iter().rposition(|it| !b" ,@T".contains(it))?];
    let mut hours = scan::decimal(&text[start..colon]).filter(|&hours| hours < 24)? as i64;
    let (minutes, seconds, rest) = match text[colon..] {
        [_, m1, m2, b':', s1, s2, ref rest @ ..] => (two_digits(m1, m2, 59)?, two_digits(s1, s2, 60)?, rest),
        [_, m1, m2, ref rest @ ..] if !matches!(rest, [b'.' | b',', ..]) => {
            (two_digits(m1, m2, 59)?, 0, rest)
        }
        _ => return None,
    };
    let (fraction, mut zone) = split_fraction(rest);
    // Browsers put a narrow no-break space before AM and PM.
    let after_space = zone.strip_prefix("\u{202f}".as_bytes()).unwrap_or(zone.trim_ascii_start());
    if let [half @ (b'A' | b'a' | b'P' | b'p'), b'M' | b'm', rest @ ..] = after_space {
        hours =
            (hours <= 12).then_some(hours % 12 + if half.eq_ignore_ascii_case(&b'p') { 12 } else { 0 })?;
        zone = rest;
    }
    Some(Parts { day, seconds: hours * 3600 + minutes * 60 + seconds, fraction, zone })
}

#[inline(always)]
fn split_fraction(after_seconds: &[u8]) -> (&[u8], &[u8]) {
    match after_seconds {
        [b'.' | b',', rest @ ..] => rest.split_at(rest.iter().take_while(|it| it.is_ascii_digit()).count()),
        rest => (&[], rest),
    }
}

#[inline(always)]
fn two_digits(tens: u8, ones: u8, max: u8) -> Option<i64> {
    let value =
        (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| (tens - b'0') * 10 + (ones - b'0'))?;
    (value <= max).then_some(value.into())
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
    use crate::base::Rng;

    #[test]
    fn one_moment_reads_the_same_in_every_form() {
        let mut dates = Dates::in_order(&Arc::default());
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
            "2000-10-10 08:55:00 PM",
            "2000-10-11 12:25:00 am +03:30",
            "10.10.2000 20:55:00",
            "10.10.2000, 20:55",
            "10/10/2000 20:55:00",
            "10/10/2000, 8:55:00\u{202f}PM",
            "10 Oct 2000 20:55:00",
            "10 October 2000 20:55:00",
            "10-Oct-2000 20:55:00",
            "Oct 10, 2000 @ 20:55:00.000",
            "Oct 10, 2000, 8:55:00 PM",
            "Tue, 10 Oct 2000 20:55:00 GMT",
        ] {
            assert_eq!(dates.parse(text.as_bytes()), Some(971_211_300 * SECOND), "{text}");
        }
        for text in [
            "",
            "20001010",
            "2000-02-30T00:00:00Z",
            "2000-10-10T24:00:00Z",
            "2000-10-10 20:55:00 PM",
            "10/11/2000 20:55:00",
            "10/13/00 20:55:00",
            "10.10.00 20:55:00",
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
