//! `blkparse`: the text that Linux's `blkparse` makes of a `blktrace` recording.
//!
//! One I/O appears under several actions, as it moves through the block layer, so only one action is taken.

use crate::base::counted;
use crate::cache::trace::decoders::LineParser;
use crate::cache::trace::formats::logs::{LogFormat, expected, fits_log, open_log, passed_over};
use crate::cache::trace::key_text::join_key;
use crate::cache::trace::prelude::*;
use crate::cache::trace::time::timestamps;
use crate::cache::types::ByteSize;

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "blkparse",
    about: "the output of Linux's blkparse; takes action Q, or in a file with none D, or else C",
    sample: "8,0 1 7 0.000412000 951 Q WS 2048 + 8 [postgres]",
    fits: |source, _| {
        source.sample_lines().into_iter().any(|line| parse(scan::trim(line)).is_some())
            && fits_log::<Blkparse>(source)
    },
    open,
    delimiters: Some(&[]),
    ..TraceFormat::USUAL
};

const SECTOR_SIZE: u64 = 512;
/// How much text is searched for the best action before any request is given out.
const MAX_LOOK_AHEAD: usize = 8 << 20;

/// How the lines of the summary start, and those that `blkparse` prints about its input.
const SUMMARY_STARTS: [&str; 16] = [
    "CPU",
    "Total (",
    "Read ",
    "Reads ",
    "Write ",
    "Writes ",
    "PC ",
    "IO unplugs",
    "Allocation wait",
    "Dispatch wait",
    "Completion wait",
    "Throughput",
    "Events (",
    "Skips:",
    "Trace started at ",
    "Input file ",
];

/// The actions that every I/O has once, from the best.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Action {
    Queued,
    Dispatched,
    Completed,
}

impl Action {
    fn letter_and_name(self) -> (char, &'static str) {
        match self {
            Self::Queued => ('Q', "queued"),
            Self::Dispatched => ('D', "dispatched"),
            Self::Completed => ('C', "completed"),
        }
    }
}

struct Event<'a> {
    device: [&'a [u8]; 2],
    seconds: &'a [u8],
    /// `None` for the other actions, such as a merge or a message.
    action: Option<Action>,
    effect: Effect,
}

enum Effect {
    Transfer {
        sector: u64,
        length: u64,
        is_write: bool,
    },
    Discard,
    /// A flush, or a command to the device.
    Nothing,
}

#[inline(always)]
fn parse(line: &[u8]) -> Option<Event<'_>> {
    let mut words = scan::words(line);
    let mut number = || words.next().filter(|word| scan::decimal(word).is_some());
    let device = [number()?, number()?];
    let (_cpu, _sequence) = (number()?, number()?);
    let seconds = words.next().filter(|word| word.contains(&b'.'))?;
    let _pid = words.next().and_then(scan::decimal)?;
    let action = match words.next()? {
        b"Q" => Action::Queued,
        b"D" => Action::Dispatched,
        b"C" => Action::Completed,
        [b'A'..=b'Z' | b'm'] | b"UT" => {
            return words.next().and(Some(Event { device, seconds, action: None, effect: Effect::Nothing }));
        }
        _ => return None,
    };
    let flags = words.next()?;
    let effect = match (words.next()?, words.next()) {
        _ if flags.contains(&b'D') => Effect::Discard,
        (sector, Some(b"+")) => {
            let length = scan::decimal(words.next()?)?.checked_mul(SECTOR_SIZE)?;
            let is_write = flags.contains(&b'W');
            if length > 0 && (is_write || flags.contains(&b'R')) {
                Effect::Transfer { sector: scan::decimal(sector)?, length, is_write }
            } else {
                Effect::Nothing
            }
        }
        _ => Effect::Nothing,
    };
    // A line that does not end with its process, or with an error code, was cut short.
    line.ends_with(b"]").then_some(Event { device, seconds, action: Some(action), effect })
}

/// An event from just before the first has a time below 0, which `blkparse` prints as 2^64 ns less that much,
/// keeping only 32 bits of the seconds. Read as printed, it would put the clock 40 years ahead.
fn time(seconds: &[u8]) -> Option<Nanos> {
    const WRAPPED_ZERO: Nanos = 1_266_874_889_709_551_616;
    let time = timestamps::number(seconds, SECOND)?;
    let is_below_zero = (WRAPPED_ZERO - 3600 * SECOND..WRAPPED_ZERO).contains(&time);
    Some(if is_below_zero { 0 } else { time })
}

fn is_summary(line: &[u8]) -> bool {
    // `blkparse -s` heads each process's part with `name (pid)`.
    let is_process = line.ends_with(b")") && line.contains(&b'(') && !line[0].is_ascii_digit();
    is_process || SUMMARY_STARTS.iter().any(|start| line.starts_with(start.as_bytes()))
}

/// The best action under which any line moves data.
fn best_action(text: &[u8]) -> Option<Action> {
    let events = text.split(|&byte| byte == b'\n').filter_map(|line| parse(scan::trim(line)));
    events.filter(|event| matches!(event.effect, Effect::Transfer { .. })).filter_map(|it| it.action).min()
}

fn open(mut source: Source, options: &TraceOptions) -> Result<Opened> {
    let mut taken = best_action(source.available());
    if taken != Some(Action::Queued) {
        while source.available().len() < MAX_LOOK_AHEAD && source.fill()? {}
        taken = best_action(source.available());
    }
    open_log(source, options, Blkparse { taken, ..Blkparse::default() })
}

#[derive(Clone, Default)]
struct Blkparse {
    /// `None` until a line has moved data.
    taken: Option<Action>,
    transfers: u64,
    other_events: u64,
    discards: u64,
    flushes: u64,
    summary_lines: u64,
}

#[cold]
fn appears_late(better: Action, taken: Action) -> Error {
    let (better, taken) = (better.letter_and_name().0, taken.letter_and_name().0);
    let look_ahead = ByteSize(MAX_LOOK_AHEAD as u64);
    Error::limit(
        format!(
            "action {better} first appears past the limit of {look_ahead}, after action {taken} was taken"
        ),
        format!("keep the lines of one action, as `awk '$6 == \"{better}\"'` does"),
    )
}

impl LogFormat for Blkparse {
    const SHAPE: Shape = Shape::Ranges;

    fn is_record(line: &[u8]) -> bool {
        let line = scan::trim(line);
        parse(line).is_some() || is_summary(line)
    }
}

impl Tally for Blkparse {}

impl LineParser for Blkparse {
    const CAN_FORK: bool = false;

    #[inline(always)]
    fn parse(&mut self, line: &[u8], sink: &mut Sink) -> Result<()> {
        let bad_line =
            || expected("device, CPU, sequence, seconds, pid, action, flags, sector + sectors and [process]");
        let Some(event) = parse(line) else {
            return is_summary(line).then(|| self.summary_lines += 1).ok_or_else(bad_line);
        };
        if let (Some(action), Effect::Transfer { .. }) = (event.action, &event.effect) {
            let taken = *self.taken.get_or_insert(action);
            if action < taken {
                return Err(appears_late(action, taken));
            }
        }
        match event.effect {
            _ if event.action.is_none() || event.action != self.taken => self.other_events += 1,
            Effect::Discard => self.discards += 1,
            Effect::Nothing => self.flushes += 1,
            Effect::Transfer { sector, length, is_write } => {
                sink.set_time(time(event.seconds).ok_or_else(bad_line)?);
                join_key(&mut sink.volume, event.device.into_iter());
                sink.push_range(sector, SECTOR_SIZE, length, Op::write_if(is_write))?;
                self.transfers += 1;
            }
        }
        Ok(())
    }

    fn notes(&self) -> Vec<Message> {
        let taken = self.taken.map(|action| {
            let (letter, name) = action.letter_and_name();
            format!("took action {letter} ({name}), which has {}", counted(self.transfers, "I/O")).into()
        });
        let others = passed_over(&[
            (self.other_events, "other event"),
            (self.discards, "discard"),
            (self.flushes, "flush or device command"),
            (self.summary_lines, "summary line"),
        ]);
        taken.into_iter().chain(others).collect()
    }
}
