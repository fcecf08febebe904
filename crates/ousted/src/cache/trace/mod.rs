//! Traces: bytes become records, and records become batches of dense ids.

mod bad_lines;
pub(crate) mod decoders;
pub(crate) mod format;
pub(crate) mod formats;
mod key_kind;
pub(crate) mod key_text;
mod odd_keys;
mod open;
mod ops;
pub(crate) mod options;
pub(crate) mod parallel;
pub(crate) mod pipeline;
pub(crate) mod prelude;
mod records;
mod reference_string;
pub(crate) mod sink;
mod summary;
mod supplied;
mod survey;
pub(crate) mod table;
#[cfg(test)]
mod tests;
pub(crate) mod time;
pub(crate) mod web;
pub(crate) mod write;

pub use format::TraceFormat;
pub use open::Trace;
pub use options::{PageSize, TraceOptions};
pub(super) use pipeline::ration::{Demand, Forgetting};
pub(super) use pipeline::sampler::{Sampler, empty_sample};
pub(super) use pipeline::stream::{Consumer, Streamed};
pub(super) use reference_string::listed_pages;
pub use summary::TraceSummary;
pub(super) use survey::{StartSurvey, Survey};
#[doc(hidden)]
pub use table::supplied::{CellKind, Column, RowBatch, SuppliedTable};
pub use table::time_column::TimeUnit;
pub use write::generate::{Pattern, generate};
