//! How a replay is run, as against what it replays.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::amounts::{ByteSize, Warmup};
use crate::error::{Error, Result};
use crate::message::{message, setting};

/// How to run a replay. Of these, only the warm-up changes a result.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ReplayOptions {
    /// The requests that fill the cache and are not counted.
    pub warmup: Option<Warmup>,
    /// How many simulations may run at once. The default is one a core. With 1, reading is not overlapped.
    pub threads: Option<NonZeroUsize>,
    /// The bytes that the replay itself may use. The default is three quarters of what is available.
    pub memory_limit: Option<u64>,
    /// Called after each batch of requests, from any thread.
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    /// Set it, from any thread, to stop the run after its current batch with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub cancel: Option<Arc<AtomicBool>>,
}

/// How far a stage of the work has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The stage, which says what the numbers count.
    pub stage: Stage,
    /// How much is done.
    pub done: u64,
    /// How much there is, where that is known.
    pub total: Option<u64>,
}

/// A stage of a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Reading the input, counted in its own bytes.
    Reading,
    /// A round of simulations over stored ids, counted in requests.
    Simulating,
}

impl ReplayOptions {
    pub(crate) fn thread_count(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub(crate) fn memory(&self) -> u64 {
        self.memory_limit.unwrap_or_else(|| super::memory::available() / 4 * 3)
    }

    pub(crate) fn report(&self, progress: Progress) -> Result<()> {
        if let Some(on_progress) = &self.on_progress {
            on_progress(progress);
        }
        self.check_not_cancelled()
    }

    pub(crate) fn check_not_cancelled(&self) -> Result<()> {
        match &self.cancel {
            Some(cancel) if cancel.load(Ordering::Relaxed) => Err(Error::cancelled()),
            _ => Ok(()),
        }
    }

    /// `is_whole` says whether all of the trace went into the figure.
    pub(crate) fn too_little_memory(&self, needed: u64, is_whole: bool) -> Error {
        let mebibytes = needed.div_ceil(1 << 20);
        let (how, limit) = (if is_whole { "about" } else { "more than" }, ByteSize(self.memory()));
        let cause = format!("this run needs {how} {mebibytes} MiB of memory, and the limit is {limit}");
        let enough = setting("memory_limit").to(format!("{mebibytes}MiB"));
        Error::limit(cause, message!("pass ", enough, " or more, or read less with ", setting("limit")))
    }
}

impl fmt::Debug for ReplayOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("ReplayOptions");
        fields
            .field("warmup", &self.warmup)
            .field("threads", &self.threads)
            .field("memory_limit", &self.memory_limit);
        fields.finish_non_exhaustive()
    }
}
