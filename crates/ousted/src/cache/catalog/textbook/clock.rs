//! Clock, or second chance: a hit sets a page's use bit. The hand goes round the frames, clears the set
//! bits that it passes, evicts the first page whose bit is clear, and stops just past it.
//!
//! Corbató, "A paging experiment with the Multics system", 1968.
//! The hand starts at frame 0, and stays put while frames fill. Amortised O(1) an access.

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "clock",
    aliases: &["second-chance"],
    about: "the first page past the hand whose use bit is clear",
    options: &[PolicyOption::choice("load-bit", &["1", "0"], "the use bit of a page just loaded")],
    legend: "u its use bit; > the hand",
    abilities: Abilities::USUAL,
    memory: |_| Memory { per_key: 1, per_frame: 8 },
    in_objects: |capacity, settings| Box::new(Cache::of_objects(capacity, Clock::new(settings))),
    in_bytes: Some(|capacity, settings| Box::new(Cache::of_bytes(capacity, Clock::new(settings)))),
};

const ABSENT: u8 = 0;
const UNUSED: u8 = 1;
const USED: u8 = 2;

struct Clock {
    on_load: u8,
    /// The pages in the order that the hand will reach them, so the back is just behind the hand.
    circle: Queue,
    states: IdMap<u8>,
}

impl Clock {
    fn new(settings: &Settings) -> Self {
        let on_load = if settings.is("load-bit", "1") { USED } else { UNUSED };
        Self { on_load, circle: Queue::default(), states: IdMap::default() }
    }
}

/// The reason for a victim that the hand reached after it cleared so many bits.
pub(crate) fn first_clear(cleared: u64) -> String {
    match cleared {
        0 => "under the hand, with its bit clear".into(),
        _ => format!("the first page with a clear bit, after the hand passed {cleared} with theirs set"),
    }
}

impl Rule for Clock {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        let is_hit = self.states[request.id] != ABSENT;
        if is_hit {
            self.states[request.id] = USED;
        }
        is_hit
    }

    #[inline(always)]
    fn insert(&mut self, request: Request) {
        self.circle.push_back(request.id);
        self.states[request.id] = self.on_load;
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        let mut cleared = 0;
        loop {
            let page = self.circle.pop_front().expect("a page is resident");
            if self.states[page] != USED {
                self.states[page] = ABSENT;
                return (page, move || first_clear(cleared).into());
            }
            self.states[page] = UNUSED;
            self.circle.push_back(page);
            cleared += 1;
        }
    }

    fn remove(&mut self, id: Id) {
        self.circle.remove(id);
        self.states[id] = ABSENT;
    }

    fn reserve(&mut self, keys: usize) {
        self.states.reserve(keys);
    }

    fn prefetch(&self, id: Id) {
        self.states.prefetch(id);
    }

    fn describe(&self, id: Id, _: &History) -> String {
        format!("u{}", u8::from(self.states[id] == USED))
    }

    fn hand(&self) -> Option<Id> {
        self.circle.front()
    }
}
