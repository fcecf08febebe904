//! Admission filters, which stand before any policy. A request that one refuses is a miss that the policy never
//! sees. A resident is never refused.
//!
//! The filter calls its policy through a trait object, so that the drivers are compiled for it once, and not
//! once for each policy.

use crate::base::Rng;
use crate::cache::catalog::prelude::*;
use crate::cache::policy::DynPolicy;

const OPTIONS: &[PolicyOption] = &[
    PolicyOption::choice(
        "admit",
        &["all", "second-hit"],
        "second-hit admits only a key that was requested before",
    )
    .quiet(),
    PolicyOption::size_or_none("admit-below", "admits only an object that weighs less than this").quiet(),
    PolicyOption::chance("admit-prob", "1", "admits an object with this chance").quiet(),
    PolicyOption::number("seed", "0", "fixes the draws of admit-prob").quiet(),
];

/// The options that every policy has if it [takes admission](PolicyInfo::takes_admission). One that has a `seed`
/// of its own uses that for both.
pub fn admission_options() -> &'static [PolicyOption] {
    OPTIONS
}

/// Keeps the filter's draws apart from those of a policy with the same seed.
pub(super) const SEED_MASK: u64 = 0x5bd1_e995_9e37_79b9;

// A key's state.
const NEVER_REQUESTED: u8 = 0;
const ABSENT: u8 = 1;
const RESIDENT: u8 = 2;

pub(super) struct Admission {
    needs_earlier_request: bool,
    weight_limit: Option<u64>,
    chance: f64,
    rng: Rng,
}

impl Admission {
    /// `None` if it would admit everything.
    pub(super) fn new(settings: &Settings) -> Option<Self> {
        let filter = Self {
            needs_earlier_request: settings.is("admit", "second-hit"),
            weight_limit: settings.size_if_given("admit-below"),
            chance: settings.chance("admit-prob"),
            rng: Rng::new(settings.number("seed") ^ SEED_MASK),
        };
        (filter.needs_earlier_request || filter.weight_limit.is_some() || filter.chance < 1.0)
            .then_some(filter)
    }

    pub(super) fn in_words(&self) -> String {
        let conditions = [
            self.needs_earlier_request.then(|| "if it was requested before".into()),
            self.weight_limit.map(|limit| format!("if it weighs less than {limit}")),
            (self.chance < 1.0).then(|| format!("with a chance of {}", self.chance)),
        ];
        format!("A page is loaded only {}.", Vec::from_iter(conditions.into_iter().flatten()).join(", and "))
    }

    #[inline(always)]
    fn refusal(&mut self, is_first_request: bool, weight: u64) -> Option<&'static str> {
        if self.needs_earlier_request && is_first_request {
            Some("not admitted, as this is its first request")
        } else if self.weight_limit.is_some_and(|limit| weight >= limit) {
            Some("not admitted, as it does not weigh less than admit-below")
        } else if self.chance < 1.0 && self.rng.fraction() >= self.chance {
            Some("not admitted, as the draw went against it")
        } else {
            None
        }
    }
}

pub(super) struct Filtered {
    filter: Admission,
    policy: Box<dyn DynPolicy>,
    states: IdMap<u8>,
}

impl Filtered {
    pub(super) fn new(filter: Admission, policy: Box<dyn DynPolicy>) -> Self {
        Self { filter, policy, states: IdMap::default() }
    }
}

impl Policy for Filtered {
    const REMOVES: bool = true;

    #[inline(always)]
    fn access(&mut self, request @ Request { id, .. }: Request, observer: &mut impl Observer) -> bool {
        let state = self.states[id];
        if state != RESIDENT
            && let Some(reason) = self.filter.refusal(state == NEVER_REQUESTED, request.weight)
        {
            self.states[id] = ABSENT;
            observer.decline(|| reason);
            return false;
        }
        self.states[id] = RESIDENT;
        self.policy.serve(request, &mut |victim, reason| {
            self.states[victim.unwrap_or(id)] = ABSENT;
            match victim {
                Some(victim) => observer.evict(victim, reason),
                None => observer.decline(reason),
            }
        })
    }

    fn pass(&mut self, observer: &mut impl Observer) {
        self.policy.sit_out(&mut |victim, reason| {
            if let Some(victim) = victim {
                self.states[victim] = ABSENT;
                observer.evict(victim, reason);
            }
        });
    }

    fn remove(&mut self, id: Id) {
        self.states[id] = ABSENT;
        self.policy.forget(id);
    }

    fn reserve(&mut self, keys: usize) {
        self.states.reserve(keys);
        self.policy.make_room(keys);
    }

    fn prefetch(&self, id: Id) {
        self.states.prefetch(id);
        self.policy.expect(id);
    }

    fn describe(&self, id: Id, history: &History) -> String {
        self.policy.state_of(id, history)
    }

    fn hand(&self) -> Option<Id> {
        self.policy.page_at_hand()
    }
}
