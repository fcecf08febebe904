//! LRU-K: evict the page whose k-th latest request is earliest, so that one request alone cannot make a
//! page look popular. Pages with fewer than k requests go first, in order of their earliest.
//!
//! O'Neil, O'Neil and Weikum, "The LRU-K page replacement algorithm for database disk buffering", SIGMOD 1993.
//! There is no correlated reference period, and there are no ties. A hit costs O(k) and a miss amortised
//! O(k + log C).

use crate::cache::catalog::prelude::*;
use crate::host::machine::prefetch;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "lru-k",
    aliases: &["lruk"],
    about: "the page whose k-th latest request is earliest",
    options: &[
        PolicyOption::number_within("k", "2", 1..=32, "how many requests are remembered for each page"),
        PolicyOption::choice("history", &["keep", "reset"], "whether those survive eviction"),
    ],
    legend: "@ the steps of its last k requests, the latest first",
    abilities: Abilities {
        remembered_per_frame: |settings| settings.is("history", "reset").then_some(1),
        // With no history, a newcomer must be hit before the next miss, and in a sample that comes later.
        scales_down: |settings| settings.is("history", "keep"),
        ..Abilities::USUAL
    },
    memory: |settings| Memory { per_key: 8 * (settings.number("k") + 1), per_frame: 56 },
    in_objects: |capacity, settings| Box::new(Cache::of_objects(capacity, LruK::new(settings))),
    in_bytes: Some(|capacity, settings| Box::new(Cache::of_bytes(capacity, LruK::new(settings)))),
};

/// In a rank, which is otherwise the earliest step remembered, this marks a page with k requests.
const HAS_K: u64 = 1 << 63;

/// For each id, k + 1 words: its rank, or 0 if it is not resident, and then the steps of its last k requests,
/// the latest first, with 0 for any that it lacks.
struct Histories {
    k: usize,
    words: IdMap<u64>,
}

impl Histories {
    #[inline(always)]
    fn prefetch(&self, id: Id) {
        prefetch(self.words.values(), self.start(id));
        prefetch(self.words.values(), self.start(id) + self.k);
    }

    #[inline(always)]
    fn start(&self, id: Id) -> usize {
        id as usize * (self.k + 1)
    }

    #[inline(always)]
    fn rank(&self, id: Id) -> Option<u64> {
        Some(self.words.values()[self.start(id)]).filter(|&rank| rank != 0)
    }

    #[inline(always)]
    fn record(&mut self, Request { id, step, .. }: Request) -> u64 {
        let start = self.start(id);
        let words = &mut self.words.values_mut()[start..=start + self.k];
        let (mut moving, mut earliest) = (step, step);
        for word in &mut words[1..] {
            earliest = if moving == 0 { earliest } else { moving };
            moving = std::mem::replace(word, moving);
        }
        words[0] = if words[self.k] == 0 { earliest } else { earliest | HAS_K };
        words[0]
    }

    #[inline(always)]
    fn unload(&mut self, id: Id, keeps_steps: bool) {
        let start = self.start(id);
        let last = if keeps_steps { start } else { start + self.k };
        self.words.values_mut()[start..=last].fill(0);
    }
}

struct LruK {
    keeps_history: bool,
    histories: Histories,
    /// Pages that were loaded with fewer than k requests, if that is also the order of their earliest. One that
    /// has k by the time that it reaches the front moves to `others`.
    young: Queue,
    others: Heap<u64>,
}

impl LruK {
    fn new(settings: &Settings) -> Self {
        Self {
            keeps_history: settings.is("history", "keep"),
            histories: Histories { k: settings.number("k") as usize, words: IdMap::default() },
            young: Queue::default(),
            others: Heap::default(),
        }
    }

    #[inline(always)]
    fn pop_lowest(&mut self) -> Id {
        while let Some(id) = self.young.pop_front() {
            match self.histories.rank(id) {
                Some(rank @ HAS_K..) => self.others.push(rank, id),
                _ => return id,
            }
        }
        self.others.pop_lowest(|id| self.histories.rank(id), |id| self.histories.prefetch(id))
    }
}

impl Rule for LruK {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        let is_hit = self.histories.rank(request.id).is_some();
        if is_hit {
            self.histories.record(request);
        }
        is_hit
    }

    #[inline(always)]
    fn insert(&mut self, request: Request) {
        let rank = self.histories.record(request);
        // With a kept history and k above 2, a page can come back with an early request and still fewer than k.
        let is_in_load_order = !self.keeps_history || self.histories.k == 2;
        if rank < HAS_K && is_in_load_order {
            self.young.push_back(request.id);
        } else {
            self.others.push(rank, request.id);
        }
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        let victim = self.pop_lowest();
        let (rank, k) = (self.histories.rank(victim).unwrap_or_default(), self.histories.k);
        self.histories.unload(victim, self.keeps_history);
        let reason = move || match rank.checked_sub(HAS_K) {
            Some(step) => format!(
                "its history of {} reaches furthest back, to step {step}",
                crate::base::counted(k as u64, "request")
            ),
            None => {
                format!("it has fewer than {k} requests, and began earliest of such pages (at step {rank})")
            }
        };
        (victim, move || reason().into())
    }

    fn remove(&mut self, id: Id) {
        self.histories.unload(id, false);
        self.young.remove(id);
        self.others.note_removal(|id| self.histories.rank(id));
    }

    fn reserve(&mut self, keys: usize) {
        self.histories.words.reserve(keys * (self.histories.k + 1));
    }

    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.histories.prefetch(id);
    }

    fn remembers(&self, id: Id) -> bool {
        self.keeps_history || self.histories.rank(id).is_some()
    }

    fn describe(&self, id: Id, _: &History) -> String {
        let steps = &self.histories.words.values()[self.histories.start(id) + 1..][..self.histories.k];
        steps.iter().filter(|&&step| step != 0).map(|step| format!("@{step}")).collect()
    }
}
