//! `jsonl`: a JSON object on each line, whose fields are columns.

use std::ops::Range;

use crate::base::{ErrorKind, Setting, a_few, counted};
use crate::cache::trace::parallel::{Parallel, TextDecoder};
use crate::cache::trace::prelude::*;
use crate::cache::trace::table::json_fields::{JsonFields, find_elements, is_inside, place_of, write_cell};
use crate::cache::trace::table::rows::{Record, RowReader, SampleRows};
use crate::cache::trace::time::rotation::refuse_compressed_part;
use crate::input::{Columns, Lines};

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "jsonl",
    about: "JSON Lines: an object a line, whose fields are columns; a.b reaches inside",
    sample: r#"{"time": 1700000000, "key": "user:7", "size": 512}"#,
    fits: |source, _| is_one_document(source) || most_lines_fit(source, starts_an_object),
    open,
    has_columns: true,
    ..TraceFormat::USUAL
};

/// The key of LLM prefix-cache traces: a list of the blocks of a prompt.
pub(crate) const PROMPT_BLOCKS: &str = "hash_ids";

fn starts_an_object(line: &[u8]) -> bool {
    line.strip_prefix(b"{").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""))
}

/// Whether it is a list of objects, or an object spread over lines. It is refused, lest its lines become keys.
fn is_one_document(source: &Source) -> bool {
    let text = source.sample().trim_ascii_start();
    match text.strip_prefix(b"[") {
        Some(inside) => starts_an_object(inside.trim_ascii_start()),
        None => text.starts_with(b"{\n") && starts_an_object(text),
    }
}

/// The names of the sampled objects' fields, but for those that only hold others, and their cells.
pub(crate) fn read_sample(source: &Source) -> (Vec<String>, SampleRows) {
    let (mut fields, mut rows) = (JsonFields::wanting_all(), Vec::new());
    for line in source.sample_lines().into_iter().map(scan::trim) {
        // Even a line that the sample cuts short shows some fields.
        if fields.read(line).is_ok() {
            let cell = |column| {
                let mut cell = Vec::new();
                write_cell(&line[fields.value(column)], &mut cell).map(|()| cell).unwrap_or_default()
            };
            rows.push((0..fields.names.len()).map(cell).collect::<Vec<_>>());
        }
    }
    let leaves: Vec<usize> = (0..fields.names.len()).filter(|&column| !fields.holds_others(column)).collect();
    let cells = |row: Vec<Vec<u8>>| leaves.iter().map_while(|&column| row.get(column).cloned()).collect();
    let sample = SampleRows(rows.into_iter().map(cells).collect());
    (leaves.iter().map(|&column| fields.names[column].clone()).collect(), sample)
}

pub(crate) fn columns_called(names: &[String]) -> Columns {
    Columns::called(&names.iter().map(String::as_str).collect::<Vec<_>>())
}

/// The names of the columns, how many of those the sample has, and its cells.
pub(crate) fn columns(source: &Source, options: &TraceOptions) -> Result<(Vec<String>, usize, SampleRows)> {
    options.refuse_any_of(&[Setting::Delimiter, Setting::Header], FORMAT.name)?;
    if is_one_document(source) {
        let cure = "put one object on each line, as `jq -c '.[]'` does for a list and `jq -c .` for objects";
        return Err(Error::input("it is JSON, but not an object a line", cure));
    }
    let (mut names, sample) = read_sample(source);
    let sampled = names.len();
    if !source.is_sampled_whole() {
        // A field that few objects have may first turn up further on.
        let given = options.columns().flat_map(|given| given.split('+'));
        for name in given.chain(options.filters.iter().map(|filter| filter.column.as_str())) {
            if columns_called(&names).find(name, crate::Setting::KeyColumn).is_err() {
                names.push(name.trim().into());
            }
        }
    }
    if names.is_empty() {
        let fault = JsonFields::default().read(scan::trim(source.sample_lines()[0])).err();
        let no_field = || Error::input("found no JSON object with a field", "put one object on each line");
        return Err(fault.unwrap_or_else(no_field));
    }
    Ok((names, sampled, sample))
}

fn open(source: Source, options: &TraceOptions) -> Result<Opened> {
    let (names, sampled, sample) = columns(&source, options)?;
    let mut options = options.clone();
    if options.offset_column.is_none() && names.iter().any(|name| name == PROMPT_BLOCKS) {
        options.key_column.get_or_insert(PROMPT_BLOCKS.into());
    }
    let reader = RowReader::for_table(columns_called(&names), &sample, &options, |naming| naming)?;
    let layout = Some(reader.roles.describe(&reader.cells.columns));
    let notes = reader.column_notes(&sample, &options);
    let decoder = |reader: RowReader| Objects {
        lines: Lines::new(source),
        rest: 0..0,
        wanted: (0..names.len()).filter(|&column| reader.reads(column)).collect(),
        cells: vec![Vec::new(); names.len()],
        fields: JsonFields::wanting(names, |column| reader.reads(column)),
        sampled,
        reader,
        list: KeyList::default(),
        lists: 0,
    };
    Ok(Opened { layout, notes, ..reader.opened(|reader| Parallel::new(decoder(reader))) })
}

struct Objects {
    lines: Lines,
    /// The unread part of the line. Two objects share one where a file with no last line end was joined to another.
    rest: Range<usize>,
    fields: JsonFields,
    /// How many of the columns the sample had.
    sampled: usize,
    /// The columns that are read, and the current object's cell in every column.
    wanted: Vec<usize>,
    cells: Vec<Vec<u8>>,
    reader: RowReader,
    list: KeyList,
    lists: u64,
}

/// The current object's key, if it is a list.
#[derive(Default)]
struct KeyList {
    column: usize,
    record: Record,
    /// Where the line has the elements that are still to be requested, with the next one last.
    elements: Vec<Range<usize>>,
}

impl Objects {
    fn next_line(&mut self) -> Result<bool> {
        if !self.lines.advance()? {
            return Ok(false);
        }
        let line = self.lines.line();
        let is_data = line.starts_with(b"{") || !scan::is_blank_or_comment(line);
        self.rest = 0..if is_data { line.len() } else { 0 };
        Ok(true)
    }

    fn push_object(&mut self, sink: &mut Sink) -> Result<()> {
        let line = self.lines.line();
        let text = scan::trim(&line[std::mem::take(&mut self.rest)]);
        if text.is_empty() {
            return Ok(());
        }
        let start = place_of(text, line).start;
        let len = self.fields.read_first_of(text)?;
        self.rest = start + len..start + text.len();

        let (roles, mut list) = (&self.reader.roles, None);
        for &column in &self.wanted {
            let place = self.fields.value(column);
            let value = &text[place.clone()];
            if matches!(value, [b'[' | b'{', ..])
                && (roles.key.contains(&column) || roles.offset == Some(column))
            {
                if value[0] == b'{' || list.is_some() {
                    return Err(self.nested_key(column, value));
                }
                self.cells[column].clear();
                list = Some((column, start + place.start..start + place.end));
            } else {
                write_cell(value, &mut self.cells[column])?;
            }
        }
        let Some(record) = self.reader.parse(|column| &self.cells[column], sink)? else { return Ok(()) };
        match list {
            Some((column, place)) => self.start_list(column, place, record),
            None => self.reader.push(record, |column| &self.cells[column], sink),
        }
    }

    fn start_list(&mut self, column: usize, place: Range<usize>, record: Record) -> Result<()> {
        let line = self.lines.line();
        find_elements(line, place, &mut self.list.elements)?;
        let mut elements = self.list.elements.iter().map(|element| &line[element.clone()]);
        if let Some(element) = elements.find(|&it| matches!(it, [b'[' | b'{', ..] | b"null" | b"\"\"")) {
            return Err(self.nested_key(column, element));
        }
        self.list.elements.reverse();
        self.list.column = column;
        self.list.record = record;
        self.lists += 1;
        Ok(())
    }

    fn push_elements(&mut self, sink: &mut Sink) -> Result<()> {
        while !sink.is_full()
            && let Some(element) = self.list.elements.pop()
        {
            write_cell(&self.lines.line()[element], &mut self.cells[self.list.column])?;
            self.reader.push(self.list.record, |column| &self.cells[column], sink)?;
            // The list is one record, which sorting must keep whole.
            self.list.record.time = None;
        }
        Ok(())
    }

    #[cold]
    fn nested_key(&self, column: usize, found: &[u8]) -> Error {
        let cause = self.reader.cells.columns.unexpected("a key, or one list of keys", column, found);
        Error::input(cause, "mend the line, or name a field inside it, as in a.b")
    }

    #[cold]
    fn reject(&mut self, error: Error, sink: &mut Sink) -> Result<()> {
        self.list.elements.clear();
        refuse_compressed_part(self.lines.line())?;
        // A key that no object has had so far is most likely mistyped.
        let unseen_key = self.reader.roles.key.iter().find(|&&column| self.is_unseen(column));
        let error = match unseen_key {
            Some(&column) if error.kind() == ErrorKind::Input => self.no_such_field(column),
            _ => error,
        };
        sink.reject(self.lines.locate(error), 1)
    }

    fn is_unseen(&self, column: usize) -> bool {
        column >= self.sampled && !self.fields.has_seen(column)
    }

    fn no_such_field(&self, column: usize) -> Error {
        let names = &self.fields.names;
        let cause = format!(
            "found no field {}: the fields are {}",
            quote(&names[column]),
            a_few(&names[..self.sampled], 50)
        );
        Error::input(cause, "give a field's name, with a.b for one inside another")
    }
}

impl Tally for Objects {
    fn counts(&mut self) -> Vec<&mut u64> {
        [&mut self.lists].into_iter().chain(self.reader.counts()).collect()
    }

    fn learned(&self) -> u64 {
        self.fields.member_count() + self.reader.learned()
    }
}

impl TextDecoder for Objects {
    const IS_SLOW: bool = true;

    fn lines(&mut self) -> &mut Lines {
        &mut self.lines
    }

    fn can_fork(&self) -> bool {
        self.rest.is_empty() && self.list.elements.is_empty() && self.reader.can_fork()
    }

    fn fork(&self, lines: Lines) -> Self {
        Self {
            lines,
            rest: 0..0,
            fields: self.fields.clone(),
            wanted: self.wanted.clone(),
            cells: vec![Vec::new(); self.cells.len()],
            reader: self.reader.fork(),
            list: KeyList::default(),
            ..*self
        }
    }

    /// Refuses a field that the user named and no object had.
    fn finish(&mut self, sink: &mut Sink) -> Result<bool> {
        match (0..self.cells.len()).find(|&column| self.is_unseen(column)) {
            Some(column) => Err(self.no_such_field(column)),
            None => self.reader.finish(sink),
        }
    }

    fn push_lines(&mut self, sink: &mut Sink) -> Result<bool> {
        self.reader.repeat(sink)?;
        while !sink.is_full() {
            let pushed = if !self.list.elements.is_empty() {
                self.push_elements(sink)
            } else if !self.rest.is_empty() || self.next_line()? {
                self.push_object(sink)
            } else {
                return Ok(false);
            };
            if let Err(error) = pushed {
                self.reject(error, sink)?;
            }
        }
        Ok(true)
    }

    fn recorded_hit_ratio(&self) -> Option<f64> {
        self.reader.recorded_hit_ratio()
    }

    fn notes(&self) -> Vec<Message> {
        let mut notes = self.reader.notes();
        if self.lists > 0 {
            let lists = counted(self.lists, "list");
            let note = format!(
                "each element of {lists} of keys was one request; a hit is not limited to a prefix of its list"
            );
            notes.push(note.into());
        }
        let names = &self.fields.names;
        let holds_others = |name: &&String| names.iter().any(|other| is_inside(other, name));
        let late: Vec<&String> =
            names[self.cells.len()..].iter().filter(|name| !holds_others(name)).collect();
        if !late.is_empty() && self.reader.web.is_none() {
            let names = a_few(late, 6);
            notes.push(
                format!(
                    "ignored {names}, which the first lines lack; name such a field as a column to use it"
                )
                .into(),
            );
        }
        notes
    }
}
