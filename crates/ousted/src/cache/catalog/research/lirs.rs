//! LIRS: pages whose last two requests were close together (LIR) hold most of the frames. The rest (HIR)
//! pass through a short queue. An HIR page that is requested while still on the recency stack has
//! shown a shorter gap than the bottom LIR page, and takes its place.
//!
//! Jiang and Zhang, "LIRS: an efficient low inter-reference recency set replacement policy to improve
//! buffer cache performance", SIGMETRICS 2002. While the stack holds more than 2C entries, the
//! non-resident one that was evicted earliest is dropped. There are no ties. Amortised O(1) an access.
//!
//! That is `rules=bounded`, whose misses differ from those of the author's simulator by up to 10%.
//! `rules=author` gives his counts: the stack may hold 2,500C entries, at least 2 frames are for HIR pages
//! where C is 3 or more, and a request that repeats the one before changes nothing. When comparing with
//! libCacheSim, note also that it drops records of size 0.

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "lirs",
    aliases: &[],
    about: "the oldest of the pages whose requests lie far apart",
    options: &[
        PolicyOption::share("hir", "1%", "the frames for resident HIR pages"),
        PolicyOption::choice("rules", &["bounded", "author"], "a stack of 2C, or as the author's simulator")
            .quiet(),
    ],
    legend: "LIR or HIR, @ the step that requested it last",
    abilities: Abilities::USUAL,
    memory: |settings| {
        // The author's stack is so long that it can hold every key.
        Memory { per_key: if settings.is("rules", "author") { 66 } else { 16 }, per_frame: 150 }
    },
    in_objects: |capacity, settings| Box::new(Lirs::new(capacity, settings)),
    in_bytes: None,
};

const STACK: usize = 0;
const RESIDENT: usize = 0;
const NON_RESIDENT: usize = 1;

struct Lirs {
    hir_frames: u64,
    free_lir_frames: u64,
    max_stack_len: u64,
    ignores_repeats: bool,
    /// The page that was requested last, if repeats are ignored and it has not been removed.
    previous: Option<Id>,
    /// Its bottom, the oldest, is always a LIR page.
    stack: Lists<1>,
    /// The resident HIR pages, and the non-resident ones on the stack. Any other page on the stack is LIR.
    hir: Lists<2>,
}

impl Lirs {
    fn new(capacity: u64, settings: &Settings) -> Self {
        let as_author = settings.is("rules", "author");
        let min_hir_frames = if as_author && capacity >= 3 { 2 } else { 1 };
        let hir_frames = settings.quota("hir", capacity).max(min_hir_frames);
        Self {
            hir_frames,
            free_lir_frames: capacity - hir_frames,
            max_stack_len: capacity.saturating_mul(if as_author { 2500 } else { 2 }),
            ignores_repeats: as_author,
            previous: None,
            stack: Lists::default(),
            hir: Lists::default(),
        }
    }

    #[inline(always)]
    fn prune(&mut self) {
        while self.stack.len(STACK) > 0 {
            let bottom = self.stack.oldest(STACK);
            match self.hir.list_of(bottom) {
                None => return,
                Some(NON_RESIDENT) => drop(self.hir.remove(bottom)),
                Some(_) => {}
            }
            self.stack.pop_oldest(STACK);
        }
    }
}

impl Policy for Lirs {
    const REMOVES: bool = true;

    #[inline(always)]
    fn access(&mut self, Request { id, .. }: Request, observer: &mut impl Observer) -> bool {
        if self.ignores_repeats && self.previous.replace(id) == Some(id) {
            return true;
        }
        let was_on_stack = self.stack.remove(id).is_some();
        let hir_list = self.hir.remove(id);
        let was_lir = was_on_stack && hir_list.is_none();
        self.stack.push(STACK, id);

        if !was_lir && self.free_lir_frames > 0 {
            self.free_lir_frames -= 1;
        } else if !was_lir {
            // A hit on a resident HIR page has just freed its own frame.
            if self.hir.len(RESIDENT) == self.hir_frames {
                let victim = self.hir.pop_oldest(RESIDENT);
                observer.evict(victim, || "the oldest of the resident HIR pages");
                if self.stack.list_of(victim).is_some() {
                    self.hir.push(NON_RESIDENT, victim);
                }
            }
            let newest_hir = if was_on_stack { self.stack.pop_oldest(STACK) } else { id };
            self.hir.push(RESIDENT, newest_hir);
        }
        self.prune();
        if self.stack.len(STACK) > self.max_stack_len {
            self.stack.remove(self.hir.pop_oldest(NON_RESIDENT));
        }
        was_lir || hir_list == Some(RESIDENT)
    }

    fn remove(&mut self, id: Id) {
        self.previous.take_if(|previous| *previous == id);
        self.stack.remove(id);
        let was_lir = self.hir.remove(id).is_none();
        if was_lir {
            self.free_lir_frames += 1;
            self.prune();
        }
    }

    fn reserve(&mut self, keys: usize) {
        self.stack.reserve(keys);
        self.hir.reserve(keys);
    }

    fn prefetch(&self, id: Id) {
        self.stack.prefetch(id);
        self.hir.prefetch(id);
    }

    fn describe(&self, id: Id, history: &History) -> String {
        format!("{}@{}", if self.hir.list_of(id).is_some() { "HIR" } else { "LIR" }, history.last_use)
    }
}
