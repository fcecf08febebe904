//! The memory that decompressing takes. Most of it is the window: the latest output, which later data copies from.
//!
//! A window is reserved whole, but takes real memory only as output fills it. So a small file with a huge
//! window is cheap, except under a `ulimit`.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::host::crew::Crew;
use crate::host::resources::Ulimit;

/// What an input's windows take. The thread that reads and the one that keeps to the memory limit share it.
pub(crate) struct WindowMemory {
    reserved: AtomicU64,
    filled: AtomicU64,
    allowed: AtomicU64,
    was_refused: AtomicBool,
    /// What reads ahead, in memory that is counted apart.
    pub(crate) crew: Arc<Crew>,
}

impl Default for WindowMemory {
    fn default() -> Self {
        Self {
            reserved: 0.into(),
            filled: 0.into(),
            allowed: u64::MAX.into(),
            was_refused: false.into(),
            crew: Arc::default(),
        }
    }
}

impl WindowMemory {
    /// What the windows take once they are full.
    pub(crate) fn reserved(&self) -> u64 {
        self.reserved.load(Relaxed)
    }

    /// What counts against the limit now.
    pub(crate) fn used(&self) -> u64 {
        if Ulimit::current().is_some() { self.reserved() } else { self.filled.load(Relaxed) }
    }

    /// Makes reading fail once it uses more than this.
    pub(crate) fn allow(&self, bytes: u64) {
        self.allowed.store(bytes, Relaxed);
    }

    pub(crate) fn allow_more(&self, bytes: u64) {
        self.allow(self.allowed.load(Relaxed).saturating_add(bytes));
    }

    /// Whether reading has failed for lack of memory.
    pub(crate) fn was_refused(&self) -> bool {
        self.was_refused.load(Relaxed)
    }

    fn check(&self) -> io::Result<()> {
        let fits_ulimit = Ulimit::current().is_none_or(|ulimit| ulimit.allows(self.reserved()));
        if fits_ulimit && self.used() <= self.allowed.load(Relaxed) {
            return Ok(());
        }
        self.was_refused.store(true, Relaxed);
        Err(io::ErrorKind::OutOfMemory.into())
    }
}

/// One part of a `WindowMemory`: a decoder's, or that of anything else that reading holds.
pub(crate) struct Reservation {
    pub(super) memory: Arc<WindowMemory>,
    size: u64,
    filled: u64,
}

impl Reservation {
    pub(crate) fn new(memory: &Arc<WindowMemory>) -> Self {
        Self { memory: Arc::clone(memory), size: 0, filled: 0 }
    }

    /// Call this before the decoder allocates.
    pub(super) fn reserve(&mut self, size: u64) -> io::Result<()> {
        self.memory.reserved.fetch_add(size.saturating_sub(self.size), Relaxed);
        self.size = self.size.max(size);
        self.memory.check()
    }

    /// For memory that is all in use at once.
    pub(crate) fn take(&mut self, size: u64) -> io::Result<()> {
        self.reserve(size)?;
        self.fill(size)
    }

    pub(super) fn fill(&mut self, output: u64) -> io::Result<()> {
        let added = output.min(self.size - self.filled);
        self.filled += added;
        self.memory.filled.fetch_add(added, Relaxed);
        self.memory.check()
    }
}

#[cfg(feature = "xz")]
pub(crate) use xz_blocks::XzDecoder;

#[cfg(feature = "xz")]
mod xz_blocks {
    use std::io::{BufRead, Read};

    use liblzma::stream::{Action, CONCATENATED, Error, Status, Stream};

    use super::*;

    /// How finely the need of a block is found.
    const MEMORY_STEP: u64 = 256 << 10;

    /// The crate's own reader cannot go on after a block has asked for more memory.
    pub(crate) struct XzDecoder<R> {
        packed: io::BufReader<R>,
        stream: Stream,
        window: Reservation,
    }

    impl<R: Read> XzDecoder<R> {
        pub(crate) fn new(packed: R, window: Reservation) -> io::Result<Self> {
            let stream = Stream::new_auto_decoder(MEMORY_STEP, CONCATENATED)?;
            Ok(Self { packed: io::BufReader::new(packed), stream, window })
        }

        /// The decoder does not tell what a block needs, but it refuses any limit below that.
        fn make_room_for_block(&mut self) -> io::Result<()> {
            let mut limit = self.stream.memlimit();
            while self.stream.set_memlimit(limit) == Err(Error::MemLimit) {
                limit += MEMORY_STEP;
            }
            self.window.reserve(limit)
        }
    }

    impl<R: Read> Read for XzDecoder<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            loop {
                let input = self.packed.fill_buf()?;
                let action = if input.is_empty() { Action::Finish } else { Action::Run };
                let (read_before, written_before) = (self.stream.total_in(), self.stream.total_out());
                let status = self.stream.process(input, buffer, action);
                self.packed.consume((self.stream.total_in() - read_before) as usize);
                let written = self.stream.total_out() - written_before;
                self.window.fill(written)?;
                match status {
                    Err(Error::MemLimit) => self.make_room_for_block()?,
                    Err(Error::Mem) => return Err(io::ErrorKind::OutOfMemory.into()),
                    Err(error) => return Err(error.into()),
                    Ok(Status::StreamEnd) => return Ok(written as usize),
                    // Twice in a row it could do nothing.
                    Ok(Status::MemNeeded) => return Err(io::ErrorKind::UnexpectedEof.into()),
                    Ok(_) => {}
                }
                if written > 0 {
                    return Ok(written as usize);
                }
            }
        }
    }
}
