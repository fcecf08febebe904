//! GDSF: an object's priority is A + count × 1,000,000 / size, worked out on each request. The lowest
//! priority goes and becomes the new A, so an object that was popular long ago does not stay for ever.
//!
//! Cherkasova, "Improving WWW proxies performance with Greedy-Dual-Size-Frequency caching policy", 1998.
//! A miss loads first, so the newcomer can be its own victim. Among equal priorities the object requested
//! longest ago goes. A hit costs O(1) and a miss amortised O(log C).

use bytemuck::{Pod, Zeroable};

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "gdsf",
    aliases: &[],
    about: "the object with the fewest requests per byte, with ageing",
    options: &[],
    legend: "its priority, in millions",
    abilities: Abilities {
        always_loads: false,
        removal_memory: 48,
        remembered_per_frame: |_| Some(1),
        // Its missed bytes fall on a few large objects, which a sample seldom holds.
        scales_down: |_| false,
        ..Abilities::USUAL
    },
    memory: |_| Memory { per_key: 24, per_frame: 128 },
    in_objects: |capacity, _| Box::new(Gdsf::<Frames>::new(capacity)),
    in_bytes: Some(|capacity, _| Box::new(Gdsf::<Bytes>::new(capacity))),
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

impl Standing {
    #[inline(always)]
    fn if_resident(self) -> Option<Self> {
        (self.count > 0).then_some(self)
    }
}

struct Gdsf<W> {
    space: Space<W>,
    age: f64,
    standings: IdMap<Standing>,
    heap: Heap<Standing>,
}

impl<W: Weights> Gdsf<W> {
    fn new(capacity: u64) -> Self {
        Self { space: Space::new(capacity), age: 0.0, standings: IdMap::default(), heap: Heap::default() }
    }

    #[inline(always)]
    fn count(&mut self, Request { id, step, .. }: Request) -> Standing {
        let count = self.standings[id].count + 1;
        let priority = self.age + count as f64 * SCALE / self.space.weight(id) as f64;
        self.standings[id] = Standing { priority: priority.to_bits(), last_use: step, count };
        self.standings[id]
    }

    fn reason(&self, victim: Standing) -> Reason {
        let is_tied = |standing: Standing| standing.priority == victim.priority;
        let tied = self.heap.ids().filter(|&id| self.standings[id].if_resident().is_some_and(is_tied));
        Reason::from(format!("lowest priority ({} million)", in_millions(victim)))
            .tied_with(tied, "requested longest ago")
    }
}

fn in_millions(standing: Standing) -> String {
    format!("{:.4}", f64::from_bits(standing.priority) / SCALE)
        .trim_end_matches('0')
        .trim_end_matches('.')
        .into()
}

impl<W: Weights> Policy for Gdsf<W> {
    const REMOVES: bool = true;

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
        self.heap.push(standing, request.id);
        while self.space.is_overfull() {
            let victim =
                self.heap.pop_lowest(|id| self.standings[id].if_resident(), |id| self.standings.prefetch(id));
            let standing = self.standings[victim];
            self.age = f64::from_bits(standing.priority);
            self.standings[victim].count = 0;
            self.space.remove(victim);
            observer.evict(victim, || self.reason(standing));
        }
        false
    }

    /// A removed object is no victim, so A stays as it is.
    fn remove(&mut self, id: Id) {
        self.standings[id].count = 0;
        self.space.remove(id);
        self.heap.note_removal(|id| self.standings[id].if_resident());
    }

    fn remembers(&self, id: Id) -> bool {
        self.standings[id].count > 0
    }

    per_key_arrays!(standings; not_prefetched: space);

    fn describe(&self, id: Id, _: &History) -> String {
        in_millions(self.standings[id])
    }
}
