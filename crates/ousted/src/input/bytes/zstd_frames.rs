//! zstd data is a series of frames. One frame can only be streamed, but several, as `pzstd` writes, unpack side by side.
//!
//! A frame that gives any trouble is streamed after all, so every error is the streaming decoder's.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};

use zstd::stream::raw::{DParameter, Decoder, Operation};
use zstd::zstd_safe::{decompress, find_frame_compressed_size, get_frame_content_size};

use super::codec::Damage;
use super::window::Reservation;
use crate::host::crew::{Seat, Task, Work};

const MAX_HEADER_LEN: usize = 18;
/// Public traces are often packed with `--long`, past the default window.
const MAX_WINDOW_LOG: u32 = if usize::BITS == 64 { 31 } else { 30 };
/// The decoder's tables, and the blocks that it holds beside the window.
const OTHER_MEMORY: u64 = 512 << 10;
/// Packed bytes are read, and streamed, in pieces that end at multiples of this.
const PIECE_LEN: usize = 128 << 10;
/// Shorter frames are not worth a task.
const MIN_FRAME_LEN: u64 = 64 << 10;

pub(crate) struct Frames<R> {
    packed: Packed<R>,
    decoder: Decoder<'static>,
    window: Reservation,
    /// How much has come out of the frame that is being streamed, if one is.
    streamed: Option<u64>,
    /// The most that a streamed frame has held. The later ones are expected to be alike.
    longest: u64,
    /// The next frames, each with its packed length.
    tasks: VecDeque<(usize, Task<Option<Desk>>)>,
    current: Option<Desk>,
    spare: Vec<Desk>,
}

/// What one task works with.
struct Desk {
    packed: Vec<u8>,
    unpacked: Cursor<Vec<u8>>,
    seat: Seat,
}

impl<R: Read> Frames<R> {
    pub(crate) fn new(reader: R, window: Reservation) -> io::Result<Self> {
        let mut decoder = Decoder::new()?;
        decoder.set_parameter(DParameter::WindowLogMax(MAX_WINDOW_LOG))?;
        let packed = Packed { reader, bytes: Vec::new(), start: 0, position: 0, end: None };
        let (tasks, spare) = Default::default();
        Ok(Self { packed, decoder, window, streamed: None, longest: 0, tasks, current: None, spare })
    }

    fn start_task(&mut self) -> Option<()> {
        let crew = &self.window.memory.crew;
        if self.longest < MIN_FRAME_LEN || self.tasks.len() >= crew.enough_tasks() {
            return None;
        }
        let room = self.longest + self.longest / 4;
        // The packed frame is held twice, and may be as long as its content.
        let new_desk = || {
            let seat = crew.seat(Work::Unpacking, 3 * room)?;
            Some(Desk { packed: Vec::new(), unpacked: Cursor::new(Vec::with_capacity(room as usize)), seat })
        };
        let mut desk = self.spare.pop().or_else(new_desk).filter(|desk| desk.seat.is_allowed())?;
        let start = self.tasks.iter().map(|(len, _)| len).sum();
        self.packed.frame_at(start, room as usize)?.clone_into(&mut desk.packed);
        let len = desk.packed.len();
        let unpack = move || {
            desk.unpacked.set_position(0);
            decompress(desk.unpacked.get_mut(), &desk.packed).is_ok().then_some(desk)
        };
        self.tasks.push_back((len, crew.start(unpack)));
        Some(())
    }

    /// Says whether there is one.
    fn next_frame(&mut self) -> io::Result<bool> {
        self.spare.extend(self.current.take());
        while self.start_task().is_some() {}
        self.packed.read_to(MAX_HEADER_LEN);
        let header = self.packed.unread()?;
        if header.is_empty() {
            return Ok(false);
        }
        if let Some(size) = window_size(header) {
            self.window.reserve(size + OTHER_MEMORY)?;
        }
        match self.tasks.pop_front().and_then(|(len, task)| Some((len, task.wait()?))) {
            Some((len, desk)) => {
                self.packed.consume(len);
                self.current = Some(desk);
            }
            None => {
                self.tasks.clear();
                self.spare.clear();
                self.streamed = Some(0);
            }
        }
        Ok(true)
    }

    /// Says how much came out, which may be nothing.
    fn stream(&mut self, earlier: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.packed.read_to(1);
        let position = self.packed.position;
        let unread = self.packed.unread()?;
        let input = &unread[..unread.len().min(PIECE_LEN - (position % PIECE_LEN as u64) as usize)];
        let within = position + input.len() as u64;
        let damage = |cause: io::Error| io::Error::new(cause.kind(), Damage { within, cause });
        let status = self.decoder.run_on_buffers(input, buffer).map_err(|error| {
            // The crate keeps only the words of an error.
            let lacks_memory = error.to_string().contains("not enough memory");
            if lacks_memory { io::ErrorKind::OutOfMemory.into() } else { damage(error) }
        })?;
        if input.is_empty() && status.bytes_written == 0 && status.remaining > 0 {
            return Err(damage(io::Error::new(io::ErrorKind::UnexpectedEof, "incomplete frame")));
        }
        self.packed.consume(status.bytes_read);
        let len = earlier + status.bytes_written as u64;
        self.longest = self.longest.max(len);
        self.streamed = (status.remaining > 0).then_some(len);
        Ok(status.bytes_written)
    }
}

impl<R: Read> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = match (self.streamed, &mut self.current) {
                (Some(earlier), _) => self.stream(earlier, buffer)?,
                (None, Some(desk)) => desk.unpacked.read(buffer)?,
                (None, None) => 0,
            };
            self.window.fill(len as u64)?;
            if len > 0 || buffer.is_empty() || self.streamed.is_none() && !self.next_frame()? {
                return Ok(len);
            }
        }
    }
}

/// As in RFC 8878, section 3.1.1.1, since the decoder has no stable way to tell it. `None` if the header is
/// incomplete, or one that the decoder will refuse.
fn window_size(header: &[u8]) -> Option<u64> {
    let content_size = get_frame_content_size(header).ok()?.unwrap_or(u64::MAX);
    let is_single_segment = header[4] & 0x20 != 0;
    let base = 1u64 << (10 + (header[5] >> 3));
    let described = base + base / 8 * u64::from(header[5] & 7);
    let size = if is_single_segment { content_size } else { described.min(content_size) };
    (size <= 1 << MAX_WINDOW_LOG).then_some(size)
}

/// The packed bytes, as far ahead as they have been read.
struct Packed<R> {
    reader: R,
    bytes: Vec<u8>,
    /// Where the unread ones start, in `bytes` and in the whole.
    start: usize,
    position: u64,
    /// How reading ended, once it has. An error waits until the bytes before it have been used.
    end: Option<io::Result<()>>,
}

impl<R: Read> Packed<R> {
    /// Reads on until so many bytes are unread, or there are no more.
    fn read_to(&mut self, len: usize) {
        while self.bytes.len() - self.start < len && self.end.is_none() {
            if self.start > self.bytes.len() / 2 {
                self.bytes.drain(..std::mem::take(&mut self.start));
            }
            self.bytes.reserve(PIECE_LEN);
            let read = self.reader.by_ref().take(PIECE_LEN as u64).read_to_end(&mut self.bytes);
            self.end = (!matches!(read, Ok(PIECE_LEN))).then(|| read.map(drop));
        }
    }

    fn unread(&mut self) -> io::Result<&[u8]> {
        if self.start == self.bytes.len() {
            self.end.replace(Ok(())).transpose()?;
        }
        Ok(&self.bytes[self.start..])
    }

    fn consume(&mut self, len: usize) {
        self.start += len;
        self.position += len as u64;
    }

    /// The frame so far into the unread bytes, unless it is broken or too long.
    fn frame_at(&mut self, offset: usize, max_len: usize) -> Option<&[u8]> {
        loop {
            let rest = &self.bytes[self.start + offset..];
            match find_frame_compressed_size(rest) {
                Ok(len) => return Some(&self.bytes[self.start + offset..][..len]),
                Err(_) if self.end.is_some() || rest.len() >= max_len => return None,
                Err(_) => self.read_to(offset + rest.len() + 1),
            }
        }
    }
}
