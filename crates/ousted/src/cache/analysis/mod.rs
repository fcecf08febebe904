//! The questions that can be asked of a trace.

mod compare;
mod convert;
mod curve;
mod exercise;
mod explain;
mod inspect;
mod json;
mod levels;
mod report;
mod simulate;
mod size;
#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use compare::spread::Score;
pub use compare::spread::Spread;
pub use compare::{CompareOptions, Comparison, Reduction, compare};
pub use convert::{OutputFormat, convert, write_keys};
pub use curve::reference::Reference;
pub(super) use curve::{Plan, full_size::empty_size, grid::doubling_sets, reference::unit_of_axis};
pub use curve::{Points, curve};
pub(super) use exercise::exercises;
pub use exercise::{Exercise, ExerciseGoal, ExerciseOptions};
pub use explain::conventions::{Convention, Counting};
pub use explain::explain;
pub(super) use explain::explain_all;
pub use explain::explanation::{ExplainOptions, Explanation, SetLayout, Start};
pub(super) use explain::shown_steps::DEFAULT_STEPS;
pub use explain::step::{Eviction, Operation, Resident, Step};
pub use inspect::{HotKey, Inspection, SizeClass, inspect};
pub(super) use levels::levels;
pub use levels::results::{Hierarchy, LevelOutcome};
pub use levels::spec::{Holds, LevelSpec, Tool};
pub use report::findings::Findings;
pub use report::timeline::Period;
pub use report::{Report, ReportOptions, report};
pub use simulate::defaults::{DefaultPolicies, PolicyChoice, capacities_for, default_unit};
pub use simulate::{Simulation, check_policies, simulate};
pub(super) use simulate::{defaults::choose_policies_for, defaults::keep_sizable, preload::full_frames};
pub use size::config::Config;
pub use size::{Size, Sizing};
