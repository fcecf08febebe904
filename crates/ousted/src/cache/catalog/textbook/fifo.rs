//! FIFO: evict the page that was loaded longest ago. A hit changes nothing.
//!
//! Belady, "A study of replacement algorithms for a virtual-storage computer", 1966.
//! There are no ties. O(1) an access.

use crate::cache::catalog::counters;
use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "fifo",
    aliases: &[],
    about: "the page loaded longest ago",
    options: &[],
    legend: "@ the step that loaded it",
    abilities: Abilities {
        fast_engine: Some(FastEngine::FifoLanes),
        counter: Some(counters::fifo::build),
        ignores_repeats: true,
        in_words: Some(InWords {
            title: "FIFO",
            rule: |_, _| "Evict the page that was loaded longest ago.".into(),
        }),
        ..Abilities::TEXTBOOK
    },
    memory: |_| Memory { per_key: 1, per_frame: 8 },
    in_objects: |capacity, _| Box::new(Cache::of_objects(capacity, Fifo::default())),
    in_bytes: Some(|capacity, _| Box::new(Cache::of_bytes(capacity, Fifo::default()))),
};

#[derive(Default)]
struct Fifo {
    queue: Queue,
    is_resident: IdMap<u8>,
}

impl Rule for Fifo {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        self.is_resident[request.id] == 1
    }

    #[inline(always)]
    fn insert(&mut self, request: Request) {
        self.queue.push_back(request.id);
        self.is_resident[request.id] = 1;
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        let oldest = self.queue.pop_front().expect("a page is resident");
        self.is_resident[oldest] = 0;
        (oldest, || "loaded longest ago".into())
    }

    #[inline(always)]
    fn coming_victim(&self) -> Option<Id> {
        Some(self.queue.coming())
    }

    fn remove(&mut self, id: Id) {
        self.queue.remove(id);
        self.is_resident[id] = 0;
    }

    fn remembers(&self, id: Id) -> bool {
        self.is_resident[id] == 1
    }

    per_key_arrays!(is_resident);

    fn describe(&self, _: Id, history: &History) -> String {
        format!("@{}", history.loaded)
    }
}
