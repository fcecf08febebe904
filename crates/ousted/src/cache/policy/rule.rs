//! The small interface that most policies implement, and the one loop that makes a [`Policy`] of it.

use super::{Bytes, Frames, History, Observer, Policy, Reason, Request, Space, StartingPage, Weights};
use crate::collections::Id;

/// The easier way to write a policy. A rule keeps track of its residents and chooses the next victim. ousted
/// counts the room, in objects or in bytes, and asks for victims until the missing object fits.
///
/// ```
/// use std::collections::VecDeque;
/// use ousted::cache::{Id, PolicySpec, Reason, Request, Rule, Trace, simulate};
///
/// struct Fifo(VecDeque<Id>);
///
/// impl Rule for Fifo {
///     fn hit(&mut self, request: Request) -> bool {
///         self.0.contains(&request.id)
///     }
///     fn insert(&mut self, request: Request) {
///         self.0.push_back(request.id);
///     }
///     fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
///         (self.0.pop_front().unwrap(), || "loaded longest ago".into())
///     }
///     fn remove(&mut self, id: Id) {
///         self.0.retain(|&other| other != id);
///     }
/// }
///
/// let fifo = PolicySpec::from_rule("my-fifo", |_capacity| Fifo(VecDeque::new()));
/// let trace = Trace::from_refs("1 2 3 4 1 2 5 1 2 3 4 5", &Default::default())?;
/// let run = simulate(trace, &[fifo], &["3".parse()?], &Default::default())?;
/// assert_eq!(run.results[0].misses, 9);
/// # Ok::<(), ousted::Error>(())
/// ```
pub trait Rule: Send {
    /// As [`Policy::LOOKS_AHEAD`].
    const LOOKS_AHEAD: bool = false;

    /// Serves the request if its object is resident, and says whether it is.
    fn hit(&mut self, request: Request) -> bool;

    /// Loads an object that missed, now that there is room.
    fn insert(&mut self, request: Request);

    /// Takes out the resident that should go next. There is at least one. Only an explanation asks for
    /// the reason.
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason);

    #[doc(hidden)]
    fn preload(&mut self, pages: &[StartingPage]) {
        pages.iter().for_each(|page| self.insert(page.load));
    }

    /// Forgets a resident that was deleted or has expired.
    fn remove(&mut self, id: Id);

    #[doc(hidden)]
    fn remembers(&self, _id: Id) -> bool {
        true
    }

    /// As [`Policy::reserve`], for a rule that keeps arrays indexed by id.
    fn reserve(&mut self, _keys: usize) {}

    /// As [`Policy::prefetch`].
    fn prefetch(&self, _id: Id) {}

    /// A guess at a victim a few evictions from now, whose weight is then prefetched.
    #[doc(hidden)]
    fn coming_victim(&self) -> Option<Id> {
        None
    }

    /// As [`Policy::describe`].
    fn describe(&self, _id: Id, _history: &History) -> String {
        String::new()
    }

    /// As [`Policy::hand`].
    fn hand(&self) -> Option<Id> {
        None
    }
}

/// A rule at one capacity.
pub(crate) struct Cache<R, W> {
    rule: R,
    space: Space<W>,
}

impl<R> Cache<R, Frames> {
    pub(crate) fn of_objects(capacity: u64, rule: R) -> Self {
        Self { rule, space: Space::new(capacity) }
    }
}

impl<R> Cache<R, Bytes> {
    pub(crate) fn of_bytes(capacity: u64, rule: R) -> Self {
        Self { rule, space: Space::new(capacity) }
    }
}

impl<R: Rule, W: Weights> Policy for Cache<R, W> {
    const LOOKS_AHEAD: bool = R::LOOKS_AHEAD;
    const REMOVES: bool = true;

    #[inline(always)]
    fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
        if self.rule.hit(request) {
            return true;
        }
        if self.space.declines(request, observer) {
            return false;
        }
        while self.space.lacks_room_for(request) {
            if let Some(coming) = self.rule.coming_victim() {
                self.space.prefetch(coming);
                observer.prefetch(coming);
            }
            let (victim, reason) = self.rule.victim();
            observer.evict(victim, reason);
            if W::ARE_ALL_ONE {
                // The newcomer takes the victim's frame, so the room stays as it is.
                self.rule.insert(request);
                return false;
            }
            self.space.remove(victim);
        }
        self.rule.insert(request);
        self.space.add(request);
        false
    }

    fn preload(&mut self, pages: &[StartingPage]) {
        self.reserve(StartingPage::id_bound(pages));
        self.rule.preload(pages);
        pages.iter().for_each(|page| self.space.add(page.load));
    }

    fn remove(&mut self, id: Id) {
        self.rule.remove(id);
        self.space.remove(id);
    }

    fn remembers(&self, id: Id) -> bool {
        self.rule.remembers(id)
    }

    fn reserve(&mut self, keys: usize) {
        self.rule.reserve(keys);
        self.space.reserve(keys);
    }

    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.rule.prefetch(id);
        self.space.prefetch(id);
    }

    fn describe(&self, id: Id, history: &History) -> String {
        self.rule.describe(id, history)
    }

    fn hand(&self) -> Option<Id> {
        self.rule.hand()
    }
}
