//! The flags that several commands share, so that each means the same in all.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::{Args, ValueEnum};
use ousted::{Delimiter, Input, Strictness, TableOptions};

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> ousted::Result<Input> {
    if path == "-" { Ok(Input::from_reader("-", std::io::stdin())) } else { Input::open(path) }
}

/// Parses one of the `NonZero` types, whose own error speaks of Rust's types.
pub fn positive<T: FromStr>(text: &str) -> Result<T, &'static str> {
    text.parse().map_err(|_| "give a whole number, 1 or more")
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
    /// With --format csv, leave out the header row
    #[arg(long, hide_short_help = true)]
    pub no_header: bool,
}

#[derive(Args)]
pub struct SolveArgs {
    /// The file with the problem's input, or - for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Refuse input that breaks the contest's bounds or layout, to validate a test file
    #[arg(long)]
    strict: bool,
    /// Show the working, and then the answer on the last line
    #[arg(long, conflicts_with = "format")]
    pub explain: bool,
    /// Print a detailed result in this format, instead of the one-line answer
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
    /// What separates the columns: a character, or the word tab or space [default: detected]
    #[arg(long, value_name = "CHAR", hide_short_help = true)]
    delimiter: Option<Delimiter>,
    /// Whether the first row names the columns [default: detected]
    #[arg(long, value_enum, ignore_case = true, hide_short_help = true)]
    header: Option<YesOrNo>,
    /// Skip the first N lines of the file
    #[arg(long, value_name = "N", hide_short_help = true)]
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
