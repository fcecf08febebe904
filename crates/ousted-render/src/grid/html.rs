//! Grids in HTML, for a notebook. The styles are inline, as the page is not ours.

use std::io::{self, Write};

use askama::filters::{self, Html};
use ousted::cache::Explanation;

use super::{Detail, Sheet, is_fault};
use crate::escape;

/// These are faint enough for text to be read on them in a light theme or a dark one.
const LINE: &str = "1px solid #8886";
const FAULT: &str = "#e5484d33";

pub fn write_html(out: &mut dyn Write, explanations: &[Explanation], detail: Detail) -> io::Result<()> {
    for shown in explanations {
        let sheet = Sheet { shown, detail };
        write!(out, "<p><b>{}</b>", text(&sheet.heading()))?;
        sheet.paragraphs().iter().try_for_each(|paragraph| write!(out, "<br>{}", text(paragraph)))?;
        write!(out, r#"</p><div style="overflow-x:auto"><table style="border-collapse:collapse;margin:0">"#)?;
        for row in sheet.rows(&shown.steps, &sheet.frames(&shown.steps), "") {
            write_row(out, &row)?;
        }
        write!(out, r#"</table></div><div style="max-height:20em;overflow-y:auto;margin:1em 0">"#)?;
        sheet.reasons().chain(sheet.conclusions()).try_for_each(|line| write!(out, "{}<br>", text(&line)))?;
        write!(out, "</div>")?;
    }
    Ok(())
}

fn write_row(out: &mut dyn Write, row: &[String]) -> io::Result<()> {
    write!(out, "<tr>")?;
    for (column, cell) in row.iter().enumerate() {
        let tag = if column == 0 || row[0] == "request" { "th" } else { "td" };
        let shade = if is_fault(row, cell) { format!(";background:{FAULT}") } else { String::new() };
        let style = format!("border:{LINE};padding:.2em .5em;text-align:center;white-space:nowrap{shade}");
        write!(out, r#"<{tag} style="{style}">{}</{tag}>"#, text(cell.trim()))?;
    }
    write!(out, "</tr>")
}

fn text(text: &str) -> String {
    let Ok(escaped) = filters::escape(escape::terminal(text), Html);
    escaped.to_string()
}
