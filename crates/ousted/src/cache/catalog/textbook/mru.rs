//! MRU: evict the page that was requested last, which suits a loop longer than the cache.
//!
//! Chou and DeWitt, "An evaluation of buffer management strategies for relational database systems", 1985.
//! There are no ties. O(1) an access.

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "mru",
    aliases: &[],
    about: "the page requested last",
    options: &[],
    legend: "@ the step that requested it last",
    abilities: Abilities {
        // Its misses fall on the few most popular keys, which a sample seldom holds.
        scales_down: |_| false,
        in_words: Some(InWords {
            title: "MRU",
            rule: |_, _| "Evict the page that was requested last.".into(),
        }),
        ..Abilities::TEXTBOOK
    },
    memory: |_| Memory { per_key: 1, per_frame: 0 },
    in_objects: |capacity, _| Box::new(Cache::of_objects(capacity, Mru::default())),
    in_bytes: None,
};

#[derive(Default)]
struct Mru {
    /// One page is enough to remember. If it is removed, no victim is needed until another is loaded.
    requested_last: Id,
    is_resident: IdMap<u8>,
}

impl Rule for Mru {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        let is_hit = self.is_resident[request.id] == 1;
        if is_hit {
            self.requested_last = request.id;
        }
        is_hit
    }

    #[inline(always)]
    fn insert(&mut self, request: Request) {
        self.is_resident[request.id] = 1;
        self.requested_last = request.id;
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        self.remove(self.requested_last);
        (self.requested_last, || "requested most recently".into())
    }

    #[inline(always)]
    fn remove(&mut self, id: Id) {
        self.is_resident[id] = 0;
    }

    fn preload(&mut self, pages: &[StartingPage]) {
        StartingPage::last_requests(pages).into_iter().for_each(|request| self.insert(request));
    }

    fn remembers(&self, id: Id) -> bool {
        self.is_resident[id] == 1
    }

    fn reserve(&mut self, keys: usize) {
        self.is_resident.reserve(keys);
    }

    fn describe(&self, _: Id, history: &History) -> String {
        format!("@{}", history.last_use)
    }
}
