//! The `Policy` trait, and the parts that policies are made of.
//!
//! A policy's fields stay in registers through a batch only if no call is given a reference to one. That halves
//! the time of a small policy. So a function on a request's path is either inlined, or takes a value or what a
//! box holds.

mod chains;
mod circle;
mod harness;
mod heap;
mod interface;
mod lists;
mod pool;
mod queue;
mod rule;
mod sketch;
mod space;
mod starting_page;
mod usage;
mod weighed;

pub(super) use chains::Chains;
pub(super) use circle::{Circle, Slot};
pub use harness::{Harness, Served};
pub(super) use heap::Heap;
pub use interface::{History, Observer, Policy, Reason, Request};
pub(super) use interface::{Sealed, Tie};
pub(super) use lists::Lists;
pub(super) use pool::{Lowest, Pool};
pub(super) use queue::Queue;
pub(super) use rule::{Cache, Rule};
pub(super) use sketch::Sketch;
pub(super) use space::{Bytes, Frames, Space, Weights};
pub(super) use starting_page::StartingPage;
pub(super) use usage::{Usage, Usages};
pub(super) use weighed::{WeighedLists, declines};
