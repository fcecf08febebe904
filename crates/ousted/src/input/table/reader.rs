//! The one reader of delimited tables, for traces, lap times and rankings.

use std::ops::Range;

use super::fields::Fields;
use crate::base::{Error, Result, counted};
use crate::input::bytes::lines::MAX_LINE_LEN;
use crate::input::bytes::scan::{is_comment, trim};
use crate::input::bytes::text::BOM;
use crate::input::{Layout, Lines, ShortRow, Source, Tally};

/// The rows of data below a header. Empty rows, comments and copies of the header are passed over.
pub(crate) struct Table {
    pub(crate) layout: Layout,
    pub(crate) lines: Lines,
    fields: Fields,
    /// Whether the current row went through `split_quoted`, and what is wrong with it.
    is_quoted: bool,
    fault: Option<Error>,
    /// The line on which the current row starts.
    line: u64,
    comments: u64,
    repeated_headers: u64,
    /// The last row so far that starts with `Total`.
    total_line: Option<u64>,
    totals: u64,
    /// Whether a last row that is the only one to start with `Total` is a sum, and how many were.
    pub(crate) may_end_with_sum: bool,
    sums: u64,
}

/// A row's fields.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    text: &'a [u8],
    ranges: &'a [Range<usize>],
}

impl<'a> Row<'a> {
    /// The field without its padding, and empty if the row has none there.
    #[inline(always)]
    pub(crate) fn field(&self, column: usize) -> &'a [u8] {
        let Some(range) = self.ranges.get(column) else { return &[] };
        trim(&self.text[range.clone()])
    }

    /// The number of fields up to the last that is not empty.
    fn filled_width(&self) -> usize {
        (0..self.ranges.len()).rfind(|&column| !self.field(column).is_empty()).map_or(0, |last| last + 1)
    }
}

/// Whether a line can be no comment, empty row, sum or copy of the header.
#[inline(always)]
fn is_plainly_data(line: &[u8], header: &[u8]) -> bool {
    line.first().is_some_and(|&first| first.is_ascii_alphanumeric() && first | 0x20 != b't')
        && (line.first() != header.first() || !line.starts_with(header))
}

impl Table {
    pub(crate) fn new(source: Source, layout: Layout) -> Result<Self> {
        let mut lines = Lines::new(source);
        lines.skip(layout.heading.lines)?;
        Ok(Self::below_heading(lines, layout))
    }

    /// A table of some later lines.
    pub(crate) fn fork(&self, lines: Lines) -> Self {
        Self { totals: self.totals, ..Self::below_heading(lines, self.layout.clone()) }
    }

    /// Not at a row of totals, as a note depends on whether another row follows it here.
    pub(crate) fn can_fork(&self) -> bool {
        self.total_line != Some(self.line)
    }

    fn below_heading(lines: Lines, layout: Layout) -> Self {
        Self {
            layout,
            lines,
            fields: Fields::default(),
            is_quoted: false,
            fault: None,
            line: 0,
            comments: 0,
            repeated_headers: 0,
            total_line: None,
            totals: 0,
            may_end_with_sum: false,
            sums: 0,
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.lines.source.name
    }

    /// Moves to the next row, and says whether there is one.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> Result<bool> {
        while self.lines.advance()? {
            self.line = self.lines.number();
            let line = self.lines.line();
            self.is_quoted = !self.fields.split_plain(self.lines.padded(), line.len(), self.layout.delimiter);
            self.fault = self.lines.check_is_text().err();
            let is_ordinary = !self.is_quoted
                && self.fields.ranges.len() == self.layout.columns.count
                && is_plainly_data(line, &self.layout.heading.header);
            if is_ordinary || self.examine()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The fast path: moves past at most `most` rows, while they are short and ordinary and `take` accepts them.
    #[inline(always)]
    pub(crate) fn take_short_rows(&mut self, most: usize, mut take: impl FnMut(ShortRow<'_>) -> bool) {
        let (delimiter, width) = (self.layout.delimiter, self.layout.columns.count);
        let header = &self.layout.heading.header[..];
        let taken = self.lines.advance_while(
            most,
            #[inline(always)]
            |padded, len| match ShortRow::new(padded, len, delimiter, width) {
                Some(row) if is_plainly_data(&padded[..len], header) => take(row),
                _ => false,
            },
        );
        if taken > 0 {
            self.line = self.lines.number();
        }
    }

    /// Finishes a row that is out of the ordinary, and says whether it is data.
    fn examine(&mut self) -> Result<bool> {
        let (line, columns) = (trim(self.lines.line()), self.layout.columns.count);
        if !line.is_empty() && line == self.layout.heading.header {
            self.repeated_headers += 1;
            return Ok(false);
        }
        // `#7,1,60.5` is a row for car `#7`.
        let is_row_shaped = self.is_quoted || self.fields.ranges.len() == columns;
        if line.starts_with(b"# ") || line == b"#" || is_comment(line) && !is_row_shaped {
            self.comments += 1;
            return Ok(false);
        }
        if self.is_quoted {
            let text = self.split_quoted()?;
            if text.is_some_and(|text| trim(&text) == self.layout.heading.header) {
                self.repeated_headers += 1;
                return Ok(false);
            }
        }
        if self.fault.is_some() {
            return Ok(true);
        }
        let row = self.fields();
        let (width, filled_width) = (row.ranges.len(), row.filled_width());
        let is_total = [&b"total"[..], b"totals"].iter().any(|word| row.field(0).eq_ignore_ascii_case(word));
        self.totals += u64::from(is_total);
        if is_total && self.may_end_with_sum && self.total_line.is_none() && self.lines.is_last()? {
            self.sums += 1;
            return Ok(false);
        }
        self.total_line = if is_total { Some(self.line) } else { self.total_line };
        if filled_width > columns || (1..columns.min(self.layout.usual_width)).contains(&width) {
            let cause = format!("expected {}, found {width}", counted(columns as u64, "field"));
            let cure =
                format!("mend the row, and put quotes round a field that holds {}", self.layout.delimiter);
            self.fault = Some(Error::input(cause, cure));
        }
        Ok(filled_width > 0)
    }

    /// Reads on to the end of the row. It returns the row's text if that may be a header of several lines.
    fn split_quoted(&mut self) -> Result<Option<Vec<u8>>> {
        let line = self.lines.line();
        let mut is_closed =
            self.fields.split_quoted(line.strip_prefix(BOM).unwrap_or(line), self.layout.delimiter);
        let may_be_header =
            matches!(is_closed, Ok(false)) && self.layout.heading.header.starts_with(trim(line));
        let mut text = may_be_header.then(|| line.to_vec());
        while let Ok(false) = is_closed {
            if self.fields.unquoted.len() > MAX_LINE_LEN || !self.lines.advance()? {
                let error = Error::input(
                    "a quote opens here and does not close",
                    "close it, or double it inside quotes",
                );
                return Err(error.at(self.name(), self.line));
            }
            self.fault = self.fault.take().or(self.lines.check_is_text().err());
            is_closed = self.fields.continue_quoted(self.lines.line(), self.layout.delimiter);
            if let Some(text) = &mut text {
                text.push(b'\n');
                text.extend_from_slice(self.lines.line());
            }
        }
        self.fault = self.fault.take().or(is_closed.err());
        Ok(text)
    }

    #[inline(always)]
    fn fields(&self) -> Row<'_> {
        Row {
            text: if self.is_quoted { &self.fields.unquoted } else { self.lines.line() },
            ranges: &self.fields.ranges,
        }
    }

    /// The current row, unless it is malformed. A later row can still be read after that.
    #[inline(always)]
    pub(crate) fn row(&mut self) -> Result<Row<'_>> {
        match self.fault.take() {
            Some(fault) => Err(fault),
            None => Ok(self.fields()),
        }
    }

    /// The line on which the current row starts.
    #[inline(always)]
    pub(crate) fn line(&self) -> u64 {
        self.line
    }

    /// How many lines the current row takes up.
    pub(crate) fn row_lines(&self) -> u64 {
        self.lines.number() - self.line + 1
    }

    /// Places an error at the current row.
    #[cold]
    pub(crate) fn locate(&self, error: Error) -> Error {
        self.lines.locate(error.at(self.name(), self.line))
    }

    /// What was passed over or looked doubtful in the rows so far.
    pub(crate) fn notes(&self) -> Vec<String> {
        let passed = [
            (self.layout.heading.title_lines as u64, "title line"),
            (self.comments, "comment"),
            (self.repeated_headers, "repeated header"),
            (self.sums, "row of totals"),
        ];
        let passed = passed.into_iter().filter(|&(count, _)| count > 0);
        let total = self.total_line.filter(|&line| line == self.line || line + 3 > self.lines.number());
        passed
            .map(|(count, what)| format!("passed over {}", counted(count, what)))
            .chain(total.map(|line| {
                format!("line {line} starts with \"Total\" and was read as data: remove it if it is a sum")
            }))
            .collect()
    }
}

impl Tally for Table {
    fn counts(&mut self) -> Vec<&mut u64> {
        vec![&mut self.comments, &mut self.repeated_headers]
    }

    fn learned(&self) -> u64 {
        self.totals
    }
}
