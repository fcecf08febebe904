//! The flags that the `cache` commands share.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, ValueEnum};
use ousted::cache::{
    ByteSize, Capacity, PageSize, PolicySpec, ReplayOptions, Trace, TraceFormat, TraceOptions, Unit, Warmup,
    check_policies, policies, trace_formats,
};

use crate::args::{TableArgs, open};
use crate::console;
use crate::failure::misuse;

#[derive(Args)]
pub struct TraceArgs {
    /// The trace, plain or compressed, or - for standard input
    #[arg(required_unless_present = "refs", conflicts_with = "refs")]
    trace: Option<PathBuf>,
    /// A reference string in place of TRACE, such as "7 0 1 2(w)"
    #[arg(long, value_name = "KEYS", allow_hyphen_values = true)]
    refs: Option<String>,
    #[command(flatten)]
    reading: ReadingArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Trace options")]
struct ReadingArgs {
    #[arg(long, value_name = "FORMAT", help = format!("One of {} [default: detected]", names(trace_formats().iter().map(|it| it.name))))]
    trace_format: Option<&'static TraceFormat>,
    /// The size of a page, or none to keep block records whole [default: 4KiB for addresses and blocks]
    #[arg(long, value_name = "SIZE")]
    page_size: Option<PageSize>,
    /// The key's column, by name or by number from 1; a+b joins columns
    #[arg(long, value_name = "COLUMN")]
    key_column: Option<String>,
    /// The column of sizes in bytes; a+b adds columns
    #[arg(long, value_name = "COLUMN")]
    size_column: Option<String>,
    /// The column where a block range starts; the size column is then its length
    #[arg(long, value_name = "COLUMN")]
    offset_column: Option<String>,
    /// The bytes in one unit of the offset column [default: 1]
    #[arg(long, value_name = "SIZE")]
    sector_size: Option<ByteSize>,
    /// The column that tells reads from writes
    #[arg(long, value_name = "COLUMN")]
    op_column: Option<String>,
    #[command(flatten)]
    table: TableArgs,
    /// Stop after N requests, counted after splitting into pages
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    /// Count malformed lines and go on, rather than stop
    #[arg(long)]
    skip_bad_lines: bool,
}

fn names<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

impl TraceArgs {
    pub fn path(&self) -> Option<&Path> {
        self.trace.as_deref()
    }

    pub fn open(&self) -> Result<Trace> {
        let (flags, mut options) = (&self.reading, TraceOptions::default());
        options.format = flags.trace_format;
        options.page_size = flags.page_size;
        options.key_column.clone_from(&flags.key_column);
        options.size_column.clone_from(&flags.size_column);
        options.offset_column.clone_from(&flags.offset_column);
        options.sector_size = flags.sector_size.map(|size| size.0);
        options.op_column.clone_from(&flags.op_column);
        options.table = flags.table.options();
        options.limit = flags.limit.map(NonZeroU64::get);
        options.skip_bad_lines = flags.skip_bad_lines;
        Ok(match self.path() {
            Some(path) => Trace::open(open(path)?, &options)?,
            None => Trace::from_refs(self.refs.as_deref().unwrap_or_default(), &options)?,
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Replay options")]
pub struct ResourceArgs {
    /// How many simulations may run at once [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The memory that ousted itself may use [default: 3/4 of what is available]
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<ByteSize>,
}

impl ResourceArgs {
    pub fn options(&self) -> ReplayOptions {
        let mut options = ReplayOptions::default();
        options.threads = self.threads;
        options.memory_limit = self.memory_limit.map(|size| size.0);
        if console::wants_progress() {
            options.on_progress = Some(Arc::new(console::show_progress));
        }
        options
    }
}

#[derive(Args)]
#[command(next_help_heading = "Replay options")]
pub struct ReplayArgs {
    /// Requests that fill the cache and are not counted: a number or a share
    #[arg(long, value_name = "N|P%")]
    warmup: Option<Warmup>,
    #[command(flatten)]
    resources: ResourceArgs,
}

impl ReplayArgs {
    pub fn options(&self) -> ReplayOptions {
        let mut options = self.resources.options();
        options.warmup = self.warmup;
        options
    }
}

/// The policies that are compared when none is named.
pub const USEFUL_POLICIES: &str = "fifo,lru,clock,lfu,sieve,arc,s3fifo,opt";

#[derive(Clone)]
pub enum PolicyChoice {
    All,
    One(PolicySpec),
}

/// The `--policy` flag of a command whose default is `default`.
pub fn policy_help(default: &str) -> String {
    format!(
        "Policies, each as name:option=value, or all: {} [default: {default}]",
        names(policies().iter().map(|it| it.name))
    )
}

impl std::str::FromStr for PolicyChoice {
    type Err = ousted::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.trim().eq_ignore_ascii_case("all") { Ok(Self::All) } else { text.parse().map(Self::One) }
    }
}

/// A policy that the user named is kept, to be refused by name if it cannot serve. One that comes from
/// `all` or the default is left out, with a note.
pub fn choose_policies(
    given: &[PolicyChoice],
    default: &str,
    trace: &Trace,
    unit: Unit,
) -> Result<Vec<PolicySpec>> {
    let those_that_apply = |names: Vec<&str>| {
        let all = names.into_iter().map(str::parse).collect::<Result<Vec<PolicySpec>, _>>()?;
        let (able, unable): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| it.serves_bytes() || unit == Unit::Objects || !trace.has_sizes());
        if !unable.is_empty() {
            console::note(format!(
                "left out, as they have no meaning in bytes: {}",
                unable.iter().map(PolicySpec::short_name).collect::<Vec<_>>().join(", ")
            ));
        }
        Ok::<_, ousted::Error>(able)
    };
    let mut chosen =
        if given.is_empty() { those_that_apply(default.split(',').collect())? } else { Vec::new() };
    for choice in given {
        match choice {
            PolicyChoice::All => {
                chosen.extend(those_that_apply(policies().iter().map(|it| it.name).collect())?)
            }
            PolicyChoice::One(policy) => chosen.push(policy.clone()),
        }
    }
    check_policies(trace, &chosen, unit)?;
    Ok(chosen)
}

/// The capacity to use when none is given, for a command that needs exactly one.
pub fn own_capacity(trace: &Trace) -> Result<Capacity> {
    trace
        .frames()
        .map(Capacity::Objects)
        .ok_or_else(|| misuse("no capacity was given", "give the number of frames, as in --capacity 3"))
}

#[derive(Clone, Copy, ValueEnum)]
enum UnitName {
    Objects,
    Bytes,
}

#[derive(Args)]
pub struct UnitArgs {
    /// What capacities count
    #[arg(long, value_enum, default_value = "objects")]
    unit: UnitName,
}

impl UnitArgs {
    pub fn get(&self) -> Unit {
        match self.unit {
            UnitName::Objects => Unit::Objects,
            UnitName::Bytes => Unit::Bytes,
        }
    }
}
