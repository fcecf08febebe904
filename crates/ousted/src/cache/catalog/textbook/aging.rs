//! Aging: at each tick, a page's counter shifts right and takes the use bit as its top bit, and the use bit is
//! cleared. Evict an unused page before a used one, and then the one with the lowest counter.
//!
//! Tanenbaum and Bos, "Modern Operating Systems". Heeding the use bit first keeps a page that was just loaded,
//! whose counter is still 0. Among equals, the one loaded earliest goes. Amortised O(bits × log C) an access.

use super::ticks::{MEMORY, Rank, Ranking, TICK, Ticking, with_ticks};
use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "aging",
    aliases: &[],
    about: "the page with the lowest counter of its use bits at recent ticks",
    options: &[PolicyOption::number_within("bits", "8", 1..=32, "the bits of each page's counter"), TICK],
    legend: "u its use bit, then its counter in binary",
    abilities: Abilities {
        other_legend: |capacity, settings| Some(with_ticks(INFO.legend, capacity, settings)),
        in_words: Some(InWords { title: "Aging", rule: in_words }),
        ..Abilities::TEXTBOOK
    },
    memory: |_| MEMORY,
    in_objects: |capacity, settings| Box::new(Cache::of_objects(capacity, rule(capacity, settings))),
    in_bytes: Some(|capacity, settings| Box::new(Cache::of_bytes(capacity, rule(capacity, settings)))),
};

fn in_words(capacity: u64, settings: &Settings) -> String {
    format!(
        "A load or a hit sets a page's use bit. A page is loaded with its {}-bit counter at 0. After every {}, each \
         counter shifts right and takes the use bit as its top bit, and the use bit is cleared. Evict an unused page \
         before a used one, then the one with the lowest counter, then the one loaded earliest.",
        settings.number("bits"),
        super::ticks::period_in_words(capacity, settings)
    )
}

fn rule(capacity: u64, settings: &Settings) -> impl Rule + use<> {
    Ticking::new(Aging { bits: settings.number("bits") as u32 }, capacity, settings)
}

#[derive(Default)]
struct Aging {
    bits: u32,
}

impl Aging {
    fn in_binary(&self, counter: u32) -> String {
        format!("{counter:0width$b}", width = self.bits as usize)
    }
}

impl Ranking for Aging {
    const HEEDS_WRITES: bool = false;

    fn counter_bits(&self) -> u32 {
        self.bits
    }

    fn reason(&self, rank: Rank) -> String {
        let counter = self.in_binary(rank.counter);
        if rank.is_used {
            format!("every use bit is set, and it has the lowest counter ({counter})")
        } else {
            format!("lowest counter ({counter}) of the pages whose use bit is clear")
        }
    }

    fn state(&self, rank: Rank) -> String {
        format!("u{}:{}", u8::from(rank.is_used), self.in_binary(rank.counter))
    }
}
