//! Replacement policies: the trait that they implement, and the registry of the built-in ones.

mod arc;
mod clock;
mod enhanced_clock;
mod fifo;
mod gdsf;
mod lfu;
mod lifo;
mod lirs;
mod lru;
mod mfu;
mod mru;
mod opt;
mod random;
mod s3fifo;
mod sieve;
mod slru;
mod two_q;
mod wtinylfu;

mod info;
mod interface;
mod sketch;
mod space;
mod spec;
#[cfg(test)]
mod tests;
mod usage;

pub use info::{PolicyInfo, PolicyOption};
pub use interface::{History, Observer, Policy, Reason, Request};
pub(crate) use interface::{Sealed, Tie};
pub(crate) use lfu::Lfu;
pub(crate) use space::Frames;
pub use spec::PolicySpec;

/// What every policy's file needs.
mod prelude {
    pub(super) use super::info::{Memory, PolicyInfo, PolicyOption, Settings};
    pub(super) use super::interface::{History, Observer, Policy, Reason, Request};
    pub(super) use super::space::{Bytes, Frames, Space, Weights};
    pub(super) use crate::cache::driver::drive;
    pub(super) use crate::collections::{Id, IdMap, Lists, Queue};
}

/// Every built-in policy. Help, listings and the contract tests all walk this list.
pub fn policies() -> &'static [PolicyInfo] {
    static POLICIES: &[PolicyInfo] = &[
        fifo::INFO,
        lifo::INFO,
        lru::INFO,
        mru::INFO,
        random::INFO,
        opt::INFO,
        lfu::INFO,
        mfu::INFO,
        clock::INFO,
        enhanced_clock::INFO,
        sieve::INFO,
        arc::INFO,
        two_q::INFO,
        s3fifo::INFO,
        gdsf::INFO,
        lirs::INFO,
        slru::INFO,
        wtinylfu::INFO,
    ];
    POLICIES
}
