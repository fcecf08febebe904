//! A grid as LaTeX tables that fill the line. They need no package, so they can be pasted into a slide or an exam.

use std::io::{self, Write};

use ousted::cache::{Resident, Step};

use super::rows::shortened;
use super::{Detail, Sheet};
use crate::escape::{latex, latex_spelling};

// Widths are in digits, of which a line of A4 paper holds 96.
const LINE_WIDTH: usize = 94;
/// The padding on both sides of a cell, rounded up.
const CELL_PADDING: usize = 1;
/// Every cell has room to write a page and its use bit.
const MIN_CELL_WIDTH: usize = 4;
/// Longer cells are cut, so that a line always has room for one step.
const MAX_CELL_WIDTH: usize = 40;
/// Makes a frame's row tall enough for two lines, in print or by hand.
const STRUT: &str = r"\rule[-2.6mm]{0pt}{7.6mm}";

struct Cell {
    source: String,
    width: usize,
}

impl Cell {
    fn of(text: &str) -> Self {
        let mut text = latex_spelling(text.trim());
        if let Some((end, _)) = text.char_indices().nth(MAX_CELL_WIDTH) {
            text.replace_range(end.., "…");
        }
        // Capitals and symbols are wider than digits, and no lower-case letter but m and w is much so.
        let quarters = |letter: char| match letter {
            'm' | 'w' | 'M' | 'W' | '%' | '@' => 7,
            'A'..='Z' => 6,
            ' '..='~' => 4,
            _ => 8,
        };
        Self { width: text.chars().map(quarters).sum::<usize>().div_ceil(4), source: latex(&text) }
    }

    /// A page, in bold if it was requested, above its state.
    fn of_frame(name: &str, state: &str, has_hand: bool, is_requested: bool) -> Self {
        let (name, state) = (Self::of(name), Self::of(&spaced(state)));
        let hand = if has_hand { r"\llap{$\triangleright$\,}" } else { "" };
        let mut source = format!(
            "{hand}{}",
            if is_requested { format!(r"\textbf{{{}}}", name.source) } else { name.source }
        );
        if !state.source.is_empty() {
            source =
                format!(r"\raisebox{{-1.7mm}}{{\shortstack{{{source}\\{{\scriptsize {}}}}}}}", state.source);
        }
        Self {
            source,
            width: (name.width + name.width / 6 + 2 * usize::from(has_hand)).max(state.width * 4 / 5 + 1),
        }
    }
}

/// `u1d0` as `u=1 d=0`, and `u1:0100` as `u=1 0100`.
fn spaced(state: &str) -> String {
    match *state.as_bytes() {
        [b'u', b'0'..=b'9', ..] => state.replace('u', "u=").replace('d', " d=").replace(':', " "),
        _ => state.replace('@', " @").trim().into(),
    }
}

impl Sheet<'_> {
    /// As few tables as leave each cell its room, all with cells of one width.
    pub(super) fn write_tabulars(&self, out: &mut dyn Write) -> io::Result<()> {
        let steps = &self.shown.steps;
        let whole = self.cells(steps);
        let label = whole.iter().map(|row| row[0].width).max().unwrap_or(0);
        let widest =
            whole.iter().flat_map(|row| &row[1..]).map(|cell| cell.width).fold(MIN_CELL_WIDTH, usize::max);
        let (columns, most) =
            (whole[0].len() - 1, ((LINE_WIDTH - label - CELL_PADDING) / (widest + CELL_PADDING)).max(1));
        let (per_table, starts) = (columns.div_ceil(columns.div_ceil(most)), columns - steps.len());
        let (first, rest) = steps.split_at(per_table.saturating_sub(starts).max(1));
        for block in [first].into_iter().chain(rest.chunks(per_table)) {
            write_tabular(out, &self.cells(block), label, per_table.max(first.len() + starts))?;
        }
        Ok(())
    }

    /// A table cannot break across pages, so a large cache shows only the frames that these steps touch.
    fn cells(&self, steps: &[Step]) -> Vec<Vec<Cell>> {
        let frames = self.frames(steps);
        let start = self.shown.start.as_ref().filter(|_| steps[0].step == 1);
        let name = |step: &Step, page: Option<&Resident>| {
            page.map_or("-".into(), |it| shortened(&step.label(&it.key)))
        };
        let in_full = |step, page: Option<&Resident>, has_hand, is_requested| {
            Cell::of_frame(&name(step, page), page.map_or("", |it| &it.state), has_hand, is_requested)
        };
        let row = |texts: Vec<String>| {
            let mut cells: Vec<Cell> = texts.iter().map(|text| Cell::of(text)).collect();
            let Some(&frame) = frames.iter().find(|&&frame| self.frame_name(frame) == texts[0]) else {
                return cells;
            };
            cells[0].source.insert_str(0, STRUT);
            if self.detail == Detail::Full {
                cells.truncate(1);
                cells.extend(
                    start.map(|it| in_full(&steps[0], it.frames.get(frame), it.hand == Some(frame), false)),
                );
                cells.extend(steps.iter().map(|step| {
                    in_full(
                        step,
                        step.frames[frame].as_ref(),
                        step.hand == Some(frame),
                        step.frame == Some(frame),
                    )
                }));
            }
            cells
        };
        let mut rows = self.rows(steps, &frames, "");
        // In print, a letter takes the place of a word, so that a key has the columns of its worksheet.
        for row in
            rows.iter_mut().filter(|row| row[0] == "result" && self.shown.trace.model == super::Model::Page)
        {
            row.iter_mut().for_each(|cell| cell.truncate(usize::from(cell.starts_with(['F', 'M']))));
            row[0] = self.fault().into();
        }
        rows.into_iter().map(row).collect()
    }
}

/// The boxes of the first row set the widths, so that a table of so many `columns` fills the line.
fn write_tabular(out: &mut dyn Write, rows: &[Vec<Cell>], label: usize, columns: usize) -> io::Result<()> {
    let (label, padding) = (format!("{}em", label as f64 / 2.0), r"2\tabcolsep-\arrayrulewidth");
    let width = format!(r"\dimexpr(\linewidth-{label}-{padding}-1pt)/{columns}-{padding}\relax");
    writeln!(out, "\n{{\\setlength{{\\tabcolsep}}{{2pt}}\\edef\\cell{{\\the{width}}}%")?;
    writeln!(out, "\\begin{{tabular}}{{|l|{}}}\n\\hline", "c|".repeat(rows[0].len() - 1))?;
    for (index, row) in rows.iter().enumerate() {
        let source = |(column, Cell { source, .. }): (usize, &Cell)| match (index, column) {
            (0, 0) => format!(r"\makebox[{label}][l]{{{source}}}"),
            (0, _) => format!(r"\makebox[\cell]{{\footnotesize {source}}}"),
            _ => source.clone(),
        };
        let rule = if row[0].source == "request" { r"\hline\hline" } else { r"\hline" };
        writeln!(out, "{} \\\\ {rule}", row.iter().enumerate().map(source).collect::<Vec<_>>().join(" & "))?;
    }
    writeln!(out, "\\end{{tabular}}}}\\par\n")
}
