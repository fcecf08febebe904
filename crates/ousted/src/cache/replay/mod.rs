//! Replaying a trace through policies: as it streams, or from a recording of its ids.

mod recording;
mod simulate;
mod store;
mod sweep;
mod window;

pub use recording::Recording;
pub(super) use simulate::{Job, check_request, resolve};
pub use simulate::{Outcome, Period, Simulation, check_policies, simulate};
pub(super) use window::Window;
