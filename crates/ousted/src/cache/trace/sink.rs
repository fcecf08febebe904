//! Where every format puts its requests: it splits ranges into pages, and enforces the limits.

mod fork;

use std::ops::Range;

use super::bad_lines::BadLines;
use super::key_text::{check_length, spelled};
use super::ops::{UnknownOps, blockless_note};
pub(crate) use super::records::Records;
use super::time::clock::Clock;
use super::time::sorting::SortingRoom;
use super::{PageSize, TraceOptions};
use crate::base::{Error, Message, Result, Setting, counted, grouped, message};
use crate::cache::types::{Access, Entry, Model, NO_TTL_GIVEN, Nanos, Op, Tick};
use crate::collections::Key;

const MAX_PAGES_PER_RECORD: u64 = 1 << 20;
/// A batch of long keys ends early, at this much text for each request that it could hold.
const MAX_TEXT_PER_REQUEST: usize = 32;
const DEFAULT_PAGE_SIZE: u64 = 4096;

/// What a format's records hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Keys,
    SizedKeys,
    Addresses,
    /// An address and a length.
    Ranges,
}

/// The pages of the last record that the batch had no room for.
#[derive(Default)]
struct PendingPages {
    pages: Range<u64>,
    op: Op,
    ttl: Option<Nanos>,
}

#[derive(Default)]
pub(crate) struct Sink {
    pub(crate) records: Records,
    /// How many requests the batch may hold.
    wanted: usize,
    /// Whether a key's fingerprint will do for its text.
    pub(super) drops_texts: bool,
    /// How many requests are to be read in all.
    pub(super) limit: Option<u64>,
    pub(crate) page_size: Option<u64>,
    pub(crate) has_sizes: bool,
    page_size_note: Option<Message>,
    /// A format that fills the columns in bulk must `push` each record when this is set.
    pub(crate) skips_empty: bool,
    /// With `skips_empty`, a record's time waits here until its size is known.
    held_time: Option<Nanos>,
    pending: PendingPages,
    pub(crate) clock: Clock,
    /// Set if the records are going to be sorted. Where one's meaning depends on those near it, the format sorts first.
    pub(crate) sorting: Option<SortingRoom>,
    /// What keeps the pages of one volume apart from another's. Empty if there is only one.
    pub(crate) volume: Vec<u8>,
    pub(super) ops: UnknownOps,
    pub(super) bad_lines: BadLines,
    /// What to tell the user if deletes are passed over.
    pub(crate) why_no_deletes: Option<Message>,
    /// Whether a web log is to give its HEADs, and the detail of each request.
    pub(crate) wants_web_details: bool,
    /// Whether a record of an address is to give its `Access`, and to tell a fetch and a modify from a read and a write.
    pub(crate) wants_accesses: bool,
    passed_deletes: u64,
    empty_ranges: u64,
    skipped_empty: u64,
    pub(crate) blockless_commands: u64,
    pub(crate) recovered_records: u64,
}

impl Sink {
    pub(crate) fn new(shape: Shape, model: Model, options: &TraceOptions) -> Self {
        let page_size = match options.page_size {
            None if matches!(shape, Shape::Addresses | Shape::Ranges) => Some(DEFAULT_PAGE_SIZE),
            Some(PageSize::Bytes(bytes)) => Some(bytes),
            _ => None,
        };
        Self {
            page_size,
            has_sizes: page_size.is_none() && matches!(shape, Shape::SizedKeys | Shape::Ranges),
            page_size_note: page_size.and_then(|_| page_size_note(shape)),
            limit: options.limit,
            skips_empty: options.skip_empty,
            clock: Clock::new(options.ttl_column.is_some() && options.model != Some(Model::Page)),
            bad_lines: BadLines::new(options),
            why_no_deletes: (model == Model::Page)
                .then(|| message!(Setting::Model.to("kv"), " simulates them")),
            ..Self::default()
        }
    }

    /// Asks for the same records as the sink of the whole trace.
    pub(crate) fn want_as(&mut self, other: &Self) {
        self.why_no_deletes.clone_from(&other.why_no_deletes);
        self.wants_web_details = other.wants_web_details;
        self.wants_accesses = other.wants_accesses;
        self.page_size = other.page_size;
    }

    /// Starts a batch of at most `wanted` requests, after `earlier` ones.
    pub(crate) fn start(&mut self, earlier: u64, wanted: usize) {
        self.records.restart(earlier);
        self.records.keys.drops_texts = self.drops_texts;
        self.wanted = wanted;
        self.push_pending();
    }

    #[inline(always)]
    pub(crate) fn room(&self) -> usize {
        if self.room_for_text() > 0 { self.wanted - self.records.keys.len() } else { 0 }
    }

    /// The key that uses this up is the batch's last.
    #[inline(always)]
    pub(super) fn room_for_text(&self) -> usize {
        (self.wanted * MAX_TEXT_PER_REQUEST).saturating_sub(self.records.keys.text_len())
    }

    #[inline(always)]
    pub(crate) fn is_full(&self) -> bool {
        self.room() == 0
    }

    /// Whether `count` records are deletes that must be left out. Ask before giving anything else of them.
    #[inline(always)]
    pub(crate) fn passes_over(&mut self, op: Op, count: u64) -> bool {
        let is_passed_over = self.why_no_deletes.is_some() && op.is_delete();
        if is_passed_over {
            self.passed_deletes = self.passed_deletes.saturating_add(count);
        }
        is_passed_over
    }

    /// Gives the time of the record that is about to be pushed.
    #[inline(always)]
    pub(crate) fn set_time(&mut self, time: Nanos) {
        if self.skips_empty {
            self.held_time = Some(time);
        } else {
            self.move_clock(time);
        }
    }

    #[inline(always)]
    fn move_clock(&mut self, time: Nanos) {
        if self.clock.advance(time) {
            let position = self.records.columns.start + self.records.keys.len() as u64;
            self.records.columns.ticks.push(Tick { position, time });
        }
    }

    /// Gives the TTL of the request that is about to be pushed, where 0 is none.
    #[inline(always)]
    pub(crate) fn set_ttl(&mut self, ttl: Nanos) {
        put(&mut self.records.columns.ttls, self.records.keys.len(), NO_TTL_GIVEN, ttl);
    }

    /// Gives the entry of the request that is about to be pushed. A format gives one for every request, or for none.
    #[inline(always)]
    pub(crate) fn set_entry(&mut self, entry: Entry) {
        // A record that was left out has left its entry behind.
        put(&mut self.records.columns.entries, self.records.keys.len(), entry, entry);
    }

    /// Gives the detail of the request that is about to be pushed. A format gives one for every request, or for none.
    #[inline(always)]
    pub(crate) fn set_detail(&mut self, detail: u64) {
        put(&mut self.records.columns.details, self.records.keys.len(), 0, detail);
    }

    /// One request. The size, which may be `UNKNOWN_SIZE`, is ignored unless the trace has sizes.
    #[inline(always)]
    pub(crate) fn push(&mut self, key: Key<'_>, size: u64, op: Op) {
        if !self.skips_empty || self.keeps(size) {
            self.append(key, size, op);
        }
    }

    /// Whether `skips_empty` keeps a record. One that it leaves out gives neither a time nor a TTL.
    fn keeps(&mut self, size: u64) -> bool {
        let time = self.held_time.take();
        if size == 0 {
            self.skipped_empty += 1;
            self.records.columns.ttls.truncate(self.records.keys.len());
        } else if let Some(time) = time {
            self.move_clock(time);
        }
        size > 0
    }

    /// As `push`, whatever `skips_empty` says.
    #[inline(always)]
    pub(crate) fn append(&mut self, key: Key<'_>, size: u64, op: Op) {
        if op != Op::READ {
            self.records.columns.ops.resize(self.records.keys.len(), Op::READ);
            self.records.columns.ops.push(op);
        }
        if self.has_sizes {
            self.records.columns.sizes.push(size);
        }
        self.records.keys.push(key);
    }

    /// One request for a key as the trace spells it, which is not empty.
    #[inline(always)]
    pub(crate) fn push_text(&mut self, text: &[u8], size: u64, op: Op) -> Result<()> {
        check_length(text)?;
        self.push(spelled(text), size, op);
        Ok(())
    }

    /// An access to `length` bytes from `start`, which is in units of `unit` bytes.
    #[inline(always)]
    pub(crate) fn push_range(&mut self, start: u64, unit: u64, length: u64, op: Op) -> Result<()> {
        check_length(&self.volume)?;
        if self.skips_empty && !self.keeps(length) {
            return Ok(());
        }
        let Some(page_size) = self.page_size else {
            self.push_on_volume(start, length, op);
            return Ok(());
        };
        let first = start.checked_mul(unit);
        let last = first.and_then(|first| first.checked_add(length.saturating_sub(1)));
        let (first, last) = first.zip(last).ok_or_else(past_the_end)?;
        let page = |byte: u64| {
            if page_size.is_power_of_two() { byte >> page_size.trailing_zeros() } else { byte / page_size }
        };
        self.empty_ranges += u64::from(length == 0);
        let pages = page(last) - page(first) + 1;
        if self.wants_accesses {
            self.set_detail(Access { offset: first - page(first) * page_size, pages }.detail());
        }
        self.push_pages(page(first), pages, op)
    }

    /// Requests `count` pages in order. Those that do not fit wait for the next batch.
    #[inline(always)]
    pub(crate) fn push_pages(&mut self, first: u64, count: u64, op: Op) -> Result<()> {
        if count == 1 {
            self.push_on_volume(first, 0, op);
        } else if count <= MAX_PAGES_PER_RECORD {
            let pages = first..first.checked_add(count).ok_or_else(past_the_end)?;
            let ttl = self.records.columns.ttls.get(self.records.keys.len()).copied();
            self.pending = PendingPages { pages, op, ttl };
            self.push_pending();
        } else {
            let cause = format!(
                "one record spans {} pages, past the limit of {}",
                grouped(count),
                grouped(MAX_PAGES_PER_RECORD)
            );
            return Err(Error::limit(
                cause,
                message!(
                    "check the record and the format, or give a larger ",
                    Setting::PageSize,
                    " if its length is in bytes"
                ),
            ));
        }
        Ok(())
    }

    fn push_pending(&mut self) {
        let PendingPages { op, ttl, .. } = self.pending;
        if self.volume.is_empty() && op == Op::READ && ttl.is_none() {
            let room = self.room();
            return self.records.keys.extend(self.pending.pages.by_ref().take(room));
        }
        while !self.is_full()
            && let Some(page) = self.pending.pages.next()
        {
            if let Some(ttl) = ttl {
                self.set_ttl(ttl);
            }
            self.push_on_volume(page, 0, op);
        }
    }

    #[inline(always)]
    fn push_on_volume(&mut self, number: u64, size: u64, op: Op) {
        if self.volume.is_empty() {
            return self.append(Key::Number(number), size, op);
        }
        let mut key = std::mem::take(&mut self.volume);
        let volume_len = key.len();
        key.push(b':');
        key.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        self.append(Key::Text(&key), size, op);
        key.truncate(volume_len);
        self.volume = key;
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = Message> {
        let records = |count: u64| (count > 0).then(|| counted(count, "record"));
        let notes = [
            self.bad_lines.note().map(Message::from),
            records(self.empty_ranges).map(|records| {
                let assumed = format!("{records} of length 0 requested one page each; ");
                message!(assumed, Setting::SkipEmpty, " leaves them out")
            }),
            records(self.skipped_empty).map(|records| format!("left out {records} of size 0").into()),
            records(self.recovered_records)
                .map(|records| format!("recovered {records} from behind the program's own output").into()),
            (self.why_no_deletes.clone().filter(|_| self.passed_deletes > 0)).map(|why| {
                message!(format!("passed over {}; ", counted(self.passed_deletes, "delete")), why)
            }),
            blockless_note(self.blockless_commands),
            self.page_size_note.clone(),
            self.ops.note().map(Message::from),
            self.clock.note(),
        ];
        notes.into_iter().flatten()
    }
}

/// Makes `item` the column's last, at `index`.
#[inline(always)]
fn put<T: Copy>(column: &mut Vec<T>, index: usize, filler: T, item: T) {
    if column.len() != index {
        column.resize(index, filler);
    }
    column.push(item);
}

/// What to say of a page size on a trace that has no addresses.
fn page_size_note(shape: Shape) -> Option<Message> {
    match shape {
        Shape::Keys => Some(message!(
            "each key is one page, and keys are not grouped; if they are addresses, give ",
            Setting::AddressBase,
            " 10 or 16"
        )),
        Shape::SizedKeys => {
            Some(message!("each key weighs one page, as ", Setting::PageSize, " says, and not its own size"))
        }
        Shape::Addresses | Shape::Ranges => None,
    }
}

fn past_the_end() -> Error {
    Error::input("the record reaches past the last 64-bit address", "check the record and the format")
}
