//! Page replacement and cache simulation.
//!
//! [`ask`] has a request for each of the command's questions. To run a policy of your own, implement [`Rule`] or
//! [`Policy`], open a [`Trace`], and [`simulate`] it, draw its [`curve`] or [`explain`] it. [`LfuFrames`] is the
//! contest problem.

// Each of these imports only those above it, which `tests/layout.rs` checks.

mod types;

mod policy;

mod engine;

mod catalog;

mod trace;

mod servers;

mod registry;

mod replay;

mod analysis;

pub mod ask;

mod contest;

// What the manual shows.
pub use crate::collections::Id;
pub use analysis::{curve, explain, simulate};
pub use catalog::PolicySpec;
pub use contest::LfuFrames;
pub use policy::{Harness, Observer, Policy, Request, Rule};
pub use trace::{Pattern, Trace, TraceOptions, generate};
pub use types::{Capacity, ReplayOptions};

// What their signatures and those of `ask` take.
pub use analysis::{ExplainOptions, LevelSpec, OutputFormat, Points, PolicyChoice, Reference, Tool};
pub use policy::History;
pub use trace::{PageSize, TimeUnit, TraceFormat};
pub use types::{AccessTimes, ByteSize, CapacityList, Cost, Expiry, KvOptions, Latency, Model, Progress};
pub use types::{Sample, Share, Span, Stage, Ttl, Unit, Warmup};

// What they give.
pub use analysis::{Comparison, Exercise, Explanation, Inspection, Report, Simulation, Size, Sizing, Step};
pub use analysis::{Hierarchy, Holds, LevelOutcome};
pub use policy::{Reason, Served};
pub use replay::Outcome;
pub use trace::TraceSummary;

// For the command, the render crate, Python and the benchmark. Any release may change these.
#[doc(hidden)]
pub use {
    analysis::{Config, HotKey, Reduction, SetLayout, SizeClass, Spread, Start, write_keys},
    analysis::{
        Convention, Counting, DefaultPolicies, Eviction, Findings, Operation, Period, Resident, Score,
    },
    catalog::{PolicyGroup, PolicyInfo, PolicyOption, admission_options, cache_options},
    contest::{Solved, solve},
    registry::{policies, server_policies, trace_formats},
    replay::Recording,
    trace::{CellKind, Column, RowBatch, SuppliedTable},
    types::{Interval, WrittenSize},
};

#[cfg(test)]
pub(crate) use {analysis::*, engine::*};
