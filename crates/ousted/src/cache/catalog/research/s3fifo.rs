//! S3-FIFO: most objects are requested once, so a new one enters a *small* FIFO. If it is hit twice there
//! it moves to the *main* FIFO, where hits buy further rounds. If not, it leaves a ghost, and goes
//! straight to *main* should it come back.
//!
//! Yang, Zhang, Qiu, Yue and Rashmi, "FIFO queues are all you need for cache eviction", SOSP 2023.
//! There are no ties. Amortised O(1) an access.

use crate::cache::catalog::counters;
use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "s3fifo",
    aliases: &["s3-fifo"],
    about: "the oldest object without hits in a small or a main FIFO",
    options: &[
        PolicyOption::share("small", "10%", "the small queue's quota"),
        PolicyOption::share("ghost", "90%", "how much evicted weight is remembered"),
        PolicyOption::number_within(
            "threshold",
            "2",
            1..=3,
            "the hits that move an object from small to main",
        )
        .quiet(),
    ],
    legend: "its queue, × its counter",
    abilities: Abilities {
        counter: Some(counters::s3fifo::build),
        remembered_per_frame: |_| Some(2),
        ..Abilities::USUAL
    },
    memory: |_| Memory { per_key: 9, per_frame: 38 },
    in_objects: |capacity, settings| Box::new(S3Fifo::<Frames>::new(capacity, settings)),
    in_bytes: Some(|capacity, settings| Box::new(S3Fifo::<Bytes>::new(capacity, settings))),
};

// An object's state. A resident's is its queue plus its counter, which need not count past 3.
const ABSENT: u8 = 0;
const IN_SMALL: u8 = 4;
const IN_MAIN: u8 = 8;
const COUNTER: u8 = 3;

#[derive(Default)]
struct S3Fifo<W> {
    space: Space<W>,
    states: IdMap<u8>,
    small: Queue,
    /// It is used less, and the box leaves the registers to `small`.
    main: Box<Queue>,
    ghosts: Lists<1>,
    small_quota: u64,
    threshold: u8,
    main_weight: u64,
    main_quota: u64,
    ghost_weight: u64,
    ghost_quota: u64,
    /// Until the first step, new objects overflow into *main* while *small* is at its quota.
    has_stepped: bool,
}

impl<W: Weights> S3Fifo<W> {
    fn new(capacity: u64, settings: &Settings) -> Self {
        let small = settings.quota("small", capacity);
        Self {
            space: Space::new(capacity),
            small_quota: small,
            threshold: settings.number("threshold") as u8,
            main_quota: capacity - small,
            ghost_quota: settings.quota("ghost", capacity),
            ..Self::default()
        }
    }

    #[inline(always)]
    fn small_weight(&self) -> u64 {
        self.space.used() - self.main_weight
    }

    #[inline(always)]
    fn enter_main(&mut self, id: Id) {
        self.main.push_back(id);
        self.main_weight += self.space.weight(id);
        self.states[id] = IN_MAIN;
    }

    #[inline(always)]
    fn small_step(&mut self, observer: &mut impl Observer) {
        while let Some(oldest) = self.small.pop_front() {
            self.prefetch(self.small.coming());
            observer.prefetch(self.small.coming());
            if self.states[oldest] < IN_SMALL + self.threshold {
                observer.evict(oldest, || {
                    format!("the oldest of the small queue with a counter below {}", self.threshold)
                });
                self.space.remove(oldest);
                return self.leave_ghost(oldest);
            }
            self.enter_main(oldest);
        }
    }

    #[inline(always)]
    fn main_step(&mut self, observer: &mut impl Observer) {
        while let Some(oldest) = self.main.pop_front() {
            self.states.prefetch(self.main.coming());
            self.space.prefetch(self.main.coming());
            observer.prefetch(self.main.coming());
            if self.states[oldest] == IN_MAIN {
                observer.evict(oldest, || "the oldest of the main queue with a counter of 0");
                self.main_weight -= self.space.weight(oldest);
                self.states[oldest] = ABSENT;
                return self.space.remove(oldest);
            }
            self.states[oldest] -= 1;
            self.main.push_back(oldest);
        }
    }

    #[inline(always)]
    fn leave_ghost(&mut self, id: Id) {
        let weight = self.space.weight(id);
        self.states[id] = ABSENT;
        if !W::ARE_ALL_ONE && weight > self.ghost_quota {
            return;
        }
        self.ghost_weight += weight;
        while self.ghost_weight > self.ghost_quota {
            self.space.prefetch(self.ghosts.coming(0));
            let forgotten = self.ghosts.pop_oldest(0);
            self.ghost_weight -= self.space.weight(forgotten);
            if W::ARE_ALL_ONE {
                break;
            }
        }
        self.ghosts.push(0, id);
    }
}

impl<W: Weights> Policy for S3Fifo<W> {
    const REMOVES: bool = true;

    #[inline(always)]
    fn access(&mut self, request @ Request { id, .. }: Request, observer: &mut impl Observer) -> bool {
        let state = self.states[id];
        if state >= IN_SMALL {
            self.states[id] += u8::from(state & COUNTER != COUNTER);
            return true;
        }
        let was_ghost = self.ghosts.remove(id).is_some();
        if was_ghost {
            self.ghost_weight -= self.space.weight(id);
        }
        if !W::ARE_ALL_ONE && W::of_request(request) > self.small_quota {
            observer.decline(|| "heavier than the small queue's quota");
            return false;
        }
        while self.space.lacks_room_for(request) {
            self.has_stepped = true;
            if self.main_weight > self.main_quota || self.small.is_empty() {
                self.main_step(observer);
            } else {
                self.small_step(observer);
            }
        }
        let overflows = !self.has_stepped && self.small_weight() >= self.small_quota;
        self.space.add(request);
        if was_ghost || overflows {
            self.enter_main(id);
        } else {
            self.small.push_back(id);
            self.states[id] = IN_SMALL;
        }
        false
    }

    fn remove(&mut self, id: Id) {
        if self.states[id] < IN_MAIN {
            self.small.remove(id);
        } else {
            self.main.remove(id);
            self.main_weight -= self.space.weight(id);
        }
        self.states[id] = ABSENT;
        self.space.remove(id);
    }

    fn remembers(&self, id: Id) -> bool {
        self.states[id] != ABSENT || self.ghosts.list_of(id).is_some()
    }

    per_key_arrays!(states, ghosts, space);

    fn describe(&self, id: Id, _: &History) -> String {
        format!("{}×{}", if self.states[id] < IN_MAIN { "small" } else { "main" }, self.states[id] & COUNTER)
    }
}
