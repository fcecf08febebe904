//! A set of small integers that counts its members above a value.
//!
//! It does a Fenwick tree's job over a bitset, with nodes one cache line wide. A count is then one load
//! a level and an insertion one vector addition a level, with no branch that depends on the value.

use bytemuck::{Pod, Zeroable};

use crate::host::machine::{ZeroedVec, prefetch};

/// For each child, how many members lie in the later children of the same node.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct WordCounts([u16; 32]);

/// The same for the levels further up, whose counts need 32 bits.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct NodeCounts([u32; 16]);

/// Ones, then zeros: a window of it adds 1 to the children before a given one.
static WORD_STEPS: [[u16; 32]; 2] = [[1; 32], [0; 32]];
static NODE_STEPS: [[u32; 16]; 2] = [[1; 16], [0; 16]];

#[inline(always)]
fn add<T: Copy + std::ops::Add<Output = T> + std::ops::Mul<Output = T>, const N: usize>(
    counts: &mut [T; N],
    steps: &[[T; N]; 2],
    child: usize,
    times: T,
) {
    let window = &steps.as_flattened()[N - child..][..N];
    let mut sums = *counts;
    for index in 0..N {
        sums[index] = sums[index] + window[index] * times;
    }
    *counts = sums;
}

/// A set of integers below a fixed bound. Operations cost O(log bound), in base 16.
#[derive(Default)]
pub(crate) struct RankSet {
    bits: ZeroedVec<u64>,
    words: ZeroedVec<WordCounts>,
    /// From the bottom up. The last has one node.
    levels: Vec<Vec<NodeCounts>>,
}

impl RankSet {
    pub(crate) fn new(bound: usize) -> Self {
        let (mut nodes, mut levels) = (bound.div_ceil(2048), Vec::new());
        let words = ZeroedVec::new(nodes);
        while nodes > 1 {
            nodes = nodes.div_ceil(16);
            levels.push(vec![NodeCounts::zeroed(); nodes]);
        }
        Self { bits: ZeroedVec::new(bound.div_ceil(64)), words, levels }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, value: u32) {
        prefetch(&self.bits, value as usize / 64);
        prefetch(&self.words, value as usize / 2048);
    }

    #[inline(always)]
    pub(crate) fn contains(&self, value: u32) -> bool {
        self.bits[value as usize / 64] >> (value % 64) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn count_above(&self, value: u32) -> u32 {
        let word = value as usize / 64;
        let mut count = (self.bits[word] >> (value % 64) >> 1).count_ones();
        count += u32::from(self.words[word / 32].0[word % 32]);
        let mut child = word / 32;
        for level in &self.levels {
            count += level[child / 16].0[child % 16];
            child /= 16;
        }
        count
    }

    /// Adds a value that is not yet a member, and counts the members above it.
    #[inline(always)]
    pub(crate) fn insert(&mut self, value: u32) -> u32 {
        self.insert_several(value, 1)
    }

    /// As `insert`, for `len` values from `value` up. They must not cross a multiple of 64, and be fewer than that.
    #[inline(always)]
    pub(crate) fn insert_several(&mut self, value: u32, len: u32) -> u32 {
        let above = self.count_above(value);
        let word = value as usize / 64;
        self.bits[word] |= ((1 << len) - 1) << (value % 64);
        add(&mut self.words[word / 32].0, &WORD_STEPS, word % 32, len as u16);
        let mut child = word / 32;
        for level in &mut self.levels {
            add(&mut level[child / 16].0, &NODE_STEPS, child % 16, len);
            child /= 16;
        }
        above
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    #[test]
    fn counts_as_a_scan_does_at_every_height() {
        let mut rng = Rng::new(2);
        for bound in [1, 64, 65, 2048, 2049, 32_769, 3_000_000] {
            let (mut set, mut twin) = (RankSet::new(bound), Vec::new());
            for value in (0..400).map(|_| rng.below(bound as u64) as u32).chain([0, bound as u32 - 1]) {
                assert_eq!(set.contains(value), twin.contains(&value));
                if !twin.contains(&value) {
                    assert_eq!(
                        set.insert(value) as usize,
                        twin.iter().filter(|&&other| other > value).count()
                    );
                    twin.push(value);
                }
            }
        }
    }
}
