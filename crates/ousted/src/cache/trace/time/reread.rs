//! Reading a trace a second time, when the first shows that it must be sorted or that its dates are in doubt.
//!
//! A trace is taken to be in order until it proves otherwise, so one that is pays nothing.

use std::sync::atomic::Ordering::Relaxed;

use super::part::Part;
use super::sorting::SortingRoom;
use crate::base::{Error, Result, Setting, message};
use crate::cache::trace::open::Trace;
use crate::cache::types::{ByteSize, ReplayOptions, Stage};
use crate::host::budget::Budget;
use crate::host::resources::MIB;
use crate::input::Reservation;

/// Opens each of a trace's files again.
pub(crate) type Reopen = Box<dyn Fn() -> Result<Vec<Trace>> + Send>;

impl Trace {
    /// The refusal of records that are out of order, which stands if they cannot be read again.
    pub(crate) fn disorder(&self) -> Error {
        let order = self.sink.clock.disorder_in_words();
        let cause = format!("its records are {order}, and a stream cannot be read again in order of time");
        let cure =
            "save it and name the file, or name the files that it was joined from; or sort it, oldest first";
        Error::input(cause, cure).in_file(&self.summary.path)
    }

    /// If the opening dates could have the day or the month first, reads on until one tells.
    pub(crate) fn settle_day_order(&self, options: &ReplayOptions) -> Result<()> {
        let Some(reopen) = self.reopen.as_ref().filter(|_| self.day_order.is_open()) else { return Ok(()) };
        self.day_order.guessing(|| {
            for Trace { mut decoder, mut sink, summary, .. } in reopen()? {
                let (mut requests, mut has_more) = (0, true);
                while has_more && self.day_order.is_open() {
                    options.check_not_cancelled()?;
                    sink.start(requests, options.budget().batch_len());
                    let filled = decoder.fill(&mut sink);
                    has_more = sink.check_lines().and(filled).map_err(|it| it.in_file(&summary.path))?;
                    requests += sink.records.keys.len() as u64;
                }
            }
            Ok(())
        })
    }

    /// The same trace from its start, with all of its records held in order of time.
    pub(crate) fn sorted(self, reopen: &Reopen, options: &ReplayOptions) -> Result<Self> {
        let Self { mut summary, decoder, sink, length: total, batch_len, .. } = self;
        drop(decoder);
        let mut parts: Vec<Part> = reopen()?.into_iter().map(Part::new).collect();
        let (budget, windows) = (options.budget(), parts[0].trace.windows.clone());
        windows.allow(budget.room());
        let mut earlier = 0;
        for part in &mut parts {
            part.trace.sink.want_as(&sink);
            part.trace.sink.sorting = Some(SortingRoom::new(Reservation::new(&windows), options));
            loop {
                let held = part.hold_more();
                let done = earlier + part.trace.bytes_read.load(Relaxed);
                if windows.was_refused() {
                    let growth = total.map_or(1.0, |total| total as f64 / done as f64);
                    let needed = (windows.reserved() as f64 * growth) as u64;
                    return Err(too_large_to_sort(needed, budget).in_file(&summary.path));
                }
                options.report(Stage::Reading, done, total)?;
                if !held.map_err(|error| error.in_file(&part.trace.summary.path))? {
                    earlier = done;
                    break;
                }
            }
        }
        let order = sink.clock.disorder_in_words();
        summary.note(format!("the records are {order}, so they were replayed in order of time"));
        let mut sorted = Trace::merged(parts);
        sorted.sink.clock.is_needed = sink.clock.is_needed;
        sorted.sink.clock.ticks = sink.clock.ticks;
        Ok(Self { summary, batch_len, ..sorted })
    }
}

/// Neither a sample nor a limit on the requests would help, as both are taken from the sorted records.
fn too_large_to_sort(needed: u64, budget: Budget) -> Error {
    // The replay needs room too, and what is needed is only an estimate.
    let enough = Budget::with_room(2 * needed + 64 * MIB).limit() / MIB;
    let cause = format!(
        "its records are out of order, and sorting them takes more memory than the limit of {}",
        ByteSize(budget.limit())
    );
    let cure =
        message!("sort it by time, oldest first, or pass ", Setting::MemoryLimit.to(format!("{enough}MiB")));
    Error::limit(cause, cure)
}
