//! `cache simulate`.

use std::io::Write;

use anyhow::Result;
use ousted::cache::{self, Capacity, Recording, Unit};

use super::args::{PolicyChoice, ReplayArgs, USEFUL_POLICIES, choose_policies, policy_help};
use super::trace_args::TraceArgs;
use crate::args::{Format, FormatArgs};
use crate::console;
use crate::render::csv;
use crate::render::json::Json;
use crate::render::outcomes::{Matrix, outcome_json, trace_json};

/// Count the misses of some policies at some capacities
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ousted cache simulate examples/web.csv --policy lru,sieve --capacity 100,10%,2MiB"
)]
pub struct Simulate {
    #[arg(long, value_delimiter = ',', help = policy_help(USEFUL_POLICIES))]
    policy: Vec<PolicyChoice>,
    /// Capacities: objects (1000), a share of the keys (10%), bytes (64MiB) or a share of them (10%bytes)
    /// [default: a few, chosen from the trace]
    #[arg(long, value_delimiter = ',')]
    capacity: Vec<Capacity>,
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    trace: TraceArgs,
    #[command(flatten)]
    replay: ReplayArgs,
}

/// Small numbers of frames for a textbook's string, and otherwise from 1% to half of the keys.
fn useful_capacities(keys: u64) -> Vec<Capacity> {
    let mut capacities: Vec<u64> = if keys <= 12 {
        (1..=keys.min(5)).collect()
    } else {
        [100, 20, 10, 4, 2].map(|part| (keys / part).max(1)).into()
    };
    capacities.dedup();
    capacities.into_iter().map(Capacity::Objects).collect()
}

impl Simulate {
    pub fn run(mut self, out: &mut dyn Write) -> Result<()> {
        let (trace, options) = (self.trace.open()?, self.replay.options());
        self.capacity.extend(trace.frames().filter(|_| self.capacity.is_empty()).map(Capacity::Objects));
        let unit =
            if self.capacity.iter().any(|it| it.unit() == Unit::Bytes) { Unit::Bytes } else { Unit::Objects };
        let policies = choose_policies(&self.policy, USEFUL_POLICIES, &trace, unit)?;
        let run = if self.capacity.is_empty() {
            let mut recording = Recording::new(trace, &options)?;
            recording.simulate(&policies, &useful_capacities(recording.summary().distinct_keys))?
        } else {
            cache::simulate(trace, &policies, &self.capacity, &options)?
        };
        console::tell(&run.trace);
        let rows = run.results.iter().map(outcome_json);
        Ok(match self.output.format {
            Format::Table => {
                Matrix::new(&run.trace, &run.results, policies.len()).write(out, console::width())
            }
            Format::Json => {
                Json::new(out).field("trace", trace_json(&run.trace))?.list("results", rows)?.end()
            }
            Format::Csv => csv::write_with_path(out, self.output.csv.no_header, &run.trace.path, rows),
        }?)
    }
}
