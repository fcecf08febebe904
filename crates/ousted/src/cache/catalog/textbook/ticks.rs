//! What `nru` and `aging` share: use bits that a timer clears, at a tick after every so many requests.
//!
//! A tick visits no page. Each page remembers when it was last used, and its bits are shifted when they are read.
//! Between ticks a request can only raise a page's rank, so a page stays filed under a rank that it once had, and
//! is filed again if it comes up too early.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bytemuck::{Pod, Zeroable};

use crate::base::counted;
use crate::cache::catalog::prelude::*;

pub(super) const TICK: PolicyOption = PolicyOption::count_or_multiple(
    "tick",
    "100%",
    "the requests between ticks: a number, or a share of the capacity",
)
.in_requests();

pub(super) const MEMORY: Memory = Memory { per_key: 24, per_frame: 144 };

/// A legend, and when a column shows the state after a tick.
pub(super) fn with_ticks(legend: &str, capacity: u64, settings: &Settings) -> String {
    let requests = period_in_words(capacity, settings);
    format!("{legend}; a tick comes after every {requests}, and that step shows the bits after it")
}

/// What follows "after every".
pub(super) fn period_in_words(capacity: u64, settings: &Settings) -> String {
    let period = settings.quota("tick", capacity);
    if period == 1 { "request".into() } else { counted(period, "request") }
}

/// What a page is ranked by. The lowest goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub(super) is_used: bool,
    pub(super) counter: u32,
    pub(super) is_dirty: bool,
}

impl Rank {
    const LOWEST: Self = Self { is_used: false, counter: 0, is_dirty: false };

    /// Whether a tick leaves it as it is. Such a rank is below every other.
    fn is_settled(self) -> bool {
        !self.is_used && self.counter == 0
    }
}

/// What sets one policy apart from the other.
pub(super) trait Ranking: Default + Send {
    const HEEDS_WRITES: bool;

    /// The width of each page's counter, up to 32.
    fn counter_bits(&self) -> u32;
    fn reason(&self, rank: Rank) -> String;
    fn state(&self, rank: Rank) -> String;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Page {
    /// Its place in the order of loading, from 1, or 0 if it is not resident.
    loaded: u64,
    /// How many ticks had passed at its last use, and its counter then.
    used_at: u64,
    counter: u32,
    is_used: u16,
    is_dirty: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    rank: Rank,
    loaded: u64,
    id: Id,
}

#[derive(Default)]
pub(super) struct Ticking<R> {
    ranking: R,
    period: u64,
    /// How many steps the starting pages took, which the timer does not count.
    preloaded: u64,
    /// The requests so far, and the ticks that came before the latest.
    requests: u64,
    ticks: u64,
    loads: u64,
    pages: IdMap<Page>,
    /// Each resident has one entry, in one of these. Those filed under a settled rank are in the first.
    settled: BinaryHeap<Reverse<Entry>>,
    unsettled: BinaryHeap<Reverse<Entry>>,
    /// What `ticks` was when the unsettled entries were filed.
    filed_at: u64,
    /// Each has left an entry behind.
    removals_since_sweep: usize,
}

impl<R: Ranking> Ticking<R> {
    pub(super) fn new(ranking: R, capacity: u64, settings: &Settings) -> Self {
        Self { ranking, period: settings.quota("tick", capacity), ..Self::default() }
    }

    /// A page's rank once so many ticks have passed.
    #[inline(always)]
    fn rank_after(&self, ticks: u64, id: Id) -> Rank {
        let page = self.pages[id];
        // With the use bit just above the counter, a tick is one shift of both.
        let use_bit = 1 << self.ranking.counter_bits();
        let bits =
            (u64::from(page.is_used) * use_bit + u64::from(page.counter)) >> (ticks - page.used_at).min(63);
        Rank {
            is_used: bits >= use_bit,
            counter: (bits & (use_bit - 1)) as u32,
            is_dirty: page.is_dirty == 1,
        }
    }

    /// The entry with its page's present rank, unless the page was removed.
    #[inline(always)]
    fn refreshed(&self, entry: Entry) -> Option<Entry> {
        let is_resident = self.pages[entry.id].loaded == entry.loaded;
        is_resident.then(|| Entry { rank: self.rank_after(self.ticks, entry.id), ..entry })
    }

    #[inline(always)]
    fn file(&mut self, entry: Entry) {
        let heap = if entry.rank.is_settled() { &mut self.settled } else { &mut self.unsettled };
        heap.push(Reverse(entry));
    }

    fn file_again(&mut self, entries: BinaryHeap<Reverse<Entry>>) {
        for Reverse(entry) in entries {
            if let Some(entry) = self.refreshed(entry) {
                self.file(entry);
            }
        }
    }

    fn pop_lowest(&mut self) -> Entry {
        if self.filed_at != self.ticks {
            self.filed_at = self.ticks;
            let lowered = std::mem::take(&mut self.unsettled);
            self.file_again(lowered);
        }
        loop {
            let Reverse(filed) =
                self.settled.pop().or_else(|| self.unsettled.pop()).expect("a page is resident");
            match self.refreshed(filed) {
                Some(entry) if entry == filed => return entry,
                Some(raised) => self.file(raised),
                None => {}
            }
        }
    }

    fn reason(&self, rank: Rank) -> Reason {
        let others = self.settled.iter().chain(&self.unsettled).filter_map(|&Reverse(it)| self.refreshed(it));
        let tied = others.filter(|other| other.rank == rank).map(|other| other.id);
        Reason::from(self.ranking.reason(rank)).tied_with(tied, "loaded earliest")
    }

    #[inline(always)]
    fn note_use(&mut self, request: Request) {
        let Rank { counter, is_dirty, .. } = self.rank_after(self.ticks, request.id);
        let is_dirty = is_dirty || R::HEEDS_WRITES && request.is_write;
        let page = &mut self.pages[request.id];
        *page = Page { used_at: self.ticks, counter, is_used: 1, is_dirty: is_dirty.into(), ..*page };
    }
}

impl<R: Ranking> Rule for Ticking<R> {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        self.requests = request.step - self.preloaded;
        self.ticks = (self.requests - 1) / self.period;
        let is_hit = self.pages[request.id].loaded != 0;
        if is_hit {
            self.note_use(request);
        }
        is_hit
    }

    #[inline(always)]
    fn insert(&mut self, request: Request) {
        self.loads += 1;
        self.pages[request.id] = Page { loaded: self.loads, ..Page::zeroed() };
        self.note_use(request);
        self.file(Entry { rank: Rank::LOWEST, loaded: self.loads, id: request.id });
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        let Entry { rank, id, .. } = self.pop_lowest();
        self.pages[id].loaded = 0;
        (id, move || self.reason(rank))
    }

    fn remove(&mut self, id: Id) {
        self.pages[id].loaded = 0;
        self.removals_since_sweep += 1;
        if self.removals_since_sweep > (self.settled.len() + self.unsettled.len()) / 2 {
            self.removals_since_sweep = 0;
            for heap in [&mut self.settled, &mut self.unsettled] {
                heap.retain(|Reverse(entry)| self.pages[entry.id].loaded == entry.loaded);
            }
        }
    }

    fn preload(&mut self, pages: &[StartingPage]) {
        self.preloaded = pages.len() as u64;
        for page in pages {
            self.insert(page.load);
            self.pages[page.load.id].is_used = page.is_used.into();
        }
    }

    fn remembers(&self, id: Id) -> bool {
        self.pages[id].loaded != 0
    }

    per_key_arrays!(pages);

    fn describe(&self, id: Id, _: &History) -> String {
        self.ranking.state(self.rank_after(self.requests / self.period, id))
    }
}
