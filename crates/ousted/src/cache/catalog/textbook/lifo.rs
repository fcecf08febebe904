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
    memory: Memory { per_key: 1, per_frame: 0 },
    in_objects: |capacity, _| {
        drive(Lifo { free_frames: capacity, loaded_last: 0, is_resident: IdMap::default() })
    },
    in_bytes: None,
};

struct Lifo {
    free_frames: u64,
    loaded_last: Id,
    is_resident: IdMap<u8>,
}

impl Policy for Lifo {
    #[inline(always)]
    fn access(&mut self, Request { id, .. }: Request, observer: &mut impl Observer) -> bool {
        if self.is_resident[id] == 1 {
            return true;
        }
        if self.free_frames == 0 {
            observer.evict(self.loaded_last, || "loaded last");
            self.is_resident[self.loaded_last] = 0;
        } else {
            self.free_frames -= 1;
        }
        self.is_resident[id] = 1;
        self.loaded_last = id;
        false
    }

    fn reserve(&mut self, keys: usize) {
        self.is_resident.reserve(keys);
    }

    fn describe(&self, _: Id, history: &History) -> String {
        format!("@{}", history.loaded)
    }
}
