//! A reference string, as people type and paste it: `7 0 1`, `[7, 0, 1]`, `7-0-1`, `7r 0w` or `70120`.

mod file;
#[cfg(test)]
mod tests;
mod words;

pub(super) use file::{is_several_pages, open_file, refusal_of_several_lines};

use super::TraceOptions;
use super::decoders::{Decoder, Opened};
use super::key_kind::KeyKind;
use super::key_text::MAX_KEY_LEN;
use super::sink::Sink;
use crate::cache::model::Op;
use crate::error::{Error, Result, quote};
use crate::input::scan;
use crate::message::{Message, message, setting};
use crate::words::{a_few, counted};
use words::Split;

/// The shortest lone word that is taken for pages run together.
const MIN_RUN_TOGETHER: usize = 4;

pub(super) struct ReferenceString {
    text: Vec<u8>,
    split: Split,
    kind: KeyKind,
    /// Whether every page is a number followed by `r` or `w`.
    has_op_letters: bool,
    /// How much of the text has been read.
    at: usize,
    /// The file and line that it stands on.
    place: Option<(String, u64)>,
}

impl ReferenceString {
    pub(super) fn new(typed: &[u8], options: &TraceOptions) -> Self {
        let text = words::unwrapped(typed);
        let kind = KeyKind::of(options);
        let has_op_letter = |word: &[u8]| match word {
            [number @ .., b'r' | b'R' | b'w' | b'W'] => kind.number(number).is_some(),
            _ => word == b"*",
        };
        let has_op_letters = Split::AtSeparators.words(text).all(has_op_letter);
        let may_guess = options.format.is_none() && kind == KeyKind::Opaque && !has_op_letters;
        let split = if words::is_numbers_and_dashes(text) {
            Split::AtDashes
        } else if may_guess && is_run_together(text) {
            Split::Everywhere
        } else {
            Split::AtSeparators
        };
        Self { text: text.into(), split, kind, has_op_letters, at: 0, place: None }
    }

    pub(super) fn open(self) -> Opened {
        let (shape, notes) = (self.kind.shape(), Vec::from_iter(self.note()));
        Opened { notes, ..Opened::new(self, shape) }
    }

    /// Each page's key, without its mark.
    fn keys(&self) -> impl Iterator<Item = &[u8]> {
        self.split
            .words(&self.text)
            .map(|word| self.request(word).0)
            .filter(|key| !matches!(*key, b"" | b"*"))
    }

    fn request<'a>(&self, word: &'a [u8]) -> (&'a [u8], Op) {
        match scan::unquoted(scan::trim(word)) {
            [key @ .., b'(', b'w' | b'W', b')'] => (scan::trim(key), Op::WRITE),
            [key @ .., b'(', b'r' | b'R', b')'] => (scan::trim(key), Op::READ),
            [key @ .., letter] if self.has_op_letters && !key.is_empty() => {
                (key, Op::write_if(letter.eq_ignore_ascii_case(&b'w')))
            }
            key => (key, Op::READ),
        }
    }

    /// What was guessed, or looks as if it was not meant as a page.
    fn note(&self) -> Option<Message> {
        if self.split == Split::Everywhere {
            return Some(split_key_note(&self.text, self.keys().count(), ", one for each character"));
        }
        // This spares a long string of numbers the passes below.
        let is_plain = self.text.iter().all(|&byte| byte.is_ascii_digit() || scan::is_separator(byte));
        if is_plain || self.kind != KeyKind::Opaque {
            return None;
        }
        let is_number = |key: &&[u8]| key.iter().all(u8::is_ascii_digit);
        let (keys, numbers) = (self.keys().count(), self.keys().filter(is_number).count());
        let others = || self.keys().filter(|key| !is_number(key));
        let is_punctuated = |key: &&[u8]| !key.iter().all(u8::is_ascii_alphanumeric);
        let note = if numbers == keys {
            return None;
        } else if keys == 1 {
            let key = others().find(is_punctuated)?;
            format!("{} was read as one key; put spaces between pages if it is several", quote(key))
        } else if let Some(key) = others().find(|key| is_dashed_pages(key)) {
            format!("every word is a key, even {}; put spaces in place of dashes between pages", quote(key))
        } else if others().all(|key| scan::without_hex_prefix(key).is_some()) {
            return Some(hexadecimal_keys_note());
        } else if numbers * 2 >= keys || numbers > 0 && others().all(starts_or_ends_with_a_digit) {
            format!("every word is a key, even {} among the numbers", a_few(others(), 3))
        } else {
            let key = others().find(|key| has_stray_punctuation(key))?;
            format!("every word is a key, even {}", quote(key))
        };
        Some(note.into())
    }

    fn push(&self, word: &[u8], sink: &mut Sink) -> Result<()> {
        match self.request(word) {
            (b"", _) if word.ends_with(b")") => Err(Error::input(
                format!("{} follows no key", quote(word)),
                "write the mark with no space before it, as in 2(w)",
            )),
            (b"" | b"*", _) => Ok(()),
            (key, op) => self.kind.push(key, op, sink),
        }
    }
}

impl Decoder for ReferenceString {
    fn fill(&mut self, sink: &mut Sink) -> Result<bool> {
        while !sink.is_full() {
            let Some(word) = self.split.next_word(&self.text, self.at) else { return Ok(false) };
            self.at = word.end;
            self.push(&self.text[word], sink).map_err(|error| match &self.place {
                Some((file, line)) => error.at(file, *line),
                None => error,
            })?;
        }
        Ok(true)
    }
}

/// Nobody types a word past the limit on a key, so such a word is left to be refused.
fn is_run_together(text: &[u8]) -> bool {
    text.len() <= MAX_KEY_LEN
        && str::from_utf8(text).is_ok_and(|word| {
            word.chars().all(char::is_alphanumeric) && word.chars().count() >= MIN_RUN_TOGETHER
        })
}

fn starts_or_ends_with_a_digit(key: &[u8]) -> bool {
    let key = String::from_utf8_lossy(key);
    key.starts_with(char::is_numeric) || key.ends_with(char::is_numeric)
}

/// Whether a word is three or more small numbers with dashes between them. A date's year is too large.
fn is_dashed_pages(word: &[u8]) -> bool {
    let pages = || Split::AtDashes.words(word);
    words::is_numbers_and_dashes(word) && pages().count() > 2 && pages().all(|page| page.len() <= 2)
}

/// For a file of one key a line, whose keys are written as only a reference string on one line may be.
pub(super) fn several_lines_note(keys: &[&[u8]]) -> Option<Message> {
    let has_op_letter = |key: &&[u8]| matches!(key, [number @ .., b'r' | b'R' | b'w' | b'W'] if scan::decimal(number).is_some());
    let [first, .., last] = *keys else { return None };
    let is_run_below_counts = keys.len() <= 3
        && keys[..keys.len() - 1].iter().all(|key| key.len() <= 2 || key.iter().all(u8::is_ascii_alphabetic))
        && last.len() > file::MAX_LONE_KEY_LEN
        && last.iter().all(u8::is_ascii_digit);
    let is_in_brackets = first.starts_with(b"[") && !first.contains(&b']') && last.ends_with(b"]");
    let key = if is_in_brackets || keys.iter().all(has_op_letter) {
        first
    } else if is_run_below_counts || is_dashed_pages(last) {
        last
    } else {
        return None;
    };
    let cure = "if the file holds a reference string, put that alone on one line";
    Some(format!("every line is a key, even {}; {cure}", quote(key)).into())
}

/// As in the `string:` of a label, or the `[a` of a bracket that does not go round the whole.
fn has_stray_punctuation(key: &[u8]) -> bool {
    matches!(key, [b'[' | b'(' | b'{', ..] | [.., b':' | b'.' | b']' | b'}'] | b"-" | b"=")
}

/// For text that could be one key, and was read as several.
fn split_key_note(text: &[u8], pages: usize, how: &str) -> Message {
    let reading = format!("{} was read as {}{how}; give ", quote(text), counted(pages as u64, "page"));
    message!(reading, setting("trace_format").to("keys"), " if it is one key")
}

pub(super) fn hexadecimal_keys_note() -> Message {
    message!(
        "each 0x… number is a key of its own; give ",
        setting("address_base").to(16),
        " if they are addresses, to group them into pages of ",
        setting("page_size")
    )
}

/// The words of a list of pages, which is punctuated as a reference string may be.
pub(crate) fn listed_pages(list: &str) -> impl Iterator<Item = &[u8]> {
    let text = words::unwrapped(list.as_bytes());
    let split = if words::is_numbers_and_dashes(text) { Split::AtDashes } else { Split::AtSeparators };
    split.words(text).map(scan::unquoted)
}

/// Whether text holds anything that separates the pages of a reference string.
pub(super) fn has_separator(text: &[u8]) -> bool {
    Split::AtSeparators.words(text).nth(1).is_some()
}
