//! Web logs as JSON Lines or tables: any that has a status, and a request line or a method with a URL.

use std::net::IpAddr;

use super::names::{Field, Places};
use super::reader::{CacheStatus, Line, Reader, without_port};
use crate::cache::trace::prelude::*;
use crate::cache::trace::table::cells::MAX_SIZE;
use crate::cache::trace::table::roles::Roles;
use crate::cache::trace::table::rows::{RowReader, SampleRows, read_time};
use crate::cache::types::UNKNOWN_SIZE;
use crate::input::{Columns, RowFilter};

const METHODS: [&str; 8] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "CONNECT"];
/// A table with one of these is a cache's log, whatever else it has.
const NAMES_OF_A_CACHE: &[&str] = &["key", "cachekey", "ttl", "opcount"];

#[derive(Clone)]
pub(crate) struct WebTable {
    places: Places,
    reader: Reader,
    date: Vec<u8>,
}

impl WebTable {
    /// `None` if the table is no web log, or the user has said what its columns mean.
    pub(crate) fn of(
        columns: &Columns,
        sample: &SampleRows,
        options: &TraceOptions,
    ) -> Option<(Self, Roles)> {
        let has_own_ops = !options.write_ops.is_empty() || !options.delete_ops.is_empty();
        let is_plain = options.columns().next().is_some() || has_own_ops || options.address_base.is_some();
        if is_plain || !columns.all_known(NAMES_OF_A_CACHE).is_empty() {
            return None;
        }
        let mut places =
            Places::find(columns, |field, column| suits(field, columns.name(column), &sample.filled(column)));
        let (url, status) = (places.url()?, places.of(Field::Status)?);
        places.of(Field::Request).or(places.of(Field::Method))?;

        let is_time_of_day =
            |column| sample.filled(column).iter().all(|it| it.len() < 16 && it.contains(&b':'));
        if !places.of(Field::Time).is_some_and(is_time_of_day) {
            places.set(Field::Day, None);
        }
        let mut roles = Roles {
            key: places.of(Field::Host).into_iter().chain([url]).collect(),
            size: Vec::from_iter(places.of(Field::Size)),
            op: places.of(Field::Method),
            status: Some(status),
            ..Roles::default()
        };
        roles.time = places.of(Field::Time).or_else(|| roles.unused_time(columns));
        places.set(Field::Time, roles.time);
        let mut reader = Reader::default();
        reader.takes_any_status = RowFilter::new(&options.filters, columns)
            .is_ok_and(|filter| filter.columns().any(|it| it == status));
        Some((Self { places, reader, date: Vec::new() }, roles))
    }

    pub(crate) fn reads(&self, column: usize) -> bool {
        self.places.field_in(column).is_some()
    }

    pub(crate) fn recorded_hit_ratio(&self) -> Option<f64> {
        self.reader.recorded_hit_ratio()
    }

    pub(crate) fn notes(&self) -> Vec<Message> {
        self.reader.notes()
    }
}

impl Tally for WebTable {
    fn counts(&mut self) -> Vec<&mut u64> {
        self.reader.counts()
    }

    fn learned(&self) -> u64 {
        self.reader.learned()
    }
}

/// Whether a column's first cells are what a field of its name should hold.
fn suits(field: Field, name: Option<&str>, cells: &[&[u8]]) -> bool {
    let most =
        |test: &dyn Fn(&[u8]) -> bool| cells.iter().filter(|cell| test(cell)).count() * 2 > cells.len();
    let is_method = |word: &[u8]| METHODS.iter().any(|method| word.eq_ignore_ascii_case(method.as_bytes()));
    let is_address = |cell: &[u8]| str::from_utf8(cell).is_ok_and(|it| it.parse::<IpAddr>().is_ok());
    match field {
        Field::Request => most(&|cell| is_method(Line::of_request(cell).method) && cell.contains(&b' ')),
        Field::Method => most(&is_method),
        Field::Status => most(&|cell| matches!(scan::whole_number(cell), Some(100..600))),
        // To Apache and Fluentd, the `host` is the client.
        Field::Host if name.is_some_and(|it| it.eq_ignore_ascii_case("host")) => {
            !most(&|cell| is_address(cell) || is_address(without_port(cell)))
        }
        Field::Cache => {
            cells.iter().any(|cell| CacheStatus::of(cell).is_some())
                || name.is_some_and(|it| it.len() > "cache".len())
        }
        _ => true,
    }
}

impl RowReader {
    /// Makes the row's request, if it has one.
    #[inline(never)]
    pub(crate) fn push_web_row<'a>(
        &mut self,
        cell: impl Fn(usize) -> &'a [u8],
        sink: &mut Sink,
    ) -> Result<()> {
        let Some(WebTable { places, reader, date }) = self.web.as_deref_mut() else { return Ok(()) };
        let mut line = places.line(|_, column| cell(column));
        if let Some(column) = places.of(Field::Status).filter(|&it| !matches!(cell(it), b"" | b"-" | b"-1")) {
            line.status = self.cells.number(column, cell(column))?;
        }
        let Some(op) = reader.op(&line, sink) else { return Ok(()) };
        line.size = match places.of(Field::Size).map(|column| (column, cell(column))) {
            Some((_, b"-")) => 0,
            Some((column, text)) => {
                self.cells.size(column, text)?.map_or(UNKNOWN_SIZE, |it| it.min(MAX_SIZE))
            }
            None => UNKNOWN_SIZE,
        };
        let time = read_time(&mut self.time, line.date(date), &self.cells.columns, sink)?;
        reader.push(&line, op, time, sink)
    }
}
