//! A key, and a sequence of them.

use std::ops::Range;

use super::fingerprint::Fingerprint;
use crate::collections::KeyLoad;

/// A key. Numbers and texts are kept in separate tables, so they never collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key<'a> {
    Number(u64),
    /// Never empty.
    Text(&'a [u8]),
}

impl std::fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Key::Number(number) => write!(f, "{number}"),
            // Bytes that are not UTF-8 are spelled out, so that two keys never look like one.
            Key::Text(text) => text
                .utf8_chunks()
                .try_for_each(|chunk| write!(f, "{}{}", chunk.valid(), chunk.invalid().escape_ascii())),
        }
    }
}

/// A sequence of keys, packed.
#[derive(Default)]
pub(crate) struct KeyBatch {
    /// For each key, its number or its fingerprint's hash.
    numbers: Vec<u64>,
    /// Each fingerprint's check, and 0 for a number. It stops at the last text key.
    checks: Vec<u32>,
    /// Where each key's text ends; a number's text is empty. It stops there too, or is empty if texts are dropped.
    text_ends: Vec<usize>,
    text: Vec<u8>,
    /// Whether only fingerprints are kept, so that `get` gives every text as empty. Set it while the batch is empty.
    pub(crate) drops_texts: bool,
}

impl KeyBatch {
    #[inline(always)]
    pub(crate) fn push(&mut self, key: Key<'_>) {
        match key {
            Key::Number(number) => self.numbers.push(number),
            Key::Text(text) => {
                let print = Fingerprint::of(text);
                self.catch_up_with_numbers();
                self.numbers.push(print.hash);
                self.checks.push(print.check);
                if !self.drops_texts {
                    self.text.extend_from_slice(text);
                    self.text_ends.push(self.text.len());
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn extend(&mut self, numbers: impl Iterator<Item = u64>) {
        self.numbers.extend(numbers);
    }

    #[inline(always)]
    fn catch_up_with_numbers(&mut self) {
        if self.checks.len() < self.numbers.len() {
            self.checks.resize(self.numbers.len(), 0);
            self.text_ends.resize(if self.drops_texts { 0 } else { self.numbers.len() }, self.text.len());
        }
    }

    /// Adds some keys of a batch that keeps or drops its texts as this one does.
    pub(crate) fn extend_from(&mut self, other: &Self, range: Range<usize>) {
        let checks = other.checks.get(range.start..range.end.min(other.checks.len())).unwrap_or_default();
        if let Some(last) = checks.iter().rposition(|&check| check != 0) {
            self.catch_up_with_numbers();
            self.checks.extend_from_slice(&checks[..=last]);
            let (start, end) = (other.text_start(range.start), other.text_start(range.end));
            let ends = other.text_ends.get(range.start..=range.start + last).unwrap_or_default();
            self.text_ends.extend(ends.iter().map(|end| end - start + self.text.len()));
            self.text.extend_from_slice(&other.text[start..end]);
        }
        self.numbers.extend_from_slice(&other.numbers[range]);
    }

    /// Where the keys from `start` on end, if there may be so many, and none after the one that brings so much text.
    pub(crate) fn end_within(&self, start: usize, count: usize, text_len: usize) -> usize {
        let text_end = self.text_start(start) + text_len;
        let last = self.text_ends.partition_point(|&end| end < text_end);
        let end = if last < self.text_ends.len() { start.max(last + 1) } else { self.len() };
        end.min(start + count)
    }

    #[inline(always)]
    fn text_start(&self, index: usize) -> usize {
        self.text_ends[..index.min(self.text_ends.len())].last().copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Key<'_> {
        match self.fingerprint(index) {
            Some(_) => Key::Text(&self.text[self.text_start(index)..self.text_start(index + 1)]),
            None => Key::Number(self.numbers[index]),
        }
    }

    /// `None` for a number.
    #[inline(always)]
    pub(crate) fn fingerprint(&self, index: usize) -> Option<Fingerprint> {
        let check = *self.checks.get(index).filter(|&&check| check != 0)?;
        Some(Fingerprint { hash: self.numbers[index], check })
    }

    /// The keys, with its fingerprint's hash in place of each text.
    pub(crate) fn numbers(&self) -> &[u64] {
        &self.numbers
    }

    pub(crate) fn has_texts(&self) -> bool {
        !self.checks.is_empty()
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline(always)]
    pub(crate) fn text_len(&self) -> usize {
        self.text.len()
    }

    pub(crate) fn memory(&self) -> u64 {
        (size_of_val(&*self.numbers)
            + size_of_val(&*self.checks)
            + size_of_val(&*self.text_ends)
            + self.text.len()) as u64
    }

    /// The most that these keys can add to a table.
    pub(crate) fn load(&self) -> KeyLoad {
        let texts = self.checks.iter().filter(|&&check| check != 0).count() as u64;
        KeyLoad {
            numbers: self.len() as u64 - texts,
            texts,
            text_words: self.text.len() as u64 / 4 + 3 * texts,
            drops_texts: self.drops_texts,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.numbers.clear();
        self.checks.clear();
        self.text_ends.clear();
        self.text.clear();
    }
}
