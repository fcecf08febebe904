//! A key, and a sequence of them.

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
    /// For each key, its number. A text's place holds 0.
    numbers: Vec<u64>,
    /// Where each key's text ends; a number's text is empty. It stops at the last text key.
    text_ends: Vec<usize>,
    text: Vec<u8>,
    text_count: usize,
}

impl KeyBatch {
    #[inline(always)]
    pub(crate) fn push(&mut self, key: Key<'_>) {
        match key {
            Key::Number(number) => self.numbers.push(number),
            Key::Text(text) => {
                self.text_ends.resize(self.numbers.len(), self.text.len());
                self.text.extend_from_slice(text);
                self.text_ends.push(self.text.len());
                self.numbers.push(0);
                self.text_count += 1;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn extend(&mut self, numbers: impl Iterator<Item = u64>) {
        self.numbers.extend(numbers);
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Key<'_> {
        if let Some(&end) = self.text_ends.get(index) {
            let start = index.checked_sub(1).map_or(0, |before| self.text_ends[before]);
            if start < end {
                return Key::Text(&self.text[start..end]);
            }
        }
        Key::Number(self.numbers[index])
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The keys, if none is text.
    pub(crate) fn numbers(&self) -> &[u64] {
        &self.numbers
    }

    #[inline(always)]
    pub(crate) fn text_len(&self) -> usize {
        self.text.len()
    }

    pub(crate) fn memory(&self) -> u64 {
        (size_of_val(&*self.numbers) + size_of_val(&*self.text_ends) + self.text.len()) as u64
    }

    /// The most that these keys can add to a table.
    pub(crate) fn load(&self) -> KeyLoad {
        let texts = self.text_count as u64;
        KeyLoad {
            numbers: self.len() as u64 - texts,
            texts,
            text_words: self.text.len() as u64 / 4 + 3 * texts,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.numbers.clear();
        self.text_ends.clear();
        self.text.clear();
        self.text_count = 0;
    }
}
