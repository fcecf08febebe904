//! Enhanced clock: a clock that would rather evict a clean page than a dirty one.
//!
//! From the hand, one turn seeks a page that is unused and clean, and changes nothing. A second seeks one
//! that is unused and dirty, and clears the use bits that it passes. Then both repeat.
//!
//! The scheme in Stallings, "Operating Systems: Internals and Design Principles". The first match from the
//! hand goes. Amortised O(1) an access: the first turn takes the front of a queue, and each step of the
//! second clears a bit that a request set.

use crate::cache::catalog::prelude::*;
use crate::cache::policy::{Circle, Slot};

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "enhanced-clock",
    aliases: &[],
    about: "as clock, but a clean page before a dirty one",
    options: &[],
    legend: "u its use bit, d its dirty bit; > the hand",
    abilities: Abilities {
        heeds_writes: true,
        in_words: Some(InWords { title: "Enhanced clock", rule: in_words }),
        ..Abilities::TEXTBOOK
    },
    memory: |_| Memory { per_key: 4, per_frame: 40 },
    in_objects: |capacity, _| Box::new(Cache::of_objects(capacity, EnhancedClock::default())),
    in_bytes: None,
};

fn in_words(_: u64, _: &Settings) -> String {
    format!(
        "A load or a hit sets a page's use bit. To evict, the hand goes round once in search of a page that is unused \
         and clean, and changes nothing. If there is none, it goes round in search of one that is unused and dirty, \
         and clears each use bit that it passes. Both turns repeat until it finds a page. {}",
        super::clock::HAND_IN_WORDS
    )
}

#[derive(Default)]
struct Page {
    id: Id,
    is_used: bool,
    is_dirty: bool,
}

#[derive(Default)]
struct EnhancedClock {
    circle: Circle<Page>,
    /// Each page's slot plus 1, or 0 if it is not resident.
    slots: IdMap<Slot>,
    /// The slots of the unused, clean pages, in the order that the hand will reach them. Only preloading and
    /// a second turn add any, and each starts with this empty.
    /// A slot whose use bit has been set since is passed over.
    unused_and_clean: Queue,
}

impl EnhancedClock {
    #[inline(always)]
    fn seek_unused_and_clean(&mut self) -> Option<Slot> {
        std::iter::from_fn(|| self.unused_and_clean.pop_front()).find(|&slot| !self.circle[slot].is_used)
    }

    /// The first turn has failed, so any unused page is dirty.
    fn seek_unused_and_dirty(&mut self) -> Option<Slot> {
        let hand = self.circle.hand.expect("a page is resident");
        let mut slot = hand;
        while self.circle[slot].is_used {
            self.circle[slot].is_used = false;
            if !self.circle[slot].is_dirty {
                self.unused_and_clean.push_back(slot);
            }
            slot = self.circle.after(slot);
            if slot == hand {
                return None;
            }
        }
        Some(slot)
    }

    /// The victim's slot, and the turn of the hand that found it.
    #[inline(always)]
    fn find_victim(&mut self) -> (Slot, u32) {
        let mut turn = 1;
        loop {
            if let Some(slot) = self.seek_unused_and_clean() {
                return (slot, turn);
            }
            if let Some(slot) = self.seek_unused_and_dirty() {
                return (slot, turn + 1);
            }
            turn += 2;
        }
    }
}

impl Rule for EnhancedClock {
    #[inline(always)]
    fn hit(&mut self, request: Request) -> bool {
        let Some(slot) = self.slots[request.id].checked_sub(1) else { return false };
        let page = &mut self.circle[slot];
        page.is_used = true;
        page.is_dirty |= request.is_write;
        true
    }

    #[inline(always)]
    fn insert(&mut self, Request { id, is_write, .. }: Request) {
        self.slots[id] = self.circle.insert_behind_hand(Page { id, is_used: true, is_dirty: is_write }) + 1;
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        let (slot, turn) = self.find_victim();
        let Page { id, is_dirty, .. } = self.circle[slot];
        self.circle.hand = Some(slot);
        self.circle.remove(slot);
        self.slots[id] = 0;
        let kind = if is_dirty { "dirty" } else { "clean" };
        (id, move || format!("the first unused, {kind} page, on turn {turn} of the hand").into())
    }

    fn remove(&mut self, id: Id) {
        let slot = std::mem::take(&mut self.slots[id]) - 1;
        // The slot may still be queued, and must be passed over there.
        self.circle[slot].is_used = true;
        self.circle.remove(slot);
    }

    fn preload(&mut self, pages: &[StartingPage]) {
        for page in pages {
            self.insert(page.load);
            let slot = self.slots[page.load.id] - 1;
            self.circle[slot].is_used = page.is_used;
            if !page.is_used && !page.load.is_write {
                self.unused_and_clean.push_back(slot);
            }
        }
    }

    fn remembers(&self, id: Id) -> bool {
        self.slots[id] != 0
    }

    per_key_arrays!(slots);

    fn describe(&self, id: Id, _: &History) -> String {
        let page = &self.circle[self.slots[id] - 1];
        format!("u{}d{}", u8::from(page.is_used), u8::from(page.is_dirty))
    }

    fn hand(&self) -> Option<Id> {
        self.circle.hand.map(|slot| self.circle[slot].id)
    }
}
