//! What runs a policy and counts: the driver, and the engines that serve many capacities in one pass.

mod driver;
mod frames;
mod lru_stack;

pub(super) use driver::{Counts, Engine, Log, drive};
pub(super) use frames::FrameTable;
pub(super) use lru_stack::{LruCurve, LruStack};
