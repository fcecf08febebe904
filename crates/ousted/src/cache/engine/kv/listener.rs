//! Who hears what a record did under the kv model: `Counts` to count it, and `StepLog` to explain it.

use crate::cache::engine::counts::Counts;
use crate::cache::engine::log::{MissCause, Removal, StepLog};
use crate::cache::policy::{Observer, Reason, Sealed};
use crate::collections::Id;

pub(crate) trait Listener: Observer {
    fn read(&mut self, size: u64, miss: Option<MissCause>);
    fn removed(&mut self, _: Id, _: Removal) {}
    /// The record stores its object, which is loaded unless it is resident at the same weight.
    fn stored(&mut self, _is_loaded: bool) {}
}

impl Sealed for Counts {}

impl Observer for Counts {
    #[inline(always)]
    fn evict<R: Into<Reason>>(&mut self, _: Id, _: impl FnOnce() -> R) {
        self.evictions += 1;
        self.kv.reads_before_full = self.kv.reads_before_full.or(Some(self.kv.reads));
    }

    #[inline(always)]
    fn decline<R: Into<Reason>>(&mut self, _: impl FnOnce() -> R) {
        self.not_stored += 1;
    }
}

impl Listener for Counts {
    #[inline(always)]
    fn read(&mut self, size: u64, miss: Option<MissCause>) {
        self.kv.reads += 1;
        self.kv.bytes_read += size;
        if let Some(cause) = miss {
            self.misses += 1;
            self.bytes_missed += size;
            self.kv.cold_misses += u64::from(cause == MissCause::Cold);
            self.kv.expired_misses += u64::from(cause == MissCause::Expired);
            self.kv.deleted_misses += u64::from(cause == MissCause::Deleted);
        }
    }
}

impl Listener for StepLog {
    fn read(&mut self, _: u64, miss: Option<MissCause>) {
        self.miss_cause = miss;
    }

    fn removed(&mut self, id: Id, why: Removal) {
        self.removed.push((id, why));
    }

    fn stored(&mut self, is_loaded: bool) {
        (self.is_stored, self.is_offered) = (true, is_loaded);
    }
}
