//! Traces: bytes become records, and records become batches of dense ids.

mod address;
mod binary_keys;
mod contest;
mod csv;
mod keys;
mod lackey;
mod lis;
mod msr;
mod oracle_general;
mod vscsi;

mod census;
mod decoders;
mod format;
mod numbering;
mod ops;
mod options;
mod reader;
mod roles;
mod sink;
mod summary;
#[cfg(test)]
mod tests;

pub use format::{TraceFormat, trace_formats};
pub use options::{PageSize, TraceOptions};
pub use reader::Trace;
pub use summary::TraceSummary;

/// What every format's file needs.
mod prelude {
    pub(super) use super::decoders::{Decoder, Opened, heading, open_lines, open_records};
    pub(super) use super::format::{Content, TraceFormat, most_lines_fit};
    pub(super) use super::options::TraceOptions;
    pub(super) use super::sink::{Shape, Sink};
    pub(super) use crate::collections::Key;
    pub(super) use crate::error::{Error, Result, quote};
    pub(super) use crate::input::{Source, scan};
}
