//! A hash table from a short key to a `u32`, in which a lookup is one cache line that can be prefetched.
//!
//! Looking up ids is most of a single run. `hashbrown` offers no prefetch and touches two lines a
//! lookup; `bench/README.md` has the comparison.

use std::hash::{BuildHasher, RandomState};

use super::buckets::{Bucket, Numbers};
use crate::host::machine::{ZeroedVec, array_memory, prefetch};

/// A key lives in its home bucket or, if that was full, in the first later one that was not.
pub(super) struct BucketTable<B: Bucket = Numbers> {
    /// A power of two of them.
    buckets: ZeroedVec<B>,
    /// A home is the hash's top bits, so doubling sends bucket `i` to `2i` and `2i + 1`.
    shift: u32,
    /// Random, so that no input is slow twice. No result depends on it.
    seed: u64,
    len: usize,
}

impl<B: Bucket> Default for BucketTable<B> {
    fn default() -> Self {
        Self { buckets: ZeroedVec::new(2), shift: 63, seed: RandomState::new().hash_one(0), len: 0 }
    }
}

impl<B: Bucket> BucketTable<B> {
    fn room(buckets: usize) -> usize {
        buckets * B::KEYS_IN_FOUR / 4
    }

    pub(super) fn memory_for(len: u64) -> u64 {
        array_memory((len * 4).div_ceil(B::KEYS_IN_FOUR as u64).next_power_of_two() * size_of::<B>() as u64)
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Two multiplications: after one alone, keys in strides still cluster.
    #[inline(always)]
    fn home(&self, key: B::Key) -> usize {
        let product = u128::from(B::word(key) ^ self.seed) * 0x9e37_79b9_7f4a_7c15;
        let folded = product as u64 ^ (product >> 64) as u64;
        (folded.wrapping_mul(0xd6e8_feb8_6659_fd93) >> self.shift) as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: B::Key) {
        prefetch(&self.buckets, self.home(key));
    }

    /// The key's value if it is in its home bucket: a hint for prefetching, not a lookup.
    #[inline(always)]
    pub(super) fn peek(&self, key: B::Key) -> Option<u32> {
        self.buckets[self.home(key)].find(key)
    }

    /// Returns the key's value or, if it has none, gives it `value` and returns `None`.
    #[inline(always)]
    pub(super) fn get_or_insert(&mut self, key: B::Key, value: u32) -> Option<u32> {
        let mut at = self.home(key);
        loop {
            let bucket = &mut self.buckets[at];
            if let found @ Some(_) = bucket.find(key) {
                return found;
            }
            if bucket.try_add(key, value) {
                self.len += 1;
                if self.len > Self::room(self.buckets.len()) {
                    self.double();
                }
                return None;
            }
            at = (at + 1) & (self.buckets.len() - 1);
        }
    }

    /// Doubles in place, so that memory never holds an old table beside a new one. Going backwards,
    /// the buckets from `index` on are already in the new layout. The few keys that belong before them wait.
    #[cold]
    fn double(&mut self) {
        let old = self.buckets.len();
        self.buckets.grow_to(old * 2);
        self.shift -= 1;
        let mut waiting = Vec::new();
        for index in (0..old).rev() {
            for (key, value) in std::mem::replace(&mut self.buckets[index], B::zeroed()).entries() {
                let home = self.home(key);
                if home < index || !self.buckets[home..].iter_mut().any(|bucket| bucket.try_add(key, value)) {
                    waiting.push((key, value));
                }
            }
        }
        self.len -= waiting.len();
        for (key, value) in waiting {
            self.get_or_insert(key, value);
        }
    }

    /// Drops every entry whose value is not kept, in place.
    ///
    /// No search passes a bucket that has room. So, going on from one, each key that is put back finds a slot
    /// between its home and where it was, among buckets that are already done.
    pub(super) fn retain(&mut self, is_kept: impl Fn(u32) -> bool) {
        let count = self.buckets.len();
        let with_room = self.buckets.iter().position(|bucket| bucket.entries().count() < B::SLOTS);
        let first = with_room.expect("the table is never full") + 1;
        self.len = 0;
        for index in (first..count).chain(0..first) {
            for (key, value) in std::mem::replace(&mut self.buckets[index], B::zeroed()).entries() {
                if is_kept(value) {
                    self.get_or_insert(key, value);
                }
            }
        }
    }

    /// Empties the table, and keeps its memory.
    pub(super) fn clear(&mut self) {
        self.buckets.fill(B::zeroed());
        self.len = 0;
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (B::Key, u32)> {
        self.buckets.iter().flat_map(|bucket| bucket.entries())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_in_patterns_stay_near_home() {
        for stride in [1, 3, 8, 4096, 1_000_000, (1 << 32) + 1, 1 << 32, 1 << 48] {
            let mut table = BucketTable::<Numbers> { seed: stride, ..BucketTable::default() };
            let keys = || (0..6000u64).map(|i| (i * stride, i as u32));
            assert!(keys().all(|(key, value)| table.get_or_insert(key, value).is_none()));
            assert!(keys().all(|(key, value)| table.get_or_insert(key, 0) == Some(value)));
            let away = keys().filter(|&(key, _)| table.peek(key).is_none()).count();
            assert!(away < 500, "{away} keys of stride {stride} left home");
            assert_eq!(
                BucketTable::<Numbers>::memory_for(table.len() as u64),
                size_of_val(&*table.buckets) as u64
            );
        }
    }
}
