//! Traces: bytes become records, and records become batches of dense ids.

mod census;
mod decoders;
mod detection;
mod format;
mod formats;
mod numbering;
mod ops;
mod options;
mod prelude;
mod reader;
mod roles;
mod sink;
mod summary;
#[cfg(test)]
mod tests;

pub use detection::trace_formats;
pub use format::TraceFormat;
pub use options::{PageSize, TraceOptions};
pub use reader::Trace;
pub use summary::TraceSummary;
