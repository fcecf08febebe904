//! `cache report`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use ousted::cache::{self, DefaultPolicies, PolicyChoice, ReportOptions, Share};

use super::args::{SampledReplayArgs, UnitArgs, policy_help};
use super::trace_args::TraceArgs;
use crate::console;
use crate::output_file::OutputFile;
use crate::render::report;

/// Write one self-contained page: the answer, curves, tables and assumptions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ousted cache report examples/web.csv --output report.html")]
pub struct Report {
    /// The page to write
    #[arg(long, value_name = "F.html")]
    output: PathBuf,
    #[arg(long, value_delimiter = ',', help = policy_help(DefaultPolicies::Several))]
    policy: Vec<PolicyChoice>,
    /// How many capacities, on a log scale
    #[arg(long, value_name = "N", default_value_t = ReportOptions::default().points, value_parser = clap::value_parser!(u32).range(2..=1000))]
    points: u32,
    /// The hit ratios to find a capacity for [default: 50%,80%,90%,99%]
    #[arg(long, value_name = "P%", value_delimiter = ',')]
    hit_ratio: Vec<Share>,
    #[command(flatten)]
    unit: UnitArgs,
    #[command(flatten)]
    trace: TraceArgs,
    #[command(flatten)]
    replay: SampledReplayArgs,
}

impl Report {
    pub fn run(self, _: &mut dyn Write) -> Result<()> {
        let file = OutputFile::create(&self.output, self.trace.path())?;
        let (mut trace, mut wanted) = (self.trace.open()?, ReportOptions::default());
        wanted.points = self.points;
        wanted.hit_ratios = self.hit_ratio;
        wanted.unit = self.unit.get(&trace, &self.policy);
        let policies =
            cache::choose_policies(&mut trace, &self.policy, DefaultPolicies::Several, wanted.unit)?;
        let found = cache::report(trace, &policies, &wanted, &self.replay.options()?)?;
        file.write_text(&report::page(&found, &command_line()?)?)?;
        console::tell(&found.curves.trace);
        Ok(())
    }
}

/// This command again, quoted for a POSIX shell.
fn command_line() -> Result<String> {
    let arguments: Vec<String> =
        crate::arguments().iter().skip(1).map(|it| it.to_string_lossy().into()).collect();
    Ok(format!("ousted {}", shlex::try_join(arguments.iter().map(String::as_str))?))
}
