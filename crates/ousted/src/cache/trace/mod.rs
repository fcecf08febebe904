//! Traces: bytes become records, and records become batches of dense ids.

mod bad_lines;
mod census;
mod clock;
mod decoders;
mod detection;
mod format;
mod formats;
mod key_history;
mod logs;
mod numbering;
mod open;
mod ops;
mod options;
mod prelude;
mod roles;
mod rotation;
mod sink;
mod sizes;
mod stream;
mod summary;
mod supplied;
#[cfg(test)]
mod tests;
mod timestamps;

pub use detection::trace_formats;
pub use format::TraceFormat;
pub use open::{BorrowedTrace, Trace};
pub use options::{PageSize, TraceOptions};
pub use summary::TraceSummary;
pub use supplied::Slices;
