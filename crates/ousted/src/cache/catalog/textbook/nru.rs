//! NRU, not recently used: evict from the lowest class of pages. The classes are unused and clean, unused and
//! dirty, used and clean, and used and dirty. A tick clears every use bit.
//!
//! Tanenbaum and Bos, "Modern Operating Systems". The book picks any page of the class; here the one loaded
//! earliest goes. Amortised O(log C) an access.

use super::ticks::{MEMORY, Rank, Ranking, TICK, Ticking, with_ticks};
use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "nru",
    aliases: &[],
    about: "a page not used since the last tick, and a clean one before a dirty one",
    options: &[TICK],
    legend: "u its use bit, d its dirty bit",
    abilities: Abilities {
        heeds_writes: true,
        other_legend: |capacity, settings| Some(with_ticks(INFO.legend, capacity, settings)),
        in_words: Some(InWords { title: "NRU", rule: in_words }),
        ..Abilities::TEXTBOOK
    },
    memory: |_| MEMORY,
    in_objects: |size, settings| Box::new(Cache::of_objects(size, Ticking::new(Nru, size, settings))),
    in_bytes: Some(|size, settings| Box::new(Cache::of_bytes(size, Ticking::new(Nru, size, settings)))),
};

fn in_words(capacity: u64, settings: &Settings) -> String {
    format!(
        "A load or a hit sets a page's use bit, and after every {} all use bits are cleared. Evict from the first of \
         these classes that has a page: unused and clean, unused and dirty, used and clean, used and dirty. In a tie, \
         evict the page loaded earliest.",
        super::ticks::period_in_words(capacity, settings)
    )
}

#[derive(Default)]
struct Nru;

impl Ranking for Nru {
    const HEEDS_WRITES: bool = true;

    fn counter_bits(&self) -> u32 {
        0
    }

    fn reason(&self, rank: Rank) -> String {
        let usage = if rank.is_used { "used" } else { "unused" };
        format!("lowest class ({usage} and {})", if rank.is_dirty { "dirty" } else { "clean" })
    }

    fn state(&self, rank: Rank) -> String {
        format!("u{}d{}", u8::from(rank.is_used), u8::from(rank.is_dirty))
    }
}
