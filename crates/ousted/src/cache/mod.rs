//! Page replacement and cache simulation.
//!
//! Open a [`Trace`], then [`simulate`] it, draw its [`curve`], [`explain`] it, [`inspect`] it or [`convert`]
//! it. To ask several questions of one reading, make a [`Recording`]. [`LfuFrames`] is the contest problem.

// Each of these imports only those above it, which `tests/layout.rs` checks.
mod model;

mod policy;

mod engine;

mod catalog;

mod trace;

mod replay;

mod analysis;

mod contest;

pub use analysis::{
    Convention, Counting, Eviction, ExplainOptions, Explanation, HotKey, Inspection, OutputFormat, Pattern,
    Points, Resident, Size, SizeClass, Sizing, Step, convert, curve, explain, generate, inspect,
};
pub use catalog::{PolicyInfo, PolicyOption, PolicySpec, policies};
pub use contest::LfuFrames;
pub use model::{ByteSize, Capacity, Progress, ReplayOptions, Share, Stage, Unit, Warmup};
pub use policy::{History, Observer, Policy, Reason, Request};
pub use replay::{Outcome, Period, Recording, Simulation, check_policies, simulate};
pub use trace::{PageSize, Trace, TraceFormat, TraceOptions, TraceSummary, trace_formats};

pub use crate::collections::Id;
