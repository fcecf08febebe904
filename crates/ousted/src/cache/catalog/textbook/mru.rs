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
    memory: Memory { per_key: 1, per_frame: 0 },
    in_objects: |capacity, _| {
        drive(Mru { free_frames: capacity, requested_last: 0, is_resident: IdMap::default() })
    },
    in_bytes: None,
};

struct Mru {
    free_frames: u64,
    requested_last: Id,
    is_resident: IdMap<u8>,
}

impl Policy for Mru {
    #[inline(always)]
    fn access(&mut self, Request { id, .. }: Request, observer: &mut impl Observer) -> bool {
        let previous = std::mem::replace(&mut self.requested_last, id);
        if std::mem::replace(&mut self.is_resident[id], 1) == 1 {
            return true;
        }
        if self.free_frames == 0 {
            observer.evict(previous, || "requested last");
            self.is_resident[previous] = 0;
        } else {
            self.free_frames -= 1;
        }
        false
    }

    fn reserve(&mut self, keys: usize) {
        self.is_resident.reserve(keys);
    }

    fn describe(&self, _: Id, history: &History) -> String {
        format!("@{}", history.last_use)
    }
}
