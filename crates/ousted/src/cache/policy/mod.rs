//! The `Policy` trait, and the parts that policies are made of.
//!
//! A policy's fields stay in registers through a batch only if no call is given a reference to one. That halves
//! the time of a small policy. So a function on a request's path is either inlined, or takes a value or what a
//! box holds.

mod dynamic;
mod harness;
mod interface;
pub(crate) mod parts;
mod rule;
mod space;
mod starting_page;

pub(super) use dynamic::DynPolicy;
pub use harness::{Harness, Served};
pub use interface::{History, Observer, Policy, Reason, Request};
pub(super) use interface::{Sealed, Tie};
pub(super) use parts::chains::Chains;
pub(super) use parts::circle::{Circle, Slot};
pub(super) use parts::heap::Heap;
pub(super) use parts::lists::Lists;
pub(super) use parts::pool::{Lowest, Pool};
pub(super) use parts::queue::Queue;
pub(super) use parts::shelves::Shelves;
pub(super) use parts::sketch::Sketch;
pub(super) use parts::usage::{Usage, Usages};
pub(super) use parts::weighed::WeighedLists;
pub(super) use rule::Cache;
pub use rule::Rule;
pub(super) use space::{Bytes, Frames, Space, Weights, declines};
pub(super) use starting_page::StartingPage;
