//! Splitting one row of delimited text into fields.
//!
//! The `csv` crate cannot split on runs of spaces, takes a quote after a space for text, and lets a
//! quote that never closes swallow the rest of the file without a word.

use std::ops::Range;
use std::str::FromStr;

use memchr::memchr;

use crate::base::{Error, Result, quote};
use crate::input::bytes::scan::{positions_of, set_bits, trim};

/// What separates the fields of a row.
///
/// It parses from one character, or from `tab`, `\t`, `space`, `comma` or `semicolon`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delimiter {
    /// One ASCII character.
    #[non_exhaustive]
    Byte(u8),
    /// A run of spaces and tabs.
    Spaces,
}

impl FromStr for Delimiter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_bytes() {
            b" " | b"space" | b"spaces" => Ok(Self::Spaces),
            b"\t" | b"\\t" | b"tab" => Ok(Self::Byte(b'\t')),
            b"comma" => Ok(Self::Byte(b',')),
            b"semicolon" => Ok(Self::Byte(b';')),
            &[byte] if !b"\"\r\n".contains(&byte) => Ok(Self::Byte(text.as_bytes()[0])),
            _ => Err(Error::usage(
                format!("{} is no delimiter", quote(text)),
                "give one ASCII character, tab or space",
            )),
        }
    }
}

impl std::fmt::Display for Delimiter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Spaces => f.write_str("spaces"),
            Self::Byte(b'\t') => f.write_str("tabs"),
            Self::Byte(b',') => f.write_str("commas"),
            Self::Byte(b';') => f.write_str("semicolons"),
            Self::Byte(byte) => f.write_str(&quote([byte])),
        }
    }
}

impl Delimiter {
    /// A bit for each of the first `BYTES` bytes that delimits.
    #[inline(always)]
    pub(crate) fn positions<const BYTES: usize>(self, bytes: &[u8]) -> u64 {
        match self {
            Self::Byte(byte) => positions_of::<BYTES>(bytes, byte),
            Self::Spaces => positions_of::<BYTES>(bytes, b' ') | positions_of::<BYTES>(bytes, b'\t'),
        }
    }

    #[inline(always)]
    fn is(self, byte: u8) -> bool {
        match self {
            Self::Byte(delimiter) => byte == delimiter,
            Self::Spaces => matches!(byte, b' ' | b'\t'),
        }
    }
}

/// Where the fields of a row are.
#[derive(Default)]
pub(crate) struct Fields {
    pub(crate) ranges: Vec<Range<usize>>,
    /// The text that the ranges index after `split_quoted`.
    pub(crate) unquoted: Vec<u8>,
    state: State,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    BeforeField,
    InPlainField,
    InQuotes,
    AfterQuote,
}

impl Fields {
    /// The fast path, for the line `padded[..len]`. It gives up, returning false, if the line holds a quote.
    #[inline(always)]
    pub(crate) fn split_plain(&mut self, padded: &[u8], len: usize, delimiter: Delimiter) -> bool {
        self.ranges.clear();
        let mut start = 0;
        for at in (0..len).step_by(32) {
            let (window, within) = (&padded[at..], (1u64 << (len - at).min(32)) - 1);
            if positions_of::<32>(window, b'"') & within != 0 {
                return false;
            }

            self.ranges.extend(
                set_bits(delimiter.positions::<32>(window) & within)
                    .map(|offset| std::mem::replace(&mut start, at + offset + 1)..at + offset),
            );
        }
        self.ranges.push(start..len);
        if delimiter == Delimiter::Spaces {
            self.ranges.retain(|range| !range.is_empty());
        }
        true
    }

    /// The general path. It returns false if the line ends within quotes: `continue_quoted` takes the next.
    pub(crate) fn split_quoted(&mut self, line: &[u8], delimiter: Delimiter) -> Result<bool> {
        self.ranges.clear();
        self.unquoted.clear();
        self.state = State::BeforeField;
        self.continue_quoted(line, delimiter)
    }

    pub(crate) fn continue_quoted(&mut self, line: &[u8], delimiter: Delimiter) -> Result<bool> {
        let mut rest = line;
        loop {
            // Within a field, only one kind of byte changes the state.
            let plain_len = match (self.state, delimiter) {
                (State::InQuotes, _) => memchr(b'"', rest),
                (State::InPlainField, Delimiter::Byte(byte)) => memchr(byte, rest),
                _ => Some(0),
            };
            let (plain, after) = rest.split_at(plain_len.unwrap_or(rest.len()));
            self.unquoted.extend_from_slice(plain);
            let Some((&byte, after)) = after.split_first() else { break };
            rest = after;
            self.state = match (self.state, byte) {
                (State::InQuotes, b'"') => State::AfterQuote,
                (State::InQuotes, _) | (State::AfterQuote, b'"') => {
                    self.unquoted.push(byte);
                    State::InQuotes
                }
                _ if delimiter.is(byte) => self.end_field(delimiter),
                (State::BeforeField | State::AfterQuote, b' ' | b'\t') => self.state,
                (State::BeforeField, b'"') => State::InQuotes,
                (State::AfterQuote, _) => {
                    return Err(Error::input(
                        "found text after a closing quote",
                        "double each quote inside a quoted field",
                    ));
                }
                (State::BeforeField | State::InPlainField, _) => {
                    self.unquoted.push(byte);
                    State::InPlainField
                }
            };
        }
        if self.state == State::InQuotes {
            self.unquoted.push(b'\n');
            return Ok(false);
        }
        self.end_field(delimiter);
        Ok(true)
    }

    /// The fields that `split_quoted` found, without their padding.
    pub(crate) fn trimmed(&self) -> Vec<Vec<u8>> {
        self.ranges.iter().map(|range| trim(&self.unquoted[range.clone()]).to_vec()).collect()
    }

    fn end_field(&mut self, delimiter: Delimiter) -> State {
        if self.state != State::BeforeField || delimiter != Delimiter::Spaces {
            self.ranges.push(self.ranges.last().map_or(0, |last| last.end)..self.unquoted.len());
        }
        State::BeforeField
    }
}

/// A line's fields, trimmed; `None` if its quotes do not close on it.
#[cfg(test)]
pub(crate) fn split(line: &[u8], delimiter: Delimiter) -> Option<Vec<Vec<u8>>> {
    let mut fields = Fields::default();
    fields.split_quoted(line, delimiter).ok()?.then(|| fields.trimmed())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    #[test]
    fn the_fast_path_equals_the_general_one() {
        let mut rng = Rng::new(4);
        for round in 0..2000 {
            let mut line: Vec<u8> = (0..rng.below(100)).map(|_| b"abc, \t"[rng.below(6) as usize]).collect();
            let len = line.len();
            line.extend([b'"', b','].repeat(32));
            let delimiter = [Delimiter::Spaces, Delimiter::Byte(b','), Delimiter::Byte(b'\t')][round % 3];
            let mut fields = Fields::default();
            assert!(fields.split_plain(&line, len, delimiter));
            let fast: Vec<_> = fields.ranges.into_iter().map(|range| trim(&line[range]).to_vec()).collect();
            assert_eq!(Some(fast), split(&line[..len], delimiter));
        }
    }

    #[test]
    fn quotes_hold_delimiters_and_quotes() {
        let fields = split(br#"a, "b,""c""" ,5" disk,"""#, Delimiter::Byte(b',')).unwrap();
        assert_eq!(fields, [&b"a"[..], br#"b,"c""#, br#"5" disk"#, b""]);
        assert_eq!(split(br#""a"b"#, Delimiter::Byte(b',')), None);
    }
}
