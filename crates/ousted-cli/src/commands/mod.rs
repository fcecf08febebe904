//! The command line: one file a command.

pub mod cache;
mod manual;
mod race;
mod rank;

use std::io::Write;

use anyhow::Result;
use clap::Parser;

/// A fast cache and page-replacement simulator, which also works out race standings and compares rankings
#[derive(Parser)]
#[command(name = "ousted", version, max_term_width = 110)]
#[command(
    after_help = "Example:\n  ousted cache simulate --refs '7 0 1 2 0 3 0 4' --policy fifo,lru,opt --capacity 3"
)]
pub enum Cli {
    /// Simulate caches and page replacement
    #[command(subcommand, after_help = "Example:\n  ousted cache simulate examples/web.csv")]
    Cache(Box<cache::Command>),
    /// Work out race standings from lap times or overtakes
    #[command(subcommand, after_help = "Example:\n  ousted race laps examples/laps.csv")]
    Race(race::Command),
    /// Compare two rankings, or complete a partial one
    #[command(
        subcommand,
        after_help = "Example:\n  ousted rank compare examples/jury.txt examples/public.txt"
    )]
    Rank(rank::Command),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Cli {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Cache(command) => command.run(out),
            Self::Race(command) => command.run(out),
            Self::Rank(command) => command.run(out),
            Self::Completions(command) => command.run(out),
            Self::Man(command) => command.run(out),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_has_an_example_that_parses() {
        let mut commands = vec![Cli::command()];
        while let Some(command) = commands.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let example = help
                .split_once("Example:\n")
                .unwrap_or_else(|| panic!("{} has no example", command.get_name()))
                .1;
            let words =
                shlex::split(example.rsplit(" | ").next().unwrap().split(" > ").next().unwrap()).unwrap();
            assert!(
                words.iter().any(|word| word == command.get_name()) && Cli::try_parse_from(&words).is_ok(),
                "{example}"
            );
            commands.extend(command.get_subcommands().cloned());
        }
    }
}
