//! A reference string in a file, which must be told from a file of keys that holds only one.

use super::words::Split;
use super::{ReferenceString, split_key_note};
use crate::cache::trace::TraceOptions;
use crate::cache::trace::bad_lines::skip_lines_cure;
use crate::cache::trace::decoders::Opened;
use crate::cache::trace::format::SampledLine;
use crate::error::{Error, Result};
use crate::input::{Heading, Lines, Source, scan};
use crate::message::{message, setting};

/// The longest word that stays one key in a file such as `convert` and `generate` write for one request.
/// An exercise has more pages than this, and a generated key seldom has more digits.
const MAX_LONE_KEY_LEN: usize = 7;
/// A course's file may have this many lines above its reference string, of this many words.
const MAX_LINES_ABOVE: usize = 5;
const MAX_WORDS_ABOVE: usize = 3;

/// Whether a file's only line, which a file of keys would take for one key, is a reference string.
pub(in crate::cache::trace) fn is_several_pages(
    source: &Source,
    line: &[u8],
    options: &TraceOptions,
) -> bool {
    let is_only_line = source.is_sampled_whole() || !source.sample().contains(&b'\n');
    if !is_only_line || options.format.is_some() || options.table.header == Some(true) {
        return false;
    }
    let string = ReferenceString::new(line, options);
    let is_as_written = source.sample().strip_suffix(b"\n") == Some(line);
    let is_lone_key = string.split == Split::Everywhere && is_as_written && line.len() <= MAX_LONE_KEY_LEN;
    !is_lone_key && string.keys().nth(1).is_some()
}

/// The sample may have ended before a second line, so this reads on to be sure that there is none.
pub(in crate::cache::trace) fn open_file(source: Source, options: &TraceOptions) -> Result<Opened> {
    let heading = Heading::without_header(&source.sample_lines(), |_| false);
    let (mut lines, mut found) = (Lines::new(source), None);
    lines.skip(heading.lines)?;
    while lines.advance()? {
        lines.check_is_text().map_err(|error| lines.locate(error))?;
        if scan::is_blank_or_comment(lines.line()) {
            continue;
        }
        if found.is_some() {
            let cure = "put all keys on one line, or one on each";
            return Err(lines.locate(Error::input("found a second line after a reference string", cure)));
        }
        found = Some((lines.line().to_vec(), lines.number()));
    }
    let (mut text, line) = found.unwrap_or_default();
    text.truncate(memchr::memmem::find(&text, b" # ").unwrap_or(text.len()));

    let string = ReferenceString::new(&text, options);
    let could_be_one_key = string.split != Split::Everywhere && scan::is_one_field(&text);
    let pages = could_be_one_key.then(|| string.keys().count());
    let mut opened = ReferenceString { place: Some((lines.source.name, line)), ..string }.open();
    opened.notes.extend(pages.map(|pages| split_key_note(scan::trim(&text), pages, "")));
    opened.notes.extend((heading.title_lines > 0).then(|| "passed over a title".into()));
    Ok(opened)
}

/// The error for a file whose last line is a reference string, below short ones such as `3` and `FIFO`.
pub(in crate::cache::trace) fn refusal_of_lines_above(
    source: &Source,
    lines: &[SampledLine<'_>],
) -> Option<Error> {
    let words = |line: &SampledLine<'_>| Split::AtSeparators.words(line.text).count();
    let (last, above) = lines.split_last()?;
    let is_heading = (1..=MAX_LINES_ABOVE).contains(&above.len())
        && above.iter().all(|line| words(line) <= MAX_WORDS_ABOVE)
        && words(last) > MAX_WORDS_ABOVE;
    if !is_heading {
        return None;
    }
    let mut error =
        Error::input("found a reference string below other lines", skip_lines_cure(last.number - 1));
    let counts: Option<Vec<u64>> =
        above.iter().flat_map(|line| scan::words(line.text)).map(scan::decimal).collect();
    if matches!(counts.as_deref(), Some(&[_frames, pages]) if pages == words(last) as u64) {
        let condition = " if the two numbers above count the frames and the pages";
        error = error.or_else(message!(setting("trace_format").to("contest"), condition));
    }
    Some(error.quoting(last.text).at(&source.name, last.number))
}
