//! Building a policy at a capacity, and the memory that it then takes.

use std::sync::Arc;

use super::{PolicySpec, Spec};
use crate::cache::catalog::admission::Filtered;
use crate::cache::catalog::counters::Bounds;
use crate::cache::catalog::info::{AnyPolicy, Memory};
use crate::cache::catalog::preloaded::start_full;
use crate::cache::engine::{Engine, Hosted, ReplayReads, drive_sets};
use crate::cache::policy::StartingPage;
use crate::cache::types::{Extent, Unit};

impl PolicySpec {
    /// It must have one.
    pub(crate) fn counter(&self, bounds: Bounds) -> ReplayReads {
        let Spec::BuiltIn(info, settings) = &*self.0 else { unreachable!("a custom policy has no counter") };
        info.abilities.counter.expect("it has a counter")(bounds, settings)
    }

    /// A cache that holds these pages before step 1. It must be able to, and have a frame for each.
    pub(crate) fn build_preloaded(&self, frames: u64, pages: &[StartingPage]) -> Box<dyn Engine> {
        let policy = self.build_unfiltered(frames, Unit::Objects).into_dyn().expect("the policy can preload");
        start_full(policy, self.looks_ahead(), pages)
    }

    /// The unit must have passed `check_serves`.
    pub(crate) fn build(&self, capacity: u64, unit: Unit) -> Box<dyn Engine> {
        if self.needs_sets() {
            return drive_sets(self.sets(capacity, unit), self.ways().map(|_| capacity));
        }
        let engine = self.build_policy(capacity, unit).into_engine();
        match &*self.0 {
            Spec::Custom { enter: Some(enter), .. } => Box::new(Hosted { engine, enter: Arc::clone(enter) }),
            _ => engine,
        }
    }

    pub(in crate::cache::catalog) fn build_policy(&self, capacity: u64, unit: Unit) -> Box<dyn AnyPolicy> {
        let policy = self.build_unfiltered(capacity, unit);
        let Some(filter) = self.filter() else { return policy };
        Box::new(Filtered::new(filter, policy.into_dyn().expect("it takes admission")))
    }

    fn build_unfiltered(&self, capacity: u64, unit: Unit) -> Box<dyn AnyPolicy> {
        match (&*self.0, unit) {
            (Spec::Custom { build, .. }, _) => build(capacity),
            (Spec::BuiltIn(info, settings), Unit::Objects | Unit::Tokens) => {
                (info.in_objects)(capacity, settings)
            }
            (Spec::BuiltIn(info, settings), Unit::Bytes) => {
                info.in_bytes.expect("the unit was checked")(capacity, settings)
            }
        }
    }

    /// The most memory that one simulation should take. A custom policy's is a guess.
    pub(crate) fn memory_for(&self, residents: u64, unit: Unit, extent: &Extent) -> u64 {
        let Memory { per_key, per_frame } = match &*self.0 {
            Spec::BuiltIn(info, settings) => (info.memory)(settings),
            Spec::Custom { .. } => Memory { per_key: 16, per_frame: 32 },
        };
        let per_frame =
            self.abilities().per_frame_in_bytes.filter(|_| unit == Unit::Bytes).unwrap_or(per_frame);
        // More than a word for each key is usually two arrays, each with a huge page to fill.
        let first_array = per_key.min(8);
        let filter = extent.array_if(self.has_admission_filter(), 1);
        let arrays = extent.array(first_array) + extent.array(per_key - first_array) + filter;
        arrays + per_frame * residents + self.abilities().table_memory
    }

    /// In how many arrays it keeps each key's weight, with a capacity in bytes.
    pub(crate) fn weight_arrays(&self) -> u64 {
        self.abilities().weight_arrays
    }

    /// The bytes that it takes for each resident, on top, once objects are deleted or expire.
    pub(crate) fn removal_memory(&self) -> u64 {
        self.abilities().removal_memory
    }

    /// The most keys that it remembers for each frame, as residents or ghosts. `None` unless it implements
    /// [`Policy::remembers`] and no decision depends on an id's value, so that the other keys can be forgotten.
    pub(crate) fn remembered_per_frame(&self) -> Option<u64> {
        let Spec::BuiltIn(info, settings) = &*self.0 else { return None };
        (info.abilities.remembered_per_frame)(settings).filter(|_| self.is_bare())
    }
}
