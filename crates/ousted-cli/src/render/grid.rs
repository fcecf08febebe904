//! The textbook grid: a column for each request and a row for each frame.

use std::io::{self, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use ousted::cache::{Eviction, Explanation, Model, Operation, Span, Step};

use super::escape;
use super::matrix::full_label;
use super::numbers::counted;
use super::table::{Cell, Table};

/// A grid with more frames than this shows only those that its steps touch.
const MAX_ROWS: usize = 32;
/// Markdown cannot wrap to its reader, so its grid comes in blocks of this many steps.
const MARKDOWN_STEPS: usize = 10;
const MAX_KEY_LEN: usize = 24;

/// Long keys are cut in the middle, as they tend to differ at their ends. The reasons give them whole.
fn shortened(key: &str) -> String {
    let letters: Vec<char> = key.chars().collect();
    match letters.len().checked_sub(MAX_KEY_LEN) {
        Some(1..) => {
            letters[..8].iter().chain(&['…']).chain(&letters[letters.len() - (MAX_KEY_LEN - 9)..]).collect()
        }
        _ => key.into(),
    }
}

fn shown_frames(steps: &[Step]) -> Vec<usize> {
    let frames = steps[0].frames.len();
    let mut touched: Vec<usize> = steps.iter().filter_map(|step| step.frame).collect();
    touched.sort_unstable();
    touched.dedup();
    if frames <= MAX_ROWS { (0..frames).collect() } else { touched }
}

/// The grid's rows, each with its label first.
fn rows(steps: &[Step], frames: &[usize], model: Model) -> Vec<Vec<String>> {
    let row = |label: &str, cell: &dyn Fn(&Step) -> String| {
        [label.into()].into_iter().chain(steps.iter().map(cell)).collect()
    };
    let mut rows = vec![row("step", &|step| step.step.to_string())];
    if steps[0].seconds.is_some() {
        rows.push(row("time", &time));
    }
    rows.push(row("request", &|step| match model {
        Model::Kv => format!("{} {}", step.operation, shortened(&step.key)),
        _ => shortened(&step.key) + if step.is_write { "(w)" } else { "" },
    }));
    // Keys line up, with or without the hand and the brackets.
    let margin = if steps.iter().any(|step| step.hand.is_some()) { " " } else { "" };
    for &frame in frames {
        rows.push(row(&format!("frame {frame}"), &|step| {
            let hand = if step.hand == Some(frame) { ">" } else { margin };
            let Some(page) = &step.frames[frame] else { return format!("{margin} -") };
            let key = if step.frame == Some(frame) {
                format!("[{}]", shortened(&page.key))
            } else {
                format!(" {} ", shortened(&page.key))
            };
            format!("{hand}{key}{}", page.state).trim_end().into()
        }));
    }
    let keys = |gone: &[Eviction]| gone.iter().map(|it| shortened(&it.key)).collect::<Vec<_>>().join(",");
    rows.push(row("result", &|step| result(step, model)));
    rows.push(row("victim", &|step| keys(&step.evictions)));
    if model == Model::Kv {
        rows.push(row("removed", &|step| keys(&step.removals)));
    }
    rows
}

fn time(step: &Step) -> String {
    let milliseconds = (step.seconds.unwrap_or(0.0) * 1000.0).round() as u64;
    Span::from(Duration::from_millis(milliseconds)).to_string()
}

fn result(step: &Step, model: Model) -> String {
    match (model, step.operation, step.miss_cause) {
        (_, _, Some(cause)) => return format!("MISS {cause}"),
        (Model::Kv, Operation::Delete, _) if step.is_hit => "deleted",
        (Model::Kv, Operation::Flush, _) => "flushed",
        (Model::Kv, Operation::Read, _) => "hit",
        (Model::Kv, ..) if step.is_stored && step.declined.is_none() => "stored",
        (Model::Kv, ..) => "-",
        _ if step.is_hit => "hit",
        _ => "FAULT",
    }
    .into()
}

fn heading(shown: &Explanation) -> String {
    let outcome = &shown.outcome;
    let frames = shown.trace.capacity_in_words(outcome.capacity, outcome.unit).replace("object", "frame");
    let hits = counted(outcome.requests - outcome.misses, "hit");
    let counts = match shown.trace.model {
        Model::Kv => format!("{hits} in {}", counted(outcome.requests, "read")),
        _ if shown.trace.writes > 0 => {
            format!(
                "{}, {hits}, {}",
                counted(outcome.misses, "fault"),
                counted(outcome.write_backs, "write-back")
            )
        }
        _ => format!("{}, {hits}", counted(outcome.misses, "fault")),
    };
    format!("{} with {frames}: {counts}", full_label(outcome))
}

fn legend(shown: &Explanation) -> String {
    let state =
        if shown.legend.is_empty() { String::new() } else { format!(" After each page: {}.", shown.legend) };
    let hidden = if shown.steps[0].frames.len() > MAX_ROWS {
        " Only the frames that these steps touch are shown."
    } else {
        ""
    };
    format!("[ ] marks the page requested.{state}{hidden}")
}

fn numbered_reasons(shown: &Explanation) -> impl Iterator<Item = String> {
    shown.steps.iter().flat_map(|step| step.reasons().map(|reason| format!("step {}: {reason}", step.step)))
}

pub fn write_table(
    out: &mut dyn Write,
    shown: &Explanation,
    width: usize,
    has_colour: bool,
) -> io::Result<()> {
    writeln!(out, "{}\n{}\n", heading(shown), legend(shown))?;
    let mut table = Table::new("<");
    for row in rows(&shown.steps, &shown_frames(&shown.steps), shown.trace.model) {
        let is_coloured = has_colour && row[0] == "result";
        table.row(row.into_iter().map(|text| {
            let colour = [("hit", AnsiColor::Green), ("FAULT", AnsiColor::Red), ("MISS", AnsiColor::Red)]
                .into_iter()
                .find(|(word, _)| is_coloured && text.starts_with(word));
            Cell::from(text).styled(colour.map_or(Style::new(), |(_, colour)| colour.on_default()))
        }));
    }
    table.write_wrapped(out, width)?;
    numbered_reasons(shown).enumerate().try_for_each(|(index, line)| {
        writeln!(out, "{}{}", if index == 0 { "\n" } else { "" }, escape::terminal(&line))
    })
}

pub fn write_markdown(out: &mut dyn Write, shown: &Explanation) -> io::Result<()> {
    writeln!(out, "**{}**\n\n{}\n", escape::markdown(&heading(shown)), escape::markdown(&legend(shown)))?;
    let frames = shown_frames(&shown.steps);
    for block in shown.steps.chunks(MARKDOWN_STEPS) {
        for (index, row) in rows(block, &frames, shown.trace.model).into_iter().enumerate() {
            writeln!(
                out,
                "| {} |",
                row.iter().map(|cell| escape::markdown(cell.trim())).collect::<Vec<_>>().join(" | ")
            )?;
            if index == 0 {
                writeln!(out, "|{}", "---|".repeat(row.len()))?;
            }
        }
        writeln!(out)?;
    }
    numbered_reasons(shown).try_for_each(|line| writeln!(out, "- {}", escape::markdown(&line)))
}
