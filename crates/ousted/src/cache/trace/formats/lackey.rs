//! `lackey`: the output of `valgrind --tool=lackey --trace-mem=yes`.

use crate::cache::trace::decoders::{LineParser, open_lines_below};
use crate::cache::trace::prelude::*;
use crate::input::{Heading, Lines};

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "lackey",
    about: "valgrind --tool=lackey --trace-mem=yes; a modify is one write",
    sample: "I  0401ab70,3",
    fits,
    open,
    is_of_memory: Some(true),
    ..TraceFormat::USUAL
};

#[derive(Debug, PartialEq)]
struct Access {
    address: u64,
    length: u64,
    op: Op,
}

#[inline(always)]
fn parse(line: &[u8]) -> Option<Access> {
    let mut words = scan::words(line);
    let op = match words.next()? {
        b"I" | b"i" => Op::FETCH,
        b"L" | b"l" => Op::READ,
        b"S" | b"s" => Op::WRITE,
        b"M" | b"m" => Op::MODIFY,
        _ => return None,
    };
    // Lackey never writes `0x`, and the `address` format's `s 0x1fffff50 1` has no length.
    let address =
        words.next().filter(|word| scan::without_hex_prefix(word).is_none()).and_then(scan::hexadecimal)?;
    let length = scan::decimal(words.next()?)?;
    words.next().is_none().then_some(Access { address, length, op })
}

/// A record laid out just as Lackey writes it. Its address and length are too small for the sink to refuse.
#[inline(always)]
fn parse_plain(line: &[u8]) -> Option<Access> {
    let (kind, rest) = line.split_first_chunk()?;
    let op = match kind {
        b"I  " => Op::FETCH,
        b" L " => Op::READ,
        b" S " => Op::WRITE,
        b" M " => Op::MODIFY,
        _ => return None,
    };
    let (digits, length) = match *rest {
        [b'0', b'x' | b'X', ..] => return None,
        [ref digits @ .., b',', ones @ b'0'..=b'9'] => (digits, ones - b'0'),
        [ref digits @ .., b',', tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
            (digits, 10 * (tens - b'0') + (ones - b'0'))
        }
        _ => return None,
    };
    let address = match digits.len() {
        // Most have this length, for which the loop is unrolled.
        8 => scan::hexadecimal(&digits[..8])?,
        ..16 => scan::hexadecimal(digits)?,
        _ => return None,
    };
    Some(Access { address, length: length.into(), op })
}

/// A record at the end of a line that starts with the traced program's own output.
fn recover(line: &[u8]) -> Option<Access> {
    let address = line.iter().rposition(|&byte| byte == b' ')? + 1;
    let start = address.checked_sub(3)?;
    let is_exact = matches!(&line[start..address], b"I  " | b" L " | b" S " | b" M ")
        && line[address..].get(8..)?.contains(&b',');
    is_exact.then(|| parse(&line[start..]))?
}

/// Valgrind's own lines start `==pid==`, `--pid--` or `**pid**`.
fn is_message(line: &[u8]) -> bool {
    [b"==", b"--", b"**"].iter().any(|mark| {
        line.strip_prefix(*mark).is_some_and(|rest| {
            let after = rest.iter().position(|byte| !b"0123456789:. ".contains(byte)).unwrap_or(rest.len());
            after > 0 && rest[after..].starts_with(*mark)
        })
    })
}

/// Lackey can mark where each superblock of code is entered, perhaps behind the program's own output.
fn is_superblock(line: &[u8]) -> bool {
    let address = memchr::memmem::rfind(line, b"SB ").map(|start| &line[start + 3..]);
    address.is_some_and(|address| address.len() >= 8 && scan::hexadecimal(address).is_some())
}

fn is_no_access(line: &[u8]) -> bool {
    is_superblock(line) || is_message(line)
}

fn fits(source: &Source, _: &TraceOptions) -> bool {
    let is_banner = |line: &&[u8]| is_message(line) && memchr::memmem::find(line, b"Lackey").is_some();
    // The comma, or a capital, tells a record from one of the `address` format that has no `0x`.
    let is_record = |line: &[u8]| {
        parse(line).is_some()
            && (line.contains(&b',') && line.contains(&b' ') || line.iter().any(|it| b"ILSM".contains(it)))
    };
    source.sample_lines().iter().any(is_banner)
        || most_lines_fit(source, |line| is_no_access(line) || is_record(line))
}

fn open(source: Source, _: &TraceOptions) -> Result<Opened> {
    let rules = heading(
        None,
        |line| parse(line).is_some() || recover(line).is_some() || is_no_access(line),
        |_| false,
    );
    let heading = Heading::above_records(&source.sample_lines(), &rules);
    open_lines_below(source, Shape::Ranges, heading, Lackey)
}

#[derive(Clone)]
struct Lackey;

impl Tally for Lackey {}

#[inline(always)]
fn push(Access { address, length, op }: Access, sink: &mut Sink) -> Result<()> {
    sink.push_range(address, 1, length, if sink.wants_accesses { op } else { Op::write_if(op.is_write()) })
}

impl LineParser for Lackey {
    #[inline(always)]
    fn take_plain_lines(&mut self, lines: &mut Lines, sink: &mut Sink) {
        lines.advance_while(
            usize::MAX,
            #[inline(always)]
            |padded, len| {
                !sink.is_full() && parse_plain(&padded[..len]).is_some_and(|it| push(it, sink).is_ok())
            },
        );
    }

    fn parse(&mut self, line: &[u8], sink: &mut Sink) -> Result<()> {
        match parse(line).or_else(|| recover(line).inspect(|_| sink.recovered_records += 1)) {
            Some(access) => push(access, sink),
            None if is_no_access(line) => Ok(()),
            None => Err(Error::input(
                "expected a record such as \"I  0401ab70,3\"",
                "record with --log-file=FILE to keep the program's own output apart",
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_reading_of_a_line_is_the_full_one() {
        for record in ["I  0401ab70,3", " L 1ffefffd78,16", " S 04AB0000,8", " M 0,0"] {
            assert_eq!(parse_plain(record.as_bytes()), Some(parse(scan::trim(record.as_bytes())).unwrap()));
            for (at, byte) in (0..record.len()).flat_map(|at| b"0xXg, \rL".map(|byte| (at, byte))) {
                let mut line = record.as_bytes().to_vec();
                line[at] = byte;
                assert!(
                    parse_plain(&line).is_none_or(|quick| parse(scan::trim(&line)) == Some(quick)),
                    "{line:?}"
                );
            }
        }
    }
}
