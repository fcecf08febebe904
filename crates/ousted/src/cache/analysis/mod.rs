//! The questions that can be asked of a trace.

mod conventions;
mod convert;
mod curve;
mod explain;
mod generate;
mod inspect;
mod sizing;
#[cfg(test)]
mod tests;

pub use conventions::{Convention, Counting};
pub use convert::{OutputFormat, convert};
pub use curve::{Points, curve};
pub(super) use explain::DEFAULT_STEPS;
pub use explain::{Eviction, ExplainOptions, Explanation, Resident, Step, explain};
pub use generate::{Pattern, generate};
pub use inspect::{HotKey, Inspection, SizeClass, inspect};
pub use sizing::{Size, Sizing};
