//! Drops the keys that are not in a sample, before they are numbered, and tells the whole trace's totals.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::sink::Records;
use super::summary::TraceSummary;
use crate::cache::model::{Model, Op, Sample, Thinning};
use crate::collections::Key;
use crate::error::Error;
use crate::message::{message, setting};
use crate::words::counted;

/// With a sample, these fields of the trace and of its results are estimates.
const ESTIMATED: [&str; 10] = [
    "distinct_keys",
    "misses",
    "miss_ratio",
    "hit_ratio",
    "cold_misses",
    "expired_misses",
    "deleted_misses",
    "write_backs",
    "not_stored",
    "misses_per_second",
];
const ESTIMATED_WITH_SIZES: [&str; 6] =
    ["footprint_bytes", "bytes_requested", "bytes_missed", "byte_miss_ratio", "size_changes", "zero_sizes"];

pub(crate) struct Sampler {
    sample: Sample,
    /// A key is kept if its hash is no more than this.
    max_hash: u64,
    pub(crate) thinning: Thinning,
    writes: u64,
    kept: Vec<u32>,
    spare: Records,
}

impl Sampler {
    pub(super) fn new(sample: Sample) -> Self {
        let (thinning, kept, spare) = Default::default();
        Self { sample, max_hash: sample.share().of(u64::MAX), thinning, writes: 0, kept, spare }
    }

    pub(super) fn thin(&mut self, records: &mut Records) {
        let (keys, ops, seed) = (&records.keys, &records.columns.ops, self.sample.seed());
        let hash = |key: Key<'_>| match key {
            Key::Number(number) => xxh3_64_with_seed(&number.to_le_bytes(), seed),
            Key::Text(text) => xxh3_64_with_seed(text, seed),
        };
        self.kept.clear();
        self.spare.keys.clear();
        for index in 0..keys.len() {
            // A flush is of every key, whichever one it names.
            if hash(keys.get(index)) <= self.max_hash || ops.get(index) == Some(&Op::FLUSH) {
                self.kept.push(index as u32);
                self.spare.keys.push(keys.get(index));
            }
        }
        self.writes += ops.iter().filter(|op| op.is_write()).count() as u64;
        self.thinning.thin(records.columns.borrowed(), keys.len(), &self.kept, &mut self.spare.columns);
        std::mem::swap(records, &mut self.spare);
    }

    /// The sum of the sizes of the whole trace's requests, if the records alone tell it.
    pub(crate) fn exact_bytes(&self, part: &TraceSummary) -> Option<u64> {
        let total = self.thinning.total;
        let is_told = part.model == Model::Page && !self.thinning.has_unknown_sizes;
        part.page_size.map(|size| size.saturating_mul(total.requests)).or(is_told.then_some(total.bytes))
    }

    /// The facts of the whole trace, from those of the sample.
    pub(crate) fn whole(&self, part: &TraceSummary) -> TraceSummary {
        let (total, share) = (self.thinning.total, self.sample.share());
        let scaled = |count: u64| (count as f64 / share.ratio()).round() as u64;
        let of_requests = |count: u64| scaled(count).min(total.requests);
        let bytes_requested =
            part.bytes_requested.map(|bytes| self.exact_bytes(part).unwrap_or(scaled(bytes)));
        let mut whole = TraceSummary {
            requests: total.requests,
            writes: self.writes,
            deletes: total.requests - total.reads - self.writes,
            distinct_keys: of_requests(part.distinct_keys),
            bytes_requested,
            footprint: part.footprint.map(scaled).min(bytes_requested),
            size_changes: of_requests(part.size_changes),
            zero_sizes: of_requests(part.zero_sizes),
            empty_reads: scaled(part.empty_reads).min(total.reads),
            recorded_hit_ratio: part.recorded_hit_ratio.map(|ratio| {
                (1.0 - (1.0 - ratio) * part.reads() as f64 / share.ratio() / total.reads as f64).max(0.0)
            }),
            sample: Some(share),
            estimated: ESTIMATED.into(),
            ..part.clone()
        };
        whole.estimated.extend(part.footprint.map(|_| ESTIMATED_WITH_SIZES).into_iter().flatten());
        whole.estimated.extend(
            part.recorded_hit_ratio.map(|_| ["recorded_hit_ratio", "empty_reads"]).into_iter().flatten(),
        );
        whole.note(format!(
            "the results are estimates from a sample of {share} of the keys: {} and {}. A count of requests or keys in another note may be of the sample alone",
            counted(part.distinct_keys, "key"),
            counted(part.requests, "request")
        ));
        whole
    }
}

/// For a sample with no request to count, of a trace that has some.
pub(crate) fn empty_sample() -> Error {
    let cure = message!("give a larger ", setting("sample"), ", or leave it out: a small trace needs none");
    Error::input("the sample holds no request to count", cure)
}
