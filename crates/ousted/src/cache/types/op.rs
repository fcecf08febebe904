//! What a record does, and the two models that give that a meaning.

use std::fmt;
use std::str::FromStr;

use bytemuck::{Pod, Zeroable};

use crate::base::{Error, Result, one_of};

/// A record's operation. The page model asks only whether it writes, which is the lowest bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Op(u8);

impl Op {
    pub(crate) const READ: Self = Self(0);
    /// A read that found nothing in the recorded cache.
    pub(crate) const EMPTY_READ: Self = Self(2);
    pub(crate) const DELETE: Self = Self(4);
    pub(crate) const WRITE: Self = Self(1);
    /// A write, if the key is not resident.
    pub(crate) const ADD: Self = Self(3);
    /// A write, if the key is resident.
    pub(crate) const UPDATE: Self = Self(5);
    /// An update that does not tell the object's size, such as an append.
    pub(crate) const UNSIZED_UPDATE: Self = Self(7);
    /// A read that corrects its object's size. A resident takes the new weight, and keeps its expiry.
    pub(crate) const REWEIGHING_READ: Self = Self(10);

    /// An HTTP HEAD, which is neither a read nor a write. Only nginx's model heeds it.
    pub(crate) const HEAD: Self = Self(64);

    /// A read of an instruction, and a read and write in one. A format tells these only where accesses are wanted.
    pub(crate) const FETCH: Self = Self(32);
    pub(crate) const MODIFY: Self = Self(33);

    // The rest come only from servers' own logs.
    /// A read that missed in the recorded cache. It has the size and TTL of the fill that followed.
    pub(crate) const FILLED_READ: Self = Self(6);
    /// Deletes every key of its entry's database. Its own key means nothing.
    pub(crate) const FLUSH: Self = Self(8);
    /// An update if the key is resident, and otherwise a write with no TTL, as `INCR` is.
    pub(crate) const UPSERT: Self = Self(9);
    /// Gives a resident a new TTL, or with 0 none. The next five do so on a condition on its expiry.
    pub(crate) const EXPIRE: Self = Self(11);
    pub(crate) const EXPIRE_IF_NONE: Self = Self(13);
    pub(crate) const EXPIRE_IF_SET: Self = Self(15);
    pub(crate) const EXPIRE_IF_LATER: Self = Self(17);
    pub(crate) const EXPIRE_IF_SOONER: Self = Self(19);
    pub(crate) const EXPIRE_IF_SET_AND_SOONER: Self = Self(21);

    #[inline(always)]
    pub(crate) fn write_if(is_write: bool) -> Self {
        Self(is_write.into())
    }

    #[inline(always)]
    pub(crate) fn is_write(self) -> bool {
        self.0 & 1 == 1
    }

    /// Whether, under the kv model, the record's size is that of its object.
    #[inline(always)]
    pub(crate) fn tells_size(self) -> bool {
        matches!(
            self,
            Self::READ
                | Self::FILLED_READ
                | Self::REWEIGHING_READ
                | Self::WRITE
                | Self::ADD
                | Self::UPDATE
                | Self::UPSERT
        )
    }

    /// Whether it changes a resident in place, which keeps its expiry unless the record has a TTL.
    #[inline(always)]
    pub(crate) fn is_update(self) -> bool {
        self.is_write() && !matches!(self, Self::WRITE | Self::ADD)
    }

    /// Whether a TTL of 0 on it says that the key has none. On any other record it says nothing.
    #[inline(always)]
    pub(crate) fn can_clear_ttl(self) -> bool {
        matches!(self, Self::WRITE | Self::ADD | Self::FILLED_READ | Self::EXPIRE)
    }

    #[inline(always)]
    pub(crate) fn is_read(self) -> bool {
        matches!(self, Self::READ | Self::EMPTY_READ | Self::FILLED_READ | Self::REWEIGHING_READ)
    }

    /// Whether it is a read that is known to have missed in the recorded cache.
    #[inline(always)]
    pub(crate) fn is_recorded_miss(self) -> bool {
        matches!(self, Self::EMPTY_READ | Self::FILLED_READ)
    }

    #[inline(always)]
    pub(crate) fn is_delete(self) -> bool {
        matches!(self, Self::DELETE | Self::FLUSH)
    }
}

/// What a trace's records mean. It parses from `page` or `kv`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// Every record is a request, and a write dirties its page.
    #[default]
    Page,
    /// A cache beside an application, with writes, deletes and expiry. Only reads are counted.
    Kv,
    /// A language model's cache of the starts of prompts. Every record is a prompt, and its tokens hit or miss. It
    /// follows from the trace and the policies, and cannot be asked for.
    #[doc(hidden)]
    Prefix,
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        one_of("model", name, &[("page", Self::Page), ("kv", Self::Kv)])
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Page => "page",
            Self::Kv => "kv",
            Self::Prefix => "prefix",
        })
    }
}
