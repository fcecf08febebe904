//! `address`: a hexadecimal address a line, with a read or write mark before or after it.

use std::collections::BTreeSet;

use crate::cache::trace::ops;
use crate::cache::trace::prelude::*;

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "address",
    about: "hexadecimal addresses: `0041f7a0 R`, `s 0x1fffff50 1` or a bare `0x…`",
    sample: "0041f7a0 R",
    content: Content::Text,
    model: Model::Page,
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
    matches!(word.first()? | 0x20, b'g'..=b'w')
        .then(|| ops::known(word))?
        .filter(|&op| op == Op::READ || op == Op::WRITE)
        .map(Op::is_write)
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

/// The distinct addresses of the sample, if none has a letter, a `0x` or a leading 0.
fn could_be_decimal(source: &Source) -> Option<BTreeSet<&[u8]>> {
    let accesses = source.sample_lines().into_iter().filter_map(|line| parse(scan::trim(line)));
    accesses.map(|it| scan::canonical_decimal(it.spelling).and(Some(it.spelling))).collect()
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
    let lines = crate::cache::trace::format::record_lines(source, is_distinctive);
    let other_header = lines.first().filter(|first| !is_header(first) && parse(first).is_none());
    let is_likely = match could_be_decimal(source) {
        None => other_header
            .is_none_or(|header| !scan::words(header).any(crate::cache::trace::roles::is_key_name)),
        // Only a few long ones, as in an exercise, lack a letter by chance.
        Some(addresses) => {
            other_header.is_none() && addresses.len() <= 32 && addresses.iter().any(|it| it.len() >= 8)
        }
    };
    is_likely && most_lines_fit(source, is_distinctive)
}

fn open(source: Source, options: &TraceOptions) -> Result<Opened> {
    let is_record = |line: &[u8]| parse(line).is_some();
    let note = could_be_decimal(&source).map(|_| "the first addresses have no letter or 0x, and were read as hexadecimal; --offset-column reads decimal ones".into());
    // A line that has lost its mark is cut short, unless no line has one.
    let is_bare = most_lines_fit(&source, |line| parse(line).is_some_and(|access| access.is_write.is_none()));
    let mut opened = open_lines(
        source,
        Shape::Addresses,
        heading(options.table.header, is_record, is_header),
        move |line, sink| {
            let expected = || {
                Error::input(
                    "expected a hexadecimal address with R or W, as in \"0041f7a0 R\"",
                    "mend the line, or give --key-column if these are no addresses",
                )
            };
            let access =
                parse(line).filter(|access| is_bare || access.is_write.is_some()).ok_or_else(expected)?;
            sink.push_range(access.address, 1, 1, Op::write_if(access.is_write == Some(true)))
        },
    )?;
    opened.notes.extend(note);
    Ok(opened)
}
