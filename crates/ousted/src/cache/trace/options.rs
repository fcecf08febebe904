//! What a user can say about a trace.

use std::str::FromStr;

use super::TraceFormat;
use crate::cache::model::ByteSize;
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
}

impl TraceOptions {
    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        [&self.key_column, &self.size_column, &self.offset_column, &self.op_column]
            .into_iter()
            .flatten()
            .map(|it| &**it)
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
