//! The hits of `arc`.

use super::Bounds;
use super::gaps::Gaps;
use crate::cache::catalog::prelude::*;
use crate::cache::engine::streaks::{STREAK, each, strays, streak_from, streak_in};
use crate::cache::engine::{Counter, ReplayReads, drive_reads};

const LEN: u32 = STREAK as u32;

/// T1 and B1, or T2 and B2, as stretches of stamps: the ghosts, and after them the residents.
struct Side {
    ghost_head: u32,
    resident_head: u32,
    tail: u32,
    ghosts: u32,
    residents: u32,
}

impl Side {
    fn starting_at(stamp: u32) -> Self {
        Self { ghost_head: stamp, resident_head: stamp, tail: stamp, ghosts: 0, residents: 0 }
    }

    #[inline(always)]
    fn push(&mut self) -> u32 {
        self.residents += 1;
        self.tail += 1;
        self.tail - 1
    }

    #[inline(always)]
    fn evict(&mut self, gaps: &Gaps) {
        self.resident_head = gaps.past_oldest(self.resident_head);
        self.residents -= 1;
        self.ghosts += 1;
    }

    #[inline(always)]
    fn drop_ghost(&mut self, gaps: &Gaps) {
        self.ghost_head = gaps.past_oldest(self.ghost_head);
        self.ghosts -= 1;
    }

    #[inline(always)]
    fn push_streak(&mut self) -> [u32; STREAK] {
        self.residents += LEN;
        self.tail += LEN;
        streak_from(self.tail - LEN)
    }

    #[inline(always)]
    fn evict_streak(&mut self, gaps: &Gaps) {
        self.resident_head = gaps.past(LEN, self.resident_head);
        self.residents -= LEN;
        self.ghosts += LEN;
    }

    #[inline(always)]
    fn drop_streak_of_ghosts(&mut self, gaps: &Gaps) {
        self.ghost_head = gaps.past(LEN, self.ghost_head);
        self.ghosts -= LEN;
    }
}

struct Arc {
    capacity: u32,
    p: f64,
    /// 0 for a key that was never requested.
    stamps: IdMap<u32>,
    gaps: Gaps,
    once: Side,
    /// Its stamps are above all of `once`'s.
    twice: Side,
}

pub(in crate::cache::catalog) fn build(bounds: Bounds, _: &Settings) -> ReplayReads {
    drive_reads(Arc {
        capacity: bounds.frames as u32,
        p: 0.0,
        stamps: bounds.id_map(),
        gaps: Gaps::new(2 * bounds.requests + 1),
        once: Side::starting_at(1),
        twice: Side::starting_at(bounds.requests + 1),
    })
}

impl Arc {
    #[inline(always)]
    fn replace(&mut self, was_in_b2: bool) {
        let t1 = f64::from(self.once.residents);
        if self.twice.residents == 0 || self.once.residents > 0 && (t1 > self.p || was_in_b2 && t1 == self.p)
        {
            self.once.evict(&self.gaps);
        } else {
            self.twice.evict(&self.gaps);
        }
    }

    /// Nothing is ever removed, so wherever there is a ghost the cache is full.
    #[inline(always)]
    fn make_room_for_new(&mut self) {
        if self.once.residents + self.once.ghosts == self.capacity {
            if self.once.ghosts == 0 {
                self.once.evict(&self.gaps);
                return self.once.drop_ghost(&self.gaps);
            }
            self.once.drop_ghost(&self.gaps);
        } else if self.once.ghosts + self.twice.ghosts == self.capacity {
            self.twice.drop_ghost(&self.gaps);
        } else if self.once.residents + self.twice.residents < self.capacity {
            return;
        }
        self.replace(false);
    }

    /// `None`, with nothing done, unless `make_room_for_new` would make the same choices for each page.
    #[inline(always)]
    fn make_room_for_new_streak(&mut self) -> Option<()> {
        let (t1, b1, t2, b2) =
            (self.once.residents, self.once.ghosts, self.twice.residents, self.twice.ghosts);
        let evicts_from_t1 = t1 >= LEN && f64::from(t1) > self.p;
        let evicts_from_t2 = t2 >= LEN && f64::from(t1 + LEN) <= self.p;
        let drops_from_b1 = t1 + b1 == self.capacity && (b1 >= LEN || evicts_from_t1);
        let drops_from_b2 = self.capacity - t1 - b1 >= LEN && b1 + b2 == self.capacity && b2 >= LEN;
        if !(evicts_from_t1 || evicts_from_t2) || !(drops_from_b1 || drops_from_b2) {
            return None;
        }
        if evicts_from_t1 {
            self.once.evict_streak(&self.gaps);
        } else {
            self.twice.evict_streak(&self.gaps);
        }
        if drops_from_b1 {
            self.once.drop_streak_of_ghosts(&self.gaps);
        } else {
            self.twice.drop_streak_of_ghosts(&self.gaps);
        }
        Some(())
    }
}

impl Counter for Arc {
    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.stamps.prefetch(id);
    }

    #[inline(always)]
    fn access(&mut self, id: Id) -> bool {
        let stamp = self.stamps[id];
        let (b1, b2) = (self.once.ghosts, self.twice.ghosts);
        let is_hit = if stamp >= self.twice.resident_head {
            self.twice.residents -= 1;
            true
        } else if stamp >= self.twice.ghost_head {
            self.p = (self.p - (f64::from(b1) / f64::from(b2)).max(1.0)).max(0.0);
            self.twice.ghosts -= 1;
            self.replace(true);
            false
        } else if !(self.once.ghost_head..self.once.tail).contains(&stamp) {
            self.make_room_for_new();
            self.stamps[id] = self.once.push();
            return false;
        } else if stamp >= self.once.resident_head {
            self.once.residents -= 1;
            true
        } else {
            self.p = (self.p + (f64::from(b2) / f64::from(b1)).max(1.0)).min(self.capacity.into());
            self.once.ghosts -= 1;
            self.replace(false);
            false
        };
        self.gaps.add(stamp);
        self.stamps[id] = self.twice.push();
        is_hit
    }

    #[inline(always)]
    fn access_streak(&mut self, first: Id) -> Option<bool> {
        let stamps = streak_in(self.stamps.values_mut(), first);
        let (oldest, newest) = (stamps[0], stamps[STREAK - 1]);
        let in_once = self.once.ghost_head..self.once.tail;
        if each(stamps, |stamp| (stamp < self.twice.ghost_head) & !in_once.contains(&stamp)) {
            self.make_room_for_new_streak()?;
            *streak_in(self.stamps.values_mut(), first) = self.once.push_streak();
            return Some(false);
        }
        if strays(stamps) > 0 {
            return None;
        } else if oldest >= self.twice.resident_head {
            self.twice.residents -= LEN;
        } else if oldest >= self.once.resident_head && newest < self.once.tail {
            self.once.residents -= LEN;
        } else {
            return None;
        }
        self.gaps.add_streak(oldest);
        *stamps = self.twice.push_streak();
        Some(true)
    }
}
