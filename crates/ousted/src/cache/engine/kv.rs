//! The kv model: a cache beside an application, with writes, deletes and expiry. Only reads are counted.
//!
//! A policy sees only accesses and removals, so none knows of time. Fills and each key's TTL do not depend
//! on the cache, and were worked out as the trace was read.

use super::counts::Counts;
use super::expiries::{Expiries, NO_EXPIRY};
use super::interface::{Engine, KvRules};
use super::listener::Listener;
use super::log::{Log, MissCause, Removal};
use crate::cache::model::{Batch, Expiry, NO_TTL_GIVEN, Nanos, Op, Unit};
use crate::cache::policy::{History, Observer, Policy, Reason, Request, Sealed};
use crate::collections::{Id, IdMap, PREFETCH_DISTANCE};

// A key's state.
const NEVER_STORED: u8 = 0;
const RESIDENT: u8 = 1;
/// Evicted or expired: its expiry tells which.
const GONE: u8 = 2;
const DELETED: u8 = 3;

pub(super) struct KvDriver<P> {
    policy: P,
    rules: KvRules,
    now: Nanos,
    residents: Residents,
    expiries: Expiries,
}

/// What the cache holds. The policy knows too, but cannot be asked without counting an access.
#[derive(Default)]
struct Residents {
    states: IdMap<u8>,
    /// Empty in objects, where each weighs 1.
    weights: IdMap<u64>,
    count: usize,
    used: u64,
    max_used: u64,
}

impl Residents {
    #[inline(always)]
    fn contains(&self, id: Id) -> bool {
        self.states[id] == RESIDENT
    }

    #[inline(always)]
    fn weight(&self, id: Id) -> u64 {
        self.weights.values().get(id as usize).copied().unwrap_or(1)
    }

    #[inline(always)]
    fn add(&mut self, id: Id, weight: u64) {
        self.states[id] = RESIDENT;
        if let Some(slot) = self.weights.values_mut().get_mut(id as usize) {
            *slot = weight;
        }
        self.count += 1;
        self.used += weight;
    }

    #[inline(always)]
    fn take(&mut self, id: Id) {
        if self.contains(id) {
            self.states[id] = GONE;
            self.count -= 1;
            self.used -= self.weight(id);
        }
    }
}

impl<P: Policy> KvDriver<P> {
    pub(super) fn new(policy: P, rules: KvRules) -> Self {
        Self { policy, rules, now: 0, residents: Residents::default(), expiries: Expiries::default() }
    }

    fn reserve(&mut self, keys: usize, unit: Unit) {
        self.policy.reserve(keys);
        self.expiries.reserve(keys);
        self.residents.states.reserve(keys);
        self.residents.weights.reserve(if unit == Unit::Bytes { keys } else { 0 });
    }

    /// Moves the clock, and frees what is due. Under lazy expiry nothing is ever scheduled.
    #[inline(always)]
    fn advance(&mut self, now: Nanos, listener: &mut impl Listener) {
        self.now = now;
        while let Some(id) = self.expiries.pop_due(now, |id| self.residents.contains(id)) {
            self.remove(id, Removal::Expired(self.expiries.of(id)), listener);
        }
    }

    #[inline(always)]
    fn remove(&mut self, id: Id, why: Removal, listener: &mut impl Listener) {
        self.policy.remove(id);
        self.residents.take(id);
        listener.removed(id, why);
    }

    /// Serves a record, and says whether its key was resident.
    #[inline(always)]
    fn serve(&mut self, batch: &Batch<'_>, index: usize, unit: Unit, listener: &mut impl Listener) -> bool {
        let (id, op, size) = (batch.ids[index], batch.op(index), batch.size(index));
        let has_expired = self.expiries.of(id) <= self.now;
        if has_expired && self.residents.contains(id) {
            self.remove(id, Removal::Expired(self.expiries.of(id)), listener);
        }
        let is_resident = self.residents.contains(id);
        if op.is_read() {
            listener.read(size, (!is_resident).then(|| self.miss_cause(id, has_expired)));
        }

        let keeps_weight = is_resident && (op.is_read() || op == Op::UNSIZED_UPDATE);
        let weight = match unit {
            Unit::Bytes if keeps_weight => self.residents.weight(id),
            Unit::Bytes => (size + self.rules.overhead).max(1),
            Unit::Objects => 1,
        };
        let step = batch.start + index as u64 + 1;
        let request = Request { id, weight, is_write: false, step, next_use: None };
        match (op, is_resident) {
            (Op::READ | Op::EMPTY_READ, true) => self.access(request, listener),
            (Op::READ | Op::ADD, false) | (Op::WRITE, _) | (Op::UPDATE | Op::UNSIZED_UPDATE, true) => {
                self.store(request, op, batch.ttl(index), listener);
            }
            (Op::DELETE, _) => self.delete(id, listener),
            _ => {}
        }
        is_resident
    }

    #[inline(always)]
    fn miss_cause(&self, id: Id, has_expired: bool) -> MissCause {
        match self.residents.states[id] {
            NEVER_STORED => MissCause::Cold,
            DELETED => MissCause::Deleted,
            _ if has_expired => MissCause::Expired,
            _ => MissCause::Evicted,
        }
    }

    #[inline(always)]
    fn store(&mut self, request: Request, op: Op, ttl: Nanos, listener: &mut impl Listener) {
        let id = request.id;
        if self.residents.contains(id) && self.residents.weight(id) != request.weight {
            self.remove(id, Removal::Resized, listener);
        }
        let is_loaded = !self.residents.contains(id);
        if is_loaded {
            self.residents.add(id, request.weight);
        }
        listener.stored(is_loaded);
        self.access(request, listener);
        self.residents.max_used = self.residents.max_used.max(self.residents.used);

        if !(op.is_update() && ttl == NO_TTL_GIVEN) {
            self.expiries.set(id, self.expiry_after(ttl));
        }
        if self.rules.expiry == Expiry::Prompt {
            self.expiries.schedule(id);
            self.expiries.tidy(self.residents.count, |id| self.residents.contains(id));
        }
    }

    #[inline(always)]
    fn expiry_after(&self, own_ttl: Nanos) -> Nanos {
        let own_ttl = if own_ttl == NO_TTL_GIVEN { 0 } else { own_ttl };
        match self.rules.ttl.map_or(own_ttl, |change| change.applied_to(own_ttl)) {
            0 => NO_EXPIRY,
            ttl => self.now.saturating_add(ttl),
        }
    }

    #[inline(always)]
    fn delete(&mut self, id: Id, listener: &mut impl Listener) {
        if self.residents.contains(id) {
            self.remove(id, Removal::Deleted, listener);
        }
        if self.residents.states[id] != NEVER_STORED {
            self.residents.states[id] = DELETED;
        }
    }

    #[inline(always)]
    fn access(&mut self, request: Request, listener: &mut impl Listener) {
        let mut follower = Follower { residents: &mut self.residents, requested: request.id, listener };
        self.policy.access(request, &mut follower);
    }
}

impl<P: Policy + 'static> Engine for KvDriver<P> {
    fn under_kv(self: Box<Self>, rules: KvRules) -> Box<dyn Engine> {
        Box::new(Self { rules, ..*self })
    }

    fn replay(&mut self, batch: Batch<'_>, unit: Unit, counts: &mut Counts) {
        self.reserve(batch.keys, unit);
        for (time, run) in batch.runs() {
            if let Some(time) = time {
                counts.peak.get_or_insert_default().tick(time, counts.misses);
                self.advance(time, counts);
            }
            for index in run {
                if let Some(&coming) = batch.ids.get(index + PREFETCH_DISTANCE) {
                    self.policy.prefetch(coming);
                    self.residents.states.prefetch(coming);
                    self.expiries.prefetch(coming);
                }
                self.serve(&batch, index, unit, counts);
            }
        }
        counts.peak.get_or_insert_default();
        counts.kv.max_used = self.residents.max_used;
    }

    fn step(&mut self, batch: &Batch<'_>, index: usize, unit: Unit, log: &mut Log) -> bool {
        self.reserve(batch.keys, unit);
        log.clear();
        if let Some(time) = batch.tick_at(index) {
            self.advance(time, log);
        }
        self.serve(batch, index, unit, log)
    }

    fn is_dirty(&self, _: Id) -> bool {
        false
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
}
