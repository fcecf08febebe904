//! What runs a policy and counts: a driver for each model, and the fast engines that stand in for a policy.

mod counts;
mod fast;
mod frames;
mod hosted;
mod interface;
pub(crate) mod kv;
pub(crate) mod levels;
mod log;
mod page;
mod sets;

pub(super) use counts::{Counts, KvCounts, Margins};
pub(super) use fast::FastEngine;
pub(super) use fast::counter::{Counter, ReplayReads, drive_reads};
pub(super) use fast::fifo_lanes::FifoLanes;
pub(super) use fast::lru_peaks::LruPeaks;
pub(super) use fast::lru_stack::{LruCurve, LruStack};
pub(super) use fast::opt_steps::OptSteps;
pub(super) use fast::streaks;
pub(super) use frames::FrameTable;
pub(super) use hosted::{Enter, Hosted};
pub(super) use interface::Engine;
pub(super) use kv::ledger::{Ledger, NO_EXPIRY};
pub(super) use kv::listener::Listener;
pub(super) use kv::rules::{Action, KvRules};
pub(super) use kv::serving::serve_batch;
pub(super) use kv::unbounded::Unbounded;
pub use log::MissCause;
pub(super) use log::{Removal, StepLog};
pub(super) use page::{drive, drive_preloaded};
pub(super) use sets::{SetRules, Sets, drive_sets};
