//! The flags that several commands share, so that each means the same in all.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use ousted::{Delimiter, Input, Strictness, TableOptions};

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> ousted::Result<Input> {
    if path == "-" { Ok(Input::from_reader("-", std::io::stdin())) } else { Input::open(path) }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
}

#[derive(Args)]
pub struct FormatArgs {
    /// How to print the result
    #[arg(long, value_enum, default_value = "table")]
    pub format: Format,
    #[command(flatten)]
    pub csv: CsvArgs,
}

#[derive(Args, Clone, Copy)]
pub struct CsvArgs {
    /// Leave out a CSV output's header
    #[arg(long)]
    pub no_header: bool,
}

#[derive(Args)]
pub struct SolveArgs {
    /// The contest's input, or - for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Enforce the contest's bounds and layout
    #[arg(long)]
    strict: bool,
    /// Show the work, then the answer as the last line
    #[arg(long, conflicts_with = "format")]
    pub explain: bool,
    /// Print the fuller result, in place of the bare answer
    #[arg(long, value_enum)]
    pub format: Option<Format>,
    #[command(flatten)]
    pub csv: CsvArgs,
}

impl SolveArgs {
    pub fn strictness(&self) -> Strictness {
        if self.strict { Strictness::Strict } else { Strictness::Lenient }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum YesOrNo {
    Yes,
    No,
}

#[derive(Args)]
pub struct TableArgs {
    /// What separates fields: a character, tab or space [default: detected]
    #[arg(long, value_name = "CHAR")]
    delimiter: Option<Delimiter>,
    /// Whether the first row names the columns [default: detected]
    #[arg(long, value_enum, ignore_case = true)]
    header: Option<YesOrNo>,
    /// Pass over the first N lines
    #[arg(long, value_name = "N")]
    skip_lines: Option<u64>,
}

impl TableArgs {
    pub fn options(&self) -> TableOptions {
        let mut options = TableOptions::default();
        options.delimiter = self.delimiter;
        options.header = self.header.map(|it| it == YesOrNo::Yes);
        options.skip_lines = self.skip_lines.unwrap_or(0);
        options
    }
}
