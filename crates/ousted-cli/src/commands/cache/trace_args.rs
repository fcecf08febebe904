//! The flags that say which trace to read, and how.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use ousted::Filter;
use ousted::cache::{ByteSize, PageSize, TimeUnit, Trace, TraceFormat, TraceOptions, trace_formats};

use super::args::names;
use super::model_args::ModelArgs;
use crate::args::{TableArgs, open};

#[derive(Args)]
pub struct TraceArgs {
    /// The trace, plain or compressed, or - for standard input
    #[arg(required_unless_present = "refs", conflicts_with = "refs")]
    trace: Option<PathBuf>,
    /// A reference string in place of TRACE, such as "7 0 1 2(w)"
    #[arg(long, value_name = "KEYS", allow_hyphen_values = true)]
    refs: Option<String>,
    #[command(flatten)]
    options: TraceOptionArgs,
}

/// How to read any trace.
#[derive(Args)]
pub struct TraceOptionArgs {
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Trace options")]
struct ReadingArgs {
    #[arg(long, value_name = "FORMAT", help = format!("One of {} [default: detected]", names(trace_formats().iter().map(|it| it.name))))]
    trace_format: Option<&'static TraceFormat>,
    /// The size of a page, or none to keep block records whole [default: 4KiB for addresses and blocks]
    #[arg(long, value_name = "SIZE")]
    page_size: Option<PageSize>,
    /// The keys, or the offset column, are addresses in this base, to be grouped into pages
    #[arg(long, value_name = "10|16")]
    address_base: Option<u32>,
    /// The key's column, by name or by number from 1; a+b joins columns
    #[arg(long, value_name = "COLUMN")]
    key_column: Option<String>,
    /// The column of sizes in bytes; a+b adds columns
    #[arg(long, value_name = "COLUMN")]
    size_column: Option<String>,
    /// The bytes in one unit of the size column, such as 512B [default: 1]
    #[arg(long, value_name = "SIZE")]
    size_unit: Option<ByteSize>,
    /// The column where a block range starts; the size column is then its length
    #[arg(long, value_name = "COLUMN")]
    offset_column: Option<String>,
    /// The bytes in one unit of the offset column [default: 1]
    #[arg(long, value_name = "SIZE")]
    sector_size: Option<ByteSize>,
    /// The column that tells reads from writes
    #[arg(long, value_name = "COLUMN")]
    op_column: Option<String>,
    /// Further words of the op column that write; a last * matches any ending
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    write_ops: Vec<String>,
    /// Further words of the op column that delete; a last * matches any ending
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    delete_ops: Vec<String>,
    /// The column of times: numbers, or dates such as 2026-03-01T10:00:00Z
    #[arg(long, value_name = "COLUMN")]
    time_column: Option<String>,
    /// The unit of the time column [default: told by its name or its numbers, or else s]
    #[arg(long, value_name = "s|ms|us|ns")]
    time_unit: Option<TimeUnit>,
    /// The column of TTLs in seconds; it makes kv the default model
    #[arg(long, value_name = "COLUMN")]
    ttl_column: Option<String>,
    /// The column that says how many equal records a row stands for
    #[arg(long, value_name = "COLUMN")]
    count_column: Option<String>,
    /// Keep only the rows with this value, or with != those without it; may be repeated
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    filters: Vec<Filter>,
    /// Leave out records of size 0, as libCacheSim does
    #[arg(long)]
    skip_empty: bool,
    #[command(flatten)]
    table: TableArgs,
    /// Stop after N requests, counted after splitting into pages
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    /// Count malformed lines and go on, rather than stop
    #[arg(long)]
    skip_bad_lines: bool,
}

impl TraceArgs {
    pub fn path(&self) -> Option<&Path> {
        self.trace.as_deref()
    }

    pub fn open(&self) -> Result<Trace> {
        let options = self.options.options();
        Ok(match self.path() {
            Some(path) => Trace::open(open(path)?, &options)?,
            None => Trace::from_refs(self.refs.as_deref().unwrap_or_default(), &options)?,
        })
    }
}

impl TraceOptionArgs {
    pub fn options(&self) -> TraceOptions {
        let (flags, mut options) = (&self.reading, TraceOptions::default());
        options.format = flags.trace_format;
        options.address_base = flags.address_base;
        options.page_size = flags.page_size;
        options.key_column.clone_from(&flags.key_column);
        options.size_column.clone_from(&flags.size_column);
        options.offset_column.clone_from(&flags.offset_column);
        options.sector_size = flags.sector_size.map(|size| size.0);
        options.op_column.clone_from(&flags.op_column);
        options.write_ops.clone_from(&flags.write_ops);
        options.delete_ops.clone_from(&flags.delete_ops);
        options.size_unit = flags.size_unit.map(|size| size.0);
        options.time_column.clone_from(&flags.time_column);
        options.time_unit = flags.time_unit;
        options.ttl_column.clone_from(&flags.ttl_column);
        options.count_column.clone_from(&flags.count_column);
        options.filters.clone_from(&flags.filters);
        options.skip_empty = flags.skip_empty;
        options.table = flags.table.options();
        options.limit = flags.limit.map(NonZeroU64::get);
        options.skip_bad_lines = flags.skip_bad_lines;
        self.model.apply_to(&mut options);
        options
    }
}
