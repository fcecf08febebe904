//! Estimates from simulations that start warm, for a server whose model can invent what came before the log.

use std::collections::BTreeMap;

use super::estimate::{Estimate, MIN_MARGIN, noise};
use super::ladder::{self, LAST_START, PARTS};
use super::name;
use crate::base::Result;
use crate::cache::engine::Counts;
use crate::cache::replay::job::{Job, Series};
use crate::cache::replay::recording::Recording;
use crate::cache::types::{Batch, Pasts, Unit, WholeLog};

/// Sizes are simulated at this many steps to a doubling of today's, as they are needed, and joined by straight lines.
const STEPS: f64 = 4.0;
/// Luck in which classes get the pages moves a miss ratio by up to about this much, and differs from size to size.
const LUCK: f64 = 0.006;
/// The interval gains this share of the change from today, for each doubling past what the log alone fills.
const MARGIN_PER_CHANGE: f64 = 0.08;
const MAX_DOUBLINGS: f64 = 4.0;

pub(super) struct Invented {
    pasts: Pasts,
    /// The server's own series, its memory and its miss ratio.
    own: Series,
    today: f64,
    recorded: f64,
    /// What a cache with no limit takes from the log alone, early enough to be judged.
    pub(super) reach: f64,
    /// Summed over the pasts, by series and capacity.
    counts: BTreeMap<(String, u64), Counts>,
}

impl WholeLog for Recording {
    fn requests_and_keys(&self) -> (u64, u64) {
        (self.extent.requests, self.extent.keys)
    }

    fn replay(&self, visit: &mut dyn FnMut(Batch<'_>)) -> Result<()> {
        self.for_each_batch(u64::MAX, |batch| {
            visit(batch);
            Ok(())
        })
    }

    fn check_room(&self, bytes: u64) -> Result<()> {
        self.room_for(bytes).map(drop)
    }
}

impl Invented {
    /// A server that evicts nothing needs no past: all that it was ever given is still there.
    pub(super) fn new(recording: &mut Recording, own: &Series) -> Result<Option<Self>> {
        let server = &recording.summary.server;
        let recorded = super::recorded(own, &recording.summary).filter(|it| it.is_full);
        let Some((invent, recorded)) = server.invent_pasts.zip(recorded) else { return Ok(None) };
        let Some(pasts) = invent(server, recording)? else { return Ok(None) };
        recording.other_memory += pasts.memory;
        let early = recording.summary.requests * LAST_START as u64 / PARTS as u64;
        let reach =
            recording.sweep(&[own.at(u64::MAX, Unit::Bytes)], &[0, early, u64::MAX])?[0][0].kv.max_used;
        Ok(Some(Self {
            pasts,
            own: own.clone(),
            today: recorded.room,
            recorded: recorded.miss_ratio,
            reach: reach.max(1) as f64,
            counts: BTreeMap::new(),
        }))
    }

    pub(super) fn estimate(
        &mut self,
        recording: &mut Recording,
        series: &Series,
        room: f64,
    ) -> Result<Estimate> {
        let (own, today) = (self.own.clone(), self.today);
        let settable = |room: f64| series.policy.settable(room.round() as u64) as f64;
        let room = settable(room);
        let doublings = (room / today).log2();
        let [low, high] =
            [f64::floor, f64::ceil].map(|round| settable(today * (round(doublings * STEPS) / STEPS).exp2()));
        let (below, above) =
            (self.simulate(recording, series, low)?, self.simulate(recording, series, high)?);
        let way = if high > low { (room / low).log2() / (high / low).log2() } else { 0.0 };
        let simulated = (1.0 - way) * ladder::miss_ratio(&below) + way * ladder::miss_ratio(&above);
        let error = self.recorded - ladder::miss_ratio(&self.simulate(recording, &own, today)?);
        // The part of today's error that comes from having few reads lasts at other sizes, and the luck does not.
        let lasting = 1.0 / (1.0 + (LUCK / noise(self.recorded, &recording.summary)).powi(2));
        let miss_ratio = (simulated + error * lasting.powf(doublings.abs())).clamp(0.0, 1.0);

        let unshown = (room / self.reach).log2().clamp(0.0, MAX_DOUBLINGS);
        // Past today's size, a few reads also tell less of the keys that they lack.
        let margin = MIN_MARGIN
            + noise(miss_ratio, &recording.summary) * if room > today { (1.0 + unshown).sqrt() } else { 1.0 }
            + self.pasts.doubt * doublings.abs().min(1.0)
            + MARGIN_PER_CHANGE * unshown * (miss_ratio - self.recorded).abs();
        // A cache that is still filling would, in time, hold any of the keys that it has yet to see.
        let is_filling = room > today && below.kv.reads_before_full.is_none();
        let unfilled =
            if is_filling { below.kv.cold_misses as f64 / below.kv.reads.max(1) as f64 } else { 0.0 };
        let times_too_short = room / 2.0 / self.reach;
        let (margins, used_below) = ([margin + unfilled, margin], below.kv.max_used);
        Ok(Estimate { miss_ratio, margins, like: above, used_below, times_too_short })
    }

    fn simulate(&mut self, recording: &mut Recording, series: &Series, room: f64) -> Result<Counts> {
        let key = (name(series), room as u64);
        if let Some(counts) = self.counts.get(&key) {
            return Ok(*counts);
        }
        let mut jobs: Vec<Job> = vec![series.at(key.1, Unit::Bytes); self.pasts.servers.len()];
        for (rules, server) in jobs.iter_mut().flat_map(|job| &mut job.series.kv).zip(&self.pasts.servers) {
            rules.server = server.clone();
        }
        // These simulations also hold the keys of the past, which the memory limit must allow for.
        let logged_keys = std::mem::replace(&mut recording.extent.keys, self.pasts.keys);
        let swept = recording.sweep(&jobs, &recording.whole_window());
        recording.extent.keys = logged_keys;
        let counts = ladder::sum(&swept?.concat());
        self.counts.insert(key, counts);
        Ok(counts)
    }
}
