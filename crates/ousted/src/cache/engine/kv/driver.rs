//! The kv model: a cache beside an application, with writes, deletes and expiry. Only reads are counted.
//!
//! A policy sees only accesses and removals, so none knows of time. Fills and each key's TTL do not depend
//! on the cache, and were worked out as the trace was read.

use super::expiries::Expiries;
use super::ledger::Ledger;
use super::listener::Listener;
use super::rules::{Action, KvRules};
use super::serving::serve_batch;
use crate::cache::engine::counts::Counts;
use crate::cache::engine::interface::Engine;
use crate::cache::engine::log::{Removal, StepLog};
use crate::cache::policy::{History, Observer, Policy, Reason, Request, Sealed};
use crate::cache::types::{Batch, Expiry, Nanos, Unit};
use crate::collections::{Id, IdMap};

pub(crate) struct KvDriver<P> {
    policy: P,
    rules: KvRules,
    now: Nanos,
    residents: Residents,
    /// Empty under lazy expiry.
    expiries: Expiries,
    /// A buffer for the keys that expire at one tick.
    due: Vec<Id>,
}

/// What the cache holds. The policy knows too, but cannot be asked without counting an access.
#[derive(Default)]
struct Residents {
    ledger: Ledger,
    /// Empty in objects, where each weighs 1.
    weights: IdMap<u64>,
    count: usize,
    used: u64,
    max_used: u64,
}

impl Residents {
    #[inline(always)]
    fn contains(&self, id: Id) -> bool {
        self.ledger.is_resident(id)
    }

    #[inline(always)]
    fn weight(&self, id: Id) -> u64 {
        self.weights.values().get(id as usize).copied().unwrap_or(1)
    }

    #[inline(always)]
    fn prefetch_weight(&self, id: Id) {
        if !self.weights.values().is_empty() {
            self.weights.prefetch(id);
        }
    }

    #[inline(always)]
    fn add(&mut self, id: Id, weight: u64) {
        self.ledger.mark_resident(id);
        if let Some(slot) = self.weights.values_mut().get_mut(id as usize) {
            *slot = weight;
        }
        self.count += 1;
        self.used += weight;
    }

    #[inline(always)]
    fn take(&mut self, id: Id) {
        if self.contains(id) {
            self.ledger.mark_gone(id);
            self.count -= 1;
            self.used -= self.weight(id);
        }
    }
}

impl<P: Policy> KvDriver<P> {
    pub(crate) fn new(policy: P, rules: KvRules) -> Self {
        Self {
            policy,
            rules,
            now: 0,
            residents: Residents::default(),
            expiries: Expiries::default(),
            due: Vec::new(),
        }
    }

    fn reserve(&mut self, batch: &Batch<'_>, unit: Unit) {
        self.policy.reserve(batch.keys);
        self.residents.ledger.reserve(batch);
        self.residents.weights.reserve(if unit == Unit::Bytes { batch.keys } else { 0 });
    }

    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.policy.prefetch(id);
        self.residents.ledger.prefetch(id);
        self.residents.prefetch_weight(id);
    }

    /// Moves the clock, and frees what is due.
    #[inline(always)]
    fn advance(&mut self, now: Nanos, listener: &mut impl Listener) {
        self.now = now;
        if self.expiries.may_have_due(now) {
            let mut due = std::mem::take(&mut self.due);
            self.expiries.take_due(now, &self.residents.ledger, &mut due);
            due.iter().for_each(|&id| self.policy.prefetch(id));
            for &id in &due {
                self.remove(id, Removal::Expired(self.residents.ledger.expiry(id)), listener);
            }
            self.due = due;
        }
    }

    /// Left out of line, so that the loop holds one copy of the policy's removal.
    #[inline(never)]
    fn remove(&mut self, id: Id, why: Removal, listener: &mut impl Listener) {
        self.policy.remove(id);
        self.residents.take(id);
        listener.removed(id, why);
    }

    /// Serves a record, and says whether its key was resident.
    #[inline(always)]
    fn serve(&mut self, batch: &Batch<'_>, index: usize, unit: Unit, listener: &mut impl Listener) -> bool {
        let (id, op, size) = (batch.ids[index], batch.op(index), batch.size(index));
        let expiry = self.residents.ledger.expiry(id);
        if self.residents.contains(id) & (expiry <= self.now) {
            self.remove(id, Removal::Expired(expiry), listener);
        }
        let was_resident = self.residents.contains(id);
        if op.is_read() {
            listener.read(size, self.residents.ledger.miss_cause(id, self.now));
        }

        let action = Action::of(op, was_resident);
        match action {
            Action::Nothing => {}
            Action::Delete => self.delete(id, listener),
            Action::Flush => self.flush(batch.entries[index].database(), listener),
            Action::Touch | Action::Store => {
                let weight = match unit {
                    Unit::Objects | Unit::Tokens => 1,
                    Unit::Bytes if action == Action::Touch || !op.tells_size() => self.residents.weight(id),
                    Unit::Bytes => (size + self.rules.overhead).max(1),
                };
                if action == Action::Store {
                    let expiry =
                        self.rules.expiry_of(op, batch.ttl(index), self.now, was_resident.then_some(expiry));
                    self.store(id, weight, expiry, listener);
                }
                let step = batch.start + index as u64 + 1;
                self.access(Request { id, weight, is_write: false, step, next_use: None }, listener);
            }
        }
        was_resident
    }

    /// Enters an object in the books. The policy hears of it next, and may turn it away.
    #[inline(always)]
    fn store(&mut self, id: Id, weight: u64, expiry: Nanos, listener: &mut impl Listener) {
        if self.residents.contains(id) && self.residents.weight(id) != weight {
            self.remove(id, Removal::Resized, listener);
        }
        let is_loaded = !self.residents.contains(id);
        if is_loaded {
            self.residents.add(id, weight);
        }
        listener.stored(is_loaded);
        self.residents.ledger.set_expiry(id, expiry);
        if self.rules.expiry == Expiry::Prompt {
            self.expiries.schedule(id, &mut self.residents.ledger, self.residents.count);
        }
    }

    #[inline(always)]
    fn access(&mut self, request: Request, listener: &mut impl Listener) {
        let mut follower = Follower { residents: &mut self.residents, requested: request.id, listener };
        self.policy.access(request, &mut follower);
        self.residents.max_used = self.residents.max_used.max(self.residents.used);
    }

    #[inline(always)]
    fn delete(&mut self, id: Id, listener: &mut impl Listener) {
        if self.residents.contains(id) {
            self.remove(id, Removal::Deleted, listener);
        }
        self.residents.ledger.mark_deleted(id);
    }

    #[cold]
    fn flush(&mut self, database: u16, listener: &mut impl Listener) {
        for id in self.residents.ledger.flushed_by(database) {
            self.delete(id, listener);
        }
    }
}

impl<P: Policy + 'static> Engine for KvDriver<P> {
    fn under_kv(self: Box<Self>, rules: KvRules) -> Box<dyn Engine> {
        Box::new(Self { rules, ..*self })
    }

    fn replay(&mut self, batch: Batch<'_>, unit: Unit, counts: &mut Counts) {
        self.reserve(&batch, unit);
        serve_batch(self, &batch, counts, Self::advance, Self::prefetch, |cache, index, counts| {
            cache.serve(&batch, index, unit, counts);
        });
        counts.peak.get_or_insert_default();
        counts.kv.max_used = self.residents.max_used;
    }

    fn step(&mut self, batch: &Batch<'_>, index: usize, unit: Unit, log: &mut StepLog) -> bool {
        self.reserve(&batch.slice(index..index + 1), unit);
        log.clear();
        if let Some(time) = batch.tick_at(index) {
            self.advance(time, log);
        }
        self.serve(batch, index, unit, log)
    }

    fn describe(&self, id: Id, history: &History) -> String {
        self.policy.describe(id, history)
    }

    fn hand(&self) -> Option<Id> {
        self.policy.hand()
    }
}

/// Keeps `Residents` in step with what the policy drops, and passes the news on.
struct Follower<'a, L> {
    residents: &'a mut Residents,
    requested: Id,
    listener: &'a mut L,
}

impl<L> Sealed for Follower<'_, L> {}

impl<L: Listener> Observer for Follower<'_, L> {
    #[inline(always)]
    fn evict<R: Into<Reason>>(&mut self, id: Id, reason: impl FnOnce() -> R) {
        self.residents.take(id);
        self.listener.evict(id, reason);
    }

    #[inline(always)]
    fn decline<R: Into<Reason>>(&mut self, reason: impl FnOnce() -> R) {
        self.residents.take(self.requested);
        self.listener.decline(reason);
    }

    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.residents.ledger.prefetch_state(id);
        self.residents.prefetch_weight(id);
    }
}
