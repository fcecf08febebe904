//! Reading the batches that `ousted._sources` cuts from arrays, sequences and mappings.

use std::io;
use std::sync::Arc;

use ousted::cache::{CellKind, Column, RowBatch};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyList, PyString};

use super::{unsigned, write_float, write_integer, write_no_key, write_text};
use crate::run::Run;

/// `source` is a Python iterator. Each item is a count of rows and a list of columns.
pub fn batches(source: Py<PyAny>, run: Arc<Run>) -> impl Iterator<Item = io::Result<RowBatch>> + Send {
    let source = Arc::new(source);
    std::iter::from_fn(move || {
        let source = Arc::clone(&source);
        let next =
            run.ask_caller(move |py| source.bind(py).try_iter()?.next().map(|it| rows_of(&it?)).transpose());
        next.ok_or_else(|| io::Error::other("the run has stopped")).transpose()
    })
}

fn rows_of(batch: &Bound<'_, PyAny>) -> PyResult<RowBatch> {
    let (rows, columns): (usize, Vec<Bound<'_, PyAny>>) = batch.extract()?;
    Ok(RowBatch { rows, columns: columns.iter().map(column_of).collect::<PyResult<_>>()? })
}

/// A column is a list of objects, or the bytes of 64-bit integers and whether those are signed.
fn column_of(column: &Bound<'_, PyAny>) -> PyResult<Box<dyn Column>> {
    if let Ok(objects) = column.cast::<PyList>() {
        let mut cells = Cells { text: Vec::new(), starts: vec![0], kinds: Vec::new() };
        for object in objects {
            cells.kinds.push(write_object(&object, &mut cells.text)?);
            cells.starts.push(cells.text.len());
        }
        return Ok(Box::new(cells));
    }
    let (bytes, is_signed): (PyBackedBytes, bool) = column.extract()?;
    let has_no_negative = !is_signed || bytemuck::try_cast_slice(&bytes).ok().and_then(unsigned).is_some();
    Ok(Box::new(Integers { bytes, has_no_negative }))
}

struct Integers {
    bytes: PyBackedBytes,
    has_no_negative: bool,
}

impl Column for Integers {
    fn write(&self, row: usize, text: &mut Vec<u8>) -> CellKind {
        let bytes = self.bytes.as_chunks().0[row];
        if self.has_no_negative {
            write_integer(u64::from_ne_bytes(bytes), text)
        } else {
            write_integer(i64::from_ne_bytes(bytes), text)
        }
    }

    fn numbers(&self) -> Option<&[u64]> {
        bytemuck::try_cast_slice(&self.bytes).ok().filter(|_| self.has_no_negative)
    }
}

struct Cells {
    text: Vec<u8>,
    /// Where each cell's text starts, and then where the last one ends.
    starts: Vec<usize>,
    kinds: Vec<CellKind>,
}

impl Column for Cells {
    fn write(&self, row: usize, text: &mut Vec<u8>) -> CellKind {
        text.extend_from_slice(&self.text[self.starts[row]..self.starts[row + 1]]);
        self.kinds[row]
    }
}

fn write_object(object: &Bound<'_, PyAny>, text: &mut Vec<u8>) -> PyResult<CellKind> {
    if let Ok(string) = object.cast::<PyString>() {
        return match string.to_str() {
            Ok(string) => Ok(write_text(string, text)),
            // A file's name that is not UTF-8 has lone surrogates.
            Err(_) => write_object(&string.call_method1("encode", ("utf-8", "surrogatepass"))?, text),
        };
    }
    Ok(if object.is_none() {
        CellKind::Null
    } else if let Ok(boolean) = object.cast::<PyBool>() {
        write_no_key(boolean.is_true(), "a boolean", text)
    } else if let Ok(bytes) = object.cast::<PyBytes>() {
        write_text(bytes.as_bytes(), text)
    } else if let Ok(number) = object.cast::<PyFloat>() {
        write_float(number.value(), text)
    } else if let Ok(number) = object.extract::<i64>() {
        write_integer(number, text)
    } else if object.is_exact_instance_of::<PyInt>() {
        write_text(object.str()?.to_str()?, text);
        CellKind::Integer
    } else {
        write_rare_object(object, text)?
    })
}

fn write_rare_object(object: &Bound<'_, PyAny>, text: &mut Vec<u8>) -> PyResult<CellKind> {
    let is_pandas_null = ["NAType", "NaTType"].contains(&object.get_type().name()?.to_str()?);
    Ok(if is_pandas_null {
        CellKind::Null
    } else if let Ok(date) = object.call_method0("isoformat").and_then(|it| it.extract::<String>())
        && !object.hasattr("total_seconds")?
    {
        write_no_key(date, "a date", text)
    } else if let Ok(seconds) = object.call_method0("total_seconds") {
        write_no_key(seconds.extract::<f64>()?, "a duration", text)
    } else if let Ok(number) = object.extract::<u64>() {
        write_integer(number, text)
    } else if let Ok(number) = object.extract::<f64>() {
        write_float(number, text)
    } else {
        CellKind::Unreadable("an object that is neither a string nor a number")
    })
}
