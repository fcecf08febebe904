use super::{Stepped, hit, missed, take};
use crate::cache::catalog::options::Settings;
use crate::cache::policy::{Request, Served};
use crate::collections::Id;

#[derive(Default)]
pub(super) struct Lirs {
    capacity: usize,
    lir_quota: usize,
    as_author: bool,
    previous: Option<Id>,
    stack: Vec<Id>,
    lir: Vec<Id>,
    resident_hir: Vec<Id>,
    /// In order of eviction, whether or not they are still on the stack.
    evicted: Vec<Id>,
}

impl Lirs {
    pub(super) fn new(capacity: u64, settings: &Settings) -> Self {
        let as_author = settings.is("rules", "author");
        let mut hir_frames = settings.quota("hir", capacity);
        if as_author && capacity >= 3 {
            hir_frames = hir_frames.max(2);
        }
        let lir_quota = (capacity - hir_frames) as usize;
        Self { capacity: capacity as usize, lir_quota, as_author, ..Self::default() }
    }

    fn trim_stack(&mut self) {
        while self.stack.first().is_some_and(|bottom| !self.lir.contains(bottom)) {
            self.stack.remove(0);
        }
        while self.stack.len() > self.capacity * if self.as_author { 2500 } else { 2 } {
            take(&mut self.stack, self.evicted.remove(0));
        }
    }
}

impl Stepped for Lirs {
    fn access(&mut self, Request { id, .. }: Request) -> Served {
        let is_hit = self.lir.contains(&id) || self.resident_hir.contains(&id);
        let is_repeat = self.previous.replace(id) == Some(id);
        if self.as_author && is_repeat && is_hit {
            return hit();
        }
        let is_full = self.lir.len() + self.resident_hir.len() == self.capacity;
        let victim = (!is_hit && is_full).then(|| self.resident_hir.remove(0));
        self.evicted.extend(victim);

        take(&mut self.resident_hir, id);
        take(&mut self.evicted, id);
        take(&mut self.lir, id);
        let was_on_stack = take(&mut self.stack, id);
        self.stack.push(id);
        if was_on_stack || self.lir.len() < self.lir_quota {
            self.lir.push(id);
        } else {
            self.resident_hir.push(id);
        }
        if self.lir.len() > self.lir_quota {
            take(&mut self.lir, self.stack[0]);
            self.resident_hir.push(self.stack[0]);
        }
        self.trim_stack();
        if is_hit { hit() } else { missed(victim) }
    }

    fn remove(&mut self, id: Id) {
        take(&mut self.lir, id);
        take(&mut self.resident_hir, id);
        take(&mut self.stack, id);
        self.trim_stack();
    }
}
