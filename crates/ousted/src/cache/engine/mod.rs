//! What runs a policy and counts: a driver for each model, and the fast engines that stand in for a policy.

mod counts;
mod driver;
mod expiries;
mod fast;
mod fifo_lanes;
mod frames;
mod hosted;
mod interface;
mod kv;
mod ledger;
mod listener;
mod log;
mod lru_stack;
mod opt_steps;
mod rules;
mod unbounded;

pub(super) use counts::{Counts, KvCounts, Margins};
pub(super) use driver::{ReplayReads, drive, drive_preloaded, drive_reads};
pub(super) use fast::FastEngine;
pub(super) use fifo_lanes::FifoLanes;
pub(super) use frames::FrameTable;
pub(super) use hosted::{Enter, Hosted};
pub(super) use interface::Engine;
pub(super) use ledger::{Ledger, NO_EXPIRY};
pub(super) use listener::Listener;
pub use log::MissCause;
pub(super) use log::{Log, Removal};
pub(super) use lru_stack::{LruCurve, LruStack};
pub(super) use opt_steps::OptSteps;
pub(super) use rules::{Action, KvRules};
pub(super) use unbounded::Unbounded;
