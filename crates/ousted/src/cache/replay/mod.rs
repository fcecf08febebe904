//! Replaying a trace through policies: as it streams, or from a recording of its ids.

mod recording;
mod simulate;
mod stack;
mod store;
mod sweep;
mod window;

use super::{Progress, ReplayOptions, Stage};
pub use recording::Recording;
pub(super) use simulate::{Job, check_request, resolve};
pub use simulate::{Outcome, Period, Simulation, check_policies, simulate};
pub(super) use stack::{LruCurve, LruStack, has_exact_curve};
pub(super) use window::Window;
