//! A reference string, as people type and paste it: `7 0 1`, `[7, 0, 1]`, `7-0-1`, `R7 W0`, `(1..9)x3` or `70120`.

mod file;
mod marks;
mod notes;
mod shorthand;
#[cfg(test)]
mod tests;
mod words;

use std::ops::Range;

pub(super) use file::{is_several_pages, open_file, refusal_of_several_lines};
pub(super) use notes::{hexadecimal_keys_note, several_lines_note};

use super::TraceOptions;
use super::decoders::{Decoder, Opened};
use super::key_kind::KeyKind;
use super::key_text::MAX_KEY_LEN;
use super::sink::Sink;
use crate::base::{Error, Result, Setting, grouped, message, quote};
use crate::cache::types::Op;
use crate::input::scan;
use shorthand::{PageRange, Repeats};
use words::Split;

/// The shortest lone word that is taken for pages run together.
const MIN_RUN_TOGETHER: usize = 4;
/// The longest range in a list of pages, which is written out.
const MAX_LISTED_RANGE: u64 = 10_000;

pub(super) struct ReferenceString {
    text: Vec<u8>,
    split: Split,
    kind: KeyKind,
    /// Whether only its `0x` says that it holds addresses, which leaves the base of a bare number open.
    is_base_inferred: bool,
    has_op_letters: bool,
    /// Whether the user has not said what the words are.
    may_guess: bool,
    has_dots: bool,
    repeats: Repeats,
    /// How much of the text has been read, and the rest of the range that was read last.
    at: usize,
    range: Option<(PageRange, Op)>,
    /// The file and line that it stands on.
    place: Option<(String, u64)>,
}

impl ReferenceString {
    pub(super) fn new(typed: &[u8], options: &TraceOptions) -> Self {
        let mut text = words::unwrapped(typed).to_vec();
        let kind = KeyKind::of(options);
        let repeats = Repeats::take_from(&mut text);
        marks::join_lone_letters(&mut text, kind);
        let has_op_letters = marks::are_letters_marks(&text, kind);
        let may_guess = options.format.is_none() && kind == KeyKind::Opaque;
        let mut string = Self {
            split: if words::is_numbers_and_dashes(&text) { Split::AtDashes } else { Split::AtSeparators },
            has_dots: shorthand::has_dots(&text),
            text,
            kind,
            is_base_inferred: false,
            has_op_letters,
            may_guess,
            repeats,
            at: 0,
            range: None,
            place: None,
        };
        if may_guess && string.has_addresses(options) {
            (string.kind, string.is_base_inferred) = (KeyKind::HexadecimalAddress, true);
        } else if may_guess && !has_op_letters && is_run_together(&string.text) && !is_prefixed(&string.text)
        {
            string.split = Split::Everywhere;
        }
        string
    }

    /// As in a file, `0x` numbers are addresses if there is a page size, or if they are read and written. A range
    /// of them can be nothing else.
    fn has_addresses(&self, options: &TraceOptions) -> bool {
        let is_marked = |word| marks::in_brackets(word).is_some();
        memchr::memchr2(b'x', b'X', &self.text).is_some()
            && self.keys().any(is_prefixed)
            && (options.page_bytes().is_some()
                || self.has_op_letters
                || self.has_dots
                || self.split.words(&self.text).any(is_marked))
    }

    pub(super) fn open(self) -> Result<Opened> {
        if self.repeats.has_count_of_zero() {
            return Err(
                self.locate(Error::input("a repeat has a count of 0", "give 1 or more, or remove it"))
            );
        }
        if (self.has_dots || !self.repeats.is_empty()) && self.pages().is_none() {
            return Err(self.locate(shorthand::too_many_pages()));
        }
        if self.may_guess
            && !self.has_op_letters
            && self.split == Split::AtSeparators
            && let Some((word, page)) = marks::doubtful_write(&self.text, self.kind)
        {
            let cause = format!("{} could be a write or a name, as not every page is a number", quote(word));
            let write = format!("mark a write as in {}(w), or give ", String::from_utf8_lossy(page));
            return Err(self.locate(Error::input(
                cause,
                message!(write, Setting::TraceFormat.to("keys"), " if it is a name"),
            )));
        }
        let (shape, notes) = (self.kind.shape(), Vec::from_iter(self.note()));
        Ok(Opened { notes, ..Opened::new(self, shape) })
    }

    /// How many pages it stands for, or `None` past the limit.
    fn pages(&self) -> Option<u64> {
        let pages_in = |part: Range<usize>| {
            let pages = self.keys_in(part).map(|key| self.range_in(key).map_or(1, PageRange::pages));
            pages.fold(0, u64::saturating_add)
        };
        let pages = self.repeats.added_pages(pages_in)?.saturating_add(pages_in(0..self.text.len()));
        (pages <= shorthand::MAX_PAGES).then_some(pages)
    }

    /// Each page's key, or each range, without its mark.
    fn keys(&self) -> impl Iterator<Item = &[u8]> {
        self.keys_in(0..self.text.len())
    }

    fn keys_in(&self, part: Range<usize>) -> impl Iterator<Item = &[u8]> {
        let keys = self.split.words(&self.text[part]).map(|word| self.request(word).0);
        keys.filter(|key| !matches!(*key, b"" | b"*"))
    }

    fn request<'a>(&self, word: &'a [u8]) -> (&'a [u8], Op) {
        let word = scan::unquoted(scan::trim(word));
        let by_letter = || self.has_op_letters.then(|| marks::by_letter(word, self.kind))?;
        marks::in_brackets(word).or_else(by_letter).unwrap_or((word, Op::READ))
    }

    #[inline]
    fn range_in(&self, key: &[u8]) -> Option<PageRange> {
        self.has_dots.then(|| PageRange::parse(key, self.kind))?
    }

    fn push(&mut self, word: Range<usize>, sink: &mut Sink) -> Result<()> {
        let word = &self.text[word];
        let (key, op) = self.request(word);
        if key.is_empty() && word.ends_with(b")") {
            let cure = "write the mark with no space before it, as in 2(w)";
            return Err(Error::input(format!("{} follows no key", quote(word)), cure));
        }
        if matches!(key, b"" | b"*") {
            return Ok(());
        }
        if self.is_base_inferred && key.len() > 1 && key[0].is_ascii_digit() && !is_prefixed(key) {
            let cause = format!("{} has no 0x, as other addresses do", quote(key));
            return Err(Error::input(cause, message!("add it, or give ", Setting::AddressBase, " 10 or 16")));
        }
        if let Some(range) = self.range_in(key) {
            self.range = Some((range, op));
            return Ok(());
        }
        if self.has_dots && is_broken_range(key) {
            let cure = "write a range with both its ends and no spaces or commas, as in 1..100";
            return Err(Error::input(format!("{} is neither a page nor a range", quote(key)), cure));
        }
        self.kind.push(key, op, sink)
    }

    /// Reads a page of a range, or a word, or goes back to the start of a repeat. It is false at the end.
    #[inline]
    fn step(&mut self, sink: &mut Sink) -> Result<bool> {
        if let Some((range, op)) = &mut self.range
            && let Some(key) = range.next()
        {
            return self.kind.push(key.as_bytes(), *op, sink).and(Ok(true));
        }
        let word = self.split.next_word(&self.text, self.at);
        if let Some(start) = self.repeats.rewind_before(word.as_ref().map_or(usize::MAX, |word| word.start)) {
            self.at = start;
            return Ok(true);
        }
        let Some(word) = word else { return Ok(false) };
        self.at = word.end;
        self.push(word, sink).and(Ok(true))
    }

    fn locate(&self, error: Error) -> Error {
        match &self.place {
            Some((file, line)) => error.at(file, *line),
            None => error,
        }
    }
}

impl Decoder for ReferenceString {
    fn fill(&mut self, sink: &mut Sink) -> Result<bool> {
        while !sink.is_full() {
            if !self.step(sink).map_err(|error| self.locate(error))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn is_prefixed(key: &[u8]) -> bool {
    scan::without_hex_prefix(key).is_some()
}

/// As in `1, 2, ..., 9`, `1.. 9` or `1..9..2`.
fn is_broken_range(key: &[u8]) -> bool {
    let is_part = |letter: char| letter.is_ascii_digit() || ".…-".contains(letter);
    shorthand::has_dots(key) && String::from_utf8_lossy(key).chars().all(is_part)
}

/// Nobody types a word past the limit on a key, so such a word is left to be refused.
fn is_run_together(text: &[u8]) -> bool {
    text.len() <= MAX_KEY_LEN
        && str::from_utf8(text).is_ok_and(|word| {
            word.chars().all(char::is_alphanumeric) && word.chars().count() >= MIN_RUN_TOGETHER
        })
}

/// The words of a list of pages, which is punctuated as a reference string may be. Each page of a range has what
/// follows the range in brackets.
pub(crate) fn listed_pages(list: &str) -> Result<Vec<String>> {
    let text = words::unwrapped(list.as_bytes());
    let split = if words::is_numbers_and_dashes(text) { Split::AtDashes } else { Split::AtSeparators };
    let mut pages = Vec::new();
    for word in split.words(text) {
        let word = String::from_utf8_lossy(scan::unquoted(word));
        let (key, marks) = word.split_at(word.find('(').unwrap_or(word.len()));
        match PageRange::parse(key.as_bytes(), KeyKind::Opaque) {
            Some(range) if range.pages() > MAX_LISTED_RANGE => {
                let cause = format!("{} is more than {} pages", quote(key), grouped(MAX_LISTED_RANGE));
                return Err(Error::limit(cause, message!("fill so many frames with ", Setting::Warmup)));
            }
            Some(range) => pages.extend(range.map(|page| page + marks)),
            None => pages.push(word.into_owned()),
        }
    }
    Ok(pages)
}

/// Whether text holds anything that separates the pages of a reference string.
pub(super) fn has_separator(text: &[u8]) -> bool {
    Split::AtSeparators.words(text).nth(1).is_some()
}
