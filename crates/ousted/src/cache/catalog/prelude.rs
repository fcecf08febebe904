//! What every policy's file needs.

pub(super) use super::info::{Abilities, InWords, Memory, PolicyInfo};
pub(super) use super::options::{PolicyOption, Settings};
pub(super) use crate::cache::engine::FastEngine;
pub(super) use crate::cache::policy::{
    Bytes, Cache, Frames, Heap, History, Lists, Observer, Policy, Queue, Reason, Request, Rule, Space,
    StartingPage, WeighedLists, Weights, declines,
};
pub(super) use crate::collections::{Id, IdMap};

/// Writes a policy's `reserve` and `prefetch`, given the fields that have an entry for each key.
macro_rules! per_key_arrays {
    ($($($field:ident).+),+ $(; not_prefetched: $other:ident)?) => {
        fn reserve(&mut self, keys: usize) {
            $(self.$other.reserve(keys);)?
            $(self.$($field).+.reserve(keys);)+
        }

        #[inline(always)]
        fn prefetch(&self, id: Id) {
            $(self.$($field).+.prefetch(id);)+
        }
    };
}
pub(super) use per_key_arrays;
