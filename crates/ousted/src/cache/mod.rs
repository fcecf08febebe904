//! Page replacement and cache simulation.
//!
//! Open a [`Trace`], then [`simulate`] it, draw its [`curve`], [`explain`] it, [`inspect`] it or [`convert`]
//! it. To ask several questions of one reading, make a [`Recording`]. [`LfuFrames`] is the contest problem.

mod amounts;
mod batch;
mod contest;
mod conventions;
mod convert;
mod curve;
mod driver;
mod explain;
mod frames;
mod generate;
mod inspect;
mod memory;
mod policy;
mod problem;
mod replay;
mod replay_options;
mod sizing;
#[cfg(test)]
mod tests;
mod trace;

pub use amounts::{ByteSize, Capacity, Share, Unit, Warmup};
pub use contest::LfuFrames;
pub use conventions::{Convention, Counting};
pub use convert::{OutputFormat, convert};
pub use curve::{Points, curve};
pub use explain::{Eviction, ExplainOptions, Explanation, Resident, Step, explain};
pub use generate::{Pattern, generate};
pub use inspect::{HotKey, Inspection, SizeClass, inspect};
pub use policy::{
    History, Observer, Policy, PolicyInfo, PolicyOption, PolicySpec, Reason, Request, policies,
};
pub use replay::{Outcome, Period, Recording, Simulation, check_policies, simulate};
pub use replay_options::{Progress, ReplayOptions, Stage};
pub use sizing::{Size, Sizing};
pub use trace::{PageSize, Trace, TraceFormat, TraceOptions, TraceSummary, trace_formats};

pub use crate::collections::Id;
