//! What a hit and a miss each cost, for the effective access time.

use std::fmt;
use std::str::FromStr;

use crate::base::decimal::Decimal;
use crate::base::{Error, Result, quote};

const SECOND: u64 = 1_000_000_000_000;
/// In picoseconds, from the largest.
const UNITS: [(&str, u64); 5] =
    [("s", SECOND), ("ms", 1_000_000_000), ("µs", 1_000_000), ("ns", 1000), ("ps", 1)];

/// The time of one access. It parses from `200ns` or `0.5 ms`, with the units `s`, `ms`, `us`, `ns` and `ps`.
///
/// A [`Span`](super::Span) would not do, as it holds whole nanoseconds and a processor's cache can hit in less.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Latency {
    picoseconds: f64,
}

impl Latency {
    /// The time in seconds.
    pub fn seconds(self) -> f64 {
        self.picoseconds / SECOND as f64
    }
}

fn parse_picoseconds(text: &str) -> Option<u64> {
    let (number, unit) = Decimal::with_unit(text)?;
    // The second is the Greek letter, which looks the same as the micro sign.
    let unit = if matches!(unit, "us" | "\u{3bc}s") { "µs" } else { unit };
    let &(_, factor) = UNITS.iter().find(|(name, _)| *name == unit)?;
    number.times_exactly(factor)
}

impl FromStr for Latency {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some(picoseconds) = parse_picoseconds(text) else {
            let cure = "write it as in 200ns or 8ms, with one of the units s, ms, us, ns and ps";
            return Err(Error::usage(format!("{} is not an access time", quote(text)), cure));
        };
        Ok(Self { picoseconds: picoseconds as f64 })
    }
}

/// In the largest unit that it fills, to six decimal places at most.
impl fmt::Display for Latency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fills = |&(_, factor): &(&str, u64)| self.picoseconds >= factor as f64;
        let (unit, factor) = UNITS.into_iter().find(fills).unwrap_or(("ns", 1000));
        let number = format!("{:.6}", self.picoseconds / factor as f64);
        f.pad(&format!("{} {unit}", number.trim_end_matches('0').trim_end_matches('.')))
    }
}

/// The time of an access to a level. It parses as a [`Latency`] does, or from `4cycles`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cost {
    /// A time by the clock.
    Time(Latency),
    /// A number of the processor's cycles.
    Cycles(f64),
}

impl Cost {
    /// The sum of each cost times its weight. `None` unless there are some, all in one unit.
    pub(crate) fn weighted(parts: impl IntoIterator<Item = (Self, f64)>) -> Option<Self> {
        let weighed = parts.into_iter().map(|(cost, weight)| match cost {
            Self::Time(time) => Some(Self::Time(Latency { picoseconds: time.picoseconds * weight })),
            Self::Cycles(cycles) => Some(Self::Cycles(cycles * weight)),
        });
        weighed.reduce(|sum, part| match (sum?, part?) {
            (Self::Time(one), Self::Time(other)) => {
                Some(Self::Time(Latency { picoseconds: one.picoseconds + other.picoseconds }))
            }
            (Self::Cycles(one), Self::Cycles(other)) => Some(Self::Cycles(one + other)),
            _ => None,
        })?
    }
}

impl FromStr for Cost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let cycles = Decimal::with_unit(text).filter(|(_, unit)| matches!(*unit, "cycle" | "cycles"));
        match cycles.and_then(|(number, _)| number.times_exactly(1_000_000)) {
            Some(millionths) => Ok(Self::Cycles(millionths as f64 / 1e6)),
            None => text.parse().map(Self::Time).map_err(|error| error.or_else("write it as in 4cycles")),
        }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Time(time) => time.fmt(f),
            Self::Cycles(1.0) => f.pad("1 cycle"),
            Self::Cycles(cycles) => f.pad(&format!("{} cycles", (cycles * 1e6).round() / 1e6)),
        }
    }
}

/// The whole time that a hit takes, and that a miss takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AccessTimes {
    /// The time of a hit.
    pub hit: Latency,
    /// The time of a miss, to which the time of a hit is not added.
    pub miss: Latency,
}

impl AccessTimes {
    /// From the time of a hit and that of a miss.
    pub fn new(hit: Latency, miss: Latency) -> Self {
        Self { hit, miss }
    }

    pub(crate) fn mean(self, hits: u64, misses: u64) -> Latency {
        let total = hits as f64 * self.hit.picoseconds + misses as f64 * self.miss.picoseconds;
        Latency { picoseconds: total / (hits + misses) as f64 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_latency_keeps_its_fraction_of_a_nanosecond() {
        for (text, shown) in [
            ("0.5ns", "500 ps"),
            ("1500 us", "1.5 ms"),
            ("20\u{3bc}s", "20 µs"),
            ("0s", "0 ns"),
            ("10s", "10 s"),
        ] {
            assert_eq!(text.parse::<Latency>().unwrap().to_string(), shown);
        }
        for text in ["", "200", "ns", "-1ns", "0.5ps", "8m", "1e3ns", "99999999s"] {
            assert!(text.parse::<Latency>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_mean_weighs_each_time_by_its_count() {
        let mean = AccessTimes::new("200ns".parse().unwrap(), "8ms".parse().unwrap()).mean(8, 12);
        assert_eq!((mean.seconds(), mean.to_string().as_str()), (0.00480008, "4.80008 ms"));
    }
}
