//! The loops that the formats share: one over lines, and one over binary records.

use super::sink::{Shape, Sink};
use crate::error::{Error, Result};
use crate::input::{Lines, Source, scan, title_lines};
use crate::message::Message;
use crate::words::counted;

/// Turns an input into requests.
pub(super) trait Decoder: Send {
    /// Gives the sink requests until it is full, and says whether there may be more.
    fn fill(&mut self, sink: &mut Sink) -> Result<bool>;

    /// What was assumed or passed over so far.
    fn notes(&self) -> Vec<Message> {
        Vec::new()
    }
}

/// A trace whose start has been read.
pub(super) struct Opened {
    pub(super) decoder: Box<dyn Decoder>,
    pub(super) shape: Shape,
    pub(super) layout: Option<String>,
    /// The capacity that the trace itself names.
    pub(super) frames: Option<u64>,
    /// Whether a read of size 0 means that the recorded cache had nothing, and not that the object is empty.
    pub(super) has_empty_reads: bool,
    pub(super) notes: Vec<Message>,
}

impl Opened {
    pub(super) fn new(decoder: impl Decoder + 'static, shape: Shape) -> Self {
        Self {
            decoder: Box::new(decoder),
            shape,
            layout: None,
            frames: None,
            has_empty_reads: true,
            notes: Vec::new(),
        }
    }
}

struct LineDecoder<F> {
    lines: Lines,
    parse: F,
    comments: u64,
    /// Empty if there is none. A copy of it may be a key, or the seam between two files that were joined.
    header: Vec<u8>,
    first_copy_of_header: Option<u64>,
}

/// The `heading` of a format whose records look like no title: a header or a title directly above one.
pub(super) fn heading(
    header: Option<bool>,
    is_record: impl Fn(&[u8]) -> bool,
    is_header: impl Fn(&[u8]) -> bool,
) -> impl Fn(&[&[u8]]) -> usize {
    move |lines| {
        let above = lines
            .iter()
            .take(3)
            .take_while(|line| {
                !is_record(line) && (is_header(line) || is_title(line, lines[lines.len() - 1]))
            })
            .count();
        match header {
            Some(false) => 0,
            _ if above > 0 && lines.get(above).is_some_and(|line| is_record(line)) => above,
            _ => usize::from(header.unwrap_or_else(|| lines.first().is_some_and(|line| is_header(line)))),
        }
    }
}

/// A damaged record is no title, and nor are unknown names for a record's fields: both must be refused.
fn is_title(line: &[u8], record: &[u8]) -> bool {
    let is_word = |word: &&[u8]| word.len() > 2 && !word.iter().any(u8::is_ascii_digit);
    scan::words(line).next().filter(is_word).is_some()
        && scan::words(line).filter(is_word).count() > 1
        && scan::words(line).count() != scan::words(record).count()
}

/// Opens a format of one record a line. `parse` gets each line that is neither empty nor a comment,
/// trimmed. `is_record` tells records from a title, and `heading` says how many of the first such lines are no data.
pub(super) fn open_lines(
    source: Source,
    shape: Shape,
    is_record: impl Fn(&[u8]) -> bool,
    heading: impl Fn(&[&[u8]]) -> usize,
    parse: impl FnMut(&[u8], &mut Sink) -> Result<()> + Send + 'static,
) -> Result<Opened> {
    let sample = source.sample_lines();
    let (mut above, mut header) = (title_lines(&sample, is_record), Vec::new());
    let filled = (above..sample.len()).filter(|&at| !scan::is_blank_or_comment(sample[at]));
    let (places, filled): (Vec<_>, Vec<_>) = filled.map(|at| (at, scan::trim(sample[at]))).unzip();
    if let Some(last) = heading(&filled).min(filled.len()).checked_sub(1) {
        (above, header) = (places[last] + 1, filled[last].to_vec());
    }
    let passed = sample[..above].iter().filter(|line| !scan::is_blank_or_comment(line)).count() as u64;
    let mut lines = Lines::new(source);
    lines.skip(above)?;
    let mut opened =
        Opened::new(LineDecoder { lines, parse, comments: 0, header, first_copy_of_header: None }, shape);
    opened.notes.extend(
        (passed > 0).then(|| format!("passed over {}", counted(passed, "title or header line")).into()),
    );
    Ok(opened)
}

impl<F: FnMut(&[u8], &mut Sink) -> Result<()> + Send> Decoder for LineDecoder<F> {
    fn fill(&mut self, sink: &mut Sink) -> Result<bool> {
        while !sink.is_full() {
            if !self.lines.advance()? {
                return Ok(false);
            }
            let line = scan::trim(self.lines.line());
            if !line.first().is_some_and(u8::is_ascii_alphanumeric) && scan::is_blank_or_comment(line) {
                self.comments += u64::from(scan::is_comment(line));
            } else if let Err(error) = self.lines.check_is_text().and_then(|()| (self.parse)(line, sink)) {
                sink.reject(self.lines.locate(error), 1)?;
            } else if line == self.header {
                self.first_copy_of_header.get_or_insert(self.lines.number());
            }
        }
        Ok(true)
    }

    fn notes(&self) -> Vec<Message> {
        let comments =
            (self.comments > 0).then(|| format!("passed over {}", counted(self.comments, "comment")));
        let copy = self.first_copy_of_header.map(|line| {
            format!("line {line} repeats the header, and was read as a key: remove it if files were joined")
        });
        comments.into_iter().chain(copy).map(Message::from).collect()
    }
}

struct RecordDecoder<F, const SIZE: usize> {
    source: Source,
    parse: F,
    records: u64,
}

/// Opens a format of binary records. `parse` gets no more records than the sink has room for. It takes
/// at least one, or fails on the first, and says how many it took.
pub(super) fn open_records<const SIZE: usize>(
    source: Source,
    shape: Shape,
    parse: impl FnMut(&[[u8; SIZE]], &mut Sink) -> Result<usize> + Send + 'static,
) -> Result<Opened> {
    Ok(Opened::new(RecordDecoder { source, parse, records: 0 }, shape))
}

impl<F, const SIZE: usize> Decoder for RecordDecoder<F, SIZE>
where
    F: FnMut(&[[u8; SIZE]], &mut Sink) -> Result<usize> + Send,
{
    fn fill(&mut self, sink: &mut Sink) -> Result<bool> {
        while !sink.is_full() {
            let (records, rest) = self.source.available().as_chunks::<SIZE>();
            let place = |error: Error| error.in_record(self.records + 1, self.records * SIZE as u64);
            if !records.is_empty() {
                let taken = (self.parse)(&records[..records.len().min(sink.room())], sink).map_err(place)?;
                self.source.consume(taken * SIZE);
                self.records += taken as u64;
                continue;
            }
            let left = rest.len();
            if !self.source.fill()? {
                let cause = format!("it ends after {left} of a record's {SIZE} bytes");
                return if left == 0 {
                    Ok(false)
                } else {
                    Err(place(Error::input(cause, "copy it again, or check --trace-format")))
                };
            }
        }
        Ok(true)
    }
}

/// The little-endian number in `record[at..at + N]`.
#[inline(always)]
pub(super) fn field<const N: usize>(record: &[u8], at: usize) -> u64 {
    let mut bytes = [0; 8];
    bytes[..N].copy_from_slice(&record[at..at + N]);
    u64::from_le_bytes(bytes)
}
