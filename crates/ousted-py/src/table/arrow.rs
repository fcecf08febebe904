//! Reading the Arrow stream interface, which pandas, polars, pyarrow and DuckDB all offer.

use std::cell::OnceCell;
use std::io;

use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, RecordBatch, RecordBatchReader};
use arrow_schema::{DataType, TimeUnit};
use ousted::cache::{CellKind, Column, RowBatch, SuppliedTable};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::{unsigned, write_float, write_integer, write_no_key, write_text};
use crate::errors::Error;
use crate::machine;

pub fn table(name: String, capsule: &Bound<'_, PyCapsule>) -> PyResult<SuppliedTable> {
    let reader = RecordBatchStreamReader::try_new(machine::take_stream(capsule)?).map_err(|error| {
        Error::new_err(format!("{name}: its Arrow stream is not one of a table: {error}"))
    })?;
    let header = reader.schema().fields().iter().map(|field| field.name().clone()).collect();
    let batches = reader.map(|batch| batch.map(rows_of).map_err(io::Error::other));
    Ok(SuppliedTable { name, header: Some(header), batches: Box::new(batches) })
}

fn rows_of(batch: RecordBatch) -> RowBatch {
    let column = |array: &ArrayRef| -> Box<dyn Column> {
        Box::new(ArrowColumn {
            write: cell_writer(array),
            array: array.clone(),
            is_unsigned: OnceCell::new(),
        })
    };
    RowBatch { rows: batch.num_rows(), columns: batch.columns().iter().map(column).collect() }
}

type CellWriter = Box<dyn Fn(usize, &mut Vec<u8>) -> CellKind + Send>;

struct ArrowColumn {
    array: ArrayRef,
    write: CellWriter,
    /// For signed numbers, whether none is negative.
    is_unsigned: OnceCell<bool>,
}

impl Column for ArrowColumn {
    fn write(&self, row: usize, text: &mut Vec<u8>) -> CellKind {
        (self.write)(row, text)
    }

    fn numbers(&self) -> Option<&[u64]> {
        if self.array.null_count() > 0 {
            return None;
        }
        if let Some(array) = self.array.as_primitive_opt::<UInt64Type>() {
            return Some(array.values());
        }
        let numbers: &[i64] = self.array.as_primitive_opt::<Int64Type>()?.values();
        self.is_unsigned.get_or_init(|| unsigned(numbers).is_some()).then(|| bytemuck::cast_slice(numbers))
    }
}

/// Chooses by type once a batch, and not once a cell.
fn cell_writer(array: &ArrayRef) -> CellWriter {
    macro_rules! each {
        ($typed:expr, $write:expr) => {{
            let typed = $typed.clone();
            Box::new(
                move |row, text| {
                    if typed.is_null(row) { CellKind::Null } else { $write(typed.value(row), text) }
                },
            )
        }};
    }
    macro_rules! primitive {
        ($type:ty, $write:expr) => {
            each!(array.as_primitive::<$type>(), $write)
        };
    }
    match array.data_type() {
        DataType::Null => Box::new(|_, _| CellKind::Null),
        DataType::Int8 => primitive!(Int8Type, write_integer),
        DataType::Int16 => primitive!(Int16Type, write_integer),
        DataType::Int32 => primitive!(Int32Type, write_integer),
        DataType::Int64 => primitive!(Int64Type, write_integer),
        DataType::UInt8 => primitive!(UInt8Type, write_integer),
        DataType::UInt16 => primitive!(UInt16Type, write_integer),
        DataType::UInt32 => primitive!(UInt32Type, write_integer),
        DataType::UInt64 => primitive!(UInt64Type, write_integer),
        DataType::Float16 => primitive!(Float16Type, write_float),
        DataType::Float32 => primitive!(Float32Type, write_float),
        DataType::Float64 => primitive!(Float64Type, write_float),
        &DataType::Decimal128(_, scale) => {
            primitive!(Decimal128Type, |number, text| write_decimal(number, scale, text))
        }
        DataType::Boolean => each!(array.as_boolean(), |value, text| write_no_key(value, "a boolean", text)),
        DataType::Utf8 => each!(array.as_string::<i32>(), write_text),
        DataType::LargeUtf8 => each!(array.as_string::<i64>(), write_text),
        DataType::Utf8View => each!(array.as_string_view(), write_text),
        DataType::Binary => each!(array.as_binary::<i32>(), write_text),
        DataType::LargeBinary => each!(array.as_binary::<i64>(), write_text),
        DataType::BinaryView => each!(array.as_binary_view(), write_text),
        DataType::FixedSizeBinary(_) => each!(array.as_fixed_size_binary(), write_text),
        DataType::Date32 => {
            primitive!(Date32Type, |days, text| write_date::<Date32Type>(i64::from(days), text))
        }
        DataType::Date64 => primitive!(Date64Type, write_date::<Date64Type>),
        DataType::Timestamp(unit, _) => match unit {
            TimeUnit::Second => primitive!(TimestampSecondType, write_date::<TimestampSecondType>),
            TimeUnit::Millisecond => {
                primitive!(TimestampMillisecondType, write_date::<TimestampMillisecondType>)
            }
            TimeUnit::Microsecond => {
                primitive!(TimestampMicrosecondType, write_date::<TimestampMicrosecondType>)
            }
            TimeUnit::Nanosecond => {
                primitive!(TimestampNanosecondType, write_date::<TimestampNanosecondType>)
            }
        },
        DataType::Duration(unit) => match unit {
            TimeUnit::Second => primitive!(DurationSecondType, |it, text| write_seconds(it, 0, text)),
            TimeUnit::Millisecond => {
                primitive!(DurationMillisecondType, |it, text| write_seconds(it, 3, text))
            }
            TimeUnit::Microsecond => {
                primitive!(DurationMicrosecondType, |it, text| write_seconds(it, 6, text))
            }
            TimeUnit::Nanosecond => primitive!(DurationNanosecondType, |it, text| write_seconds(it, 9, text)),
        },
        DataType::Dictionary(..) => dictionary_writer(array),
        _ => Box::new(|_, _| CellKind::Unreadable("a type that cannot be read, such as a list or a struct")),
    }
}

fn dictionary_writer(array: &ArrayRef) -> CellWriter {
    let dictionary = array.as_any_dictionary();
    if dictionary.values().is_empty() {
        return Box::new(|_, _| CellKind::Null);
    }
    let (array, places, write) =
        (array.clone(), dictionary.normalized_keys(), cell_writer(dictionary.values()));
    Box::new(move |row, text| if array.is_null(row) { CellKind::Null } else { write(places[row], text) })
}

/// In UTC, which is how Arrow stores a time of any zone.
fn write_date<T: ArrowPrimitiveType>(value: i64, text: &mut Vec<u8>) -> CellKind {
    match arrow_array::temporal_conversions::as_datetime::<T>(value) {
        Some(time) => write_no_key(format_args!("{time:?}Z"), "a date", text),
        None => CellKind::Unreadable("a date that is out of range"),
    }
}

/// `value` counts units of so many decimal places of a second.
fn write_seconds(value: i64, places: usize, text: &mut Vec<u8>) -> CellKind {
    let (sign, unit) = (if value < 0 { "-" } else { "" }, 10u64.pow(places as u32));
    let (whole, fraction) = (value.unsigned_abs() / unit, value.unsigned_abs() % unit);
    write_no_key(format_args!("{sign}{whole}.{fraction:0places$}"), "a duration", text)
}

fn write_decimal(number: i128, scale: i8, text: &mut Vec<u8>) -> CellKind {
    match scale {
        0 => write_integer(number, text),
        _ => write_no_key(Decimal128Type::format_decimal(number, u8::MAX, scale), "a fraction", text),
    }
}
