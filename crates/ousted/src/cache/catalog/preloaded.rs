//! Running a policy whose frames were filled before the trace began.
//!
//! Policies order pages by step, and take step 0 for "not resident". So the n starting pages take steps 1 to n,
//! and the policy sees each step of the trace n later than it is. No other run pays for that.

use crate::cache::engine::{Engine, drive_preloaded};
use crate::cache::policy::{DynPolicy, History, Observer, Policy, Request, StartingPage};
use crate::collections::Id;

/// An engine for a policy that is empty, and is to start with `pages`.
pub(super) fn start_full(
    mut policy: Box<dyn DynPolicy>,
    looks_ahead: bool,
    pages: &[StartingPage],
) -> Box<dyn Engine> {
    policy.fill(pages);
    let shift = pages.len() as u64;
    if looks_ahead {
        drive_preloaded(Shifted::<true> { policy, shift }, pages)
    } else {
        drive_preloaded(Shifted::<false> { policy, shift }, pages)
    }
}

struct Shifted<const LOOKS_AHEAD: bool> {
    policy: Box<dyn DynPolicy>,
    shift: u64,
}

impl<const LOOKS_AHEAD: bool> Policy for Shifted<LOOKS_AHEAD> {
    const LOOKS_AHEAD: bool = LOOKS_AHEAD;

    fn access(&mut self, mut request: Request, observer: &mut impl Observer) -> bool {
        request.step += self.shift;
        request.next_use = request.next_use.map(|step| step + self.shift);
        self.policy.serve(request, &mut |victim, reason| match victim {
            Some(victim) => observer.evict(victim, reason),
            None => observer.decline(reason),
        })
    }

    fn reserve(&mut self, keys: usize) {
        self.policy.make_room(keys);
    }

    fn describe(&self, id: Id, history: &History) -> String {
        self.policy.state_of(id, history)
    }

    fn hand(&self) -> Option<Id> {
        self.policy.page_at_hand()
    }
}
