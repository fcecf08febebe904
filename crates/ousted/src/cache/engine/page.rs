//! The page model: feeds a policy its requests and does the counting, so that no policy can miscount.

use std::mem::ManuallyDrop;

use super::counts::Counts;
use super::interface::Engine;
use super::kv::driver::KvDriver;
use super::kv::rules::KvRules;
use super::log::StepLog;
use crate::cache::policy::{History, Observer, Policy, Reason, Request, Sealed, StartingPage};
use crate::cache::types::{Batch, NEVER, Unit};
use crate::collections::{Id, IdMap, coming_id};
use crate::host::machine::with_best_instructions;

pub(crate) fn drive<P: Policy + 'static>(policy: P) -> Box<dyn Engine> {
    Box::new(Driver::new(policy))
}

/// As `drive`, for a policy that already holds these pages.
pub(crate) fn drive_preloaded<P: Policy + 'static>(policy: P, pages: &[StartingPage]) -> Box<dyn Engine> {
    let mut is_dirty = IdMap::default();
    is_dirty.reserve(StartingPage::id_bound(pages));
    for page in pages {
        is_dirty[page.load.id] = u8::from(page.load.is_write);
    }
    Box::new(Driver { policy: Some(policy), is_dirty: Some(is_dirty) })
}

const HELD: &str = "the driver holds its policy between batches";

pub(super) struct Driver<P> {
    /// `None` only while `replay` has it.
    policy: Option<P>,
    /// 1 for each dirty page. `None` until the first write.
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

/// The one loop that replays. Inlined with no sizes and no `is_dirty`, it loses their branches.
///
/// The policy moves to a local variable, so that its fields can stay in registers. Dropping it on a panic would
/// prevent that, so it is then leaked.
#[inline(always)]
fn replay<P: Policy>(
    held: &mut Option<P>,
    batch: Batch<'_>,
    unit: Unit,
    is_dirty: Option<&mut [u8]>,
    counts: &mut Counts,
) {
    let mut policy = ManuallyDrop::new(held.take().expect(HELD));
    let (mut counter, mut misses, mut bytes_missed) = (Counter::new(is_dirty), 0, 0);
    let peak = counts.peak.get_or_insert_default();
    for (time, run) in batch.runs() {
        if let Some(time) = time {
            peak.tick(time, counts.misses + misses);
        }
        for index in run {
            if let Some(coming) = coming_id(batch.ids, index) {
                policy.prefetch(coming);
            }
            if !counter.serve(&mut *policy, request_at::<P>(&batch, index, unit)) {
                misses += 1;
                bytes_missed += batch.sizes.get(index).unwrap_or(&0);
            }
        }
    }
    *held = Some(ManuallyDrop::into_inner(policy));
    counts.add_misses(&batch, misses, bytes_missed);
    counts.evictions += counter.evictions;
    counts.write_backs += counter.write_backs;
    counts.not_stored += counter.not_stored;
}

impl<P: Policy> Driver<P> {
    pub(super) fn new(policy: P) -> Self {
        Self { policy: Some(policy), is_dirty: None }
    }

    pub(super) fn policy_mut(&mut self) -> &mut P {
        self.policy.as_mut().expect(HELD)
    }

    pub(super) fn policy(&self) -> &P {
        self.policy.as_ref().expect(HELD)
    }

    fn reserve(&mut self, batch: &Batch<'_>) {
        self.policy_mut().reserve(batch.keys);
        if !batch.ops.is_empty() || self.is_dirty.is_some() {
            self.is_dirty.get_or_insert_default().reserve(batch.keys);
        }
    }
}

impl<P: Policy + 'static> Engine for Driver<P> {
    fn under_kv(self: Box<Self>, rules: KvRules) -> Box<dyn Engine> {
        Box::new(KvDriver::new(self.policy.expect(HELD), rules))
    }

    fn replay(&mut self, batch: Batch<'_>, unit: Unit, counts: &mut Counts) {
        self.reserve(&batch);
        let (policy, is_dirty) = (&mut self.policy, self.is_dirty.as_mut().map(IdMap::values_mut));
        if is_dirty.is_none() && batch.sizes.is_empty() {
            with_best_instructions(
                policy,
                #[inline(always)]
                |policy| replay(policy, batch.without_sizes_or_ops(), unit, None, counts),
            );
        } else {
            replay(policy, batch, unit, is_dirty, counts);
        }
    }

    fn step(&mut self, batch: &Batch<'_>, index: usize, unit: Unit, log: &mut StepLog) -> bool {
        self.reserve(batch);
        log.clear();
        let request = request_at::<P>(batch, index, unit);
        let mut counter = Counter::new(self.is_dirty.as_mut().map(IdMap::values_mut));
        counter.begin(request);
        let is_hit = self.policy.as_mut().expect(HELD).access(request, log);
        for &(victim, _) in &log.evicted {
            let earlier = counter.write_backs;
            counter.evict(victim, || "");
            log.written_back.extend((counter.write_backs > earlier).then_some(victim));
        }
        if log.declined.is_some() {
            counter.decline(|| "");
        }
        log.is_offered = !is_hit;
        is_hit
    }

    fn remembers(&self, id: Id) -> bool {
        self.policy().remembers(id)
    }

    fn is_dirty(&self, id: Id) -> bool {
        self.is_dirty.as_ref().is_some_and(|is_dirty| is_dirty[id] == 1)
    }

    fn describe(&self, id: Id, history: &History) -> String {
        self.policy().describe(id, history)
    }

    fn hand(&self) -> Option<Id> {
        self.policy().hand()
    }
}

/// Follows which pages are dirty, and counts what a policy reports.
struct Counter<'a> {
    is_dirty: Option<&'a mut [u8]>,
    requested: Id,
    evictions: u64,
    write_backs: u64,
    not_stored: u64,
}

impl<'a> Counter<'a> {
    #[inline(always)]
    fn new(is_dirty: Option<&'a mut [u8]>) -> Self {
        Self { is_dirty, requested: 0, evictions: 0, write_backs: 0, not_stored: 0 }
    }

    #[inline(always)]
    fn begin(&mut self, request: Request) {
        self.requested = request.id;
        if let Some(is_dirty) = &mut self.is_dirty {
            is_dirty[request.id as usize] |= u8::from(request.is_write);
        }
    }

    #[inline(always)]
    fn serve(&mut self, policy: &mut impl Policy, request: Request) -> bool {
        self.begin(request);
        policy.access(request, self)
    }
}

impl Sealed for Counter<'_> {}

impl Observer for Counter<'_> {
    #[inline(always)]
    fn evict<R: Into<Reason>>(&mut self, id: Id, _: impl FnOnce() -> R) {
        self.evictions += 1;
        if let Some(is_dirty) = &mut self.is_dirty {
            self.write_backs += u64::from(std::mem::take(&mut is_dirty[id as usize]));
        }
    }

    #[inline(always)]
    fn decline<R: Into<Reason>>(&mut self, _: impl FnOnce() -> R) {
        self.not_stored += 1;
        if let Some(is_dirty) = &mut self.is_dirty {
            is_dirty[self.requested as usize] = 0;
        }
    }
}
