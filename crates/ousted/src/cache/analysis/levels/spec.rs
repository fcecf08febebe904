//! A level as people write it, and the ways of counting a record.

use std::str::FromStr;

use crate::base::{Error, Result, one_of, quote};
use crate::cache::catalog::PolicySpec;
use crate::cache::types::{ByteSize, Capacity, Cost};

const EXAMPLE: &str = "write a level as in lru:capacity=32KiB:ways=8:line=64B:holds=data:time=4cycles";
const OWN_OPTIONS: [&str; 4] = ["capacity", "line", "holds", "time"];

/// One cache of a chain. It parses as a policy does, with `capacity`, and optionally `line`, `holds` and `time`.
#[derive(Clone, Debug)]
pub struct LevelSpec {
    pub(crate) policy: PolicySpec,
    pub(crate) capacity: Capacity,
    pub(crate) line: Option<u64>,
    pub(crate) holds: Holds,
    pub(crate) time: Option<Cost>,
}

/// The kinds of request that a level serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Holds {
    /// Fetches of instructions.
    Code,
    /// Reads and writes.
    Data,
    /// Every request.
    Both,
}

/// A tool whose way of counting differs from ousted's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Tool {
    /// A record is one request, a modify is a read, and nothing is written back
    Cachegrind,
    /// The CS:APP cache lab: no fetches, no sizes, and a modify is a read and then a write
    Cachelab,
}

impl FromStr for LevelSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut own, mut of_policy) = ([None; 4], Vec::new());
        for part in text.split(':') {
            let (name, value) = part.split_once('=').unwrap_or((part, ""));
            match OWN_OPTIONS.iter().position(|own| own.eq_ignore_ascii_case(name.trim())) {
                Some(index) if own[index].replace(value.trim()).is_some() => {
                    return Err(Error::usage(
                        format!("{} sets {name} twice", quote(text)),
                        "give each option once",
                    ));
                }
                Some(_) => {}
                None => of_policy.push(part),
            }
        }
        if of_policy.first().is_none_or(|name| name.contains('=')) {
            return Err(Error::usage(format!("{} names no policy", quote(text)), EXAMPLE));
        }
        let policy: PolicySpec =
            of_policy.join(":").parse().map_err(|error: Error| error.or_else(EXAMPLE))?;
        if !policy.info().is_some_and(|info| info.takes_ways()) {
            return Err(Error::usage(format!("{} cannot be a level", policy.short_name()), EXAMPLE));
        }
        let [capacity, line, holds, time] = own;
        let capacity = match capacity.map(str::parse).transpose()? {
            None | Some(Capacity::ShareOfKeys(_) | Capacity::ShareOfBytes(_)) => {
                return Err(Error::usage(
                    format!("{} needs a capacity in bytes or in lines", quote(text)),
                    EXAMPLE,
                ));
            }
            Some(capacity) => capacity,
        };
        let kinds = [("code", Holds::Code), ("data", Holds::Data), ("both", Holds::Both)];
        Ok(Self {
            policy,
            capacity,
            line: line.map(ByteSize::of_page).transpose()?.map(|size| size.0),
            holds: holds.map_or(Ok(Holds::Both), |holds| one_of("value of holds", holds, &kinds))?,
            time: time.map(str::parse).transpose()?,
        })
    }
}
