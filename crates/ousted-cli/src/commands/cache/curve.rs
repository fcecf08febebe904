//! `cache curve`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use ousted::cache::{self, DefaultPolicies, Model, Outcome, Points, PolicyChoice, Simulation};

use super::args::{SampledReplayArgs, UnitArgs, policy_help};
use super::trace_args::TraceArgs;
use crate::args::{Format, FormatArgs};
use crate::console;
use crate::output_file::OutputFile;
use crate::render::matrix::{Matrix, full_label};
use crate::render::numbers::{count, hits, miss_ratio, write_sample_legend};
use crate::render::plot::{Size, charts};
use crate::render::table::{Table, write_paragraph};
use crate::render::{csv, json};

const MAX_ANOMALY_NOTES: usize = 5;

/// Show the miss ratio against capacity
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ousted cache curve examples/web.csv --policy lru,s3fifo --plot curve.svg"
)]
pub struct Curve {
    #[arg(long, value_delimiter = ',', help = policy_help(DefaultPolicies::One))]
    policy: Vec<PolicyChoice>,
    /// How many capacities, on a log scale, or all for every one
    #[arg(long, value_name = "N|all", default_value = "30")]
    points: Points,
    #[command(flatten)]
    unit: UnitArgs,
    /// Write a figure, with OPT or an unbounded cache as its reference line
    #[arg(long, value_name = "F.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    trace: TraceArgs,
    #[command(flatten)]
    replay: SampledReplayArgs,
}

impl Curve {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let figure = self.plot.map(|path| OutputFile::create_svg(&path, self.trace.path())).transpose()?;
        let (mut trace, options) = (self.trace.open()?, self.replay.options()?);
        let unit = self.unit.get(&trace, &self.policy);
        let policies = cache::choose_policies(&mut trace, &self.policy, DefaultPolicies::One, unit)?;
        let run = match figure {
            None => cache::curve(trace, &policies, self.points, unit, &options)?,
            Some(figure) => {
                let (run, reference) =
                    cache::curve_with_reference(trace, &policies, self.points, unit, &options)?;
                let mut matrix = Matrix::new(&run);
                matrix.rows.extend(Some(&reference[..]).filter(|line| !line.is_empty()));
                figure.write_text(&charts::curves(&matrix).to_svg(Size::Figure))?;
                run
            }
        };
        console::tell(&run.trace);
        Ok(match self.output.format {
            Format::Table => write_table(out, &run),
            Format::Json => json::write(out, &run),
            Format::Csv => {
                anomalies_in_words(&run).into_iter().for_each(console::note);
                csv::write_with_path(out, self.output.csv.no_header, &run.trace.path, &run.results)
            }
        }?)
    }
}

/// Under expiry a larger cache often misses a little more, as it reloads less and so renews fewer TTLs. That is
/// not worth a word.
fn anomalies_in_words(run: &Simulation) -> Vec<String> {
    if run.trace.model == Model::Kv {
        return Vec::new();
    }
    let at = |it: &Outcome| {
        format!("{} at {}", count(it.misses), run.trace.capacity_in_words(it.capacity, it.unit))
    };
    let named = run.anomalies().take(MAX_ANOMALY_NOTES).map(|(smaller, larger)| {
        format!("Belady's anomaly: {} misses {}, but {}", smaller.label(), at(smaller), at(larger))
    });
    let more = run.anomalies().skip(MAX_ANOMALY_NOTES).count();
    let rest = (more > 0)
        .then(|| format!("Belady's anomaly occurs {more} more times; --format json lists them all"));
    named.chain(rest).collect()
}

fn write_table(out: &mut dyn Write, run: &Simulation) -> io::Result<()> {
    let (matrix, width, is_kv) = (Matrix::new(run), console::width(), run.trace.model == Model::Kv);
    let title = if is_kv { "hit ratio at" } else { "miss ratio at" };
    let cell = |it: &Outcome| if is_kv { hits(it) } else { miss_ratio(it) };
    let mut table = Table::new(">");
    table.row([title.into()].into_iter().chain(matrix.rows.iter().map(|row| full_label(&row[0]))));
    for (column, it) in matrix.rows[0].iter().enumerate() {
        let capacity = run.trace.capacity_in_words(it.capacity, it.unit);
        table.row([capacity].into_iter().chain(matrix.rows.iter().map(|row| cell(&row[column]))));
    }
    table.write_wrapped(out, width)?;
    write_sample_legend(out, &run.trace)?;
    writeln!(out)?;
    charts::curves(&matrix).write_text(out, width, console::has_colour())?;
    if let Some(advice) = run.advice() {
        writeln!(out)?;
        write_paragraph(out, &advice.to_string(), width)?;
    }
    anomalies_in_words(run).iter().try_for_each(|line| writeln!(out, "{line}"))
}
