//! Keeping only the rows of a table that hold, or do not hold, a value.

use std::str::FromStr;

use super::{Columns, Names};
use crate::error::{Error, Result, quote};

/// A condition on a table's rows. It parses from `column=value` or `column!=value`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// A header name, or a number from 1.
    pub column: String,
    /// The cell's text, without padding.
    pub value: String,
    /// Whether the rows kept are those that do not hold the value.
    pub is_negated: bool,
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refusal = || {
            Error::usage(
                format!("{} is not a condition that ousted knows", quote(text)),
                "write it as COLUMN=VALUE or COLUMN!=VALUE",
            )
        };
        let (column, value) = text.split_once('=').ok_or_else(refusal)?;
        let (column, is_negated) = column.strip_suffix('!').map_or((column, false), |name| (name, true));
        if column.trim().is_empty() || column.trim_end().ends_with(['<', '>', '~', '!']) {
            return Err(refusal());
        }
        Ok(Self { column: column.trim().into(), value: value.trim().into(), is_negated })
    }
}

/// Filters whose columns have been found.
#[derive(Default)]
pub(crate) struct RowFilter(Vec<(usize, String, bool)>);

impl RowFilter {
    pub(crate) fn new<'a>(filters: impl IntoIterator<Item = &'a Filter>, columns: &Columns) -> Result<Self> {
        let found = |filter: &Filter| {
            let value = Names::default().decode(filter.value.trim().as_bytes()).into();
            Ok((columns.find(&filter.column, "where")?, value, filter.is_negated))
        };
        filters.into_iter().map(found).collect::<Result<_>>().map(Self)
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&(column, ..)| column)
    }

    /// Whether the row meets every condition. `cell` gives its text in a column.
    #[inline]
    pub(crate) fn keeps<'a>(&self, cell: impl Fn(usize) -> &'a [u8]) -> bool {
        self.0.iter().all(|(column, value, is_negated)| {
            (Names::default().decode(cell(*column)) == **value) != *is_negated
        })
    }
}
