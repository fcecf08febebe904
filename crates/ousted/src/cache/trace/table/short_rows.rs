//! The fast path of delimited traces. It reads short, plain rows as `RowReader` would, and leaves it the rest.

use super::cells::MAX_SIZE;
use super::rows::RowReader;
use crate::cache::trace::key_text::spelled;
use crate::cache::trace::ops::Meaning;
use crate::cache::trace::sink::Sink;
use crate::cache::types::{Nanos, Op};
use crate::collections::Key;
use crate::input::{ShortRow, Table, scan};

/// The usual case of `Roles`: a key in one column, at most one size in bytes, and no filter.
#[derive(Clone, Copy)]
pub(crate) struct SimpleRoles {
    key: usize,
    size: Option<usize>,
    op: Option<usize>,
    time: Option<usize>,
    ttl: Option<usize>,
    count: Option<usize>,
}

impl SimpleRoles {
    pub(crate) fn of(reader: &RowReader) -> Option<Self> {
        let roles = &reader.roles;
        let (None, &[key], [] | [_]) = (roles.offset, &roles.key[..], &roles.size[..]) else { return None };
        let is_simple =
            reader.cells.size_unit == 1 && roles.status.is_none() && reader.filter.columns().next().is_none();
        let size = roles.size.first().copied();
        is_simple.then_some(Self { key, size, op: roles.op, time: None, ttl: roles.ttl, count: roles.count })
    }

    /// Takes rows until the sink is full, or one is in doubt or stands for several requests.
    #[inline(always)]
    pub(crate) fn take_rows(mut self, table: &mut Table, reader: &mut RowReader, sink: &mut Sink) {
        // The reader drops its times at the first that it cannot read.
        self.time = reader.time.as_ref().map(|time| time.column);
        // The first arm gets a loop of its own, which is compiled without those columns.
        match self {
            Self { op: None, ttl: None, count: None, .. } => {
                Self { op: None, ttl: None, count: None, ..self }.push_each(table, reader, sink)
            }
            _ => self.push_each(table, reader, sink),
        }
    }

    #[inline(always)]
    fn push_each(self, table: &mut Table, reader: &mut RowReader, sink: &mut Sink) {
        let mut now = None;
        table.take_short_rows(
            sink.room(),
            #[inline(always)]
            |row| self.push(row, &mut now, reader, sink).is_some(),
        );
    }

    /// `now` is the last number in the time column, and its time. Most rows repeat it.
    #[inline(always)]
    fn push(
        self,
        row: ShortRow<'_>,
        now: &mut Option<(u64, Nanos)>,
        reader: &mut RowReader,
        sink: &mut Sink,
    ) -> Option<()> {
        if sink.is_full() || self.count.is_some_and(|column| row.field(column).text != b"1") {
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
        let word = self.op.map_or(&[][..], |column| scan::trim(row.field(column).text));
        let meaning = if self.op.is_some() { reader.ops.meaning(word) } else { Meaning::Known(Op::READ) };
        if meaning == Meaning::MovesNoBlock
            || meaning == Meaning::Known(Op::DELETE) && sink.why_no_deletes.is_some()
        {
            return None;
        }
        let ttl = match self.ttl {
            Some(column) => Some(reader.cells.known_ttl(scan::trim(row.field(column).text))?),
            None => None,
        };
        if let Some(column) = self.time {
            let field = row.field(column);
            let number = field.decimal();
            let time = match *now {
                Some((last, time)) if number == Some(last) => time,
                _ => read_time(field.text, number, reader)?,
            };
            *now = number.zip(Some(time));
            sink.set_time(time);
        }
        if let Some(ttl) = ttl {
            sink.set_ttl(ttl);
        }
        match meaning {
            Meaning::Known(op) => sink.append(key, size, op),
            _ => {
                reader.ops.unknown.count(word, 1);
                sink.append(key, size, Op::READ);
            }
        }
        Some(())
    }
}

#[inline(never)]
fn read_time(text: &[u8], number: Option<u64>, reader: &mut RowReader) -> Option<Nanos> {
    let column = reader.time.as_mut()?;
    number.and_then(|number| column.of_number(number)).or_else(|| column.parse(scan::trim(text)))
}
