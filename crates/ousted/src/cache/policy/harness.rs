//! Runs a policy one request at a time, for its unit tests.

use std::collections::HashMap;

use super::{Observer, Policy, Reason, Request, Sealed};
use crate::collections::Id;

/// Feeds a [`Policy`] requests and removals, one at a time, and says what it did. It is meant for tests.
///
/// # Panics
///
/// Its methods panic if the policy breaks its contract:
/// - a request hits exactly when its object is resident, and a hit is not declined;
/// - every victim is resident, as is any page said to tie with it, and the page under the hand;
/// - after each request, the residents weigh no more than the capacity.
///
/// # Example
///
/// ```
/// use ousted::cache::{Harness, Id, Observer, Policy, Request};
///
/// /// FIFO with two frames.
/// struct Fifo(Vec<Id>);
///
/// impl Policy for Fifo {
///     const REMOVES: bool = true;
///
///     fn reserve(&mut self, _keys: usize) {}
///
///     fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
///         if self.0.contains(&request.id) {
///             return true;
///         }
///         if self.0.len() == 2 {
///             observer.evict(self.0.remove(0), || "loaded longest ago");
///         }
///         self.0.push(request.id);
///         false
///     }
///
///     fn remove(&mut self, id: Id) {
///         self.0.retain(|&page| page != id);
///     }
/// }
///
/// let mut cache = Harness::new(Fifo(Vec::new()), 2);
/// assert_eq!([0, 1, 0].map(|id| cache.read(id).is_hit), [false, false, true]);
/// assert_eq!(cache.read(2).evicted, [0]);
/// cache.remove(1);
/// assert!(cache.read(3).evicted.is_empty());
/// assert_eq!(cache.policy().0, [2, 3]);
/// ```
#[derive(Debug)]
pub struct Harness<P> {
    policy: P,
    capacity: u64,
    /// What each resident weighs.
    residents: HashMap<Id, u64>,
    keys: usize,
    step: u64,
}

/// What a policy did with one request.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Served {
    /// Whether the object was resident.
    pub is_hit: bool,
    /// The objects that it evicted, in order. The requested object can be one of them.
    pub evicted: Vec<Id>,
    /// Whether the object missed and was not stored.
    pub is_declined: bool,
}

impl<P: Policy> Harness<P> {
    /// Takes an empty policy, and the capacity that it was built with.
    pub fn new(policy: P, capacity: u64) -> Self {
        Self { policy, capacity, residents: HashMap::new(), keys: 0, step: 0 }
    }

    /// Reads an object of weight 1.
    #[track_caller]
    pub fn read(&mut self, id: Id) -> Served {
        self.serve(Request::new(id))
    }

    /// Serves any request. The harness sets its `step`, counting from 1.
    #[track_caller]
    pub fn serve(&mut self, request: Request) -> Served {
        self.step += 1;
        let (id, step) = (request.id, self.step);
        self.keys = self.keys.max(id as usize + 1);
        self.policy.reserve(self.keys);
        let mut heard = Heard::default();
        let is_hit = self.policy.access(Request { step, ..request }, &mut heard);

        let was_resident = self.is_resident(id);
        assert!(was_resident || !is_hit, "step {step}: {id} hit, but is not resident");
        assert!(is_hit || !was_resident, "step {step}: {id} missed, but is resident");
        assert!(!is_hit || !heard.is_declined, "step {step}: {id} hit, but was declined");
        if !is_hit && !heard.is_declined {
            self.residents.insert(id, request.weight);
        }
        for (victim, reason) in &heard.evictions {
            let was_resident = self.residents.remove(victim).is_some();
            assert!(was_resident, "step {step}: the victim {victim} is not resident");
            for other in reason.tie.iter().flat_map(|tie| &tie.others) {
                assert!(self.is_resident(*other), "step {step}: {other} is in a tie, but is not resident");
            }
        }
        self.check_state();
        let evicted = heard.evictions.iter().map(|&(victim, _)| victim).collect();
        Served { is_hit, evicted, is_declined: heard.is_declined }
    }

    /// Deletes an object, and says whether it was resident. If it was not, the policy does not hear of it.
    #[track_caller]
    pub fn remove(&mut self, id: Id) -> bool {
        assert!(P::REMOVES, "the policy cannot remove an object, as it does not set Policy::REMOVES");
        let was_resident = self.residents.remove(&id).is_some();
        if was_resident {
            self.policy.remove(id);
            self.check_state();
        }
        was_resident
    }

    /// Whether the object is in the cache.
    pub fn is_resident(&self, id: Id) -> bool {
        self.residents.contains_key(&id)
    }

    /// The policy, so that a test can look at its state.
    pub fn policy(&self) -> &P {
        &self.policy
    }

    #[track_caller]
    fn check_state(&self) {
        let (step, capacity) = (self.step, self.capacity);
        let weight: u64 = self.residents.values().sum();
        assert!(weight <= capacity, "step {step}: the residents weigh {weight}, in a capacity of {capacity}");
        if let Some(page) = self.policy.hand() {
            assert!(self.is_resident(page), "step {step}: the hand is at {page}, which is not resident");
        }
    }
}

#[derive(Default)]
struct Heard {
    evictions: Vec<(Id, Reason)>,
    is_declined: bool,
}

impl Sealed for Heard {}

impl Observer for Heard {
    fn evict<R: Into<Reason>>(&mut self, id: Id, reason: impl FnOnce() -> R) {
        self.evictions.push((id, reason().into()));
    }

    fn decline<R: Into<Reason>>(&mut self, _: impl FnOnce() -> R) {
        self.is_declined = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Loads its first request, and then does as its fields say.
    #[derive(Clone, Copy, Default)]
    struct Scripted {
        hits: bool,
        declines: bool,
        victim: Option<Id>,
        tied: Option<Id>,
        hand: Option<Id>,
    }

    impl Policy for Scripted {
        fn reserve(&mut self, _: usize) {}

        fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
            if request.step == 1 {
                return false;
            }
            if let Some(victim) = self.victim {
                observer.evict(victim, || Reason::from("scripted").tied_with(self.tied, "chosen"));
            }
            if self.declines {
                observer.decline(|| "scripted");
            }
            self.hits
        }

        fn hand(&self) -> Option<Id> {
            self.hand
        }
    }

    #[test]
    fn each_breach_of_the_contract_is_named() {
        let idle = Scripted::default();
        for (policy, second_request, expected) in [
            (Scripted { hits: true, ..idle }, 1, "1 hit, but is not resident"),
            (idle, 0, "0 missed, but is resident"),
            (Scripted { hits: true, declines: true, ..idle }, 0, "0 hit, but was declined"),
            (Scripted { victim: Some(5), ..idle }, 1, "the victim 5 is not resident"),
            (Scripted { victim: Some(0), tied: Some(5), ..idle }, 1, "5 is in a tie, but is not resident"),
            (
                Scripted { victim: Some(0), hand: Some(0), ..idle },
                1,
                "the hand is at 0, which is not resident",
            ),
            (idle, 1, "the residents weigh 2, in a capacity of 1"),
        ] {
            let mut cache = Harness::new(policy, 1);
            cache.read(0);
            let panic = std::panic::catch_unwind(move || cache.read(second_request)).unwrap_err();
            assert_eq!(panic.downcast_ref(), Some(&format!("step 2: {expected}")));
        }
    }

    #[test]
    #[should_panic(expected = "does not set Policy::REMOVES")]
    fn removal_must_be_declared() {
        Harness::new(Scripted::default(), 1).remove(0);
    }
}
