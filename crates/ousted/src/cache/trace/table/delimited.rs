//! Reading the rows of a delimited trace.

use super::roles::NAMES;
use super::rows::{RowReader, SampleRows};
use super::short_rows::SimpleRoles;
use crate::base::{Error, Message, Result};
use crate::cache::trace::decoders::Opened;
use crate::cache::trace::options::TraceOptions;
use crate::cache::trace::parallel::{Parallel, TextDecoder};
use crate::cache::trace::sink::Sink;
use crate::host::machine::with_best_instructions;
use crate::input::{Hints, Input, Layout, Lines, Row, Source, Table, Tally, scan, simplified};

pub(crate) fn layout(source: &Source, options: &TraceOptions) -> Layout {
    Layout::detect(source, &Hints::new(options.table, NAMES, options.columns()))
}

/// The sound rows among the sampled lines. The others get their errors when they are read in earnest.
pub(crate) fn sample_rows(source: &Source, layout: &Layout) -> SampleRows {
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

pub(crate) fn open(source: Source, layout: Layout, reader: RowReader) -> Result<Opened> {
    let header = if layout.columns.has_header() { "a header" } else { "no header" };
    let description = format!("{}, {header}, {}", layout.delimiter, reader.roles.describe(&layout.columns));
    let mut table = Table::new(source, layout)?;
    table.may_end_with_sum = true;
    Ok(Opened {
        layout: Some(description),
        ..reader.opened(|reader| Parallel::new(DelimitedRows { table, reader }))
    })
}

struct DelimitedRows {
    table: Table,
    reader: RowReader,
}

impl DelimitedRows {
    #[inline(always)]
    fn push_rows(&mut self, sink: &mut Sink) -> Result<bool> {
        let simple = SimpleRoles::of(&self.reader).filter(|_| !sink.skips_empty);
        self.reader.repeat(sink)?;
        loop {
            if let Some(roles) = simple {
                roles.take_rows(&mut self.table, &mut self.reader, sink);
            }
            if sink.is_full() {
                return Ok(true);
            }
            if !self.table.advance()? {
                return Ok(false);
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

impl Tally for DelimitedRows {
    fn counts(&mut self) -> Vec<&mut u64> {
        self.table.counts().into_iter().chain(self.reader.counts()).collect()
    }

    fn learned(&self) -> u64 {
        self.table.learned() + self.reader.learned()
    }
}

impl TextDecoder for DelimitedRows {
    fn lines(&mut self) -> &mut Lines {
        &mut self.table.lines
    }

    fn can_fork(&self) -> bool {
        self.table.can_fork() && self.reader.can_fork()
    }

    fn fork(&self, lines: Lines) -> Self {
        Self { table: self.table.fork(lines), reader: self.reader.fork() }
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<bool> {
        self.reader.finish(sink)
    }

    fn push_lines(&mut self, sink: &mut Sink) -> Result<bool> {
        with_best_instructions(
            self,
            #[inline(always)]
            |rows| rows.push_rows(sink),
        )
    }

    fn recorded_hit_ratio(&self) -> Option<f64> {
        self.reader.recorded_hit_ratio()
    }

    fn notes(&self) -> Vec<Message> {
        self.table.notes().into_iter().map(Message::from).chain(self.reader.notes()).collect()
    }
}
