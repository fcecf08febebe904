//! OPT: evict the page whose next request is furthest ahead. No policy that always loads the missing
//! page has fewer misses.
//!
//! Belady, "A study of replacement algorithms for a virtual-storage computer", 1966.
//! Among pages never requested again, the one loaded earliest goes. Amortised O(log C) an access.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "opt",
    aliases: &["belady", "optimal", "min"],
    about: "the page needed furthest ahead",
    options: &[],
    legend: "→ the step that requests it next",
    abilities: Abilities {
        looks_ahead: true,
        is_stack_algorithm: true,
        is_optimum: true,
        fast_engine: Some(FastEngine::OptSteps),
        can_preload: true,
        in_words: Some(InWords { title: "OPT", rule: in_words }),
        ..Abilities::BOUND
    },
    memory: |_| Memory { per_key: 4, per_frame: 48 },
    in_objects: |capacity, _| Box::new(Cache::of_objects(capacity, Opt::default())),
    in_bytes: None,
};

fn in_words(_: u64, _: &Settings) -> String {
    "Evict the page whose next request is furthest ahead. Among pages that are never requested again, evict the one \
     loaded earliest."
        .into()
}

/// A step in the high 32 bits and an id in the low 32, so entries sort by step. A trace is refused a
/// look-ahead if its steps would not fit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    fn new(step: u64, id: Id) -> Self {
        Self(step << 32 | u64::from(id))
    }

    fn step(self) -> u64 {
        self.0 >> 32
    }

    fn id(self) -> Id {
        self.0 as Id
    }
}

#[derive(Default)]
struct Opt {
    resident: usize,
    /// The step that loaded each page, or 0 if it is not resident.
    loaded: IdMap<u32>,
    /// Pages by their next request. A hit leaves its entry behind: that step is past, so it never comes top.
    needed: BinaryHeap<Entry>,
    /// Pages that have no next request, by the step that loaded them.
    finished: BinaryHeap<Reverse<Entry>>,
    /// Each has left an entry behind, in one heap or the other.
    removals_since_sweep: usize,
    /// How many steps the starting pages took, which a reason must not count.
    preloaded: u64,
}

impl Opt {
    #[inline(always)]
    fn file(&mut self, Request { id, step, next_use, .. }: Request) {
        match next_use {
            Some(next) => self.needed.push(Entry::new(next, id)),
            None => self.finished.push(Reverse(Entry::new(self.loaded[id].into(), id))),
        }
        if self.needed.len() > 2 * (self.resident + self.removals_since_sweep) {
            self.needed.retain(|entry| entry.step() > step);
        }
    }

    /// Takes out the page that is needed furthest ahead, with the step that needs it.
    #[inline(always)]
    fn pop_furthest(&mut self) -> (Id, Option<u64>) {
        loop {
            let (id, next_use) = match self.finished.pop() {
                Some(Reverse(entry)) => (entry.id(), None),
                None => self.needed.pop().map(|it| (it.id(), Some(it.step()))).expect("a page is resident"),
            };
            if self.removals_since_sweep == 0 || self.loaded[id] != 0 {
                return (id, next_use);
            }
        }
    }

    fn reason(&self, next_use: Option<u64>) -> Reason {
        if let Some(step) = next_use {
            return format!("needed furthest ahead, at step {}", step - self.preloaded).into();
        }
        let others = self.finished.iter().map(|other| other.0.id()).filter(|&id| self.loaded[id] != 0);
        Reason::from("never requested again").tied_with(others, "loaded earliest")
    }
}

impl Rule for Opt {
    const LOOKS_AHEAD: bool = true;

    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        let is_hit = self.loaded[request.id] != 0;
        if is_hit {
            self.file(request);
        }
        is_hit
    }

    #[inline(always)]
    fn insert(&mut self, request: Request) {
        self.loaded[request.id] = request.step as u32;
        self.resident += 1;
        self.file(request);
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        let (victim, next_use) = self.pop_furthest();
        self.loaded[victim] = 0;
        self.resident -= 1;
        (victim, move || self.reason(next_use))
    }

    fn remove(&mut self, id: Id) {
        self.loaded[id] = 0;
        self.resident -= 1;
        self.removals_since_sweep += 1;
        if self.removals_since_sweep > self.resident {
            self.needed.retain(|entry| self.loaded[entry.id()] != 0);
            self.finished.retain(|entry| self.loaded[entry.0.id()] != 0);
            self.removals_since_sweep = 0;
        }
    }

    fn preload(&mut self, pages: &[StartingPage]) {
        self.preloaded = pages.len() as u64;
        pages.iter().for_each(|page| self.insert(page.load));
    }

    per_key_arrays!(loaded);

    fn describe(&self, _: Id, history: &History) -> String {
        history.next_use.map_or("→∞".into(), |step| format!("→{step}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stale_entries_are_swept_out_in_bulk_and_never_pile_up() {
        let (mut opt, mut longest) = (Opt::default(), 0);
        opt.reserve(200);
        // Three pages wait, while a fourth hits for ever.
        for step in 1..100 {
            let next_use = Some(if step < 4 { 1000 + step } else { step + 1 });
            let request = Request { step, next_use, ..Request::new(step.min(4) as Id) };
            if !opt.hit(request) {
                opt.insert(request);
            }
            longest = longest.max(opt.needed.len());
        }
        assert_eq!(longest, 8);

        for id in 100..200 {
            opt.insert(Request { step: id.into(), ..Request::new(id) });
            opt.remove(id);
            assert!(opt.finished.len() <= 4);
        }
    }
}
