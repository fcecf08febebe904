//! MFU: evict the page with the largest count, on the view that a page with a small one has yet to be used.
//!
//! A textbook policy. Counts and ties are those of `lfu`. Amortised O(log C) an access.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::lfu;
use crate::cache::catalog::prelude::*;
use crate::cache::policy::{Usage, Usages};

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "mfu",
    aliases: &[],
    about: "the page requested most often",
    options: lfu::INFO.options,
    legend: lfu::INFO.legend,
    abilities: Abilities {
        remembered_per_frame: |settings| settings.is("counts", "reset").then_some(1),
        // Its misses fall on the few most popular keys, which a sample seldom holds.
        scales_down: |_| false,
        in_words: Some(InWords { title: "MFU", rule: in_words }),
        ..Abilities::TEXTBOOK
    },
    memory: |_| Memory { per_key: 16, per_frame: 96 },
    in_objects: |capacity, settings| Box::new(Cache::of_objects(capacity, Mfu::new(settings))),
    in_bytes: Some(|capacity, settings| Box::new(Cache::of_bytes(capacity, Mfu::new(settings)))),
};

fn in_words(_: u64, settings: &Settings) -> String {
    format!("Evict the page with the highest count. {}", lfu::counts_in_words(settings))
}

/// A count, a step and a page.
type Entry = (u64, Reverse<u64>, Id);

#[derive(Default)]
struct Mfu {
    usages: Usages,
    resident: usize,
    /// An entry for each request. Only a resident page's latest is current.
    heap: BinaryHeap<Entry>,
}

fn is_current(usages: &Usages, &(count, Reverse(step), id): &Entry) -> bool {
    usages.of[id] == Usage { count, step }
}

impl Mfu {
    fn new(settings: &Settings) -> Self {
        Self { usages: lfu::usages(settings), ..Self::default() }
    }

    #[inline(always)]
    fn file(&mut self, id: Id) {
        let Usage { count, step } = self.usages.of[id];
        self.heap.push((count, Reverse(step), id));
        if self.heap.len() > 2 * self.resident {
            self.heap.retain(|entry| is_current(&self.usages, entry));
        }
    }
}

impl Rule for Mfu {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        let is_hit = self.usages.hit(request);
        if is_hit {
            self.file(request.id);
        }
        is_hit
    }

    #[inline(always)]
    fn insert(&mut self, request: Request) {
        self.usages.load(request);
        self.resident += 1;
        self.file(request.id);
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        let victim = loop {
            let entry @ (.., id) = self.heap.pop().expect("a page is resident");
            if is_current(&self.usages, &entry) {
                break id;
            }
        };
        self.usages.evict(victim);
        self.resident -= 1;
        (victim, move || self.usages.reason(victim, "highest", self.heap.iter().map(|&(.., id)| id)))
    }

    fn remove(&mut self, id: Id) {
        self.usages.forget(id);
        self.resident -= 1;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stale_entries_are_swept_out_in_bulk_and_never_pile_up() {
        let (mut mfu, mut longest) = (Mfu::default(), 0);
        mfu.reserve(5);
        // Three pages wait, while a fourth hits, and now and then is removed or evicted.
        for step in 1..200 {
            let request = Request { step, ..Request::new(step.min(4) as Id) };
            if !mfu.hit(request) {
                mfu.insert(request);
            }
            longest = longest.max(mfu.heap.len());
            match step % 20 {
                10 => mfu.remove(4),
                0 => assert_eq!(mfu.victim().0, 4),
                _ => {}
            }
        }
        assert_eq!(longest, 8);
    }
}
