//! Finding a table's columns by name or number.

use super::Names;
use crate::error::{Error, Result, quote};
use crate::message::{Message, message, setting};
use crate::words::a_few;

/// A column name with only its letters and digits, in lower case: `Obj ID` and `obj_id` are one name.
pub(crate) fn simplified(name: &str) -> String {
    let simple: String =
        name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    if simple.is_empty() { name.into() } else { simple }
}

#[derive(Clone, Debug)]
pub(crate) struct Columns {
    /// Empty for a table with no header.
    names: Vec<String>,
    pub(crate) count: usize,
}

impl Columns {
    pub(super) fn named(header: &[Vec<u8>]) -> Self {
        let names: Vec<String> = header.iter().map(|name| Names::default().decode(name).into()).collect();
        Self { count: names.len(), names }
    }

    pub(super) fn unnamed(count: usize) -> Self {
        Self { names: Vec::new(), count }
    }

    pub(crate) fn has_header(&self) -> bool {
        !self.names.is_empty()
    }

    pub(crate) fn name(&self, column: usize) -> Option<&str> {
        self.names.get(column).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// `column "size"`, or `column 3`.
    pub(crate) fn label(&self, column: usize) -> String {
        self.name(column)
            .map_or_else(|| format!("column {}", column + 1), |name| format!("column {}", quote(name)))
    }

    /// The cause of an error in one cell.
    #[cold]
    pub(crate) fn unexpected(&self, wanted: &str, column: usize, found: &[u8]) -> String {
        format!("expected {wanted} in {}, found {}", self.label(column), quote(found))
    }

    /// Refuses a table in which no column is known to hold `what`.
    pub(crate) fn cannot_tell(&self, what: &str, cure: impl Into<Message>) -> Error {
        Error::input(format!("cannot tell which column holds {what}: {}", self.seen()), cure)
    }

    /// What an error should say of the columns that there are.
    pub(crate) fn seen(&self) -> String {
        match self.count {
            _ if self.has_header() => format!("the columns are {}", a_few(&self.names, 50)),
            1 => "there is 1 column and no header".into(),
            count => format!("there are {count} columns and no header"),
        }
    }

    /// Every column whose simplified name is one of `known`, in the order of `known`.
    pub(crate) fn all_known(&self, known: &[&str]) -> Vec<usize> {
        let simple: Vec<String> = self.names.iter().map(|name| simplified(name)).collect();
        known
            .iter()
            .flat_map(|known| {
                (0..simple.len()).filter(|&column| simple[column] == *known).collect::<Vec<_>>()
            })
            .collect()
    }

    /// The column that `given` names, if it is given, or else the one with the earliest of the `known` names.
    pub(crate) fn choose(
        &self,
        given: Option<&str>,
        known: &[&str],
        setting_name: &'static str,
    ) -> Result<Option<usize>> {
        if let Some(given) = given {
            return self.find(given, setting_name).map(Some);
        }
        let first = known.iter().map(|&known| self.all_known(&[known])).find(|found| !found.is_empty());
        first.map(|found| self.only(&found, setting_name)).transpose()
    }

    /// The column with this number from 1, or with this name in any letter case.
    pub(crate) fn find(&self, given: &str, setting_name: &'static str) -> Result<usize> {
        let given = Names::default().decode(given.trim().as_bytes());
        if let Some(number) = given.parse().ok().filter(|number| (1..=self.count).contains(number)) {
            return Ok(number - 1);
        }
        let exact: Vec<usize> = (0..self.names.len()).filter(|&column| self.names[column] == given).collect();
        let found = if exact.is_empty() { self.all_known(&[&simplified(&given)]) } else { exact };
        if found.is_empty() {
            let cause = format!("there is no column {}: {}", quote(&*given), self.seen());
            return Err(Error::input(
                cause,
                message!("give ", setting(setting_name), " a column's name, or its number from 1"),
            ));
        }
        self.only(&found, setting_name)
    }

    /// The columns that `a+b` names, unless one column has that whole name.
    pub(crate) fn find_joined(&self, given: &str, setting_name: &'static str) -> Result<Vec<usize>> {
        if self.names.iter().any(|name| name.eq_ignore_ascii_case(given)) {
            return Ok(vec![self.find(given, setting_name)?]);
        }
        given.split('+').map(|part| self.find(part, setting_name)).collect()
    }

    fn only(&self, found: &[usize], setting_name: &'static str) -> Result<usize> {
        if let &[one, other, ..] = found {
            let cause =
                format!("columns {} and {} are both called {}", one + 1, other + 1, quote(&self.names[one]));
            return Err(Error::input(
                cause,
                message!("give ", setting(setting_name), " the column's number"),
            ));
        }
        Ok(found[0])
    }
}
