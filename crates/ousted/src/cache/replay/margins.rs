//! How far an estimate from a sample may be from the exact answer.
//!
//! The sample is dealt into groups, each with a cache of its own. How they differ from each other shows the luck of
//! which keys were picked, and how their sum differs from the sample shows the bias of a smaller cache. Neither
//! shows what the sample has none of, so the rest of a margin comes from totals of the whole trace.

use super::job::Job;
use super::parts::Part;
use super::recording::Recording;
use super::sampling::{MIN_SAMPLED_OBJECTS, Sampled};
use crate::base::Result;
use crate::cache::engine::{Counts, Margins};
use crate::cache::trace::Sampler;
use crate::cache::types::{Model, Unit};

pub(super) const GROUPS: usize = 8;
/// Student's t for 95%, with one degree of freedom fewer than there are groups.
const T_95: f64 = 2.365;

impl Sampled {
    /// For a job at its full capacity, given its estimate and what it counted in each group.
    pub(super) fn margins(&self, job: &Job, estimate: &Counts, groups: &[Counts]) -> Margins {
        let (trace, policy) = (&self.sample.summary, &job.series.policy);
        let (requests, bytes) = (estimate.kv.reads as f64, estimate.kv.bytes_read as f64);
        let (misses, bytes_missed) = (estimate.misses as f64, estimate.bytes_missed as f64);
        // What is known only of the whole trace is taken to be spread evenly over it.
        let stretch = requests / self.sampler.thinning.total.counted(trace.model).0.max(1) as f64;
        let room = job.capacity.saturating_sub(policy.empty_size(trace));
        let small_room = (room as f64 * self.share).round() as u64;

        // Objects heavier than any in the sample may all hit, or all miss.
        let heaviest = self.sampler.heaviest_kept;
        let unseen_bytes = stretch * self.sampler.bytes_above(heaviest);
        // The real cache stores those, and any too heavy for the small one. They take a share of its room, and of
        // its hits.
        let (mut unstored, mut unstored_bytes) = (0.0, 0.0);
        if job.unit == Unit::Bytes {
            let heavy = self.sampler.bytes_above(heaviest.min(small_room)) - self.sampler.bytes_above(room);
            unstored_bytes = stretch * heavy.max(0.0);
            if heaviest > small_room && !policy.is_server() && !policy.has_admission_filter() {
                unstored = estimate.not_stored as f64;
            }
        }
        let others_loaded =
            if unstored > 0.0 { (bytes - unstored_bytes) * misses / requests } else { bytes_missed };
        let displaced = unstored_bytes / (unstored_bytes + others_loaded.max(room as f64)).max(1.0);
        // A popular key misses after every delete, and the sample may lack it.
        let unseen_deletes = match trace.model {
            Model::Kv => stretch * (self.deletes as f64 - trace.deletes as f64 / self.share).max(0.0),
            Model::Page | Model::Prefix => 0.0,
        };

        let of_misses = luck_and_bias(self.share, misses, groups.iter().map(|it| it.misses));
        let of_bytes = luck_and_bias(self.share, bytes_missed, groups.iter().map(|it| it.bytes_missed))
            + self.untold.doubt * self.untold.share_of_bytes * bytes_missed;
        let more_misses = displaced * (requests - misses) + unseen_deletes;
        let more_bytes = displaced * (bytes - bytes_missed).max(0.0)
            + unseen_bytes
            + unseen_deletes * bytes / requests.max(1.0);
        let fewer_bytes = if unstored > 0.0 { unstored_bytes } else { 0.0 };
        let objects = trace.objects_in(small_room, job.unit).min(trace.distinct_keys);
        Margins {
            misses: [unstored, more_misses].map(|margin| (of_misses + margin).ceil() as u64),
            bytes_missed: self
                .sampler
                .can_estimate_bytes(trace.model)
                .then(|| [fewer_bytes, more_bytes].map(|margin| (of_bytes + margin).ceil() as u64)),
            is_too_small: objects < MIN_SAMPLED_OBJECTS || unstored > 0.0,
        }
    }
}

/// The margin of a count's estimate that the groups show. Both parts fall to nothing as the share nears 100%.
fn luck_and_bias(share: f64, estimate: f64, of_groups: impl Iterator<Item = u64>) -> f64 {
    // Each is an estimate too, from a smaller sample.
    let estimates: Vec<f64> = of_groups.map(|count| count as f64 * GROUPS as f64 / share).collect();
    let (mean, luck) = mean_and_margin(&estimates);
    // The bias is taken to grow by the same amount each time the cache is halved.
    let bias = (mean - estimate).abs() * (1.0 / share).log(GROUPS as f64);
    luck * (1.0 - share).sqrt() + bias
}

/// The mean of a value for each group, and half the width of its 95% interval.
fn mean_and_margin(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, T_95 * (variance / count).sqrt())
}

/// The bytes that a trace's records do not tell: those of requests with no size, and the rest of an object that was
/// read in part. Only the sample has them, as it follows each key's size.
#[derive(Default)]
pub(super) struct UntoldBytes {
    /// Their mean, over all the requests that are counted.
    pub(super) per_request: f64,
    /// How far off that may be, as a share of it.
    doubt: f64,
    /// Their share of the whole trace's bytes.
    share_of_bytes: f64,
}

impl UntoldBytes {
    pub(super) fn new(sample: &Recording, sampler: &Sampler) -> Result<Self> {
        let (model, share) = (sample.summary.model, sampler.share.ratio());
        let (requests, told_bytes, untold) = sampler.thinning.total.counted(model);
        if untold == 0 && !sample.summary.has_partial_sizes {
            return Ok(Self::default());
        }
        let (_, kept_told_bytes, kept_untold) = sampler.of_kept.counted(model);
        let (kept, kept_bytes) = counted_requests_and_bytes(sample)?;
        let in_sample = (kept_bytes - kept_told_bytes as f64).max(0.0);
        let (untold, kept_untold) = (untold as f64, kept_untold as f64);
        let (bytes, doubt) = if kept_untold > 0.0 {
            // The requests that the sample has too few or too many of are for a few popular keys, of any size.
            (in_sample * untold / kept_untold, (1.0 - kept_untold / share / untold).abs())
        } else {
            (in_sample / share + untold * kept_bytes / kept.max(1.0), 1.0)
        };
        let share_of_bytes = bytes / (bytes + told_bytes as f64).max(1.0);
        Ok(Self { per_request: bytes / requests.max(1) as f64, doubt, share_of_bytes })
    }

    /// Adds to the doubt as much as the groups disagree on the mean size of a request.
    pub(super) fn doubt_by(&mut self, groups: &[Part]) -> Result<()> {
        if self.share_of_bytes > 0.0 && !groups.is_empty() {
            let mut mean_sizes = Vec::new();
            for group in groups {
                let (requests, bytes) = counted_requests_and_bytes(&group.recording)?;
                mean_sizes.push(bytes / requests.max(1.0));
            }
            let (mean, margin) = mean_and_margin(&mean_sizes);
            self.doubt += margin / mean.max(1.0);
        }
        Ok(())
    }
}

/// The warm-up is included.
fn counted_requests_and_bytes(recording: &Recording) -> Result<(f64, f64)> {
    let (mut requests, mut bytes) = (0, 0);
    recording.for_each_batch(u64::MAX, |batch| {
        let is_counted = |&index: &usize| recording.summary.model == Model::Page || batch.op(index).is_read();
        for index in (0..batch.ids.len()).filter(is_counted) {
            (requests, bytes) = (requests + 1u64, bytes + batch.size(index));
        }
        Ok(())
    })?;
    Ok((requests as f64, bytes as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_margin_covers_the_bias_that_groups_agree_on() {
        // A cache 8 times smaller than the sample's adds 640 misses, and the sample's is 8 or 64 times too small.
        assert_eq!(luck_and_bias(1.0 / 8.0, 5760.0, [100; GROUPS].into_iter()).round(), 640.0);
        assert_eq!(luck_and_bias(1.0 / 64.0, 4480.0, [10; GROUPS].into_iter()).round(), 1280.0);
        assert_eq!(luck_and_bias(1.0 / 8.0, 6400.0, [100; GROUPS].into_iter()), 0.0);
    }
}
