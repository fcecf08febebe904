//! LRU: evict the page that was requested longest ago.
//!
//! Mattson, Gecsei, Slutz and Traiger, "Evaluation techniques for storage hierarchies", 1970.
//! There are no ties. Amortised O(1) an access.

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "lru",
    aliases: &[],
    about: "the page requested longest ago",
    options: &[],
    legend: "@ the step that requested it last",
    abilities: Abilities {
        fast_engine: Some(FastEngine::LruStack),
        is_stack_algorithm: true,
        is_usual: true,
        ignores_repeats: true,
        in_words: Some(InWords {
            title: "LRU",
            rule: |_, _| "Evict the page that was requested longest ago.".into(),
        }),
        ..Abilities::TEXTBOOK
    },
    memory: |_| Memory { per_key: 8, per_frame: 25 },
    in_objects: |capacity, _| Box::new(Cache::of_objects(capacity, Lru::default())),
    in_bytes: Some(|capacity, _| Box::new(Cache::of_bytes(capacity, Lru::default()))),
};

const BY_LAST_USE: usize = 0;

#[derive(Default)]
struct Lru {
    list: Lists<1>,
}

impl Rule for Lru {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        let is_hit = self.list.remove(request.id).is_some();
        if is_hit {
            self.list.push(BY_LAST_USE, request.id);
        }
        is_hit
    }

    #[inline(always)]
    fn insert(&mut self, request: Request) {
        self.list.push(BY_LAST_USE, request.id);
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        (self.list.pop_oldest(BY_LAST_USE), || "requested longest ago".into())
    }

    #[inline(always)]
    fn coming_victim(&self) -> Option<Id> {
        Some(self.list.coming(BY_LAST_USE))
    }

    fn remove(&mut self, id: Id) {
        self.list.remove(id);
    }

    fn preload(&mut self, pages: &[StartingPage]) {
        StartingPage::last_requests(pages).into_iter().for_each(|request| self.insert(request));
    }

    fn remembers(&self, id: Id) -> bool {
        self.list.list_of(id).is_some()
    }

    per_key_arrays!(list);

    fn describe(&self, _: Id, history: &History) -> String {
        format!("@{}", history.last_use)
    }
}
