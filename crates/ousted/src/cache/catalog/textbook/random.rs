//! Random: evict any resident page, each as likely as the next.
//!
//! Belady, "A study of replacement algorithms for a virtual-storage computer", 1966.
//! One seed gives one run, on every platform. O(1) an access.

use crate::cache::catalog::prelude::*;
use crate::rng::Rng;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "random",
    aliases: &[],
    about: "any page, by chance",
    options: &[PolicyOption::amount("seed", "0", "fixes the run")],
    legend: "",
    memory: Memory { per_key: 1, per_frame: 8 },
    in_objects: |capacity, settings| {
        drive(Random {
            capacity,
            rng: Rng::new(settings.number("seed")),
            frames: Vec::new(),
            is_resident: IdMap::default(),
        })
    },
    in_bytes: None,
};

struct Random {
    capacity: u64,
    rng: Rng,
    frames: Vec<Id>,
    is_resident: IdMap<u8>,
}

impl Policy for Random {
    #[inline(always)]
    fn access(&mut self, Request { id, .. }: Request, observer: &mut impl Observer) -> bool {
        if std::mem::replace(&mut self.is_resident[id], 1) == 1 {
            return true;
        }
        if (self.frames.len() as u64) < self.capacity {
            self.frames.push(id);
        } else {
            let frame = self.rng.below(self.capacity) as usize;
            let victim = std::mem::replace(&mut self.frames[frame], id);
            observer.evict(victim, || format!("the draw fell on frame {frame}"));
            self.is_resident[victim] = 0;
        }
        false
    }

    fn reserve(&mut self, keys: usize) {
        self.is_resident.reserve(keys);
    }

    fn prefetch(&self, id: Id) {
        self.is_resident.prefetch(id);
    }
}
