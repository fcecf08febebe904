//! Estimates the distinct keys of a trace, and what they weigh, once they can no longer all be held.
//!
//! It keeps the keys with the smallest hashes. A new key that gets in, when a share p of all hashes would, stands
//! for 1/p new keys. This is the HIP estimator (Cohen, "All-distances sketches, revisited", 2014).

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::cache::trace::sink::Records;
use crate::cache::types::{Model, SizeClasses, UNKNOWN_SIZE};
use crate::collections::{Key, KeyLoad};

/// The standard error is at most 1/√(2 × this): 0.55%.
const SAMPLE_LEN: usize = 1 << 14;
const MEMORY_PER_SAMPLE: u64 = 32;
/// Not one that a user would give the sampler, whose choice of keys must be independent of this one.
const SEED: u64 = 0x9e37_79b9_7f4a_7c15;

pub(crate) struct Census {
    model: Model,
    /// The last size of each key of the sample, by its hash.
    sample: BTreeMap<u64, u64>,
    /// Every key whose hash is below this is in the sample.
    threshold: u64,
    pub(crate) totals: Totals,
}

/// Exact up to the start of the census, and estimated from there.
#[derive(Clone, Copy)]
pub(crate) struct Totals {
    pub(crate) load: KeyLoad,
    pub(crate) sizes: SizeClasses,
    pub(crate) footprint: u64,
    pub(crate) size_changes: u64,
}

impl Census {
    pub(crate) fn memory_for(keys: u64) -> u64 {
        keys.min(SAMPLE_LEN as u64) * MEMORY_PER_SAMPLE
    }

    /// Starts from the word of every key so far, each with its last size.
    pub(crate) fn new(model: Model, keys: impl Iterator<Item = (u64, u64)>, totals: Totals) -> Self {
        let mut census = Self { model, sample: BTreeMap::new(), threshold: u64::MAX, totals };
        keys.for_each(|(word, size)| census.count(word, || (Key::Number(word), size)));
        Self { totals, ..census }
    }

    pub(crate) fn add(&mut self, records: &Records) {
        let (columns, model) = (records.columns.borrowed(), self.model);
        for index in 0..records.keys.len() {
            let size = || match (columns.sizes.get(index), model) {
                (Some(&size), Model::Page | Model::Prefix) => size,
                // Under kv, a size of 0 is nearly always that of a read that found nothing.
                (Some(&size), Model::Kv) if size > 0 && columns.op(index).tells_size() => size,
                _ => UNKNOWN_SIZE,
            };
            self.count(records.keys.numbers()[index], || (records.keys.get(index), size()));
        }
    }

    #[inline(always)]
    fn count<'a>(&mut self, word: u64, key_and_size: impl FnOnce() -> (Key<'a>, u64)) {
        let hash = xxh3_64_with_seed(&word.to_le_bytes(), SEED);
        if hash < self.threshold {
            let (key, size) = key_and_size();
            self.count_sampled(key, hash, size);
        }
    }

    #[cold]
    fn count_sampled(&mut self, key: Key<'_>, hash: u64, size: u64) {
        // The weight is rounded by the hash's low bits, up as often as its fraction says, so sums stay unbiased.
        let rounding = f64::from(hash as u16) / 65_536.0;
        let weight = (u64::MAX as f64 / self.threshold as f64 + rounding) as u64;
        let totals = &mut self.totals;
        let last_size = self.sample.entry(hash).or_insert_with(|| {
            totals.load.add(key, weight);
            UNKNOWN_SIZE
        });
        if size != UNKNOWN_SIZE {
            match std::mem::replace(last_size, size) {
                UNKNOWN_SIZE => {
                    totals.footprint = totals.footprint.saturating_add(size.saturating_mul(weight));
                    totals.sizes.add(size, weight);
                }
                last => totals.size_changes += weight * u64::from(last != size),
            }
        }
        if self.sample.len() > SAMPLE_LEN {
            self.threshold = self.sample.pop_last().map_or(0, |(largest, _)| largest);
        }
    }
}
