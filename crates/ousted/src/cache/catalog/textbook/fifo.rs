//! FIFO: evict the page that was loaded longest ago. A hit changes nothing.
//!
//! Belady, "A study of replacement algorithms for a virtual-storage computer", 1966.
//! There are no ties. O(1) an access.

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "fifo",
    aliases: &[],
    about: "the page loaded longest ago",
    options: &[],
    legend: "@ the step that loaded it",
    memory: Memory { per_key: 1, per_frame: 8 },
    in_objects: |capacity, _| drive(Fifo::<Frames>::new(capacity)),
    in_bytes: Some(|capacity, _| drive(Fifo::<Bytes>::new(capacity))),
};

struct Fifo<W> {
    space: Space<W>,
    queue: Queue,
    is_resident: IdMap<u8>,
}

impl<W: Weights> Fifo<W> {
    fn new(capacity: u64) -> Self {
        Self { space: Space::new(capacity), queue: Queue::default(), is_resident: IdMap::default() }
    }
}

impl<W: Weights> Policy for Fifo<W> {
    #[inline(always)]
    fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
        if self.is_resident[request.id] == 1 {
            return true;
        }
        if self.space.declines(request, observer) {
            return false;
        }
        while self.space.lacks_room_for(request)
            && let Some(victim) = self.queue.pop_front()
        {
            observer.evict(victim, || "loaded longest ago");
            self.is_resident[victim] = 0;
            self.space.remove(victim);
        }
        self.queue.push_back(request.id);
        self.is_resident[request.id] = 1;
        self.space.add(request);
        false
    }

    fn reserve(&mut self, keys: usize) {
        self.space.reserve(keys);
        self.is_resident.reserve(keys);
    }

    fn prefetch(&self, id: Id) {
        self.is_resident.prefetch(id);
    }

    fn describe(&self, _: Id, history: &History) -> String {
        format!("@{}", history.loaded)
    }
}
