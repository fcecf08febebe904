//! A result's rows as an Arrow stream, so that polars and pyarrow take a result as it is.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::types::Int64Type;
use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int64Array, ListArray, NullArray, RecordBatch, RecordBatchIterator,
    StringArray, UInt64Array,
};
use arrow_schema::Schema;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::errors::Error;
use crate::machine::STREAM_CAPSULE;

/// A column takes the first of these types that holds all its values.
#[derive(FromPyObject)]
pub enum Values {
    Booleans(Vec<Option<bool>>),
    Integers(Vec<Option<i64>>),
    LargeIntegers(Vec<Option<u64>>),
    Floats(Vec<Option<f64>>),
    Strings(Vec<Option<String>>),
    StringLists(Vec<Vec<Option<String>>>),
    IntegerLists(Vec<Vec<Option<i64>>>),
}

impl Values {
    fn into_array(self) -> ArrayRef {
        match self {
            Self::Booleans(values) if values.iter().all(Option::is_none) => {
                Arc::new(NullArray::new(values.len()))
            }
            Self::Booleans(values) => Arc::new(BooleanArray::from(values)),
            Self::Integers(values) => Arc::new(Int64Array::from(values)),
            Self::LargeIntegers(values) => Arc::new(UInt64Array::from(values)),
            Self::Floats(values) => Arc::new(Float64Array::from(values)),
            Self::Strings(values) => Arc::new(StringArray::from(values)),
            Self::StringLists(lists) => {
                let mut builder = ListBuilder::new(StringBuilder::new());
                builder.extend(lists.into_iter().map(Some));
                Arc::new(builder.finish())
            }
            Self::IntegerLists(lists) => {
                Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(lists.into_iter().map(Some)))
            }
        }
    }
}

/// The capsule that `__arrow_c_stream__` returns, for these names and columns.
#[pyfunction]
pub fn arrow_stream(py: Python<'_>, columns: Vec<(String, Values)>) -> PyResult<Bound<'_, PyCapsule>> {
    let is_empty = columns.is_empty();
    let fields = columns.into_iter().map(|(name, values)| (name, values.into_array(), true));
    let batch = if is_empty {
        Ok(RecordBatch::new_empty(Schema::empty().into()))
    } else {
        RecordBatch::try_from_iter_with_nullable(fields)
    };
    let batch = batch.map_err(|it| Error::new_err(it.to_string()))?;
    let schema = batch.schema();
    let stream = FFI_ArrowArrayStream::new(Box::new(RecordBatchIterator::new([Ok(batch)], schema)));
    PyCapsule::new_with_value(py, stream, STREAM_CAPSULE)
}
