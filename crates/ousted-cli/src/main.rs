//! The `ousted` command.

mod args;
mod commands;
mod console;
mod failure;
mod output_file;
mod patience;
mod render;
#[cfg(unix)]
mod signals;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

use commands::Cli;

fn main() -> ExitCode {
    run().map_or_else(failure::report, |()| ExitCode::SUCCESS)
}

fn run() -> anyhow::Result<()> {
    #[cfg(unix)]
    signals::survive_file_size_limit()?;
    let cli = match Cli::try_parse() {
        Err(help) if !help.use_stderr() => return Ok(help.print()?),
        parsed => parsed?,
    };
    ousted::prepare_for_ulimit()?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    cli.run(&mut out)?;
    Ok(out.flush()?)
}
