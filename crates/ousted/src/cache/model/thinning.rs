//! Keeping some of a trace's requests, with the clock, and a map between places in the whole and in the part.

use bytemuck::Pod;

use super::batch::{Batch, Owned, Requests, UNKNOWN_SIZE, map_columns};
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
    /// The requests that were kept.
    pub(crate) kept: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Thinning {
    marks: Vec<Passed>,
    pub(crate) total: Passed,
    pub(crate) has_unknown_sizes: bool,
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
            self.count(batch, from, to);
            self.total.kept = start.kept + kept.partition_point(|&index| (index as usize) < to) as u64;
            from = to;
        }
    }

    fn count(&mut self, batch: Batch<'_>, from: usize, to: usize) {
        let ops = &batch.ops[from.min(batch.ops.len())..to.min(batch.ops.len())];
        let sizes = &batch.sizes[from.min(batch.sizes.len())..to.min(batch.sizes.len())];
        self.total.requests += (to - from) as u64;
        self.total.reads += (to - from - ops.iter().filter(|op| !op.is_read()).count()) as u64;
        self.has_unknown_sizes |= sizes.contains(&UNKNOWN_SIZE);
        let bytes: u128 = sizes.iter().map(|&size| u128::from(size)).sum();
        let others = sizes.iter().zip(ops).filter(|(_, op)| !(op.is_read() && op.tells_size()));
        let other_bytes: u128 = others.map(|(&size, _)| u128::from(size)).sum();
        let add = |total: u64, bytes: u128| total.saturating_add(bytes.try_into().unwrap_or(u64::MAX));
        self.total.bytes = add(self.total.bytes, bytes);
        self.total.read_bytes = add(self.total.read_bytes, bytes - other_bytes);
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
