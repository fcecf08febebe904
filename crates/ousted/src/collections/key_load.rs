//! What a table of keys holds, in the terms that decide its memory.

use super::bucket_table::BucketTable;
use super::buckets::{Fingerprints, Numbers};
use super::keys::Key;
use super::names::record_words;
use crate::host::machine::array_memory;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct KeyLoad {
    pub(super) numbers: u64,
    pub(super) texts: u64,
    /// The length of the texts' records, in words of 4 bytes.
    pub(super) text_words: u64,
    /// Whether the table holds their fingerprints in place of the texts.
    pub(super) drops_texts: bool,
}

impl KeyLoad {
    pub(crate) fn keys(self) -> u64 {
        self.numbers + self.texts
    }

    pub(crate) fn memory(self) -> u64 {
        let of_texts = if self.drops_texts {
            BucketTable::<Fingerprints>::memory_for
        } else {
            BucketTable::<Numbers>::memory_for
        };
        BucketTable::<Numbers>::memory_for(self.numbers) + of_texts(self.texts) + self.text_memory()
    }

    pub(crate) fn text_memory(self) -> u64 {
        if self.drops_texts { 0 } else { array_memory(4 * self.text_words) }
    }

    /// Adds so many keys like this one.
    pub(crate) fn add(&mut self, key: Key<'_>, count: u64) {
        match key {
            Key::Number(_) => self.numbers += count,
            Key::Text(text) => {
                self.texts += count;
                self.text_words += count * record_words(text.len()) as u64;
            }
        }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        self.combined(other, |a, b| a + b)
    }

    /// The larger in each respect.
    pub(crate) fn max(self, other: Self) -> Self {
        self.combined(other, u64::max)
    }

    /// So many keys like these.
    pub(crate) fn scaled_to(self, keys: u64) -> Self {
        self.combined(self, |part, _| {
            (u128::from(part) * u128::from(keys)).div_ceil(self.keys().max(1).into()) as u64
        })
    }

    fn combined(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            numbers: combine(self.numbers, other.numbers),
            texts: combine(self.texts, other.texts),
            text_words: combine(self.text_words, other.text_words),
            drops_texts: self.drops_texts || other.drops_texts,
        }
    }
}
