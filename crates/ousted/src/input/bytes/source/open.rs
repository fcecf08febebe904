//! Opening an input: what it is packed in, and how its text was saved.

use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Source;
use crate::base::{Error, Result, Setting, counted, message};
use crate::input::bytes::no_break::{self, PlainSpaces};
use crate::input::bytes::text::{self, UnixLineEnds, Utf16};
use crate::input::bytes::window::{Reservation, WindowMemory};
use crate::input::{Compression, Input, Lines};

struct Counting(Box<dyn Read + Send>, Arc<AtomicU64>);

impl Read for Counting {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

impl Source {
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
}
