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
    memory: Memory { per_key: 1, per_frame: 8 },
    in_objects: |capacity, settings| drive(Clock::<Frames>::new(capacity, settings)),
    in_bytes: Some(|capacity, settings| drive(Clock::<Bytes>::new(capacity, settings))),
};

const ABSENT: u8 = 0;
const UNUSED: u8 = 1;
const USED: u8 = 2;

struct Clock<W> {
    space: Space<W>,
    on_load: u8,
    /// The frames in the order that the hand will reach them.
    circle: Queue,
    states: IdMap<u8>,
}

impl<W: Weights> Clock<W> {
    fn new(capacity: u64, settings: &Settings) -> Self {
        let on_load = if settings.is("load-bit", "1") { USED } else { UNUSED };
        Self { space: Space::new(capacity), on_load, circle: Queue::default(), states: IdMap::default() }
    }
}

/// Why a hand that cleared some bits on its way stopped here.
pub(crate) fn first_clear(cleared: u64) -> String {
    match cleared {
        0 => "under the hand, with its bit clear".into(),
        _ => format!("the first page with a clear bit, after the hand passed {cleared} with theirs set"),
    }
}

impl<W: Weights> Policy for Clock<W> {
    #[inline(always)]
    fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
        if self.states[request.id] != ABSENT {
            self.states[request.id] = USED;
            return true;
        }
        if self.space.declines(request, observer) {
            return false;
        }
        let mut cleared = 0;
        while self.space.lacks_room_for(request)
            && let Some(page) = self.circle.pop_front()
        {
            if self.states[page] == USED {
                self.states[page] = UNUSED;
                self.circle.push_back(page);
                cleared += 1;
            } else {
                observer.evict(page, || first_clear(std::mem::take(&mut cleared)));
                self.states[page] = ABSENT;
                self.space.remove(page);
            }
        }
        self.circle.push_back(request.id);
        self.states[request.id] = self.on_load;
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

    fn describe(&self, id: Id, _: &History) -> String {
        format!("u{}", u8::from(self.states[id] == USED))
    }

    fn hand(&self) -> Option<Id> {
        self.circle.iter().next()
    }
}
