//! Lists that hold no ids.
//!
//! Each arrival takes the next stamp, which its key keeps. A key is in a list until the list's head passes its
//! stamp. So a head only has to know which stamps to skip, as their keys have left early.

use crate::cache::engine::streaks::STREAK;
use crate::host::machine::ZeroedVec;

/// A bit for each stamp, set if its key has left.
pub(super) struct Gaps(ZeroedVec<u64>);

impl Gaps {
    pub(super) fn new(stamps: u32) -> Self {
        Self(ZeroedVec::new(stamps as usize / 64 + 2))
    }

    #[inline(always)]
    pub(super) fn add(&mut self, stamp: u32) {
        self.0[stamp as usize / 64] |= 1 << (stamp % 64);
    }

    /// It takes no branch.
    #[inline(always)]
    pub(super) fn add_if(&mut self, is_gap: bool, stamp: u32) {
        self.0[stamp as usize / 64] |= u64::from(is_gap) << (stamp % 64);
    }

    /// The bits of 64 stamps, from a multiple of 64.
    #[inline(always)]
    pub(super) fn word_at(&self, stamp: u32) -> u64 {
        self.0[stamp as usize / 64]
    }

    #[inline(always)]
    pub(super) fn any_in_streak(&self, first: u32) -> bool {
        let [low, high] = [0, 1].map(|offset| u128::from(self.0[first as usize / 64 + offset]));
        ((high << 64 | low) >> (first % 64)) as u32 & ((1 << STREAK) - 1) != 0
    }

    #[inline(always)]
    pub(super) fn add_streak(&mut self, first: u32) {
        let bits = ((1u128 << STREAK) - 1) << (first % 64);
        self.0[first as usize / 64] |= bits as u64;
        self.0[first as usize / 64 + 1] |= (bits >> 64) as u64;
    }

    /// Where a head is once so many of its members have gone, up to a streak of them.
    #[inline(always)]
    pub(super) fn past(&self, members: u32, head: u32) -> u32 {
        if !self.any_in_streak(head) {
            return head + members;
        }
        (0..members).fold(head, |head, _| self.past_oldest(head))
    }

    /// Where a head is once its oldest member has gone. There must be one.
    #[inline(always)]
    pub(super) fn past_oldest(&self, mut head: u32) -> u32 {
        loop {
            let gaps = self.0[head as usize / 64];
            // Where gaps are rare, this branch is predicted, and the caller need not wait for the load.
            if gaps == 0 {
                return head + 1;
            }
            let members = !gaps >> (head % 64);
            if members != 0 {
                return head + members.trailing_zeros() + 1;
            }
            head = (head | 63) + 1;
        }
    }
}
