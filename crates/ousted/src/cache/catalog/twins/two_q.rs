use super::{Stepped, hit, missed, take};
use crate::cache::catalog::options::Settings;
use crate::cache::policy::{Request, Served};
use crate::collections::Id;

#[derive(Default)]
pub(super) struct TwoQ {
    capacity: usize,
    entry_quota: usize,
    max_ghosts: usize,
    /// The queue *in*.
    entry: Vec<Id>,
    main: Vec<Id>,
    ghosts: Vec<Id>,
}

impl TwoQ {
    pub(super) fn new(capacity: u64, settings: &Settings) -> Self {
        Self {
            capacity: capacity as usize,
            entry_quota: settings.quota("in", capacity) as usize,
            max_ghosts: settings.quota("ghost", capacity) as usize,
            ..Self::default()
        }
    }

    fn evict(&mut self) -> Id {
        if !self.main.is_empty() && self.entry.len() <= self.entry_quota {
            return self.main.remove(0);
        }
        let victim = self.entry.remove(0);
        self.ghosts.push(victim);
        if self.ghosts.len() > self.max_ghosts {
            self.ghosts.remove(0);
        }
        victim
    }
}

impl Stepped for TwoQ {
    fn access(&mut self, Request { id, .. }: Request) -> Served {
        if self.entry.contains(&id) {
            return hit();
        }
        if take(&mut self.main, id) {
            self.main.push(id);
            return hit();
        }
        let was_ghost = take(&mut self.ghosts, id);
        let victim = (self.entry.len() + self.main.len() == self.capacity).then(|| self.evict());
        let queue = if was_ghost { &mut self.main } else { &mut self.entry };
        queue.push(id);
        missed(victim)
    }

    fn remove(&mut self, id: Id) {
        take(&mut self.entry, id);
        take(&mut self.main, id);
    }
}
