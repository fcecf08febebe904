//! LFU: evict the page with the smallest count, which is 1 on load and rises by 1 with each hit.
//!
//! A textbook policy, and the contest problem. Among equal counts the page loaded earliest goes or, with
//! `ties=lru`, the one requested longest ago. A hit costs O(1) and a miss amortised O(log C).

use crate::cache::catalog::counters::{self, Sifting};
use crate::cache::catalog::prelude::*;
use crate::cache::policy::{Usage, Usages};

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "lfu",
    aliases: &[],
    about: "the page requested least often",
    options: &[
        PolicyOption::choice(
            "ties",
            &["load", "lru"],
            "among equal counts, the page loaded or requested longest ago",
        ),
        PolicyOption::choice("counts", &["reset", "keep"], "whether a count survives eviction"),
    ],
    legend: "× its count, @ the step that breaks a tie",
    abilities: Abilities {
        counter: Some(counters::lfu::build),
        counter_serves: |settings| settings.is("ties", "load") && settings.is("counts", "reset"),
        sifting: Some(Sifting::Follows),
        remembered_per_frame: |settings| settings.is("counts", "reset").then_some(1),
        // A newcomer must be hit before the next miss, and in a sample that comes later.
        scales_down: |_| false,
        in_words: Some(InWords { title: "LFU", rule: in_words }),
        ..Abilities::TEXTBOOK
    },
    memory: |_| Memory { per_key: 16, per_frame: 80 },
    in_objects: |capacity, settings| Box::new(Cache::of_objects(capacity, Lfu::new(settings))),
    in_bytes: Some(|capacity, settings| Box::new(Cache::of_bytes(capacity, Lfu::new(settings)))),
};

fn in_words(_: u64, settings: &Settings) -> String {
    format!("Evict the page with the lowest count. {}", counts_in_words(settings))
}

pub(super) fn counts_in_words(settings: &Settings) -> String {
    let counts = if settings.is("counts", "keep") {
        "A page's count is the number of its requests so far, and is kept when the page is evicted."
    } else {
        "A page's count is 1 each time that it is loaded, and each hit adds 1."
    };
    let tie = if settings.is("ties", "lru") { "requested longest ago" } else { "loaded earliest" };
    format!("{counts} In a tie, evict the page {tie}.")
}

pub(super) fn usages(settings: &Settings) -> Usages {
    let (ties_by_last_use, keeps_counts) = (settings.is("ties", "lru"), settings.is("counts", "keep"));
    Usages { ties_by_last_use, keeps_counts, of: IdMap::default() }
}

/// The default has the contest's conventions.
#[derive(Default)]
pub(crate) struct Lfu {
    usages: Usages,
    /// Pages that were loaded with a count of 1, in that order. Most victims come from here. A page that
    /// has been hit since moves to `often` when it reaches the front.
    once: Queue,
    often: Heap<Usage>,
}

impl Lfu {
    fn new(settings: &Settings) -> Self {
        Self { usages: usages(settings), ..Self::default() }
    }

    #[inline(always)]
    fn pop_least_used(&mut self) -> Id {
        while let Some(id) = self.once.pop_front() {
            match self.usages.of[id] {
                Usage { count: 1, .. } => return id,
                usage => self.often.push(usage, id),
            }
        }
        self.often.pop_lowest(|id| self.usages.of_resident(id), |id| self.usages.of.prefetch(id))
    }
}

impl Rule for Lfu {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        self.usages.hit(request)
    }

    #[inline(always)]
    fn insert(&mut self, request: Request) {
        match self.usages.load(request) {
            Usage { count: 1, .. } => self.once.push_back(request.id),
            usage => self.often.push(usage, request.id),
        }
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        let victim = self.pop_least_used();
        self.usages.evict(victim);
        (victim, move || self.usages.reason(victim, "lowest", self.once.iter().chain(self.often.ids())))
    }

    fn remove(&mut self, id: Id) {
        self.usages.forget(id);
        self.once.remove(id);
        self.often.note_removal(|id| self.usages.of_resident(id));
    }

    fn preload(&mut self, pages: &[StartingPage]) {
        self.usages.in_order_of_ties(pages).into_iter().for_each(|request| self.insert(request));
    }

    fn remembers(&self, id: Id) -> bool {
        self.usages.keeps_counts || self.usages.of_resident(id).is_some()
    }

    per_key_arrays!(usages.of);

    fn describe(&self, id: Id, history: &History) -> String {
        self.usages.describe(id, history)
    }
}
