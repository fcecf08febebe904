//! Copying a block's requests into batches, which end just where they would if each had been pushed.

use crate::cache::trace::sink::{Records, Sink};
use crate::cache::types::Tick;

/// The requests of a block, with a tick for each record, and how many of both have been copied.
pub(super) struct Parsed {
    pub(super) records: Records,
    requests: usize,
    ticks: usize,
}

impl Parsed {
    pub(super) fn new(records: Records) -> Self {
        Self { records, requests: 0, ticks: 0 }
    }

    /// Copies until the sink is full, or nothing is left.
    pub(super) fn move_into(&mut self, sink: &mut Sink) {
        let Records { keys, columns } = &self.records;
        let end = keys.end_within(self.requests, sink.room(), sink.room_for_text());
        let (range, at) = (self.requests..end, sink.records.keys.len());
        sink.records.append(&self.records, range.clone());

        // A record after the last request would not have been read into a batch that is full.
        let ticks_end = if sink.is_full() { end as u64 } else { u64::MAX };
        let ticks = &columns.ticks[self.ticks..];
        let ticks = &ticks[..ticks.partition_point(|tick| tick.position < ticks_end)];
        let into = &mut sink.records.columns;
        for &Tick { position, time } in ticks {
            if sink.clock.advance(time) {
                into.ticks
                    .push(Tick { position: into.start + at as u64 + position - range.start as u64, time });
            }
        }
        (self.requests, self.ticks) = (end, self.ticks + ticks.len());
    }
}
