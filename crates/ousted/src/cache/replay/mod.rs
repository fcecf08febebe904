//! Replaying a trace through policies: as it streams, or from a recording of its ids.

mod memory;
mod options;
mod recording;
mod simulate;
mod stack;
mod store;
mod sweep;
mod window;

pub use options::{Progress, ReplayOptions, Stage};
pub use recording::Recording;
pub(super) use simulate::{Job, check_request, resolve};
pub use simulate::{Outcome, Simulation, simulate};
pub(super) use stack::{LruCurve, LruStack};
pub(super) use window::Window;
