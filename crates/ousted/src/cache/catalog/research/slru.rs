//! SLRU: two LRU segments. A new page is on *probation*, and a hit makes it *protected*. When that
//! segment overflows, its oldest page goes back on probation, from which victims are taken.
//!
//! Karedla, Love and Wherry, "Caching strategies to improve disk system performance", 1994.
//! There are no ties. Amortised O(1) an access.

use crate::cache::catalog::prelude::*;

pub(super) const PROTECTED_OPTION: PolicyOption =
    PolicyOption::amount("protected", "80%", "the protected segment's quota");

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "slru",
    aliases: &[],
    about: "the oldest page on probation; a hit protects a page",
    options: &[PROTECTED_OPTION],
    legend: "its segment (probation or protected)",
    memory: Memory { per_key: 8, per_frame: 75 },
    in_objects: |capacity, settings| drive(Slru::<2>::new(capacity, settings)),
    in_bytes: None,
};

pub(super) const PROBATION: usize = 0;
const PROTECTED: usize = 1;

/// The segments are the first two of `N` lists, so that `wtinylfu` can keep its window beside them.
pub(super) struct Slru<const N: usize> {
    capacity: u64,
    protected_quota: u64,
    pub(super) lists: Lists<N>,
}

impl<const N: usize> Slru<N> {
    pub(super) fn new(capacity: u64, settings: &Settings) -> Self {
        Self { capacity, protected_quota: settings.quota("protected", capacity), lists: Lists::default() }
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.lists.len(PROBATION) + self.lists.len(PROTECTED) == self.capacity
    }

    /// The segment whose oldest page is the next victim, unless both are empty.
    #[inline(always)]
    pub(super) fn victim_segment(&self) -> Option<usize> {
        [PROBATION, PROTECTED].into_iter().find(|&segment| self.lists.len(segment) > 0)
    }

    /// Serves a hit on a page that has been taken out of its segment.
    #[inline(always)]
    pub(super) fn protect(&mut self, id: Id) {
        self.lists.push(PROTECTED, id);
        if self.lists.len(PROTECTED) > self.protected_quota {
            let demoted = self.lists.pop_oldest(PROTECTED);
            self.lists.push(PROBATION, demoted);
        }
    }
}

impl Policy for Slru<2> {
    #[inline(always)]
    fn access(&mut self, Request { id, .. }: Request, observer: &mut impl Observer) -> bool {
        if self.lists.remove(id).is_some() {
            self.protect(id);
            return true;
        }
        if self.is_full()
            && let Some(segment) = self.victim_segment()
        {
            let reasons = ["the oldest on probation", "the oldest protected page, as none is on probation"];
            observer.evict(self.lists.pop_oldest(segment), || reasons[segment]);
        }
        self.lists.push(PROBATION, id);
        false
    }

    fn reserve(&mut self, keys: usize) {
        self.lists.reserve(keys);
    }

    fn prefetch(&self, id: Id) {
        self.lists.prefetch(id);
    }

    fn describe(&self, id: Id, _: &History) -> String {
        self.lists.list_of(id).map_or("", |segment| ["prob", "prot"][segment]).into()
    }
}
