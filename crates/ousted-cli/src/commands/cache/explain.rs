//! `cache explain`.

use std::io::Write;
use std::ops::RangeInclusive;

use anyhow::Result;
use ousted::cache::{
    self, Capacity, Convention, Counting, DefaultPolicies, Eviction, ExplainOptions, Model, PolicyChoice,
    PolicySpec, Step,
};
use serde_json::{Value, json};

use super::args::{ReplayArgs, own_capacity};
use super::trace_args::TraceArgs;
use crate::args::CsvArgs;
use crate::console;
use crate::render::{csv, grid, json};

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
    /// One policy, as name:option=value; `cache policies` lists them [default: lru, or allkeys-lru for a Redis log]
    #[arg(long)]
    policy: Option<PolicySpec>,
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
        let (mut trace, mut options) = (self.trace.open()?, ExplainOptions::default());
        options.steps = self.steps;
        options.answer = self.answer;
        let capacity = self.capacity.map_or_else(|| own_capacity(&trace), Ok)?;
        let choice = self.policy.map(PolicyChoice::One);
        let policy =
            cache::choose_policies(&mut trace, choice.as_slice(), DefaultPolicies::One, capacity.unit())?;
        let shown = cache::explain(trace, &policy[0], capacity, &options, &self.replay.options())?;
        console::tell(&shown.trace);
        let verdict = self.answer.map(|faults| verdict(&shown.conventions, faults));
        match self.format {
            Format::Table => grid::write_table(out, &shown, console::width(), console::has_colour())?,
            Format::Markdown => grid::write_markdown(out, &shown)?,
            Format::Json => return Ok(json::write(out, &shown)?),
            Format::Csv => {
                verdict.iter().flat_map(|verdict| verdict.lines()).for_each(console::note);
                let rows = shown.steps.iter().map(|step| csv_row(step, shown.trace.model));
                return Ok(csv::write_with_path(out, self.csv.no_header, &shown.trace.path, rows)?);
            }
        }
        Ok(verdict.map_or(Ok(()), |verdict| writeln!(out, "\n{verdict}"))?)
    }
}

fn counting(convention: &Convention) -> &'static str {
    match convention.counting {
        Counting::WithoutFirstFills => "not counting the first fills",
        Counting::WithoutFirstTouches => "not counting first touches",
        _ => "counting every fault",
    }
}

fn verdict(conventions: &[Convention], faults: u64) -> String {
    let matching: Vec<_> = conventions.iter().enumerate().filter(|(_, it)| it.faults == faults).collect();
    if matching.is_empty() {
        let all = conventions.iter().map(|it| format!("\n- {}: {}, {}", it.faults, it.policy, counting(it)));
        return format!("No convention gives {faults} faults. They give:{}", all.collect::<String>());
    }
    let lines = matching.into_iter().map(|(index, it)| {
        let parting = match it.parts_at {
            Some(step) => format!("the first difference is at step {step}"),
            None if index == 0 => "this is the run above".into(),
            None => "it never differs from the run above".into(),
        };
        format!("\n- {}, {}: {parting}", it.policy, counting(it))
    });
    format!("These conventions give {faults} faults:{}", lines.collect::<String>())
}

/// The columns of the kv model come after the frames, and only under that model.
fn csv_row(step: &Step, model: Model) -> Value {
    let keys = |gone: &[Eviction]| gone.iter().map(|it| it.key.clone()).collect::<Vec<_>>();
    let mut row = json!({
        "step": step.step,
        "key": step.key,
        "write": step.is_write,
        "hit": step.is_hit,
        "evicted": keys(&step.evictions),
        "reason": step.reasons().collect::<Vec<_>>().join(". "),
        "hand": step.hand,
    });
    for (frame, page) in step.frames.iter().enumerate() {
        row[format!("frame_{frame}")] = json!(page.as_ref().map(|page| &page.key));
        row[format!("state_{frame}")] = json!(page.as_ref().map(|page| &page.state));
    }
    if model == Model::Kv {
        row["op"] = json!(step.operation);
        row["seconds"] = json!(step.seconds);
        row["miss_cause"] = json!(step.miss_cause);
        row["removed"] = json!(keys(&step.removals));
    }
    row
}
