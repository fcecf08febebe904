//! Parsing text on many threads, with exactly the batches, notes and errors of one.
//!
//! Blocks of whole lines go to forks of the decoder, whose requests are then copied into the batches in order. Anything
//! out of the ordinary in a block, such as a bad line, a row that runs past its end or a new JSON field, takes back
//! that block and all after it. The decoder then reads on by itself for a while. So only it ever reports anything.

mod splice;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use self::splice::Parsed;
use super::decoders::Decoder;
use super::sink::{Records, Sink};
use crate::base::{Message, Result};
use crate::host::crew::{Seat, Task, Work};
use crate::host::resources::MIB;
use crate::input::{Lines, Tally};

/// A block that stands for more requests than this is taken back.
const MAX_BLOCK_REQUESTS: usize = 1 << 16;
/// For the text of a block, its line ends, and so many requests with every column.
const DESK_MEMORY: u64 = 8 * MIB;

const MIN_SLOW_LINE_LEN: usize = 64;

/// A decoder of text in which a record starts at the start of a line.
pub(crate) trait TextDecoder: Tally + Sized + Send + 'static {
    /// Whether even a short line takes longer to parse than its request does to simulate.
    const IS_SLOW: bool = false;

    fn lines(&mut self) -> &mut Lines;

    /// Gives the sink requests until it is full or the lines end, and says whether it is full.
    fn push_lines(&mut self, sink: &mut Sink) -> Result<bool>;

    /// Goes on after the last line, and says whether there may be more requests.
    fn finish(&mut self, _: &mut Sink) -> Result<bool> {
        Ok(false)
    }

    /// Not in the middle of a record, or ever if one record bears on the next.
    fn can_fork(&self) -> bool;

    /// A copy that reads these lines.
    fn fork(&self, lines: Lines) -> Self;

    fn notes(&self) -> Vec<Message>;

    fn recorded_hit_ratio(&self) -> Option<f64>;
}

pub(crate) struct Parallel<D> {
    decoder: D,
    tasks: VecDeque<Task<Block<D>>>,
    /// The requests that are being copied, and the desk that they came from.
    current: Option<(Parsed, Desk)>,
    spare: Vec<Desk>,
    /// How many batches the decoder is still to fill by itself, and how many after the next block that is taken back.
    /// That doubles, so that a file full of such blocks wastes little.
    batches_alone: u32,
    next_batches_alone: u32,
    /// Whether parsing is most of the work. If not, the copying of blocks pays only on cores that would be idle.
    is_slow: bool,
}

/// The memory of one block after another.
struct Desk {
    text: Vec<u8>,
    records: Records,
    seat: Seat,
}

struct Block<D> {
    decoder: D,
    sink: Sink,
    is_sound: bool,
    desk: Desk,
    /// Where the desk has the block's text.
    place: Range<usize>,
}

impl<D: TextDecoder> Parallel<D> {
    pub(crate) fn new(mut decoder: D) -> Self {
        let source = &decoder.lines().source;
        let is_slow = D::IS_SLOW || source.sample().len() > MIN_SLOW_LINE_LEN * source.sample_lines().len();
        let (tasks, spare) = Default::default();
        Self { decoder, tasks, current: None, spare, batches_alone: 1, next_batches_alone: 1, is_slow }
    }

    fn start_task(&mut self, sink: &Sink) -> Option<()> {
        let source = &self.decoder.lines().source;
        let crew = Arc::clone(&source.windows.crew);
        // A pipe may have nothing more to give until long after the limit is reached.
        let may_wait_in_vain = sink.limit.is_some() && source.length.is_none();
        let is_worth_it = (self.is_slow || crew.has_idle_threads()) && !may_wait_in_vain;
        if !is_worth_it || self.tasks.len() >= crew.enough_tasks() || !self.decoder.can_fork() {
            return None;
        }
        let new_desk = || {
            Some(Desk {
                text: Vec::new(),
                records: Records::default(),
                seat: crew.seat(Work::Parsing, DESK_MEMORY)?,
            })
        };
        let mut desk = self.spare.pop().or_else(new_desk).filter(|desk| desk.seat.is_allowed())?;
        let (lines, place) = self.decoder.lines().cut(&mut desk.text)?;
        let mut decoder = self.decoder.fork(lines).zeroed();
        let mut sink = sink.fork(std::mem::take(&mut desk.records));
        self.tasks.push_back(crew.start(move || {
            sink.start(0, MAX_BLOCK_REQUESTS);
            let is_sound = matches!(decoder.push_lines(&mut sink), Ok(false));
            desk.text = decoder.lines().take_buffer();
            Block { decoder, sink, is_sound, desk, place }
        }));
        Some(())
    }

    /// Makes the next block the current one, unless the decoder is to go on by itself.
    fn next_block(&mut self, sink: &mut Sink) -> bool {
        self.spare.extend(self.current.take().map(|(parsed, desk)| Desk { records: parsed.records, ..desk }));
        while self.start_task(sink).is_some() {}
        let Some(mut block) = self.tasks.pop_front().map(Task::wait) else { return false };
        if !block.is_sound || block.decoder.learned() != self.decoder.learned() || !sink.can_join(&block.sink)
        {
            let mut text = Vec::new();
            for Block { desk, place, .. } in [block].into_iter().chain(self.tasks.drain(..).map(Task::wait)) {
                text.extend_from_slice(&desk.text[place]);
            }
            self.decoder.lines().put_back(text);
            self.batches_alone = self.next_batches_alone;
            self.next_batches_alone = self.next_batches_alone.saturating_mul(2);
            return false;
        }
        self.next_batches_alone = (self.next_batches_alone - 1).max(1);
        self.decoder.add(&mut block.decoder);
        self.decoder.lines().count_as_read(block.decoder.lines());
        sink.add(&mut block.sink);
        self.current = Some((Parsed::new(block.sink.records), block.desk));
        true
    }
}

impl<D: TextDecoder> Decoder for Parallel<D> {
    fn fill(&mut self, sink: &mut Sink) -> Result<bool> {
        while self.batches_alone == 0 {
            if let Some((parsed, _)) = &mut self.current {
                parsed.move_into(sink);
            }
            if sink.is_full() {
                return Ok(true);
            }
            if !self.next_block(sink) {
                self.spare.clear();
                break;
            }
        }
        self.batches_alone = self.batches_alone.saturating_sub(1);
        Ok(self.decoder.push_lines(sink)? || self.decoder.finish(sink)?)
    }

    fn notes(&self) -> Vec<Message> {
        self.decoder.notes()
    }

    fn recorded_hit_ratio(&self) -> Option<f64> {
        self.decoder.recorded_hit_ratio()
    }
}
