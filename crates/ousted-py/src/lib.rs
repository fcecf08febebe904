//! `ousted._native`, the native part of the Python package. `python/ousted` is the rest, and its only caller.
//!
//! Keywords arrive as a command line, which the command's own parser reads. Results leave as the command's JSON.

mod compare;
mod errors;
mod machine;
mod policy;
mod questions;
mod request;
mod run;
mod table;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;
    use std::path::PathBuf;

    use clap::{ArgAction, CommandFactory, Parser};
    use ousted_cli::commands::Cli;
    use ousted_cli::console;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::compare::{compare, summarise};
    #[pymodule_export]
    use crate::questions::ask;
    use crate::run::Run;
    use crate::table::GivenTable;
    #[pymodule_export]
    use crate::table::export::arrow_stream;

    #[pymodule_init]
    fn add_version(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }

    /// Runs the `ousted` command as the process's one job, and gives its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| {
            let status = ousted_cli::main(arguments);
            // Only a Rust program does this as it ends.
            std::io::stdout().flush().ok();
            status
        })
    }

    /// Each flag of a command as a keyword, and whether it is a "switch", or takes "one" value or "many".
    #[pyfunction]
    fn flags(command: Vec<String>) -> Vec<(String, &'static str)> {
        let root = Cli::command();
        let command = command.iter().try_fold(&root, |parent, name| parent.find_subcommand(name));
        let flags = command.into_iter().flat_map(clap::Command::get_arguments).filter_map(|flag| {
            let kind = match flag.get_action() {
                ArgAction::Append => "many",
                ArgAction::Set => "one",
                _ => "switch",
            };
            Some((flag.get_long()?.replace('-', "_"), kind))
        });
        flags.collect()
    }

    /// Runs a command that replays no trace, and gives its output and its notes.
    #[pyfunction]
    fn run_command(py: Python<'_>, words: Vec<OsString>) -> PyResult<(String, Vec<String>)> {
        Run::watch(py, None, move |_| {
            let command = Cli::try_parse_from(crate::request::with_program_name(words))?;
            let mut out = Vec::new();
            let (result, notes) = console::collect_notes(|| command.run(&mut out));
            result?;
            Ok((String::from_utf8(out)?, notes))
        })
    }

    /// Saves a table as a CSV file.
    #[pyfunction]
    fn write_csv(py: Python<'_>, table: GivenTable, path: PathBuf) -> PyResult<()> {
        Run::watch(py, None, move |run| crate::table::write_csv(table.open(run), &path))
    }
}
