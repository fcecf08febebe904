//! What a policy is given, and what it reports.

use super::StartingPage;
use crate::collections::Id;

/// A replacement policy at one capacity. It sees ids and weights, never text, and counts nothing itself.
///
/// Run your own beside the built-in ones with [`PolicySpec::custom`](crate::cache::PolicySpec::custom),
/// and test it with a [`Harness`](super::Harness).
pub trait Policy: Send {
    /// Whether the policy reads [`Request::next_use`]. The whole trace is then stored before it runs.
    const LOOKS_AHEAD: bool = false;

    /// Whether the policy implements [`remove`](Self::remove), which the kv model needs.
    const REMOVES: bool = false;

    /// Makes room for every id below `keys`. It is called before any such id is seen, and `keys` never falls.
    fn reserve(&mut self, keys: usize);

    /// Serves one request, and returns whether it was a hit.
    ///
    /// On a miss the policy loads the page, unless it calls [`Observer::decline`]. It calls
    /// [`Observer::evict`] for each page that it drops.
    fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool;

    /// Forgets a resident object that was deleted or has expired, and frees its room. It leaves no ghost.
    fn remove(&mut self, _id: Id) {}

    /// Whether the policy knows anything of `id`, as a resident or otherwise. If not, it must treat the id as it
    /// would a new one, because a run that is short of memory may then give the id to another key.
    fn remembers(&self, _id: Id) -> bool {
        true
    }

    /// A hint that `id` is about to be requested.
    fn prefetch(&self, _id: Id) {}

    /// A few characters that show, in an explanation, the state that decides a resident page's fate.
    fn describe(&self, _id: Id, _history: &History) -> String {
        String::new()
    }

    /// The page that the policy's hand points at, if it has a hand.
    fn hand(&self) -> Option<Id> {
        None
    }

    /// A request goes by that the policy is not to serve: a write that missed and loads nothing.
    #[doc(hidden)]
    fn pass(&mut self, _observer: &mut impl Observer) {}

    /// Fills the first frames of an empty cache with these pages, which are in the order of loading. There must be
    /// a frame for each. Only a built-in policy that `can_preload` is asked.
    #[doc(hidden)]
    fn preload(&mut self, _pages: &[StartingPage]) {}
}

/// One request of a trace.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The key's id.
    pub id: Id,
    /// What the object takes of the capacity: 1 for a capacity in objects, else its size, at least 1.
    pub weight: u64,
    /// Whether the request writes.
    pub is_write: bool,
    /// The request's place in the trace, from 1.
    pub step: u64,
    /// The step of the key's next request, if there is one and the policy [looks ahead](Policy::LOOKS_AHEAD).
    pub next_use: Option<u64>,
}

impl Request {
    /// A read of weight 1 at step 1, to give to a [`Harness`](super::Harness). Set its fields for any other.
    pub fn new(id: Id) -> Self {
        Self { id, weight: 1, is_write: false, step: 1, next_use: None }
    }
}

/// What an explanation remembers of a resident page, so that a policy need not.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct History {
    /// The step that loaded the page.
    pub loaded: u64,
    /// The step that requested it last.
    pub last_use: u64,
    /// As [`Request::next_use`] at that step.
    pub next_use: Option<u64>,
    /// Whether it has been written since it was loaded.
    pub is_dirty: bool,
}

pub trait Sealed {}

/// Hears what a policy does. A reason is worked out only for an explanation, and costs nothing otherwise.
pub trait Observer: Sealed {
    /// The page leaves the cache.
    fn evict<R: Into<Reason>>(&mut self, id: Id, reason: impl FnOnce() -> R);

    /// The requested page missed and is not stored.
    fn decline<R: Into<Reason>>(&mut self, reason: impl FnOnce() -> R);

    /// A hint that `id` is about to be evicted.
    #[doc(hidden)]
    #[inline(always)]
    fn prefetch(&self, _id: Id) {}
}

/// Why a page went, in a few words. Any string converts to one.
#[derive(Clone, Debug)]
pub struct Reason {
    pub(crate) text: String,
    pub(crate) tie: Option<Tie>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tie {
    pub(crate) others: Vec<Id>,
    pub(crate) rule: &'static str,
}

impl Reason {
    /// Adds the other pages that had an equal claim to go, if any, and the rule that chose among them.
    /// The rule completes "so the one … goes", as "loaded earliest" does.
    pub fn tied_with(self, others: impl IntoIterator<Item = Id>, rule: &'static str) -> Self {
        let others: Vec<Id> = others.into_iter().collect();
        Self { tie: (!others.is_empty()).then_some(Tie { others, rule }), ..self }
    }
}

impl<T: Into<String>> From<T> for Reason {
    fn from(text: T) -> Self {
        Self { text: text.into(), tie: None }
    }
}
