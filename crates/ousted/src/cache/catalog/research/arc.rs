//! ARC: T1 holds pages seen once lately and T2 pages seen twice. B1 and B2 remember what each evicted,
//! and a miss found there moves the target p for T1's size towards the list that would have hit.
//!
//! Megiddo and Modha, "ARC: a self-tuning, low overhead replacement cache", FAST 2003.
//! p is a real number. When |T1| = p, T1 gives way only to a page found in B2. Amortised O(1) an access.

use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "arc",
    aliases: &[],
    about: "the oldest of a recency or a frequency list, whose sizes adapt",
    options: &[],
    legend: "its list, @ the step that requested it last",
    abilities: Abilities::USUAL,
    memory: |_| Memory { per_key: 8, per_frame: 124 },
    in_objects: |capacity, _| Box::new(Arc { capacity, p: 0.0, lists: Lists::default() }),
    in_bytes: None,
};

const T1: usize = 0;
const B1: usize = 1;
const T2: usize = 2;
const B2: usize = 3;

struct Arc {
    capacity: u64,
    p: f64,
    /// What leaves T1 enters B1, and what leaves T2 enters B2.
    lists: Lists<2, 2>,
}

impl Arc {
    #[inline(always)]
    fn size(&self, list: usize) -> f64 {
        self.lists.len(list) as i64 as f64
    }

    /// A removal can leave room at any time, even while there are ghosts.
    #[inline(always)]
    fn is_full(&self) -> bool {
        self.lists.len(T1) + self.lists.len(T2) == self.capacity
    }

    #[inline(always)]
    fn replace(&mut self, was_in_b2: bool, observer: &mut impl Observer) {
        let (t1, p) = (self.size(T1), self.p);
        if self.lists.len(T2) == 0 || t1 > 0.0 && (t1 > p || was_in_b2 && t1 == p) {
            let victim = self.lists.pop_oldest(T1);
            observer
                .evict(victim, || format!("the oldest of T1, which holds {t1} against a target of {p:.1}"));
        } else {
            let victim = self.lists.pop_oldest(T2);
            observer
                .evict(victim, || format!("the oldest of T2, as T1 holds {t1} against a target of {p:.1}"));
        }
    }

    #[inline(always)]
    fn make_room_for_a_stranger(&mut self, observer: &mut impl Observer) {
        let (t1, b1, b2) = (self.lists.len(T1), self.lists.len(B1), self.lists.len(B2));
        let is_full = self.is_full();
        if t1 == self.capacity {
            // B1 is empty, and stays so.
            self.lists.pop_oldest(T1);
            return observer.evict(self.lists.pop_oldest(B1), || "the oldest of T1, which fills the cache");
        }
        if t1 + b1 == self.capacity {
            self.lists.pop_oldest(B1);
        } else if is_full && b1 + b2 == self.capacity {
            // The lists total 2C only in a full cache, as there are never more than C ghosts.
            self.lists.pop_oldest(B2);
        }
        if is_full {
            self.replace(false, observer);
        }
    }
}

impl Policy for Arc {
    const REMOVES: bool = true;

    #[inline(always)]
    fn access(&mut self, Request { id, .. }: Request, observer: &mut impl Observer) -> bool {
        match self.lists.remove(id) {
            Some(T1 | T2) => {
                self.lists.push(T2, id);
                return true;
            }
            Some(ghosts) => {
                // The size of the ghost's list still counts the ghost.
                self.p = match ghosts {
                    B1 => {
                        (self.p + (self.size(B2) / (self.size(B1) + 1.0)).max(1.0)).min(self.capacity as f64)
                    }
                    _ => (self.p - (self.size(B1) / (self.size(B2) + 1.0)).max(1.0)).max(0.0),
                };
                if self.is_full() {
                    self.replace(ghosts == B2, observer);
                }
                self.lists.push(T2, id);
            }
            None => {
                self.make_room_for_a_stranger(observer);
                self.lists.push(T1, id);
            }
        }
        false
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
        format!("{}@{}", if self.lists.list_of(id) == Some(T1) { "T1" } else { "T2" }, history.last_use)
    }
}
