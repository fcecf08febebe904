//! `ousted cache`.

pub mod args;
mod compare;
mod convert;
mod curve;
mod exercise;
mod explain;
pub mod figure_args;
mod formats;
mod generate;
mod inspect;
mod model_args;
mod policies;
mod report;
mod simulate;
mod size;
mod solve;
pub mod trace_args;

use std::io::Write;

#[derive(clap::Subcommand)]
pub enum Command {
    Simulate(simulate::Simulate),
    Curve(curve::Curve),
    Size(size::Size),
    Compare(compare::Compare),
    Explain(explain::Explain),
    Exercise(exercise::Exercise),
    Report(report::Report),
    Inspect(inspect::Inspect),
    Convert(convert::Convert),
    Generate(generate::Generate),
    Policies(policies::Policies),
    Formats(formats::Formats),
    Solve(solve::Solve),
}

impl Command {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        match self {
            Self::Simulate(command) => command.run(out),
            Self::Curve(command) => command.run(out),
            Self::Size(command) => command.run(out),
            Self::Compare(command) => command.run(out),
            Self::Explain(command) => command.run(out),
            Self::Exercise(command) => command.run(out),
            Self::Report(command) => command.run(out),
            Self::Inspect(command) => command.run(out),
            Self::Convert(command) => command.run(out),
            Self::Generate(command) => command.run(out),
            Self::Policies(command) => command.run(out),
            Self::Formats(command) => command.run(out),
            Self::Solve(command) => command.run(out),
        }
    }
}
