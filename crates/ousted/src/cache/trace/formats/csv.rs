//! `csv`: any delimited text, with columns for a key or a block range, a size and an operation.

use crate::cache::trace::prelude::*;
use crate::cache::trace::roles::{KEYS, NAMES, Roles};
use crate::cache::trace::sink::{join_key, spelled};
use crate::input::{Columns, Hints, Layout, Row, ShortRow, Table};
use crate::machine::with_best_instructions;

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "csv",
    about: "delimited text, runs of spaces included; delimiter, header and columns are detected",
    sample: "1700000000,user:7,512,get",
    content: Content::Text,
    model: Model::Page,
    // It is tried last, and its refusal lists the columns.
    fits: |_, _| true,
    open,
};

pub(super) const ENDINGS: &[&str] = &[".csv", ".tsv"];

fn layout(source: &Source, options: &TraceOptions) -> Layout {
    Layout::detect(source, &Hints::new(options.table, NAMES, options.columns()))
}

pub(super) fn has_key_among_several_columns(source: &Source, options: &TraceOptions) -> bool {
    let Layout { columns, usual_width, .. } = layout(source, options);
    columns.all_known(KEYS).first().is_some_and(|_| usual_width > 1 && columns.name(1).is_some())
}

fn open(source: Source, options: &TraceOptions) -> Result<Opened> {
    let layout = layout(&source, options);
    let roles = Roles::choose(&layout.columns, options)?;
    let shape = match (roles.offset.is_some(), roles.size.is_empty()) {
        (true, true) => Shape::Addresses,
        (true, false) => Shape::Ranges,
        (false, true) => Shape::Keys,
        (false, false) => Shape::SizedKeys,
    };
    let (description, mut notes) = (roles.describe(&layout), roles.notes(&layout.columns));
    if !layout.columns.has_header() && !layout.has_numbers && options.table.header.is_none() {
        notes.push("the first row was read as data; pass --header yes if it is a header".into());
    }
    let sector_size = options.sector_size.unwrap_or(1);
    let cells = Cells { roles, columns: layout.columns.clone(), sector_size, joined_key: Vec::new() };
    Ok(Opened {
        layout: Some(description),
        notes: notes.into_iter().map(Message::from).collect(),
        ..Opened::new(Rows { table: Table::new(source, layout)?, cells }, shape)
    })
}

struct Rows {
    table: Table,
    cells: Cells,
}

impl Rows {
    #[inline(always)]
    fn push_rows(&mut self, sink: &mut Sink) -> Result<bool> {
        let simple = SimpleRoles::of(&self.cells.roles);
        loop {
            if let Some(roles) = simple {
                self.table.take_short_rows(
                    sink.room(),
                    #[inline(always)]
                    |row| roles.push(row, sink).is_some(),
                );
            }
            if sink.is_full() {
                return Ok(true);
            }
            if !self.table.advance()? {
                return Ok(false);
            }
            let pushed = match self.table.row() {
                Ok(row) => self.cells.push(row, sink),
                Err(fault) => Err(fault),
            };
            if let Err(error) = pushed {
                sink.reject(self.table.locate(error), self.table.row_lines())?;
            }
        }
    }
}

impl Decoder for Rows {
    fn fill(&mut self, sink: &mut Sink) -> Result<bool> {
        with_best_instructions(
            self,
            #[inline(always)]
            |rows| rows.push_rows(sink),
        )
    }

    fn notes(&self) -> Vec<Message> {
        self.table.notes().into_iter().map(Message::from).collect()
    }
}

/// The usual case of `Roles`: a key in one column, and at most one size.
#[derive(Clone, Copy)]
struct SimpleRoles {
    key: usize,
    size: Option<usize>,
    op: Option<usize>,
}

impl SimpleRoles {
    fn of(roles: &Roles) -> Option<Self> {
        let (None, &[key], [] | [_]) = (roles.offset, &roles.key[..], &roles.size[..]) else { return None };
        Some(Self { key, size: roles.size.first().copied(), op: roles.op })
    }

    /// As `Cells::push`, to which it leaves any row that is in doubt.
    #[inline(always)]
    fn push(self, row: ShortRow<'_>, sink: &mut Sink) -> Option<()> {
        let size = match self.size {
            Some(column) => row.field(column).decimal()?,
            None => 1,
        };
        let field = row.field(self.key);
        let key = match field.decimal() {
            Some(number) if field.text[0] != b'0' => Key::Number(number),
            _ => spelled(Some(scan::trim(field.text)).filter(|text| !text.is_empty())?),
        };
        let op = self.op.map_or(Op::READ, |column| sink.ops.parse(scan::trim(row.field(column).text)));
        sink.push(key, size, op);
        Some(())
    }
}

/// Turns a row's cells into requests.
struct Cells {
    roles: Roles,
    columns: Columns,
    sector_size: u64,
    joined_key: Vec<u8>,
}

impl Cells {
    #[cold]
    fn unexpected(&self, wanted: &str, found: &[u8], column: usize) -> Error {
        Error::input(self.columns.unexpected(wanted, column, found), "mend the row")
    }

    #[inline(always)]
    fn number(&self, row: Row<'_>, column: usize) -> Result<u64> {
        let text = row.field(column);
        scan::whole_number(text).ok_or_else(|| self.unexpected("a whole number", text, column))
    }

    #[inline(always)]
    fn key_part<'a>(&self, row: Row<'a>, column: usize) -> Result<&'a [u8]> {
        let text = row.field(column);
        if text.is_empty() { Err(self.unexpected("a key", text, column)) } else { Ok(text) }
    }

    /// Whatever can fail comes first, so that a bad row leaves no trace in the sink.
    #[inline(always)]
    fn push(&mut self, row: Row<'_>, sink: &mut Sink) -> Result<()> {
        let mut size = u64::from(self.roles.size.is_empty());
        for &column in &self.roles.size {
            size = size.saturating_add(self.number(row, column)?);
        }
        let op = self.roles.op.map(|column| row.field(column));
        if let (None, &[column]) = (self.roles.offset, &self.roles.key[..]) {
            let key = self.key_part(row, column)?;
            let op = op.map_or(Op::READ, |op| sink.ops.parse(op));
            return sink.push_text(key, size, op);
        }
        let offset = self.roles.offset.map(|column| self.number(row, column)).transpose()?;
        for &column in &self.roles.key {
            self.key_part(row, column)?;
        }
        let op = op.map_or(Op::READ, |op| sink.ops.parse(op));
        let joined = if offset.is_some() { &mut sink.volume } else { &mut self.joined_key };
        join_key(joined, self.roles.key.iter().map(move |&column| row.field(column)));
        match offset {
            Some(offset) => sink.push_range(offset, self.sector_size, size, op),
            None => sink.push_text(&self.joined_key, size, op),
        }
    }
}
