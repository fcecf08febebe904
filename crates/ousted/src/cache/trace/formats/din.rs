//! `din`: the input of the Dinero cache simulator, a label and a hexadecimal address a line.

use crate::cache::trace::decoders::LineParser;
use crate::cache::trace::format::record_lines;
use crate::cache::trace::formats::logs::{LogFormat, expected, open_log, passed_over};
use crate::cache::trace::prelude::*;

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "din",
    about: "Dinero: a label (0 read, 1 write, 2 fetch, 3 other read) and a hexadecimal address",
    sample: "2 400a1c",
    fits,
    open: |source, options| open_log(source, options, Din::default()),
    ..TraceFormat::USUAL
};

const WRITE: u8 = b'1';
const FETCH: u8 = b'2';
/// These two are commands to Dinero's cache, and access no memory.
const COPY_BACK: u8 = b'4';
const INVALIDATE: u8 = b'5';

const MAX_INSTRUCTION_LEN: u64 = 16;
/// How many fetches must follow on from the one before to show a running program, and no chance.
const MIN_SEQUENTIAL_FETCHES: usize = 8;

/// The label and the address. Anything may follow them.
#[inline(always)]
fn parse(line: &[u8]) -> Option<(u8, u64)> {
    let mut words = scan::words(line);
    let &[label @ b'0'..=INVALIDATE] = words.next()? else { return None };
    Some((label, scan::hexadecimal(words.next()?)?))
}

/// Two numbers could be anything. Without the name, it takes fetches that step through a program's code.
fn fits(source: &Source, _: &TraceOptions) -> bool {
    if source.is_named(&[".din"]) {
        return most_lines_fit(source, Din::is_record);
    }
    let records: Option<Vec<_>> = record_lines(source, Din::is_record).into_iter().map(parse).collect();
    let fetches: Vec<u64> =
        records.iter().flatten().filter(|(label, _)| *label == FETCH).map(|&(_, address)| address).collect();
    let is_sequential = |pair: &&[u64]| (1..=MAX_INSTRUCTION_LEN).contains(&pair[1].wrapping_sub(pair[0]));
    let sequential = fetches.windows(2).filter(is_sequential).count();
    let has_a_letter = |address: &u64| format!("{address:x}").contains(char::is_alphabetic);
    sequential >= MIN_SEQUENTIAL_FETCHES && sequential * 2 > fetches.len() && fetches.iter().any(has_a_letter)
}

#[derive(Clone, Default)]
struct Din {
    commands: u64,
}

impl LogFormat for Din {
    const SHAPE: Shape = Shape::Addresses;

    fn is_record(line: &[u8]) -> bool {
        parse(line).is_some()
    }
}

impl Tally for Din {
    fn counts(&mut self) -> Vec<&mut u64> {
        vec![&mut self.commands]
    }
}

impl LineParser for Din {
    #[inline(always)]
    fn parse(&mut self, line: &[u8], sink: &mut Sink) -> Result<()> {
        match parse(line) {
            Some((COPY_BACK | INVALIDATE, _)) => {
                self.commands += 1;
                Ok(())
            }
            Some((FETCH, address)) if sink.wants_accesses => sink.push_range(address, 1, 1, Op::FETCH),
            Some((label, address)) => sink.push_range(address, 1, 1, Op::write_if(label == WRITE)),
            None => Err(expected("a label from 0 to 5 and a hexadecimal address, as in \"2 400a1c\"")),
        }
    }

    fn notes(&self) -> Vec<Message> {
        passed_over(&[(self.commands, "copy-back or invalidate command")]).into_iter().collect()
    }
}
