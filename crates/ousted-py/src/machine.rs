//! All of the crate's `unsafe`: taking a stream from Arrow's C interface.
#![allow(unsafe_code)]

use std::ffi::CStr;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

pub const STREAM_CAPSULE: &CStr = c"arrow_array_stream";

/// Moves the stream out of what `__arrow_c_stream__` returned.
pub fn take_stream(capsule: &Bound<'_, PyCapsule>) -> PyResult<FFI_ArrowArrayStream> {
    let stream = capsule.pointer_checked(Some(STREAM_CAPSULE))?;
    // SAFETY: by the Arrow PyCapsule interface, a capsule of this name points at an `ArrowArrayStream`, which its
    // consumer may move. The move leaves a released stream behind, so the capsule's destructor frees nothing twice.
    Ok(unsafe { FFI_ArrowArrayStream::from_raw(stream.cast().as_ptr()) })
}
