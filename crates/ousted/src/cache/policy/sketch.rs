//! A count-min sketch of how often each id was requested lately.

use crate::collections::Id;
use crate::machine::prefetch;

const ROWS: usize = 4;
const MAX_COUNT: u64 = 15;
/// The counters in a row: enough that a textbook example has no collisions, and at most 64 MiB in all.
const MIN_WIDTH: u64 = 1 << 10;
const MAX_WIDTH: u64 = 1 << 25;

pub(crate) struct Sketch {
    /// The rows one after another, with 16 counters in a word.
    words: Vec<u64>,
    /// A power of two.
    width: u64,
    /// The requests from one halving to the next, and those since the last.
    period: u64,
    elapsed: u64,
}

impl Sketch {
    pub(crate) fn new(capacity: u64) -> Self {
        let width = capacity.saturating_mul(8).clamp(MIN_WIDTH, MAX_WIDTH).next_power_of_two();
        // A zeroed `Vec` is untouched memory, so a huge capacity costs a short trace next to nothing.
        Self {
            words: vec![0; width as usize * ROWS / 16],
            width,
            period: capacity.saturating_mul(10),
            elapsed: 0,
        }
    }

    /// The word and the shift of the id's counter in each row. The hash is fixed, as results depend on it.
    #[inline(always)]
    fn counters(&self, id: Id) -> [(usize, u64); ROWS] {
        let mixed = (u64::from(id) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = mixed ^ mixed >> 32;
        let odd =
            [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb, 0xd6e8_feb8_6659_fd93, 0xc2b2_ae3d_27d4_eb4f];
        std::array::from_fn(|row| {
            let counter = row as u64 * self.width + (mixed.wrapping_mul(odd[row]) >> 32 & (self.width - 1));
            ((counter / 16) as usize, counter % 16 * 4)
        })
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, id: Id) {
        self.counters(id).into_iter().for_each(|(word, _)| prefetch(&self.words, word));
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, id: Id) {
        for (word, shift) in self.counters(id) {
            self.words[word] += u64::from(self.words[word] >> shift & MAX_COUNT != MAX_COUNT) << shift;
        }
    }

    #[inline(always)]
    pub(crate) fn estimate(&self, id: Id) -> u64 {
        self.counters(id)
            .into_iter()
            .fold(MAX_COUNT, |least, (word, shift)| least.min(self.words[word] >> shift & MAX_COUNT))
    }

    /// Ends a request. After every 10C of them, all counters are halved.
    #[inline(always)]
    pub(crate) fn age(&mut self) {
        self.elapsed += 1;
        if self.elapsed == self.period {
            self.elapsed = 0;
            self.words.iter_mut().for_each(|word| *word = *word >> 1 & 0x7777_7777_7777_7777);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowded_sketch_errs_only_upwards_and_always_in_the_same_way() {
        let mut sketch = Sketch::new(300);
        assert_eq!((sketch.width, sketch.words.len()), (4096, 1024));
        let count = |id: Id| u64::from(id % 4);
        (0..3000).for_each(|id| (0..count(id)).for_each(|_| sketch.add(id)));
        assert!((0..3000).all(|id| sketch.estimate(id) >= count(id)));
        let excess: u64 = (0..3000).map(|id| sketch.estimate(id) - count(id)).sum();
        expect_test::expect!["151"].assert_eq(&excess.to_string());
    }
}
