//! The contest problems' input: two counts, then as many integers as the second says.

use std::ops::RangeInclusive;

use super::lines::MAX_LINE_LEN;
use super::scan::{
    PADDING, WINDOW, decimal, digit_positions, eight_digits, leading_digits, positions_of, trim,
};
use super::{Input, Source};
use crate::error::{Error, Result, quote};
use crate::machine::with_best_instructions;

/// The largest count that either number of the header may give.
pub(crate) const MAX_COUNT: u32 = 100_000_000;
/// Far longer than any integer, and short enough to refuse an endless word at once.
const MAX_WORD_LEN: usize = 1024;

/// How closely a contest's input must follow the problem statement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strictness {
    /// Any layout of white space, and counts up to 100,000,000.
    #[default]
    Lenient,
    /// The contest's own bounds, and each number on the line that the contest gives it.
    Strict,
}

/// What differs between the three problems' inputs.
pub(crate) struct Problem {
    /// What the two counts count, and what one of the later numbers is.
    pub(crate) size: &'static str,
    pub(crate) events: &'static str,
    pub(crate) event: &'static str,
    pub(crate) sizes: fn(Strictness) -> RangeInclusive<u32>,
    /// The number of events that a size allows.
    pub(crate) event_counts: fn(Strictness, u32) -> RangeInclusive<u32>,
    /// Whether the contest puts every event on line 2, rather than one on each line.
    pub(crate) is_one_line: bool,
}

/// Refuses a size that a library user gave and the problem does not allow.
pub(crate) fn check_count(size: u32, problem: &Problem) -> Result<()> {
    let allowed = (problem.sizes)(Strictness::Lenient);
    let refusal = || {
        Error::usage(
            format!("there cannot be {size} {}", problem.size),
            format!("give from 1 to {MAX_COUNT}"),
        )
    };
    allowed.contains(&size).then_some(()).ok_or_else(refusal)
}

/// Reads the input a batch of integers at a time, and knows the line of each.
pub(crate) struct ContestReader {
    words: Integers,
    problem: &'static Problem,
    strictness: Strictness,
    /// The first count of the header.
    pub(crate) size: u32,
    events: u32,
    /// How many numbers came before the current batch, the header included, and where in it the events start.
    earlier: u64,
    first: usize,
}

impl ContestReader {
    pub(crate) fn open(input: Input, problem: &'static Problem, strictness: Strictness) -> Result<Self> {
        Self::new(Source::open_text(input)?, problem, strictness)
    }

    pub(crate) fn new(source: Source, problem: &'static Problem, strictness: Strictness) -> Result<Self> {
        let line = source.skipped_lines + 1;
        let words = Integers { source, values: Vec::new(), used: 0, line, last_line: line, gap: 0 };
        let mut reader = Self { words, problem, strictness, size: 0, events: 0, earlier: 0, first: 0 };
        reader.size = reader.count(problem.size, (problem.sizes)(strictness))?;
        reader.events = reader.count(problem.events, (problem.event_counts)(strictness, reader.size))?;
        Ok(reader)
    }

    /// Whether there are enough events to pay for a second thread.
    pub(crate) fn is_long(&self) -> bool {
        self.events > 500_000
    }

    fn count(&mut self, what: &str, allowed: RangeInclusive<u32>) -> Result<u32> {
        let expected = format!("the number of {what}, from {} to {}", allowed.start(), allowed.end());
        if !self.load(&expected)? {
            let cure = format!("start with the numbers of {} and {}", self.problem.size, self.problem.events);
            return Err(self.ended(format!("expected {expected}, but the input ends"), cure));
        }
        let value = self.words.values[self.first];
        let Some(count) = u32::try_from(value).ok().filter(|count| allowed.contains(count)) else {
            let error = Error::input(format!("expected {expected}, found {value}"), "correct the first line");
            let error = if self.strictness == Strictness::Strict {
                error.or_else("leave out --strict")
            } else {
                error
            };
            return Err(self.locate(0, error));
        };
        self.first += 1;
        Ok(count)
    }

    /// Makes sure that a number waits at `first`, unless the input has ended.
    fn load(&mut self, expected: &str) -> Result<bool> {
        if self.first < self.words.values.len() {
            return Ok(true);
        }
        self.earlier += self.words.values.len() as u64;
        self.first = 0;
        let has_more = self.words.next_batch(expected)?;
        if self.strictness == Strictness::Strict {
            self.check_layout()?;
        }
        Ok(has_more)
    }

    fn check_layout(&self) -> Result<()> {
        for ((number, line), value) in (self.earlier..).zip(self.words.lines()).zip(&self.words.values) {
            let (wanted, layout) = if self.problem.is_one_line {
                (number.clamp(1, 2), "all the rest on line 2")
            } else {
                (number.max(1), "then one number a line")
            };
            if line != wanted {
                let cause =
                    format!("found {value} on this line, but the contest's layout has it on line {wanted}");
                let cure = format!("put the two counts on line 1, {layout}, or leave out --strict");
                return Err(Error::input(cause, cure).at(&self.words.source.name, line));
            }
        }
        Ok(())
    }

    /// The next events, or `None` once exactly as many as the header promised have been read.
    pub(crate) fn next_batch(&mut self) -> Result<Option<&[i64]>> {
        if !self.load(self.problem.event)? {
            let (found, promised, events) = (self.earlier - 2, self.events, self.problem.events);
            if found == u64::from(promised) {
                return Ok(None);
            }
            let cause =
                format!("the first line promises {promised} {events}, but the input ends after {found}");
            return Err(self.ended(cause, "add the rest, or correct the count"));
        }
        let (first, allowed) = (self.first, u64::from(self.events) + 2 - self.earlier);
        if let Some(extra) = self.words.values.get(allowed as usize) {
            let cause =
                format!("expected the end after {} {}, found {extra}", self.events, self.problem.events);
            return Err(self.locate(
                allowed as usize - first,
                Error::input(cause, "remove the rest, or correct the count"),
            ));
        }
        self.first = self.words.values.len();
        Ok(Some(&self.words.values[first..]))
    }

    /// Gives `apply` each batch of events. It returns the index and the fault of the first one that it refuses.
    pub(crate) fn for_each_batch(
        mut self,
        mut apply: impl FnMut(&[i64]) -> Result<(), (usize, Error)>,
    ) -> Result<()> {
        while let Some(events) = self.next_batch()? {
            let count = events.len();
            if let Err((index, error)) = apply(events) {
                self.first -= count;
                return Err(self.locate(index, error));
            }
        }
        Ok(())
    }

    fn locate(&self, index: usize, error: Error) -> Error {
        error.at(
            &self.words.source.name,
            self.words.lines().nth(self.first + index).unwrap_or(self.words.line),
        )
    }

    fn ended(&self, cause: String, cure: impl Into<crate::Message>) -> Error {
        Error::input(cause, cure).at(&self.words.source.name, self.words.last_line)
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn newlines(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}

/// The white-space-separated words of a line.
fn words_of(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_space(byte)).flat_map(|word| {
        // A no-break space, from text pasted off a web page, is C2 A0, and no integer holds either byte.
        let is_pasted = word.windows(2).any(|pair| pair == "\u{a0}".as_bytes());
        word.split(move |&byte| is_pasted && matches!(byte, 0xc2 | 0xa0))
            .map(trim)
            .filter(|word| !word.is_empty())
    })
}

/// Integers separated by white space. Lines are counted only by the batch, until an error needs more.
struct Integers {
    source: Source,
    values: Vec<i64>,
    /// The batch is the source's first `used` bytes, which start on `line`.
    used: usize,
    line: u64,
    /// The line of the last integer before this batch, and the bytes that have passed without one.
    last_line: u64,
    gap: usize,
}

impl Integers {
    /// The line of each value of the batch.
    fn lines(&self) -> impl Iterator<Item = u64> {
        let lines = self.source.available()[..self.used].split(|&byte| byte == b'\n');
        lines.zip(self.line..).flat_map(|(text, line)| words_of(text).map(move |_| line))
    }

    fn next_batch(&mut self, expected: &str) -> Result<bool> {
        loop {
            let batch = &self.source.available()[..self.used];
            self.line += newlines(batch);
            if !self.values.is_empty() {
                self.last_line = self.line - newlines(&batch[batch.trim_ascii_end().len()..]);
                self.gap = 0;
            }
            self.source.consume(std::mem::take(&mut self.used));
            self.values.clear();

            let has_more = self.source.fill()?;
            let text = self.source.available();
            let whole_words = text.iter().rposition(|&byte| is_space(byte)).map_or(0, |space| space + 1);
            self.used =
                if has_more && text.len() - whole_words <= MAX_WORD_LEN { whole_words } else { text.len() };
            let (padded, used, values) = (self.source.padded(), self.used, &mut self.values);
            if !with_best_instructions(
                values,
                #[inline(always)]
                |values| parse_plain(padded, used, values),
            ) {
                self.parse_any(expected)?;
            }
            if !self.values.is_empty() || !has_more {
                return Ok(!self.values.is_empty());
            }
            self.gap += self.used;
            if self.gap > MAX_LINE_LEN {
                let error =
                    Error::limit("found more than the limit of 16 MiB of white space in a row", "remove it");
                return Err(error.at(&self.source.name, self.last_line));
            }
        }
    }

    /// The general path: signs, long numbers, rare white space, and errors. The numbers before a bad
    /// word make a batch of their own, so that the first fault is the one reported.
    fn parse_any(&mut self, expected: &str) -> Result<()> {
        self.values.clear();
        let text = &self.source.available()[..self.used];
        for word in words_of(text) {
            let value = match word {
                _ if word.len() > MAX_WORD_LEN => None,
                [b'-', digits @ ..] => decimal(digits).and_then(|value| 0i64.checked_sub_unsigned(value)),
                [b'+', digits @ ..] | digits => decimal(digits).and_then(|value| value.try_into().ok()),
            };
            let Some(value) = value else {
                self.used = word.as_ptr().addr() - text.as_ptr().addr();
                if !self.values.is_empty() {
                    break;
                }
                let cause = format!("expected {expected}, found {}", quote(word));
                let error = Error::input(
                    cause,
                    "write whole numbers that fit 64 bits, with white space between them",
                );
                return Err(error.at(&self.source.name, self.line + newlines(&text[..self.used])));
            };
            self.values.push(value);
        }
        Ok(())
    }
}

/// The fast path, for `padded[..len]` when it holds only spaces, newlines and numbers of up to 16 digits.
#[inline(always)]
fn parse_plain(padded: &[u8], len: usize, values: &mut Vec<i64>) -> bool {
    let mut at = 0;
    while at < len {
        // With a fixed size, no load below needs a bounds check.
        let Some(window) = padded[at..].first_chunk::<PADDING>() else { return false };
        let word_at =
            |start: usize| u64::from_le_bytes(window[start..start + 8].try_into().unwrap_or_default());
        let within = u64::MAX >> WINDOW.saturating_sub(len - at);
        let digits = digit_positions(window) & within;
        if (digits | positions_of::<WINDOW>(window, b' ') | positions_of::<WINDOW>(window, b'\n')) & within
            != within
        {
            return false;
        }
        // A number that reaches the window's edge has no end here, and starts the next window.
        let (mut starts, mut ends) = (digits & !(digits << 1), !digits & (digits << 1));
        // A bit of this stays set only where that many digits, plus 1, stand in a row.
        let longer_than = |count: u32| {
            (0..count.ilog2()).fold(digits, |run, power| run & run >> (1 << power)) & digits >> count
        };
        let (has_long, count) = (longer_than(8) != 0, ends.count_ones());
        if has_long && longer_than(16) != 0 {
            return false;
        }
        let mut found = [0; WINDOW / 2];
        for value in &mut found[..count as usize] {
            let (start, len) = (
                starts.trailing_zeros() as usize,
                ends.trailing_zeros() as usize - starts.trailing_zeros() as usize,
            );
            (starts, ends) = (starts & (starts - 1), ends & (ends - 1));
            *value = if has_long && len > 8 {
                !(leading_digits(word_at(start), len - 8) * 100_000_000
                    + eight_digits(word_at(start + len - 8)))
            } else {
                word_at(start) << (64 - 8 * len)
            } as i64;
        }
        let len = values.len() + count as usize;
        values.extend_from_slice(&found);
        values.truncate(len);
        at += starts.trailing_zeros() as usize;
    }
    // Short numbers are still text, which this loop converts several at a time. Long ones are inverted.
    for value in values {
        *value = if *value < 0 { !*value } else { eight_digits(*value as u64) as i64 };
    }
    true
}

#[cfg(test)]
mod tests;
