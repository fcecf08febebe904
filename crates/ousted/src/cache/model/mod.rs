//! The words that every other part speaks: requests in batches, amounts, and how to run a replay.

mod amounts;
mod batch;
mod contest;
mod memory;
mod options;

pub use amounts::{ByteSize, Capacity, Share, Unit, Warmup};
pub(super) use batch::{BATCH_LEN, Batch, NEVER};
pub(super) use contest::PROBLEM;
pub use options::{Progress, ReplayOptions, Stage};
