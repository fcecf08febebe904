//! Keeping some of a trace's requests, with the clock, and a map between places in the whole and in the part.

use bytemuck::Pod;

use super::batch::{Batch, Owned, Requests, UNKNOWN_SIZE, map_columns};
use super::op::Model;
use super::time::Tick;

/// The map is exact at each multiple of this many requests, whatever the batches, and interpolated between.
const STRIDE: u64 = 1 << 13;

/// What had passed at one place in the whole.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Passed {
    pub(crate) requests: u64,
    pub(crate) reads: u64,
    /// The sum of the sizes that were given.
    pub(crate) bytes: u64,
    /// The same for the reads that found something.
    pub(crate) read_bytes: u64,
    /// The requests that gave no size, and the reads among them that found something.
    pub(crate) untold: u64,
    pub(crate) untold_reads: u64,
    /// The requests that were kept.
    pub(crate) kept: u64,
}

impl Passed {
    /// Adds the batch's requests from one index up to another. Its columns may stop early.
    pub(crate) fn count(&mut self, batch: Batch<'_>, from: usize, to: usize) {
        let ops = &batch.ops[from.min(batch.ops.len())..to.min(batch.ops.len())];
        let sizes = &batch.sizes[from.min(batch.sizes.len())..to.min(batch.sizes.len())];
        self.requests += (to - from) as u64;
        self.reads += (to - from - ops.iter().filter(|op| !op.is_read()).count()) as u64;
        let others = sizes.iter().zip(ops).filter(|(_, op)| !(op.is_read() && op.tells_size()));
        let (bytes, untold) = told_bytes_and_untold(sizes.iter());
        let (other_bytes, other_untold) = told_bytes_and_untold(others.map(|(size, _)| size));
        let add = |total: u64, bytes: u128| total.saturating_add(bytes.try_into().unwrap_or(u64::MAX));
        self.bytes = add(self.bytes, bytes);
        self.read_bytes = add(self.read_bytes, bytes - other_bytes);
        self.untold += untold;
        self.untold_reads += untold - other_untold;
    }

    /// Of the requests that the model counts: how many there were, the bytes that they gave, and how many gave none.
    pub(crate) fn counted(self, model: Model) -> (u64, u64, u64) {
        match model {
            Model::Page | Model::Prefix => (self.requests, self.bytes, self.untold),
            Model::Kv => (self.reads, self.read_bytes, self.untold_reads),
        }
    }

    /// The bytes of those requests, if on average each has `untold` more than it gave.
    pub(crate) fn counted_bytes(self, model: Model, page_size: Option<u64>, untold: f64) -> u64 {
        let (requests, told_bytes, _) = self.counted(model);
        match page_size {
            Some(size) => size.saturating_mul(requests),
            None => told_bytes.saturating_add((requests as f64 * untold).round() as u64),
        }
    }
}

fn told_bytes_and_untold<'a>(sizes: impl Iterator<Item = &'a u64>) -> (u128, u64) {
    sizes.fold((0, 0), |(bytes, untold), &size| match size {
        UNKNOWN_SIZE => (bytes, untold + 1),
        _ => (bytes + u128::from(size), untold),
    })
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Thinning {
    marks: Vec<Passed>,
    pub(crate) total: Passed,
    /// The latest move of the clock, until a request after it is kept.
    pending_time: Option<u64>,
}

impl Thinning {
    /// Fills `part` with the requests at the indices in `kept`, which rise. `batch` has `len` requests, though it may
    /// have no ids yet, and columns that stop early.
    pub(crate) fn thin(&mut self, batch: Batch<'_>, len: usize, kept: &[u32], part: &mut Requests<Owned>) {
        let (ticks, batch, start) = (batch.ticks, Batch { ticks: &[], ..batch }, self.total);
        *part =
            map_columns!(column in batch, ref mut into in part => gather(column, kept, std::mem::take(into)));
        part.start = start.kept;

        let mut ticks = ticks.iter().peekable();
        for (position, &index) in (start.kept..).zip(kept) {
            while let Some(tick) = ticks.next_if(|tick| tick.position <= start.requests + u64::from(index)) {
                self.pending_time = Some(tick.time);
            }
            part.ticks.extend(self.pending_time.take().map(|time| Tick { position, time }));
        }
        self.pending_time = ticks.next_back().map(|tick| tick.time).or(self.pending_time);

        let mut from = 0;
        while from < len {
            let passed = self.total.requests % STRIDE;
            self.marks.extend((passed == 0).then_some(self.total));
            let to = len.min(from + (STRIDE - passed) as usize);
            self.total.count(batch, from, to);
            self.total.kept = start.kept + kept.partition_point(|&index| (index as usize) < to) as u64;
            from = to;
        }
    }

    /// What had passed after so many requests of the whole.
    pub(crate) fn after(&self, requests: u64) -> Passed {
        self.interpolate(requests, |passed| passed.requests)
    }

    /// What had passed after so many requests of the part.
    pub(crate) fn after_kept(&self, kept: u64) -> Passed {
        self.interpolate(kept, |passed| passed.kept)
    }

    fn interpolate(&self, value: u64, of: impl Fn(&Passed) -> u64) -> Passed {
        let next = self.marks.partition_point(|mark| of(mark) < value);
        let Some(before) = next.checked_sub(1).map(|index| self.marks[index]) else {
            return Passed::default();
        };
        let after = self.marks.get(next).copied().unwrap_or(self.total);
        let (gone, gap) = (value.min(of(&after)) - of(&before), (of(&after) - of(&before)).max(1));
        let between =
            |from: u64, to: u64| from + (u128::from(to - from) * u128::from(gone) / u128::from(gap)) as u64;
        let passed = Passed {
            requests: between(before.requests, after.requests),
            reads: between(before.reads, after.reads),
            bytes: between(before.bytes, after.bytes),
            read_bytes: between(before.read_bytes, after.read_bytes),
            untold: between(before.untold, after.untold),
            untold_reads: between(before.untold_reads, after.untold_reads),
            kept: between(before.kept, after.kept),
        };
        if value >= of(&self.total) { self.total } else { passed }
    }
}

fn gather<T: Pod>(column: &[T], kept: &[u32], mut into: Vec<T>) -> Vec<T> {
    into.clear();
    into.extend(kept.iter().map_while(|&index| column.get(index as usize)));
    into
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kept_request_keeps_its_time_across_batches() {
        let ticks = [(0, 10), (1, 20), (3, 30), (5, 40)].map(|(position, time)| Tick { position, time });
        let whole = Batch { ids: &[0, 1, 2, 3, 4, 5], ticks: &ticks, ..Batch::default() };
        let (first, second) = whole.split_at(4);
        let (mut thinning, mut part, mut seen) = (Thinning::default(), Requests::default(), Vec::new());
        for (batch, kept) in [(first, [2]), (second, [0])] {
            thinning.thin(batch, batch.ids.len(), &kept, &mut part);
            seen.push((part.ids[0], part.ticks[0].position, part.ticks[0].time));
        }
        assert_eq!(seen, [(2, 0, 20), (4, 1, 30)]);
        assert_eq!((thinning.after(3).kept, thinning.after_kept(2).requests), (1, 6));
    }
}
