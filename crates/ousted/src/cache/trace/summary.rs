//! What was read, and what was assumed.

use std::fmt;

use crate::cache::model::{ByteSize, KvOptions, Model, Nanos};
use crate::message::Message;
use crate::words::counted;

/// The facts of a trace that has been read to its end. It displays as one line.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TraceSummary {
    /// The input's name.
    pub path: String,
    /// The format's name.
    pub format: &'static str,
    /// For a delimited trace, how it was split and which columns were used.
    pub layout: Option<String>,
    /// What each key weighs, on a trace of pages.
    pub page_size: Option<u64>,
    /// Requests, after splitting into pages.
    pub requests: u64,
    /// Different keys.
    pub distinct_keys: u64,
    /// Requests that write.
    pub writes: u64,
    /// Malformed lines that were skipped on request.
    pub skipped_lines: u64,
    /// The sum of every request's size. `None` for a trace with neither sizes nor a page size.
    pub bytes_requested: Option<u64>,
    /// The sum of each key's first size.
    pub footprint: Option<u64>,
    /// Requests whose size differs from that of their key's previous request.
    pub size_changes: u64,
    /// Requests of size 0.
    pub zero_sizes: u64,
    /// Everything that was assumed or passed over and could change an answer.
    pub notes: Vec<String>,
    /// What the records were taken to mean.
    pub model: Model,
    /// Requests that delete.
    pub deletes: u64,
    /// The time from the first record to the latest, if the trace has times.
    pub seconds: Option<f64>,
    pub(crate) first_time: Nanos,
    pub(crate) last_time: Nanos,
    pub(crate) kv: KvOptions,
    pub(crate) has_ttls: bool,
    /// No less than the sum of each key's largest size.
    pub(crate) max_footprint: u64,
    pub(super) messages: Vec<Message>,
}

impl TraceSummary {
    /// The [`notes`](Self::notes), with the settings that each mentions.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    pub(crate) fn note(&mut self, note: impl Into<Message>) {
        let note = note.into();
        self.notes.push(note.to_string());
        self.messages.push(note);
    }
}

impl fmt::Display for TraceSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} as {}", self.path, self.format)?;
        if let Some(layout) = &self.layout {
            write!(f, " ({layout})")?;
        }
        if let Some(page_size) = self.page_size {
            write!(f, " in pages of {}", ByteSize(page_size))?;
        }
        write!(
            f,
            ": {}, {}",
            counted(self.requests, "request"),
            counted(self.distinct_keys, "distinct key")
        )?;
        if self.writes > 0 {
            write!(f, ", {}", counted(self.writes, "write"))?;
        }
        Ok(())
    }
}
