//! Estimates for a whole trace, from a sample of its keys in a cache that is scaled to match.
//!
//! Misses are divided by the sample's *expected* requests, not by its actual ones. Whether the hottest key is in
//! the sample changes its requests a great deal, and its misses hardly at all.
//!
//! The margin comes from dealing the sample into groups, each with a cache of its own, and seeing how they differ.

use super::job::Job;
use super::parts::Part;
use super::recording::Recording;
use super::window::Window;
use crate::cache::engine::{Counts, KvCounts, Margins};
use crate::cache::model::{Model, Thinning, Warmup};
use crate::cache::trace::{Sampler, empty_sample};
use crate::error::Result;

const GROUPS: usize = 8;
/// Student's t for 95%, with one degree of freedom fewer than there are groups.
const T_95: f64 = 2.365;
/// A cache that scales to fewer objects than this no longer behaves as the large one does.
pub(crate) const MIN_SAMPLED_OBJECTS: u64 = 100;

/// What stands behind a recording that only estimates.
pub(super) struct Sampled {
    pub(super) sample: Recording,
    pub(super) thinning: Thinning,
    groups: Vec<Part>,
    share: f64,
}

impl Recording {
    /// Takes the recording of a sample, and gives one that answers for the whole trace.
    pub(super) fn standing_for_whole(mut self, sampler: Sampler) -> Result<Self> {
        let mut whole = Self::empty(sampler.whole(&self.summary), self.extent, &self.options);
        let has_exact_bytes = sampler.exact_bytes(&self.summary).is_some();
        let thinning = sampler.thinning;
        whole.window = Window::new(self.options.warmup, Some(thinning.total.requests)).unwrap_or_default();
        if !matches!(self.options.warmup, Some(Warmup::Time(_))) {
            self.options.warmup = Some(Warmup::Requests(thinning.after(whole.window.warmup).kept));
        }
        let sample_window = self.observe_window()?;
        let share = whole.summary.sample.map_or(1.0, |share| share.ratio());
        whole.window.stand_for(&sample_window, &thinning, share, &whole.summary, has_exact_bytes);
        whole.window.close(&mut whole.summary)?;
        if whole.window.warmup > 0 && (whole.summary.model == Model::Kv || whole.window.is_by_clock()) {
            whole.summary.estimated.push("requests");
        }
        self.window = sample_window;
        self.window.close(&mut self.summary).map_err(|_| empty_sample().in_file(&self.summary.path))?;

        let groups = self.split(GROUPS as u64, GROUPS)?;
        self.other_memory += groups.iter().map(|group| group.recording.memory_held()).sum::<u64>();
        whole.sampled = Some(Box::new(Sampled { sample: self, thinning, groups, share }));
        Ok(whole)
    }
}

impl Sampled {
    /// As [`Recording::sweep`], for the whole trace, whose window is given.
    pub(super) fn sweep(&mut self, jobs: &[Job], marks: &[u64], window: &Window) -> Result<Vec<Vec<Counts>>> {
        let server = self.sample.summary.server.unwrap_or_default();
        let small_jobs: Vec<Job> = jobs
            .iter()
            .map(|job| job.scaled(server, |room| (room as f64 * self.share).round() as u64))
            .collect();
        let sample_marks = marks_within(marks, window.warmup, &self.thinning, &self.sample);
        let of_sample = self.sample.sweep(&small_jobs, &sample_marks)?;

        let mut of_groups = Vec::new();
        for (index, Part { recording, thinning }) in self.groups.iter_mut().enumerate() {
            // The remainder is spread, so that the groups' caches add up to the sample's.
            let part_of = |room: u64| room.saturating_add(index as u64) / GROUPS as u64;
            let group_jobs: Vec<Job> = small_jobs.iter().map(|job| job.scaled(server, part_of)).collect();
            let group_marks = marks_within(&sample_marks, self.sample.window.warmup, thinning, recording);
            of_groups.push(recording.sweep(&group_jobs, &group_marks)?);
        }

        let estimate = |job: usize, part: usize| {
            let groups: Vec<Counts> = of_groups.iter().map(|of_group| of_group[job][part]).collect();
            let (from, to) = (self.thinning.after(marks[part]), self.thinning.after(marks[part + 1]));
            let is_kv = self.sample.summary.model == Model::Kv;
            let requests = if is_kv { to.reads - from.reads } else { to.requests - from.requests };
            let mut estimate = self.estimate(&small_jobs[job], of_sample[job][part], &groups, requests);
            if !self.thinning.has_unknown_sizes && self.sample.summary.page_size.is_none() {
                estimate.kv.bytes_read = to.read_bytes - from.read_bytes;
            }
            estimate
        };
        Ok((0..jobs.len())
            .map(|job| (0..marks.len() - 1).map(|part| estimate(job, part)).collect())
            .collect())
    }

    /// Scales up what one job counted in the sample, over a stretch in which the whole trace has so many requests.
    fn estimate(&self, job: &Job, counts: Counts, groups: &[Counts], requests: u64) -> Counts {
        let scaled = |count: u64| (count as f64 / self.share) as u64;
        // One factor for the misses and their causes keeps those from adding up to more.
        let factor = (requests as f64 / counts.misses as f64).min(1.0 / self.share);
        let of_misses = |count: u64| ((count as f64 * factor) as u64).min(requests);
        let trace = &self.sample.summary;
        let base = job.series.policy.base_memory(trace.server.unwrap_or_default());
        let objects = trace.objects_in(job.capacity.saturating_sub(base), job.unit).min(trace.distinct_keys);
        // An object may be too heavy for the scaled cache and fit the real one.
        let can_refuse = job.series.policy.is_redis() || job.series.policy.has_admission_filter();
        let is_too_small = objects < MIN_SAMPLED_OBJECTS || (counts.not_stored > 0 && !can_refuse);
        let kv = counts.kv;
        // The sample's hits are as unsteady as its requests, so only their mean size is taken from it.
        let mean_hit = kv.bytes_read.saturating_sub(counts.bytes_missed) as f64
            / kv.reads.saturating_sub(counts.misses).max(1) as f64;
        let bytes_hit = (mean_hit * (requests - of_misses(counts.misses)) as f64).round() as u64;
        Counts {
            misses: of_misses(counts.misses),
            bytes_missed: scaled(counts.bytes_missed),
            write_backs: scaled(counts.write_backs),
            not_stored: scaled(counts.not_stored),
            // The busiest second of a sample is mostly chance.
            peak: None,
            kv: KvCounts {
                reads: requests,
                bytes_read: scaled(counts.bytes_missed).saturating_add(bytes_hit),
                cold_misses: of_misses(kv.cold_misses),
                expired_misses: of_misses(kv.expired_misses),
                deleted_misses: of_misses(kv.deleted_misses),
                reads_before_full: kv
                    .reads_before_full
                    .map(|reads| (reads as f64 / kv.reads.max(1) as f64 * requests as f64) as u64),
                max_used: base.saturating_add(scaled(kv.max_used.saturating_sub(base))),
                max_weight: kv.max_weight,
            },
            margins: Some(Margins {
                misses: self.margin(groups.iter().map(|it| it.misses)),
                bytes_missed: self.margin(groups.iter().map(|it| it.bytes_missed)),
                is_too_small: is_too_small && self.share < 1.0,
            }),
        }
    }

    /// Half the width of the 95% interval of a count for the whole trace.
    fn margin(&self, of_groups: impl Iterator<Item = u64> + Clone) -> u64 {
        let (counts, groups) = (of_groups.map(|count| count as f64), GROUPS as f64);
        let mean = counts.clone().sum::<f64>() / groups;
        let variance = counts.map(|count| (count - mean).powi(2)).sum::<f64>() / (groups - 1.0);
        // The keys left out are what makes it unsure, so a share of 100% has no margin.
        (T_95 * (variance * groups * (1.0 - self.share)).sqrt() / self.share).ceil() as u64
    }
}

/// Where marks in a trace, whose warm-up is given, fall in a part of it.
fn marks_within(marks: &[u64], warmup: u64, thinning: &Thinning, part: &Recording) -> Vec<u64> {
    let within = |mark| if mark == warmup { 0 } else { thinning.after(mark).kept };
    marks.iter().map(|&mark| within(mark).max(part.window.warmup)).collect()
}
