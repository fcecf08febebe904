//! Aligned columns for a terminal. The same layout serves results and explanation grids, whose cells are
//! styled one by one and whose columns wrap in blocks; `comfy-table` wraps within cells instead.

use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::escape;

const GAP: usize = 2;

/// Text that is safe for a terminal, and how to show it.
#[derive(Clone, Default)]
pub struct Cell(String, Style);

impl Cell {
    pub fn styled(self, style: Style) -> Self {
        Self(self.0, style)
    }
}

impl<T: AsRef<str>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self(escape::terminal(text.as_ref()).into(), Style::new())
    }
}

pub struct Table {
    /// `<` or `>` for each column. The last holds for any more.
    alignments: &'static str,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(alignments: &'static str) -> Self {
        Self { alignments, rows: Vec::new() }
    }

    /// A table with a heading for each column, of which only those that are marked `true` are shown.
    pub fn of_shown_columns<const N: usize>(
        alignments: &'static str,
        columns: [(&str, bool); N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> Self {
        let shown = |cells: [String; N]| {
            cells.into_iter().zip(columns).filter_map(|(cell, (_, is_shown))| is_shown.then_some(cell))
        };
        let mut table = Self::new(alignments);
        table.row(shown(columns.map(|(heading, _)| heading.into()))).rows(rows.map(shown));
        table
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item: Into<Cell>>) -> &mut Self {
        self.rows.push(cells.into_iter().map(Into::into).collect());
        self
    }

    pub fn labelled_row(&mut self, label: impl Into<String>, cells: impl IntoIterator<Item = String>) {
        self.row([label.into()].into_iter().chain(cells));
    }

    pub fn rows(&mut self, rows: impl IntoIterator<Item: IntoIterator<Item: Into<Cell>>>) -> &mut Self {
        rows.into_iter().fold(self, Self::row)
    }

    pub fn texts(&self) -> Vec<Vec<&str>> {
        self.rows.iter().map(|row| row.iter().map(|cell| &*cell.0).collect()).collect()
    }

    fn widths(&self) -> Vec<usize> {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        (0..columns)
            .map(|at| self.rows.iter().filter_map(|row| Some(row.get(at)?.0.width())).max().unwrap_or(0))
            .collect()
    }

    pub fn width(&self) -> usize {
        self.widths().iter().map(|width| width + GAP).sum::<usize>().saturating_sub(GAP)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_wrapped(out, usize::MAX)
    }

    /// Breaks the columns into blocks that fit `limit`, and repeats the first column in each.
    pub fn write_wrapped(&self, out: &mut dyn Write, limit: usize) -> io::Result<()> {
        let widths = self.widths();
        let mut start = 1;
        loop {
            let mut used = widths.first().copied().unwrap_or(0);
            let fitting = widths.iter().skip(start).take_while(|&width| {
                used += GAP + width;
                used <= limit
            });
            let end = widths.len().min(start + fitting.count().max(1));
            for row in &self.rows {
                let mut line = String::new();
                for at in [0].into_iter().chain(start..end).filter(|&at| at < row.len()) {
                    let (Cell(text, style), spare) = (&row[at], widths[at] - row[at].0.width());
                    let is_right = self.alignments.chars().take(at + 1).last() == Some('>');
                    let (before, after) = if is_right { (spare, GAP) } else { (0, spare + GAP) };
                    line += &format!("{}{style}{text}{style:#}{}", " ".repeat(before), " ".repeat(after));
                }
                writeln!(out, "{}", line.trim_end())?;
            }
            if end >= widths.len() {
                return Ok(());
            }
            start = end;
            writeln!(out)?;
        }
    }
}

/// Prose, wrapped at its spaces.
pub fn write_paragraph(out: &mut dyn Write, text: &str, width: usize) -> io::Result<()> {
    let options =
        textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation).break_words(false);
    writeln!(out, "{}", textwrap::fill(&escape::terminal(text), options))
}
