use super::{Stepped, hit, missed};
use crate::cache::catalog::options::Settings;
use crate::cache::policy::{Request, Served};
use crate::collections::Id;
use crate::rng::Rng;

pub(super) struct Random {
    frames: Vec<Option<Id>>,
    rng: Rng,
}

impl Random {
    pub(super) fn new(capacity: u64, settings: &Settings) -> Self {
        Self { frames: vec![None; capacity as usize], rng: Rng::new(settings.number("seed")) }
    }
}

impl Stepped for Random {
    fn access(&mut self, Request { id, .. }: Request) -> Served {
        if self.frames.contains(&Some(id)) {
            return hit();
        }
        let lowest_empty = self.frames.iter().position(Option::is_none);
        let frame = lowest_empty.unwrap_or_else(|| self.rng.below(self.frames.len() as u64) as usize);
        missed(self.frames[frame].replace(id))
    }

    fn remove(&mut self, id: Id) {
        *self.frames.iter_mut().find(|frame| **frame == Some(id)).unwrap() = None;
    }
}
