//! The kv model: a cache beside an application, with writes, deletes and expiry.

pub(crate) mod driver;
pub(crate) mod expiries;
pub(crate) mod ledger;
pub(crate) mod listener;
pub(crate) mod rules;
pub(crate) mod serving;
pub(crate) mod unbounded;
