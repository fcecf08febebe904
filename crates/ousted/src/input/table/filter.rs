//! Keeping only the rows of a table that hold, or do not hold, a value.

use std::str::FromStr;
use std::sync::OnceLock;

use crate::base::{Error, Message, Result, Setting, message, quote};
use crate::input::{Columns, Names, Tally};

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

/// Filters whose columns have been found. It remembers enough of the rows to tell when a value is mistyped.
#[derive(Clone, Default)]
pub(crate) struct RowFilter {
    conditions: Vec<Condition>,
    kept_a_row: OnceLock<()>,
}

#[derive(Clone)]
struct Condition {
    column: usize,
    label: String,
    value: String,
    is_negated: bool,
    found_value: OnceLock<()>,
    first_cell: OnceLock<String>,
}

impl Condition {
    fn holds(&self, cell: &[u8]) -> bool {
        let cell = Names::default().decode(cell);
        self.first_cell.get_or_init(|| cell.to_string());
        let has_value = cell == self.value;
        if has_value {
            self.found_value.get_or_init(|| ());
        }
        has_value != self.is_negated
    }

    /// What to say if there were rows, and none had the value.
    fn absence(&self) -> Option<String> {
        let first_cell = self.first_cell.get().filter(|_| self.found_value.get().is_none())?;
        let value = quote(&self.value);
        Some(format!("no row has {value} in {} (the first has {})", self.label, quote(first_cell)))
    }
}

impl RowFilter {
    pub(crate) fn new<'a>(filters: impl IntoIterator<Item = &'a Filter>, columns: &Columns) -> Result<Self> {
        let condition = |filter: &Filter| {
            let column = columns.find(&filter.column, Setting::Where)?;
            Ok(Condition {
                column,
                label: columns.label(column),
                value: Names::default().decode(filter.value.trim().as_bytes()).into(),
                is_negated: filter.is_negated,
                found_value: OnceLock::new(),
                first_cell: OnceLock::new(),
            })
        };
        let conditions = filters.into_iter().map(condition).collect::<Result<_>>()?;
        Ok(Self { conditions, kept_a_row: OnceLock::new() })
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = usize> {
        self.conditions.iter().map(|condition| condition.column)
    }

    /// Whether the row meets every condition. `cell` gives its text in a column.
    #[inline]
    pub(crate) fn keeps<'a>(&self, cell: impl Fn(usize) -> &'a [u8]) -> bool {
        // Every condition sees every row, so that each knows whether its value is in the file.
        let mut is_kept = true;
        for condition in &self.conditions {
            is_kept &= condition.holds(cell(condition.column));
        }
        if is_kept {
            self.kept_a_row.get_or_init(|| ());
        }
        is_kept
    }

    /// To call after the last row. It refuses a filter that left out every row, and gives a note for each
    /// `!=` that left out none.
    pub(crate) fn finish(&self) -> Result<Vec<Message>> {
        let saw_a_row = self.conditions.iter().any(|condition| condition.first_cell.get().is_some());
        if saw_a_row && self.kept_a_row.get().is_none() {
            let mut wanted = self.conditions.iter().filter(|condition| !condition.is_negated);
            return Err(match wanted.find_map(Condition::absence) {
                Some(cause) => {
                    Error::input(cause, message!("give ", Setting::Where, " a value as the file spells it"))
                }
                None => Error::input(
                    message!(Setting::Where, " leaves out every row"),
                    "loosen it: a row is kept only if it meets every condition",
                ),
            });
        }
        let note = |absence| message!(absence, ", so that ", Setting::Where, " leaves nothing out");
        Ok(self.conditions.iter().filter_map(Condition::absence).map(note).collect())
    }
}

impl Tally for RowFilter {
    fn learned(&self) -> u64 {
        let of_condition = |it: &Condition| [it.found_value.get().is_some(), it.first_cell.get().is_some()];
        self.conditions
            .iter()
            .flat_map(of_condition)
            .chain([self.kept_a_row.get().is_some()])
            .map(u64::from)
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cars of the rows that are kept, and the notes.
    fn apply(conditions: &[&str]) -> Result<(String, Vec<String>)> {
        let filters: Vec<Filter> = conditions.iter().map(|text| text.parse()).collect::<Result<_>>()?;
        let filter = RowFilter::new(&filters, &Columns::called(&["car", "class"]))?;
        let rows = [["7", "A"], ["8", "B"], ["9", ""]];
        let kept = rows.iter().filter(|row| filter.keeps(|column| row[column].as_bytes()));
        let cars = kept.map(|row| row[0]).collect();
        Ok((cars, filter.finish()?.iter().map(Message::to_string).collect()))
    }

    #[test]
    fn a_row_must_meet_every_condition() {
        for (conditions, cars) in [
            (&[][..], "789"),
            (&["car=7"], "7"),
            (&["car != 7"], "89"),
            (&["class!="], "78"),
            (&["car!=7", "2!=A", "CLASS!=B"], "9"),
        ] {
            assert_eq!(apply(conditions).unwrap(), (cars.into(), vec![]), "{conditions:?}");
        }
    }

    #[test]
    fn a_doubtful_condition_is_refused_or_noted() {
        for (conditions, phrase) in [
            (&["car==7"][..], "no row has \"=7\" in column \"car\" (the first has \"7\")"),
            (&["car=7", "class=B"], "leaves out every row"),
            (&["car>=7"], "not a condition"),
            (&["car! =7"], "not a condition"),
            (&["!car=7"], "no column \"!car\""),
            (&["car^=7"], "no column \"car^\""),
        ] {
            assert!(apply(conditions).unwrap_err().fault().to_string().contains(phrase), "{conditions:?}");
        }
        let (cars, notes) = apply(&["class!=b"]).unwrap();
        assert!(cars == "789" && notes[0].starts_with("no row has \"b\" in column \"class\""), "{notes:?}");
    }
}
