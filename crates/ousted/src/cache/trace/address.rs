//! `address`: a hexadecimal address a line, with a read or write mark before or after it.

use super::ops;
use super::prelude::*;

pub(super) const FORMAT: TraceFormat = TraceFormat {
    name: "address",
    about: "hexadecimal addresses: `0041f7a0 R`, `s 0x1fffff50 1` or a bare `0x…`",
    sample: "0041f7a0 R",
    content: Content::Text,
    fits,
    open,
};

struct Access<'a> {
    address: u64,
    spelling: &'a [u8],
    is_write: Option<bool>,
}

/// SCSI's codes are numbers, and here would be taken for addresses or sizes.
#[inline(always)]
fn mark(word: &[u8]) -> Option<bool> {
    matches!(word.first()? | 0x20, b'g'..=b'w').then(|| ops::is_write(word))?
}

#[inline(always)]
fn parse(line: &[u8]) -> Option<Access<'_>> {
    let mut words = scan::words(line);
    let (spelling, is_write) = match (words.next()?, words.next(), words.next(), words.next()) {
        (address, None, ..) => (address, None),
        (first, Some(second), unused, None) => match mark(first) {
            Some(is_write) if unused.is_none_or(|unused| scan::decimal(unused).is_some()) => {
                (second, Some(is_write))
            }
            None if unused.is_none() => (first, Some(mark(second)?)),
            _ => return None,
        },
        _ => return None,
    };
    Some(Access { address: scan::hexadecimal(spelling)?, spelling, is_write })
}

fn is_header(line: &[u8]) -> bool {
    let is_address = |word: &[u8]| word.to_ascii_lowercase().starts_with(b"addr");
    scan::words(line).any(is_address)
        && scan::words(line).count() <= 3
        && !line.iter().any(u8::is_ascii_digit)
}

fn fits(source: &Source, options: &TraceOptions) -> bool {
    let is_distinctive = |line: &[u8]| {
        parse(line).is_some_and(|access| {
            let has_prefix = scan::without_hex_prefix(access.spelling).is_some();
            let is_op_first = !line.starts_with(access.spelling) && !line[1..].starts_with(access.spelling);
            let is_one_letter = scan::words(line).any(|word| word.len() == 1 && mark(word).is_some());
            match access.is_write {
                // `7 R` and `get 1234` are as likely keys, all of which would fall into page 0.
                Some(_) => {
                    has_prefix
                        || access.spelling.len() >= 4
                            && is_one_letter
                            && (!is_op_first || access.spelling.len() >= 8)
                }
                None => has_prefix && options.page_bytes().is_some(),
            }
        })
    };
    let has_other_header = super::format::record_lines(source, is_distinctive)
        .first()
        .is_some_and(|first| !is_header(first) && scan::words(first).any(super::csv::is_key_name));
    // Short numbers with no letter and no padding are as likely decimal.
    let is_hexadecimal =
        |it: Access<'_>| it.spelling.len() >= 8 || scan::canonical_decimal(it.spelling).is_none();
    let shows_its_base =
        source.sample_lines().into_iter().filter_map(|line| parse(scan::trim(line))).any(is_hexadecimal);
    shows_its_base && !has_other_header && most_lines_fit(source, is_distinctive)
}

fn open(source: Source, options: &TraceOptions) -> Result<Opened> {
    let is_header = |line: &[u8]| options.table.header.unwrap_or_else(|| is_header(line));
    // A line that has lost its mark is cut short, unless no line has one.
    let is_bare = most_lines_fit(&source, |line| parse(line).is_some_and(|access| access.is_write.is_none()));
    open_lines(
        source,
        Shape::Addresses,
        |line| parse(line).is_some(),
        is_header,
        move |line, sink| {
            let expected = || {
                Error::input(
                    "expected a hexadecimal address with R or W, as in \"0041f7a0 R\"",
                    "mend the line",
                )
            };
            let access =
                parse(line).filter(|access| is_bare || access.is_write.is_some()).ok_or_else(expected)?;
            sink.push_range(access.address, 1, 1, access.is_write == Some(true))
        },
    )
}
