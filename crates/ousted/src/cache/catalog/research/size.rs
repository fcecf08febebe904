//! SIZE: evict the heaviest object, which makes room for the most others.
//!
//! Williams, Abrams, Standridge, Abdulla and Fox, "Removal policies in network caches for World-Wide Web
//! documents", SIGCOMM 1996. Among equal weights the object requested longest ago goes, so in objects this
//! is LRU. A hit costs O(1) and a miss amortised O(log C).

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};

use crate::cache::catalog::prelude::*;
use crate::cache::catalog::textbook::lru;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "size",
    aliases: &[],
    about: "the heaviest object; in objects, that is lru",
    options: &[],
    legend: "its weight, for a capacity in bytes; @ the step that requested it last",
    abilities: Abilities {
        weight_arrays: 2,
        per_frame_in_bytes: Some(64),
        remembered_per_frame: |_| Some(1),
        // A large and popular object misses again and again, and a sample seldom holds it.
        scales_down: |_| false,
        ..Abilities::USUAL
    },
    memory: lru::INFO.memory,
    in_objects: lru::INFO.in_objects,
    in_bytes: Some(|capacity, _| Box::new(Cache::of_bytes(capacity, Size::default()))),
};

type Rank = (Reverse<u64>, u64);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Object {
    /// 0 if the object is not resident.
    weight: u64,
    last_use: u64,
}

impl Object {
    #[inline(always)]
    fn rank(self) -> Option<Rank> {
        (self.weight > 0).then_some((Reverse(self.weight), self.last_use))
    }
}

#[derive(Default)]
struct Size {
    objects: IdMap<Object>,
    heap: Heap<Rank>,
}

impl Rule for Size {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        let object = &mut self.objects[request.id];
        object.last_use = request.step;
        object.weight > 0
    }

    #[inline(always)]
    fn insert(&mut self, Request { id, weight, step, .. }: Request) {
        self.objects[id] = Object { weight, last_use: step };
        self.heap.push((Reverse(weight), step), id);
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        let victim = self.heap.pop_lowest(|id| self.objects[id].rank(), |id| self.objects.prefetch(id));
        let weight = std::mem::take(&mut self.objects[victim].weight);
        (victim, move || {
            let tied = self.heap.ids().filter(|&id| self.objects[id].weight == weight);
            Reason::from(format!("the heaviest ({weight} B)")).tied_with(tied, "requested longest ago")
        })
    }

    fn remove(&mut self, id: Id) {
        self.objects[id].weight = 0;
        self.heap.note_removal(|id| self.objects[id].rank());
    }

    per_key_arrays!(objects);

    fn remembers(&self, id: Id) -> bool {
        self.objects[id].weight > 0
    }

    fn describe(&self, id: Id, history: &History) -> String {
        format!("{}B@{}", self.objects[id].weight, history.last_use)
    }
}
