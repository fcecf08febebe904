//! `keys`: one key a line, or a reference string on one line.

use super::csv;
use crate::base::{Setting, message};
use crate::cache::trace::decoders::{LineParser, open_lines_below};
use crate::cache::trace::format::{SampledLine, numbered_record_lines};
use crate::cache::trace::key_kind::KeyKind;
use crate::cache::trace::odd_keys::OddKeys;
use crate::cache::trace::prelude::*;
use crate::cache::trace::reference_string;
use crate::cache::trace::table::roles;
use crate::cache::trace::web;
use crate::input::scan::is_one_field;
use crate::input::{Heading, LineRules, Lines};

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "keys",
    about: "one key a line, or a reference string on one line; keys are opaque text",
    sample: "user:7",
    fits,
    open,
    is_plain_list: true,
    takes_whole_lines: true,
    ..TraceFormat::USUAL
};

fn fits(source: &Source, options: &TraceOptions) -> bool {
    let lines = numbered_record_lines(source, is_one_field);
    let Some(first) = lines.first() else { return true };
    if options.table.delimiter.is_some() || starts_with_a_broken_cell(&lines) {
        return false;
    }
    if is_one_column(&lines) {
        // `|` may be part of a key, so it splits only when the user says so, or below a known header.
        return !csv::has_key_among_several_columns(source, options);
    }
    let may_be_a_string = !source.is_named(csv::ENDINGS) && !roles::is_header(first.text);
    may_be_a_string
        && (lines.len() == 1 || reference_string::refusal_of_several_lines(source, &lines).is_some())
}

fn is_one_column(lines: &[SampledLine<'_>]) -> bool {
    lines.iter().filter(|line| is_one_field(line.text)).count() * 2 > lines.len()
}

/// Whether the first line opens a quote that a later one closes, as a header with a line break in it does.
fn starts_with_a_broken_cell(lines: &[SampledLine<'_>]) -> bool {
    let has_odd_quotes = |line: &&SampledLine<'_>| memchr::memchr_iter(b'"', line.text).count() % 2 == 1;
    let closing = lines.iter().skip(1).take(3).find(has_odd_quotes);
    lines[0].text.starts_with(b"\"")
        && has_odd_quotes(&&lines[0])
        && closing.is_some_and(|line| !line.text.starts_with(b"\"") || line.text.len() == 1)
}

fn open(source: Source, options: &TraceOptions) -> Result<Opened> {
    if let Some(cure) = web::unknown_layout_cure(&source).filter(|_| options.format.is_none()) {
        let as_keys = message!("give ", Setting::TraceFormat.to("keys"), " if each line is a key");
        return Err(Error::input("it seems to be a web log, in no known layout", cure).or_else(as_keys));
    }
    let mut lines = numbered_record_lines(&source, is_one_field);
    if let [only] = lines[..]
        && (!is_one_field(only.text) || reference_string::is_several_pages(&source, only.text, options))
    {
        return reference_string::open_file(source, options);
    }
    let takes_whole_lines = options.format.is_some();
    let may_be_read = takes_whole_lines || options.skip_bad_lines && is_one_column(&lines);
    if !may_be_read && let Some(error) = reference_string::refusal_of_several_lines(&source, &lines) {
        return Err(error);
    }
    let heading = find_heading(&source, &lines, options);
    lines.retain(|line| line.number > source.skipped_lines + heading.lines as u64);
    let kind = KeyKind::of(options);
    let odd_keys = OddKeys::new(&lines, kind);
    let mut notes = Vec::new();
    if kind == KeyKind::Opaque {
        if heading.header.is_empty() && options.table.header.is_none() && !odd_keys.covers_first_line() {
            notes.extend(header_note(&source, &lines));
        }
        notes.extend(spelling_notes(&lines, takes_whole_lines));
    }
    let parser = KeyLines { kind, takes_whole_lines, odd_keys, lines_read: 0 };
    let mut opened = open_lines_below(source, kind.shape(), heading, parser)?;
    opened.notes.extend(notes);
    Ok(opened)
}

/// Any text can be a key, so a column's name is a header only in a file named as a table, or if the user
/// says that there is one. No word is an address, so above addresses a name is a header too.
fn find_heading(source: &Source, lines: &[SampledLine<'_>], options: &TraceOptions) -> Heading {
    let has_addresses = options.address_base.is_some();
    let may_have_header = options.table.header.unwrap_or(has_addresses || source.is_named(csv::ENDINGS));
    let is_name = |line: &[u8]| {
        roles::is_key_name(line) || has_addresses && line.to_ascii_lowercase().starts_with(b"addr")
    };
    let header = lines.iter().take(2).position(|line| may_have_header && is_name(line.text));
    let is_header = |line: &[u8]| header.is_some_and(|at| line == lines[at].text);
    // A title above the header shows by its spaces, or by the numbers that follow.
    let heads_numbers =
        header.is_some_and(|at| lines[at + 1..].iter().all(|key| scan::looks_numeric(key.text)));
    let is_key = |line: &[u8]| {
        if heads_numbers { scan::looks_numeric(line) } else { options.format.is_some() || is_one_field(line) }
    };
    let is_record = |line: &[u8]| is_key(line) && !is_header(line);
    let rules = LineRules { has_header: options.table.header, is_record, is_header, is_free_text: true };
    Heading::above_records(&source.sample_lines(), &rules)
}

/// For a first key that may be a column's name.
fn header_note(source: &Source, lines: &[SampledLine<'_>]) -> Option<Message> {
    let (first, rest) = lines.split_first()?;
    let heads_numbers = rest.len() > 2 && rest.iter().all(|line| scan::looks_numeric(line.text));
    let is_out_of_place =
        !scan::looks_numeric(first.text) && (source.is_named(csv::ENDINGS) || heads_numbers);
    (roles::is_key_name(first.text) || is_out_of_place).then(|| {
        let reading = format!("the first line, {}, was read as a key; give ", quote(first.text));
        message!(reading, Setting::Header.to("yes"), " if it is a header")
    })
}

/// For keys that may have been meant as something else: a write, an address, or several pages.
fn spelling_notes(lines: &[SampledLine<'_>], takes_whole_lines: bool) -> Vec<Message> {
    let keys = || lines.iter().map(|line| line.text);
    let mut notes = Vec::new();
    if let Some(marked) = keys().find(|key| key.ends_with(b"(w)")) {
        let reason = "(w) marks a write only in a reference string on one line";
        notes.push(format!("{} was read as a key: {reason}", quote(marked)).into());
    }
    if !takes_whole_lines {
        notes.extend(reference_string::several_lines_note(&keys().collect::<Vec<_>>()));
    }
    if keys().filter_map(scan::without_hex_prefix).count() * 2 > lines.len() {
        notes.push(reference_string::hexadecimal_keys_note());
    }
    if takes_whole_lines && let Some(key) = keys().find(|key| !is_one_field(key)) {
        notes.push(format!("each whole line is one key, such as {}", quote(key)).into());
    } else if let Some(key) = keys().find(|key| is_one_field(key) && has_unusual_separator(key)) {
        let reason = "put plain spaces or commas between its fields if it has several";
        notes.push(format!("each whole line is one key, such as {}: {reason}", quote(key)).into());
    } else if let [only] = lines
        && only.text.len() > 3
        && !takes_whole_lines
    {
        notes.push(
            format!("{} was read as one key; put spaces between pages if it is several", quote(only.text))
                .into(),
        );
    }
    notes
}

fn has_unusual_separator(key: &[u8]) -> bool {
    scan::words(key).any(reference_string::has_separator)
}

#[derive(Clone)]
struct KeyLines {
    kind: KeyKind,
    /// Only the user can say that `New York` is one key, and not two columns.
    takes_whole_lines: bool,
    odd_keys: OddKeys,
    lines_read: u64,
}

impl KeyLines {
    #[inline(always)]
    fn push(&mut self, line: &[u8], sink: &mut Sink) -> Result<()> {
        let key = match line {
            b"*" => return Ok(()),
            _ if self.takes_whole_lines => line,
            _ if is_one_field(line) => scan::unquoted(scan::without_padding(line)),
            _ => return Err(self.refuse_several_fields(line, sink)),
        };
        self.kind.push(key, Op::READ, sink)?;
        if self.kind == KeyKind::Opaque {
            self.odd_keys.look_at(key, self.lines_read);
        }
        Ok(())
    }

    #[cold]
    fn refuse_several_fields(&self, line: &[u8], sink: &mut Sink) -> Error {
        let is_key = |word: &[u8]| self.kind.number(word).is_some() || self.odd_keys.is_usual(word);
        let cure = if scan::words(line).all(is_key) {
            sink.bad_lines.offer_no_skipping();
            message!("put each on a line of its own if they are keys")
        } else if self.odd_keys.has_usual_form() || self.kind != KeyKind::Opaque {
            message!("mend the line")
        } else {
            message!("give ", Setting::TraceFormat.to("keys"), " if each whole line is one key")
        };
        Error::input("expected one key, found several fields", cure)
    }

    /// Skipping only the bad lines at the top would keep those among them that are no requests either.
    #[cold]
    fn with_cure_at_top(&self, error: Error, sink: &mut Sink) -> Error {
        let Some(cure) = self.odd_keys.cure_at_top(self.lines_read) else { return error };
        sink.bad_lines.offer_no_skipping();
        error.or_else(cure)
    }
}

impl Tally for KeyLines {
    fn counts(&mut self) -> Vec<&mut u64> {
        vec![&mut self.lines_read]
    }

    fn learned(&self) -> u64 {
        self.odd_keys.count
    }
}

impl LineParser for KeyLines {
    #[inline(always)]
    fn take_plain_lines(&mut self, lines: &mut Lines, sink: &mut Sink) {
        if self.kind == KeyKind::Opaque && !sink.skips_empty {
            let earlier = sink.records.keys.len();
            lines.take_numbers(sink.room(), |numbers| sink.records.keys.extend(numbers.iter().copied()));
            self.lines_read += (sink.records.keys.len() - earlier) as u64;
        }
    }

    #[inline(always)]
    fn parse(&mut self, line: &[u8], sink: &mut Sink) -> Result<()> {
        self.lines_read += 1;
        if let (KeyKind::Opaque, Some(number)) = (self.kind, scan::canonical_decimal(line)) {
            sink.push(Key::Number(number), 0, Op::READ);
            return Ok(());
        }
        self.push(line, sink).map_err(|error| self.with_cure_at_top(error, sink))
    }

    fn notes(&self) -> Vec<Message> {
        self.odd_keys.notes(self.lines_read)
    }
}
