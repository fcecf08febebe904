//! LIFO: evict the page that was loaded last. The first C - 1 pages stay for ever.
//!
//! A textbook policy, with no paper of its own. There are no ties. O(1) an access.

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "lifo",
    aliases: &[],
    about: "the page loaded last",
    options: &[],
    legend: "@ the step that loaded it",
    abilities: Abilities {
        // One frame takes every newcomer, and that is a larger share of a smaller cache.
        scales_down: |_| false,
        in_words: Some(InWords { title: "LIFO", rule: |_, _| "Evict the page that was loaded last.".into() }),
        ..Abilities::TEXTBOOK
    },
    memory: |_| Memory { per_key: 1, per_frame: 0 },
    in_objects: |capacity, _| Box::new(Cache::of_objects(capacity, Lifo::default())),
    in_bytes: None,
};

#[derive(Default)]
struct Lifo {
    /// One page is enough to remember. If it is removed, no victim is needed until another is loaded.
    loaded_last: Id,
    is_resident: IdMap<u8>,
}

impl Rule for Lifo {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        self.is_resident[request.id] == 1
    }

    #[inline(always)]
    fn insert(&mut self, request: Request) {
        self.is_resident[request.id] = 1;
        self.loaded_last = request.id;
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        self.remove(self.loaded_last);
        (self.loaded_last, || "loaded last".into())
    }

    #[inline(always)]
    fn remove(&mut self, id: Id) {
        self.is_resident[id] = 0;
    }

    fn remembers(&self, id: Id) -> bool {
        self.is_resident[id] == 1
    }

    fn reserve(&mut self, keys: usize) {
        self.is_resident.reserve(keys);
    }

    fn describe(&self, _: Id, history: &History) -> String {
        format!("@{}", history.loaded)
    }
}
