//! One step of an explanation.

use std::fmt;

use crate::cache::engine::MissCause;

/// One request, and the frames after it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The request's place in the trace, from 1.
    pub step: u64,
    /// The key requested.
    pub key: String,
    /// Whether the request writes.
    pub is_write: bool,
    /// Whether it hit. For a write or a delete under the kv model, whether its key was resident.
    pub is_hit: bool,
    /// The pages that went, in order.
    pub evictions: Vec<Eviction>,
    /// Why the key was not stored, if it was not.
    pub declined: Option<String>,
    /// What each frame holds.
    pub frames: Vec<Option<Resident>>,
    /// The frame that holds the key, if one does.
    pub frame: Option<usize>,
    /// The frame that the policy's hand points at.
    pub hand: Option<usize>,
    /// What the request does. Under the page model it reads or writes.
    pub operation: Operation,
    /// Whether it offered its object to the cache, to load or, under the kv model, to store again.
    pub is_stored: bool,
    /// Why it missed, for a read under the kv model or a cache with `ways`.
    pub miss_cause: Option<MissCause>,
    /// The objects that expired, were deleted or changed size, before anything was evicted.
    pub removals: Vec<Eviction>,
    /// Under the kv model, the time since the trace began, if it has times.
    pub seconds: Option<f64>,
    /// With `ways`, the page's number modulo the number of sets.
    pub set: Option<u64>,
    /// With `ways`, the page's number over the number of sets.
    pub tag: Option<u64>,
    /// On a trace of a program's addresses, the first that the request touches in its page.
    pub address: Option<u64>,
    /// That address's place in the page.
    pub offset: Option<u64>,
    /// For `working-set`, how many pages are resident after the request.
    pub resident: Option<u64>,
    pub(crate) naming: Naming,
}

/// How people name a page.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Naming {
    /// The number of sets, if a page goes by its tag.
    pub(crate) tags_among: Option<u64>,
    pub(crate) is_hexadecimal: bool,
    /// The word before each key in an eviction's sentence, which keeps a key from being taken for a count.
    pub(crate) noun: &'static str,
}

impl Naming {
    fn number(self, number: u64) -> String {
        if self.is_hexadecimal { format!("{number:#x}") } else { number.to_string() }
    }

    pub(crate) fn label(self, key: &str) -> String {
        self.tags_among
            .zip(key.parse::<u64>().ok())
            .map_or(key.into(), |(sets, page)| self.number(page / sets))
    }
}

impl Step {
    /// What a frame that holds this key shows: the key, or for an address in a cache with `ways`, its tag.
    pub fn label(&self, key: &str) -> String {
        self.naming.label(key)
    }

    /// The address, in the base that the trace has it in.
    pub fn written_address(&self) -> Option<String> {
        self.address.map(|address| self.naming.number(address))
    }

    /// A sentence for each page that went, or was turned away.
    pub fn reasons(&self) -> impl Iterator<Item = String> {
        let removals = self.removals.iter().map(|gone| format!("{} is removed: {}", gone.key, gone.reason));
        let evictions = self.evictions.iter().map(|victim| {
            let written_back = if victim.was_dirty { " (written back)" } else { "" };
            let (noun, key, gone) = (self.naming.noun, self.label(&self.key), self.label(&victim.key));
            let place = self.set.map_or(String::new(), |set| format!("in set {set}, "));
            // A working set drops pages whatever is requested.
            let event = if self.resident.is_some() {
                format!("{noun} {gone} leaves")
            } else {
                format!("{noun} {key} evicts {noun} {gone}")
            };
            format!("{place}{event}{written_back}: {}", victim.reason)
        });
        let requested = || self.written_address().unwrap_or_else(|| self.key.clone());
        let declined =
            self.declined.iter().map(move |reason| format!("{} is not stored: {reason}", requested()));
        removals.chain(evictions).chain(declined)
    }
}

/// What a request does. It displays as one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// Asks for the object.
    Read,
    /// Stores it.
    Write,
    /// Stores it if its key is not resident. An application's fill after a miss is one.
    Add,
    /// Stores it if its key is resident.
    Update,
    /// Removes it.
    Delete,
    /// Removes every key of a Redis database, or of them all. Its key is `*`.
    Flush,
    /// An HTTP HEAD, which is not counted, but is a request to nginx.
    Head,
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Add => "add",
            Self::Update => "update",
            Self::Delete => "delete",
            Self::Flush => "flush",
            Self::Head => "head",
        })
    }
}

/// A page that went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Eviction {
    /// Its key.
    pub key: String,
    /// Why it was chosen, with any tie that was broken.
    pub reason: String,
    /// Whether it was dirty, and so written back.
    pub was_dirty: bool,
}

/// A page in a frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resident {
    /// Its key.
    pub key: String,
    /// The state that decides its fate, in a few characters.
    pub state: String,
}
