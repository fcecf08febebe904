//! `twitter`: the logs of Twitter's memcached clusters (Yang, Yue and Rashmi, OSDI 2020).

use std::ops::Range;

use crate::cache::trace::decoders::LineParser;
use crate::cache::trace::formats::logs::{LogFormat, expected, fits_log, open_log};
use crate::cache::trace::ops;
use crate::cache::trace::prelude::*;
use crate::cache::types::{ENDLESS_TTL, Entry, UNKNOWN_SIZE};
use crate::input::simplified;

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "twitter",
    about: "Twitter's cache logs: seconds, key, key bytes, value bytes, client, operation, TTL",
    sample: "0,user:7,6,512,1,set,3600",
    model: Model::Kv,
    fits,
    open: |source, options| Ok(Opened { has_entries: true, ..open_log(source, options, Twitter)? }),
    delimiters: Some(&[crate::input::Delimiter::Byte(b',')]),
    ..TraceFormat::USUAL
};

struct Record<'a> {
    time: Nanos,
    key: &'a [u8],
    key_size: u64,
    value_size: u64,
    op: &'a [u8],
    ttl: Nanos,
}

/// A key may hold commas, so the five fields after it are taken from the right.
#[inline(always)]
fn parse(line: &[u8]) -> Option<Record<'_>> {
    let nearby = line.get(..16).map_or(0, |start| scan::positions_of::<16>(start, b','));
    let after_time = if nearby != 0 { nearby.trailing_zeros() as usize } else { memchr::memchr(b',', line)? };
    let [after_op, after_client, after_value_size, after_key_size, after_key] =
        last_commas_nearby(line).or_else(|| last_commas(line))?;
    let key = scan::trim(line.get(after_time + 1..after_key)?);
    let op = &line[after_client + 1..after_op];
    if key.is_empty() || !op.first()?.is_ascii_alphabetic() {
        return None;
    }
    Some(Record {
        time: scan::decimal(&line[..after_time])?.checked_mul(SECOND)?,
        key,
        key_size: number(line, after_key + 1..after_key_size)?,
        value_size: number(line, after_key_size + 1..after_value_size)?,
        op,
        ttl: number(line, after_op + 1..line.len())?.checked_mul(SECOND)?,
    })
}

/// Where the last five commas are, from the right.
#[cold]
fn last_commas(line: &[u8]) -> Option<[usize; 5]> {
    let mut commas = memchr::memrchr_iter(b',', line);
    Some([commas.next()?, commas.next()?, commas.next()?, commas.next()?, commas.next()?])
}

/// The same, if they are among the last 32 bytes. The fields' lengths vary, so a loop would be mispredicted.
#[inline(always)]
fn last_commas_nearby(line: &[u8]) -> Option<[usize; 5]> {
    let start = line.len().saturating_sub(32);
    // The halves overlap in a shorter line.
    let second_half = line.len().checked_sub(16)?;
    let mut commas = scan::positions_of::<16>(&line[start..], b',')
        | scan::positions_of::<16>(&line[second_half..], b',') << (second_half - start);
    let mut next = || {
        let offset = commas.checked_ilog2()?;
        commas ^= 1 << offset;
        Some(start + offset as usize)
    };
    Some([next()?, next()?, next()?, next()?, next()?])
}

/// A field's digits. Loading the word that ends with them needs no branch on how many there are.
#[inline(always)]
fn number(line: &[u8], field: Range<usize>) -> Option<u64> {
    match (line[..field.end].last_chunk(), field.len()) {
        (Some(&word), len @ 1..=8) => scan::decimal_in_word(u64::from_le_bytes(word) >> (64 - 8 * len), len),
        _ => scan::decimal(&line[field]),
    }
}

fn fits(source: &Source, _: &TraceOptions) -> bool {
    let has_known_op = |line: &[u8]| parse(scan::trim(line)).is_some_and(|it| ops::known(it.op).is_some());
    let lines = source.sample_lines();
    let is_named_as_published = lines.iter().take(3).any(|line| is_published_header(line));
    lines.into_iter().any(has_known_op) && (is_named_as_published || fits_log::<Twitter>(source))
}

/// Any other header that names a key column makes a table.
fn is_published_header(line: &[u8]) -> bool {
    let names: Vec<String> = String::from_utf8_lossy(line).split(',').map(simplified).collect();
    matches!(&names[..], [_, _, key, value, _, _, ttl] if key == "keysize" && value == "valuesize" && ttl == "ttl")
}

#[derive(Clone)]
struct Twitter;

impl LogFormat for Twitter {
    const SHAPE: Shape = Shape::SizedKeys;

    fn is_record(line: &[u8]) -> bool {
        parse(line).is_some()
    }

    /// The logs have none, but their description names the fields, and people paste that in.
    fn is_header(line: &[u8]) -> bool {
        line.split(|&byte| byte == b',').count() == 7
            && !line.iter().any(u8::is_ascii_digit)
            && memchr::memmem::find(&line.to_ascii_lowercase(), b"ttl").is_some()
    }
}

impl Tally for Twitter {}

impl LineParser for Twitter {
    #[inline(always)]
    fn parse(&mut self, line: &[u8], sink: &mut Sink) -> Result<()> {
        let record = parse(line)
            .ok_or_else(|| expected("seconds, key, key bytes, value bytes, client, operation and TTL"))?;
        let op = match record.op {
            b"get" => Op::READ,
            b"set" => Op::WRITE,
            other => sink.ops.parse(other),
        };
        let op = if op == Op::READ && record.value_size == 0 { Op::EMPTY_READ } else { op };
        if sink.passes_over(op, 1) {
            return Ok(());
        }
        // As in memcached, where these commands always set the expiry, and those never do.
        let ttl = match op {
            Op::UPDATE if record.ttl == 0 => ENDLESS_TTL,
            Op::UNSIZED_UPDATE => 0,
            _ => record.ttl,
        };
        // A sum this large is refused with the total of all sizes, and must not pass for an unknown size.
        let size = record.key_size.saturating_add(record.value_size).min(UNKNOWN_SIZE - 1);
        sink.set_time(record.time);
        sink.set_ttl(ttl);
        sink.set_entry(Entry::new(record.key_size, 0));
        sink.push_text(record.key, size, op)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    #[test]
    fn fields_of_any_length_read_back_as_they_were_written() {
        let mut rng = Rng::new(8);
        for _ in 0..5000 {
            let mut any_number = || {
                let digits = rng.below(10) as u32;
                rng.below(10u64.pow(digits))
            };
            let [time, key_size, value_size, client, ttl] = [(); 5].map(|()| any_number());
            let key = &"k,,ey:1,2:with,commas,and,more,after"[..1 + rng.below(35) as usize];
            let line = format!("{time},{key},{key_size},{value_size},{client},get,{ttl}");
            let it = parse(line.as_bytes()).unwrap();
            assert_eq!((it.key, it.op), (key.as_bytes(), &b"get"[..]), "{line}");
            let expected = [time * SECOND, key_size, value_size, ttl * SECOND];
            assert_eq!([it.time, it.key_size, it.value_size, it.ttl], expected, "{line}");
        }
    }
}
