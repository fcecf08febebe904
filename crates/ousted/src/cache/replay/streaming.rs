//! Replaying a trace as it is read, with nothing stored.

use super::job::Job;
use super::outcome::Outcome;
use super::window::Window;
use crate::cache::engine::{Counts, LruCurve, LruStack};
use crate::cache::model::{Batch, ReplayOptions};
use crate::cache::trace::{BorrowedTrace, TraceSummary};
use crate::error::Result;

pub(crate) struct Streaming<'a> {
    options: &'a ReplayOptions,
    window: Window,
}

impl<'a> Streaming<'a> {
    /// `None` if the warm-up is a share, which needs the trace's length first.
    pub(crate) fn new(options: &'a ReplayOptions) -> Option<Self> {
        Some(Self { options, window: Window::new(options.warmup, None)? })
    }

    /// The job must not look ahead.
    pub(crate) fn run(self, trace: BorrowedTrace<'_>, job: &Job) -> Result<(TraceSummary, Outcome)> {
        let (mut engine, mut counts) = (job.engine(), Counts::default());
        let (summary, window) = self.stream(
            trace,
            |keys| job.memory_for(keys),
            |warmup, counted| {
                engine.replay(warmup, job.unit, &mut Counts::default());
                engine.replay(counted, job.unit, &mut counts);
            },
        )?;
        Ok((summary, job.outcome(counts, &window)))
    }

    /// LRU at every capacity in objects.
    pub(crate) fn lru_curve(self, trace: BorrowedTrace<'_>) -> Result<(TraceSummary, Window, LruCurve)> {
        let mut stack = LruStack::default();
        let (summary, window) = self.stream(
            trace,
            |keys| LruStack::memory_for(keys, true),
            |warmup, counted| stack.replay(warmup, counted),
        )?;
        Ok((summary, window, stack.finish()))
    }

    /// Gives `replay` each batch in two parts: what warms the cache, and what is counted.
    fn stream(
        mut self,
        trace: BorrowedTrace<'_>,
        memory_for: impl Fn(u64) -> u64 + Sync,
        mut replay: impl FnMut(Batch<'_>, Batch<'_>),
    ) -> Result<(TraceSummary, Window)> {
        let (mut summary, _) = trace.stream(
            self.options,
            |reading, keys| reading + memory_for(keys),
            |batch| {
                self.window.observe(batch);
                let (warmup, counted) = batch.split_at(self.window.warmup);
                replay(warmup, counted);
                Ok(())
            },
        )?;
        self.window.close(&mut summary)?;
        Ok((summary, self.window))
    }
}
