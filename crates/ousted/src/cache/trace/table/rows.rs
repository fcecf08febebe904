//! Turns the rows of a table into requests, whether the table is delimited text or JSON Lines.

use super::cells::{Cells, MAX_SIZE, is_missing};
use super::column_notes::ColumnNotes;
use super::column_units::{offset_unit, size_unit};
use super::roles::Roles;
use super::time_column::TimeColumn;
use crate::base::{Message, Result, Setting, counted, message};
use crate::cache::trace::TraceOptions;
use crate::cache::trace::formats::early_fills::EarlyFills;
use crate::cache::trace::ops::{Meaning, OpWords, blockless_note};
use crate::cache::trace::sink::{Shape, Sink};
use crate::cache::trace::time::sorting::Sorter;
use crate::cache::trace::web::WebTable;
use crate::cache::types::{Entry, Model, Nanos, Op, UNKNOWN_SIZE};
use crate::input::{Columns, RowFilter, Tally};

/// The cells of a table's first rows.
pub(crate) struct SampleRows(pub(crate) Vec<Vec<Vec<u8>>>);

impl SampleRows {
    /// A column's cells that are not empty.
    pub(crate) fn filled(&self, column: usize) -> Vec<&[u8]> {
        let cells = self.0.iter().filter_map(|row| row.get(column));
        cells.map(Vec::as_slice).filter(|cell| !cell.is_empty()).collect()
    }
}

/// What a row says, apart from its key.
#[derive(Clone, Copy, Default)]
pub(crate) struct Record {
    pub(crate) op: Op,
    pub(super) is_op_unknown: bool,
    pub(super) size: u64,
    pub(crate) time: Option<Nanos>,
    pub(super) ttl: Option<Nanos>,
    pub(super) entry: Option<Entry>,
    pub(super) count: u64,
    /// How many of those hit in the recorded cache.
    pub(super) hits: u64,
}

/// The rows that gave no request, by the reason.
#[derive(Clone, Copy, Default)]
struct PassedOver {
    filtered: u64,
    blockless: u64,
    zero_counts: u64,
    failed_reads: u64,
}

pub(crate) struct RowReader {
    pub(crate) roles: Roles,
    pub(crate) cells: Cells,
    pub(crate) ops: OpWords,
    pub(crate) time: Option<TimeColumn>,
    pub(crate) filter: RowFilter,
    pub(super) sector_size: u64,
    /// Under the kv model, the first of two columns of sizes is the key's, and the second the value's.
    pub(crate) key_size: Option<usize>,
    /// The last row that went through `repeat`. Its count is how many of its requests are still to come.
    pub(super) last: Record,
    pub(super) last_key: Vec<u8>,
    pub(super) last_offset: Option<u64>,
    passed_over: PassedOver,
    /// Whether only the rows that are reads of an access log count as reads.
    follows_statuses: bool,
    pub(crate) early_fills: Option<EarlyFills>,
    /// What reads the rows in place of the roles, if they are a web log's.
    pub(crate) web: Option<Box<WebTable>>,
    /// The rows, with their keys, that must be put in order before their fills can be found.
    pub(super) unsorted: Sorter<(Record, Box<[u8]>)>,
    /// The reads that have been requested, and how many of them hit in the recorded cache.
    pub(super) recorded: (u64, u64),
}

impl RowReader {
    pub(crate) fn new(
        columns: Columns,
        roles: Roles,
        sample: &SampleRows,
        options: &TraceOptions,
        model: Model,
    ) -> Result<Self> {
        let is_time_required = options.time_column.is_some() || model == Model::Kv && roles.ttl.is_some();
        let (size_unit, sector_size) =
            (size_unit(&columns, &roles, options)?, offset_unit(&columns, &roles, options)?);
        let filter = RowFilter::new(&options.filters, &columns)?;
        let reader = Self {
            // Naming the key's column makes any log a plain table, and a filter says which statuses count.
            follows_statuses: options.key_column.is_none()
                && filter.columns().all(|it| Some(it) != roles.status),
            ops: OpWords::new(options, &roles.op.map(|column| sample.filled(column)).unwrap_or_default()),
            time: roles
                .time
                .map(|it| TimeColumn::new(it, &columns, &sample.filled(it), options, is_time_required)),
            filter,
            cells: Cells::new(columns, roles.ttl, size_unit, options, model),
            key_size: roles.size.first().copied().filter(|_| roles.size.len() == 2 && model == Model::Kv),
            roles,
            sector_size,
            last: Record::default(),
            last_key: Vec::new(),
            last_offset: None,
            passed_over: PassedOver::default(),
            early_fills: None,
            web: None,
            unsorted: Sorter::default(),
            recorded: (0, 0),
        };
        if let Some(column) = reader.roles.offset {
            sample
                .filled(column)
                .into_iter()
                .try_for_each(|cell| reader.cells.check_padding(column, cell))?;
        }
        // A run with a limit may stop before the first address that has a letter.
        if let Some(column) =
            reader.roles.offset.filter(|_| options.limit.is_some() && options.filters.is_empty())
        {
            sample.filled(column).into_iter().try_for_each(|cell| reader.cells.check_base(column, cell))?;
        }
        Ok(reader)
    }

    /// Fills are found among the rows of a second, so those must be read in one place.
    pub(crate) fn can_fork(&self) -> bool {
        self.last.count == 0 && self.early_fills.is_none()
    }

    pub(crate) fn fork(&self) -> Self {
        Self {
            roles: self.roles.clone(),
            cells: self.cells.clone(),
            ops: self.ops.clone(),
            time: self.time.as_ref().map(TimeColumn::fork),
            filter: self.filter.clone(),
            last_key: Vec::new(),
            early_fills: None,
            web: self.web.clone(),
            unsorted: Sorter::default(),
            ..*self
        }
    }

    pub(crate) fn shape(&self) -> Shape {
        match (self.roles.offset.is_some(), self.roles.size.is_empty()) {
            (true, true) => Shape::Addresses,
            (true, false) => Shape::Ranges,
            (false, true) => Shape::Keys,
            (false, false) => Shape::SizedKeys,
        }
    }

    /// Whether a column has a role or a filter.
    pub(crate) fn reads(&self, column: usize) -> bool {
        self.roles.uses(column)
            || self.web.as_ref().is_some_and(|web| web.reads(column))
            || self.filter.columns().any(|filtered| filtered == column)
    }

    /// What was assumed of the columns, and which were left unused.
    pub(crate) fn column_notes(&self, sample: &SampleRows, options: &TraceOptions) -> Vec<Message> {
        if self.web.is_some() {
            return Vec::new();
        }
        let (columns, model) = (&self.cells.columns, self.cells.model);
        let notes = ColumnNotes { columns, roles: &self.roles, sample, options, model };
        notes.all(|column| self.reads(column))
    }

    /// Reads all of a row but its key. `cell` gives its text in a column. `None` if it leaves no request to make.
    #[inline(always)]
    pub(crate) fn parse<'a>(
        &mut self,
        cell: impl Fn(usize) -> &'a [u8],
        sink: &mut Sink,
    ) -> Result<Option<Record>> {
        if self.filter.columns().next().is_some() && !self.filter.keeps(&cell) {
            self.passed_over.filtered += 1;
            return Ok(None);
        }
        if self.web.is_some() {
            return self.push_web_row(cell, sink).map(|()| None);
        }
        let mut record = Record { count: 1, ..Record::default() };
        match self.roles.op.map(|column| self.ops.meaning(cell(column))) {
            Some(Meaning::Known(op)) => record.op = op,
            Some(Meaning::Unknown) => record.is_op_unknown = true,
            Some(Meaning::MovesNoBlock) => {
                self.passed_over.blockless += 1;
                return Ok(None);
            }
            None => {}
        }
        record.size = match self.roles.status {
            None => self.size(&cell)?,
            Some(column) => {
                let status = Some(cell(column)).filter(|text| !is_missing(text));
                let status = status.map(|text| self.cells.number(column, text)).transpose()?;
                if self.follows_statuses && record.op == Op::READ && !self.is_web_read(status, &cell) {
                    self.passed_over.failed_reads += 1;
                    return Ok(None);
                }
                match self.roles.size[..] {
                    [_, ..] if status == Some(304) => UNKNOWN_SIZE,
                    [size] if cell(size) == b"-" => 0,
                    _ => self.size(&cell)?,
                }
            }
        };
        if let Some(column) = self.roles.value_size
            && record.op == Op::READ
            && self.cells.size(column, cell(column))? == Some(0)
        {
            record.op = Op::EMPTY_READ;
        }
        if let Some(column) = self.key_size {
            let key_len = self.cells.size(column, cell(column))?.unwrap_or(0);
            record.entry = Some(Entry::new(key_len, 0));
        }
        if let Some(column) = self.roles.ttl {
            record.ttl = Some(self.cells.ttl(column, cell(column))?);
        }
        if let Some(column) = self.roles.count {
            record.count = self.cells.count(column, cell(column))?;
            if record.count == 0 {
                self.passed_over.zero_counts += 1;
                return Ok(None);
            }
        }
        if let Some(column) = self.roles.hits.filter(|&column| !is_missing(cell(column))) {
            record.hits = self.cells.number(column, cell(column))?;
        }
        if sink.passes_over(record.op, record.count) {
            return Ok(None);
        }
        if let Some(column) = self.time.as_ref().map(|time| time.column) {
            record.time = read_time(&mut self.time, cell(column), &self.cells.columns, sink)?;
        }
        Ok(Some(record))
    }

    fn is_web_read<'a>(&self, status: Option<u64>, cell: impl Fn(usize) -> &'a [u8]) -> bool {
        let method = self.roles.op.map_or(&[][..], cell);
        matches!(status, Some(200 | 206 | 304))
            && !matches!(method, b"HEAD" | b"POST" | b"PATCH" | b"OPTIONS" | b"CONNECT")
    }

    #[inline(always)]
    fn size<'a>(&self, cell: impl Fn(usize) -> &'a [u8]) -> Result<u64> {
        let mut total = Some(u64::from(self.roles.size.is_empty()));
        for &column in &self.roles.size {
            let part = match self.roles.offset {
                // A range cannot borrow its length from another.
                Some(_) => {
                    Some(self.cells.number(column, cell(column))?.saturating_mul(self.cells.size_unit))
                }
                None => self.cells.size(column, cell(column))?,
            };
            total = total.zip(part).map(|(total, part)| total.saturating_add(part));
        }
        Ok(total.map_or(UNKNOWN_SIZE, |total| total.min(MAX_SIZE)))
    }

    pub(crate) fn recorded_hit_ratio(&self) -> Option<f64> {
        let (reads, hits) = self.recorded;
        (reads > 0).then(|| hits as f64 / reads as f64).or_else(|| self.web.as_ref()?.recorded_hit_ratio())
    }

    /// What was assumed or passed over in the rows so far.
    pub(crate) fn notes(&self) -> Vec<Message> {
        let PassedOver { filtered, blockless, zero_counts, failed_reads } = self.passed_over;
        let mut notes = self.filter.finish().unwrap_or_default();
        if filtered > 0 {
            notes.push(Message::remark(message!(
                Setting::Where,
                format!(" left out {}", counted(filtered, "row"))
            )));
        }
        if zero_counts > 0 {
            notes.push(format!("passed over {} with a count of 0", counted(zero_counts, "row")).into());
        }
        if failed_reads > 0 {
            let rows = counted(failed_reads, "row");
            notes
                .push(format!("only a GET with status 200, 206 or 304 is a read: passed over {rows}").into());
        }
        notes.extend(self.web.iter().flat_map(|web| web.notes()));
        notes.extend(blockless_note(blockless));
        notes.extend(self.ops.note());
        notes.extend(self.time.as_ref().and_then(|time| time.note(&self.cells.columns)));
        notes
    }
}

impl Tally for RowReader {
    fn counts(&mut self) -> Vec<&mut u64> {
        let (PassedOver { filtered, blockless, zero_counts, failed_reads }, (reads, hits)) =
            (&mut self.passed_over, &mut self.recorded);
        let own = [filtered, blockless, zero_counts, failed_reads, reads, hits];
        let of_web = self.web.iter_mut().flat_map(|web| web.counts());
        own.into_iter().chain(self.ops.unknown.counts()).chain(of_web).collect()
    }

    fn learned(&self) -> u64 {
        let of_time = self.time.as_ref().map_or(0, Tally::learned);
        let of_web = self.web.as_deref().map_or(0, Tally::learned);
        self.ops.unknown.learned() + self.filter.learned() + of_time + of_web
    }
}

/// A time that cannot be read and is not needed ends the reading of times.
#[inline(always)]
pub(crate) fn read_time(
    column: &mut Option<TimeColumn>,
    text: &[u8],
    columns: &Columns,
    sink: &mut Sink,
) -> Result<Option<Nanos>> {
    let Some(times) = column else { return Ok(None) };
    let time = times.parse(text);
    if time.is_none() {
        let fault = times.fault(text, columns);
        if times.is_required {
            return Err(fault);
        }
        sink.clock.give_up(fault)?;
        *column = None;
    }
    Ok(time)
}
