//! What a user can say about a trace.

use std::str::FromStr;

use super::TraceFormat;
use crate::cache::model::{ByteSize, KvOptions, Model};
use crate::error::{Error, Result};
use crate::input::TableOptions;

/// How to read a trace. The default detects everything.
///
/// A column is a header name in any letter case, or a number from 1.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TraceOptions {
    /// The format, from [`trace_formats`](super::trace_formats).
    pub format: Option<&'static TraceFormat>,
    /// The size of a page. Address and block traces have 4 KiB unless told.
    pub page_size: Option<PageSize>,
    /// The key's column. `a+b` joins two.
    pub key_column: Option<String>,
    /// The size's column. `a+b` adds two.
    pub size_column: Option<String>,
    /// The column of a block range's start. The size column is then its length in bytes.
    pub offset_column: Option<String>,
    /// The bytes in one unit of the offset column, if not 1.
    pub sector_size: Option<u64>,
    /// The column that tells reads from writes.
    pub op_column: Option<String>,
    /// The delimiter and header of a delimited trace.
    pub table: TableOptions,
    /// Stop after this many requests, counted after splitting into pages.
    pub limit: Option<u64>,
    /// Count a malformed line and go on, rather than stop.
    pub skip_bad_lines: bool,
    /// 10 or 16: the keys, or the offset column, are addresses in this base, to be grouped into pages.
    pub address_base: Option<u32>,
    /// What a record means. The default is the format's own, or kv if a TTL is given.
    pub model: Option<Model>,
    /// The settings of the kv model.
    pub kv: KvOptions,
}

impl TraceOptions {
    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        [&self.key_column, &self.size_column, &self.offset_column, &self.op_column]
            .into_iter()
            .flatten()
            .map(|it| &**it)
    }

    /// Whether the user asked for expiry, which needs the kv model and times.
    pub(super) fn asks_for_expiry(&self) -> bool {
        !self.kv.ttl.is_empty()
    }

    /// The model in force for a format whose own is `default`.
    pub(super) fn model_or(&self, default: Model) -> Model {
        self.model.unwrap_or(if self.asks_for_expiry() { Model::Kv } else { default })
    }

    pub(super) fn page_bytes(&self) -> Option<u64> {
        if let Some(PageSize::Bytes(bytes)) = self.page_size { Some(bytes) } else { None }
    }

    pub(super) fn check(&self) -> Result<()> {
        if [self.limit, self.sector_size, self.page_bytes()].contains(&Some(0)) {
            return Err(Error::usage(
                "a limit, sector size or page size of 0 leaves nothing to read",
                "give 1 or more",
            ));
        }
        if self.sector_size.is_some() && self.offset_column.is_none() {
            return Err(Error::usage("--sector-size is the unit of an offset column", "add --offset-column"));
        }
        match self.format {
            Some(format) if format.name != "csv" && self.columns().next().is_some() => Err(Error::usage(
                format!("the {} format has no columns to choose", format.name),
                "use --trace-format csv",
            )),
            _ => Ok(()),
        }
    }
}

/// How addresses and block ranges become keys. It parses from a size or `none`.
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
            Ok(Self::Bytes(text.parse::<ByteSize>()?.0))
        }
    }
}
