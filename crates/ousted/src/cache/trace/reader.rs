//! An open trace, and the pipeline that streams it: parse, number, consume.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::census::Census;
use super::decoders::{Decoder, Opened};
use super::formats::keys;
use super::numbering::{Numbered, Numbering};
use super::sink::{Records, Shape, Sink};
use super::{TraceOptions, TraceSummary, detection};
use crate::cache::model::{BATCH_LEN, Batch, Progress, ReplayOptions, Stage};
use crate::collections::KeyTable;
use crate::error::{Error, Result};
use crate::input::{Input, Source};
use crate::overlap::overlap;

/// What the buffers between the stages take, at most, on top of everything that grows with the keys.
const BUFFER_MEMORY: u64 = 4 << 20;

/// A trace whose format is known and whose requests are yet to be read. It is read once, as a stream.
pub struct Trace {
    parser: Parser,
    summary: TraceSummary,
    frames: Option<u64>,
    length: Option<u64>,
    bytes_read: Arc<AtomicU64>,
}

struct Parser {
    decoder: Box<dyn Decoder>,
    sink: Sink,
    batch_len: usize,
    /// How many more requests the limit allows.
    allowed: u64,
    has_more: bool,
}

impl Parser {
    fn next_batch(&mut self, records: &mut Records) -> Result<bool> {
        if !self.has_more || self.allowed == 0 {
            return Ok(false);
        }
        self.sink.start(self.allowed.min(self.batch_len as u64) as usize);
        self.has_more = self.decoder.fill(&mut self.sink)?;
        std::mem::swap(records, &mut self.sink.records);
        self.allowed -= records.keys.len() as u64;
        Ok(records.keys.len() > 0)
    }
}

impl Trace {
    /// Reads the start of the input, and settles its format and columns.
    pub fn open(input: Input, options: &TraceOptions) -> Result<Self> {
        options.check()?;
        let source = Source::open(input)?;
        let (path, length, bytes_read) = (source.name.clone(), source.length, Arc::clone(&source.bytes_read));
        let opened = detection::choose(source, options)
            .and_then(|(format, source)| Ok((format.name, (format.open)(source, options)?)));
        let (format, opened) = opened.map_err(|error| error.in_file(&path))?;
        Ok(Self { length, bytes_read, ..Self::new(path, format, opened, options) })
    }

    /// A reference string: keys separated by spaces or commas, with `(w)` after one that is written.
    ///
    /// Of the options, the page size and the limit apply.
    pub fn from_refs(refs: &str, options: &TraceOptions) -> Result<Self> {
        options.check()?;
        if options.columns().next().is_some()
            || options.table.delimiter.is_some()
            || options.table.header.is_some()
            || options.format.is_some_and(|format| format.name != keys::FORMAT.name)
        {
            return Err(Error::usage(
                "a reference string has no format, columns, delimiter or header to choose",
                "leave those flags out",
            ));
        }
        Ok(Self::new(
            "(refs)".into(),
            keys::FORMAT.name,
            keys::open_reference_string(refs.into(), None),
            options,
        ))
    }

    /// A trace of numeric keys from your own program. The name appears in errors and in the summary.
    pub fn from_keys(name: &str, keys: impl IntoIterator<Item = u64, IntoIter: Send + 'static>) -> Self {
        Self::new(
            name.into(),
            keys::FORMAT.name,
            Opened::new(keys::Given(keys.into_iter()), Shape::Keys),
            &TraceOptions::default(),
        )
    }

    fn new(path: String, format: &'static str, opened: Opened, options: &TraceOptions) -> Self {
        let Opened { decoder, shape, layout, frames, notes } = opened;
        let sink = Sink::new(shape, options);
        let summary = TraceSummary {
            path,
            format,
            layout,
            notes,
            page_size: sink.page_size,
            ..TraceSummary::default()
        };
        let parser = Parser {
            decoder,
            sink,
            batch_len: BATCH_LEN,
            allowed: options.limit.unwrap_or(u64::MAX),
            has_more: true,
        };
        Self { parser, summary, frames, length: None, bytes_read: Arc::default() }
    }

    /// The capacity that the trace itself names: the frame count of a `contest` trace.
    pub fn frames(&self) -> Option<u64> {
        self.frames
    }

    /// Whether its objects have sizes of their own. Only then does a capacity in bytes stay in bytes.
    pub fn has_sizes(&self) -> bool {
        self.parser.sink.has_sizes
    }

    /// The summary so far: everything but the counts.
    pub(crate) fn start(&self) -> TraceSummary {
        let bytes = (self.has_sizes() || self.summary.page_size.is_some()).then_some(0);
        TraceSummary { bytes_requested: bytes, footprint: bytes, ..self.summary.clone() }
    }

    #[cfg(test)]
    pub(crate) fn in_batches_of(mut self, batch_len: usize) -> Self {
        self.parser.batch_len = batch_len;
        self
    }

    /// Gives `consume` every batch in order. With more than one thread the three stages overlap.
    ///
    /// `memory_for` is given what reading takes and the number of keys, and says what the whole run needs.
    pub(crate) fn stream(
        mut self,
        options: &ReplayOptions,
        memory_for: impl Fn(u64, u64) -> u64 + Sync,
        mut consume: impl FnMut(Batch<'_>) -> Result<()>,
    ) -> Result<(TraceSummary, KeyTable)> {
        let mut numbering = Numbering::new(self.summary.page_size);
        let (is_overlapped, limit) = (options.thread_count() > 1, options.memory());
        let needs = |numbering: &Numbering, keys: usize| {
            memory_for(BUFFER_MEMORY + numbering.memory_for(keys), keys as u64)
        };
        let streamed = overlap(
            is_overlapped,
            |emit| {
                let mut census = None;
                let parse = |emit: &mut dyn FnMut(&mut Records) -> Result<()>| {
                    let mut records = Records::default();
                    while self.parser.next_batch(&mut records)? {
                        emit(&mut records)?;
                    }
                    Ok(())
                };
                let mut numbered = Numbered::default();
                let read = overlap(is_overlapped, parse, |records| {
                    if let Some(census) = &mut census {
                        return Census::add(census, records);
                    }
                    numbering.number(records, &mut numbered)?;
                    if needs(&numbering, numbering.table.len()) > limit {
                        census = Some(Census::of(&numbering.table));
                        return Ok(());
                    }
                    emit(&mut numbered)
                });
                match census {
                    Some(census) => {
                        Err(options.too_little_memory(needs(&numbering, census.keys()), read.is_ok()))
                    }
                    None => read,
                }
            },
            |numbered: &mut Numbered| {
                options.report(Progress {
                    stage: Stage::Reading,
                    done: self.bytes_read.load(Ordering::Relaxed),
                    total: self.length,
                });
                consume(numbered.batch())
            },
        );
        streamed.map_err(|error| error.in_file(&self.summary.path))?;

        let mut summary = self.start();
        summary.skipped_lines = self.parser.sink.skipped_lines;
        summary.notes.extend(self.parser.decoder.notes().into_iter().chain(self.parser.sink.notes()));
        let is_weighed = summary.footprint.is_some();
        numbering.summarise(&mut summary, is_weighed);
        if summary.layout.is_some() && summary.requests > 2 && summary.requests == summary.distinct_keys {
            summary
                .notes
                .push("no key is requested twice: check that the key's column is not a row number".into());
        }
        if self.parser.allowed == 0 {
            summary.notes.push("stopped at --limit; the rest was not read".into());
        }
        if summary.requests == 0 {
            let cause = [String::from("the trace has no requests")]
                .into_iter()
                .chain(summary.notes)
                .collect::<Vec<_>>()
                .join("; ");
            return Err(
                Error::input(cause, "check the file, and the program that wrote it").in_file(&summary.path)
            );
        }
        Ok((summary, numbering.table))
    }
}

impl std::fmt::Debug for Trace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Trace")
            .field("path", &self.summary.path)
            .field("format", &self.summary.format)
            .finish_non_exhaustive()
    }
}
