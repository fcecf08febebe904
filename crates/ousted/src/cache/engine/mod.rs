//! What runs a policy and counts: a driver for each model, and the engines that serve many capacities in one pass.

mod counts;
mod driver;
mod expiries;
mod frames;
mod interface;
mod kv;
mod ledger;
mod listener;
mod log;
mod lru_stack;
mod rules;
mod unbounded;

pub(super) use counts::Counts;
pub(super) use driver::drive;
pub(super) use frames::FrameTable;
pub(super) use interface::Engine;
pub(super) use ledger::{Ledger, NO_EXPIRY};
pub(super) use listener::Listener;
pub use log::MissCause;
pub(super) use log::{Log, Removal};
pub(super) use lru_stack::{LruCurve, LruStack};
pub(super) use rules::{Action, KvRules};
pub(super) use unbounded::Unbounded;
