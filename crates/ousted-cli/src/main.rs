//! The `ousted` command.

mod args;
mod commands;
mod console;
mod output_file;
mod render;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

use args::Misuse;
use commands::Cli;

const BAD_INPUT: u8 = 1;
const BAD_USAGE: u8 = 2;

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    let is_closed_pipe = |cause: &(dyn std::error::Error + 'static)| {
        cause.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
    };
    if error.chain().any(is_closed_pipe) {
        return ExitCode::SUCCESS;
    }
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        // It quotes the arguments, which are the user's text.
        usage.to_string().lines().for_each(|line| console::print_line(&render::escape::terminal(line)));
        return BAD_USAGE.into();
    }
    // Every other failure is worded where it happens. Only writes to standard output pass up bare.
    let is_bare = error.chain().count() == 1 && error.is::<io::Error>();
    console::error(&if is_bare {
        format!("cannot write to standard output: {error}\nhelp: check that the disk has room")
    } else {
        error.to_string()
    });
    let is_misuse = error.is::<Misuse>()
        || error.downcast_ref::<ousted::Error>().is_some_and(|it| it.kind() == ousted::ErrorKind::Usage);
    if is_misuse { BAD_USAGE } else { BAD_INPUT }.into()
}

fn run() -> anyhow::Result<()> {
    let cli = match Cli::try_parse() {
        Err(help) if !help.use_stderr() => return Ok(help.print()?),
        parsed => parsed?,
    };
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    cli.run(&mut out)?;
    Ok(out.flush()?)
}
