//! A policy behind a trait object, for the wrappers that are compiled once and not once for each policy.

use super::{History, Observer, Policy, Reason, Request, Sealed, StartingPage};
use crate::collections::Id;

/// Hears of a victim, or with `None` that the request was declined, and of how to get the reason.
type Hear<'a> = dyn FnMut(Option<Id>, &mut dyn FnMut() -> Reason) + 'a;

/// [`Policy`] as a trait object. Its methods have other names, as every policy has both sets.
pub(crate) trait DynPolicy: Send {
    fn serve(&mut self, request: Request, hear: &mut Hear<'_>) -> bool;
    fn sit_out(&mut self, hear: &mut Hear<'_>);
    fn fill(&mut self, pages: &[StartingPage]);
    fn forget(&mut self, id: Id);
    fn make_room(&mut self, keys: usize);
    fn expect(&self, id: Id);
    fn state_of(&self, id: Id, history: &History) -> String;
    fn page_at_hand(&self) -> Option<Id>;
}

impl<P: Policy> DynPolicy for P {
    fn serve(&mut self, request: Request, hear: &mut Hear<'_>) -> bool {
        self.access(request, &mut Relay(hear))
    }

    fn sit_out(&mut self, hear: &mut Hear<'_>) {
        self.pass(&mut Relay(hear));
    }

    fn fill(&mut self, pages: &[StartingPage]) {
        self.preload(pages);
    }

    fn forget(&mut self, id: Id) {
        self.remove(id);
    }

    fn make_room(&mut self, keys: usize) {
        self.reserve(keys);
    }

    fn expect(&self, id: Id) {
        self.prefetch(id);
    }

    fn state_of(&self, id: Id, history: &History) -> String {
        self.describe(id, history)
    }

    fn page_at_hand(&self) -> Option<Id> {
        self.hand()
    }
}

struct Relay<'a, 'b>(&'a mut Hear<'b>);

impl Relay<'_, '_> {
    fn pass_on<R: Into<Reason>>(&mut self, victim: Option<Id>, reason: impl FnOnce() -> R) {
        let mut reason = Some(reason);
        (self.0)(victim, &mut || reason.take().expect("a reason is asked for once")().into());
    }
}

impl Sealed for Relay<'_, '_> {}

impl Observer for Relay<'_, '_> {
    fn evict<R: Into<Reason>>(&mut self, id: Id, reason: impl FnOnce() -> R) {
        self.pass_on(Some(id), reason);
    }

    fn decline<R: Into<Reason>>(&mut self, reason: impl FnOnce() -> R) {
        self.pass_on(None, reason);
    }
}
