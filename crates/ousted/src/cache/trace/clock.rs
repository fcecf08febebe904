//! A trace's clock: the latest time of any record so far.

use crate::cache::model::{Nanos, SECOND};
use crate::error::{Error, Result};
use crate::message::{Message, message};
use crate::words::counted;

#[derive(Default)]
pub(super) struct Clock {
    /// Whether the run fails without times.
    pub(super) is_needed: bool,
    /// Whether every move is a tick. Otherwise only the first in each second is, which is less to store.
    pub(super) is_exact: bool,
    first: Option<Nanos>,
    latest: Nanos,
    /// The earliest time that makes another tick.
    next_tick: Nanos,
    steps_back: u64,
    /// Why the times were given up, if they were.
    fault: Option<Error>,
}

impl Clock {
    pub(super) fn new(is_needed: bool) -> Self {
        Self { is_needed, ..Self::default() }
    }

    /// Takes a record's time, and says whether it makes a tick.
    #[inline(always)]
    pub(super) fn advance(&mut self, time: Nanos) -> bool {
        self.steps_back += u64::from(time < self.latest);
        self.latest = self.latest.max(time);
        let is_tick = time >= self.next_tick;
        if is_tick {
            self.first.get_or_insert(time);
            self.next_tick = if self.is_exact {
                time.saturating_add(1)
            } else {
                (time - time % SECOND).saturating_add(SECOND)
            };
        }
        is_tick
    }

    pub(super) fn stands_at(&self, time: Nanos) -> bool {
        time == self.latest
    }

    /// A time cannot be read. That is an error if the run needs times; otherwise the trace now has none.
    #[cold]
    pub(super) fn give_up(&mut self, error: Error) -> Result<()> {
        if self.is_needed {
            return Err(error);
        }
        self.fault.get_or_insert(error);
        Ok(())
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.fault.is_some()
    }

    /// The first time and the latest. Times that are all 0 are a format's way to have none.
    pub(super) fn range(&self) -> Option<(Nanos, Nanos)> {
        self.first.filter(|_| self.latest > 0 && !self.has_given_up()).map(|first| (first, self.latest))
    }

    pub(super) fn note(&self) -> Option<Message> {
        if let Some(fault) = &self.fault {
            return Some(message!("the times were ignored: ", fault.fault()));
        }
        let records = counted(self.steps_back, "record");
        (self.steps_back > 0)
            .then(|| format!("time stepped back at {records}; the clock kept the latest time so far").into())
    }
}
