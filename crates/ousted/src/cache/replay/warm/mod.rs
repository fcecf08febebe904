//! Estimates for a server that already held keys when its log began, where a simulation starts empty.
//!
//! Each policy runs at a ladder of sizes, once. Every question is then answered from the curve that those give.
//! Where the server's model can invent a past for the log, each size is simulated after that instead.

mod curve;
mod estimate;
mod invented;
mod ladder;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use self::curve::{Curve, Recorded};
use self::estimate::{Estimate, MIN_MARGIN, noise};
use self::invented::Invented;
use self::ladder::{LAST_START, PARTS, Rung};
use super::job::{Job, Series};
use super::outcome::Outcome;
use super::recording::Recording;
use crate::base::Result;
use crate::cache::engine::Counts;
use crate::cache::trace::TraceSummary;
use crate::cache::types::Unit;

/// A cache with no limit is out of sight. One this many times the largest that the log tells of stands in.
const HORIZON: f64 = 4.0;
/// The interval gains this for each doubling past what is known, and this share of the change that was assumed there.
const MARGIN_PER_DOUBLING: f64 = 0.003;
const MARGIN_PER_CHANGE: f64 = 0.12;
/// It gains this for another policy than the server's own, and as much again for each doubling past the ladder.
const MARGIN_OF_OTHER_POLICY: f64 = 0.008;

/// What has been simulated so far.
#[derive(Default)]
pub(super) struct Ladders {
    /// The sizes that were judged for each series, by its name.
    rungs: BTreeMap<String, Vec<Rung>>,
    /// `None` until it has been tried.
    invented: Option<Option<Invented>>,
}

impl Recording {
    pub(super) fn needs_warm_estimate(&self, job: &Job) -> bool {
        self.summary.server.is_warm && job.series.policy.is_server()
    }

    pub(super) fn warm_estimate(&mut self, job: &Job) -> Result<Outcome> {
        let server = job.series.policy.server().expect("it needs a warm estimate");
        let today =
            self.summary.own_policy().filter(|it| it.server().is_some_and(|it| it.name == server.name));
        let mut series = job.series.clone();
        if job.is_unbounded {
            series.policy = today.clone().unwrap_or_else(|| server.usual());
        }
        let own = today.map(|policy| {
            let mut own = Series { policy, ..series.clone() };
            own.kv.iter_mut().for_each(|rules| rules.ttl = None);
            own
        });
        let recorded = own.as_ref().and_then(|own| recorded(own, &self.summary));
        let empty = series.policy.empty_size(&self.summary);
        let room_within = |top: f64| {
            let horizon = HORIZON * top.max(recorded.map_or(1.0, |it| it.room));
            if job.is_unbounded { horizon } else { job.capacity.saturating_sub(empty) as f64 }
        };
        if let (None, Some(own)) = (&self.ladders.invented, &own) {
            self.ladders.invented = Some(Invented::new(self, own)?);
        }
        let (room, estimate) = if let Some(mut invented) =
            self.ladders.invented.as_mut().and_then(Option::take)
        {
            let room = room_within(invented.reach);
            let estimate = invented.estimate(self, &series, room);
            self.ladders.invented = Some(Some(invented));
            (room, estimate?)
        } else {
            let rungs = self.ladder(&series)?;
            let own_rungs = own.as_ref().map_or(Ok(rungs.clone()), |own| self.ladder(own))?;
            let is_own = own.is_none_or(|own| name(&own) == name(&series));
            let estimator =
                Estimator { rungs: &rungs, own_rungs: &own_rungs, is_own, recorded, trace: &self.summary };
            let room = room_within(estimator.top());
            (room, estimator.estimate(room))
        };
        let mut counts =
            estimate.counts(self.window.requests, recorded.is_some_and(|it| !it.is_full && room >= it.room));
        counts.kv.max_used = empty.saturating_add(room as u64).max(estimate.used_below);
        Ok(Outcome {
            is_warm_estimate: true,
            capture_needed: estimate.capture_needed(&self.summary),
            ..job.outcome(counts, &self.window)
        })
    }

    fn ladder(&mut self, series: &Series) -> Result<Vec<Rung>> {
        if let Some(rungs) = self.ladders.rungs.get(&name(series)) {
            return Ok(rungs.clone());
        }
        let [from, to] = self.whole_window();
        let marks: Vec<u64> =
            (0..=PARTS as u64).map(|part| from + (to - from) * part / PARTS as u64).collect();
        let empty = series.policy.empty_size(&self.summary);
        // The largest size that can be judged is what a cache with room for everything holds by then.
        let growth = self.sweep(&[series.at(u64::MAX, Unit::Bytes)], &marks)?.remove(0);
        let held = growth[..LAST_START - 1].iter().map(|part| part.kv.max_used).max().unwrap_or(0);
        let rooms = ladder::rooms(held.saturating_sub(empty));
        let jobs: Vec<Job> = rooms.iter().map(|room| series.at(empty + room, Unit::Bytes)).collect();

        let rungs = ladder::judge(&rooms, &self.sweep(&jobs, &marks)?);
        self.ladders.rungs.insert(name(series), rungs.clone());
        Ok(rungs)
    }
}

fn name(series: &Series) -> String {
    series.policy.label(series.ttl())
}

fn recorded(own: &Series, trace: &TraceSummary) -> Option<Recorded> {
    let today = trace.server.today.as_ref()?;
    Some(Recorded {
        room: today.used.checked_sub(own.policy.empty_size(trace)).filter(|&room| room > 0)? as f64,
        miss_ratio: (1.0 - trace.recorded_hit_ratio? - trace.server.unseen_misses).max(0.0),
        is_full: today.limit == Some(today.used),
    })
}

/// One series, beside the server's own.
struct Estimator<'a> {
    rungs: &'a [Rung],
    own_rungs: &'a [Rung],
    is_own: bool,
    recorded: Option<Recorded>,
    trace: &'a TraceSummary,
}

impl Estimator<'_> {
    /// The most room that both were judged at.
    fn top(&self) -> f64 {
        self.rungs.last().zip(self.own_rungs.last()).map_or(0.0, |(one, other)| one.room.min(other.room))
    }

    fn miss_ratio(&self, room: f64) -> f64 {
        let (untied, judged) = (Curve::of(self.own_rungs, 1.0), room.min(self.top()));
        let own = match self.recorded {
            _ if room == 0.0 => return 1.0,
            Some(recorded) => Curve::tied(self.own_rungs, recorded).at(room),
            None if judged == 0.0 => 1.0 - self.trace.recorded_hit_ratio.unwrap_or(0.0),
            None => untied.at(room),
        };
        let beside_own =
            if judged == 0.0 { 1.0 } else { Curve::of(self.rungs, 1.0).at(judged) / untied.at(judged) };
        // Policies differ less the more room they have.
        (own * beside_own.powf(judged / room) + self.trace.server.unseen_misses).min(1.0)
    }

    /// How far the interval reaches below the miss ratio, and above it.
    fn margins(&self, room: f64) -> [f64; 2] {
        let (miss_ratio, judged) = (self.miss_ratio(room), room.min(self.top()));
        let doublings = |from: f64| (room / from).log2().abs();
        let known = [judged].into_iter().chain(self.recorded.map(|it| it.room)).filter(|&it| it > 0.0);
        let Some(known) = known.min_by(|one, other| doublings(*one).total_cmp(&doublings(*other))) else {
            return [1.0; 2];
        };
        let noise = noise(miss_ratio, self.trace);
        let change = (miss_ratio - self.miss_ratio(known)).abs();
        let of_distance = MARGIN_PER_DOUBLING * doublings(known)
            + MARGIN_PER_CHANGE * change * (1.0 + doublings(judged).min(4.0)).sqrt();
        let of_server =
            self.recorded.map_or(0.0, |it| self.trace.server.doubt_per_doubling * doublings(it.room));
        let of_policy =
            if self.is_own { 0.0 } else { MARGIN_OF_OTHER_POLICY * (1.0 + doublings(judged).min(4.0)) };
        let of_sample = self
            .nearest(room)
            .and_then(|it| Some(it.margins?.misses.map(|end| end as f64 / it.kv.reads as f64)));
        let [below, above] = of_sample
            .unwrap_or_default()
            .map(|it| it + MIN_MARGIN + noise + of_distance + of_server + of_policy);
        match self.trace.recorded_hit_ratio {
            // With the server's size unknown, all that is sure is that it did as well as it did, at some size.
            Some(hits) if self.recorded.is_none() && room > judged => {
                [below.max(miss_ratio - (1.0 - hits)), above.max(change)]
            }
            _ => [below, above],
        }
    }

    /// What was counted at the nearest size that was judged.
    fn nearest(&self, room: f64) -> Option<Counts> {
        self.rungs.iter().find(|it| it.room >= room).or(self.rungs.last()).map(|it| it.counts)
    }

    fn estimate(&self, room: f64) -> Estimate {
        // It must judge half the room. A cache fills as fast as it misses.
        let (top, half) = (self.top().max(1.0), room / 2.0);
        let slowing = (self.miss_ratio(top) / self.miss_ratio(half)).clamp(1.0, 10.0);
        Estimate {
            miss_ratio: self.miss_ratio(room),
            margins: if room == 0.0 { [0.0; 2] } else { self.margins(room) },
            like: self.nearest(room).unwrap_or_default(),
            used_below: self.rungs.iter().rfind(|it| it.room <= room).map_or(0, |it| it.counts.kv.max_used),
            times_too_short: if self.top() == 0.0 { 10.0 } else { half / top * slowing },
        }
    }
}
