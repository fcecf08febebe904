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
    memory: Memory { per_key: 8, per_frame: 50 },
    in_objects: |capacity, _| drive(Lru::<Frames> { space: Space::new(capacity), list: Lists::default() }),
    in_bytes: Some(|capacity, _| drive(Lru::<Bytes> { space: Space::new(capacity), list: Lists::default() })),
};

const BY_LAST_USE: usize = 0;

struct Lru<W> {
    space: Space<W>,
    list: Lists<1>,
}

impl<W: Weights> Policy for Lru<W> {
    #[inline(always)]
    fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
        let is_hit = self.list.remove(request.id).is_some();
        if !is_hit {
            if self.space.declines(request, observer) {
                return false;
            }
            while self.space.lacks_room_for(request) {
                let victim = self.list.pop_oldest(BY_LAST_USE);
                observer.evict(victim, || "requested longest ago");
                self.space.remove(victim);
            }
            self.space.add(request);
        }
        self.list.push(BY_LAST_USE, request.id);
        is_hit
    }

    fn reserve(&mut self, keys: usize) {
        self.space.reserve(keys);
        self.list.reserve(keys);
    }

    fn prefetch(&self, id: Id) {
        self.list.prefetch(id);
    }

    fn describe(&self, _: Id, history: &History) -> String {
        format!("@{}", history.last_use)
    }
}
