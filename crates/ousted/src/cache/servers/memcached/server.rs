//! A memcached server under `-m`: who gets a page, who is evicted, and the work that is done in the background.

use super::Facts;
use super::classes::{ITEM_OVERHEAD, PAGE, Sizing, place};
use super::deletes::HiddenDeletes;
use super::mover::{Move, Mover, Reading, WINDOW};
use super::slabs::{Queue, Slabs};
use crate::cache::engine::kv::expiries::Expiries;
use crate::cache::engine::{
    Action, Counts, Engine, KvRules, Ledger, Listener, NO_EXPIRY, Removal, StepLog, serve_batch,
};
use crate::cache::policy::History;
use crate::cache::types::{Batch, Nanos, Owned, Requests, SECOND, Unit};
use crate::collections::Id;

/// The crawler frees every expired item this often. The real one does so less often where it would find few.
const CRAWL_SECONDS: u64 = 10;
/// Only so much of a silence is played out. It holds a crawl, and a window for the mover to see its effect.
const MAX_IDLE_SECONDS: u64 = CRAWL_SECONDS + 2 * WINDOW as u64;

pub(super) struct Server {
    limit: u64,
    /// `None` if the log shows its deletes.
    hidden_deletes: Option<HiddenDeletes>,
    rules: KvRules,
    max_item: u64,
    chunks: Vec<u64>,
    slabs: Slabs,
    /// The pages that it has ever taken, and those of them that classes have given up.
    pages: u64,
    spare_pages: u64,
    mover: Mover,
    has_fixed_pages: bool,
    ledger: Ledger,
    expiries: Expiries,
    now: Nanos,
    /// `None` until the clock starts.
    first_second: Option<u64>,
}

impl Server {
    pub(super) fn new(limit: u64, rules: KvRules) -> Self {
        let facts = rules.server.own::<Facts>();
        let sizing = facts.map_or_else(Sizing::default, |facts| facts.sizing);
        let chunks = sizing.chunks();
        Self {
            limit,
            hidden_deletes: facts.filter(|it| !it.shows_deletes).map(|_| HiddenDeletes::new(chunks.clone())),
            rules,
            max_item: sizing.max_item,
            slabs: Slabs::new(&chunks),
            chunks,
            pages: 0,
            spare_pages: 0,
            mover: Mover::default(),
            has_fixed_pages: false,
            ledger: Ledger::default(),
            expiries: Expiries::default(),
            now: 0,
            first_second: None,
        }
    }

    /// Each class has these pages from the start, and keeps them through its past.
    pub(super) fn with_fixed_pages(pages: &[u64], rules: KvRules) -> Self {
        let mut server = Self { has_fixed_pages: true, ..Self::new(0, rules) };
        server.slabs.set_pages(pages);
        server
    }

    /// Serves requests that were made up. They say nothing of what the real server held.
    pub(super) fn live_through(&mut self, past: &Requests<Owned>) -> Counts {
        let (hidden_deletes, mut counts) = (self.hidden_deletes.take(), Counts::default());
        self.serve_all(past.borrowed(), &mut counts, |_, _| {});
        (self.hidden_deletes, self.has_fixed_pages) = (hidden_deletes, false);
        counts
    }

    /// Tells `served` each record's index, and whether its key was resident.
    pub(super) fn serve_all(
        &mut self,
        batch: Batch<'_>,
        counts: &mut Counts,
        mut served: impl FnMut(usize, bool),
    ) {
        self.reserve(&batch);
        serve_batch(self, &batch, counts, Self::advance, Self::prefetch, |cache, index, counts| {
            served(index, cache.serve(&batch, index, counts));
        });
        counts.kv.max_used = self.pages * PAGE;
    }

    fn reserve(&mut self, batch: &Batch<'_>) {
        self.ledger.reserve(batch);
        self.slabs.reserve(batch.keys);
        self.hidden_deletes.iter_mut().for_each(|it| it.reserve(batch.keys));
    }

    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.ledger.prefetch(id);
        self.slabs.prefetch(id);
        self.hidden_deletes.iter().for_each(|it| it.prefetch(id));
    }

    #[inline(always)]
    fn advance(&mut self, now: Nanos, listener: &mut impl Listener) {
        let first = *self.first_second.get_or_insert(now / SECOND);
        let last = now / SECOND - first;
        for second in (self.slabs.second + 1).max(last.saturating_sub(MAX_IDLE_SECONDS))..last + 1 {
            (self.slabs.second, self.now) = (second, (first + second) * SECOND);
            self.work_in_background(listener);
        }
        self.now = now;
    }

    #[inline(never)]
    fn work_in_background(&mut self, listener: &mut impl Listener) {
        if self.slabs.second.is_multiple_of(CRAWL_SECONDS) {
            let mut due = Vec::new();
            self.expiries.take_due(self.now, &self.ledger, &mut due);
            due.into_iter().for_each(|id| _ = self.remove_if_expired(id, listener));
        }
        let classes = 0..self.chunks.len();
        let read = |class| {
            if self.slabs.pages(class) == 0 {
                return Reading::default();
            }
            self.tend_tails(class, listener);
            self.slabs.read(class)
        };
        let readings: Vec<Reading> = classes.map(read).collect();
        let Some(Move { from, to }) = self.mover.decide(&readings).filter(|_| !self.has_fixed_pages) else {
            return;
        };
        self.slabs.take_page(from);
        while let Some(id) = self.slabs.next_displaced(from) {
            if !self.remove_if_expired(id, listener) {
                self.remove(id);
                listener.evict(id, || "its page goes to a class whose items are evicted younger");
            }
        }
        match to {
            Some(class) => self.slabs.give_page(class),
            None => self.spare_pages += 1,
        }
    }

    #[inline(always)]
    fn tend_tails(&mut self, class: usize, listener: &mut impl Listener) {
        for queue in [Queue::Cold, Queue::Hot, Queue::Warm] {
            while let Some(id) = self.slabs.tail(class, queue)
                && (self.remove_if_expired(id, listener)
                    || queue != Queue::Cold && self.slabs.move_tail(id, class, queue))
            {}
        }
    }

    fn remove(&mut self, id: Id) {
        self.slabs.remove(id);
        self.ledger.mark_gone(id);
    }

    /// The item must be resident.
    #[inline(always)]
    fn remove_if_expired(&mut self, id: Id, listener: &mut impl Listener) -> bool {
        let expiry = self.ledger.expiry(id);
        if expiry <= self.now {
            self.remove(id);
            listener.removed(id, Removal::Expired(expiry));
        }
        expiry <= self.now
    }

    /// Says whether it could. A class always gets its first page, even past the limit.
    #[inline(always)]
    fn make_room(&mut self, class: usize, bytes: u64, listener: &mut impl Listener) -> bool {
        while !self.slabs.has_room(class, bytes) {
            if self.spare_pages > 0 {
                self.spare_pages -= 1;
                self.slabs.give_page(class);
            } else if self.pages < self.limit / PAGE || self.slabs.pages(class) == 0 {
                self.pages += 1;
                self.slabs.give_page(class);
            } else {
                let Some(victim) = self.slabs.victim(class) else { return false };
                if !self.remove_if_expired(victim, listener) {
                    self.remove(victim);
                    self.slabs.count_eviction(class);
                    listener
                        .evict(victim, || format!("it is the tail of class {}, which is full", class + 1));
                }
            }
        }
        true
    }

    /// Serves a record, and says whether its key was resident.
    #[inline(always)]
    fn serve(&mut self, batch: &Batch<'_>, index: usize, listener: &mut impl Listener) -> bool {
        let (id, op) = (batch.ids[index], batch.op(index));
        let elapsed = self.now - self.first_second.unwrap_or(0) * SECOND;
        if self.hidden_deletes.as_mut().is_some_and(|it| it.follow(batch, index, elapsed)) {
            self.delete(id, listener);
        }
        let was_resident = self.ledger.is_resident(id) && !self.remove_if_expired(id, listener);
        if op.is_read() {
            listener.read(batch.size(index), self.ledger.miss_cause(id, self.now));
        }
        match Action::of(op, was_resident) {
            Action::Nothing => {}
            Action::Touch => self.slabs.hit(id),
            Action::Store => self.store(batch, index, listener),
            Action::Delete => self.delete(id, listener),
            Action::Flush => {
                for id in self.ledger.flushed_by(batch.entries[index].database()) {
                    self.delete(id, listener);
                }
            }
        }
        was_resident
    }

    /// A store makes a new item, which has had no hits.
    #[inline(always)]
    fn store(&mut self, batch: &Batch<'_>, index: usize, listener: &mut impl Listener) {
        let (id, op) = (batch.ids[index], batch.op(index));
        let old_expiry = self.ledger.is_resident(id).then(|| self.ledger.expiry(id));
        let item_bytes = ITEM_OVERHEAD + batch.size(index) + self.rules.overhead;
        let (class, bytes) = match old_expiry {
            Some(_) if !op.tells_size() => (self.slabs.place_of(id).0, self.slabs.bytes_of(id)),
            _ => place(&self.chunks, item_bytes),
        };
        if old_expiry.is_some() {
            self.remove(id);
        }
        // The server's clock has whole seconds.
        let expiry = self.rules.expiry_of(op, batch.ttl(index), self.now, old_expiry);
        self.ledger.set_expiry(id, if expiry == NO_EXPIRY { expiry } else { expiry - expiry % SECOND });
        listener.stored(old_expiry.is_none());
        if item_bytes > self.max_item || !self.make_room(class, bytes, listener) {
            self.ledger.mark_gone(id);
            return listener.decline(|| "it is larger than memcached can store");
        }
        self.slabs.insert(id, class, bytes);
        self.ledger.mark_resident(id);
        self.expiries.schedule(id, &mut self.ledger, self.slabs.items);
        self.tend_tails(class, listener);
    }

    fn delete(&mut self, id: Id, listener: &mut impl Listener) {
        if self.ledger.is_resident(id) {
            self.remove(id);
            listener.removed(id, Removal::Deleted);
        }
        self.ledger.mark_deleted(id);
    }
}

impl Engine for Server {
    fn under_kv(self: Box<Self>, rules: KvRules) -> Box<dyn Engine> {
        let past = rules.server.own::<Facts>().and_then(|facts| facts.past.clone());
        let mut server = Box::new(Self::new(self.limit, rules));
        if let Some(past) = past {
            server.live_through(&past);
        }
        server
    }

    fn replay(&mut self, batch: Batch<'_>, _: Unit, counts: &mut Counts) {
        self.serve_all(batch, counts, |_, _| {});
    }

    fn step(&mut self, batch: &Batch<'_>, index: usize, _: Unit, log: &mut StepLog) -> bool {
        self.reserve(&batch.slice(index..index + 1));
        log.clear();
        if let Some(time) = batch.tick_at(index) {
            self.advance(time, log);
        }
        self.serve(batch, index, log)
    }

    fn is_dirty(&self, _: Id) -> bool {
        false
    }

    fn describe(&self, id: Id, _: &History) -> String {
        self.slabs.describe(id)
    }

    fn hand(&self) -> Option<Id> {
        None
    }
}
