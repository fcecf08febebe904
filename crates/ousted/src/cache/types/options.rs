//! How a replay is run, as against what it replays.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::access_times::AccessTimes;
use super::amounts::Warmup;
use super::sample::Sample;
use crate::base::{Error, Result, Setting, message};
use crate::host::budget::Budget;

/// How to run a replay. Of these, only the warm-up, the sample and the resident pages change a count of misses.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ReplayOptions {
    /// The requests that fill the cache and are not counted.
    pub warmup: Option<Warmup>,
    /// How many simulations may run at once. The default is one a core. With 1, reading is not overlapped.
    pub threads: Option<NonZeroUsize>,
    /// The bytes that the replay may use, with 7 to 11 MiB counted for the program. The default is three quarters of
    /// what is available when these options are first used. A tighter `ulimit` wins.
    pub memory_limit: Option<u64>,
    /// Called after each batch of requests, from any thread.
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    /// Set it, from any thread, to stop the run after its current batch with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub cancel: Option<Arc<AtomicBool>>,
    /// Estimate from these keys alone, in less time and memory. Explaining, inspecting and converting use every key.
    pub sample: Option<Sample>,
    /// The pages that are in the frames before step 1, earliest loaded first, as in `3(w) 0 2(u) 1(uw)`. `w` marks a
    /// dirty page, and `u` a clear use bit. Only simulating and explaining a trace take this, with textbook policies.
    pub resident: Option<String>,
    /// The same pages in their order of last use, oldest first. The default is the order of loading.
    pub last_used: Option<String>,
    /// What a hit and a miss cost, which gives each result a mean access time.
    pub access_times: Option<AccessTimes>,
    /// Under the kv model, whether a lone simulation may leave out the cache that never evicts, to be quicker.
    pub skips_unbounded: bool,
    /// Whether the work needs every key, so that nothing may suggest a sample.
    pub(crate) needs_every_key: bool,
    /// Measured once for all copies, so that a run's own use does not lower it.
    pub(crate) default_memory_limit: Arc<OnceLock<u64>>,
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
    /// Whether the run has no sample and could take one, which would make it quicker.
    pub can_sample: bool,
}

/// A stage of a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Reading the input, counted in its own bytes.
    Reading,
    /// A round of simulations over stored ids, counted in requests.
    Simulating,
    /// Comparing many traces, counted in traces.
    Comparing,
}

impl ReplayOptions {
    pub(crate) fn thread_count(&self) -> usize {
        crate::host::resources::thread_count(self.threads)
    }

    pub(crate) fn budget(&self) -> Budget {
        let share = self.sample.map_or(1.0, |sample| sample.share().ratio());
        let default =
            || *self.default_memory_limit.get_or_init(|| crate::host::resources::available_memory() / 4 * 3);
        Budget::new(self.memory_limit.unwrap_or_else(default), (!self.needs_every_key).then_some(share))
    }

    pub(crate) fn with_every_key(&self) -> Self {
        Self { sample: None, needs_every_key: true, ..self.clone() }
    }

    /// Whatever can start with pages in its frames takes them out of the options before it reads the trace.
    pub(crate) fn check_starts_empty(&self) -> Result<()> {
        if self.resident.is_none() && self.last_used.is_none() {
            return Ok(());
        }
        let cure = message!("leave out ", Setting::Resident, " and ", Setting::LastUsed);
        Err(Error::usage("only simulating or explaining a trace can start with pages in the frames", cure))
    }

    pub(crate) fn report(&self, stage: Stage, done: u64, total: Option<u64>) -> Result<()> {
        if let Some(on_progress) = &self.on_progress {
            let can_sample = self.sample.is_none() && !self.needs_every_key;
            on_progress(Progress { stage, done, total, can_sample });
        }
        self.check_not_cancelled()
    }

    pub(crate) fn check_not_cancelled(&self) -> Result<()> {
        match &self.cancel {
            Some(cancel) if cancel.load(Ordering::Relaxed) => Err(Error::cancelled()),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for ReplayOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("ReplayOptions");
        fields
            .field("warmup", &self.warmup)
            .field("sample", &self.sample)
            .field("resident", &self.resident)
            .field("last_used", &self.last_used)
            .field("access_times", &self.access_times)
            .field("threads", &self.threads)
            .field("memory_limit", &self.memory_limit);
        fields.finish_non_exhaustive()
    }
}
