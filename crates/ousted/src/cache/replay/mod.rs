//! Replaying a trace through policies: as it streams, or from a recording of its ids.

mod capacity;
mod checks;
mod copy;
mod job;
mod look_ahead;
mod lower_bound;
mod margins;
mod outcome;
mod parts;
mod plan;
mod recording;
mod sampling;
mod streaming;
mod sweep;
mod warm;
mod window;

pub(super) use capacity::resolve;
pub(super) use checks::{check_model, check_request};
pub(super) use copy::Depends;
pub(super) use job::{Job, Series};
pub use outcome::Outcome;
pub use recording::Recording;
pub(super) use sampling::MIN_SAMPLED_OBJECTS;
pub(super) use streaming::{Caches, Streaming};
pub(super) use window::Window;
