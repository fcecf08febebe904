//! A cache in sets, each with its own copy of a policy. A fully associative cache is one set.
//!
//! A policy keeps arrays by id, so each set numbers its own keys from 0, and counts its own requests. To the copy,
//! the set's requests are the whole trace.

mod driver;
mod yardstick;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;

use crate::cache::policy::{DynPolicy, History, Observer, Reason, Request};
use crate::cache::types::Extent;
use crate::collections::{Id, IdMap};
pub(crate) use driver::drive_sets;

// A key's state.
const NEVER_REQUESTED: u8 = 0;
const ABSENT: u8 = 1;
const RESIDENT: u8 = 2;
/// Resident, and the last that its set served, under a policy that ignores repeats. Most of a program's accesses
/// are of this kind, and need no more than a look at this byte.
const LATEST: u8 = 3;

#[derive(Clone, Copy)]
pub(crate) struct SetRules {
    pub(crate) count: u64,
    /// Whether a write that misses loads its page.
    pub(crate) allocates: bool,
    pub(crate) looks_ahead: bool,
    pub(crate) ignores_repeats: bool,
}

/// Where a key belongs: its set's place in the list, and its id there.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Place {
    set: u32,
    id: Id,
}

struct Set {
    policy: Box<dyn DynPolicy>,
    /// The trace's id for each of the set's own.
    ids: Vec<Id>,
    requests: u64,
    latest: Id,
}

pub(crate) struct Sets {
    rules: SetRules,
    build: Box<dyn Fn() -> Box<dyn DynPolicy> + Send>,
    /// Only those that some key belongs to, as there may be far more sets than keys.
    sets: Vec<Set>,
    places_of_sets: HashMap<u64, u32>,
    places: IdMap<Place>,
    states: IdMap<u8>,
    residents: u64,
}

impl Sets {
    pub(crate) fn new(rules: SetRules, build: impl Fn() -> Box<dyn DynPolicy> + Send + 'static) -> Self {
        let (sets, places_of_sets, places, states) = Default::default();
        Self { rules, build: Box::new(build), sets, places_of_sets, places, states, residents: 0 }
    }

    /// Without the policies. Conflict misses are counted if the cache's `frames` are given.
    pub(crate) fn memory_for(frames: Option<u64>, extent: &Extent) -> u64 {
        let yardstick = frames.map_or(0, |frames| extent.array(8) + 32 * frames.min(extent.keys));
        extent.array(8) + extent.array(1) + 12 * extent.keys + yardstick
    }

    /// Every id below this has a set.
    pub(crate) fn keys(&self) -> usize {
        self.places.values().len()
    }

    /// Gives the next id to the page of this number.
    pub(crate) fn add_key(&mut self, number: u64) {
        let id = self.keys() as Id;
        let index = *self.places_of_sets.entry(number % self.rules.count).or_insert_with(|| {
            self.sets.push(Set { policy: (self.build)(), ids: Vec::new(), requests: 0, latest: id });
            self.sets.len() as u32 - 1
        });
        let set = &mut self.sets[index as usize];
        self.places.reserve(id as usize + 1);
        self.states.reserve(id as usize + 1);
        self.places[id] = Place { set: index, id: set.ids.len() as Id };
        set.ids.push(id);
        set.policy.make_room(set.ids.len());
    }

    /// Whether a request for it would hit and change nothing.
    #[inline(always)]
    pub(crate) fn is_repeat(&self, id: Id) -> bool {
        self.states[id] == LATEST
    }

    /// As [`Policy::access`](crate::cache::Policy::access).
    #[inline(never)]
    pub(crate) fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
        let Self { rules, sets, places, states, residents, .. } = self;
        let (id, place) = (request.id, places[request.id]);
        let Set { policy, ids, requests, latest } = &mut sets[place.set as usize];
        states[*latest] = states[*latest].min(RESIDENT);
        (*latest, *requests) = (id, *requests + 1);
        let was_resident = states[id] >= RESIDENT;
        *residents += u64::from(!was_resident);
        states[id] = if rules.ignores_repeats { LATEST } else { RESIDENT };

        let mut hear = |victim: Option<Id>, reason: &mut dyn FnMut() -> Reason| {
            let victim = victim.map(|own| ids[own as usize]);
            states[victim.unwrap_or(id)] = ABSENT;
            *residents -= 1;
            let renamed = || {
                let mut reason = reason();
                reason.tie.iter_mut().flat_map(|tie| &mut tie.others).for_each(|it| *it = ids[*it as usize]);
                reason
            };
            match victim {
                Some(victim) => observer.evict(victim, renamed),
                None => observer.decline(renamed),
            }
        };
        if request.is_write && !was_resident && !rules.allocates {
            hear(None, &mut || "a write that misses loads nothing".into());
            policy.sit_out(&mut hear);
            return false;
        }
        // A next use is a step of the whole trace.
        let step = if rules.looks_ahead { request.step } else { *requests };
        policy.serve(Request { id: place.id, step, ..request }, &mut hear)
    }

    fn describe(&self, id: Id, history: &History) -> String {
        let place = self.places[id];
        self.sets[place.set as usize].policy.state_of(place.id, history)
    }

    /// The page under the hand of this key's set.
    fn hand(&self, id: Id) -> Option<Id> {
        let set = &self.sets[self.places[id].set as usize];
        set.policy.page_at_hand().map(|own| set.ids[own as usize])
    }
}
