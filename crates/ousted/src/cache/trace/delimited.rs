//! Reading the rows of a delimited trace, with a fast path for those that are short and plain.

use super::cells::MAX_SIZE;
use super::decoders::{Decoder, Opened};
use super::ops::Meaning;
use super::options::TraceOptions;
use super::roles::NAMES;
use super::rows::{RowReader, SampleRows};
use super::sink::{Sink, spelled};
use crate::cache::model::Op;
use crate::collections::Key;
use crate::error::{Error, Result};
use crate::input::{Hints, Input, Layout, Row, ShortRow, Source, Table, scan, simplified};
use crate::machine::with_best_instructions;
use crate::message::Message;

pub(super) fn layout(source: &Source, options: &TraceOptions) -> Layout {
    Layout::detect(source, &Hints::new(options.table, NAMES, options.columns()))
}

/// The sound rows among the sampled lines. The others get their errors when they are read in earnest.
pub(super) fn sample_rows(source: &Source, layout: &Layout) -> SampleRows {
    let copy = Input::from_bytes("", source.sample_lines().join(&b'\n'));
    let mut rows = Vec::new();
    if let Ok(mut table) = Source::open(copy).and_then(|copy| Table::new(copy, layout.clone())) {
        while table.advance().unwrap_or(false) {
            let cells = |row: Row<'_>| (0..layout.columns.count).map(|it| row.field(it).to_vec()).collect();
            rows.extend(table.row().map(cells));
        }
    }
    SampleRows(rows)
}

pub(super) fn open(source: Source, layout: Layout, reader: RowReader) -> Result<Opened> {
    let header = if layout.columns.has_header() { "a header" } else { "no header" };
    let description = format!("{}, {header}, {}", layout.delimiter, reader.roles.describe(&layout.columns));
    let (shape, has_entries) = (reader.shape(), reader.key_size.is_some());
    let decoder = DelimitedRows { table: Table::new(source, layout)?, reader };
    Ok(Opened { layout: Some(description), has_entries, ..Opened::new(decoder, shape) })
}

struct DelimitedRows {
    table: Table,
    reader: RowReader,
}

impl DelimitedRows {
    #[inline(always)]
    fn push_rows(&mut self, sink: &mut Sink) -> Result<bool> {
        let simple = SimpleRoles::of(&self.reader);
        self.reader.repeat(sink)?;
        loop {
            if let Some(roles) = simple {
                self.table.take_short_rows(
                    sink.room(),
                    #[inline(always)]
                    |row| roles.push(row, &mut self.reader, sink).is_some(),
                );
            }
            if sink.is_full() {
                return Ok(true);
            }
            if !self.table.advance()? {
                return self.reader.finish().map(|()| false);
            }
            if let Err(error) = self.push_row(sink) {
                let error = self.other_header().unwrap_or(error);
                sink.reject(self.table.locate(error), self.table.row_lines())?;
            }
        }
    }

    #[inline(always)]
    fn push_row(&mut self, sink: &mut Sink) -> Result<()> {
        let row = self.table.row()?;
        match self.reader.parse(|column| row.field(column), sink)? {
            Some(record) => self.reader.push(record, |column| row.field(column), sink),
            None => Ok(()),
        }
    }

    /// Refuses the header of a joined file whose columns are in other places.
    ///
    /// This is no bad line: skipping it would misread every row below it.
    #[cold]
    fn other_header(&mut self) -> Option<Error> {
        let (columns, row) = (&self.reader.cells.columns, self.table.row().ok()?);
        let cells = || (0..columns.count).map(|column| row.field(column));
        if cells().any(scan::looks_numeric) {
            return None;
        }
        let names: Vec<String> = cells().map(|cell| simplified(&String::from_utf8_lossy(cell))).collect();
        // For each name that the first header has too: its column there, and its column here.
        let shared = (0..columns.count).filter_map(|above| {
            let name = simplified(columns.name(above)?);
            Some((above, names.iter().position(|here| *here == name)?))
        });
        if shared.clone().count() < 2 || shared.clone().all(|(above, here)| above == here) {
            return None;
        }
        let cure = "give the files that were joined one at a time";
        Some(Error::usage("found a second header, with other columns", cure))
    }
}

impl Decoder for DelimitedRows {
    fn fill(&mut self, sink: &mut Sink) -> Result<bool> {
        with_best_instructions(
            self,
            #[inline(always)]
            |rows| rows.push_rows(sink),
        )
    }

    fn notes(&self) -> Vec<Message> {
        self.table.notes().into_iter().map(Message::from).chain(self.reader.notes()).collect()
    }
}

/// The usual case of `Roles`: a key in one column, at most one size in bytes, and no filter.
#[derive(Clone, Copy)]
struct SimpleRoles {
    key: usize,
    size: Option<usize>,
    op: Option<usize>,
    ttl: Option<usize>,
    count: Option<usize>,
}

impl SimpleRoles {
    fn of(reader: &RowReader) -> Option<Self> {
        let roles = &reader.roles;
        let (None, &[key], [] | [_]) = (roles.offset, &roles.key[..], &roles.size[..]) else { return None };
        let is_simple = reader.cells.size_unit == 1 && reader.filter.columns().next().is_none();
        let size = roles.size.first().copied();
        is_simple.then_some(Self { key, size, op: roles.op, ttl: roles.ttl, count: roles.count })
    }

    /// As `RowReader`, to which it leaves any row that is in doubt or stands for several requests.
    #[inline(always)]
    fn push(self, row: ShortRow<'_>, reader: &mut RowReader, sink: &mut Sink) -> Option<()> {
        let text = |column| scan::trim(row.field(column).text);
        if self.count.is_some_and(|column| row.field(column).text != b"1") {
            return None;
        }
        let size = match self.size {
            Some(column) => row.field(column).decimal()?.min(MAX_SIZE),
            None => 1,
        };
        let field = row.field(self.key);
        let key = match field.decimal() {
            Some(number) if field.text[0] != b'0' => Key::Number(number),
            _ => spelled(Some(scan::trim(field.text)).filter(|text| !text.is_empty())?),
        };
        let op = match self.op.map(|column| reader.ops.meaning(text(column))) {
            Some(Meaning::Known(op)) => Some(op),
            Some(Meaning::Unknown) => None,
            Some(Meaning::MovesNoBlock) => return None,
            None => Some(Op::READ),
        };
        let ttl = match self.ttl {
            Some(column) => Some(reader.cells.known_ttl(text(column))?),
            None => None,
        };
        if let Some(times) = &mut reader.time {
            let field = row.field(times.column);
            match field.decimal().and_then(|number| times.of_number(number)) {
                Some(time) => sink.set_time(time),
                None => sink.set_time(times.parse(scan::trim(field.text))?),
            }
        }
        if let Some(ttl) = ttl {
            sink.set_ttl(ttl);
        }
        if let (None, Some(column)) = (op, self.op) {
            reader.ops.unknown.count(text(column), 1);
        }
        sink.push(key, size, op.unwrap_or(Op::READ));
        Some(())
    }
}
