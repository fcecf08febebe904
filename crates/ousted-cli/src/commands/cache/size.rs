//! `cache size`.

use std::io::{self, Write};

use anyhow::Result;
use ousted::cache::{self, Recording, Share, Sizing, TraceSummary, Unit};
use serde_json::{Value, json};

use super::args::{PolicyChoice, ReplayArgs, USEFUL_POLICIES, UnitArgs, choose_policies, policy_help};
use super::trace_args::TraceArgs;
use crate::args::{Format, FormatArgs};
use crate::console;
use crate::render::csv;
use crate::render::json::Json;
use crate::render::numbers::{capacity_in_words, count, ratio};
use crate::render::outcomes::trace_json;
use crate::render::table::Table;

/// Find the smallest capacity that reaches a hit ratio
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ousted cache size examples/web.csv --hit-ratio 60% --policy lru,s3fifo --unit bytes"
)]
pub struct Size {
    /// The hit ratios to reach, such as 90%
    #[arg(long, value_name = "P%", value_delimiter = ',', required = true)]
    hit_ratio: Vec<Share>,
    #[arg(long, value_delimiter = ',', help = policy_help(USEFUL_POLICIES))]
    policy: Vec<PolicyChoice>,
    #[command(flatten)]
    unit: UnitArgs,
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    trace: TraceArgs,
    #[command(flatten)]
    replay: ReplayArgs,
}

impl Size {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let trace = self.trace.open()?;
        let policies = choose_policies(&self.policy, USEFUL_POLICIES, &trace, self.unit.get())?;
        let mut recording = Recording::new(trace, &self.replay.options())?;
        let sizing = recording.size(&policies, &self.hit_ratio, self.unit.get())?;
        let trace = recording.summary();
        console::tell(trace);
        let rows = sizing.results.iter().map(|size| row(size, trace));
        if self.output.format != Format::Table {
            out_of_reach(&sizing).inspect(|reason| console::note(reason));
        }
        Ok(match self.output.format {
            Format::Table => write_table(out, &sizing, trace),
            Format::Json => Json::new(out)
                .field("trace", trace_json(trace))?
                .field("max_hit_ratio", sizing.max_hit_ratio)?
                .list("results", rows)?
                .end(),
            Format::Csv => csv::write_with_path(out, self.output.csv.no_header, &trace.path, rows),
        }?)
    }
}

fn row(size: &cache::Size, trace: &TraceSummary) -> Value {
    let (found, weight) =
        (size.outcome.as_ref(), if size.unit == Unit::Bytes { Some(1) } else { trace.page_size });
    json!({
        "policy": size.policy.to_string(),
        "target_hit_ratio": size.target.ratio(),
        "capacity": found.map(|it| it.capacity),
        "unit": size.unit.to_string(),
        "capacity_bytes": found.zip(weight).map(|(it, weight)| it.capacity.saturating_mul(weight)),
        "misses": found.map(|it| it.misses),
        "exact": size.is_exact,
    })
}

fn out_of_reach(sizing: &Sizing) -> Option<String> {
    let target = sizing.results.iter().filter(|size| size.outcome.is_none()).map(|size| size.target).min()?;
    // Rounded down, so that it can be asked for in turn.
    let best = (sizing.max_hit_ratio * 1e4).floor() / 100.0;
    let (cold, requests) = (count(sizing.cold_misses), count(sizing.requests));
    Some(format!(
        "No capacity reaches {target}. The best possible hit ratio is {best:.2}%, as {cold} of the {requests} requests are the first for their key."
    ))
}

fn write_table(out: &mut dyn Write, sizing: &Sizing, trace: &TraceSummary) -> io::Result<()> {
    let mut table = Table::new("<>>><");
    table.row(["policy", "target", "capacity", "hit ratio", "found"]);
    for size in &sizing.results {
        let found =
            size.outcome.as_ref().map_or(["out of reach".into(), String::new(), String::new()], |it| {
                let exact_bytes = if it.unit == Unit::Bytes && it.capacity >= 1024 {
                    format!(" ({} B)", count(it.capacity))
                } else {
                    String::new()
                };
                let how =
                    if size.is_exact { "exactly" } else { "by search: not exact, a smaller one may do" };
                [
                    capacity_in_words(it.capacity, it.unit, trace) + &exact_bytes,
                    ratio(1.0 - it.miss_ratio()),
                    how.into(),
                ]
            });
        table.row([size.policy.to_string(), size.target.to_string()].into_iter().chain(found));
    }
    table.write(out)?;
    out_of_reach(sizing).map_or(Ok(()), |reason| writeln!(out, "\n{reason}"))
}
