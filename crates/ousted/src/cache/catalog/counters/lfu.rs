//! The hits of `lfu`, under its default conventions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use super::Bounds;
use super::ring::Ring;
use crate::cache::catalog::prelude::*;
use crate::cache::engine::streaks::{STREAK, each, streak_in};
use crate::cache::engine::{Counter, ReplayReads, drive_reads};

/// Objects that had been hit when they reached the front of the queue.
struct Often {
    /// A count that each once had, its place in the order of loading, and its id.
    filed: BinaryHeap<Reverse<(u32, u32, Id)>>,
    arrivals: u32,
}

impl Often {
    #[inline(never)]
    fn push(&mut self, count: u32, id: Id) {
        self.arrivals += 1;
        self.filed.push(Reverse((count, self.arrivals, id)));
    }

    #[cold]
    fn pop_least_used(&mut self, counts: &[u32]) -> Id {
        loop {
            let mut lowest = self.filed.peek_mut().expect("the cache is full");
            let Reverse((count, arrival, id)) = *lowest;
            if count == counts[id as usize] {
                PeekMut::pop(lowest);
                return id;
            }
            *lowest = Reverse((counts[id as usize], arrival, id));
        }
    }
}

struct Lfu {
    /// 0 for a key that is absent.
    counts: IdMap<u32>,
    once: Ring,
    often: Box<Often>,
    free_frames: usize,
}

pub(in crate::cache::catalog) fn build(bounds: Bounds, _: &Settings) -> ReplayReads {
    drive_reads(Lfu {
        counts: bounds.id_map(),
        once: Ring::new(bounds.frames),
        often: Box::new(Often { filed: BinaryHeap::with_capacity(bounds.frames), arrivals: 0 }),
        free_frames: bounds.frames,
    })
}

impl Lfu {
    #[inline(always)]
    fn pop_least_used(&mut self) -> Id {
        while self.once.len() > 0 {
            self.prefetch(self.once.coming());
            let oldest = self.once.pop();
            if self.counts[oldest] == 1 {
                return oldest;
            }
            self.often.push(self.counts[oldest], oldest);
        }
        self.often.pop_least_used(self.counts.values())
    }
}

impl Counter for Lfu {
    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.counts.prefetch(id);
    }

    #[inline(always)]
    fn access(&mut self, id: Id) -> bool {
        self.counts[id] += 1;
        if self.counts[id] > 1 {
            return true;
        }
        if self.free_frames > 0 {
            self.free_frames -= 1;
        } else {
            let victim = self.pop_least_used();
            self.counts[victim] = 0;
        }
        self.once.push(id);
        false
    }

    #[inline(always)]
    fn access_streak(&mut self, first: Id) -> Option<bool> {
        let counts = streak_in(self.counts.values_mut(), first);
        if each(counts, |count| count > 0) {
            *counts = counts.map(|count| count + 1);
            return Some(true);
        }
        if *counts != [0; STREAK] || self.free_frames > 0 {
            return None;
        }
        let victims = self.once.exchange(first, |victim| self.counts[victim] <= 1)?;
        *streak_in(self.counts.values_mut(), first) = [1; STREAK];
        for victim in victims {
            self.counts[victim] = 0;
        }
        Some(false)
    }
}
