//! Clock, or second chance: a hit sets a page's use bit. The hand goes round the frames, clears the set
//! bits that it passes, evicts the first page whose bit is clear, and stops just past it.
//!
//! Corbató, "A paging experiment with the Multics system", 1968.
//! The hand starts at frame 0, and stays put while frames fill. Amortised O(1) an access.
//! With more `bits`, the bit is a counter: a hit adds 1, and the passing hand subtracts 1.

use crate::base::counted;
use crate::cache::catalog::counters;
use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "clock",
    aliases: &["second-chance"],
    about: "the first page past the hand whose use bit is clear",
    options: &[
        PolicyOption::choice("load-bit", &["1", "0"], "the use bit of a page just loaded"),
        bits_option("1").quiet(),
    ],
    legend: "u its use bit; > the hand",
    abilities: Abilities {
        counter: Some(counters::clock::build),
        counter_serves: |settings| settings.number("bits") <= counters::clock::MAX_BITS,
        other_legend: |_, settings| {
            (settings.number("bits") > 1).then(|| "u its use counter; > the hand".into())
        },
        in_words: Some(InWords { title: "Clock", rule: in_words }),
        ..Abilities::TEXTBOOK
    },
    memory: |_| Memory { per_key: 1, per_frame: 8 },
    in_objects: |capacity, settings| Box::new(Cache::of_objects(capacity, Clock::new(settings))),
    in_bytes: Some(|capacity, settings| Box::new(Cache::of_bytes(capacity, Clock::new(settings)))),
};

pub(super) const HAND_IN_WORDS: &str = "The hand starts at frame 0, does not move while frames fill, and stops just past each page that it evicts.";

fn in_words(_: u64, settings: &Settings) -> String {
    let on_load = u8::from(settings.is("load-bit", "1"));
    match (1 << settings.number("bits")) - 1 {
        1 => format!(
            "A page is loaded with its use bit at {on_load}, and a hit sets the bit to 1. To evict, the hand moves on \
             until it finds a bit at 0, and clears each bit that it passes. {HAND_IN_WORDS}"
        ),
        max => format!(
            "A page is loaded with its counter at {on_load}, and a hit adds 1, up to {max}. To evict, the hand moves \
             on until it finds a counter at 0, and takes 1 from each that it passes. {HAND_IN_WORDS}"
        ),
    }
}

const ABSENT: u8 = 0;
/// A resident's state is this plus its counter.
const UNUSED: u8 = 1;

/// The width of a clock's counter, which shares a byte with the rest of a page's state.
pub(in crate::cache::catalog) const fn bits_option(default: &'static str) -> PolicyOption {
    PolicyOption::number_within("bits", default, 1..=7, "the bits of the counter that a hit raises")
}

pub(in crate::cache::catalog) struct Clock {
    on_load: u8,
    max_state: u8,
    /// The pages in the order that the hand will reach them, so the back is just behind the hand.
    circle: Queue,
    states: IdMap<u8>,
}

impl Clock {
    fn new(settings: &Settings) -> Self {
        Self::with(settings.is("load-bit", "1"), settings.number("bits"))
    }

    pub(in crate::cache::catalog) fn with(load_bit: bool, bits: u64) -> Self {
        Self {
            on_load: UNUSED + u8::from(load_bit),
            max_state: 1 << bits,
            circle: Queue::default(),
            states: IdMap::default(),
        }
    }
}

/// The reason for a victim that the hand reached after it cleared so many bits, each a "use bit" or the like.
pub(crate) fn first_clear(bit: &str, cleared: u64) -> String {
    match cleared {
        0 => format!("it is under the hand, and its {bit} is clear"),
        1 => format!("the first page with a clear {bit}, after the hand cleared the {bit} of one page"),
        _ => {
            format!("the first page with a clear {bit}, after the hand cleared the {bit}s of {cleared} pages")
        }
    }
}

fn first_at_zero(lowered: u64) -> String {
    match lowered {
        0 => "it is under the hand, and its counter is 0".into(),
        _ => format!("the first page whose counter is 0, after {} of the hand", counted(lowered, "move")),
    }
}

impl Rule for Clock {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        let is_hit = self.states[request.id] != ABSENT;
        if is_hit {
            self.states[request.id] = self.max_state.min(self.states[request.id] + 1);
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
            if self.states[page] == UNUSED {
                self.states[page] = ABSENT;
                let has_one_bit = self.max_state == UNUSED + 1;
                let reason = move || {
                    if has_one_bit { first_clear("use bit", cleared) } else { first_at_zero(cleared) }
                };
                return (page, move || reason().into());
            }
            self.states[page] -= 1;
            self.circle.push_back(page);
            cleared += 1;
        }
    }

    fn remove(&mut self, id: Id) {
        self.circle.remove(id);
        self.states[id] = ABSENT;
    }

    fn preload(&mut self, pages: &[StartingPage]) {
        for page in pages {
            self.insert(page.load);
            self.states[page.load.id] = UNUSED + u8::from(page.is_used);
        }
    }

    fn remembers(&self, id: Id) -> bool {
        self.states[id] != ABSENT
    }

    per_key_arrays!(states);

    fn describe(&self, id: Id, _: &History) -> String {
        format!("u{}", self.states[id] - UNUSED)
    }

    fn hand(&self) -> Option<Id> {
        self.circle.front()
    }
}
