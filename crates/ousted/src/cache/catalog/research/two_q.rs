//! 2Q: a new page waits in the FIFO *in*, and leaves a ghost when it goes. Only a page that comes back
//! while its ghost lasts enters the LRU *main*, so a scan cannot flush it.
//!
//! Johnson and Shasha, "2Q: a low overhead high performance buffer management replacement algorithm",
//! VLDB 1994. There are no ties. Amortised O(1) an access.

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "2q",
    aliases: &[],
    about: "the oldest of an entry FIFO, or of an LRU for pages that came back",
    options: &[
        PolicyOption::share("in", "25%", "the entry queue's quota"),
        PolicyOption::share("ghost", "50%", "how many evicted keys are remembered"),
    ],
    legend: "its queue, @ the step that put it last there",
    abilities: Abilities::USUAL,
    memory: |_| Memory { per_key: 8, per_frame: 124 },
    in_objects: |capacity, settings| {
        let (in_quota, max_ghosts) = (settings.quota("in", capacity), settings.quota("ghost", capacity));
        Box::new(TwoQ { capacity, in_quota, max_ghosts, lists: Lists::default() })
    },
    in_bytes: None,
};

const IN: usize = 0;
const GHOSTS: usize = 1;
const MAIN: usize = 2;
/// The ghosts of *main*, which are dropped at once.
const GONE: usize = 3;

struct TwoQ {
    capacity: u64,
    in_quota: u64,
    max_ghosts: u64,
    lists: Lists<2, 2>,
}

impl TwoQ {
    #[inline(always)]
    fn evict(&mut self, observer: &mut impl Observer) {
        let (held, quota) = (self.lists.len(IN), self.in_quota);
        if self.lists.len(MAIN) > 0 && held <= quota {
            let victim = self.lists.pop_oldest(MAIN);
            self.lists.pop_oldest(GONE);
            return observer
                .evict(victim, || format!("the oldest of main, as in is within its quota of {quota}"));
        }
        if self.lists.len(GHOSTS) == self.max_ghosts {
            self.lists.pop_oldest(GHOSTS);
        }
        let victim = self.lists.pop_oldest(IN);
        observer.evict(victim, || format!("the oldest of in, which holds {held} against a quota of {quota}"));
    }
}

impl Policy for TwoQ {
    const REMOVES: bool = true;

    #[inline(always)]
    fn access(&mut self, Request { id, .. }: Request, observer: &mut impl Observer) -> bool {
        if self.lists.list_of(id) == Some(IN) {
            return true;
        }
        let found = self.lists.remove(id);
        // A hit in main has just freed its own frame.
        if self.lists.len(IN) + self.lists.len(MAIN) == self.capacity {
            self.evict(observer);
        }
        self.lists.push(if found.is_some() { MAIN } else { IN }, id);
        found == Some(MAIN)
    }

    fn remove(&mut self, id: Id) {
        self.lists.remove(id);
    }

    fn reserve(&mut self, keys: usize) {
        self.lists.reserve(keys);
    }

    fn prefetch(&self, id: Id) {
        self.lists.prefetch(id);
    }

    fn describe(&self, id: Id, history: &History) -> String {
        match self.lists.list_of(id) {
            Some(IN) => format!("in@{}", history.loaded),
            _ => format!("main@{}", history.last_use),
        }
    }
}
