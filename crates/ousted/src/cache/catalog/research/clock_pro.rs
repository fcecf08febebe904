//! CLOCK-Pro: LIRS with use bits. *Hot* pages hold most of the frames, and victims are *cold*. A cold page is on
//! trial until it reaches the bottom of the stack, even after its eviction. If it is used by then, it bids to
//! become hot. How trials end moves the target t for the number of cold frames.
//!
//! Jiang, Chen and Zhang, "CLOCK-Pro: an effective improvement of the CLOCK replacement", USENIX 2005.
//! The paper's one circle and three hands are three lists here. What it leaves open is as in Caffeine's
//! simulator. There are no ties. Amortised O(1) an access.

use crate::cache::catalog::prelude::*;
use crate::cache::catalog::textbook::clock::Clock;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "clock-pro",
    aliases: &["clockpro"],
    about: "the oldest cold page whose use bit is clear",
    options: &[],
    legend: "hot, cold or on trial (from 4 frames up), u its use bit",
    abilities: Abilities::USUAL,
    memory: |_| Memory { per_key: 17, per_frame: 232 },
    in_objects: |capacity, _| match capacity {
        ..MIN_FRAMES => Box::new(Cache::of_objects(capacity, Clock::with(false, 1))),
        _ => Box::new(ClockPro::new(capacity)),
    },
    in_bytes: None,
};

/// Two hot and two cold.
const MIN_FRAMES: u64 = 4;

// A page's state is a set of these.
const RESIDENT: u8 = 1;
const HOT: u8 = 2;
const USED: u8 = 4;

#[derive(Default)]
struct ClockPro {
    capacity: u64,
    target: u64,
    min_target: u64,
    max_target: u64,
    first_loads_left: u64,
    residents: u64,
    non_resident_trials: u64,
    previous: Option<Id>,
    states: IdMap<u8>,
    /// The hot pages, and the cold pages on trial.
    stack: Lists<1>,
    /// The cold pages on trial, in the stack's order.
    trials: Lists<1>,
    /// The resident cold pages.
    cold: Queue,
}

impl ClockPro {
    fn new(capacity: u64) -> Self {
        let min_target = (capacity / 100).max(2);
        Self {
            capacity,
            target: min_target,
            min_target,
            max_target: capacity - min_target.max(capacity.div_ceil(100)),
            first_loads_left: capacity - min_target,
            ..Self::default()
        }
    }

    #[inline(always)]
    fn is(&self, id: Id, flag: u8) -> bool {
        self.states[id] & flag != 0
    }

    #[inline(always)]
    fn is_on_trial(&self, id: Id) -> bool {
        self.trials.list_of(id).is_some()
    }

    #[inline(always)]
    fn raise_target(&mut self) {
        self.target = self.max_target.min(self.target + 1);
    }

    #[inline(always)]
    fn end_oldest_trial(&mut self) {
        let page = self.trials.pop_oldest(0);
        self.stack.remove(page);
        self.non_resident_trials -= u64::from(!self.is(page, RESIDENT));
        if self.is(page, USED) {
            self.raise_target();
        } else {
            self.target = self.min_target.max(self.target - 1);
        }
    }

    fn end_trials_until_the_oldest_is_hot(&mut self) {
        while self.trials.len(0) > 0 && self.trials.oldest(0) == self.stack.oldest(0) {
            self.end_oldest_trial();
        }
    }

    /// Makes room among the hot pages for one on trial, unless its trial ends first.
    fn bid(&mut self, bidder: Id) -> bool {
        self.raise_target();
        while self.stack.len(0) - self.trials.len(0) >= self.capacity - self.target {
            if !self.is_on_trial(bidder) {
                return false;
            }
            let oldest = self.stack.oldest(0);
            if oldest == bidder {
                self.end_trials_until_the_oldest_is_hot();
            } else if !self.is(oldest, HOT) {
                self.end_oldest_trial();
            } else if self.is(oldest, USED) {
                self.states[oldest] &= !USED;
                self.stack.pop_oldest(0);
                self.stack.push(0, oldest);
            } else {
                self.states[oldest] = RESIDENT;
                self.stack.pop_oldest(0);
                self.cold.push_back(oldest);
                self.end_trials_until_the_oldest_is_hot();
            }
        }
        true
    }

    /// The page must be neither hot nor in `cold`.
    #[inline(always)]
    fn place(&mut self, id: Id) {
        self.states[id] = RESIDENT;
        let is_hot = self.is_on_trial(id) && self.bid(id);
        if self.trials.remove(id).is_some() {
            self.stack.remove(id);
        }
        self.stack.push(0, id);
        if is_hot {
            self.states[id] |= HOT;
        } else {
            self.trials.push(0, id);
            self.cold.push_back(id);
        }
    }

    #[inline(always)]
    fn evict(&mut self, observer: &mut impl Observer) {
        let victim = loop {
            let oldest = self.cold.pop_front().expect("a full cache has a cold page");
            if !self.is(oldest, USED) {
                break oldest;
            }
            self.place(oldest);
        };
        observer.evict(victim, || "the oldest cold page with a clear bit");
        self.states[victim] = 0;
        self.residents -= 1;
        self.non_resident_trials += u64::from(self.is_on_trial(victim));
        while self.non_resident_trials > self.capacity.saturating_mul(2) {
            self.end_oldest_trial();
        }
    }
}

impl Policy for ClockPro {
    const REMOVES: bool = true;

    #[inline(always)]
    fn access(&mut self, Request { id, .. }: Request, observer: &mut impl Observer) -> bool {
        let is_repeat = self.previous.replace(id) == Some(id);
        if self.is(id, RESIDENT) {
            self.states[id] |= if is_repeat { 0 } else { USED };
            return true;
        }
        if self.residents == self.capacity {
            self.evict(observer);
        }
        self.residents += 1;
        if self.first_loads_left > 0 {
            self.first_loads_left -= 1;
            self.states[id] = RESIDENT | HOT;
            self.stack.push(0, id);
        } else {
            self.non_resident_trials -= u64::from(self.is_on_trial(id));
            self.place(id);
        }
        false
    }

    fn remove(&mut self, id: Id) {
        if !self.is(id, HOT) {
            self.cold.remove(id);
        }
        self.stack.remove(id);
        self.trials.remove(id);
        self.states[id] = 0;
        self.residents -= 1;
    }

    fn reserve(&mut self, keys: usize) {
        self.states.reserve(keys);
        self.stack.reserve(keys);
        self.trials.reserve(keys);
    }

    fn prefetch(&self, id: Id) {
        self.states.prefetch(id);
        self.stack.prefetch(id);
        self.trials.prefetch(id);
    }

    fn describe(&self, id: Id, _: &History) -> String {
        let if_cold = if self.is_on_trial(id) { "trial" } else { "cold" };
        format!("{},u{}", if self.is(id, HOT) { "hot" } else { if_cold }, u8::from(self.is(id, USED)))
    }
}
