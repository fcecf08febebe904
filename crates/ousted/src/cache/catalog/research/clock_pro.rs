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
    abilities: Abilities { remembered_per_frame: |_| Some(3), ..Abilities::USUAL },
    memory: |_| Memory { per_key: 9, per_frame: 200 },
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
const ON_TRIAL: u8 = 2;
const USED: u8 = 4;

const HOT: usize = 0;
const TRIALS: usize = 1;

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
    /// The stack's hot pages and its pages on trial, in a list each. A page's tag is the time that it was put on
    /// top, which gives the order between the two.
    stack: Lists<2, 1, u64>,
    time: u64,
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
    fn put_on_top(&mut self, list: usize, id: Id) {
        self.time += 1;
        self.stack.push_tagged(list, id, self.time);
    }

    #[inline(always)]
    fn raise_target(&mut self) {
        self.target = self.max_target.min(self.target + 1);
    }

    #[inline(always)]
    fn end_oldest_trial(&mut self) {
        self.states.prefetch(self.stack.coming(TRIALS));
        let page = self.stack.pop_oldest(TRIALS);
        self.states[page] &= !ON_TRIAL;
        self.non_resident_trials -= u64::from(!self.is(page, RESIDENT));
        if self.is(page, USED) {
            self.raise_target();
        } else {
            self.target = self.min_target.max(self.target - 1);
        }
    }

    /// There must be a hot page.
    #[inline(always)]
    fn end_trials_until_the_oldest_is_hot(&mut self) {
        let (_, oldest_hot) = self.stack.oldest_with_tag(HOT);
        while self.stack.len(TRIALS) > 0 && self.stack.oldest_with_tag(TRIALS).1 < oldest_hot {
            self.end_oldest_trial();
        }
    }

    /// Makes the oldest hot page with a clear bit cold, and says whether it did so before the bidder's trial ended.
    #[inline(always)]
    fn demote_for(&mut self, bidder: Id) -> bool {
        loop {
            self.end_trials_until_the_oldest_is_hot();
            if !self.is(bidder, ON_TRIAL) {
                return false;
            }
            self.prefetch(self.stack.coming(HOT));
            let oldest = self.stack.pop_oldest(HOT);
            if std::mem::replace(&mut self.states[oldest], RESIDENT) & USED == 0 {
                self.cold.push_back(oldest);
                self.end_trials_until_the_oldest_is_hot();
                return true;
            }
            self.put_on_top(HOT, oldest);
        }
    }

    /// Makes room among the hot pages for one on trial, and says whether it could.
    fn bid(&mut self, bidder: Id) -> bool {
        self.raise_target();
        while self.stack.len(HOT) >= self.capacity - self.target {
            if !self.demote_for(bidder) {
                return false;
            }
        }
        true
    }

    /// Clears the bit of a page that is neither hot nor in `cold`, and makes it one of those.
    #[inline(always)]
    fn place(&mut self, id: Id) {
        if self.is(id, ON_TRIAL) {
            self.states[id] = RESIDENT | ON_TRIAL;
            let is_hot = self.bid(id);
            self.stack.remove(id);
            if is_hot {
                self.states[id] = RESIDENT;
                return self.put_on_top(HOT, id);
            }
        }
        self.states[id] = RESIDENT | ON_TRIAL;
        self.put_on_top(TRIALS, id);
        self.cold.push_back(id);
    }

    #[inline(always)]
    fn evict(&mut self, observer: &mut impl Observer) {
        let victim = loop {
            self.states.prefetch(self.cold.coming());
            let oldest = self.cold.pop_front().expect("a full cache has a cold page");
            if !self.is(oldest, USED) {
                break oldest;
            }
            self.place(oldest);
        };
        observer.evict(victim, || "the oldest cold page with a clear bit");
        self.states[victim] &= ON_TRIAL;
        self.residents -= 1;
        self.non_resident_trials += u64::from(self.is(victim, ON_TRIAL));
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
            self.states[id] = RESIDENT;
            self.put_on_top(HOT, id);
        } else {
            self.non_resident_trials -= u64::from(self.is(id, ON_TRIAL));
            self.place(id);
        }
        false
    }

    fn remove(&mut self, id: Id) {
        if self.stack.remove(id) != Some(HOT) {
            self.cold.remove(id);
        }
        self.states[id] = 0;
        self.residents -= 1;
    }

    per_key_arrays!(states, stack);

    fn remembers(&self, id: Id) -> bool {
        self.is(id, RESIDENT | ON_TRIAL)
    }

    fn describe(&self, id: Id, _: &History) -> String {
        let if_cold = if self.is(id, ON_TRIAL) { "trial" } else { "cold" };
        let status = if self.stack.list_of(id) == Some(HOT) { "hot" } else { if_cold };
        format!("{status},u{}", u8::from(self.is(id, USED)))
    }
}
