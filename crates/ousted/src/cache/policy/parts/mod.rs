//! The data structures that policies are made of.

pub(crate) mod chains;
pub(crate) mod circle;
pub(crate) mod heap;
pub(crate) mod lists;
pub(crate) mod pool;
pub(crate) mod queue;
pub(crate) mod shelves;
pub(crate) mod sketch;
pub(crate) mod usage;
pub(crate) mod weighed;

/// How many victims ahead a policy prefetches.
const VICTIM_DISTANCE: usize = 8;
