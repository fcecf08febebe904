//! A Redis server under `maxmemory`.
//!
//! It is an engine of its own, and no `Policy`, because what it evicts and when depends on the clock, on TTLs and on
//! memory that is no key's. Before each command it evicts while it is over its limit. An expired key keeps its
//! memory until it is touched or swept.

use super::badness::{Judge, Usage};
use super::detail::{Detail, ValueKind};
use super::keyspace::Keyspace;
use super::pool::Pool;
use super::{Facts, Setup};
use crate::base::Rng;
use crate::cache::engine::{
    Action, Counts, Engine, KvRules, Listener, MissCause, NO_EXPIRY, Removal, StepLog, serve_batch,
};
use crate::cache::policy::History;
use crate::cache::types::{Batch, Nanos, Op, SECOND, Unit};
use crate::collections::{Id, IdMap};

const SWEEP_INTERVAL: Nanos = SECOND / 10;
/// A sweep examines this many keys at a time, and goes on while more than a tenth of them had expired.
const KEYS_PER_SWEEP: usize = 20;
/// A longer value does not fit in a client's usual buffers.
const MAX_UNBUFFERED: u64 = 16 << 10;

/// What redis.conf says.
#[derive(Clone, Copy)]
pub(super) struct Config {
    pub(super) maxmemory: u64,
    pub(super) judge: Judge,
    /// Whether only the keys with a TTL may go.
    pub(super) is_volatile: bool,
    pub(super) samples: usize,
    pub(super) setup: Setup,
}

pub(super) struct Server {
    config: Config,
    rules: KvRules,
    base: u64,
    keyspace: Keyspace,
    usages: IdMap<Usage>,
    /// The large value that the last command left in a client's buffer.
    buffered: u64,
    /// How many more reads the application makes here than it did on the recorded server.
    extra_reads: i64,
    pool: Pool,
    rng: Rng,
    now: Nanos,
    /// `None` until the clock starts.
    last_sweep: Option<Nanos>,
    /// The database that a random policy took its last victim from.
    last_database: u16,
    max_used: u64,
}

impl Server {
    pub(super) fn new(config: Config, seed: u64) -> Self {
        Self {
            config,
            rules: KvRules::default(),
            base: 0,
            keyspace: Keyspace::default(),
            usages: IdMap::default(),
            buffered: 0,
            extra_reads: 0,
            pool: Pool::default(),
            rng: Rng::new(seed),
            now: 0,
            last_sweep: None,
            last_database: 0,
            max_used: 0,
        }
    }

    fn used(&self) -> u64 {
        self.base.saturating_add(self.keyspace.memory)
    }

    fn reserve(&mut self, batch: &Batch<'_>) {
        self.keyspace.reserve(batch);
        self.usages.reserve(batch.keys);
    }

    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.keyspace.ledger.prefetch(id);
        self.usages.prefetch(id);
    }

    /// Moves the clock, through each sweep on the way.
    fn advance(&mut self, now: Nanos, listener: &mut impl Listener) {
        let last_sweep = *self.last_sweep.get_or_insert(now);
        let due = (now - last_sweep) / SWEEP_INTERVAL;
        if due > 0 {
            // In a long silence, the last sweeps that pass every key leave the earlier ones nothing to add.
            let most_keys = self.keyspace.databases.values().map(|it| it.with_ttl.len()).max().unwrap_or(0);
            let needed = (most_keys / KEYS_PER_SWEEP + 1) as u64;
            for sweep in due.saturating_sub(needed) + 1..=due {
                self.sweep(last_sweep + sweep * SWEEP_INTERVAL, listener);
            }
            self.keyspace.shrink_tables();
            self.last_sweep = Some(last_sweep + due * SWEEP_INTERVAL);
        }
        self.now = now;
    }

    fn sweep(&mut self, time: Nanos, listener: &mut impl Listener) {
        let (numbers, mut keys): (Vec<u16>, _) =
            (self.keyspace.databases.keys().copied().collect(), Vec::new());
        for number in numbers {
            loop {
                self.keyspace
                    .databases
                    .entry(number)
                    .or_default()
                    .sweep_order
                    .pass(KEYS_PER_SWEEP, &mut keys);
                let expired = keys.iter().filter(|&&id| self.remove_if_expired(id, time, listener)).count();
                if expired * 10 <= keys.len() {
                    break;
                }
            }
        }
    }

    fn remove_if_expired(&mut self, id: Id, time: Nanos, listener: &mut impl Listener) -> bool {
        let expiry = self.keyspace.ledger.expiry(id);
        let has_expired = self.keyspace.ledger.is_resident(id) && expiry <= time;
        if has_expired {
            self.keyspace.remove(id);
            listener.removed(id, Removal::Expired(expiry));
        }
        has_expired
    }

    /// Evicts until the server is within its limit, and says whether it could.
    fn make_room(&mut self, listener: &mut impl Listener) -> bool {
        while self.used().saturating_add(self.buffered) > self.config.maxmemory {
            let judge = self.config.judge;
            let victim = if judge == Judge::Random { self.random_victim() } else { self.worst_sampled() };
            let Some((badness, victim)) = victim else { return false };
            self.keyspace.remove(victim);
            listener.evict(victim, || judge.reason(badness));
        }
        true
    }

    /// The databases take turns.
    fn random_victim(&mut self) -> Option<(u64, Id)> {
        let (databases, next) = (&self.keyspace.databases, self.last_database + 1);
        for (&number, database) in databases.range(next..).chain(databases.range(..next)) {
            let table = if self.config.is_volatile { &database.with_ttl } else { &database.all };
            if let Some(victim) = table.sample(1, &mut self.rng).next() {
                self.last_database = number;
                return Some((0, victim));
            }
        }
        None
    }

    fn worst_sampled(&mut self) -> Option<(u64, Id)> {
        let (Config { judge, is_volatile, samples, .. }, keyspace) = (self.config, &self.keyspace);
        loop {
            let mut has_candidates = false;
            for database in keyspace.databases.values() {
                let table = if is_volatile { &database.with_ttl } else { &database.all };
                for id in table.sample(samples, &mut self.rng) {
                    self.pool.offer(judge.badness(self.usages[id], keyspace.ledger.expiry(id), self.now), id);
                    has_candidates = true;
                }
            }
            let may_go =
                |id| if is_volatile { keyspace.has_ttl(id) } else { keyspace.ledger.is_resident(id) };
            // A pool full of keys that have gone can shut out a whole sample.
            let worst = self.pool.take_worst(may_go);
            if worst.is_some() || !has_candidates {
                return worst;
            }
        }
    }

    /// Serves a record, and says whether its key was resident.
    fn serve(&mut self, batch: &Batch<'_>, index: usize, listener: &mut impl Listener) -> bool {
        let (id, op, detail) = (batch.ids[index], batch.op(index), Detail(batch.detail(index)));
        let has_room = self.make_room(listener);
        self.remove_if_expired(id, self.now, listener);
        if op == Op::READ && self.was_there_before(batch, index) {
            self.store(batch, index, listener);
        }
        let was_resident = self.keyspace.ledger.is_resident(id);
        if op.is_read() {
            listener.read(batch.size(index), self.keyspace.ledger.miss_cause(id, self.now));
            if was_resident == op.is_recorded_miss() {
                let more_on_miss = i64::from(detail.has(Detail::MISS_READS_AGAIN))
                    - i64::from(detail.has(Detail::HIT_READS_AGAIN));
                self.extra_reads += if was_resident { -more_on_miss } else { more_on_miss };
            }
        }
        let is_passed = detail.kind() == ValueKind::Text && !detail.has(Detail::IS_QUIET) && op != Op::UPSERT;
        self.buffered =
            Some(batch.size(index)).filter(|&size| size > MAX_UNBUFFERED && is_passed).unwrap_or(0);
        match Action::of(op, was_resident) {
            Action::Nothing => {}
            Action::Touch => self.touch(id, !detail.has(Detail::IS_QUIET)),
            Action::Store if has_room || !op.tells_size() => self.store(batch, index, listener),
            Action::Store => self.refuse(batch, index, listener),
            Action::Delete => self.delete(id, listener),
            Action::Flush => self.flush(batch.entries[index].database(), listener),
        }
        was_resident
    }

    /// Whether a key that hit on the recorded server is one that this server too would have kept from before the log.
    fn was_there_before(&self, batch: &Batch<'_>, index: usize) -> bool {
        self.rules.server.is_warm
            && (self.config.maxmemory == u64::MAX || self.is_in_base(batch, index))
            && self.keyspace.ledger.miss_cause(batch.ids[index], self.now) == Some(MissCause::Cold)
    }

    /// Whether it is a key with no TTL, whose memory the base already counts.
    fn is_in_base(&self, batch: &Batch<'_>, index: usize) -> bool {
        self.config.is_volatile
            && batch.op(index) == Op::READ
            && batch.ttl(index) == 0
            && Facts::of(&self.rules.server).lasting_share > 0.0
    }

    fn touch(&mut self, id: Id, is_use: bool) {
        if is_use {
            self.usages[id] = self.config.judge.touched(self.usages[id], self.now, &mut self.rng);
        }
    }

    fn store(&mut self, batch: &Batch<'_>, index: usize, listener: &mut impl Listener) {
        let (id, op, ledger) = (batch.ids[index], batch.op(index), &self.keyspace.ledger);
        let old_expiry = ledger.is_resident(id).then(|| ledger.expiry(id));
        let expiry = self.rules.expiry_of(op, batch.ttl(index), self.now, old_expiry);
        let cost = if op.tells_size() {
            self.cost(batch, index, expiry != NO_EXPIRY)
        } else {
            self.keyspace.cost(id)
        };
        self.keyspace.store(id, cost, expiry, self.config.maxmemory.saturating_sub(self.used()));

        let detail = Detail(batch.detail(index));
        if old_expiry.is_none() {
            self.usages[id] = Usage::new(self.now);
        }
        self.touch(
            id,
            if old_expiry.is_some() {
                !detail.has(Detail::IS_QUIET)
            } else {
                op.is_read() && detail.has(Detail::FILL_TOUCHES | Detail::MISS_READS_AGAIN)
            },
        );
        listener.stored(old_expiry.is_none());
        self.max_used = self.max_used.max(self.used());
    }

    fn cost(&self, batch: &Batch<'_>, index: usize, has_ttl: bool) -> u64 {
        if self.is_in_base(batch, index) {
            return 0;
        }
        let (key_len, version) = (batch.entries[index].key_len(), self.keyspace.version);
        let value = Detail(batch.detail(index)).value(batch.size(index).saturating_sub(key_len), version);
        version.key_and_value(key_len, value, has_ttl, !self.config.judge.follows_use()) + self.rules.overhead
    }

    /// A write that fails leaves a resident as it was. Any other key counts as stored and evicted.
    fn refuse(&mut self, batch: &Batch<'_>, index: usize, listener: &mut impl Listener) {
        let (id, ledger) = (batch.ids[index], &mut self.keyspace.ledger);
        if !ledger.is_resident(id) {
            ledger.mark_gone(id);
            ledger.set_expiry(id, self.rules.expiry_of(batch.op(index), batch.ttl(index), self.now, None));
        }
        listener.decline(|| "the server is over maxmemory, with no key that it may evict");
    }

    fn delete(&mut self, id: Id, listener: &mut impl Listener) {
        if self.keyspace.ledger.is_resident(id) {
            self.keyspace.remove(id);
            listener.removed(id, Removal::Deleted);
        }
        self.keyspace.ledger.mark_deleted(id);
    }

    fn flush(&mut self, database: u16, listener: &mut impl Listener) {
        for id in self.keyspace.ledger.flushed_by(database) {
            self.delete(id, listener);
        }
        self.keyspace.drop_tables(database);
    }
}

impl Engine for Server {
    fn under_kv(mut self: Box<Self>, rules: KvRules) -> Box<dyn Engine> {
        let base = self.config.setup.empty_size(self.config.is_volatile, &rules.server);
        self.keyspace.version = self.config.setup.version(&rules.server);
        Box::new(Self { rules, base, max_used: base, ..*self })
    }

    fn replay(&mut self, batch: Batch<'_>, _: Unit, counts: &mut Counts) {
        self.reserve(&batch);
        serve_batch(self, &batch, counts, Self::advance, Self::prefetch, |cache, index, counts| {
            cache.serve(&batch, index, counts);
        });
        counts.kv.max_used = self.max_used;
        counts.kv.reads = counts.kv.reads.saturating_add_signed(std::mem::take(&mut self.extra_reads));
    }

    fn step(&mut self, batch: &Batch<'_>, index: usize, _: Unit, log: &mut StepLog) -> bool {
        self.reserve(&batch.slice(index..index + 1));
        log.clear();
        log.evicts_first = true;
        if let Some(time) = batch.tick_at(index) {
            self.advance(time, log);
        }
        self.serve(batch, index, log)
    }

    fn describe(&self, id: Id, _: &History) -> String {
        self.config.judge.describe(self.usages[id], self.keyspace.ledger.expiry(id), self.now)
    }

    fn hand(&self) -> Option<Id> {
        None
    }
}
