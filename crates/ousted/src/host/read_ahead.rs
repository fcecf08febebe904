//! A reader on a thread of its own, so that unpacking never waits for parsing.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{self, Receiver, Sender};

use super::crew::Seat;

/// It gives the same pieces, and then the same error, as the reader would to reads of the same length.
pub(crate) struct ReadAhead {
    piece: Cursor<Vec<u8>>,
    full: Receiver<io::Result<Vec<u8>>>,
    empty: Sender<Vec<u8>>,
    /// How many buffers go round.
    buffers: usize,
    seat: Seat,
}

impl ReadAhead {
    /// Enough to go on for some of the system's time slices while the next stage has no core.
    pub(crate) const BUFFERS: usize = 32;

    /// Takes over `reader`, unless no thread can be started. It must never block for long, as a pipe may.
    pub(crate) fn start(reader: &mut Box<dyn Read + Send>, read_len: usize, seat: Seat) {
        let ((send_full, full), (empty, to_fill)) = (mpsc::channel(), mpsc::channel::<Vec<u8>>());
        let (hand_over, handed) = mpsc::channel::<Box<dyn Read + Send>>();
        let read_all = move || {
            let mut reader = handed.recv().ok()?;
            loop {
                let mut buffer = to_fill.recv().ok()?;
                buffer.resize(read_len, 0);
                let read = reader.read(&mut buffer).map(|len| buffer.truncate(len));
                let has_ended = read
                    .as_ref()
                    .map_or_else(|it| it.kind() != io::ErrorKind::Interrupted, |()| buffer.is_empty());
                send_full.send(read.map(|()| buffer)).ok()?;
                if has_ended {
                    return Some(());
                }
            }
        };
        if std::thread::Builder::new().spawn(read_all).is_ok() {
            (1..Self::BUFFERS).for_each(|_| drop(empty.send(Vec::new())));
            let ahead = Self { piece: Cursor::default(), full, empty, buffers: Self::BUFFERS, seat };
            hand_over.send(std::mem::replace(reader, Box::new(ahead))).ok();
        }
    }
}

impl Read for ReadAhead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.piece.position() == self.piece.get_ref().len() as u64 {
            let used = std::mem::take(&mut self.piece).into_inner();
            if self.seat.is_allowed() || self.buffers == 1 {
                self.empty.send(used).ok();
            } else {
                self.buffers -= 1;
            }
            // The end is an empty piece. Without one, what was read must not pass for the whole.
            self.piece = Cursor::new(self.full.recv().map_err(io::Error::other)??);
        }
        self.piece.read(buffer)
    }
}
