//! The loops that the formats share: one over lines, and one over binary records.

use super::formats::logs::passed_over;
use super::parallel::{Parallel, TextDecoder};
use super::sink::{Shape, Sink};
use super::time::rotation::refuse_compressed_part;
use crate::base::{Error, Message, Result, Setting, counted, message};
use crate::cache::types::{Model, ServerFacts};
use crate::host::machine::with_best_instructions;
use crate::input::{Heading, LineRules, Lines, Source, Tally, scan};

/// Turns an input into requests.
pub(crate) trait Decoder: Send {
    /// Gives the sink requests until it is full, and says whether there may be more.
    fn fill(&mut self, sink: &mut Sink) -> Result<bool>;

    /// What was assumed or passed over so far.
    fn notes(&self) -> Vec<Message> {
        Vec::new()
    }

    /// What is known so far of the server that the trace is a log of, if it is one.
    fn server(&self) -> Option<ServerFacts> {
        None
    }

    /// The hit ratio that the recorded cache has had so far, if the trace counts its hits.
    fn recorded_hit_ratio(&self) -> Option<f64> {
        None
    }

    /// The bad lines that were skipped without the sink hearing of them.
    fn skipped_lines(&self) -> u64 {
        0
    }
}

/// A trace whose start has been read.
pub(crate) struct Opened {
    pub(crate) decoder: Box<dyn Decoder>,
    pub(crate) shape: Shape,
    pub(crate) layout: Option<String>,
    /// The capacity that the trace itself names.
    pub(crate) frames: Option<u64>,
    /// Whether a read of size 0 means that the recorded cache had nothing, and not that the object is empty.
    pub(crate) has_empty_reads: bool,
    /// Whether a read may show only part of its object, as a download that was cut short does.
    pub(crate) has_partial_sizes: bool,
    /// What its records mean unless the user says otherwise, if the format alone does not tell.
    pub(crate) model: Option<Model>,
    /// Whether each request has an `Entry`, which some servers need.
    pub(crate) has_entries: bool,
    pub(crate) notes: Vec<Message>,
}

impl Opened {
    pub(crate) fn new(decoder: impl Decoder + 'static, shape: Shape) -> Self {
        Self {
            decoder: Box::new(decoder),
            shape,
            layout: None,
            frames: None,
            has_empty_reads: true,
            has_partial_sizes: false,
            model: None,
            has_entries: false,
            notes: Vec::new(),
        }
    }
}

/// Turns lines into requests. A format with nothing to note can be a closure: see `open_lines`.
pub(crate) trait LineParser: Tally + Clone + Send + 'static {
    /// False if a line bears on the next in a way that its `Tally` does not show.
    const CAN_FORK: bool = true;

    /// It gets each line that is neither empty nor a comment, trimmed.
    fn parse(&mut self, line: &[u8], sink: &mut Sink) -> Result<()>;

    /// A fast path, which takes the next lines for as long as they are plainly records, and the sink has room.
    #[inline(always)]
    fn take_plain_lines(&mut self, _: &mut Lines, _: &mut Sink) {}

    /// Takes a comment, and says whether it is part of the format.
    fn follow(&mut self, _comment: &[u8]) -> Result<bool> {
        Ok(false)
    }

    fn recorded_hit_ratio(&self) -> Option<f64> {
        None
    }

    /// What looked doubtful in the lines so far.
    fn notes(&self) -> Vec<Message> {
        Vec::new()
    }
}

#[derive(Clone)]
struct Plain<F>(F);

impl<F> Tally for Plain<F> {}

impl<F: Fn(&[u8], &mut Sink) -> Result<()> + Clone + Send + 'static> LineParser for Plain<F> {
    #[inline(always)]
    fn parse(&mut self, line: &[u8], sink: &mut Sink) -> Result<()> {
        self.0(line, sink)
    }
}

struct LineDecoder<P> {
    lines: Lines,
    parser: P,
    comments: u64,
    /// The comments that are part of the format.
    directives: u64,
    /// A copy of it is the seam between two files that were joined. Empty if there is none, or it could be a key.
    header: Vec<u8>,
    repeated_headers: u64,
}

/// How to find the title and header of a format whose records look like neither.
pub(crate) fn heading<R: Fn(&[u8]) -> bool, H: Fn(&[u8]) -> bool>(
    has_header: Option<bool>,
    is_record: R,
    is_header: H,
) -> LineRules<R, H> {
    LineRules { has_header, is_record, is_header, is_free_text: false }
}

/// Opens a format of one record a line. `parse` gets each line below the heading that is neither empty nor a
/// comment, trimmed.
pub(crate) fn open_lines(
    source: Source,
    shape: Shape,
    rules: LineRules<impl Fn(&[u8]) -> bool, impl Fn(&[u8]) -> bool>,
    parse: impl Fn(&[u8], &mut Sink) -> Result<()> + Clone + Send + 'static,
) -> Result<Opened> {
    let heading = Heading::above_records(&source.sample_lines(), &rules);
    open_lines_below(source, shape, heading, Plain(parse))
}

/// As `open_lines`, for a format that has found its heading and keeps notes of its own.
pub(crate) fn open_lines_below(
    source: Source,
    shape: Shape,
    heading: Heading,
    parser: impl LineParser,
) -> Result<Opened> {
    let mut lines = Lines::new(source);
    lines.skip(heading.lines)?;
    let passed = heading.title_lines as u64 + u64::from(!heading.header.is_empty());
    let header =
        Some(heading.header).filter(|it| it.len() > 1 && !scan::looks_numeric(it)).unwrap_or_default();
    let decoder = LineDecoder { lines, parser, comments: 0, directives: 0, header, repeated_headers: 0 };
    let mut opened = Opened::new(Parallel::new(decoder), shape);
    if passed > 0 {
        opened.notes.push(format!("passed over {}", counted(passed, "title or header line")).into());
    }
    Ok(opened)
}

impl<P: LineParser> LineDecoder<P> {
    #[inline(always)]
    fn push_each(&mut self, sink: &mut Sink) -> Result<bool> {
        loop {
            self.parser.take_plain_lines(&mut self.lines, sink);
            if sink.is_full() {
                return Ok(true);
            }
            if !self.lines.advance()? {
                return Ok(false);
            }
            let line = scan::trim(self.lines.line());
            if !line.first().is_some_and(u8::is_ascii_alphanumeric) && scan::is_blank_or_comment(line) {
                let is_known = self.parser.follow(line).map_err(|error| self.lines.locate(error))?;
                self.comments += u64::from(scan::is_comment(line) && !is_known);
                self.directives += u64::from(is_known);
            } else if line == self.header {
                self.repeated_headers += 1;
            } else if let Err(error) = match self.lines.check_is_text() {
                Ok(()) => self.parser.parse(line, sink),
                damage => damage,
            } {
                refuse_compressed_part(line)
                    .map_err(|it| it.at(&self.lines.source.name, self.lines.number()))?;
                sink.reject(self.lines.locate(error), 1)?;
            }
        }
    }
}

impl<P: LineParser> Tally for LineDecoder<P> {
    fn counts(&mut self) -> Vec<&mut u64> {
        [&mut self.comments, &mut self.repeated_headers].into_iter().chain(self.parser.counts()).collect()
    }

    fn learned(&self) -> u64 {
        self.directives + self.parser.learned()
    }
}

impl<P: LineParser> TextDecoder for LineDecoder<P> {
    fn lines(&mut self) -> &mut Lines {
        &mut self.lines
    }

    fn can_fork(&self) -> bool {
        P::CAN_FORK
    }

    fn fork(&self, lines: Lines) -> Self {
        Self { lines, parser: self.parser.clone(), header: self.header.clone(), ..*self }
    }

    fn push_lines(&mut self, sink: &mut Sink) -> Result<bool> {
        with_best_instructions(
            self,
            #[inline(always)]
            |decoder| decoder.push_each(sink),
        )
    }

    fn recorded_hit_ratio(&self) -> Option<f64> {
        self.parser.recorded_hit_ratio()
    }

    fn notes(&self) -> Vec<Message> {
        let passed = passed_over(&[(self.comments, "comment"), (self.repeated_headers, "repeated header")]);
        passed.into_iter().chain(self.parser.notes()).collect()
    }
}

struct RecordDecoder<F, const SIZE: usize> {
    source: Source,
    parse: F,
    records: u64,
}

/// Opens a format of binary records. `parse` gets no more records than the sink has room for. It takes
/// at least one, or fails on the first, and says how many it took.
pub(crate) fn open_records<const SIZE: usize>(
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
                    Err(place(Error::input(
                        cause,
                        message!("copy it again, or check ", Setting::TraceFormat),
                    )))
                };
            }
        }
        Ok(true)
    }
}

/// The little-endian number in `record[at..at + N]`.
#[inline(always)]
pub(crate) fn field<const N: usize>(record: &[u8], at: usize) -> u64 {
    let mut bytes = [0; 8];
    bytes[..N].copy_from_slice(&record[at..at + N]);
    u64::from_le_bytes(bytes)
}
