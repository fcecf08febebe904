//! `cache report`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use ousted::cache::{Capacity, Points, Recording, Share, Unit};

use super::args::{PolicyChoice, ReplayArgs, USEFUL_POLICIES, UnitArgs, choose_policies, policy_help};
use super::trace_args::TraceArgs;
use crate::console;
use crate::output_file::OutputFile;
use crate::render::outcomes::Matrix;
use crate::render::plot::charts;
use crate::render::report::{self, Findings};

/// The timeline has at most this many periods, each of at least so many requests where the trace allows.
const MAX_PERIODS: u64 = 25;
const MIN_PERIOD: u64 = 5;

/// Write one self-contained page: the answer, curves, tables and assumptions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ousted cache report examples/web.csv --output report.html")]
pub struct Report {
    /// The page to write
    #[arg(long, value_name = "F.html")]
    output: PathBuf,
    #[arg(long, value_delimiter = ',', help = policy_help(USEFUL_POLICIES))]
    policy: Vec<PolicyChoice>,
    /// How many capacities, on a log scale
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(2..=1000))]
    points: u32,
    /// The hit ratios to find a capacity for
    #[arg(long, value_name = "P%", value_delimiter = ',', default_value = "50%,80%,90%,99%")]
    hit_ratio: Vec<Share>,
    #[command(flatten)]
    unit: UnitArgs,
    #[command(flatten)]
    trace: TraceArgs,
    #[command(flatten)]
    replay: ReplayArgs,
}

impl Report {
    pub fn run(self, _: &mut dyn Write) -> Result<()> {
        let file = OutputFile::create(&self.output, self.trace.path())?;
        let (trace, unit) = (self.trace.open()?, self.unit.get());
        let policies = choose_policies(&self.policy, USEFUL_POLICIES, &trace, unit)?;
        let mut recording = Recording::new(trace, &self.replay.options())?;
        let run = recording.curve(&policies, Points::Grid(self.points), unit)?;
        let sizing = recording.size(&policies, &self.hit_ratio, unit)?;

        let matrix = Matrix::new(&run.trace, &run.results, policies.len());
        let middle = Findings::of(&matrix).middle;
        let capacity = if middle.unit == Unit::Bytes {
            Capacity::Bytes(middle.capacity)
        } else {
            Capacity::Objects(middle.capacity)
        };
        let periods = recording.timeline(
            &policies,
            capacity,
            (middle.requests / MIN_PERIOD).clamp(2, MAX_PERIODS) as u32,
        )?;
        file.write_text(&report::page(
            &matrix,
            &sizing,
            &charts::timeline(&policies, periods),
            &command_line()?,
        )?)?;
        console::tell(&run.trace);
        Ok(())
    }
}

/// This command again, quoted for a POSIX shell.
fn command_line() -> Result<String> {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|it| it.to_string_lossy().into()).collect();
    Ok(format!("ousted {}", shlex::try_join(arguments.iter().map(String::as_str))?))
}
