//! Telling a table's delimiter, title and header from its first lines.

use std::collections::BTreeMap;

use super::fields::split;
use super::scan::{is_blank, is_blank_or_comment, looks_numeric, trim, words};
use super::{Columns, Delimiter, Names, Source, TableOptions, simplified};

/// How many lines the delimiter is judged on, and how many rows may stand above a header.
const SAMPLE_LINES: usize = 200;
const MAX_ROWS_ABOVE: usize = 30;

/// What the reader of a table knows before it looks.
pub(crate) struct Hints {
    options: TableOptions,
    /// Simplified names that mark a row as the header.
    names: Vec<String>,
}

impl Hints {
    /// `known` holds simplified names, and `given` the columns that the user asked for.
    pub(crate) fn new<'a>(
        options: TableOptions,
        known: &[&[&str]],
        given: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let given = given.into_iter().flat_map(|given| given.split('+').chain([given]));
        let given = given.filter(|name| name.trim().parse::<u64>().is_err()).map(simplified);
        Self { options, names: known.concat().into_iter().map(String::from).chain(given).collect() }
    }

    fn count_names(&self, fields: &[Vec<u8>]) -> usize {
        let mut found: Vec<String> =
            fields.iter().map(|field| simplified(&Names::default().decode(field))).collect();
        found.retain(|name| self.names.contains(name));
        found.sort();
        found.dedup();
        found.len()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) delimiter: Delimiter,
    pub(crate) columns: Columns,
    /// How many of the header's names the hints know.
    pub(crate) known_names: usize,
    /// The fields that most rows have, and whether nearly all of them do.
    pub(crate) usual_width: usize,
    pub(crate) is_regular: bool,
    /// The columns that hold anything in the sampled rows.
    pub(crate) filled_columns: usize,
    /// Whether some column holds a number in every sampled row.
    pub(crate) has_numbers: bool,
    /// The lines before the first row of data, and how many of them are a title.
    pub(crate) lines_above: usize,
    pub(super) title_lines: usize,
    pub(super) header_line: Vec<u8>,
}

struct SampleRow {
    line: usize,
    is_comment: bool,
    fields: Vec<Vec<u8>>,
}

impl SampleRow {
    fn filled(&self) -> usize {
        self.fields.iter().filter(|field| !field.is_empty()).count()
    }

    fn has_number(&self) -> bool {
        self.fields.iter().any(|field| looks_numeric(field))
    }
}

impl Layout {
    pub(crate) fn detect(source: &Source, hints: &Hints) -> Self {
        let mut lines = source.sample_lines();
        lines.truncate(SAMPLE_LINES);
        let declared = declared_delimiter(&lines);
        let usual = [b'\t', b';', b',', b'|'].map(Delimiter::Byte).into_iter().chain([Delimiter::Spaces]);
        let candidates =
            hints.options.delimiter.or(declared).map_or_else(|| usual.collect(), |one| vec![one]);
        let first_line = usize::from(declared.is_some());
        let mut layouts: Vec<Self> =
            candidates.iter().map(|&it| Self::with(it, &lines, first_line, hints)).collect();
        // The earliest delimiter wins a tie: decimal commas stand between semicolons, and spaces follow commas.
        let best = (0..layouts.len()).rev().max_by_key(|&index| layouts[index].merit()).unwrap_or(0);
        layouts.swap_remove(best)
    }

    fn merit(&self) -> (bool, usize, bool, bool) {
        let splits = self.columns.count > 1;
        // Among single columns, a comma at least shows up a row that has more.
        let is_usual_single = !splits && self.delimiter == Delimiter::Byte(b',');
        let fits = self.is_regular && self.usual_width <= self.columns.count;
        let is_sure = self.delimiter != Delimiter::Spaces && splits && self.known_names > 0;
        (is_sure, self.known_names, fits && splits, is_usual_single)
    }

    fn with(delimiter: Delimiter, lines: &[&[u8]], first_line: usize, hints: &Hints) -> Self {
        let mut is_in_quotes = false;
        let sample = |(line, &text): (usize, &&[u8])| {
            // The later lines of a quoted field are no rows, whatever they look like.
            let has_odd_quotes = text.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
            if is_in_quotes {
                is_in_quotes = !has_odd_quotes;
                return None;
            }
            let comment = trim(text).strip_prefix(b"#");
            // In `#,name` the mark is a column's name, and in `# time key` it is not.
            let is_marked = comment
                .is_some_and(|rest| rest.first().is_none_or(|&next| Delimiter::Byte(next) != delimiter));
            let fields = split(comment.filter(|_| is_marked).unwrap_or(text), delimiter);
            is_in_quotes = fields.is_none() && has_odd_quotes && !is_marked;
            Some(SampleRow { line, is_comment: is_marked, fields: fields? }).filter(|row| row.filled() > 0)
        };
        let rows: Vec<SampleRow> = lines.iter().enumerate().skip(first_line).filter_map(sample).collect();
        let header = match hints.options.header {
            Some(false) => None,
            Some(true) => named_header(&rows, hints).or_else(|| first_full_row(&rows, lines)),
            None => named_header(&rows, hints)
                .or_else(|| first_full_row(&rows, lines).filter(|&at| heads_numbers(&rows[at..]))),
        };
        let lines_above = match header {
            Some(at) => rows[at].line + 1,
            None => first_line + title_lines(&lines[first_line..], |line| words(line).any(looks_numeric)),
        };
        let data: Vec<&SampleRow> =
            rows.iter().filter(|row| row.line >= lines_above && !row.is_comment).collect();
        let (usual_width, agreeing) = usual_width(data.iter().copied());
        let is_number = |column| {
            data.iter().all(|row| row.fields.get(column).is_some_and(|it: &Vec<u8>| looks_numeric(it)))
        };
        let titles = &lines[first_line..lines_above - usize::from(header.is_some())];
        Self {
            delimiter,
            columns: header.map_or(Columns::unnamed(usual_width), |at| Columns::named(&rows[at].fields)),
            known_names: header.map_or(0, |at| hints.count_names(&rows[at].fields)),
            usual_width,
            is_regular: agreeing * 4 >= data.len() * 3,
            filled_columns: data.iter().map(|row| row.filled()).max().unwrap_or(0),
            has_numbers: (0..usual_width).any(is_number),
            lines_above,
            title_lines: titles.iter().filter(|line| !is_blank_or_comment(line)).count(),
            // Under a header of numbers, such as pandas's `0,1`, a line that looks the same is data.
            header_line: header
                .filter(|&at| !rows[at].fields.iter().all(|it| looks_numeric(it)))
                .map_or_else(Vec::new, |at| trim(lines[rows[at].line]).to_vec()),
        }
    }
}

/// Excel's `sep=;` line.
fn declared_delimiter(lines: &[&[u8]]) -> Option<Delimiter> {
    match lines.first()? {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', byte, ..] if lines[0].len() <= 6 => {
            str::from_utf8(&[*byte]).ok()?.parse().ok()
        }
        _ => None,
    }
}

/// The commonest number of fields, and how many rows have it.
fn usual_width<'a>(rows: impl Iterator<Item = &'a SampleRow>) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    rows.for_each(|row| *counts.entry(row.fields.len()).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).unwrap_or((1, 0))
}

/// The row with the most known names. Data can hold the word `key` too, so one name counts only in a row
/// of full width with nothing like data above it, and several only in a row with no number.
fn named_header(rows: &[SampleRow], hints: &Hints) -> Option<usize> {
    let width = usual_width(rows.iter().filter(|row| !row.is_comment)).0;
    let is_like_data = |(at, row): (usize, &SampleRow)| {
        let is_set_apart = rows[at + 1].line > row.line + 1;
        !row.is_comment
            && !is_set_apart
            && row.fields.len() == width
            && (row.has_number() || row.filled() == width)
    };
    let score = |at: usize| {
        let (row, names) = (&rows[at], hints.count_names(&rows[at].fields));
        let is_first = !rows[..at].iter().enumerate().any(is_like_data);
        let is_plausible = match names {
            0 => false,
            _ if row.is_comment => is_first && row.fields.len() == width,
            1 => {
                is_first
                    && (row.filled() > 1 || at + 1 == rows.len() || width <= 2)
                    && !shares_a_number(&rows[at..])
            }
            _ => {
                is_first
                    || !row.has_number()
                        && !rows[..at]
                            .iter()
                            .any(|row| !row.is_comment && row.filled() == width && row.has_number())
            }
        };
        is_plausible.then_some((names, !row.is_comment, std::cmp::Reverse(at)))
    };
    (0..rows.len().min(MAX_ROWS_ABOVE)).filter_map(score).max().map(|(_, _, at)| at.0)
}

/// Whether the first row has a number above another row's number, and so is data. A year may be a name.
fn shares_a_number(rows: &[SampleRow]) -> bool {
    let is_year = |field: &[u8]| matches!(field, [b'1', b'9', _, _] | [b'2', b'0', _, _]);
    let is_data = |(one, other): (&Vec<u8>, &Vec<u8>)| {
        looks_numeric(one) && looks_numeric(other) && (!is_year(one) || is_year(other))
    };
    rows.get(1).is_some_and(|next| rows[0].fields.iter().zip(&next.fields).any(is_data))
}

/// The first row below any title.
fn first_full_row(rows: &[SampleRow], lines: &[&[u8]]) -> Option<usize> {
    let width = usual_width(rows.iter().filter(|row| !row.is_comment)).0;
    let is_title = |row: &SampleRow| {
        let is_set_apart = lines.get(row.line + 1).is_some_and(|next| is_blank(next));
        row.filled() < width && (row.filled() == 1 && !row.has_number() || is_set_apart)
    };
    rows.iter().take(MAX_ROWS_ABOVE).position(|row| !row.is_comment && !is_title(row))
}

/// Whether the first row is all words, with a column of nothing but numbers below one of them.
fn heads_numbers(rows: &[SampleRow]) -> bool {
    let below = || rows[1..].iter().filter(|row| !row.is_comment);
    let is_numeric =
        |column| below().all(|row| row.fields.get(column).is_some_and(|it: &Vec<u8>| looks_numeric(it)));
    let is_named = |column: usize| {
        rows[0].fields[column].iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
    };
    !rows[0].has_number()
        && below().next().is_some()
        && (0..rows[0].fields.len()).any(|column| is_named(column) && is_numeric(column))
}

/// How many lines a title takes up in a file with no header: up to three lines of prose, which are no
/// records, with an empty line below them. Comments, or Excel's `sep=` line, may stand above it.
pub(crate) fn title_lines(lines: &[&[u8]], is_record: impl Fn(&[u8]) -> bool) -> usize {
    let above = usize::from(declared_delimiter(lines).is_some());
    let lines = &lines[above..];
    let Some(start) = lines.iter().position(|line| !is_blank_or_comment(line)) else { return above };
    let is_prose = |line: &[u8]| {
        let starts_with_a_word = words(line).next().is_some_and(|word| !word.iter().any(u8::is_ascii_digit));
        starts_with_a_word
            && trim(line)
                .split(|byte| b",;\t".contains(byte))
                .next()
                .is_some_and(|first| first.contains(&b' '))
    };
    let end =
        start + lines[start..].iter().take(3).take_while(|line| is_prose(line) && !is_record(line)).count();
    let is_set_apart = lines.get(end).is_some_and(|line| is_blank(line));
    let is_title = end > start && is_set_apart && lines[end..].iter().any(|line| !is_blank_or_comment(line));
    above + if is_title { end } else { 0 }
}
