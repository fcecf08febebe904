//! `cache explain`.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use anyhow::Result;
use ousted::cache::{self, Capacity, Convention, Counting, ExplainOptions, Explanation, PolicySpec, Step};
use serde_json::{Value, json};

use super::args::{ReplayArgs, own_capacity};
use super::trace_args::TraceArgs;
use crate::args::CsvArgs;
use crate::console;
use crate::render::json::Json;
use crate::render::outcomes::{outcome_json, trace_json};
use crate::render::{csv, grid};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    Csv,
    Markdown,
}

/// Draw the frames step by step, and say why each page went
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ousted cache explain --refs '7 0 1 2 0 3 0 4 2 3' --policy clock --capacity 3 --answer 7"
)]
pub struct Explain {
    /// One policy, as name:option=value; `cache policies` lists them
    #[arg(long, default_value = "lru")]
    policy: PolicySpec,
    /// One capacity [default: a contest trace's own]
    #[arg(long)]
    capacity: Option<Capacity>,
    /// The steps to show, from 1, with both ends included [default: 1..500]
    #[arg(long, value_name = "A..B", value_parser = parse_steps)]
    steps: Option<RangeInclusive<u64>>,
    /// Say which conventions give N faults
    #[arg(long, value_name = "N")]
    answer: Option<u64>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    #[command(flatten)]
    csv: CsvArgs,
    #[command(flatten)]
    trace: TraceArgs,
    #[command(flatten)]
    replay: ReplayArgs,
}

fn parse_steps(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open: u64| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = end(first, 1).zip(end(last, u64::MAX)).map(|(first, last)| first..=last);
    range
        .filter(|range| *range.start() > 0 && !range.is_empty())
        .ok_or("write it as in 10..20, with steps from 1")
}

impl Explain {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let (trace, mut options) = (self.trace.open()?, ExplainOptions::default());
        (options.steps, options.compares_conventions) = (self.steps, self.answer.is_some());
        let capacity = self.capacity.map_or_else(|| own_capacity(&trace), Ok)?;
        let shown = cache::explain(trace, &self.policy, capacity, &options, &self.replay.options())?;
        console::tell(&shown.trace);
        let verdict = self.answer.map(|faults| verdict(&shown.conventions, faults));
        match self.format {
            Format::Table => grid::write_table(out, &shown, console::width(), console::has_colour())?,
            Format::Markdown => grid::write_markdown(out, &shown)?,
            Format::Json => return Ok(write_json(out, &shown, self.answer)?),
            Format::Csv => {
                verdict.iter().flat_map(|verdict| verdict.lines()).for_each(console::note);
                let rows = shown.steps.iter().map(csv_row);
                return Ok(csv::write_with_path(out, self.csv.no_header, &shown.trace.path, rows)?);
            }
        }
        Ok(verdict.map_or(Ok(()), |verdict| writeln!(out, "\n{verdict}"))?)
    }
}

/// A name for programs, and words for people.
fn counting(convention: &Convention) -> (&'static str, &'static str) {
    match convention.counting {
        Counting::WithoutFirstFills => ("without-first-fills", "not counting the first fills"),
        Counting::WithoutFirstTouches => ("without-first-touches", "not counting first touches"),
        _ => ("every-fault", "counting every fault"),
    }
}

fn verdict(conventions: &[Convention], faults: u64) -> String {
    let matching: Vec<_> = conventions.iter().enumerate().filter(|(_, it)| it.faults == faults).collect();
    if matching.is_empty() {
        let all =
            conventions.iter().map(|it| format!("\n- {}: {}, {}", it.faults, it.policy, counting(it).1));
        return format!("No convention gives {faults} faults. They give:{}", all.collect::<String>());
    }
    let lines = matching.into_iter().map(|(index, it)| {
        let parting = match it.parts_at {
            Some(step) => format!("it first parts from the run above at step {step}"),
            None if index == 0 => "this is the run above".into(),
            None => "it never parts from the run above".into(),
        };
        format!("\n- {}, {}: {parting}", it.policy, counting(it).1)
    });
    format!("These conventions give {faults} faults:{}", lines.collect::<String>())
}

fn write_json(out: &mut dyn Write, shown: &Explanation, answer: Option<u64>) -> io::Result<()> {
    let steps = shown.steps.iter().map(|step| {
        json!({
            "step": step.step,
            "key": step.key,
            "write": step.is_write,
            "hit": step.is_hit,
            "evicted": step.evictions.iter().map(|it| &it.key).collect::<Vec<_>>(),
            "frames": step.frames.iter().map(|page| Some(&page.as_ref()?.key)).collect::<Vec<_>>(),
            "states": step.frames.iter().map(|page| Some(&page.as_ref()?.state)).collect::<Vec<_>>(),
            "hand": step.hand,
            "reasons": grid::reasons(step).collect::<Vec<_>>(),
        })
    });
    let mut json =
        Json::new(out).field("trace", trace_json(&shown.trace))?.fields(&outcome_json(&shown.outcome))?;
    if let Some(faults) = answer {
        let matching = shown.conventions.iter().filter(|it| it.faults == faults);
        let describe = |it: &Convention| json!({"policy": it.policy.to_string(), "counting": counting(it).0, "faults": it.faults, "parts_at_step": it.parts_at});
        json = json.list("conventions", matching.map(describe))?;
    }
    json.field("legend", &*shown.legend)?.list("steps", steps)?.end()
}

fn csv_row(step: &Step) -> Value {
    let (evicted, reasons): (Vec<_>, Vec<_>) =
        (step.evictions.iter().map(|it| &it.key).collect(), grid::reasons(step).collect());
    let mut row = json!({"step": step.step, "key": step.key, "write": step.is_write, "hit": step.is_hit, "evicted": evicted, "reason": reasons.join(". "), "hand": step.hand});
    for (frame, page) in step.frames.iter().enumerate() {
        row[format!("frame_{frame}")] = json!(page.as_ref().map(|page| &page.key));
        row[format!("state_{frame}")] = json!(page.as_ref().map(|page| &page.state));
    }
    row
}
