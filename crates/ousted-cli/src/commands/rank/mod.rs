//! `ousted rank`.

mod args;
mod compare;
mod complete;
mod solve;

use std::io::Write;

#[derive(clap::Subcommand)]
pub enum Command {
    Compare(compare::Compare),
    Complete(complete::Complete),
    Solve(solve::Solve),
}

impl Command {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        match self {
            Self::Compare(command) => command.run(out),
            Self::Complete(command) => command.run(out),
            Self::Solve(command) => command.run(out),
        }
    }
}
