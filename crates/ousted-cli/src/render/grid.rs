//! The textbook grid: a column for each request and a row for each frame.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use ousted::cache::{Explanation, Step};

use super::escape;
use super::numbers::{capacity_in_words, counted};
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
fn rows(steps: &[Step], frames: &[usize]) -> Vec<Vec<String>> {
    let row = |label: &str, cell: &dyn Fn(&Step) -> String| {
        [label.into()].into_iter().chain(steps.iter().map(cell)).collect()
    };
    let mut rows = vec![
        row("step", &|step| step.step.to_string()),
        row("request", &|step| shortened(&step.key) + if step.is_write { "(w)" } else { "" }),
    ];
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
    rows.push(row("result", &|step| if step.is_hit { "hit" } else { "FAULT" }.into()));
    rows.push(row("victim", &|step| {
        step.evictions.iter().map(|it| shortened(&it.key)).collect::<Vec<_>>().join(",")
    }));
    rows
}

/// A line for each page that went, or was turned away.
pub fn reasons(step: &Step) -> impl Iterator<Item = String> {
    let evictions = step.evictions.iter().map(|it| {
        format!(
            "{} evicts {}{}: {}",
            step.key,
            it.key,
            if it.was_dirty { " (written back)" } else { "" },
            it.reason
        )
    });
    evictions.chain(step.declined.iter().map(|reason| format!("{} is not stored: {reason}", step.key)))
}

fn heading(shown: &Explanation) -> String {
    let (outcome, frames) =
        (&shown.outcome, capacity_in_words(shown.outcome.capacity, shown.outcome.unit, &shown.trace));
    let write_backs = if shown.trace.writes > 0 {
        format!(", {}", counted(outcome.write_backs, "write-back"))
    } else {
        String::new()
    };
    let (faults, hits) =
        (counted(outcome.misses, "fault"), counted(outcome.requests - outcome.misses, "hit"));
    format!("{} with {}: {faults}, {hits}{write_backs}", outcome.policy, frames.replace("object", "frame"))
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
    shown.steps.iter().flat_map(|step| reasons(step).map(|reason| format!("step {}: {reason}", step.step)))
}

pub fn write_table(
    out: &mut dyn Write,
    shown: &Explanation,
    width: usize,
    has_colour: bool,
) -> io::Result<()> {
    writeln!(out, "{}\n{}\n", heading(shown), legend(shown))?;
    let mut table = Table::new("<");
    for row in rows(&shown.steps, &shown_frames(&shown.steps)) {
        let is_coloured = has_colour && row[0] == "result";
        table.row(row.into_iter().map(|text| {
            let colour = [("hit", AnsiColor::Green), ("FAULT", AnsiColor::Red)]
                .into_iter()
                .find(|(word, _)| is_coloured && text == *word);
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
        for (index, row) in rows(block, &frames).into_iter().enumerate() {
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
