//! What a user can say about a trace.

// A field's comment is also its flag's help, where a default stands in brackets.
#![allow(rustdoc::broken_intra_doc_links)]

use std::str::FromStr;
use std::sync::Arc;

use super::format::OwnReader;
use super::sink::Shape;
use super::time::day_order::DayOrder;
use super::{TimeUnit, TraceFormat};
use crate::base::settings::read_with;
use crate::base::{Error, Result, Setting, message, quote};
use crate::cache::types::{ByteSize, KvOptions, Model};
use crate::input::{Filter, TableOptions};

#[cfg(feature = "clap")]
const COLUMNS: &str = "Columns of a CSV or JSON Lines trace";

/// How to read a trace. The default detects everything.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "Reading the trace"))]
#[non_exhaustive]
pub struct TraceOptions {
    /// The trace's format; `ousted cache formats` lists them [default: detected]
    #[serde(rename = "trace_format")]
    #[cfg_attr(feature = "clap", arg(long = "trace-format", value_name = "FORMAT", id = "trace_format"))]
    pub format: Option<&'static TraceFormat>,
    /// The layout of a web log that is not recognised, as the log_format string of nginx.conf
    #[cfg_attr(feature = "clap", arg(long, value_name = "STRING", allow_hyphen_values = true))]
    pub log_format: Option<String>,
    /// The size of a page or a cache line, or none to keep each block request whole [default: 4KiB for memory and
    /// block traces]
    #[serde(alias = "line_size")]
    #[cfg_attr(feature = "clap", arg(long, visible_alias = "line-size", value_name = "SIZE"))]
    pub page_size: Option<PageSize>,
    /// Read the keys, or the offset column, as addresses in this base, and group them into pages
    #[cfg_attr(feature = "clap", arg(long, value_name = "10|16"))]
    pub address_base: Option<u32>,
    /// The column of keys, by name or by number from 1; a+b joins two columns [default: found by name]
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN", help_heading = COLUMNS))]
    pub key_column: Option<String>,
    /// The column of sizes in bytes; a+b adds two columns [default: found by name]
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN", help_heading = COLUMNS))]
    pub size_column: Option<String>,
    /// The unit of the size column, such as 512B [default: 1B]
    #[serde(deserialize_with = "size_unit")]
    #[cfg_attr(feature = "clap", arg(long, value_name = "SIZE", value_parser = parse_size_unit, help_heading = COLUMNS))]
    pub size_unit: Option<u64>,
    /// In a block trace, the column that says where a request starts; the size column is then its length
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN", help_heading = COLUMNS))]
    pub offset_column: Option<String>,
    /// The unit of the offset column, such as 512B [default: 1B]
    #[serde(deserialize_with = "sector_size")]
    #[cfg_attr(feature = "clap", arg(long, value_name = "SIZE", value_parser = parse_sector_size, help_heading = COLUMNS))]
    pub sector_size: Option<u64>,
    /// The column of operations, such as get, set or delete [default: found by name]
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN", help_heading = COLUMNS))]
    pub op_column: Option<String>,
    /// More operations to count as writes; put* matches any that starts with put
    #[cfg_attr(feature = "clap", arg(long, value_name = "WORDS", value_delimiter = ',', help_heading = COLUMNS))]
    pub write_ops: Vec<String>,
    /// More operations to count as deletes; del* matches any that starts with del
    #[cfg_attr(feature = "clap", arg(long, value_name = "WORDS", value_delimiter = ',', help_heading = COLUMNS))]
    pub delete_ops: Vec<String>,
    /// The column of times, as numbers or as dates such as 2026-03-01T10:00:00Z [default: found by name]
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN", help_heading = COLUMNS))]
    pub time_column: Option<String>,
    /// The unit of the time column, with d for a spreadsheet's serial days [default: worked out from its name or its
    /// values, or else s]
    #[cfg_attr(feature = "clap", arg(long, value_name = "d|s|ms|us|ns", help_heading = COLUMNS))]
    pub time_unit: Option<TimeUnit>,
    /// The column of TTLs, in seconds unless its name ends in a unit
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN", help_heading = COLUMNS))]
    pub ttl_column: Option<String>,
    /// The column that says how many times each row is repeated
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN", help_heading = COLUMNS))]
    pub count_column: Option<String>,
    /// Keep only the rows with this value; COLUMN!=VALUE drops them instead. May be repeated
    #[serde(rename = "where")]
    #[cfg_attr(feature = "clap", arg(long = "where", value_name = "COLUMN=VALUE", help_heading = COLUMNS))]
    pub filters: Vec<Filter>,
    /// Leave out records of size 0, as libCacheSim does
    #[cfg_attr(feature = "clap", arg(long))]
    pub skip_empty: bool,
    /// The delimiter and header.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub table: TableOptions,
    /// Read only the first N requests, or prompts; an access that spans several pages is one request for each
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub limit: Option<u64>,
    /// Skip and count the lines that cannot be read, instead of stopping at the first
    #[cfg_attr(feature = "clap", arg(long))]
    pub skip_bad_lines: bool,
    /// What a record means. With page, every record is a request. With kv, records are the reads, writes and deletes
    /// of a key-value cache, and only reads hit or miss [default: kv for a trace or a run with TTLs or deletes]
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "page|kv", help_heading = "Caches with TTLs and deletes")
    )]
    pub model: Option<Model>,
    /// TTLs, expiry and overhead.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub kv: KvOptions,
    /// Made anew for each trace, whose files share it.
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub(crate) day_order: Arc<DayOrder>,
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub(crate) own_reader: Option<Arc<dyn OwnReader>>,
}

fn parse_size_unit(text: &str) -> Result<u64> {
    text.parse().map(|ByteSize(bytes)| bytes)
}

fn parse_sector_size(text: &str) -> Result<u64> {
    ByteSize::of_page(text).map(|ByteSize(bytes)| bytes)
}

read_with!(size_unit = parse_size_unit -> Option<u64>);
read_with!(sector_size = parse_sector_size -> Option<u64>);

impl TraceOptions {
    /// The columns that the user named for a role. Naming one makes delimited text `csv`.
    pub(crate) fn columns(&self) -> impl Iterator<Item = &str> {
        let of_the_key = [&self.key_column, &self.size_column, &self.offset_column];
        let others = [&self.op_column, &self.time_column, &self.ttl_column, &self.count_column];
        of_the_key.into_iter().chain(others).flatten().map(String::as_str)
    }

    /// The model in force for a format whose own is `default`.
    pub(crate) fn model_or(&self, default: Model) -> Model {
        let needs_kv = self.kv.first_given().is_some() || self.ttl_column.is_some();
        self.model.unwrap_or(if needs_kv { Model::Kv } else { default })
    }

    pub(crate) fn page_bytes(&self) -> Option<u64> {
        if let Some(PageSize::Bytes(bytes)) = self.page_size { Some(bytes) } else { None }
    }

    /// Refuses what makes no sense for any trace.
    pub(crate) fn check(&self) -> Result<()> {
        if self.model == Some(Model::Prefix) {
            return Err(Error::usage("the prefix model cannot be asked for", "choose a policy such as vllm"));
        }
        if [self.limit, self.sector_size, self.size_unit, self.page_bytes()].contains(&Some(0)) {
            return Err(Error::usage(
                "a limit, unit or page size of 0 leaves nothing to read",
                "give a whole number, 1 or more",
            ));
        }
        if let Some(base) = self.address_base.filter(|base| ![10, 16].contains(base)) {
            let cause = format!("addresses cannot be read in base {base}");
            return Err(Error::usage(cause, message!("give ", Setting::AddressBase, " 10 or 16")));
        }
        if self.sector_size.is_some() && self.offset_column.is_none() {
            let cause = message!(Setting::SectorSize, " is the unit of an offset column");
            return Err(Error::usage(cause, message!("add ", Setting::OffsetColumn)));
        }
        let is_delete = |word: &&String| self.delete_ops.iter().any(|it| it.eq_ignore_ascii_case(word));
        if let Some(word) = self.write_ops.iter().find(is_delete) {
            let cause = format!("{} cannot both write and delete", quote(word));
            let cure = message!("take it out of ", Setting::WriteOps, " or ", Setting::DeleteOps);
            return Err(Error::usage(cause, cure));
        }
        let is_no_web_log =
            self.format.is_some_and(|it| it.name != "access-log") || self.columns().next().is_some();
        if self.log_format.is_some() && is_no_web_log {
            let cause = message!(Setting::LogFormat, " says all there is to say of a log's layout");
            return Err(Error::usage(cause, message!("leave out the columns and ", Setting::TraceFormat)));
        }
        match self.format {
            Some(format) if !format.has_columns && self.columns().next().is_some() => {
                let cause = format!("the {} format has no columns to choose", format.name);
                Err(Error::usage(cause, message!("leave out the columns, or ", Setting::TraceFormat)))
            }
            _ => Ok(()),
        }
    }

    /// Refuses the settings that cannot apply to a trace that has been opened.
    pub(crate) fn check_format(&self, format: &TraceFormat, shape: Shape, is_table: bool) -> Result<()> {
        if self.skip_empty && matches!(shape, Shape::Keys | Shape::Addresses) {
            let cause = message!("the trace has no sizes, so ", Setting::SkipEmpty, " has nothing to go by");
            return Err(Error::usage(
                cause,
                message!("leave it out, or give a table's ", Setting::SizeColumn),
            ));
        }
        if is_table {
            return Ok(());
        }

        let has_that_base =
            shape == Shape::Addresses && (format.is_plain_list || self.address_base == Some(16));
        if !has_that_base {
            self.refuse_any_of(&[Setting::AddressBase], format.name)?;
        }
        if format.delimiters.zip(self.table.delimiter).is_some_and(|(own, given)| !own.contains(&given)) {
            self.refuse_any_of(&[Setting::Delimiter], format.name)?;
        }
        self.refuse_any_of(
            &[Setting::Where, Setting::WriteOps, Setting::DeleteOps, Setting::TimeUnit, Setting::SizeUnit],
            format.name,
        )
    }

    /// Refuses the first of these settings that was given.
    pub(crate) fn refuse_any_of(&self, names: &[Setting], format: &str) -> Result<()> {
        let settings = [
            (Setting::Where, !self.filters.is_empty()),
            (Setting::WriteOps, !self.write_ops.is_empty()),
            (Setting::DeleteOps, !self.delete_ops.is_empty()),
            (Setting::TimeUnit, self.time_unit.is_some()),
            (Setting::SizeUnit, self.size_unit.is_some()),
            (Setting::AddressBase, self.address_base.is_some()),
            (Setting::Delimiter, self.table.delimiter.is_some()),
            (Setting::Header, self.table.header.is_some()),
        ];
        match settings.into_iter().find(|(name, is_given)| *is_given && names.contains(name)) {
            Some((name, _)) => Err(Error::usage(
                message!(name, format!(" does not apply to the {format} format")),
                "leave it out; delimited text is read as a plain table once its columns are named",
            )),
            None => Ok(()),
        }
    }
}

/// How addresses and block ranges become keys. It parses from a size, in which `4KB` is 4,096 bytes, or `none`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PageSize {
    /// Pages of this many bytes. On a trace of keys, each key weighs this much.
    Bytes(u64),
    /// No pages: a record is one sized object, keyed by its start.
    None,
}

impl FromStr for PageSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("none") {
            Ok(Self::None)
        } else {
            Ok(Self::Bytes(ByteSize::of_page(text)?.0))
        }
    }
}
