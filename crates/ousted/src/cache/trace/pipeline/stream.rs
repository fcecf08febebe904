//! The pipeline that streams a trace: parse, number, consume. With more than one thread they overlap.

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, mpsc};

use super::numbering::Numbering;
use super::ration::{Demand, Forgetting, Ration};
use super::sampler::{Sampler, empty_sample};
use crate::base::{Error, Message, Result, Setting, message};
use crate::cache::trace::open::Trace;
use crate::cache::trace::sink::Records;
use crate::cache::trace::summary::TraceSummary;
use crate::cache::trace::time::clock::Ticks;
use crate::cache::types::{Batch, Extent, Model, Owned, ReplayOptions, Requests, SECOND, Stage, Warmup};
use crate::collections::{Id, KeyNames, KeyTable};
use crate::host::threads::{Emit, overlap, stopped};

/// A refusal must be quick, even of an endless trace, so its census stops after so many requests.
const MAX_CENSUS_REQUESTS: u64 = 50_000_000;

/// The last stage of a stream.
pub(crate) trait Consumer {
    fn consume(&mut self, batch: Batch<'_>) -> Result<()>;

    /// Once keys have been forgotten, ids no longer count them. So before each batch, this is told the estimated
    /// number of distinct keys at the batch's start and at its end.
    fn expect_keys(&mut self, _keys: Range<u64>) {}

    /// Under `Forgetting::Unremembered`, whether the id must keep its key.
    fn remembers(&self, _id: Id) -> bool {
        true
    }

    /// Under `Forgetting::All`, takes the keys of the batches since the last call.
    fn take_names(&mut self, _names: KeyNames) -> Result<()> {
        Ok(())
    }
}

/// What is left of a trace that has been read to its end.
pub(crate) struct Streamed {
    pub(crate) summary: TraceSummary,
    pub(crate) table: KeyTable,
    pub(crate) extent: Extent,
    /// The room that reading it takes, under any limit.
    pub(crate) enough_to_read: u64,
    /// With one, the rest is of the sample alone.
    pub(crate) sampler: Option<Sampler>,
}

/// What numbering hands to the consumer: a batch, or else a question.
#[derive(Default)]
struct Parcel {
    batch: Requests<Owned>,
    estimated_keys: Option<Range<u64>>,
    question: Option<Question>,
}

/// Asks which ids are remembered. It queues behind the batches, so the answer takes all of them into account.
struct Question {
    ids: usize,
    names: Option<KeyNames>,
    answer: mpsc::Sender<Vec<bool>>,
}

impl Parcel {
    fn deliver(&mut self, consumer: &mut impl Consumer) -> Result<()> {
        if let Some(Question { ids, names, answer }) = self.question.take() {
            names.map(|names| consumer.take_names(names)).transpose()?;
            return answer
                .send((0..ids as Id).map(|id| consumer.remembers(id)).collect())
                .map_err(|_| stopped());
        }
        if let Some(keys) = self.estimated_keys.take() {
            consumer.expect_keys(keys);
        }
        consumer.consume(self.batch.borrowed())
    }

    fn ask(&mut self, ids: usize, names: Option<KeyNames>, emit: Emit<'_, Self>) -> Result<Vec<bool>> {
        let (answer, answered) = mpsc::channel();
        self.question = Some(Question { ids, names, answer });
        emit(self)?;
        answered.recv().map_err(|_| stopped())
    }
}

impl Trace {
    /// Whether it can be read again, as a pipe cannot.
    pub(crate) fn is_file(&self) -> bool {
        self.length.is_some()
    }

    /// Gives every batch, in order, to a consumer that `start` makes.
    ///
    /// If the records turn out to need sorting, that consumer is dropped, and a second one gets them from the start.
    pub(crate) fn stream<C: Consumer>(
        mut self,
        options: &ReplayOptions,
        demand: Demand<'_>,
        start: impl Fn() -> C,
    ) -> Result<(Streamed, C)> {
        options.check_starts_empty()?;
        let warms_up_by_time = matches!(options.warmup, Some(Warmup::Time(_)));
        self.sink.clock.is_needed |= warms_up_by_time || !self.summary.kv.ttl.is_empty();
        if warms_up_by_time || self.summary.model == Model::Kv {
            self.sink.clock.ticks = Ticks::Moves;
        }
        self.batch_len = self.batch_len.min(options.budget().batch_len());
        self.settle_day_order(options)?;

        let mut read = self.read(options, demand, start());
        if let Some(reopen) = self.reopen.take_if(|_| self.sink.clock.found_disorder) {
            self = self.sorted(&reopen, options)?;
            read = self.read(options, demand, start());
        }
        let path = self.summary.path.clone();
        let (numbering, enough_to_read, consumer) = read.map_err(|error| error.in_file(&path))?;
        let sampler = self.sampler.take();
        let parsed = sampler.as_ref().map_or(numbering.extent.requests, |it| it.thinning.total.requests);
        let summary = self.summarise(&numbering, parsed).map_err(|error| error.in_file(&path))?;
        let Numbering { extent, table, .. } = numbering;
        Ok((Streamed { summary, enough_to_read, extent, table, sampler }, consumer))
    }

    /// Reads to the end. The number is the room that this takes under any limit.
    fn read<C: Consumer>(
        &mut self,
        options: &ReplayOptions,
        demand: Demand<'_>,
        mut consumer: C,
    ) -> Result<(Numbering, u64, C)> {
        self.sampler = options.sample.map(Sampler::new);
        // A sample is chosen by the texts, and a run that needs numbers quotes the first key that is none.
        self.sink.drops_texts =
            !demand.needs_names && self.sampler.is_none() && self.summary.needs_numbers.is_none();

        let mut numbering = Numbering::new(&self.summary, self.has_empty_reads, demand.needs_names);
        let mut ration = Ration::new(demand, options, Arc::clone(&self.windows), self.has_sizes());
        let (total, bytes_read) = (self.length, Arc::clone(&self.bytes_read));
        overlap(
            options.thread_count() > 1,
            |emit| self.number(&mut numbering, &mut ration, options, emit),
            |parcel| {
                let done = bytes_read.load(Ordering::Relaxed);
                options.report(Stage::Reading, done, total)?;
                parcel.deliver(&mut consumer)
            },
        )?;
        let enough_to_read = ration.enough_to_read(&numbering);
        Ok((numbering, enough_to_read, consumer))
    }

    fn parse(&mut self, emit: Emit<'_, Records>) -> Result<()> {
        let (mut records, mut parsed, mut has_more) = (Records::default(), 0, true);
        while has_more && parsed < self.limit {
            self.sink.start(parsed, (self.limit - parsed).min(self.batch_len as u64) as usize);
            let filled = self.decoder.fill(&mut self.sink);
            has_more = self.sink.check_lines().and(filled)?;
            std::mem::swap(&mut records, &mut self.sink.records);
            let has_ended = !has_more || parsed + records.keys.len() as u64 == self.limit;
            if self.sink.clock.ticks == Ticks::Moves && self.sink.clock.is_out_of_order(has_ended) {
                self.sink.clock.found_disorder = true;
                return Err(self.disorder());
            }
            if records.keys.len() == 0 {
                break;
            }
            if parsed == 0 && self.sink.clock.is_needed && records.columns.ticks.is_empty() {
                return Err(no_times());
            }
            parsed += records.keys.len() as u64;
            match &mut self.sampler {
                Some(sampler) => sampler.pass(&mut records, emit)?,
                None => emit(&mut records)?,
            }
        }
        self.sampler.as_mut().map_or(Ok(()), |sampler| sampler.finish(emit))
    }

    /// Once the keys outgrow the memory limit, the rest are only counted, so that the refusal can say what would do.
    fn number(
        &mut self,
        numbering: &mut Numbering,
        ration: &mut Ration<'_>,
        options: &ReplayOptions,
        emit: Emit<'_, Parcel>,
    ) -> Result<()> {
        let (mut parcel, mut refused_at) = (Parcel::default(), None);
        let read = overlap(
            options.thread_count() > 1,
            |emit| self.parse(emit),
            |records| {
                if records.keys.len() == 0 {
                    return options.check_not_cancelled();
                }
                numbering.survey(records);
                if refused_at.is_none() {
                    // A sample's keys are never close together.
                    if options.sample.is_some() || !ration.has_room_for_leaves(numbering, records) {
                        numbering.table.drop_leaves();
                    }
                    if ration.should_forget(numbering, records) {
                        forget(numbering, ration, &mut parcel, emit)?;
                    }
                    if !ration.admits(numbering, records) {
                        ration.give_up(numbering);
                        refused_at = Some(numbering.extent.requests);
                    }
                }
                if let Some(start) = refused_at {
                    options.check_not_cancelled()?;
                    numbering.census().add(records);
                    return if numbering.extent.requests - start < MAX_CENSUS_REQUESTS {
                        Ok(())
                    } else {
                        Err(stopped())
                    };
                }
                let keys_before = numbering.estimated_keys();
                numbering.number(records, &mut parcel.batch)?;
                parcel.estimated_keys =
                    keys_before.zip(numbering.estimated_keys()).map(|(from, to)| from..to);
                emit(&mut parcel)
            },
        );
        if refused_at.is_none() && !ration.windows.was_refused() {
            return read;
        }
        options.check_not_cancelled()?;
        let share_read = if read.is_ok() { Some(1.0) } else { self.share_read(numbering.extent.requests) };
        Err(ration.refusal(numbering, share_read))
    }

    /// How much of what was to be read has been, after so many requests, if that can be told.
    fn share_read(&self, requests: u64) -> Option<f64> {
        let bytes_read = self.bytes_read.load(Ordering::Relaxed);
        // A well-packed file can be in the buffers long before it has been decoded.
        let of_file =
            self.length.filter(|&length| bytes_read < length).map(|length| bytes_read as f64 / length as f64);
        of_file.map(|share| share.max(requests as f64 / self.limit as f64))
    }

    /// `parsed` counts the requests that a sample left out too.
    fn summarise(self, numbering: &Numbering, parsed: u64) -> Result<TraceSummary> {
        let Self { mut summary, decoder, sink, limit, .. } = self;
        summary.skipped_lines = sink.bad_lines.count + decoder.skipped_lines();
        decoder.notes().into_iter().chain(sink.notes()).for_each(|note| summary.note(note));
        summary.server = decoder.server().unwrap_or_default();
        summary.recorded_hit_ratio = decoder.recorded_hit_ratio().filter(|_| summary.model == Model::Kv);
        numbering.summarise(&mut summary);
        if summary.requests == 0 && parsed > 0 {
            return Err(empty_sample());
        }
        if summary.requests == 0 {
            let notes = summary.notes.iter().cloned();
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
        let has_no_repeat = summary.requests == summary.distinct_keys && summary.estimated.is_empty();
        if summary.layout.is_some() && summary.requests > 2 && has_no_repeat {
            summary.note("no key is requested twice: check that the key's column is not a row number");
        }
        if parsed == limit {
            summary.note(Message::remark(message!("stopped at ", Setting::Limit, "; the rest was not read")));
        }
        Ok(summary)
    }
}

fn forget(
    numbering: &mut Numbering,
    ration: &mut Ration<'_>,
    parcel: &mut Parcel,
    emit: Emit<'_, Parcel>,
) -> Result<()> {
    if let Forgetting::All { .. } = ration.demand.forgetting {
        // Waiting for the answer keeps new keys from piling up beside the old.
        parcel.ask(0, Some(numbering.take_names()), emit)?;
    } else {
        numbering.retain(parcel.ask(numbering.table.id_bound(), None, emit)?);
    }
    ration.kept = numbering.table.len() as u64;
    Ok(())
}

fn no_times() -> Error {
    Error::input(
        "the trace has no times, which a TTL and a warm-up by the clock both need",
        message!(
            "name a table's column of times with ",
            Setting::TimeColumn,
            ", or use a log that has times"
        ),
    )
}
