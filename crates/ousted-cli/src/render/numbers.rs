//! Numbers for people.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::HumanCount;
use ousted::cache::{ByteSize, Outcome, Unit};

/// `1,234,567`.
pub fn count(number: u64) -> String {
    HumanCount(number).to_string()
}

/// `1 hit`, `2 hits`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

pub fn ratio(value: f64) -> String {
    format!("{value:.4}")
}

pub fn percent(value: f64) -> String {
    format!("{:.1}%", value * 100.0)
}

/// The hit ratio, marked if it is only a floor.
pub fn hits(outcome: &Outcome) -> String {
    format!("{}{}", if outcome.is_floor { "≥" } else { "" }, percent(outcome.hit_ratio()))
}

/// `64 MiB`, or `1,000`.
pub fn capacity(amount: u64, unit: Unit) -> String {
    if unit == Unit::Bytes { ByteSize(amount).to_string() } else { count(amount) }
}

/// The misses in a second, as `mean (peak)`.
pub fn miss_rate(outcome: &Outcome) -> String {
    let mean = match outcome.misses_per_second {
        None => return "-".into(),
        Some(mean @ 100.0..) => count(mean.round() as u64),
        // Two significant digits, or three from 10 up.
        Some(mean) => {
            format!("{mean:.*}", if mean > 0.0 { (1.0 - mean.log10().floor()).max(1.0) as usize } else { 0 })
        }
    };
    outcome.peak_misses_per_second.map_or(mean.clone(), |peak| format!("{mean} ({})", count(peak)))
}

/// To the nearest.
pub fn milliseconds(time: Duration) -> u64 {
    ((time.as_nanos() + 500_000) / 1_000_000).try_into().unwrap_or(u64::MAX)
}

/// `2.724`, `1:07.475` or `1:22:01.822`.
pub fn clock(time: Duration) -> String {
    let total = milliseconds(time);
    match (total / 3_600_000, total / 60_000 % 60, total / 1000 % 60, total % 1000) {
        (0, 0, seconds, millis) => format!("{seconds}.{millis:03}"),
        (0, minutes, seconds, millis) => format!("{minutes}:{seconds:02}.{millis:03}"),
        (hours, minutes, seconds, millis) => format!("{hours}:{minutes:02}:{seconds:02}.{millis:03}"),
    }
}

/// A contest's answer: one line, with single spaces. It can be 100,000,000 numbers long.
pub fn write_answer(
    out: &mut dyn Write,
    mut numbers: impl Iterator<Item = impl itoa::Integer>,
) -> io::Result<()> {
    let (mut line, mut digits) = (Vec::new(), itoa::Buffer::new());
    numbers.try_for_each(|number| {
        if line.len() >= 1 << 16 {
            out.write_all(&line)?;
            line.clear();
        }
        line.extend_from_slice(digits.format(number).as_bytes());
        line.push(b' ');
        io::Result::Ok(())
    })?;
    line.pop();
    line.push(b'\n');
    out.write_all(&line)
}
