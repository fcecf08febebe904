//! LFU with dynamic aging: an object's priority is A + its count, worked out on each request. The lowest
//! priority goes and becomes the new A, so an object that was popular long ago does not stay for ever.
//!
//! Arlitt, Cherkasova, Dilley, Friedrich and Jin, "Evaluating content management techniques for web proxy
//! caches", 2000. Among equal priorities the object requested longest ago goes. A hit costs O(1) and a miss
//! amortised O(log C).

use bytemuck::{Pod, Zeroable};

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "lfuda",
    aliases: &["lfu-da"],
    about: "the object requested least often, with ageing",
    options: &[],
    legend: "p its priority, × its count",
    abilities: Abilities { removal_memory: 48, remembered_per_frame: |_| Some(1), ..Abilities::USUAL },
    memory: |_| Memory { per_key: 24, per_frame: 72 },
    in_objects: |capacity, _| Box::new(Cache::of_objects(capacity, Lfuda::default())),
    in_bytes: Some(|capacity, _| Box::new(Cache::of_bytes(capacity, Lfuda::default()))),
};

/// A priority, and the step of the last request.
type Rank = (u64, u64);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Standing {
    priority: u64,
    last_use: u64,
    /// 0 if the object is not resident.
    count: u64,
}

impl Standing {
    #[inline(always)]
    fn rank(self) -> Option<Rank> {
        (self.count > 0).then_some((self.priority, self.last_use))
    }
}

#[derive(Default)]
struct Lfuda {
    age: u64,
    standings: IdMap<Standing>,
    heap: Heap<Rank>,
}

impl Lfuda {
    #[inline(always)]
    fn count(&mut self, Request { id, step, .. }: Request) {
        let count = self.standings[id].count + 1;
        self.standings[id] = Standing { priority: self.age + count, last_use: step, count };
    }

    fn reason(&self) -> Reason {
        let is_tied = |&id: &Id| self.standings[id].count > 0 && self.standings[id].priority == self.age;
        let tied = self.heap.ids().filter(is_tied);
        Reason::from(format!("lowest priority ({})", self.age)).tied_with(tied, "requested longest ago")
    }
}

impl Rule for Lfuda {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        let is_hit = self.standings[request.id].count > 0;
        if is_hit {
            self.count(request);
        }
        is_hit
    }

    #[inline(always)]
    fn insert(&mut self, request: Request) {
        self.count(request);
        self.heap.push((self.age + 1, request.step), request.id);
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        let victim = self.heap.pop_lowest(|id| self.standings[id].rank(), |id| self.standings.prefetch(id));
        self.age = self.standings[victim].priority;
        self.standings[victim].count = 0;
        (victim, move || self.reason())
    }

    /// A removed object is no victim, so A stays as it is.
    fn remove(&mut self, id: Id) {
        self.standings[id].count = 0;
        self.heap.note_removal(|id| self.standings[id].rank());
    }

    per_key_arrays!(standings);

    fn remembers(&self, id: Id) -> bool {
        self.standings[id].count > 0
    }

    fn describe(&self, id: Id, _: &History) -> String {
        format!("p{}×{}", self.standings[id].priority, self.standings[id].count)
    }
}
