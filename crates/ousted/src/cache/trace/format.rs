//! A trace format's entry in the registry.

use super::decoders::Opened;
use super::options::TraceOptions;
use crate::base::{Error, Result, Setting, message};
use crate::cache::types::Model;
use crate::input::{Delimiter, Heading, Source, scan};

/// A trace format, as [`trace_formats`](crate::cache::trace_formats) lists it. A reference to one parses from its name.
#[derive(Debug)]
#[non_exhaustive]
pub struct TraceFormat {
    /// The name that selects it.
    pub name: &'static str,
    /// What it is, in a line.
    pub about: &'static str,
    /// A line of it, or the fields of a binary record.
    pub sample: &'static str,
    pub(crate) content: Content,
    /// What its records mean, unless the user says otherwise.
    pub(crate) model: Model,
    /// Whether the start of a source, and its name, say that it is in this format.
    pub(crate) fits: fn(&Source, &TraceOptions) -> bool,
    pub(crate) open: fn(Source, &TraceOptions) -> Result<Opened>,
    /// Refuses a source that is in this format and is about to be read in another, if that would do harm.
    pub(crate) guard: fn(&Source, &TraceOptions) -> Result<()>,
    pub(crate) has_columns: bool,
    /// The only ones that may be named for it. `None` if any may.
    pub(crate) delimiters: Option<&'static [Delimiter]>,
    /// Only a plain list can hold addresses in either base. Other formats have hexadecimal ones or none.
    pub(crate) is_plain_list: bool,
    /// Whether, once it is named, a line is a key whatever spaces it has.
    pub(crate) takes_whole_lines: bool,
    /// Whether its pages are of memory or of storage, if its records alone do not tell.
    pub(crate) is_of_memory: Option<bool>,
}

impl TraceFormat {
    /// Text under the page model.
    pub(crate) const USUAL: Self = Self {
        name: "",
        about: "",
        sample: "",
        content: Content::Text,
        model: Model::Page,
        fits: |_, _| false,
        open: |_, _| unreachable!("each format opens itself"),
        guard: |_, _| Ok(()),
        has_columns: false,
        delimiters: None,
        is_plain_list: false,
        takes_whole_lines: false,
        is_of_memory: None,
    };
}

/// A server's own way to read the files of one trace, in place of their format's.
pub(crate) trait OwnReader: std::fmt::Debug + Send + Sync + std::panic::RefUnwindSafe {
    fn takes(&self, format: &TraceFormat, source: &Source, options: &TraceOptions) -> bool;
    fn open(&self, source: Source, options: &TraceOptions) -> Result<Opened>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Content {
    Text,
    Binary,
}

impl Content {
    /// Makes a source ready for a format with this content: text is decoded, and loses its skipped lines.
    pub(crate) fn prepare(self, source: Source, options: &TraceOptions) -> Result<Source> {
        match self {
            Self::Text => {
                let text = source.into_text()?.skip_lines(options.table.skip_lines)?;
                let takes_whole_lines = options.format.is_some_and(|format| format.takes_whole_lines);
                if takes_whole_lines { Ok(text) } else { text.with_plain_spaces() }
            }
            Self::Binary if options.table.skip_lines > 0 => Err(Error::input(
                "it is binary data, which has no lines to skip",
                message!("leave out ", Setting::SkipLines),
            )),
            Self::Binary => Ok(source),
        }
    }
}

/// A line of the sample, trimmed.
#[derive(Clone, Copy)]
pub(crate) struct SampledLine<'a> {
    /// As the file counts it, from 1.
    pub(crate) number: u64,
    pub(crate) text: &'a [u8],
}

/// The sampled lines below any title that are neither empty nor comments.
pub(crate) fn numbered_record_lines(
    source: &Source,
    is_record: impl Fn(&[u8]) -> bool,
) -> Vec<SampledLine<'_>> {
    let lines = source.sample_lines();
    let above = Heading::without_header(&lines, is_record).lines;
    (source.skipped_lines + 1..)
        .zip(lines)
        .skip(above)
        .filter(|(_, line)| !scan::is_blank_or_comment(line))
        .map(|(number, line)| SampledLine { number, text: scan::trim(line) })
        .collect()
}

/// The same lines, without their numbers.
pub(crate) fn record_lines(source: &Source, is_record: impl Fn(&[u8]) -> bool) -> Vec<&[u8]> {
    numbered_record_lines(source, is_record).iter().map(|line| line.text).collect()
}

/// A majority decides, so that one bad line is reported as such and does not hide the format.
pub(crate) fn most_lines_fit(source: &Source, is_record: impl Fn(&[u8]) -> bool) -> bool {
    let lines = record_lines(source, &is_record);
    lines.iter().filter(|line| is_record(line)).count() * 2 > lines.len()
}
