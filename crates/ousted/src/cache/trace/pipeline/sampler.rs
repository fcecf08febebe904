//! Drops the keys that are not in a sample, before they are numbered, and tells the whole trace's totals.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::{Error, Result, Setting, counted, message};
use crate::cache::trace::sink::Records;
use crate::cache::trace::summary::TraceSummary;
use crate::cache::types::{Model, Op, Passed, Sample, Share, Thinning, UNKNOWN_SIZE};
use crate::collections::Key;
use crate::host::threads::Emit;

/// A trace this short keeps every key. A sample of it would save nothing, and have too few keys to tell much.
const MAX_BATCHES_OF_SHORT_TRACE: usize = 2;

/// Progress is told, and a run can be cancelled, only when a batch is emitted.
const MAX_BATCHES_GATHERED: usize = 64;

/// With a sample, these fields of the trace and of its results are estimates.
const ESTIMATED: [&str; 11] = [
    "distinct_keys",
    "misses",
    "miss_ratio",
    "hit_ratio",
    "cold_misses",
    "expired_misses",
    "deleted_misses",
    "write_backs",
    "not_stored",
    "evictions",
    "misses_per_second",
];
const ESTIMATED_WITH_SIZES: [&str; 6] =
    ["footprint_bytes", "bytes_requested", "bytes_missed", "byte_miss_ratio", "size_changes", "zero_sizes"];

pub(crate) struct Sampler {
    pub(crate) share: Share,
    seed: u64,
    pub(crate) thinning: Thinning,
    /// The totals of the requests that were kept.
    pub(crate) of_kept: Passed,
    /// The whole trace's bytes, by the number of bits in each request's size.
    bytes_by_bits: [u64; 65],
    pub(crate) heaviest_kept: u64,
    is_trace_short: bool,
    held: Vec<Records>,
    writes: u64,
    kept: Vec<u32>,
    spare: Records,
    /// What was kept of some batches. Each batch of a recording has a cost, however short it is.
    gathered: Records,
    batches_gathered: usize,
}

impl Sampler {
    pub(crate) fn new(sample: Sample) -> Self {
        Self {
            share: sample.share(),
            seed: sample.seed(),
            thinning: Thinning::default(),
            of_kept: Passed::default(),
            bytes_by_bits: [0; 65],
            heaviest_kept: 0,
            is_trace_short: false,
            held: Vec::new(),
            writes: 0,
            kept: Vec::new(),
            spare: Records::default(),
            gathered: Records::default(),
            batches_gathered: 0,
        }
    }

    /// Emits the records that are in the sample. The first are held back, until the trace is known not to be short.
    pub(crate) fn pass(&mut self, records: &mut Records, emit: Emit<'_, Records>) -> Result<()> {
        if self.thinning.total.requests == 0 && self.held.len() < MAX_BATCHES_OF_SHORT_TRACE {
            self.held.push(std::mem::take(records));
            return Ok(());
        }
        self.release(emit)?;
        self.thin(records, emit)
    }

    /// Call this at the trace's end.
    pub(crate) fn finish(&mut self, emit: Emit<'_, Records>) -> Result<()> {
        if !self.held.is_empty() {
            (self.share, self.is_trace_short) = (Sample::every_key(), true);
        }
        self.release(emit)?;
        self.flush(emit)
    }

    fn flush(&mut self, emit: Emit<'_, Records>) -> Result<()> {
        emit(&mut self.gathered)?;
        self.gathered.restart(self.of_kept.requests);
        self.batches_gathered = 0;
        Ok(())
    }

    fn release(&mut self, emit: Emit<'_, Records>) -> Result<()> {
        std::mem::take(&mut self.held).into_iter().try_for_each(|records| self.thin(&records, emit))
    }

    fn thin(&mut self, records: &Records, emit: Emit<'_, Records>) -> Result<()> {
        let (keys, ops, seed) = (&records.keys, &records.columns.ops, self.seed);
        let max_hash = self.share.of(u64::MAX);
        self.kept.clear();
        self.spare.keys.clear();
        if !keys.has_texts() && !ops.contains(&Op::FLUSH) {
            let places =
                (0..).zip(keys.numbers()).filter(|&(_, &it)| hash(Key::Number(it), seed) <= max_hash);
            places.for_each(|(index, _)| self.kept.push(index));
        } else {
            // A flush is of every key, whichever one it names.
            let is_kept = |&index: &usize| {
                hash(keys.get(index), seed) <= max_hash || ops.get(index) == Some(&Op::FLUSH)
            };
            self.kept.extend((0..keys.len()).filter(is_kept).map(|index| index as u32));
        }
        self.kept.iter().for_each(|&index| self.spare.keys.push(keys.get(index as usize)));
        self.writes += ops.iter().filter(|op| op.is_write()).count() as u64;
        self.thinning.thin(records.columns.borrowed(), keys.len(), &self.kept, &mut self.spare.columns);
        // What is gathered takes no more memory than a batch does.
        let memory = |records: &Records| records.keys.memory() + records.columns.memory();
        let is_full = memory(&self.gathered) + memory(&self.spare) > memory(records);
        if self.batches_gathered == MAX_BATCHES_GATHERED || self.batches_gathered > 0 && is_full {
            self.flush(emit)?;
        }
        self.gathered.append(&self.spare, 0..self.kept.len());
        self.gathered.columns.ticks.extend_from_slice(&self.spare.columns.ticks);
        self.batches_gathered += 1;

        self.of_kept.count(self.spare.columns.borrowed(), 0, self.kept.len());
        for size in told(&records.columns.sizes) {
            let bytes = &mut self.bytes_by_bits[bits(size)];
            *bytes = bytes.saturating_add(size);
        }
        self.heaviest_kept = told(&self.spare.columns.sizes).fold(self.heaviest_kept, u64::max);
        Ok(())
    }

    /// The bytes of the whole trace's requests that are heavier than this, to the next power of two.
    pub(crate) fn bytes_above(&self, size: u64) -> f64 {
        self.bytes_by_bits[bits(size) + 1..].iter().map(|&bytes| bytes as f64).sum()
    }

    /// Not if over a quarter of the requests give no size. The total then hangs on
    /// the sizes of a few popular keys, which the sample may lack.
    pub(crate) fn can_estimate_bytes(&self, model: Model) -> bool {
        let (requests, _, untold) = self.thinning.total.counted(model);
        untold <= requests / 4 || self.share == Sample::every_key()
    }

    /// The facts of the whole trace, from those of the sample. On average a request has `untold_bytes` more than it gave.
    pub(crate) fn whole(&self, part: &TraceSummary, untold_bytes: f64) -> TraceSummary {
        let (total, share) = (self.thinning.total, self.share);
        let scaled = |count: u64| (count as f64 / share.ratio()).round() as u64;
        let of_requests = |count: u64| scaled(count).min(total.requests);
        let bytes_requested = part.bytes_requested.map(|bytes| match part.model {
            Model::Page | Model::Prefix => total.counted_bytes(part.model, part.page_size, untold_bytes),
            Model::Kv => scaled(bytes),
        });
        let mut whole = TraceSummary {
            requests: total.requests,
            writes: self.writes,
            deletes: total.requests - total.reads - self.writes - part.heads,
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
        if !self.can_estimate_bytes(part.model) && part.footprint.is_some() {
            let cause =
                "a sample gives no byte ratios here, as many requests have no size: for those, leave out ";
            whole.note(message!(cause, Setting::Sample));
        }
        if self.is_trace_short {
            whole.note("the trace is too short to need a sample, so every key was simulated");
            return whole;
        }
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
    let cure = message!("give a larger ", Setting::Sample, ", or leave it out: a small trace needs none");
    Error::input("the sample holds no request to count", cure)
}

#[inline(always)]
fn hash(key: Key<'_>, seed: u64) -> u64 {
    match key {
        Key::Number(number) => xxh3_64_with_seed(&number.to_le_bytes(), seed),
        Key::Text(text) => xxh3_64_with_seed(text, seed),
    }
}

fn told(sizes: &[u64]) -> impl Iterator<Item = u64> {
    sizes.iter().copied().filter(|&size| size != UNKNOWN_SIZE)
}

fn bits(size: u64) -> usize {
    (u64::BITS - size.leading_zeros()) as usize
}
