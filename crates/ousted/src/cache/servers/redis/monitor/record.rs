//! What a command does to one key.

use crate::cache::servers::redis::detail::ValueKind;
use crate::cache::servers::redis::memory::{Edit, Member, Type};
use crate::cache::types::{Entry, Nanos, Op};

/// The same on every platform, as it picks the members that stand for a large collection.
pub(super) fn hash(text: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text)
}

/// All that is kept of a string.
#[derive(Clone, Copy)]
pub(super) struct Text {
    pub(super) len: u64,
    pub(super) kind: ValueKind,
    /// A hash of its length and its start, for conditions on it. 0 if it is not known.
    pub(super) mark: u32,
}

#[derive(Clone)]
pub(super) enum Act {
    /// What counts in `keyspace_hits` or `keyspace_misses`. A quiet one is no use of the key.
    Read {
        is_quiet: bool,
    },
    /// With no TTL given it keeps the key's own, and with 0 it has none.
    Set(Text, Option<Nanos>),
    Increment(Text),
    /// Writes so many bytes of a string, from an offset or else from its end.
    Extend(u64, Option<u64>),
    Edit(Type, Edit),
    /// Lends its value and TTL to the `Copy` that follows.
    Source,
    Copy,
    Expire {
        op: Op,
        ttl: Nanos,
        is_quiet: bool,
    },
    Delete,
    Flush,
    /// A command that is not modelled, and may have made the key.
    Unknown,
}

/// A condition on a key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum When {
    Always,
    Absent,
    Present,
    /// Its value has this mark, or has not.
    Holds(u32),
    Lacks(u32),
    /// It is absent, and so are the keys of so many records after it.
    AllAbsent(u32),
    /// The record before it took effect, or did not.
    Likewise,
    Otherwise,
}

#[derive(Clone)]
pub(super) struct Record {
    /// The key's bytes, after its database's number if that is needed to keep it apart. Empty in a flush.
    pub(super) key: Box<[u8]>,
    pub(super) entry: Entry,
    pub(super) act: Act,
    pub(super) when: When,
}

impl Record {
    /// A read, until it is given something else to do.
    pub(super) fn new(database: u16, key: &[u8]) -> Self {
        let needs_database = database != 0 || key.first().is_none_or(|&first| first == b'[');
        let name = if needs_database {
            [format!("[{database}] ").as_bytes(), key].concat().into()
        } else {
            key.into()
        };
        let entry = Entry::new(key.len() as u64, database);
        Self { key: name, entry, act: Act::Read { is_quiet: false }, when: When::Always }
    }

    pub(super) fn doing(self, act: Act) -> Self {
        Self { act, ..self }
    }

    pub(super) fn when(self, when: When) -> Self {
        Self { when, ..self }
    }

    pub(super) fn is_read(&self) -> bool {
        matches!(self.act, Act::Read { .. })
    }

    /// The members that it adds.
    pub(super) fn members(&self) -> &[Member] {
        if let Act::Edit(_, Edit::Add { members, .. }) = &self.act { members } else { &[] }
    }

    /// Whether it gives a missing key a value of its own, as a fill does.
    pub(super) fn may_fill(&self) -> bool {
        matches!(self.act, Act::Set(_, Some(_)) | Act::Edit(_, Edit::Add { takes_new: true, .. }))
            && matches!(self.when, When::Always | When::Absent)
    }

    /// What it holds beyond its own size.
    pub(super) fn held(&self) -> usize {
        let removed = if let Act::Edit(_, Edit::Remove(members)) = &self.act { &members[..] } else { &[] };
        self.key.len() + size_of_val(self.members()) + size_of_val(removed)
    }
}
