//! Feeds a policy its requests and does the counting, so that no policy can miscount.

use crate::cache::model::{Batch, NEVER, Unit};
use crate::cache::policy::{History, Observer, Policy, Reason, Request, Sealed};
use crate::collections::{Id, IdMap, PREFETCH_DISTANCE};
use crate::machine::with_best_instructions;

/// What one simulation counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub(crate) misses: u64,
    pub(crate) bytes_missed: u64,
    pub(crate) write_backs: u64,
    pub(crate) not_stored: u64,
}

/// A policy behind one dynamic call a batch.
pub(crate) trait Engine: Send {
    fn looks_ahead(&self) -> bool;
    /// Adds the batch's results to `counts`.
    fn replay(&mut self, batch: Batch<'_>, unit: Unit, counts: &mut Counts);
    /// Serves the batch's request at `index` alone, for an explanation, and says whether it hit.
    fn step(&mut self, batch: &Batch<'_>, index: usize, unit: Unit, log: &mut Log) -> bool;
    fn describe(&self, id: Id, history: &History) -> String;
    fn hand(&self) -> Option<Id>;
}

pub(crate) fn drive<P: Policy + 'static>(policy: P) -> Box<dyn Engine> {
    Box::new(Driver { policy, is_dirty: None })
}

struct Driver<P> {
    policy: P,
    /// `None` until the first write.
    is_dirty: Option<IdMap<u8>>,
}

#[inline(always)]
fn request_at<P: Policy>(batch: &Batch<'_>, index: usize, unit: Unit) -> Request {
    Request {
        id: batch.ids[index],
        weight: if unit == Unit::Bytes { batch.size(index).max(1) } else { 1 },
        is_write: batch.op(index).is_write(),
        step: batch.start + index as u64 + 1,
        next_use: P::LOOKS_AHEAD.then(|| batch.next_uses[index]).filter(|&next| next != NEVER).map(u64::from),
    }
}

/// The one loop that replays. Inlined with an empty `sizes` and no `is_dirty`, it loses their branches.
#[inline(always)]
fn replay<P: Policy>(policy: &mut P, batch: Batch<'_>, unit: Unit, is_dirty: Option<&mut [u8]>) -> Counts {
    let mut counter = Counter { counts: Counts::default(), is_dirty, requested: 0 };
    for index in 0..batch.ids.len() {
        if let Some(&coming) = batch.ids.get(index + PREFETCH_DISTANCE) {
            policy.prefetch(coming);
        }
        let request = request_at::<P>(&batch, index, unit);
        counter.requested = request.id;
        if let Some(is_dirty) = &mut counter.is_dirty {
            is_dirty[request.id as usize] |= u8::from(request.is_write);
        }
        if !policy.access(request, &mut counter) {
            counter.counts.misses += 1;
            counter.counts.bytes_missed += batch.sizes.get(index).unwrap_or(&0);
        }
    }
    let same_size = if batch.sizes.is_empty() { batch.same_size } else { 0 };
    Counts { bytes_missed: counter.counts.bytes_missed + counter.counts.misses * same_size, ..counter.counts }
}

impl<P: Policy> Engine for Driver<P> {
    fn looks_ahead(&self) -> bool {
        P::LOOKS_AHEAD
    }

    fn replay(&mut self, batch: Batch<'_>, unit: Unit, counts: &mut Counts) {
        self.policy.reserve(batch.keys);
        if !batch.ops.is_empty() || self.is_dirty.is_some() {
            self.is_dirty.get_or_insert_default().reserve(batch.keys);
        }
        let (policy, is_dirty) = (&mut self.policy, self.is_dirty.as_mut().map(IdMap::values_mut));
        let added = if is_dirty.is_none() && batch.sizes.is_empty() {
            with_best_instructions(
                policy,
                #[inline(always)]
                |policy| replay(policy, batch.without_sizes_or_ops(), unit, None),
            )
        } else {
            replay(policy, batch, unit, is_dirty)
        };
        counts.misses += added.misses;
        counts.bytes_missed += added.bytes_missed;
        counts.write_backs += added.write_backs;
        counts.not_stored += added.not_stored;
    }

    fn step(&mut self, batch: &Batch<'_>, index: usize, unit: Unit, log: &mut Log) -> bool {
        self.policy.reserve(batch.keys);
        log.evicted.clear();
        log.declined = None;
        self.policy.access(request_at::<P>(batch, index, unit), log)
    }

    fn describe(&self, id: Id, history: &History) -> String {
        self.policy.describe(id, history)
    }

    fn hand(&self) -> Option<Id> {
        self.policy.hand()
    }
}

struct Counter<'a> {
    counts: Counts,
    is_dirty: Option<&'a mut [u8]>,
    requested: Id,
}

impl Sealed for Counter<'_> {}

impl Observer for Counter<'_> {
    #[inline(always)]
    fn evict<R: Into<Reason>>(&mut self, id: Id, _: impl FnOnce() -> R) {
        if let Some(is_dirty) = &mut self.is_dirty {
            self.counts.write_backs += u64::from(std::mem::take(&mut is_dirty[id as usize]));
        }
    }

    #[inline(always)]
    fn decline<R: Into<Reason>>(&mut self, _: impl FnOnce() -> R) {
        self.counts.not_stored += 1;
        if let Some(is_dirty) = &mut self.is_dirty {
            is_dirty[self.requested as usize] = 0;
        }
    }
}

/// What a policy did in one step.
#[derive(Default)]
pub(crate) struct Log {
    /// Without this, each reason is left empty.
    pub(crate) wants_reasons: bool,
    pub(crate) evicted: Vec<(Id, Reason)>,
    pub(crate) declined: Option<Reason>,
}

impl Log {
    fn reason<R: Into<Reason>>(&self, reason: impl FnOnce() -> R) -> Reason {
        if self.wants_reasons { reason().into() } else { "".into() }
    }
}

impl Sealed for Log {}

impl Observer for Log {
    fn evict<R: Into<Reason>>(&mut self, id: Id, reason: impl FnOnce() -> R) {
        self.evicted.push((id, self.reason(reason)));
    }

    fn decline<R: Into<Reason>>(&mut self, reason: impl FnOnce() -> R) {
        self.declined = Some(self.reason(reason));
    }
}
