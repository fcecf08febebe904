//! `keys`: one key a line, or a reference string on one line.

use super::csv;
use crate::cache::trace::format::record_lines;
use crate::cache::trace::prelude::*;
use crate::cache::trace::roles;
use crate::input::{Heading, LineRules, Lines};

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "keys",
    about: "one key a line, or a reference string on one line; keys are opaque text",
    sample: "user:7",
    content: Content::Text,
    model: Model::Page,
    fits,
    open,
};

/// The line without the empty fields that a spreadsheet adds after it.
#[inline(always)]
fn without_padding(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., last] = line
        && scan::is_separator(*last)
    {
        line = scan::trim(rest);
    }
    line
}

#[inline(always)]
fn is_one_field(line: &[u8]) -> bool {
    let line = without_padding(scan::trim(line));
    let is_quoted = matches!(line, [b'"', inside @ .., b'"'] if !inside.contains(&b'"'));
    is_quoted || !line.iter().fold(false, |found, &byte| found | scan::is_separator(byte))
}

fn fits(source: &Source, options: &TraceOptions) -> bool {
    let lines = record_lines(source, is_one_field);
    let is_one_line =
        matches!(lines[..], [only] if !roles::is_header(only)) && !source.is_named(csv::ENDINGS);
    let is_one_column = lines.iter().filter(|line| is_one_field(line)).count() * 2 > lines.len();
    // `|` may be part of a key, so it splits only when the user says so, or below a known header.
    let is_table = options.table.delimiter.is_some()
        || is_one_column && csv::has_key_among_several_columns(source, options);
    lines.is_empty() || (is_one_line || is_one_column) && !is_table
}

fn open(source: Source, options: &TraceOptions) -> Result<Opened> {
    let records = record_lines(&source, is_one_field);
    if matches!(records[..], [only] if !is_one_field(only)) {
        return open_one_line(source);
    }
    let is_named_a_table = source.is_named(csv::ENDINGS);
    let heading = find_heading(&source, &records, options);
    let mut notes = Vec::new();
    if let [first, rest @ ..] = &records[..] {
        let is_number = |line: &&[u8]| scan::looks_numeric(line);
        let is_odd_one_out =
            !is_number(first) && (is_named_a_table || rest.len() > 2 && rest.iter().all(is_number));
        if let Some(marked) = records.iter().find(|line| line.ends_with(b"(w)")) {
            notes.push(format!(
                "{} was read as a key: (w) marks a write only in a reference string on one line",
                quote(marked)
            ));
        }
        if options.table.header.is_none()
            && heading.header.is_empty()
            && (roles::is_key_name(first) || is_odd_one_out)
        {
            notes.push(format!(
                "the first line, {}, was read as a key; pass --header yes if it is a header",
                quote(first)
            ));
        }
        if records.iter().filter(|line| scan::without_hex_prefix(line).is_some()).count() * 2 > records.len()
        {
            notes.push("the 0x… lines were read as keys; if they are addresses, give --page-size and no --trace-format".into());
        }
    }
    // Only the user can say that `New York` is one key, and not two columns.
    let takes_whole_lines = options.format.is_some();
    if takes_whole_lines && let Some(line) = records.iter().find(|line| !is_one_field(line)) {
        notes.push(format!("each whole line is one key, such as {}", quote(line)));
    }
    let mut opened = crate::cache::trace::decoders::open_lines_below(
        source,
        Shape::Keys,
        heading,
        move |line: &[u8], sink: &mut Sink| {
            match scan::canonical_decimal(line) {
                Some(number) => sink.push(Key::Number(number), 0, Op::READ),
                None if line == b"*" => {}
                None if takes_whole_lines => sink.push_text(line, 0, Op::READ)?,
                None if is_one_field(line) => sink.push_text(unquoted(without_padding(line)), 0, Op::READ)?,
                None => {
                    return Err(Error::input(
                        "expected one key, found several fields",
                        "pass --trace-format keys to take each whole line as a key",
                    ));
                }
            }
            Ok(())
        },
    )?;
    opened.notes.extend(notes.into_iter().map(Message::from));
    Ok(opened)
}

/// Any text can be a key, so a column's name is a header only in a file named as a table, or if the user says so.
fn find_heading(source: &Source, records: &[&[u8]], options: &TraceOptions) -> Heading {
    let may_have_header = options.table.header.unwrap_or_else(|| source.is_named(csv::ENDINGS));
    let header = records.iter().take(2).position(|line| may_have_header && roles::is_key_name(line));
    let is_header = |line: &[u8]| header.is_some_and(|at| line == records[at]);
    let heads_numbers = header.is_some_and(|at| records[at + 1..].iter().all(|key| scan::looks_numeric(key)));
    let is_key = |line: &[u8]| {
        if heads_numbers { scan::looks_numeric(line) } else { options.format.is_some() || is_one_field(line) }
    };
    let is_record = |line: &[u8]| is_key(line) && !is_header(line);
    let rules = LineRules { has_header: options.table.header, is_record, is_header, is_free_text: true };
    Heading::above_records(&source.sample_lines(), &rules)
}

#[inline(always)]
fn unquoted(key: &[u8]) -> &[u8] {
    match key {
        [b'"', inside @ .., b'"'] if !scan::trim(inside).is_empty() => scan::trim(inside),
        _ => key,
    }
}

/// The sample may have ended before a second line, so this reads on to be sure that there is none.
fn open_one_line(source: Source) -> Result<Opened> {
    let title = Heading::without_header(&source.sample_lines(), is_one_field).lines;
    let (mut lines, mut found) = (Lines::new(source), None);
    lines.skip(title)?;
    while lines.advance()? {
        lines.check_is_text().map_err(|error| lines.locate(error))?;
        if !scan::is_blank_or_comment(lines.line())
            && found.replace((lines.line().to_vec(), lines.number())).is_some()
        {
            let error = Error::input(
                "found a second line after a reference string",
                "put all keys on one line, or one on each",
            );
            return Err(lines.locate(error));
        }
    }
    let (mut text, line) = found.unwrap_or_default();
    text.truncate(memchr::memmem::find(&text, b" # ").unwrap_or(text.len()));
    let mut opened = open_reference_string(text, Some((lines.source.name, line)));
    opened.notes.extend((title > 0).then(|| "passed over a title".into()));
    Ok(opened)
}

/// `place` is the file and line that the string stands on.
pub(in crate::cache::trace) fn open_reference_string(text: Vec<u8>, place: Option<(String, u64)>) -> Opened {
    let keys = || {
        text.split(|&byte| scan::is_separator(byte) || byte.is_ascii_whitespace())
            .filter(|key| !matches!(*key, b"" | b"*"))
    };
    let is_number = |key: &&[u8]| key.split(|&byte| byte == b'(').next().is_some_and(scan::looks_numeric);
    let is_punctuated = |key: &&[u8]| {
        matches!(key, [b'[' | b'(' | b'{', b'0'..=b'9', ..] | [.., b'0'..=b'9', b'.' | b':' | b']' | b'}'])
    };
    let stray = keys()
        .find(|key| !is_number(key))
        .filter(|_| keys().filter(is_number).count() * 2 > keys().count())
        .or_else(|| keys().find(is_punctuated).filter(|_| !keys().all(|key| is_punctuated(&key))));
    let notes = Vec::from_iter(
        stray.map(|key| format!("every word is a key, even {} among the numbers", quote(key)).into()),
    );
    Opened { notes, ..Opened::new(ReferenceString { text, at: 0, place }, Shape::Keys) }
}

struct ReferenceString {
    text: Vec<u8>,
    at: usize,
    place: Option<(String, u64)>,
}

impl ReferenceString {
    fn next_word(&mut self) -> Option<std::ops::Range<usize>> {
        let break_at = |at: usize| match self.text[at..] {
            [0xc2, 0xa0, ..] => 2,
            [byte, ..] => usize::from(scan::is_separator(byte) || byte.is_ascii_whitespace()),
            [] => 0,
        };
        let mut start = self.at;
        while break_at(start) > 0 {
            start += break_at(start);
        }
        self.at = (start..self.text.len()).find(|&at| break_at(at) > 0).unwrap_or(self.text.len());
        (start < self.at).then_some(start..self.at)
    }
}

impl Decoder for ReferenceString {
    fn fill(&mut self, sink: &mut Sink) -> Result<bool> {
        while !sink.is_full() {
            let Some(word) = self.next_word() else { return Ok(false) };
            let pushed = match unquoted(scan::trim(&self.text[word])) {
                b"" | b"*" => Ok(()),
                mark @ [b'(', b'w' | b'W' | b'r' | b'R', b')'] => Err(Error::input(
                    format!("{} follows no key", quote(mark)),
                    "write the mark with no space before it, as in 2(w)",
                )),
                [key @ .., b'(', b'w' | b'W', b')'] => sink.push_text(scan::trim(key), 0, Op::WRITE),
                [key @ .., b'(', b'r' | b'R', b')'] | key => sink.push_text(scan::trim(key), 0, Op::READ),
            };
            pushed.map_err(|error| {
                self.place.iter().fold(error, |error, (file, line)| error.at(file, *line))
            })?;
        }
        Ok(true)
    }
}
