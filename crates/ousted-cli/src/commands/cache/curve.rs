//! `cache curve`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use ousted::cache::{self, Outcome, Points, PolicySpec, Recording, Simulation, Unit};
use serde_json::json;

use super::args::{PolicyChoice, ReplayArgs, UnitArgs, choose_policies, policy_help};
use super::trace_args::TraceArgs;
use crate::args::{Format, FormatArgs};
use crate::console;
use crate::output_file::OutputFile;
use crate::render::csv;
use crate::render::json::Json;
use crate::render::numbers::{capacity_in_words, count, ratio};
use crate::render::outcomes::{Matrix, is_opt, outcome_json, trace_json};
use crate::render::plot::{Size, charts};
use crate::render::table::Table;

/// How many points a figure's own OPT line has, and how many anomalies get a note.
const REFERENCE_POINTS: Points = Points::Grid(30);
const MAX_ANOMALY_NOTES: usize = 5;

/// Show the miss ratio against capacity
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ousted cache curve examples/web.csv --policy lru,s3fifo --plot curve.svg"
)]
pub struct Curve {
    #[arg(long, value_delimiter = ',', help = policy_help("lru"))]
    policy: Vec<PolicyChoice>,
    /// How many capacities, on a log scale, or all for every one
    #[arg(long, value_name = "N|all", default_value = "30")]
    points: Points,
    #[command(flatten)]
    unit: UnitArgs,
    /// Write a figure, with OPT as its reference line
    #[arg(long, value_name = "F.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    trace: TraceArgs,
    #[command(flatten)]
    replay: ReplayArgs,
}

impl Curve {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let figure =
            self.plot.as_deref().map(|path| OutputFile::create_svg(path, self.trace.path())).transpose()?;
        let (trace, options, unit) = (self.trace.open()?, self.replay.options(), self.unit.get());
        let policies = choose_policies(&self.policy, "lru", &trace, unit)?;
        let needs_reference =
            figure.is_some() && !policies.iter().any(is_opt) && (unit == Unit::Objects || !trace.has_sizes());
        let (run, reference) = if needs_reference {
            let (mut recording, opt) = (Recording::new(trace, &options)?, ["opt".parse::<PolicySpec>()?]);
            let points = if self.points == Points::All { REFERENCE_POINTS } else { self.points };
            (
                recording.curve(&policies, self.points, unit)?,
                Some(recording.curve(&opt, points, unit)?.results),
            )
        } else {
            (cache::curve(trace, &policies, self.points, unit, &options)?, None)
        };
        let matrix = Matrix::new(&run.trace, &run.results, policies.len());
        if let Some(figure) = figure {
            let rows = matrix.rows.iter().copied().chain(reference.as_deref()).collect();
            figure.write_text(&charts::curves(&Matrix { rows, ..matrix }).to_svg(Size::Figure)?)?;
        }

        console::tell(&run.trace);
        let rows = run.results.iter().map(outcome_json);
        Ok(match self.output.format {
            Format::Table => write_table(out, &matrix)
                .and_then(|()| anomalies_in_words(&run).try_for_each(|line| writeln!(out, "{line}"))),
            Format::Json => {
                let anomalies = run.anomalies().map(|(smaller, larger)| json!({"policy": smaller.policy.to_string(), "smaller": smaller.capacity, "larger": larger.capacity}));
                Json::new(out)
                    .field("trace", trace_json(&run.trace))?
                    .list("results", rows)?
                    .list("anomalies", anomalies)?
                    .end()
            }
            Format::Csv => {
                anomalies_in_words(&run).for_each(console::note);
                csv::write_with_path(out, self.output.csv.no_header, &run.trace.path, rows)
            }
        }?)
    }
}

fn anomalies_in_words(run: &Simulation) -> impl Iterator<Item = String> {
    let at = |it: &Outcome| {
        format!("{} at {}", count(it.misses), capacity_in_words(it.capacity, it.unit, &run.trace))
    };
    let named = run.anomalies().take(MAX_ANOMALY_NOTES);
    let more = run.anomalies().skip(MAX_ANOMALY_NOTES).count();
    named
        .map(move |(smaller, larger)| {
            format!(
                "Belady's anomaly: {} misses {}, but {}",
                smaller.policy.short_name(),
                at(smaller),
                at(larger)
            )
        })
        .chain(
            (more > 0)
                .then(|| format!("Belady's anomaly occurs {more} more times; --format json lists them all")),
        )
}

fn write_table(out: &mut dyn Write, matrix: &Matrix<'_>) -> io::Result<()> {
    let mut table = Table::new(">");
    table.row(
        ["miss ratio at".into()].into_iter().chain(matrix.rows.iter().map(|row| row[0].policy.to_string())),
    );
    for (column, it) in matrix.rows[0].iter().enumerate() {
        table.row(
            [capacity_in_words(it.capacity, it.unit, matrix.trace)]
                .into_iter()
                .chain(matrix.rows.iter().map(|row| ratio(row[column].miss_ratio()))),
        );
    }
    table.write_wrapped(out, console::width())?;
    writeln!(out)?;
    charts::curves(matrix).write_text(out, console::width(), console::has_colour())
}
