//! The data structures that the engines share.

mod bucket_table;
mod buckets;
mod id_map;
mod key_load;
mod keys;
mod lazy_array;
mod leaf_table;
mod names;
mod rank_set;

pub(crate) use id_map::{IdMap, coming_id};
pub(crate) use key_load::KeyLoad;
pub(crate) use keys::{Key, KeyBatch, KeyTable};
pub(crate) use lazy_array::LazyArray;
pub(crate) use names::{KeyNames, Names};
pub(crate) use rank_set::RankSet;

/// A key's number: 0 for the first distinct key of a trace, 1 for the next, and so on.
pub type Id = u32;

/// How many items ahead of its work a loop prefetches.
pub(crate) const PREFETCH_DISTANCE: usize = 48;
