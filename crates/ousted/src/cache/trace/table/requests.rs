//! Makes the requests of a row that has been read. A row with a count may go on in later batches.

use super::rows::{Record, RowReader};
use crate::base::{Error, Result, grouped};
use crate::cache::trace::key_text::{check_length, join_key, spelled};
use crate::cache::trace::sink::Sink;
use crate::cache::trace::time::sorting::BLOCK_OVERHEAD;
use crate::cache::types::Op;

/// The most requests that a row with a count may stand for.
const MAX_REQUESTS_PER_ROW: u64 = 1 << 24;

impl RowReader {
    /// Reads a row's key, and makes its requests. Those that do not fit the batch wait for `repeat`.
    ///
    /// Whatever can fail comes first, so that a bad row leaves no trace in the sink.
    #[inline(always)]
    pub(crate) fn push<'a>(
        &mut self,
        record: Record,
        cell: impl Fn(usize) -> &'a [u8],
        sink: &mut Sink,
    ) -> Result<()> {
        let offset = self.roles.offset.map(|column| self.cells.address(column, cell(column))).transpose()?;
        for &column in &self.roles.key {
            self.cells.key(column, cell(column))?;
        }
        if let Some(column) = self.roles.op.filter(|_| record.is_op_unknown) {
            self.ops.unknown.count(cell(column), record.count.min(MAX_REQUESTS_PER_ROW));
        }
        if let Some(fills) = &mut self.early_fills {
            let key = cell(self.roles.key[0]);
            check_length(key).and_then(|()| check_count(record.count))?;
            if let (Some(room), Some(time)) = (&mut sink.sorting, record.time) {
                return self.unsorted.push(time, (record, key.into()), key.len() + BLOCK_OVERHEAD, room);
            }
            fills.hold(record, key);
            return self.repeat(sink);
        }
        if let Some(time) = record.time {
            sink.set_time(time);
        }
        let parts = self.roles.key.iter().map(|&column| cell(column));
        match (offset, &self.roles.key[..]) {
            (None, &[column]) if record.count == 1 => {
                self.count_recorded(record.op, record.hits);
                record.announce(sink);
                return sink.push_text(cell(column), record.size, record.op);
            }
            (None, &[column]) => cell(column).clone_into(&mut self.last_key),
            (None, _) => join_key(&mut self.last_key, parts),
            (Some(_), _) => join_key(&mut sink.volume, parts),
        }
        check_length(&self.last_key)?;
        if record.count > 1 {
            let pages =
                sink.page_size.filter(|_| offset.is_some()).map_or(1, |page| record.size.div_ceil(page));
            check_count(record.count.saturating_mul(pages.max(1)))?;
        }
        self.last = record;
        self.last_offset = offset;
        self.repeat(sink)
    }

    /// Makes the requests that the rows so far still stand for, until the sink is full.
    #[inline(always)]
    pub(crate) fn repeat(&mut self, sink: &mut Sink) -> Result<()> {
        while !sink.is_full() && (self.last.count > 0 || self.take_held_row(sink)) {
            self.last.count -= 1;
            self.count_recorded(self.last.op, self.last.hits);
            self.last.hits = self.last.hits.saturating_sub(1);
            self.last.announce(sink);
            let Record { size, op, .. } = self.last;
            match self.last_offset {
                Some(offset) => sink
                    .push_range(offset, self.sector_size, size, op)
                    .inspect_err(|_| self.last.count = 0)?,
                None => sink.push(spelled(&self.last_key), size, op),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn take_held_row(&mut self, sink: &mut Sink) -> bool {
        let Some(record) = self.early_fills.as_mut().and_then(|fills| fills.take(&mut self.last_key)) else {
            return false;
        };
        self.last = record;
        record.time.into_iter().for_each(|time| sink.set_time(time));
        true
    }

    #[inline(always)]
    fn count_recorded(&mut self, op: Op, hits: u64) {
        if self.roles.hits.is_some() && op.is_read() {
            self.recorded = (self.recorded.0 + 1, self.recorded.1 + hits.min(1));
        }
    }

    /// To call after the last row, until it says that no request is left. It refuses a filter that left out every row.
    pub(crate) fn finish(&mut self, sink: &mut Sink) -> Result<bool> {
        self.filter.finish()?;
        while let Some(fills) = self.early_fills.as_mut().filter(|_| !sink.is_full()) {
            let Some((_, (record, key))) = self.unsorted.pop() else {
                fills.end();
                break;
            };
            fills.hold(record, &key);
            self.repeat(sink)?;
        }
        self.repeat(sink)?;
        Ok(sink.is_full())
    }
}

impl Record {
    /// Tells the sink what goes with the next request.
    #[inline(always)]
    fn announce(&self, sink: &mut Sink) {
        if let Some(entry) = self.entry {
            sink.set_entry(entry);
        }
        if let Some(ttl) = self.ttl {
            sink.set_ttl(ttl);
        }
    }
}

fn check_count(requests: u64) -> Result<()> {
    if requests <= MAX_REQUESTS_PER_ROW {
        return Ok(());
    }
    let (requests, limit) = (grouped(requests), grouped(MAX_REQUESTS_PER_ROW));
    Err(Error::limit(
        format!("one row stands for {requests} requests, past the limit of {limit}"),
        "check the column of counts, or split the row",
    ))
}
