//! Race standings: from overtakes on a loop ([`Overtakes`]), or from a timing export ([`read_laps`]).

mod export;
#[cfg(feature = "serde")]
mod json;
mod overtakes;
mod roles;
mod rows;
mod standings;
#[cfg(test)]
mod tests;
mod time;

pub use export::{LapOptions, read_laps};
pub use overtakes::{Overtakes, Pass, PassKind, Standing};
pub use standings::{LapStanding, LapStandings};
pub use time::parse_time;
