//! `cache inspect`.

use std::io::{self, Write};

use anyhow::Result;
use ousted::cache::{self, ByteSize, Inspection};
use serde_json::{Value, json};

use super::args::ResourceArgs;
use super::trace_args::TraceArgs;
use crate::args::{Format, FormatArgs};
use crate::console;
use crate::render::csv;
use crate::render::json::Json;
use crate::render::numbers::{count, percent};
use crate::render::outcomes::trace_json;
use crate::render::table::Table;

/// Describe a trace: its keys, sizes, writes and best possible hit ratio
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ousted cache inspect examples/web.csv")]
pub struct Inspect {
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    trace: TraceArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

impl Inspect {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let found = cache::inspect(self.trace.open()?, &self.resources.options())?;
        let trace = &found.trace;
        console::tell(trace);
        let shares = json!({
            "keys_seen_once": found.keys_seen_once,
            "seen_once_ratio": found.keys_seen_once as f64 / trace.distinct_keys as f64,
            "max_hit_ratio": (trace.requests - trace.distinct_keys) as f64 / trace.requests as f64,
            "write_ratio": trace.writes as f64 / trace.requests as f64,
        });
        Ok(match self.output.format {
            Format::Table => write_tables(out, &found),
            Format::Json => Json::new(out)
                .field("trace", trace_json(trace))?
                .fields(&shares)?
                .list(
                    "sizes",
                    found.sizes.iter().map(|it| json!({"up_to_bytes": it.up_to, "requests": it.requests})),
                )?
                .list(
                    "hottest_keys",
                    found.hottest_keys.iter().map(|it| json!({"key": it.key, "requests": it.requests})),
                )?
                .end(),
            Format::Csv => {
                let facts = trace_json(trace);
                let fields = [&facts, &shares].into_iter().filter_map(|it| it.as_object()).flatten();
                let row = fields
                    .filter(|(name, _)| !["path", "notes"].contains(&name.as_str()))
                    .map(|(name, value)| (name, value.clone()));
                csv::write_with_path(out, self.output.csv.no_header, &trace.path, [row.collect::<Value>()])
            }
        }?)
    }
}

fn write_tables(out: &mut dyn Write, found: &Inspection) -> io::Result<()> {
    let trace = &found.trace;
    let of_requests = |part: u64| percent(part as f64 / trace.requests as f64);
    let bytes = |total: Option<u64>| total.map_or("unknown".into(), |total| ByteSize(total).to_string());
    let seen_once = percent(found.keys_seen_once as f64 / trace.distinct_keys as f64);
    Table::new("<><")
        .row(["requests", &count(trace.requests)])
        .row(["distinct keys", &count(trace.distinct_keys)])
        .row(["keys seen once", &count(found.keys_seen_once), &format!("{seen_once} of keys")])
        .row([
            "best possible hits",
            &count(trace.requests - trace.distinct_keys),
            &format!("{} of requests", of_requests(trace.requests - trace.distinct_keys)),
        ])
        .row(["writes", &count(trace.writes), &format!("{} of requests", of_requests(trace.writes))])
        .row(["footprint", &bytes(trace.footprint)])
        .row(["bytes requested", &bytes(trace.bytes_requested)])
        .write(out)?;
    let sizes: Vec<_> = found.sizes.iter().map(|it| (ByteSize(it.up_to).to_string(), it.requests)).collect();
    let hottest = found.hottest_keys.iter().map(|it| (it.key.clone(), it.requests)).collect();
    for (title, rows) in [("size up to", &sizes), ("hottest keys", &hottest)] {
        if !rows.is_empty() {
            writeln!(out)?;
            let rows = rows
                .iter()
                .map(|(label, requests)| [label.clone(), count(*requests), of_requests(*requests)]);
            Table::new("<>").row([title, "requests", "share"]).rows(rows).write(out)?;
        }
    }
    Ok(())
}
