//! Grids for a terminal, and in Markdown.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use ousted::cache::Explanation;

use super::{Detail, Sheet, is_fault};
use crate::escape;
use crate::table::{Cell, Table, write_paragraph};

/// Markdown cannot wrap to its reader, so its grid comes in blocks of this many steps.
const MARKDOWN_STEPS: usize = 10;
/// Cells without a state are narrower.
const PLAIN_MARKDOWN_STEPS: usize = 24;

pub fn write_table(
    out: &mut dyn Write,
    explanations: &[Explanation],
    detail: Detail,
    width: usize,
    has_colour: bool,
) -> io::Result<()> {
    for (index, shown) in explanations.iter().enumerate() {
        let sheet = Sheet { shown, detail };
        writeln!(out, "{}{}", if index == 0 { "" } else { "\n" }, sheet.heading())?;
        sheet.paragraphs().iter().try_for_each(|paragraph| write_paragraph(out, paragraph, width))?;
        writeln!(out)?;
        let mut table = Table::new("<");
        for row in sheet.rows(&shown.steps, &sheet.frames(&shown.steps), "__") {
            let red = |text: &str| (has_colour && is_fault(&row, text)).then_some(AnsiColor::Red.into());
            table.row(row.iter().map(|text| Cell::from(text).styled(Style::new().fg_color(red(text)))));
        }
        table.write_wrapped(out, width)?;
        write_lines(out, sheet.reasons())?;
        write_lines(out, sheet.conclusions().into_iter())?;
    }
    Ok(())
}

/// After an empty line, if there are any.
fn write_lines(out: &mut dyn Write, lines: impl Iterator<Item = String>) -> io::Result<()> {
    for (index, line) in lines.enumerate() {
        writeln!(out, "{}{}", if index == 0 { "\n" } else { "" }, escape::terminal(&line))?;
    }
    Ok(())
}

pub fn write_markdown(out: &mut dyn Write, explanations: &[Explanation], detail: Detail) -> io::Result<()> {
    for (index, shown) in explanations.iter().enumerate() {
        let sheet = Sheet { shown, detail };
        writeln!(out, "{}**{}**", if index == 0 { "" } else { "\n" }, escape::markdown(&sheet.heading()))?;
        sheet.paragraphs().iter().try_for_each(|line| writeln!(out, "\n{}", escape::markdown(line)))?;
        let frames = sheet.frames(&shown.steps);
        for block in
            shown.steps.chunks(if detail == Detail::Full { MARKDOWN_STEPS } else { PLAIN_MARKDOWN_STEPS })
        {
            writeln!(out)?;
            for (index, row) in sheet.rows(block, &frames, "").into_iter().enumerate() {
                let cells: Vec<String> = row.iter().map(|cell| escape::markdown(cell.trim())).collect();
                writeln!(out, "| {} |", cells.join(" | "))?;
                if index == 0 {
                    writeln!(out, "|{}", "---|".repeat(row.len()))?;
                }
            }
        }
        for (index, reason) in sheet.reasons().enumerate() {
            writeln!(out, "{}- {}", if index == 0 { "\n" } else { "" }, escape::markdown(&reason))?;
        }
        sheet.conclusions().iter().try_for_each(|line| writeln!(out, "\n{}", escape::markdown(line)))?;
    }
    Ok(())
}
