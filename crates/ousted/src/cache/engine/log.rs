//! What happened in one step, for an explanation.

use std::fmt;

use crate::cache::policy::{Observer, Reason, Sealed};
use crate::cache::types::Nanos;
use crate::collections::Id;

#[derive(Default)]
pub(crate) struct StepLog {
    /// Without this, each reason is left empty.
    pub(crate) wants_reasons: bool,
    pub(crate) evicted: Vec<(Id, Reason)>,
    pub(crate) declined: Option<Reason>,
    /// Those of the evicted that were dirty.
    pub(crate) written_back: Vec<Id>,
    /// Whether the policy was given the requested object to load.
    pub(crate) is_offered: bool,
    pub(crate) miss_cause: Option<MissCause>,
    // The rest are set only under the kv model.
    /// These left before anything was evicted.
    pub(crate) removed: Vec<(Id, Removal)>,
    /// Whether the evictions came before the record was served, as in Redis, and not to make room for it.
    pub(crate) evicts_first: bool,
    /// Whether the record stored its object, be it new or resident.
    pub(crate) is_stored: bool,
}

/// Why an object left without being evicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Removal {
    Expired(Nanos),
    Deleted,
    Resized,
}

/// Why a read missed under the kv model, or in a cache with sets. It displays as one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MissCause {
    /// The key was never stored.
    Cold,
    /// The expiry of its last storing has passed.
    Expired,
    /// It was deleted since it was last stored.
    Deleted,
    /// It was evicted, or was too heavy to keep. Only these misses can more memory cure.
    Evicted,
    /// With sets: a fully associative LRU cache of the same capacity would have hit.
    Conflict,
    /// With sets: that cache would have missed too.
    Capacity,
}

impl fmt::Display for MissCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cold => "cold",
            Self::Expired => "expired",
            Self::Deleted => "deleted",
            Self::Evicted => "evicted",
            Self::Conflict => "conflict",
            Self::Capacity => "capacity",
        })
    }
}

impl StepLog {
    /// Forgets the step before.
    pub(crate) fn clear(&mut self) {
        *self = Self { wants_reasons: self.wants_reasons, ..Self::default() };
    }

    fn reason<R: Into<Reason>>(&self, reason: impl FnOnce() -> R) -> Reason {
        if self.wants_reasons { reason().into() } else { "".into() }
    }
}

impl Sealed for StepLog {}

impl Observer for StepLog {
    fn evict<R: Into<Reason>>(&mut self, id: Id, reason: impl FnOnce() -> R) {
        self.evicted.push((id, self.reason(reason)));
    }

    fn decline<R: Into<Reason>>(&mut self, reason: impl FnOnce() -> R) {
        self.declined = Some(self.reason(reason));
    }
}
