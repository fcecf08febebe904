//! The size of a simulated cache, as people write it.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::amounts::Share;
use super::bytes::WrittenSize;
use crate::base::decimal::Decimal;
use crate::base::{Error, Result, quote};

/// What a capacity counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Unit {
    /// Objects, or frames: each key weighs 1.
    #[default]
    Objects,
    /// Bytes: each key weighs its size.
    Bytes,
    /// The tokens of prompts, which a plain number counts for a prefix cache.
    #[serde(skip)]
    #[cfg_attr(feature = "clap", value(skip))]
    Tokens,
}

impl Unit {
    /// Bytes if any of the units is, since every policy that serves bytes serves objects too. Tokens come alone.
    pub(crate) fn of_all(units: impl IntoIterator<Item = Self>) -> Self {
        units.into_iter().find(|&unit| unit != Self::Objects).unwrap_or(Self::Objects)
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Objects => "objects",
            Self::Bytes => "bytes",
            Self::Tokens => "tokens",
        })
    }
}

/// The size of a simulated cache. It parses from `1000`, `64MiB`, `10%` or `10%bytes`.
///
/// A share rounds down, to at least 1. On a trace of pages, bytes become frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Capacity {
    /// A number of objects, or frames.
    Objects(u64),
    /// A number of bytes.
    Bytes(u64),
    /// Bytes in a unit such as `MB`. That is 1,024 KB for Redis and on a trace of memory, and otherwise 1,000 KB.
    Written(WrittenSize),
    /// A share of the distinct keys.
    ShareOfKeys(Share),
    /// A share of the footprint: the sum of each key's first size.
    ShareOfBytes(Share),
}

impl Capacity {
    pub(crate) fn of(amount: u64, unit: Unit) -> Self {
        if unit == Unit::Bytes { Self::Bytes(amount) } else { Self::Objects(amount) }
    }

    /// The unit that it is written in.
    pub fn unit(self) -> Unit {
        if matches!(self, Self::Objects(_) | Self::ShareOfKeys(_)) { Unit::Objects } else { Unit::Bytes }
    }
}

impl FromStr for Capacity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let capacity = match (text.rsplit_once('%'), Decimal::with_unit(text)) {
            (Some((_, "")), _) => Some(Self::ShareOfKeys(text.parse()?)),
            (Some((number, of)), _) if of.trim().eq_ignore_ascii_case("bytes") => {
                Some(Self::ShareOfBytes(text[..=number.len()].parse()?))
            }
            (None, Some((count, ""))) => count.times(1).filter(|_| !text.contains('.')).map(Self::Objects),
            (None, Some(_)) => {
                let size = WrittenSize::parse(text)
                    .map_err(|error| error.or_else("give a number of objects in full"))?;
                Some(size.certain_bytes().map_or(Self::Written(size), Self::Bytes))
            }
            _ => None,
        };
        // `100,000` is split at its comma, and would pass for two capacities if this did not refuse the second.
        let is_digit_group = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
        match capacity {
            Some(Self::Objects(0) | Self::ShareOfKeys(Share::ZERO) | Self::ShareOfBytes(Share::ZERO))
            | None => {}
            Some(capacity) if !is_digit_group => return Ok(capacity),
            Some(_) => {}
        }
        let cure = "write it as in 1000, 64MiB, 10% or 10%bytes: above 0, and with no commas inside a number";
        Err(Error::usage(format!("{} is not a capacity", quote(text)), cure))
    }
}

/// In a form that parses back.
impl fmt::Display for Capacity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Objects(objects) => write!(f, "{objects}"),
            Self::Bytes(bytes) => write!(f, "{bytes}B"),
            Self::Written(size) => write!(f, "{size}"),
            Self::ShareOfKeys(share) => write!(f, "{share}"),
            Self::ShareOfBytes(share) => write!(f, "{share}bytes"),
        }
    }
}

/// A [`Capacity`] that remembers how it was written, so that a result can say so. It parses in the same way.
#[derive(Clone, Debug)]
pub struct AskedCapacity {
    capacity: Capacity,
    pub(crate) text: Arc<str>,
}

impl AskedCapacity {
    /// What it means.
    pub fn capacity(&self) -> Capacity {
        self.capacity
    }

    /// With a bare number taken as bytes, for a cache that cannot count objects.
    pub(crate) fn in_bytes(self) -> Self {
        match self.capacity {
            Capacity::Objects(bytes) => Self { capacity: Capacity::Bytes(bytes), ..self },
            _ => self,
        }
    }
}

impl From<Capacity> for AskedCapacity {
    fn from(capacity: Capacity) -> Self {
        Self { capacity, text: capacity.to_string().into() }
    }
}

impl FromStr for AskedCapacity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self { capacity: text.parse()?, text: text.trim().into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn capacities_parse_in_every_form() {
        let share = |text: &str| text.parse().unwrap();
        for (text, expected) in [
            ("1_000", Capacity::Objects(1000)),
            ("4096B", Capacity::Bytes(4096)),
            ("1.5 kib", Capacity::Bytes(1536)),
            ("1GB", Capacity::Written(WrittenSize::parse("1 gb").unwrap())),
            ("0.5%", Capacity::ShareOfKeys(share("0.50%"))),
            ("10%bytes", Capacity::ShareOfBytes(share("10%"))),
        ] {
            assert_eq!(text.parse::<Capacity>().unwrap(), expected);
            assert_eq!(expected.to_string().parse::<Capacity>().unwrap(), expected);
        }
        for text in [
            "", "0", "000", "050", "-1", "1.5", "1.000", "0%", "101%", "1.5B", "1e6", "MiB", "99EiB", "4é",
            "1%x",
        ] {
            assert!(text.parse::<Capacity>().is_err(), "{text}");
        }
    }
}
