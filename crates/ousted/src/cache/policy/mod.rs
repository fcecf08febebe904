//! The `Policy` trait, and the parts that policies are made of.

mod interface;
mod lists;
mod queue;
mod sketch;
mod space;

pub use interface::{History, Observer, Policy, Reason, Request};
pub(super) use interface::{Sealed, Tie};
pub(super) use lists::Lists;
pub(super) use queue::Queue;
pub(super) use sketch::Sketch;
pub(super) use space::{Bytes, Frames, Space, Weights};
