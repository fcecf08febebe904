//! The sinks of blocks that are parsed ahead.

use super::{BadLines, Clock, PendingPages, Records, Sink};
use crate::cache::trace::time::clock::Ticks;
use crate::input::Tally;

impl Sink {
    /// A sink for a later block of lines. It keeps every record's time, and takes a bad time for a bad line.
    pub(crate) fn fork(&self, records: Records) -> Self {
        let mut clock = Clock::new(true);
        clock.ticks = Ticks::Records;
        let fork = Self {
            records,
            drops_texts: self.drops_texts,
            page_size: self.page_size,
            has_sizes: self.has_sizes,
            skips_empty: self.skips_empty,
            clock,
            ops: self.ops.clone(),
            why_no_deletes: self.why_no_deletes.clone(),
            wants_web_details: self.wants_web_details,
            wants_accesses: self.wants_accesses,
            // Every field is named, so that a new one cannot be forgotten.
            wanted: 0,
            limit: None,
            page_size_note: None,
            held_time: None,
            pending: PendingPages::default(),
            sorting: None,
            volume: Vec::new(),
            bad_lines: BadLines::default(),
            passed_deletes: 0,
            empty_ranges: 0,
            skipped_empty: 0,
            blockless_commands: 0,
            recovered_records: 0,
        };
        fork.zeroed()
    }

    /// Whether a fork has been given just what this would have been, and all of it is wanted.
    pub(crate) fn can_join(&self, fork: &Self) -> bool {
        let requests =
            self.records.columns.start + (self.records.keys.len() + fork.records.keys.len()) as u64;
        fork.learned() == self.learned()
            && fork.bad_lines.count == 0
            && fork.held_time.or(self.held_time).is_none()
            && self.limit.is_none_or(|limit| requests < limit)
    }
}

impl Tally for Sink {
    fn counts(&mut self) -> Vec<&mut u64> {
        let own = [
            &mut self.passed_deletes,
            &mut self.empty_ranges,
            &mut self.skipped_empty,
            &mut self.blockless_commands,
            &mut self.recovered_records,
        ];
        own.into_iter().chain(self.ops.counts()).collect()
    }

    fn learned(&self) -> u64 {
        self.ops.learned()
    }
}
