//! A buffer over an input's decompressed bytes.

use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::codec::Damage;
use super::no_break::{self, PlainSpaces};
use super::scan::PADDING;
use super::text::{self, UnixLineEnds, Utf16};
use super::window::{Reservation, WindowMemory};
use crate::base::{Error, Result, Setting, counted, message};
use crate::host::crew::Work;
use crate::host::machine::READ_ALIGNMENT;
use crate::host::read_ahead::ReadAhead;
use crate::host::resources::{MIB, Ulimit};
use crate::input::{Compression, Input, Lines};

/// How much is read at a time: small enough to be parsed while it is still in the processor's cache.
const READ_SIZE: usize = 128 << 10;
const USUAL_BUFFER_SIZE: usize = 4 * READ_SIZE;
const MAX_CUT_LEN: usize = 2 * READ_SIZE;
/// A short file is not worth a thread, and nor is the start of each of many files.
const MIN_READ_BEFORE_THREAD: u64 = 256 << 10;
/// How much of an input decides its format.
const SAMPLE_SIZE: usize = 64 << 10;
/// What is advised on top of a window that stops reading before anything is known of the content.
const MEMORY_BESIDE_WINDOW: u64 = 128 * MIB;

struct Counting(Box<dyn Read + Send>, Arc<AtomicU64>);

impl Read for Counting {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

pub(crate) struct Source {
    pub(crate) name: String,
    /// The input's length, where it is known, and how much of it has been read, both before decompression.
    pub(crate) length: Option<u64>,
    pub(crate) bytes_read: Arc<AtomicU64>,
    /// How many of the file's lines stand above the first that is read.
    pub(crate) skipped_lines: u64,
    pub(crate) windows: Arc<WindowMemory>,
    long_line: Reservation,
    compression: Option<Compression>,
    reader: Box<dyn Read + Send>,
    /// Holds the unread bytes at `start..end`, and at least `PADDING` bytes of anything after them.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    at_end: bool,
    /// What reading ahead ran into. It waits until the bytes before it have been used.
    failure: Option<Error>,
    is_read_ahead: bool,
}

impl Source {
    fn empty(windows: &Arc<WindowMemory>) -> Self {
        Self {
            name: String::new(),
            length: None,
            bytes_read: Arc::default(),
            skipped_lines: 0,
            windows: Arc::clone(windows),
            long_line: Reservation::new(windows),
            compression: None,
            reader: Box::new(io::empty()),
            buffer: vec![0; PADDING],
            start: 0,
            end: 0,
            at_end: false,
            failure: None,
            is_read_ahead: false,
        }
    }

    /// Opens the input and reads a sample of it.
    pub(crate) fn open(input: Input) -> Result<Self> {
        Self::open_beside(input, &Arc::default())
    }

    /// As `open`, for one of several inputs that share a memory limit.
    pub(crate) fn open_beside(input: Input, windows: &Arc<WindowMemory>) -> Result<Self> {
        let mut source = Self { name: input.name, length: input.length, ..Self::empty(windows) };
        source.reader = Box::new(Counting(input.reader, Arc::clone(&source.bytes_read)));
        source.read_sample()?;
        // A download is sometimes compressed twice. An archive that holds itself would never end.
        for _ in 0..2 {
            if let Some(compression) = Compression::from_content(source.available()) {
                source.compression = Some(compression);
                let window = Reservation::new(&source.windows);
                source.wrap(|packed| compression.decoder(packed, window))?;
            }
        }
        let container = match source.available() {
            [b'P', b'K', 3, 4, ..] => "a zip archive or a spreadsheet",
            [0xd0, 0xcf, 0x11, 0xe0, 0xa1, 0xb1, ..] => "a spreadsheet",
            [0x04, 0x22, 0x4d, 0x18, ..] => "an lz4 archive",
            [b'P', b'A', b'R', b'1', 0x15, ..] => "a Parquet file",
            head if head.get(257..263) == Some(b"ustar\0") || head.get(257..265) == Some(b"ustar  \0") => {
                "a tar archive"
            }
            head if Compression::from_content(head).is_some() => "compressed three times over",
            _ => return Ok(source),
        };
        Err(Error::input(format!("it is {container}"), "unpack it, or export it as CSV")
            .in_file(&source.name))
    }

    /// Opens an input that must be text.
    pub(crate) fn open_text(input: Input) -> Result<Self> {
        let source = Self::open(input)?;
        if text::looks_binary(source.sample()) {
            return Err(Error::input("it is not text", "save it as UTF-8 text").in_file(&source.name));
        }
        source.into_text()
    }

    /// From here on the bytes have no byte-order mark, are not UTF-16, and end their lines with `\n`.
    pub(crate) fn into_text(mut self) -> Result<Self> {
        if let Some(encoding) = text::utf16_encoding(self.sample()) {
            self.wrap(|bytes| Ok(Box::new(Utf16::new(bytes, encoding))))?;
        }
        if self.available().starts_with(text::BOM) {
            self.consume(text::BOM.len());
        }
        self.wrap(|bytes| Ok(Box::new(UnixLineEnds::new(bytes))))?;
        Ok(self)
    }

    /// Passes over the first lines of text, and samples what follows them.
    pub(crate) fn skip_lines(self, count: u64) -> Result<Self> {
        if count == 0 {
            return Ok(self);
        }
        let mut lines = Lines::new(self);
        while lines.number() < count && lines.advance()? {}
        let mut rest = lines.into_rest();
        rest.read_sample()?;
        if rest.available().is_empty() {
            let cause = format!("it has {}, so nothing is left to read", counted(rest.skipped_lines, "line"));
            let cure = message!("give a smaller ", Setting::SkipLines);
            return Err(Error::input(cause, cure).in_file(&rest.name));
        }
        Ok(rest)
    }

    /// Makes plain spaces of no-break ones, if those are what stands between the fields of the text's lines.
    pub(crate) fn with_plain_spaces(mut self) -> Result<Self> {
        if no_break::separates_fields(&self.sample_lines()) {
            self.wrap(|bytes| Ok(Box::new(PlainSpaces(bytes))))?;
        }
        Ok(self)
    }

    /// Passes everything unread through another reader.
    fn wrap(
        &mut self,
        adapt: impl FnOnce(Box<dyn Read + Send>) -> io::Result<Box<dyn Read + Send>>,
    ) -> Result<()> {
        let head = Cursor::new(self.available().to_vec());
        let rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        // A terminal that has ended would wait for more if it were read again.
        let unread: Box<dyn Read + Send> =
            if self.at_end { Box::new(head) } else { Box::new(head.chain(rest)) };
        self.reader = adapt(unread).map_err(|error| self.failure(error))?;
        (self.start, self.end, self.at_end) = (0, 0, false);
        self.read_sample()
    }

    fn read_sample(&mut self) -> Result<()> {
        while self.available().len() <= SAMPLE_SIZE && self.fill()? {}
        Ok(())
    }

    /// The first bytes. They do not depend on how a pipe happened to deliver them.
    pub(crate) fn sample(&self) -> &[u8] {
        &self.available()[..self.available().len().min(SAMPLE_SIZE)]
    }

    /// Whether the sample is all of the input.
    pub(crate) fn is_sampled_whole(&self) -> bool {
        self.available().len() <= SAMPLE_SIZE
    }

    /// The lines of the sample, without one that it cuts short, unless that is the only one.
    pub(crate) fn sample_lines(&self) -> Vec<&[u8]> {
        let mut lines: Vec<&[u8]> = self.sample().split(|&byte| byte == b'\n').collect();
        let whole = &lines[..lines.len() - 1];
        if !self.is_sampled_whole() && whole.iter().any(|line| !super::scan::is_blank_or_comment(line)) {
            lines.pop();
        }
        lines
    }

    /// Whether the name ends with one of `endings`, in any letter case, before any compression's ending.
    pub(crate) fn is_named(&self, endings: &[&str]) -> bool {
        let name = self.name.to_lowercase();
        let stem =
            Compression::from_file_name(&name).and(name.rsplit_once('.')).map_or(&*name, |(stem, _)| stem);
        endings.iter().any(|ending| stem.ends_with(ending))
    }

    #[inline(always)]
    pub(crate) fn available(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The available bytes and at least `PADDING` more, so that a scan can load whole vectors.
    #[inline(always)]
    pub(crate) fn padded(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    #[inline(always)]
    pub(crate) fn consume(&mut self, count: usize) {
        self.start += count;
    }

    /// Adds to the available bytes, and says whether there were any left to add.
    pub(crate) fn fill(&mut self) -> Result<bool> {
        if self.at_end {
            return self.failure.take().map_or(Ok(false), Err);
        }
        self.start_reading_ahead();
        let unread = self.end - self.start;
        self.grow_buffer(READ_ALIGNMENT + unread + READ_SIZE + PADDING)?;
        // A long line stays where it is, or else it would be copied again for each read.
        if self.start >= READ_ALIGNMENT || unread < READ_SIZE {
            let start = self.buffer[unread..].as_ptr().addr().wrapping_neg() % READ_ALIGNMENT;
            self.buffer.copy_within(self.start..self.end, start);
            (self.start, self.end) = (start, start + unread);
        }
        while !self.at_end {
            match self.reader.read(&mut self.buffer[self.end..][..READ_SIZE]) {
                Ok(0) => (self.at_end, self.reader) = (true, Box::new(io::empty())),
                Ok(count) => {
                    self.end += count;
                    return Ok(true);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(self.failure(error)),
            }
        }
        Ok(false)
    }

    fn start_reading_ahead(&mut self) {
        let is_packed_file = self.compression.is_some() && self.length.is_some();
        if is_packed_file
            && !self.is_read_ahead
            && self.bytes_read.load(Ordering::Relaxed) > MIN_READ_BEFORE_THREAD
            && let Some(seat) =
                self.windows.crew.seat(Work::Unpacking, (ReadAhead::BUFFERS * READ_SIZE) as u64)
        {
            ReadAhead::start(&mut self.reader, READ_SIZE, seat);
            self.is_read_ahead = true;
        }
    }

    /// Takes off the whole lines of about one read, as a source that keeps them in place. `spare` takes over as this
    /// one's buffer. `None` if the next line is too long for that, or is the last.
    pub(super) fn cut_lines(&mut self, spare: &mut Vec<u8>) -> Option<Self> {
        while !self.at_end && self.available().len() < READ_SIZE && !self.available().contains(&b'\n') {
            if let Err(error) = self.fill() {
                (self.at_end, self.failure) = (true, Some(error));
            }
        }
        let len = memchr::memrchr(b'\n', self.available()).filter(|&it| it < MAX_CUT_LEN)? + 1;
        let (start, end, rest) = (self.start, self.start + len, self.end - self.start - len);
        spare.resize(spare.len().max(rest + PADDING), 0);
        spare[..rest].copy_from_slice(&self.buffer[end..self.end]);
        let buffer = std::mem::replace(&mut self.buffer, std::mem::take(spare));
        (self.start, self.end) = (0, rest);
        Some(Self { buffer, start, end, at_end: true, ..Self::empty(&self.windows) })
    }

    /// Where the buffer has the available bytes.
    pub(super) fn place(&self) -> Range<usize> {
        self.start..self.end
    }

    pub(super) fn take_buffer(&mut self) -> Vec<u8> {
        (self.start, self.end) = (0, 0);
        std::mem::take(&mut self.buffer)
    }

    /// Makes bytes that were cut off the next again.
    pub(super) fn put_back(&mut self, mut bytes: Vec<u8>) {
        bytes.extend_from_slice(self.available());
        (self.start, self.end) = (0, bytes.len());
        bytes.resize(self.end + PADDING, 0);
        self.buffer = bytes;
    }

    /// A long line counts against the memory limit as a window does.
    fn grow_buffer(&mut self, len: usize) -> Result<()> {
        let added = len.saturating_sub(self.buffer.len());
        let is_allowed =
            len <= USUAL_BUFFER_SIZE || self.long_line.take((len - USUAL_BUFFER_SIZE) as u64).is_ok();
        if !is_allowed || self.buffer.try_reserve(added).is_err() {
            let cause = "a line is too long for the memory that is left";
            return Err(Error::limit(cause, "check the file's line ends").in_file(&self.name));
        }
        self.buffer.resize(self.buffer.len() + added, 0);
        Ok(())
    }

    /// At the end of the input, gives a last line the `\n` that it lacks.
    pub(crate) fn end_last_line(&mut self) {
        self.buffer.insert(self.end, b'\n');
        self.end += 1;
    }

    fn failure(&self, error: io::Error) -> Error {
        let error = match error.downcast::<Error>() {
            Ok(own) => return own.in_file(&self.name),
            Err(error) => error,
        };
        let damage = error.get_ref().and_then(|it| it.downcast_ref::<Damage>());
        let read = damage.map_or(self.bytes_read.load(Ordering::Relaxed), |it| it.within);
        match self.compression {
            Some(compression) if error.kind() == io::ErrorKind::OutOfMemory => {
                let (name, window) = (compression.name(), self.windows.reserved());
                let cause = format!(
                    "its {name} window takes {} MiB, which is more memory than is left",
                    window / MIB
                );
                let cure = Ulimit::current()
                    .map_or("free some memory".into(), |it| it.cure(window + MEMORY_BESIDE_WINDOW));
                Error::limit(cause, cure).or_else("decompress it first")
            }
            Some(compression)
                if error.raw_os_error().is_none() && error.kind() != io::ErrorKind::Unsupported =>
            {
                let name = compression.name();
                let cause = format!(
                    "the {name} data is cut short or corrupt within its first {read} bytes ({error})"
                );
                let cure = format!(
                    "download or compress it again; or, if it is several files that are not all {name}, \
                     name the files instead of joining them, as in `access.log*`"
                );
                // A file that is only cut short has nothing joined to its end.
                let is_cut_short = error.kind() == io::ErrorKind::UnexpectedEof;
                Error::input(cause, if is_cut_short { "download or compress it again".into() } else { cure })
            }
            _ => Error::io("cannot read it", error, "check the file and the device that holds it"),
        }
        .in_file(&self.name)
    }
}
