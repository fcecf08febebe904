//! Race standings: from overtakes on a loop ([`Overtakes`]), or from a timing export ([`read_laps`]).

mod export;
mod overtakes;
mod standings;
#[cfg(test)]
mod tests;
mod time;

pub use export::{LapOptions, read_laps};
pub use overtakes::{Overtakes, Pass, PassKind, Standing};
pub use standings::{LapStanding, LapStandings};
pub use time::parse_time;
