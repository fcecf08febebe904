//! Tables on their way in, from Arrow or from Python's own objects, and on their way out.

mod arrow;
pub mod export;
mod objects;

use std::path::Path;
use std::sync::Arc;

use ousted::cache::{CellKind, SuppliedTable};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::run::Run;

/// A table as `ousted._sources` prepares it.
pub enum GivenTable {
    Arrow(SuppliedTable),
    Objects { name: String, header: Option<Vec<String>>, batches: Py<PyAny> },
}

impl FromPyObject<'_, '_> for GivenTable {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let (name, header, batches): (String, _, Bound<'_, PyAny>) = given.extract()?;
        match batches.cast::<PyCapsule>() {
            Ok(capsule) => arrow::table(name, capsule).map(Self::Arrow),
            Err(_) => Ok(Self::Objects { name, header, batches: batches.unbind() }),
        }
    }
}

impl GivenTable {
    pub fn open(self, run: &Arc<Run>) -> SuppliedTable {
        match self {
            Self::Arrow(table) => table,
            Self::Objects { name, header, batches } => {
                SuppliedTable { name, header, batches: Box::new(objects::batches(batches, Arc::clone(run))) }
            }
        }
    }
}

/// Saves a table for a command that reads only files. A null is an empty cell.
pub fn write_csv(table: SuppliedTable, path: &Path) -> anyhow::Result<()> {
    let mut out = csv::Writer::from_path(path)?;
    table.header.iter().try_for_each(|header| out.write_record(header))?;
    let mut cell = Vec::new();
    for batch in table.batches {
        let batch = batch?;
        for row in 0..batch.rows {
            for column in &batch.columns {
                cell.clear();
                column.write(row, &mut cell);
                out.write_field(&cell)?;
            }
            out.write_record(None::<&[u8]>)?;
        }
    }
    Ok(out.flush()?)
}

fn write_integer(number: impl itoa::Integer, text: &mut Vec<u8>) -> CellKind {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    CellKind::Integer
}

fn write_text(bytes: impl AsRef<[u8]>, text: &mut Vec<u8>) -> CellKind {
    text.extend_from_slice(bytes.as_ref());
    CellKind::Text
}

/// `what` names the value's type, in the error for a key of that type.
fn write_no_key(value: impl std::fmt::Display, what: &'static str, text: &mut Vec<u8>) -> CellKind {
    std::io::Write::write_fmt(text, format_args!("{value}")).expect("a vector takes any write");
    CellKind::NoKey(what)
}

/// A whole one is written without a point, so it can be a size. pandas and numpy write a null as NaN.
fn write_float<F: Into<f64> + std::fmt::Display + Copy>(number: F, text: &mut Vec<u8>) -> CellKind {
    if number.into().is_nan() { CellKind::Null } else { write_no_key(number, "a float", text) }
}

/// The same bits as unsigned numbers, if none is negative.
fn unsigned(numbers: &[i64]) -> Option<&[u64]> {
    (numbers.iter().fold(0, |bits, number| bits | number) >= 0).then(|| bytemuck::cast_slice(numbers))
}
