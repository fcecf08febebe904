//! Sets under the page model's driver, with the cause of each miss.

use super::yardstick::Yardstick;
use super::{NEVER_REQUESTED, Sets};
use crate::cache::engine::page::Driver;
use crate::cache::engine::{Counts, Engine, KvRules, MissCause, StepLog};
use crate::cache::policy::{History, Observer, Policy, Request};
use crate::cache::types::{Batch, Unit};
use crate::collections::Id;

/// Conflict misses are told from the others if the cache's `frames` are given.
pub(crate) fn drive_sets(sets: Sets, frames: Option<u64>) -> Box<dyn Engine> {
    if sets.rules.looks_ahead {
        Box::new(SetEngine::<true>::new(sets, frames))
    } else {
        Box::new(SetEngine::<false>::new(sets, frames))
    }
}

/// The sets as one policy, and what it has found since that was last taken.
struct Watched<const LOOKS_AHEAD: bool> {
    sets: Box<Sets>,
    yardstick: Option<Yardstick>,
    conflict_misses: u64,
    resident_steps: u64,
}

impl<const LOOKS_AHEAD: bool> Policy for Watched<LOOKS_AHEAD> {
    const LOOKS_AHEAD: bool = LOOKS_AHEAD;

    fn reserve(&mut self, keys: usize) {
        self.yardstick.iter_mut().for_each(|it| it.reserve(keys));
    }

    #[inline(always)]
    fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
        let would_hit = self.yardstick.as_mut().is_some_and(|it| it.hits(request));
        let is_hit = self.sets.is_repeat(request.id) || self.sets.access(request, observer);
        self.conflict_misses += u64::from(would_hit && !is_hit);
        self.resident_steps += self.sets.residents;
        is_hit
    }
}

struct SetEngine<const LOOKS_AHEAD: bool> {
    driver: Driver<Watched<LOOKS_AHEAD>>,
    /// The key of the last step, whose set's hand is the one shown.
    requested: Id,
}

impl<const LOOKS_AHEAD: bool> SetEngine<LOOKS_AHEAD> {
    fn new(sets: Sets, frames: Option<u64>) -> Self {
        let allocates = sets.rules.allocates;
        let yardstick = frames.map(|frames| Yardstick::new(frames, allocates));
        let watched = Watched { sets: Box::new(sets), yardstick, conflict_misses: 0, resident_steps: 0 };
        Self { driver: Driver::new(watched), requested: 0 }
    }

    fn add_keys(&mut self, batch: &Batch<'_>) {
        let sets = &mut self.driver.policy_mut().sets;
        let first_new = batch.keys - batch.new_numbers.len();
        for id in sets.keys()..batch.keys {
            sets.add_key(if sets.rules.count == 1 { 0 } else { batch.new_numbers[id - first_new] });
        }
    }
}

impl<const LOOKS_AHEAD: bool> Engine for SetEngine<LOOKS_AHEAD> {
    fn under_kv(self: Box<Self>, _: KvRules) -> Box<dyn Engine> {
        unreachable!("the model was checked")
    }

    fn replay(&mut self, batch: Batch<'_>, unit: Unit, counts: &mut Counts) {
        self.add_keys(&batch);
        self.driver.replay(batch, unit, counts);
        let watched = self.driver.policy_mut();
        counts.conflict_misses += std::mem::take(&mut watched.conflict_misses);
        counts.resident_steps += std::mem::take(&mut watched.resident_steps);
    }

    fn step(&mut self, batch: &Batch<'_>, index: usize, unit: Unit, log: &mut StepLog) -> bool {
        self.add_keys(batch);
        self.requested = batch.ids[index];
        let is_cold = self.driver.policy().sets.states[self.requested] == NEVER_REQUESTED;
        let is_hit = self.driver.step(batch, index, unit, log);
        let watched = self.driver.policy_mut();
        let cause = match std::mem::take(&mut watched.conflict_misses) {
            _ if is_cold => MissCause::Cold,
            0 => MissCause::Capacity,
            _ => MissCause::Conflict,
        };
        log.miss_cause = (!is_hit && watched.yardstick.is_some()).then_some(cause);
        is_hit
    }

    fn is_dirty(&self, id: Id) -> bool {
        self.driver.is_dirty(id)
    }

    fn describe(&self, id: Id, history: &History) -> String {
        self.driver.policy().sets.describe(id, history)
    }

    fn hand(&self) -> Option<Id> {
        self.driver.policy().sets.hand(self.requested)
    }
}
