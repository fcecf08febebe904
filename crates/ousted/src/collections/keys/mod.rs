//! Turns keys, numeric or text, into dense ids, a batch at a time.

mod batch;
mod fingerprint;

pub(crate) use self::batch::{Key, KeyBatch};
pub(super) use self::fingerprint::Fingerprint;
use super::bucket_table::BucketTable;
use super::buckets::Fingerprints;
use super::key_load::KeyLoad;
use super::leaf_table::LeafTable;
use super::names::{KeyNames, Texts};
use super::{Id, PREFETCH_DISTANCE};
use crate::base::{Error, Result, grouped};
use crate::host::machine::{prefetch, with_best_instructions};

/// The most distinct keys in one table. Twice as many must fit a `u32`, for the slots of lists and stamps.
const MAX_KEYS: usize = 2_000_000_000;

/// Gives each distinct key the next id, in order of first appearance.
#[derive(Default)]
pub(crate) struct KeyTable {
    /// While there is one, it has every key, and nothing is hashed.
    leaves: Option<LeafTable>,
    numbers: BucketTable,
    /// From a text's hash to its place in `texts`. Texts that share a hash take the hashes after it.
    text_places: BucketTable,
    texts: Texts,
    /// If the texts are dropped, this has their ids, and the two above stay empty.
    drops_texts: bool,
    fingerprints: BucketTable<Fingerprints>,
    /// Every lower id is taken.
    next_id: Id,
    /// The ids that the last `retain` kept. Empty until then.
    was_kept: Vec<bool>,
}

impl KeyTable {
    /// A table that is quicker for as long as its keys are small numbers close together. Until then, it may take
    /// `leaf_memory_after` on top of its load's memory.
    pub(crate) fn with_leaves() -> Self {
        Self { leaves: Some(LeafTable::default()), ..Self::default() }
    }

    /// A table that is quicker and smaller, and has no names for the keys that are text.
    pub(crate) fn dropping_texts(self) -> Self {
        Self { drops_texts: true, ..self }
    }

    pub(crate) fn leaf_memory_after(&self, batch: &KeyBatch) -> u64 {
        self.leaves.as_ref().map_or(0, |leaves| leaves.memory_after(batch.len()))
    }

    /// Hashes every key from now on.
    pub(crate) fn drop_leaves(&mut self) {
        for (number, id) in self.leaves.take().iter().flat_map(LeafTable::entries) {
            self.numbers.get_or_insert(number, id);
        }
    }

    fn number_count(&self) -> usize {
        self.leaves.as_ref().map_or(self.numbers.len(), LeafTable::len)
    }

    fn number_entries(&self) -> impl Iterator<Item = (u64, Id)> {
        self.leaves.iter().flat_map(LeafTable::entries).chain(self.numbers.entries())
    }

    pub(crate) fn len(&self) -> usize {
        self.number_count() + self.text_places.len() + self.fingerprints.len()
    }

    /// Every id that has been given out is below this.
    pub(crate) fn id_bound(&self) -> usize {
        self.was_kept.len().max(self.next_id as usize)
    }

    pub(crate) fn load(&self) -> KeyLoad {
        KeyLoad {
            numbers: self.number_count() as u64,
            texts: (self.text_places.len() + self.fingerprints.len()) as u64,
            text_words: self.texts.0.len() as u64,
            drops_texts: self.drops_texts,
        }
    }

    /// Forgets each key whose id is not marked, and gives those ids to the next new keys. The memory stays.
    pub(crate) fn retain(&mut self, is_kept: Vec<bool>) {
        self.drop_leaves();
        self.numbers.retain(|id| is_kept[id as usize]);
        self.fingerprints.retain(|id| is_kept[id as usize]);
        self.text_places.clear();
        let file_again = |text: &[u8], place| {
            let mut hash = Fingerprint::of(text).word();
            while self.text_places.get_or_insert(hash, place).is_some() {
                hash = hash.wrapping_add(1);
            }
        };
        self.texts.retain(|id| is_kept[id as usize], file_again);
        self.was_kept = is_kept;
        self.find_free_id_from(0);
    }

    #[inline(always)]
    fn find_free_id_from(&mut self, mut id: Id) {
        while self.was_kept.get(id as usize) == Some(&true) {
            id += 1;
        }
        self.next_id = id;
    }

    #[inline(always)]
    fn take_id(&mut self) -> Id {
        let id = self.next_id;
        self.find_free_id_from(id + 1);
        id
    }

    /// Replaces `ids` with the id of each key of the batch.
    pub(crate) fn assign(&mut self, batch: &KeyBatch, ids: &mut Vec<Id>) -> Result<()> {
        let max_words = self.load().plus(batch.load()).text_words;
        if self.len() + batch.len() > MAX_KEYS || u32::try_from(max_words).is_err() {
            let cause =
                format!("the limit is {} distinct keys, with 16 GiB of text", grouped(MAX_KEYS as u64));
            return Err(Error::limit(cause, "take a part of the input"));
        }
        ids.resize(batch.len(), 0);
        if !batch.has_texts() {
            with_best_instructions(
                self,
                #[inline(always)]
                |table| table.assign_numbers(batch.numbers(), ids),
            );
        } else {
            self.drop_leaves();
            with_best_instructions(
                self,
                #[inline(always)]
                |table| {
                    if table.drops_texts {
                        table.assign_fingerprints(batch, ids)
                    } else {
                        table.assign_texts(batch, ids)
                    }
                },
            );
        }
        Ok(())
    }

    #[inline(always)]
    fn assign_numbers(&mut self, numbers: &[u64], ids: &mut [Id]) {
        if let Some(leaves) = &mut self.leaves
            && leaves.try_reserve(numbers)
        {
            leaves.assign(numbers, ids);
            self.next_id = leaves.len() as Id;
            return;
        }
        self.drop_leaves();
        for (index, (&number, id)) in numbers.iter().zip(ids).enumerate() {
            if let Some(&coming) = numbers.get(index + PREFETCH_DISTANCE) {
                self.numbers.prefetch(coming);
            }
            *id = self.id_of_number(number);
        }
    }

    #[inline(always)]
    fn assign_fingerprints(&mut self, batch: &KeyBatch, ids: &mut [Id]) {
        for (index, id) in ids.iter_mut().enumerate() {
            if let Some(coming) = batch.fingerprint(index + PREFETCH_DISTANCE) {
                self.fingerprints.prefetch(coming);
            }
            *id = match batch.fingerprint(index) {
                Some(print) => {
                    self.fingerprints.get_or_insert(print, self.next_id).unwrap_or_else(|| self.take_id())
                }
                None => self.id_of_number(batch.numbers()[index]),
            };
        }
    }

    #[inline(always)]
    fn assign_texts(&mut self, batch: &KeyBatch, ids: &mut [Id]) {
        let hash_at = |index| batch.fingerprint(index).map_or(0, Fingerprint::word);
        for (index, id) in ids.iter_mut().enumerate() {
            // A text takes two loads, its bucket and then its bytes, so it is prefetched in two steps.
            if let Some(far) = batch.fingerprint(index + PREFETCH_DISTANCE) {
                self.text_places.prefetch(far.word());
                let near = self.text_places.peek(hash_at(index + PREFETCH_DISTANCE / 2));
                let place = near.unwrap_or(0) as usize;
                prefetch(&self.texts.0, place);
                // A record often runs on into the next cache line.
                prefetch(&self.texts.0, place + 8);
            }
            *id = match batch.get(index) {
                Key::Number(number) => self.id_of_number(number),
                Key::Text(text) => self.id_of_text(text, hash_at(index)),
            };
        }
    }

    #[inline(always)]
    fn id_of_number(&mut self, number: u64) -> Id {
        match self.numbers.get_or_insert(number, self.next_id) {
            Some(id) => id,
            None => self.take_id(),
        }
    }

    #[inline(always)]
    fn id_of_text(&mut self, text: &[u8], mut hash: u64) -> Id {
        while let Some(place) = self.text_places.get_or_insert(hash, self.texts.0.len() as u32) {
            match self.texts.get(place) {
                (id, stored) if stored == text => return id,
                _ => hash = hash.wrapping_add(1),
            }
        }
        let id = self.take_id();
        self.texts.push(id, text);
        id
    }

    /// Every key's number, or else its fingerprint's hash, with its id.
    pub(crate) fn words(&self) -> impl Iterator<Item = (u64, Id)> {
        let texts = self.text_places.entries().map(|(_, place)| self.texts.get(place));
        let prints = texts.map(|(id, text)| (Fingerprint::of(text), id)).chain(self.fingerprints.entries());
        self.number_entries().chain(prints.map(|(print, id)| (print.hash, id)))
    }

    /// Every key with its id, in no order.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Key<'_>, Id)> {
        debug_assert!(!self.drops_texts);
        let texts = self.text_places.entries().map(|(_, place)| self.texts.get(place));
        let numbers = self.number_entries().map(|(number, id)| (Key::Number(number), id));
        numbers.chain(texts.map(|(id, text)| (Key::Text(text), id)))
    }

    /// Turns the table round. Few commands show keys, so reading does not pay for this.
    pub(crate) fn into_names(self) -> KeyNames {
        debug_assert!(!self.drops_texts);
        let (mut words, mut is_text) = (vec![0; self.len()], vec![0; self.len()]);
        for (number, id) in self.number_entries() {
            words[id as usize] = number;
        }
        for (_, place) in self.text_places.entries() {
            let id = self.texts.get(place).0 as usize;
            (words[id], is_text[id]) = (place.into(), 1);
        }
        KeyNames { words, is_text, texts: self.texts }
    }
}

#[cfg(test)]
mod tests;
