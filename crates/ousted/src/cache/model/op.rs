//! What a record does, and the two models that give that a meaning.

use std::fmt;
use std::str::FromStr;

use bytemuck::{Pod, Zeroable};

use crate::error::{Error, Result};
use crate::words::unknown;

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
        !matches!(self, Self::EMPTY_READ | Self::DELETE | Self::UNSIZED_UPDATE)
    }

    #[inline(always)]
    pub(crate) fn is_update(self) -> bool {
        matches!(self, Self::UPDATE | Self::UNSIZED_UPDATE)
    }

    #[inline(always)]
    pub(crate) fn is_read(self) -> bool {
        matches!(self, Self::READ | Self::EMPTY_READ)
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
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "page" => Ok(Self::Page),
            "kv" => Ok(Self::Kv),
            _ => Err(unknown("model", name, ["page", "kv"])),
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Kv { "kv" } else { "page" })
    }
}
