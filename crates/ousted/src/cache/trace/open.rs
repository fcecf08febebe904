//! Opening a trace: from an input, a reference string, or a program's own keys.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::decoders::{Decoder, Opened};
use super::format::TraceFormat;
use super::formats::keys;
use super::options::TraceOptions;
use super::pipeline::sampler::Sampler;
use super::reference_string::ReferenceString;
use super::sink::{Shape, Sink};
use super::summary::TraceSummary;
use super::supplied::Keys;
use super::survey::StartSurvey;
use super::time::clock::Ticks;
use super::time::day_order::DayOrder;
use super::time::merge::check_alike;
use super::time::part::Part;
use super::time::reread::Reopen;
use crate::base::{Error, Result, Setting, message};

use crate::cache::types::{BATCH_LEN, Model};
use crate::input::{Input, Source, WindowMemory};

/// A trace whose format is known and whose requests are yet to be read. It is read once, as a stream.
pub struct Trace {
    pub(super) decoder: Box<dyn Decoder>,
    pub(super) sink: Sink,
    /// Everything but the counts.
    pub(super) summary: TraceSummary,
    pub(super) has_empty_reads: bool,
    pub(super) batch_len: usize,
    pub(super) limit: u64,
    /// The input's length, where it is known, and how much of it has been read.
    pub(super) length: Option<u64>,
    pub(super) bytes_read: Arc<AtomicU64>,
    pub(super) windows: Arc<WindowMemory>,
    pub(super) sampler: Option<Sampler>,
    pub(super) frames: Option<u64>,
    pub(crate) survey: Option<StartSurvey>,
    /// `None` if it can be read only once.
    pub(super) reopen: Option<Reopen>,
    pub(super) day_order: Arc<DayOrder>,
}

/// Settles a source's format, and makes the source text if the format is.
type Detect = fn(Source, &TraceOptions) -> Result<(&'static TraceFormat, Source)>;

impl Trace {
    pub(crate) fn open_with(detect: Detect, inputs: Vec<Input>, options: &TraceOptions) -> Result<Self> {
        options.check()?;
        let options = TraceOptions { day_order: Arc::default(), ..options.clone() };

        let origins: Option<Vec<_>> = inputs.iter().map(|input| input.origin.clone()).collect();
        let mut files = Self::open_each(detect, inputs, &options)?;
        check_alike(&files)?;
        let trace = if files.len() == 1 {
            files.remove(0)
        } else {
            Self::merged(files.into_iter().map(Part::new).collect())
        };
        let day_order = Arc::clone(&options.day_order);
        let reopen = origins.map(|origins| -> Reopen {
            Box::new(move || {
                Self::open_each(detect, origins.iter().map(|open| open()).collect::<Result<_>>()?, &options)
            })
        });
        Ok(Self { reopen, day_order, ..trace })
    }

    /// Gives at least one.
    fn open_each(detect: Detect, inputs: Vec<Input>, options: &TraceOptions) -> Result<Vec<Self>> {
        let (windows, count, mut files) = (Arc::default(), inputs.len(), Vec::new());
        for (index, input) in inputs.into_iter().enumerate() {
            let source = Source::open_beside(input, &windows)?;
            if source.available().is_empty() && (index + 1 < count || !files.is_empty()) {
                continue;
            }
            let (path, length, bytes_read) =
                (source.name.clone(), source.length, Arc::clone(&source.bytes_read));
            let trace = detect(source, options).and_then(|(format, source)| {
                let opened = match options.own_reader.as_ref().filter(|it| it.takes(format, &source, options))
                {
                    Some(reader) => reader.open(source, options),
                    None => (format.open)(source, options),
                };
                Self::from_opened(&path, format, opened?, options)
            });
            let trace = trace.map_err(|error| error.in_file(&path))?;
            files.push(Self { length, bytes_read, windows: Arc::clone(&windows), ..trace });
        }
        if files.is_empty() { Err(Error::usage("there is no trace", "give one or more")) } else { Ok(files) }
    }

    /// A reference string, as people type it: `7 0 1`, `[7, 0, 1]` or `7-0-1`. `2(w)` and `W2` are writes,
    /// `1..100` is a range, and `(1 2 3)x10` repeats.
    ///
    /// One word of four or more letters or digits is a page for each character, unless the options name a format.
    pub fn from_refs(refs: &str, options: &TraceOptions) -> Result<Self> {
        options.check()?;
        if options.columns().next().is_some()
            || options.log_format.is_some()
            || options.table.delimiter.is_some()
            || options.table.header.is_some()
            || options.format.is_some_and(|format| format.name != keys::FORMAT.name)
        {
            return Err(Error::usage(
                "a reference string has no format, columns, delimiter or header to choose",
                "leave those out",
            ));
        }
        if options.table.skip_lines > 0 {
            let cure = message!("leave out ", Setting::SkipLines);
            return Err(Error::usage("a reference string has no lines to skip", cure));
        }
        let opened = ReferenceString::new(refs.as_bytes(), options).open()?;
        let mut trace = Self::from_opened("(refs)", &keys::FORMAT, opened, options)?;
        trace.summary.is_reference_string = trace.model() == Model::Page;
        Ok(trace)
    }

    /// A trace of numeric keys from your own program. The name appears in errors and in the summary.
    pub fn from_keys(name: &str, keys: impl IntoIterator<Item = u64, IntoIter: Send + 'static>) -> Self {
        Self::new(
            name,
            &keys::FORMAT,
            Box::new(Keys(keys.into_iter())),
            Shape::Keys,
            &TraceOptions::default(),
        )
    }

    pub(super) fn from_opened(
        path: &str,
        format: &TraceFormat,
        opened: Opened,
        options: &TraceOptions,
    ) -> Result<Self> {
        let is_table = opened.layout.is_some() || opened.model == Some(Model::Prefix);
        options.check_format(format, opened.shape, is_table)?;
        let model = options.model_or(opened.model.unwrap_or(format.model));
        options.kv.check(model)?;
        let options = &TraceOptions { model: Some(model), ..options.clone() };
        let mut trace = Self::new(path, format, opened.decoder, opened.shape, options);
        (trace.summary.layout, trace.frames) = (opened.layout, opened.frames);
        trace.has_empty_reads = opened.has_empty_reads;
        trace.summary.has_partial_sizes = opened.has_partial_sizes;
        trace.summary.has_entries = opened.has_entries && trace.has_sizes();
        trace.summary.server = trace.decoder.server().unwrap_or_default();
        opened.notes.into_iter().for_each(|note| trace.summary.note(note));
        Ok(trace)
    }

    fn new(
        path: &str,
        format: &TraceFormat,
        decoder: Box<dyn Decoder>,
        shape: Shape,
        options: &TraceOptions,
    ) -> Self {
        let sink = Sink::new(shape, options.model_or(format.model), options);
        let bytes = (sink.has_sizes || sink.page_size.is_some()).then_some(0);
        let is_of_memory = match shape {
            Shape::Addresses => true,
            Shape::Ranges => options.address_base.is_some() || format.is_of_memory == Some(true),
            Shape::Keys => sink.page_size.is_some() && format.is_of_memory != Some(false),
            Shape::SizedKeys => false,
        };
        let summary = TraceSummary {
            is_of_memory,
            address_base: (matches!(shape, Shape::Addresses | Shape::Ranges) && sink.page_size.is_some())
                .then(|| options.address_base.unwrap_or(16)),
            is_page_size_assumed: options.page_size.is_none(),
            path: path.into(),
            format: format.name,
            model: options.model_or(format.model),
            kv: options.kv.clone(),
            page_size: sink.page_size,
            bytes_requested: bytes,
            footprint: bytes,
            ..TraceSummary::default()
        };
        Self { limit: options.limit.unwrap_or(u64::MAX), ..Self::of(decoder, sink, summary) }
    }

    pub(super) fn of(decoder: Box<dyn Decoder>, sink: Sink, summary: TraceSummary) -> Self {
        Self {
            decoder,
            sink,
            summary,
            has_empty_reads: true,
            batch_len: BATCH_LEN,
            limit: u64::MAX,
            length: None,
            bytes_read: Arc::default(),
            windows: Arc::default(),
            sampler: None,
            frames: None,
            survey: None,
            reopen: None,
            day_order: Arc::default(),
        }
    }

    /// The capacity that the trace itself names: the frame count of a `contest` trace.
    pub fn frames(&self) -> Option<u64> {
        self.frames
    }

    /// Whether its objects have sizes of their own. Only then does a capacity in bytes stay in bytes.
    pub fn has_sizes(&self) -> bool {
        self.sink.has_sizes
    }

    /// What its records mean.
    pub fn model(&self) -> Model {
        self.summary.model
    }

    /// The summary so far: everything but the counts.
    pub(crate) fn start(&self) -> &TraceSummary {
        &self.summary
    }

    pub(crate) fn note(&mut self, note: impl Into<crate::Message>) {
        self.summary.note(note);
    }

    /// Keeps every time that the model heeds, and under the page model each record's own.
    pub(crate) fn with_exact_times(mut self) -> Self {
        self.sink.clock.ticks = if self.model() == Model::Kv { Ticks::Moves } else { Ticks::Changes };
        self
    }

    pub(crate) fn with_token_bytes(mut self, bytes: Option<u64>) -> Self {
        self.summary.token_bytes = bytes;
        self
    }

    pub(crate) fn with_survey(mut self, survey: Option<StartSurvey>) -> Self {
        self.sink.wants_web_details = survey.is_some();
        Self { survey, ..self }
    }

    /// Has it read for caches of which some have sets, or none. Once any has, that stays so.
    pub(crate) fn for_sets(mut self, has_sets: bool) -> Self {
        let summary = &mut self.summary;
        if has_sets
            && summary.needs_numbers.replace("ways").is_none()
            && summary.is_of_addresses()
            && summary.is_page_size_assumed
        {
            summary.note(message!(
                "a line is a page of 4 KiB, as in a TLB; for a CPU cache, give ",
                Setting::LineSize.to("64B")
            ));
        }
        summary.has_sets = summary.has_sets.max(Some(has_sets));
        self
    }

    /// Has each request of an address tell, as an [`Access`](crate::cache::types::Access), where its record began.
    pub(crate) fn with_accesses(mut self) -> Self {
        self.sink.wants_accesses = self.summary.address_base.is_some() && self.model() == Model::Page;
        self
    }

    /// Has addresses grouped into pages of this size, whatever it was opened with.
    pub(crate) fn in_pages_of(mut self, size: u64) -> Self {
        (self.sink.page_size, self.summary.page_size) = (Some(size), Some(size));
        self.summary.is_page_size_assumed = false;
        self
    }

    /// Keeps the number of each key, and refuses a key that is none in the name of this option.
    pub(crate) fn with_numbers_for(mut self, option: &'static str) -> Self {
        self.summary.needs_numbers.get_or_insert(option);
        self
    }

    /// Leaves deletes out for this reason, or with `None` keeps them, whatever the model.
    pub(crate) fn passing_over_deletes(mut self, why: Option<crate::Message>) -> Self {
        self.sink.why_no_deletes = why;
        self
    }

    #[cfg(test)]
    pub(crate) fn in_batches_of(self, batch_len: usize) -> Self {
        Self { batch_len, ..self }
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
