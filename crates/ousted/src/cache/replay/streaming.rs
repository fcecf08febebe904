//! Replaying a trace as it is read, with nothing stored.

use std::ops::Range;

use super::job::Job;
use super::outcome::Outcome;
use super::window::Window;
use crate::base::{Result, Setting, message};
use crate::cache::engine::{Counts, Engine, LruCurve, LruStack};
use crate::cache::trace::{Consumer, Demand, Forgetting, Streamed, Trace, TraceSummary};
use crate::cache::types::{Batch, Extent, ReplayOptions, Unit};
use crate::collections::Id;

/// Only the planner makes one.
pub(crate) struct Streaming<'a> {
    pub(super) options: &'a ReplayOptions,
    pub(super) window: Window,
}

impl Streaming<'_> {
    /// No job may look ahead. There is one, and under the kv model its unbounded twins may follow it. If the keys
    /// outgrow the limit under the page model, those that its policy has forgotten are dropped.
    pub(crate) fn run(self, trace: Trace, jobs: &[Job]) -> Result<(TraceSummary, Vec<Outcome>)> {
        let job = &jobs[0];
        let per_frame = job.series.policy.remembered_per_frame().filter(|_| job.series.kv.is_none());
        let most_remembered =
            |extent: &Extent| per_frame.unwrap_or(0) * extent.max_residents(job.capacity, job.unit);
        let demand = Demand {
            memory_for: &|reading, extent| reading + jobs.iter().map(|it| it.memory_for(extent)).sum::<u64>(),
            forgetting: per_frame.map_or(Forgetting::None, |_| Forgetting::Unremembered(&most_remembered)),
            needs_exact_sizes: job.unit == Unit::Bytes,
            needs_names: false,
        };
        let start = || Run { caches: Caches::new(jobs), window: self.window, estimated_keys: None };
        let (Streamed { mut summary, .. }, mut run) = trace.stream(self.options, demand, start)?;
        if summary.estimated.contains(&"distinct_keys") {
            summary.note(message!(
                "the keys outgrew the memory limit, so those that had left the cache were forgotten. ",
                format!(
                    "Misses are exact, but these are estimates: {}. A higher ",
                    summary.estimated.join(", ")
                ),
                Setting::MemoryLimit,
                " makes them exact"
            ));
        }
        run.window.close(&mut summary)?;
        Ok((summary, run.caches.outcomes(&run.window)))
    }

    /// LRU at every capacity in objects. `later` says what will be needed beside the curve.
    pub(crate) fn lru_curve(
        self,
        trace: Trace,
        later: impl Fn(&Extent) -> u64 + Sync,
    ) -> Result<(TraceSummary, Window, LruCurve)> {
        let memory_for = |reading: u64, extent: &Extent| {
            (reading + LruStack::memory_for(extent)).max(LruCurve::memory_for(extent) + later(extent))
        };
        let start = || CurveRun { stack: LruStack::default(), window: self.window };
        let (Streamed { mut summary, .. }, CurveRun { stack, mut window }) =
            trace.stream(self.options, Demand::of_every_key(&memory_for).without_names(), start)?;
        window.close(&mut summary)?;
        Ok((summary, window, stack.finish()))
    }
}

/// Jobs that are replayed side by side, a batch at a time.
pub(crate) struct Caches<'a>(Vec<(&'a Job, Box<dyn Engine>, Counts)>);

impl<'a> Caches<'a> {
    pub(crate) fn new(jobs: &'a [Job]) -> Self {
        Self(jobs.iter().map(|job| (job, job.engine(), Counts::default())).collect())
    }

    /// The trace's first `warmup` requests are not counted.
    pub(crate) fn replay(&mut self, batch: Batch<'_>, warmup: u64) {
        let (warmup, counted) = batch.split_at(warmup);
        for (job, engine, counts) in &mut self.0 {
            engine.replay(warmup, job.unit, &mut Counts::default());
            engine.replay(counted, job.unit, counts);
        }
    }

    pub(crate) fn outcomes(&self, window: &Window) -> Vec<Outcome> {
        self.0.iter().map(|(job, _, counts)| job.outcome(*counts, window)).collect()
    }
}

/// The simulations under way.
struct Run<'a> {
    caches: Caches<'a>,
    window: Window,
    estimated_keys: Option<Range<u64>>,
}

impl Consumer for Run<'_> {
    fn consume(&mut self, batch: Batch<'_>) -> Result<()> {
        self.window.observe(batch);
        if let Some(keys) = self.estimated_keys.take() {
            self.window.observe_estimate(batch, keys);
        }
        self.caches.replay(batch, self.window.warmup);
        Ok(())
    }

    fn expect_keys(&mut self, keys: Range<u64>) {
        self.estimated_keys = Some(keys);
    }

    fn remembers(&self, id: Id) -> bool {
        self.caches.0[0].1.remembers(id)
    }
}

/// LRU's curve under way.
struct CurveRun {
    stack: LruStack,
    window: Window,
}

impl Consumer for CurveRun {
    fn consume(&mut self, batch: Batch<'_>) -> Result<()> {
        self.window.observe(batch);
        let (warmup, counted) = batch.split_at(self.window.warmup);
        self.stack.replay(warmup, counted);
        Ok(())
    }
}
