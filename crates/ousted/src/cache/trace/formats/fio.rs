//! `fio`: the logs that fio writes with `--write_iolog`, in versions 2 and 3.

use crate::cache::trace::decoders::LineParser;
use crate::cache::trace::formats::logs::{LogFormat, expected, fits_log, open_log, passed_over};
use crate::cache::trace::key_text::join_key;
use crate::cache::trace::prelude::*;

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "fio",
    about: "fio's iolog: microseconds in version 3, then file, action, byte offset and length",
    sample: "2543 /dev/vdb read 8192 4096",
    fits,
    open: |source, options| open_log(source, options, Fio::default()),
    ..TraceFormat::USUAL
};

const MICROSECOND: Nanos = SECOND / 1_000_000;

/// A log that has lost its first line is known too, so that the error can say so.
fn fits(source: &Source, _: &TraceOptions) -> bool {
    let lines = || source.sample_lines().into_iter().map(scan::trim);
    let is_request = |line| matches!(parse(line), Some((_, Action::Request { .. })));
    let has_ending = |word: &str| lines().any(|line| line.ends_with(word.as_bytes()));
    lines().any(|line| has_times(line).is_some())
        || has_ending(" add") && has_ending(" open") && lines().any(is_request) && fits_log::<Fio>(source)
}

/// If this is the line that opens a log, whether the lines below it have times.
fn has_times(line: &[u8]) -> Option<bool> {
    match scan::without_padding(line) {
        b"fio version 2 iolog" => Some(false),
        b"fio version 3 iolog" => Some(true),
        _ => None,
    }
}

enum Action {
    Request { op: Op, offset: u64, length: u64 },
    Trim,
    Other,
}

/// The text before the last word, and that word.
#[inline(always)]
fn last_word(text: &[u8]) -> Option<(&[u8], &[u8])> {
    // Words vary in length, so a loop's end would be mispredicted.
    let nearby = text.last_chunk::<16>().and_then(|end| {
        let spaces = scan::positions_of::<16>(end, b' ') | scan::positions_of::<16>(end, b'\t');
        Some(text.len() - 16 + spaces.checked_ilog2()? as usize)
    });
    let space = nearby.or_else(|| memchr::memrchr2(b' ', b'\t', text))?;
    Some((text[..space].trim_ascii_end(), &text[space + 1..]))
}

/// The action, and all that is before it. A file's name may hold spaces, so words are taken from the right.
#[inline(always)]
fn parse(line: &[u8]) -> Option<(&[u8], Action)> {
    let (rest, last) = last_word(line)?;
    let Some(length) = scan::decimal(last) else {
        return matches!(last, b"add" | b"open" | b"close").then_some((rest, Action::Other));
    };
    let (rest, offset) = last_word(rest)?;
    let ((rest, action), offset) = (last_word(rest)?, scan::decimal(offset)?);
    let action = match action {
        b"read" => Action::Request { op: Op::READ, offset, length },
        b"write" => Action::Request { op: Op::WRITE, offset, length },
        b"trim" => Action::Trim,
        b"sync" | b"datasync" | b"sync_file_range" | b"wait" => Action::Other,
        _ => return None,
    };
    Some((rest, action))
}

#[derive(Clone, Default)]
struct Fio {
    /// `None` until a line has given the version.
    has_times: Option<bool>,
    /// fio appends each run to the log, with times from 0. So a run starts at the latest time so far.
    run_start: Nanos,
    latest: Nanos,
    file: Vec<u8>,
    trims: u64,
}

impl LogFormat for Fio {
    const SHAPE: Shape = Shape::Ranges;

    fn is_record(line: &[u8]) -> bool {
        has_times(line).is_some() || parse(line).is_some()
    }
}

impl Fio {
    /// The time, in version 3, and the file.
    #[inline(always)]
    fn split<'a>(&self, text: &'a [u8]) -> Option<(Option<Nanos>, &'a [u8])> {
        if !self.has_times? {
            return Some((None, text));
        }
        let (time, file) = text.split_at(text.iter().position(|&byte| byte <= b' ')?);
        let time = scan::decimal(time)?.checked_mul(MICROSECOND)?.checked_add(self.run_start)?;
        Some((Some(time), file.trim_ascii_start()))
    }

    #[cold]
    fn start_run(&mut self, line: &[u8]) -> Result<()> {
        let Some(has_times) = has_times(line) else {
            return Err(expected(match self.has_times {
                None => "`fio version 2 iolog` or `fio version 3 iolog`",
                Some(false) => "a file, an action such as read, an offset and a length",
                Some(true) => "microseconds, a file, an action such as read, an offset and a length",
            }));
        };
        (self.has_times, self.run_start) = (Some(has_times), self.latest);
        Ok(())
    }
}

impl Tally for Fio {}

impl LineParser for Fio {
    const CAN_FORK: bool = false;

    #[inline(always)]
    fn parse(&mut self, line: &[u8], sink: &mut Sink) -> Result<()> {
        let Some(((time, file), action)) = parse(line).and_then(|(rest, it)| Some((self.split(rest)?, it)))
        else {
            return self.start_run(line);
        };
        let Action::Request { op, offset, length } = action else {
            self.trims += u64::from(matches!(action, Action::Trim));
            return Ok(());
        };
        if let Some(time) = time {
            self.latest = self.latest.max(time);
            sink.set_time(time);
        }
        if file != self.file {
            file.clone_into(&mut self.file);
            join_key(&mut sink.volume, [file].into_iter());
        }
        sink.push_range(offset, 1, length, op)
    }

    fn notes(&self) -> Vec<Message> {
        passed_over(&[(self.trims, "trim")]).into_iter().collect()
    }
}
