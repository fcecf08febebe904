//! What was read, and what was assumed.

use std::fmt;

use crate::base::{Message, counted, grouped, percent};
use crate::cache::types::{ByteSize, KvOptions, Model, Nanos, SECOND, ServerFacts, Share, Span, Unit};

/// The facts of a trace that has been read to its end. It displays as one line.
#[derive(Clone, Debug, Default, serde::Serialize)]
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
    /// The sum of each key's first size, or in a web server's log its largest.
    #[serde(rename = "footprint_bytes")]
    pub footprint: Option<u64>,
    /// Requests whose size differs from that of their key's previous request.
    pub size_changes: u64,
    /// Requests of size 0.
    pub zero_sizes: u64,
    /// Everything that was assumed or passed over and could change an answer.
    pub notes: Vec<Message>,
    /// What the records were taken to mean.
    pub model: Model,
    /// Requests that delete.
    pub deletes: u64,
    /// The time from the first record to the latest, if the trace has times.
    pub seconds: Option<f64>,
    /// The JSON names of the fields, here and in the results, that are estimates. All others are exact.
    pub estimated: Vec<&'static str>,
    /// The hit ratio that the recorded cache had, where the trace shows which reads missed.
    pub recorded_hit_ratio: Option<f64>,
    /// Reads that found nothing in the recorded cache. They have no size, and add nothing to byte totals.
    pub empty_reads: u64,
    /// The share of the keys that the results are estimated from, if they are.
    pub sample: Option<Share>,
    /// For a prefix cache, the tokens of all prompts. A request is then a prompt, and a key a block of the trace.
    pub tokens: Option<u64>,
    /// The tokens in such a block.
    pub block_tokens: Option<u64>,
    /// What a token takes in the cache, if the policies tell.
    pub token_bytes: Option<u64>,
    #[serde(skip)]
    pub(crate) longest_prompt: u64,
    /// The requests that are HTTP HEADs, which only a run of nginx keeps.
    #[serde(skip)]
    pub(crate) heads: u64,
    #[serde(skip)]
    pub(crate) has_entries: bool,
    /// Whether its keys are addresses or pages of memory, whose sizes come in powers of 1,024.
    #[serde(skip)]
    pub(crate) is_of_memory: bool,
    /// The base to show addresses in, if its pages come from addresses.
    #[serde(skip)]
    pub(crate) address_base: Option<u32>,
    #[serde(skip)]
    pub(crate) is_page_size_assumed: bool,
    #[serde(skip)]
    pub(crate) is_reference_string: bool,
    /// The option for which its keys must be numbers, and those are kept.
    #[serde(skip)]
    pub(crate) needs_numbers: Option<&'static str>,
    /// Whether any of the caches that it is read for has `ways`. `None` if it is read for no cache.
    #[serde(skip)]
    pub(crate) has_sets: Option<bool>,

    #[serde(skip)]
    pub(crate) server: ServerFacts,
    #[serde(skip)]
    pub(crate) first_time: Nanos,
    #[serde(skip)]
    pub(crate) last_time: Nanos,
    #[serde(skip)]
    pub(crate) kv: KvOptions,
    #[serde(skip)]
    pub(crate) has_ttls: bool,
    /// Whether a read may show only part of its object, as a download that was cut short does.
    #[serde(skip)]
    pub(crate) has_partial_sizes: bool,
    #[serde(skip)]
    pub(crate) has_reweighing_reads: bool,
}

impl TraceSummary {
    /// Whether it is the log of a server that already held keys. Results for a server's policies are then estimates.
    pub fn is_warm(&self) -> bool {
        self.server.is_warm
    }

    /// The requests that neither write nor delete.
    pub fn reads(&self) -> u64 {
        self.requests - self.writes - self.deletes - self.heads
    }

    /// A capacity in bytes, if it is in bytes, or in frames or tokens of a known size.
    pub(crate) fn capacity_in_bytes(&self, capacity: u64, unit: Unit) -> Option<u64> {
        let weight = if unit == Unit::Bytes { Some(1) } else { self.frame_size().or(self.token_bytes) };
        weight.map(|weight| capacity.saturating_mul(weight))
    }

    /// How many objects a capacity holds, if they are of the mean size.
    pub(crate) fn objects_in(&self, capacity: u64, unit: Unit) -> u64 {
        let mean_size = self.footprint.unwrap_or(0) / self.distinct_keys.max(1) + self.kv.overhead;
        capacity / if unit == Unit::Bytes { mean_size.max(1) } else { self.block_tokens.unwrap_or(1) }
    }

    /// What a frame takes, on a trace of pages.
    pub(crate) fn frame_size(&self) -> Option<u64> {
        self.page_size.map(|page_size| page_size.saturating_add(self.kv.overhead))
    }

    /// A capacity for this trace, for people: `64 MiB`, `1,000 objects`, or `256 frames (1 MiB)`.
    pub fn capacity_in_words(&self, capacity: u64, unit: Unit) -> String {
        let frame = if self.is_for_sets() { "line" } else { "frame" };
        match (unit, self.capacity_in_bytes(capacity, unit)) {
            (Unit::Bytes, _) => ByteSize(capacity).to_string(),
            // A GPU's memory is given in GiB, however many are needed.
            (Unit::Tokens, Some(bytes)) if bytes >= 1 << 40 => {
                format!("{} ({} GiB)", counted(capacity, "token"), grouped(bytes.div_ceil(1 << 30)))
            }
            (Unit::Tokens, Some(bytes)) => format!("{} ({})", counted(capacity, "token"), ByteSize(bytes)),
            (Unit::Tokens, None) => counted(capacity, "token"),
            (_, Some(bytes)) => format!("{} ({})", counted(capacity, frame), ByteSize(bytes)),
            (_, None) if self.is_reference_string || self.is_for_sets() => counted(capacity, frame),
            (_, None) => counted(capacity, "object"),
        }
    }

    fn is_for_sets(&self) -> bool {
        self.has_sets == Some(true)
    }

    /// Whether it is a textbook's string of pages, whose misses are called faults.
    pub fn has_faults(&self) -> bool {
        self.is_reference_string && !self.is_for_sets()
    }

    /// Whether its keys are pages or lines of a program's addresses.
    pub(crate) fn is_of_addresses(&self) -> bool {
        self.is_of_memory && self.address_base.is_some()
    }

    /// How long the trace lasts, if it has times: to the second, unless it is shorter than a minute.
    pub fn duration(&self) -> Option<Span> {
        let nanos = self.last_time - self.first_time;
        let unit = if nanos < 60 * SECOND { SECOND / 1000 } else { SECOND };
        self.seconds.map(|_| Span(if nanos < unit { nanos } else { nanos - nanos % unit }))
    }

    pub(crate) fn note(&mut self, note: impl Into<Message>) {
        self.notes.push(note.into());
    }

    #[cfg(test)]
    pub(crate) fn note_texts(&self) -> Vec<String> {
        self.notes.iter().map(Message::to_string).collect()
    }
}

impl fmt::Display for TraceSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} as {}", self.path, self.format)?;
        if let Some(layout) = &self.layout {
            write!(f, " ({layout})")?;
        }
        if self.model == Model::Kv {
            write!(f, " under the kv model")?;
        }
        if let Some(page_size) = self.page_size {
            write!(
                f,
                " in {} of {}",
                if self.is_for_sets() { "lines" } else { "pages" },
                ByteSize(page_size)
            )?;
        }
        if let Some((tokens, block)) = self.tokens.zip(self.block_tokens) {
            let (prompts, blocks) =
                (counted(self.requests, "prompt"), counted(self.distinct_keys, "distinct block"));
            write!(f, ": {prompts}, {}, {blocks} of {}", counted(tokens, "token"), grouped(block))?;
        } else {
            let about = if self.estimated.contains(&"distinct_keys") { "an estimated " } else { "" };
            let keys = counted(self.distinct_keys, "distinct key");
            write!(f, ": {}, {about}{keys}", counted(self.requests, "request"))?;
        }
        if self.writes > 0 {
            write!(f, ", {}", counted(self.writes, "write"))?;
        }
        if self.deletes > 0 {
            write!(f, ", {}", counted(self.deletes, "delete"))?;
        }
        if self.heads > 0 {
            write!(f, ", {}", counted(self.heads, "HEAD"))?;
        }
        if let Some(duration) = self.duration() {
            write!(f, ", over {duration}")?;
        }
        if let Some(ratio) = self.recorded_hit_ratio {
            let about = if self.sample.is_some() { "about " } else { "" };
            write!(f, "; the recorded cache hit {about}{}", percent(ratio))?;
        }
        if self.is_of_addresses() && self.has_sets == Some(false) {
            write!(f, "; the cache is fully associative")?;
        }
        Ok(())
    }
}
