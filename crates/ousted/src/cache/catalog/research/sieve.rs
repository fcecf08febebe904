//! SIEVE: one queue in load order, and a hand that walks from the oldest towards the newest. It clears
//! the visited bits that hits have set, and evicts the first object whose bit is clear. Unlike clock's,
//! its survivors keep their places, so new objects are sifted out quickly.
//!
//! Zhang, Yang, Yue, Vigfusson and Rashmi, "SIEVE is simpler than LRU", NSDI 2024.
//! Past the newest object the hand returns to the oldest. Amortised O(1) an access.

use crate::cache::catalog::counters::{self, Sifting};
use crate::cache::catalog::prelude::*;
use crate::cache::catalog::textbook::clock::first_clear;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "sieve",
    aliases: &[],
    about: "the first unvisited object that the hand meets, from old to new",
    options: &[],
    legend: "v its visited bit, @ the step that loaded it; > the hand",
    abilities: Abilities {
        counter: Some(counters::sieve::build),
        sifting: Some(Sifting::Tells),
        remembered_per_frame: |_| Some(1),
        // While the hand is near the head, a newcomer has a few misses in which to be hit, at any capacity.
        scales_down: |_| false,
        ..Abilities::USUAL
    },
    memory: |_| Memory { per_key: 1, per_frame: 16 },
    in_objects: |capacity, _| Box::new(Cache::of_objects(capacity, Sieve::default())),
    in_bytes: Some(|capacity, _| Box::new(Cache::of_bytes(capacity, Sieve::default()))),
};

const ABSENT: u8 = 0;
const UNVISITED: u8 = 1;
const VISITED: u8 = 2;

/// The queue is cut in two at the hand, so that a victim is always at the front of a part.
#[derive(Default)]
struct Sieve {
    /// From the oldest up to the hand. It is used less, and the box leaves the registers to `ahead`.
    behind: Box<Queue>,
    /// From the hand to the newest.
    ahead: Queue,
    states: IdMap<u8>,
}

impl Sieve {
    #[inline(always)]
    fn wrap_if_past_the_newest(&mut self) {
        if self.ahead.is_empty() {
            // Unlike `swap`, this lets `ahead` stay in registers.
            let empty = std::mem::take(&mut self.ahead);
            self.ahead = std::mem::replace(&mut *self.behind, empty);
        }
    }
}

impl Rule for Sieve {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        let is_hit = self.states[request.id] != ABSENT;
        if is_hit {
            self.states[request.id] = VISITED;
        }
        is_hit
    }

    #[inline(always)]
    fn insert(&mut self, request: Request) {
        self.ahead.push_back(request.id);
        self.states[request.id] = UNVISITED;
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        let mut cleared = 0;
        loop {
            let object = self.ahead.pop_front().expect("an object is resident");
            if self.states[object] != VISITED {
                self.states[object] = ABSENT;
                self.wrap_if_past_the_newest();
                return (object, move || first_clear("visited bit", cleared).into());
            }
            self.states[object] = UNVISITED;
            self.behind.push_back(object);
            self.wrap_if_past_the_newest();
            cleared += 1;
        }
    }

    fn remove(&mut self, id: Id) {
        self.behind.remove(id);
        self.ahead.remove(id);
        self.states[id] = ABSENT;
        self.wrap_if_past_the_newest();
    }

    fn remembers(&self, id: Id) -> bool {
        self.states[id] != ABSENT
    }

    per_key_arrays!(states);

    fn describe(&self, id: Id, history: &History) -> String {
        format!("v{}@{}", u8::from(self.states[id] == VISITED), history.loaded)
    }

    fn hand(&self) -> Option<Id> {
        self.ahead.front()
    }
}
