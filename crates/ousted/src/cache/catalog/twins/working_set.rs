//! The working set, from the whole list of requests so far.

use super::{Scale, Stepped, take};
use crate::cache::policy::{Request, Served};
use crate::collections::Id;

pub(super) struct WorkingSet {
    capacity: u64,
    window: usize,
    requests: Vec<Id>,
    pages: Vec<Id>,
    scale: Scale,
}

impl WorkingSet {
    pub(super) fn new(capacity: u64, window: u64) -> Self {
        Self {
            capacity,
            window: window as usize,
            requests: Vec::new(),
            pages: Vec::new(),
            scale: Scale::default(),
        }
    }
}

impl Stepped for WorkingSet {
    fn access(&mut self, request: Request) -> Served {
        self.requests.push(request.id);
        let is_hit = take(&mut self.pages, request.id);
        let is_declined = !is_hit && request.weight > self.capacity;
        if !is_hit {
            self.scale.note(request);
        }
        self.pages.extend((!is_declined).then_some(request.id));
        let recent = &self.requests[self.requests.len().saturating_sub(self.window)..];
        let mut evicted: Vec<Id> = self.pages.extract_if(.., |page| !recent.contains(page)).collect();
        while self.scale.of(&self.pages) > self.capacity {
            evicted.push(self.pages.remove(0));
        }
        Served { is_hit, evicted, is_declined }
    }

    fn remove(&mut self, id: Id) {
        take(&mut self.pages, id);
    }
}
