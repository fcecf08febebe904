//! The pipeline that streams a trace: parse, number, consume. With more than one thread they overlap.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::census::Census;
use super::numbering::Numbering;
use super::open::BorrowedTrace;
use super::sink::Records;
use super::summary::TraceSummary;
use crate::cache::model::{Batch, Model, Owned, Progress, ReplayOptions, Requests, SECOND, Stage, Warmup};
use crate::collections::KeyTable;
use crate::error::{Error, Result};
use crate::message::{Message, message, setting};
use crate::overlap::{Emit, overlap};

/// What the buffers between the stages take, at most, on top of everything that grows with the keys.
const BUFFER_MEMORY: u64 = 4 << 20;

impl BorrowedTrace<'_> {
    /// Gives `consume` every batch in order.
    ///
    /// `memory_for` is given what reading takes and the number of keys, and says what the whole run needs.
    pub(crate) fn stream(
        mut self,
        options: &ReplayOptions,
        memory_for: impl Fn(u64, u64) -> u64 + Sync,
        mut consume: impl FnMut(Batch<'_>) -> Result<()>,
    ) -> Result<(TraceSummary, KeyTable)> {
        let warms_up_by_time = matches!(options.warmup, Some(Warmup::Time(_)));
        self.sink.clock.is_needed |= warms_up_by_time || !self.summary.kv.ttl.is_empty();
        self.sink.clock.is_exact |= warms_up_by_time || self.summary.model == Model::Kv;

        let mut numbering = Numbering::new(&self.summary, self.has_empty_reads);
        let (path, total, bytes_read) =
            (self.summary.path.clone(), self.length, Arc::clone(&self.bytes_read));
        let streamed = overlap(
            options.thread_count() > 1,
            |emit| self.number(&mut numbering, options, &memory_for, emit),
            |batch| {
                let done = bytes_read.load(Ordering::Relaxed);
                options.report(Progress { stage: Stage::Reading, done, total })?;
                consume(batch.borrowed())
            },
        );
        let summary = streamed.and_then(|()| self.summarise(&numbering));
        Ok((summary.map_err(|error| error.in_file(&path))?, numbering.table))
    }

    fn parse(&mut self, emit: Emit<'_, Records>) -> Result<()> {
        let (mut records, mut parsed, mut has_more) = (Records::default(), 0, true);
        while has_more && parsed < self.limit {
            self.sink.start(parsed, (self.limit - parsed).min(self.batch_len as u64) as usize);
            let filled = self.decoder.fill(&mut self.sink);
            has_more = self.sink.check_lines().and(filled)?;
            std::mem::swap(&mut records, &mut self.sink.records);
            if records.keys.len() == 0 {
                break;
            }
            if parsed == 0 && self.sink.clock.is_needed && records.columns.ticks.is_empty() {
                return Err(no_times());
            }
            parsed += records.keys.len() as u64;
            emit(&mut records)?;
        }
        Ok(())
    }

    /// Once the keys outgrow the memory limit, the rest are only counted, so that the refusal can say what would do.
    fn number(
        &mut self,
        numbering: &mut Numbering,
        options: &ReplayOptions,
        memory_for: impl Fn(u64, u64) -> u64,
        emit: Emit<'_, Requests<Owned>>,
    ) -> Result<()> {
        let needs = |numbering: &Numbering, keys: usize| {
            memory_for(BUFFER_MEMORY + numbering.memory_for(keys), keys as u64)
        };
        let (mut batch, mut census, limit) = (Requests::default(), None, options.memory());
        let read = overlap(
            options.thread_count() > 1,
            |emit| self.parse(emit),
            |records| {
                if let Some(census) = &mut census {
                    return Census::add(census, records);
                }
                numbering.number(records, &mut batch)?;
                if needs(numbering, numbering.table.len()) > limit {
                    census = Some(Census::of(&numbering.table));
                    return Ok(());
                }
                emit(&mut batch)
            },
        );
        match census {
            Some(census) => Err(options.too_little_memory(needs(numbering, census.keys()), read.is_ok())),
            None => read,
        }
    }

    fn summarise(self, numbering: &Numbering) -> Result<TraceSummary> {
        let Self { mut summary, decoder, sink, limit, .. } = self;
        summary.skipped_lines = sink.bad_lines.count;
        decoder.notes().into_iter().chain(sink.notes()).for_each(|note| summary.note(note));
        summary.server = decoder.server();
        numbering.summarise(&mut summary);
        if summary.requests == 0 {
            let notes = summary.messages().iter().cloned();
            let cause =
                notes.fold(Message::from("the trace has no requests"), |all, it| message!(all, "; ", it));
            return Err(Error::input(cause, "check the file, and the program that wrote it"));
        }
        match sink.clock.range() {
            Some((first, latest)) => {
                (summary.first_time, summary.last_time) = (first, latest);
                summary.seconds = Some((latest - first) as f64 / SECOND as f64);
            }
            None if sink.clock.is_needed => return Err(no_times()),
            None if summary.model == Model::Kv && summary.has_ttls && !sink.clock.has_given_up() => {
                summary.note("the trace has TTLs but no times, so nothing expired");
            }
            None => {}
        }
        if summary.layout.is_some() && summary.requests > 2 && summary.requests == summary.distinct_keys {
            summary.note("no key is requested twice: check that the key's column is not a row number");
        }
        if summary.requests == limit {
            summary.note(message!("stopped at ", setting("limit"), "; the rest was not read"));
        }
        Ok(summary)
    }
}

fn no_times() -> Error {
    Error::input(
        "the trace has no times, which a TTL and a warm-up by the clock both need",
        message!(
            "name a table's column of times with ",
            setting("time_column"),
            ", or use a log that has times"
        ),
    )
}
