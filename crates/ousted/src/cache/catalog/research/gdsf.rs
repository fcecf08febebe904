//! GDSF: an object's priority is A + count × 1,000,000 / size, worked out on each request. The lowest
//! priority goes and becomes the new A, so an object that was popular long ago does not stay for ever.
//!
//! Cherkasova, "Improving WWW proxies performance with Greedy-Dual-Size-Frequency caching policy", 1998.
//! A miss loads first, so the newcomer can be its own victim. Among equal priorities the object requested
//! longest ago goes. A hit costs O(1) and a miss amortised O(log C).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bytemuck::{Pod, Zeroable};

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "gdsf",
    aliases: &[],
    about: "the object with the fewest requests per byte, with ageing",
    options: &[],
    legend: "its priority, in millions",
    memory: Memory { per_key: 24, per_frame: 64 },
    in_objects: |capacity, _| drive(Gdsf::<Frames>::new(capacity)),
    in_bytes: Some(|capacity, _| drive(Gdsf::<Bytes>::new(capacity))),
};

const SCALE: f64 = 1_000_000.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
struct Standing {
    /// The bits of a positive `f64`, which order as it does.
    priority: u64,
    last_use: u64,
    /// 0 if the object is not resident.
    count: u64,
}

/// As in `lfu`, a hit only raises a standing, so an object is filed again only when it comes up too early.
struct Gdsf<W> {
    space: Space<W>,
    age: f64,
    standings: IdMap<Standing>,
    heap: BinaryHeap<Reverse<(Standing, Id)>>,
}

impl<W: Weights> Gdsf<W> {
    fn new(capacity: u64) -> Self {
        Self { space: Space::new(capacity), age: 0.0, standings: IdMap::default(), heap: BinaryHeap::new() }
    }

    #[inline(always)]
    fn count(&mut self, Request { id, step, .. }: Request) -> Standing {
        let count = self.standings[id].count + 1;
        let priority = self.age + count as f64 * SCALE / self.space.weight(id) as f64;
        self.standings[id] = Standing { priority: priority.to_bits(), last_use: step, count };
        self.standings[id]
    }
}

fn in_millions(standing: Standing) -> String {
    format!("{:.4}", f64::from_bits(standing.priority) / SCALE)
        .trim_end_matches('0')
        .trim_end_matches('.')
        .into()
}

impl<W: Weights> Policy for Gdsf<W> {
    #[inline(always)]
    fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
        if self.standings[request.id].count > 0 {
            self.count(request);
            return true;
        }
        if self.space.declines(request, observer) {
            return false;
        }
        self.space.add(request);
        let standing = self.count(request);
        self.heap.push(Reverse((standing, request.id)));
        while self.space.is_overfull()
            && let Some(Reverse((filed, id))) = self.heap.pop()
        {
            if filed != self.standings[id] {
                self.heap.push(Reverse((self.standings[id], id)));
                continue;
            }
            observer.evict(id, || {
                let tied = self
                    .heap
                    .iter()
                    .map(|entry| entry.0.1)
                    .filter(|&it| self.standings[it].priority == filed.priority);
                Reason::from(format!("lowest priority, {} million", in_millions(filed)))
                    .tied_with(tied, "requested longest ago")
            });
            self.age = f64::from_bits(filed.priority);
            self.standings[id].count = 0;
            self.space.remove(id);
        }
        false
    }

    fn reserve(&mut self, keys: usize) {
        self.space.reserve(keys);
        self.standings.reserve(keys);
    }

    fn prefetch(&self, id: Id) {
        self.standings.prefetch(id);
    }

    fn describe(&self, id: Id, _: &History) -> String {
        in_millions(self.standings[id])
    }
}
