//! Reading one cell of a row: a key, an address, a size, a TTL or a count.

use super::time_column::{TimeUnit, split_unit};
use crate::base::{Error, Message, Result, Setting, message};
use crate::cache::trace::TraceOptions;
use crate::cache::trace::time::timestamps;
use crate::cache::types::{ENDLESS_TTL, Model, NO_TTL_GIVEN, Nanos, UNKNOWN_SIZE};
use crate::input::{Columns, scan};

/// The largest size that is not taken for an unknown one. Numbering refuses it as too large.
pub(crate) const MAX_SIZE: u64 = UNKNOWN_SIZE - 1;

/// How a table's cells are spelled.
#[derive(Clone)]
pub(crate) struct Cells {
    pub(crate) columns: Columns,
    pub(crate) model: Model,
    address_base: Option<u32>,
    pub(crate) size_unit: u64,
    ttl_unit: Nanos,
}

/// Whether a cell says nothing. Logs write a dash for that.
#[inline(always)]
pub(crate) fn is_missing(text: &[u8]) -> bool {
    matches!(text, b"" | b"-")
}

impl Cells {
    pub(crate) fn new(
        columns: Columns,
        ttl: Option<usize>,
        size_unit: u64,
        options: &TraceOptions,
        model: Model,
    ) -> Self {
        let ttl_unit =
            ttl.and_then(|column| split_unit(columns.name(column)?).1).unwrap_or(TimeUnit::Seconds);
        Self { columns, model, address_base: options.address_base, size_unit, ttl_unit: ttl_unit.nanos() }
    }

    #[cold]
    fn unexpected(&self, wanted: &str, column: usize, found: &[u8], cure: impl Into<Message>) -> Error {
        Error::input(self.columns.unexpected(wanted, column, found), cure)
    }

    #[inline(always)]
    pub(crate) fn key<'a>(&self, column: usize, text: &'a [u8]) -> Result<&'a [u8]> {
        if text.is_empty() { Err(self.unexpected("a key", column, text, "mend the row")) } else { Ok(text) }
    }

    #[inline(always)]
    pub(crate) fn number(&self, column: usize, text: &[u8]) -> Result<u64> {
        scan::whole_number(text)
            .or_else(|| self.grouped_number(text))
            .ok_or_else(|| self.not_whole(column, text))
    }

    #[cold]
    fn not_whole(&self, column: usize, text: &[u8]) -> Error {
        let has_mark = scan::looks_numeric(text) && text.iter().any(|byte| b".,".contains(byte));
        let cure = if has_mark {
            "write it in digits alone, with no fraction and no separator"
        } else {
            "mend the row"
        };
        self.unexpected("a whole number", column, text, cure)
    }

    /// A number with thousands separators. It is `None` where the one separator could be a decimal mark.
    #[cold]
    fn grouped_number(&self, text: &[u8]) -> Option<u64> {
        let text = str::from_utf8(text).ok()?;
        let separator = text.chars().find(|it| ",. '’\u{a0}\u{202f}".contains(*it))?;
        let groups: Vec<&str> = text.split(separator).collect();
        let is_grouped = (1..=3).contains(&groups[0].len())
            && !text.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        let may_be_fraction =
            groups.len() == 2 && (separator == '.' || separator == ',' && self.size_unit > 1);
        (is_grouped && !may_be_fraction).then(|| scan::decimal(groups.concat().as_bytes()))?
    }

    /// In bytes, or `None` if it is unknown.
    #[inline(always)]
    pub(crate) fn size(&self, column: usize, text: &[u8]) -> Result<Option<u64>> {
        if !is_missing(text) {
            return Ok(Some(self.number(column, text)?.saturating_mul(self.size_unit)));
        }
        if self.model == Model::Kv {
            return Ok(None);
        }
        let cure =
            message!("mend the row, or give ", Setting::Model.to("kv"), ", where a size may be unknown");
        Err(self.unexpected("a whole number", column, text, cure))
    }

    /// A row that gives no count is one record.
    #[inline(always)]
    pub(crate) fn count(&self, column: usize, text: &[u8]) -> Result<u64> {
        if is_missing(text) { Ok(1) } else { self.number(column, text) }
    }

    #[inline(always)]
    pub(crate) fn known_ttl(&self, text: &[u8]) -> Option<Nanos> {
        if is_missing(text) {
            return Some(NO_TTL_GIVEN);
        }
        timestamps::number(text, self.ttl_unit).or_else(|| (text == b"never").then_some(ENDLESS_TTL))
    }

    #[inline(always)]
    pub(crate) fn ttl(&self, column: usize, text: &[u8]) -> Result<Nanos> {
        let cure = "write a number from 0, which is no expiry, up to 584 years";
        self.known_ttl(text).ok_or_else(|| self.unexpected("a TTL", column, text, cure))
    }

    #[inline(always)]
    pub(crate) fn address(&self, column: usize, text: &[u8]) -> Result<u64> {
        if self.address_base == Some(16) {
            let fault = || self.unexpected("a hexadecimal address", column, text, "mend the row");
            return scan::hexadecimal(text).ok_or_else(fault);
        }
        match scan::decimal(text) {
            Some(address) => Ok(address),
            None => self.check_base(column, text).and_then(|()| self.number(column, text)),
        }
    }

    /// Refuses leading zeros in a column whose base was not given. Such addresses are often hexadecimal.
    pub(crate) fn check_padding(&self, column: usize, text: &[u8]) -> Result<()> {
        if self.address_base.is_some() || !matches!(text, [b'0', _, ..]) || scan::decimal(text).is_none() {
            return Ok(());
        }
        Err(Error::usage(
            format!("{} has leading zeros, so it may be hexadecimal", self.columns.label(column)),
            message!("give ", Setting::AddressBase.to(16), " or 10"),
        ))
    }

    /// Refuses bare hexadecimal in a column whose base was not given.
    ///
    /// This is no bad line: skipping it would leave only the addresses that happen to have no letter.
    pub(crate) fn check_base(&self, column: usize, text: &[u8]) -> Result<()> {
        let is_word = text.len() < 4 && text.iter().all(u8::is_ascii_alphabetic);
        let is_hexadecimal =
            text.iter().all(u8::is_ascii_hexdigit) && text.iter().any(u8::is_ascii_alphabetic);
        if self.address_base.is_some() || !is_hexadecimal || is_word {
            return Ok(());
        }
        Err(Error::usage(
            self.columns.unexpected("a decimal number", column, text),
            message!("give ", Setting::AddressBase.to(16), " if the column is hexadecimal"),
        ))
    }
}
