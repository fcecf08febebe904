//! `ousted race`.

mod laps;
mod solve;
mod story;

use std::io::Write;

/// A chart of more lines than this cannot be read.
const MAX_CHARTED_CARS: usize = 60;

#[derive(clap::Subcommand)]
pub enum Command {
    Laps(laps::Laps),
    Solve(solve::Solve),
}

impl Command {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        match self {
            Self::Laps(command) => command.run(out),
            Self::Solve(command) => command.run(out),
        }
    }
}
