//! The `ousted` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ousted_cli::main(std::env::args_os().collect()).into()
}
