//! A buffer over an input's decompressed bytes.

mod failure;
mod open;

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::scan::PADDING;
use super::window::{Reservation, WindowMemory};
use crate::base::{Error, Result};
use crate::host::crew::Work;
use crate::host::machine::READ_ALIGNMENT;
use crate::host::read_ahead::ReadAhead;
use crate::input::Compression;

/// How much is read at a time: small enough to be parsed while it is still in the processor's cache.
const READ_SIZE: usize = 128 << 10;
const USUAL_BUFFER_SIZE: usize = 4 * READ_SIZE;
const MAX_CUT_LEN: usize = 2 * READ_SIZE;
/// A short file is not worth a thread, and nor is the start of each of many files.
const MIN_READ_BEFORE_THREAD: u64 = 256 << 10;
/// How much of an input decides its format.
const SAMPLE_SIZE: usize = 64 << 10;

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
    pub(in crate::input::bytes) fn cut_lines(&mut self, spare: &mut Vec<u8>) -> Option<Self> {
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
    pub(in crate::input::bytes) fn place(&self) -> Range<usize> {
        self.start..self.end
    }

    pub(in crate::input::bytes) fn take_buffer(&mut self) -> Vec<u8> {
        (self.start, self.end) = (0, 0);
        std::mem::take(&mut self.buffer)
    }

    /// Makes bytes that were cut off the next again.
    pub(in crate::input::bytes) fn put_back(&mut self, mut bytes: Vec<u8>) {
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
}
