//! Estimates for a whole trace, from a sample of its keys in a cache that is scaled to match.
//!
//! Misses are divided by the sample's *expected* requests, not by its actual ones. Whether the hottest key is in
//! the sample changes its requests a great deal, and its misses hardly at all.

use super::job::Job;
use super::margins::{GROUPS, UntoldBytes};
use super::parts::Part;
use super::recording::Recording;
use super::window::Window;
use crate::base::Result;
use crate::cache::engine::{Counts, KvCounts, Margins};
use crate::cache::trace::{Sampler, empty_sample};
use crate::cache::types::{Model, Thinning, Warmup};

/// A cache that scales to fewer objects than this no longer behaves as the large one does.
pub(crate) const MIN_SAMPLED_OBJECTS: u64 = 100;

/// What stands behind a recording that only estimates.
pub(super) struct Sampled {
    pub(super) sample: Recording,
    pub(super) sampler: Sampler,
    /// None if the sample has every key.
    groups: Vec<Part>,
    pub(super) share: f64,
    pub(super) untold: UntoldBytes,
    /// Those of the whole trace.
    pub(super) deletes: u64,
}

impl Recording {
    /// Takes the recording of a sample, and gives one that answers for the whole trace.
    pub(super) fn standing_for_whole(mut self, sampler: Sampler) -> Result<Self> {
        let (thinning, share) = (&sampler.thinning, sampler.share.ratio());
        let mut untold = UntoldBytes::new(&self, &sampler)?;
        let mut whole =
            Self::empty(sampler.whole(&self.summary, untold.per_request), self.extent, &self.options);
        whole.window = Window::new(&self.options, Some(thinning.total.requests)).unwrap_or_default();
        if !matches!(self.options.warmup, Some(Warmup::Time(_))) {
            self.options.warmup = Some(Warmup::Requests(thinning.after(whole.window.warmup).kept));
        }
        let sample_window = self.observe_window()?;
        whole.window.stand_for(&sample_window, thinning, share, &whole.summary, untold.per_request);
        whole.window.close(&mut whole.summary)?;
        if whole.window.warmup > 0 && (whole.summary.model == Model::Kv || whole.window.is_by_clock()) {
            whole.summary.estimated.push("requests");
        }
        self.window = sample_window;
        self.window.close(&mut self.summary).map_err(|_| empty_sample().in_file(&self.summary.path))?;

        let groups = if share < 1.0 { self.split(GROUPS as u64, GROUPS)? } else { Vec::new() };
        untold.doubt_by(&groups)?;
        self.other_memory += groups.iter().map(|group| group.recording.memory_held()).sum::<u64>();
        let deletes = whole.summary.deletes;
        whole.sampled = Some(Box::new(Sampled { sample: self, sampler, groups, share, untold, deletes }));
        Ok(whole)
    }
}

impl Sampled {
    /// As [`Recording::sweep`], for the whole trace, whose window is given.
    pub(super) fn sweep(&mut self, jobs: &[Job], marks: &[u64], window: &Window) -> Result<Vec<Vec<Counts>>> {
        if self.groups.is_empty() {
            let mut exact = self.sample.sweep(jobs, marks)?;
            let margins = Margins { misses: [0; 2], bytes_missed: Some([0; 2]), is_too_small: false };
            exact.iter_mut().flatten().for_each(|counts| counts.margins = Some(margins));
            return Ok(exact);
        }
        jobs.iter().try_for_each(|job| job.series.policy.check_scales_down())?;
        let trace = self.sample.summary.clone();
        // `part_of` takes the sample's room to that of a part which has `share` of the keys.
        let scaled_down = |share: f64, part_of: &dyn Fn(u64) -> u64| -> Vec<Job> {
            let scale = |room: u64| part_of((room as f64 * self.share).round() as u64);
            let mut small: Vec<Job> = jobs.iter().map(|job| job.scaled(&trace, scale)).collect();
            small.iter_mut().for_each(|job| job.series.policy = job.series.policy.scaled_down(share));
            small
        };
        let sample_marks = marks_within(marks, window.warmup, &self.sampler.thinning, &self.sample);
        let of_sample = self.sample.sweep(&scaled_down(self.share, &|room| room), &sample_marks)?;

        let mut of_groups = Vec::new();
        for (index, Part { recording, thinning }) in self.groups.iter_mut().enumerate() {
            // The remainder is spread, so that the groups' caches add up to the sample's.
            let part_of = |room: u64| room.saturating_add(index as u64) / GROUPS as u64;
            let group_marks = marks_within(&sample_marks, self.sample.window.warmup, thinning, recording);
            of_groups
                .push(recording.sweep(&scaled_down(self.share / GROUPS as f64, &part_of), &group_marks)?);
        }

        let trace = &self.sample.summary;
        let passed = |mark: u64| {
            let passed = self.sampler.thinning.after(mark);
            (
                passed.counted(trace.model).0,
                passed.counted_bytes(trace.model, trace.page_size, self.untold.per_request),
            )
        };
        let estimate = |job: usize, part: usize| {
            let groups: Vec<Counts> = of_groups.iter().map(|of_group| of_group[job][part]).collect();
            let (from, to) = (passed(marks[part]), passed(marks[part + 1]));
            let estimate = self.scaled_up(&jobs[job], of_sample[job][part], to.0 - from.0, to.1 - from.1);
            Counts { margins: Some(self.margins(&jobs[job], &estimate, &groups)), ..estimate }
        };
        Ok((0..jobs.len())
            .map(|job| (0..marks.len() - 1).map(|part| estimate(job, part)).collect())
            .collect())
    }

    /// Scales up what one job counted in the sample, over a stretch in which the whole trace has so many requests
    /// and bytes.
    fn scaled_up(&self, job: &Job, counts: Counts, requests: u64, bytes: u64) -> Counts {
        let scaled = |count: u64| (count as f64 / self.share) as u64;
        // One factor for the misses and their causes keeps those from adding up to more.
        let factor = (requests as f64 / counts.misses as f64).min(1.0 / self.share);
        let of_misses = |count: u64| ((count as f64 * factor) as u64).min(requests);
        let base = job.series.policy.empty_size(&self.sample.summary);
        let kv = counts.kv;
        Counts {
            misses: of_misses(counts.misses),
            bytes_missed: scaled(counts.bytes_missed),
            evictions: scaled(counts.evictions),
            write_backs: scaled(counts.write_backs),
            not_stored: scaled(counts.not_stored),
            // The busiest second of a sample is mostly chance.
            peak: None,
            kv: KvCounts {
                reads: requests,
                bytes_read: bytes,
                cold_misses: of_misses(kv.cold_misses),
                expired_misses: of_misses(kv.expired_misses),
                deleted_misses: of_misses(kv.deleted_misses),
                reads_before_full: kv
                    .reads_before_full
                    .map(|reads| (reads as f64 / kv.reads.max(1) as f64 * requests as f64) as u64),
                max_used: base.saturating_add(scaled(kv.max_used.saturating_sub(base))),
                ..kv
            },
            ..Counts::default()
        }
    }
}

/// Where marks in a trace, whose warm-up is given, fall in a part of it.
fn marks_within(marks: &[u64], warmup: u64, thinning: &Thinning, part: &Recording) -> Vec<u64> {
    let within = |mark| if mark == warmup { 0 } else { thinning.after(mark).kept };
    marks.iter().map(|&mark| within(mark).max(part.window.warmup)).collect()
}
