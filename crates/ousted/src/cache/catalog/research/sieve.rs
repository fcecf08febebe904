//! SIEVE: one queue in load order, and a hand that walks from the oldest towards the newest. It clears
//! the visited bits that hits have set, and evicts the first object whose bit is clear. Unlike clock's,
//! its survivors keep their places, so new objects are sifted out quickly.
//!
//! Zhang, Yang, Yue, Vigfusson and Rashmi, "SIEVE is simpler than LRU", NSDI 2024.
//! Past the newest object the hand returns to the oldest. Amortised O(1) an access.

use crate::cache::catalog::prelude::*;
use crate::cache::catalog::textbook::clock::first_clear;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "sieve",
    aliases: &[],
    about: "the first unvisited object that the hand meets, from old to new",
    options: &[],
    legend: "v its visited bit, @ the step that loaded it; > the hand",
    memory: Memory { per_key: 1, per_frame: 16 },
    in_objects: |capacity, _| drive(Sieve::<Frames>::new(capacity)),
    in_bytes: Some(|capacity, _| drive(Sieve::<Bytes>::new(capacity))),
};

const ABSENT: u8 = 0;
const UNVISITED: u8 = 1;
const VISITED: u8 = 2;

/// The queue is cut at the hand, so that nothing is ever removed from a middle.
struct Sieve<W> {
    space: Space<W>,
    /// From the oldest up to the hand, and from the hand to the newest.
    behind: Queue,
    ahead: Queue,
    states: IdMap<u8>,
}

impl<W: Weights> Sieve<W> {
    fn new(capacity: u64) -> Self {
        Self {
            space: Space::new(capacity),
            behind: Queue::default(),
            ahead: Queue::default(),
            states: IdMap::default(),
        }
    }
}

impl<W: Weights> Policy for Sieve<W> {
    #[inline(always)]
    fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
        if self.states[request.id] != ABSENT {
            self.states[request.id] = VISITED;
            return true;
        }
        if self.space.declines(request, observer) {
            return false;
        }
        let mut cleared = 0;
        while self.space.lacks_room_for(request)
            && let Some(object) = self.ahead.pop_front()
        {
            if self.states[object] == VISITED {
                self.states[object] = UNVISITED;
                self.behind.push_back(object);
                cleared += 1;
            } else {
                observer.evict(object, || first_clear(std::mem::take(&mut cleared)));
                self.states[object] = ABSENT;
                self.space.remove(object);
            }
            if self.ahead.is_empty() {
                std::mem::swap(&mut self.ahead, &mut self.behind);
            }
        }
        self.ahead.push_back(request.id);
        self.states[request.id] = UNVISITED;
        self.space.add(request);
        false
    }

    fn reserve(&mut self, keys: usize) {
        self.space.reserve(keys);
        self.states.reserve(keys);
    }

    fn prefetch(&self, id: Id) {
        self.states.prefetch(id);
    }

    fn describe(&self, id: Id, history: &History) -> String {
        format!("v{}@{}", u8::from(self.states[id] == VISITED), history.loaded)
    }

    fn hand(&self) -> Option<Id> {
        self.ahead.iter().next()
    }
}
