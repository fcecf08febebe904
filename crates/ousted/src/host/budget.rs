//! How the memory limit is shared out, and what to say when it is too small.

use crate::base::{Error, Setting, in_binary_units, message};
use crate::host::machine;
use crate::host::resources::{MIB, Ulimit};

/// The program's own code, its stacks, and the buffers of its input and output.
const PROGRAM_MEMORY: u64 = 7 * MIB;
/// A longer run touches more of that code, and leaves gaps in the heap. Half of the room is added for this, up to here.
const MAX_MARGIN: u64 = 4 * MIB;
/// The most that the batches between the stages of reading take in all, for each request in a batch.
pub(crate) const MAX_BUFFERS_PER_REQUEST: u64 = 640;
/// Batches are made shorter until that is at most one part in this many of the limit.
const BUFFER_PARTS: u64 = 8;
const MAX_SPARE: u64 = 1024 * MIB;
/// How many requests make a batch: enough to pay for waking a thread, and few enough to stay in cache.
pub(crate) const BATCH_LEN: usize = 1 << 15;
pub(crate) const MIN_BATCH_LEN: usize = 256;

/// The limit on one run's memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// What was asked for, or the default.
    asked: u64,
    ulimit: Option<Ulimit>,
    /// The share of the keys that the run uses. `None` if it cannot do with fewer.
    share: Option<f64>,
}

impl Budget {
    pub(crate) fn new(asked: u64, share: Option<f64>) -> Self {
        Self { asked, ulimit: Ulimit::current(), share }
    }

    /// The least limit, in whole MiB, that has so much room.
    pub(crate) fn with_room(room: u64) -> Self {
        Self {
            asked: (PROGRAM_MEMORY + room + room.div_ceil(2).min(MAX_MARGIN)).next_multiple_of(MIB),
            ulimit: None,
            share: None,
        }
    }

    pub(crate) fn limit(self) -> u64 {
        // A ulimit's usable part already leaves the program out.
        self.asked.min(self.ulimit.map_or(u64::MAX, |ulimit| ulimit.usable() + PROGRAM_MEMORY))
    }

    /// A power of two, so that a column that grows by doubling ends with nothing to spare.
    pub(crate) fn batch_len(self) -> usize {
        let most = self.limit() / BUFFER_PARTS / MAX_BUFFERS_PER_REQUEST;
        1 << most.clamp(MIN_BATCH_LEN as u64, BATCH_LEN as u64).ilog2()
    }

    /// What is left for the run, beside the program.
    pub(crate) fn room(self) -> u64 {
        let rest = self.limit().saturating_sub(PROGRAM_MEMORY);
        rest - (rest / 3).min(MAX_MARGIN)
    }

    /// Whether so much fits the room. If it is a large part, the command stops keeping freed memory for reuse.
    pub(crate) fn admits(self, needed: u64) -> bool {
        if needed > self.room() / 2 {
            machine::return_freed_memory();
        }
        needed <= self.room()
    }

    /// What threads may use to read ahead while the run needs so much. A table can double at any batch, so that is
    /// nothing once there is no room for both.
    pub(crate) fn spare(self, needed: u64) -> u64 {
        let third = self.room() / 3;
        if needed <= third && self.ulimit.is_none() { third.min(MAX_SPARE) } else { 0 }
    }

    /// Names the limit whose room would be `needed`. If only `share_read` of the trace went into that, it supposes
    /// that the rest brings new keys as fast. With `None`, the rest is of unknown length, and is left out.
    pub(crate) fn refusal(self, needed: u64, share_read: Option<f64>) -> Error {
        let enough = Self::with_room(needed).asked;
        let needs = match share_read {
            Some(1.0) => "needs about",
            Some(_) => "may need up to",
            None => "needs more than",
        };
        let cause = format!("this run {needs} {} MiB of memory, and ", enough / MIB);
        let pass = message!("pass ", Setting::MemoryLimit.to(format!("{}MiB", enough / MIB)), " or more");
        let error = match self.ulimit.filter(|ulimit| ulimit.usable() + PROGRAM_MEMORY < enough) {
            Some(ulimit) => {
                let raise = ulimit.cure(enough - PROGRAM_MEMORY);
                let cure = if self.asked < enough { message!(raise, " and ", pass) } else { raise };
                let left = in_binary_units(ulimit.usable() + PROGRAM_MEMORY);
                Error::limit(format!("{cause}{} leaves {left}", ulimit.command), cure)
            }
            None => Error::limit(format!("{cause}the limit is {}", in_binary_units(self.asked)), pass),
        };
        let error = match self.share_that_fits(needed) {
            Some(percent) => {
                error.or_else(message!("estimate with ", Setting::Sample.to(format!("{percent}%"))))
            }
            None => error,
        };
        error.or_else(message!("read less with ", Setting::Limit))
    }

    /// A round percentage, with room to spare, as a need may have been extrapolated.
    fn share_that_fits(self, needed: u64) -> Option<f64> {
        let fitting = 100.0 * self.share? * self.room() as f64 / needed as f64 / 2.0;
        [10.0, 1.0, 0.1, 0.01].into_iter().find(|&percent| percent <= fitting)
    }
}
