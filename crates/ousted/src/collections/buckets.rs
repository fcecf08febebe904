//! The cache lines of a `BucketTable`. Slots fill in order, and empty only all at once.
//!
//! No lookup branches on which slot matched, as that could not be predicted.

use bytemuck::{Pod, Zeroable};

use super::keys::Fingerprint;

pub(super) trait Bucket: Pod {
    type Key: Copy;
    const SLOTS: usize;
    /// Past this many keys in four buckets, too many lookups need a second cache line.
    const KEYS_IN_FOUR: usize;

    /// What a key's home is worked out from.
    fn word(key: Self::Key) -> u64;
    fn find(&self, key: Self::Key) -> Option<u32>;
    /// False if it is full.
    fn try_add(&mut self, key: Self::Key, value: u32) -> bool;
    fn entries(self) -> impl Iterator<Item = (Self::Key, u32)>;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Numbers {
    keys: [u64; 5],
    values: [u32; 5],
    /// A bit for each slot in use.
    used: u32,
}

impl Bucket for Numbers {
    type Key = u64;
    const SLOTS: usize = 5;
    const KEYS_IN_FOUR: usize = 13;

    #[inline(always)]
    fn word(key: u64) -> u64 {
        key
    }

    #[inline(always)]
    fn find(&self, key: u64) -> Option<u32> {
        let equal = (0..Self::SLOTS).fold(0, |bits, slot| bits | u32::from(self.keys[slot] == key) << slot);
        self.values.get((equal & self.used).trailing_zeros() as usize).copied()
    }

    #[inline(always)]
    fn try_add(&mut self, key: u64, value: u32) -> bool {
        let slot = self.used.trailing_ones() as usize;
        if slot < Self::SLOTS {
            (self.keys[slot], self.values[slot]) = (key, value);
            self.used |= 1 << slot;
        }
        slot < Self::SLOTS
    }

    fn entries(self) -> impl Iterator<Item = (u64, u32)> {
        self.keys.into_iter().zip(self.values).take(self.used.trailing_ones() as usize)
    }
}

/// A slot is free while its check is 0.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Fingerprints {
    /// The low halves of the hashes, their high halves, and the checks: one vector each.
    parts: [[u32; 4]; 3],
    values: [u32; 4],
}

impl Fingerprints {
    #[inline(always)]
    fn parts(print: Fingerprint) -> [u32; 3] {
        [print.hash as u32, (print.hash >> 32) as u32, print.check]
    }

    /// A bit for each slot that has this value in this part.
    #[inline(always)]
    fn slots_with(&self, part: usize, value: u32) -> u32 {
        wide::u32x4::from_array(self.parts[part]).simd_eq(wide::u32x4::splat(value)).to_bitmask()
    }
}

impl Bucket for Fingerprints {
    type Key = Fingerprint;
    const SLOTS: usize = 4;
    const KEYS_IN_FOUR: usize = 10;

    #[inline(always)]
    fn word(key: Fingerprint) -> u64 {
        key.word()
    }

    #[inline(always)]
    fn find(&self, key: Fingerprint) -> Option<u32> {
        let [low, high, check] = Self::parts(key);
        let equal = self.slots_with(0, low) & self.slots_with(1, high) & self.slots_with(2, check);
        self.values.get(equal.trailing_zeros() as usize).copied()
    }

    #[inline(always)]
    fn try_add(&mut self, key: Fingerprint, value: u32) -> bool {
        let slot = self.slots_with(2, 0).trailing_zeros() as usize;
        if slot < Self::SLOTS {
            self.parts.iter_mut().zip(Self::parts(key)).for_each(|(slots, part)| slots[slot] = part);
            self.values[slot] = value;
        }
        slot < Self::SLOTS
    }

    fn entries(self) -> impl Iterator<Item = (Fingerprint, u32)> {
        let [lows, highs, checks] = self.parts;
        (0..Self::SLOTS).take_while(move |&slot| checks[slot] != 0).map(move |slot| {
            let hash = u64::from(highs[slot]) << 32 | u64::from(lows[slot]);
            (Fingerprint { hash, check: checks[slot] }, self.values[slot])
        })
    }
}
