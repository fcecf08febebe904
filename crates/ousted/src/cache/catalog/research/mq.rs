//! MQ: an object with 2^n requests or more is in LRU queue n, and victims come from the lowest queue. One that
//! is left alone for its lifetime drops a queue. A ghost remembers a victim's count.
//!
//! Zhou, Philbin and Li, "The multi-queue replacement algorithm for second level buffer caches", USENIX 2001.
//! There are no ties. An access costs amortised O(queues).

use crate::cache::catalog::prelude::*;
use crate::cache::policy::Shelves;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "mq",
    aliases: &["multi-queue"],
    about: "the oldest of the lowest of several LRU queues, ranked by count",
    options: &[
        PolicyOption::number_within("queues", "8", 1..=32, "how many queues there are"),
        PolicyOption::number("lifetime", "10000", "the requests after which an idle object drops a queue")
            .in_requests(),
        PolicyOption::multiple("ghost", "400%", "how much evicted weight is remembered"),
    ],
    legend: "q its queue, × its count",
    abilities: Abilities {
        remembered_per_frame: |settings| Some(1 + settings.quota("ghost", 100).div_ceil(100)),
        // A few blocks for each of 32 queues.
        table_memory: 64 << 10,
        ..Abilities::USUAL
    },
    memory: |_| Memory { per_key: 38, per_frame: 0 },
    in_objects: |capacity, settings| Box::new(Mq::<Frames>::new(capacity, settings)),
    in_bytes: Some(|capacity, settings| Box::new(Mq::<Bytes>::new(capacity, settings))),
};

struct Mq<W> {
    space: Space<W>,
    /// The queues, and after them the ghosts.
    shelves: Shelves,
    /// The ghosts' list, which is also the number of queues.
    ghosts: usize,
    lifetime: u64,
    /// For each queue, a step up to which none of its objects can outlive its lifetime.
    safe_until: Vec<u64>,
    ghost_weight: u64,
    ghost_quota: u64,
}

impl<W: Weights> Mq<W> {
    fn new(capacity: u64, settings: &Settings) -> Self {
        let queues = settings.number("queues") as usize;
        Self {
            space: Space::new(capacity),
            shelves: Shelves::new(queues + 1),
            ghosts: queues,
            lifetime: settings.number("lifetime"),
            safe_until: vec![0; queues],
            ghost_weight: 0,
            ghost_quota: settings.quota("ghost", capacity),
        }
    }

    #[inline(always)]
    fn demote_the_idle(&mut self, now: u64) {
        // Which queues are due cannot be predicted, so they are first found without a branch.
        let mut due = self.safe_until.iter().rfold(0u32, |due, &safe| due << 1 | u32::from(now > safe)) & !1;
        while due != 0 {
            let queue = due.trailing_zeros() as usize;
            due &= due - 1;
            if let Some(idle) = self.shelves.oldest(queue).filter(|oldest| now - oldest.step > self.lifetime)
            {
                self.shelves.pop_oldest(queue);
                self.shelves.push(queue - 1, idle.id, now);
            }
            let placed = self.shelves.oldest(queue).map_or(now, |oldest| oldest.step);
            self.safe_until[queue] = placed.saturating_add(self.lifetime);
        }
    }

    #[inline(always)]
    fn evict(&mut self, now: u64, observer: &mut impl Observer) {
        let lowest = (0..self.ghosts).find_map(|queue| Some((queue, self.shelves.pop_oldest(queue)?.id)));
        let (queue, victim) = lowest.expect("an object is resident");
        observer.evict(victim, || format!("the oldest of q{queue}, the lowest queue in use"));
        self.space.remove(victim);
        if self.space.weight(victim) > self.ghost_quota {
            return;
        }
        self.shelves.push(self.ghosts, victim, now);
        self.ghost_weight += self.space.weight(victim);
        while self.ghost_weight > self.ghost_quota {
            let forgotten = self.shelves.pop_oldest(self.ghosts).expect("the ghosts weigh something").id;
            self.ghost_weight -= self.space.weight(forgotten);
        }
    }
}

impl<W: Weights> Policy for Mq<W> {
    const REMOVES: bool = true;

    #[inline(always)]
    fn access(&mut self, request @ Request { id, step, .. }: Request, observer: &mut impl Observer) -> bool {
        self.demote_the_idle(step);
        let found = self.shelves.remove(id);
        let was_ghost = found == Some(self.ghosts);
        let is_hit = found.is_some() && !was_ghost;
        if was_ghost {
            self.ghost_weight -= self.space.weight(id);
        }
        if !is_hit {
            if self.space.declines(request, observer) {
                return false;
            }
            while self.space.lacks_room_for(request) {
                self.evict(step, observer);
            }
            self.space.add(request);
        }
        let count = found.map_or(1, |_| self.shelves.places[id].count.saturating_add(1));
        self.shelves.places[id].count = count;
        self.shelves.push((count.ilog2() as usize).min(self.ghosts - 1), id, step);
        is_hit
    }

    fn remove(&mut self, id: Id) {
        self.shelves.remove(id);
        self.space.remove(id);
    }

    per_key_arrays!(shelves, space);

    fn remembers(&self, id: Id) -> bool {
        self.shelves.queue_of(id).is_some()
    }

    fn describe(&self, id: Id, _: &History) -> String {
        format!("q{}×{}", self.shelves.queue_of(id).unwrap_or_default(), self.shelves.places[id].count)
    }
}
