//! Traces that are tables, whether delimited text, JSON Lines or a data frame.

pub(crate) mod cells;
pub(crate) mod column_notes;
pub(crate) mod column_units;
pub(crate) mod delimited;
pub(crate) mod json_fields;
pub(crate) mod kind;
mod requests;
pub(crate) mod roles;
pub(crate) mod rows;
pub(crate) mod short_rows;
pub(crate) mod supplied;
#[cfg(test)]
mod tests;
pub(crate) mod time_column;
