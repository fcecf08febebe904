//! One cache: a list of keys in order of use, their files, and the manager that removes them.
//!
//! Storing never evicts, so the files outgrow `max_size` until the manager wakes. A stale file keeps its room.

use std::sync::Arc;

use super::config::Config;
use super::site::Site;
use crate::cache::catalog::info::AnyPolicy;
use crate::cache::engine::{
    Counts, Engine, KvRules, Ledger, Listener, Margins, MissCause, NO_EXPIRY, Removal, StepLog,
};
use crate::cache::policy::{History, Lists};
use crate::cache::trace::web::{CacheStatus, Detail};
use crate::cache::types::{Batch, Nanos, Op, SECOND, Unit};
use crate::collections::{Id, IdMap, coming_id};

/// A file holds its key and the response's headers too, and takes whole blocks.
pub(super) const HEADER: u64 = 620;
pub(super) const BLOCK: u64 = 4096;
/// The manager sleeps at most this long, and pauses after removing so many keys.
pub(super) const MAX_SLEEP_SECONDS: u64 = 10;
pub(super) const KEYS_PER_TURN: u32 = 100;
pub(super) const PAUSE: Nanos = SECOND / 20;
/// On a warm log, the model is taken to be wrong about one in so many.
const READS_PER_ERROR: u64 = 300;
const ASSUMED_HITS_PER_ERROR: u64 = 4;

pub(super) struct Cache {
    config: Config,
    rules: KvRules,
    site: Arc<Site>,
    /// Each is tagged with the second of its last request.
    keys: Lists<1, 1, u64>,
    /// Empty if the first request stores.
    uses: IdMap<u16>,
    /// A key is resident there if it has a file, even a stale one.
    ledger: Ledger,
    used: u64,
    /// The manager trims to below this many keys, once the zone has been full.
    watermark: u64,
    /// `None` until the clock starts.
    next_wake: Option<Nanos>,
    now: Nanos,
    /// How far the clock moves with each request of this second, and how many seconds have begun.
    pace: Nanos,
    seconds_begun: usize,
    /// Whether a key has been removed, after which it hardly matters that the cache began empty.
    is_settled: bool,
    max_used: u64,
    max_keys: u64,
}

impl Cache {
    pub(super) fn new(config: Config) -> Self {
        Self {
            config,
            rules: KvRules::default(),
            site: Arc::default(),
            keys: Lists::default(),
            uses: IdMap::default(),
            ledger: Ledger::default(),
            used: 0,
            watermark: u64::MAX,
            next_wake: None,
            now: 0,
            pace: 0,
            seconds_begun: 0,
            is_settled: false,
            max_used: 0,
            max_keys: 0,
        }
    }

    fn reserve(&mut self, batch: &Batch<'_>) {
        self.keys.reserve(batch.keys);
        self.uses.reserve(if self.config.min_uses > 1 { batch.keys } else { 0 });
        self.ledger.reserve(batch);
    }

    #[inline(always)]
    fn file_size(&self, id: Id) -> u64 {
        (self.site.urls[id].body() + HEADER)
            .saturating_add(self.rules.overhead)
            .div_ceil(BLOCK)
            .saturating_mul(BLOCK)
    }

    /// A whole second's requests are spread evenly over it, from the one at `position`.
    fn tick(&mut self, time: Nanos, position: u64) {
        let end = self.site.second_ends.get(self.seconds_begun);
        self.pace = end.map_or(0, |end| SECOND / end.saturating_sub(position).max(1));
        self.seconds_begun += 1;
        self.now = time.saturating_add(self.pace / 2);
        self.next_wake.get_or_insert(time);
    }

    /// One turn of the manager, which says when the next is.
    #[inline(never)]
    fn manage(&mut self, wake: Nanos, listener: &mut impl Listener) -> Nanos {
        let (second, mut removed, mut until_inactive) = (wake / SECOND, 0, u64::MAX);
        while removed < KEYS_PER_TURN && self.keys.len(0) > 0 {
            let inactive_from = self.keys.oldest_with_tag(0).1 + self.config.inactive_seconds;
            if inactive_from > second {
                until_inactive = inactive_from - second;
                break;
            }
            if let Some(id) = self.remove_oldest() {
                self.ledger.set_expiry(id, self.ledger.expiry(id).min(wake));
                listener.removed(id, Removal::Expired(wake));
            }
            removed += 1;
        }
        while removed < KEYS_PER_TURN
            && (self.used >= self.config.max_size || self.keys.len(0) >= self.watermark)
        {
            self.evict("the least recently used, when the manager woke", listener);
            removed += 1;
        }
        if removed == KEYS_PER_TURN {
            return wake.saturating_add(PAUSE);
        }
        // In a long silence, the turns that would find nothing to do are left out.
        let idle = if removed == 0 { until_inactive.min((self.now - wake) / SECOND) } else { 0 };
        let sleep = until_inactive.min(MAX_SLEEP_SECONDS).max(idle - idle % MAX_SLEEP_SECONDS);
        wake.saturating_add(sleep * SECOND)
    }

    /// Gives the key if it had a file.
    #[inline(always)]
    fn remove_oldest(&mut self) -> Option<Id> {
        let id = self.keys.pop_oldest(0);
        self.is_settled = true;
        self.ledger.is_resident(id).then(|| {
            self.ledger.mark_gone(id);
            self.used = self.used.saturating_sub(self.file_size(id));
            id
        })
    }

    #[inline(always)]
    fn evict(&mut self, reason: &'static str, listener: &mut impl Listener) {
        if let Some(id) = self.remove_oldest() {
            listener.evict(id, || reason);
        }
    }

    /// Serves a GET or a HEAD, and says whether it hit.
    #[inline(always)]
    fn serve(&mut self, batch: &Batch<'_>, index: usize, listener: &mut impl Listener) -> bool {
        while let Some(wake) = self.next_wake.filter(|&wake| wake <= self.now && wake < Nanos::MAX) {
            self.next_wake = Some(self.manage(wake, listener));
        }
        let (id, now) = (batch.ids[index], self.now);
        self.now = now.saturating_add(self.pace);
        let expiry = self.ledger.expiry(id);
        let is_stale = self.ledger.is_resident(id) && expiry <= now;
        let miss = if is_stale { Some(MissCause::Expired) } else { self.ledger.miss_cause(id, now) };
        if batch.op(index) != Op::HEAD {
            listener.read(batch.size(index), miss);
        }
        if !self.site.urls[id].is_cached() {
            return false;
        }
        if is_stale {
            listener.removed(id, Removal::Expired(expiry));
        }
        if self.note_use(id, now, listener) && miss.is_some() {
            self.store(id, self.rules.expiry_of(Op::READ, batch.ttl(index), now, None));
            listener.stored(true);
        }
        miss.is_none()
    }

    /// Makes the key the newest, and says whether it has had enough requests to be stored.
    #[inline(always)]
    fn note_use(&mut self, id: Id, now: Nanos, listener: &mut impl Listener) -> bool {
        let is_new = self.keys.remove(id).is_none();
        if self.keys.len(0) == self.config.max_keys {
            self.watermark = self.config.max_keys - self.config.max_keys / 8;
            self.evict("the least recently used, as keys_zone was full", listener);
        }
        self.keys.push_tagged(0, id, now / SECOND);
        self.max_keys = self.max_keys.max(self.keys.len(0));
        self.config.min_uses == 1 || {
            self.uses[id] = if is_new { 1 } else { self.uses[id].saturating_add(1) };
            self.uses[id] >= self.config.min_uses
        }
    }

    /// It is valid through the whole second of its expiry.
    #[inline(always)]
    fn store(&mut self, id: Id, expiry: Nanos) {
        if !self.ledger.is_resident(id) {
            self.ledger.mark_resident(id);
            self.used = self.used.saturating_add(self.file_size(id));
            self.max_used = self.max_used.max(self.used);
        }
        self.ledger.set_expiry(id, (expiry - expiry % SECOND).saturating_add(SECOND));
    }
}

/// How far off the estimate for a warm cache may be: two standard errors at their largest, the model's own error, and a
/// share of the hits that were assumed.
fn margins(counts: &Counts) -> Margins {
    let reads = counts.kv.reads.max(1);
    let misses = reads.isqrt() + reads / READS_PER_ERROR + counts.kv.head_start() / ASSUMED_HITS_PER_ERROR;
    let bytes = (counts.kv.bytes_read / reads).saturating_mul(misses);
    Margins { misses: [misses; 2], bytes_missed: Some([bytes; 2]), is_too_small: false }
}

impl Engine for Cache {
    fn under_kv(self: Box<Self>, rules: KvRules) -> Box<dyn Engine> {
        let site =
            rules.server.own.clone().and_then(|own| own.downcast().ok()).expect("the log was surveyed");
        Box::new(Self { rules, site, ..*self })
    }

    fn replay(&mut self, batch: Batch<'_>, _: Unit, counts: &mut Counts) {
        self.reserve(&batch);
        for (time, run) in batch.runs() {
            if let Some(time) = time {
                counts.peak.get_or_insert_default().tick(time, counts.misses);
                self.tick(time, batch.start + run.start as u64);
            }
            for index in run {
                if let Some(coming) = coming_id(batch.ids, index) {
                    self.keys.prefetch(coming);
                    self.ledger.prefetch(coming);
                    self.site.urls.prefetch(coming);
                }
                let is_hit = self.serve(&batch, index, counts);
                if self.site.is_warm && batch.op(index) != Op::HEAD {
                    let is_late = self.is_settled || batch.start + index as u64 >= self.site.requests / 2;
                    let was_hit = Detail::unpack(batch.detail(index)).cache == Some(CacheStatus::Hit);
                    counts.kv.against_log[usize::from(is_late)].add(is_hit, was_hit);
                }
            }
            if self.is_settled {
                counts.kv.reads_before_full.get_or_insert(counts.kv.reads);
            }
        }
        counts.peak.get_or_insert_default();
        (counts.kv.max_used, counts.kv.max_keys) = (self.max_used, self.max_keys);
        counts.margins = self.site.is_warm.then(|| margins(counts));
    }

    fn step(&mut self, batch: &Batch<'_>, index: usize, _: Unit, log: &mut StepLog) -> bool {
        self.reserve(&batch.slice(index..index + 1));
        log.clear();
        log.evicts_first = true;
        if let Some(time) = batch.tick_at(index) {
            self.tick(time, batch.start + index as u64);
        }
        self.serve(batch, index, log)
    }

    fn is_dirty(&self, _: Id) -> bool {
        false
    }

    fn describe(&self, id: Id, _: &History) -> String {
        match self.ledger.expiry(id) {
            NO_EXPIRY => String::new(),
            expiry => expiry.saturating_sub(self.now - self.pace).div_ceil(SECOND).to_string(),
        }
    }

    fn hand(&self) -> Option<Id> {
        None
    }
}

impl AnyPolicy for Cache {
    fn into_engine(self: Box<Self>) -> Box<dyn Engine> {
        self
    }
}
