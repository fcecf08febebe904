//! The request counts that `lfu` and `mfu` choose by, under each of their conventions.

use bytemuck::{Pod, Zeroable};

use crate::cache::catalog::prelude::*;

pub(super) const OPTIONS: &[PolicyOption] = &[
    PolicyOption::choice(
        "ties",
        &["load", "lru"],
        "among equal counts, the page loaded or requested longest ago",
    ),
    PolicyOption::choice("counts", &["reset", "keep"], "whether a count survives eviction"),
];
pub(super) const LEGEND: &str = "× its count, @ the step that breaks a tie";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Usage {
    pub(super) count: u64,
    /// The step that breaks ties, or 0 if the page is not resident.
    pub(super) step: u64,
}

#[derive(Default)]
pub(super) struct Usages {
    ties_by_last_use: bool,
    keeps_counts: bool,
    pub(super) of: IdMap<Usage>,
}

impl Usages {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            ties_by_last_use: settings.is("ties", "lru"),
            keeps_counts: settings.is("counts", "keep"),
            of: IdMap::default(),
        }
    }

    /// Counts the request if its page is resident, and says whether it is.
    #[inline(always)]
    pub(super) fn hit(&mut self, request: Request) -> bool {
        let usage = &mut self.of[request.id];
        let is_resident = usage.step != 0;
        if is_resident {
            *usage = Usage {
                count: usage.count + 1,
                step: if self.ties_by_last_use { request.step } else { usage.step },
            };
        }
        is_resident
    }

    #[inline(always)]
    pub(super) fn load(&mut self, request: Request) -> Usage {
        let usage = &mut self.of[request.id];
        *usage = Usage { count: if self.keeps_counts { usage.count + 1 } else { 1 }, step: request.step };
        *usage
    }

    /// `extreme` says what is special about the victim's count, and `others` covers the other residents.
    #[inline(always)]
    pub(super) fn evict(
        &mut self,
        victim: Id,
        extreme: &str,
        others: impl Iterator<Item = Id>,
        observer: &mut impl Observer,
    ) {
        self.of[victim].step = 0;
        observer.evict(victim, || {
            let count = self.of[victim].count;
            let tied = others.filter(|&other| self.of[other].step != 0 && self.of[other].count == count);
            let rule = if self.ties_by_last_use { "requested longest ago" } else { "loaded earliest" };
            Reason::from(format!("{extreme} count, {count}")).tied_with(tied, rule)
        });
    }

    pub(super) fn describe(&self, id: Id) -> String {
        format!("×{}@{}", self.of[id].count, self.of[id].step)
    }
}
