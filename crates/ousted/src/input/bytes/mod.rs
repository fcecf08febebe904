//! From stored bytes to lines of text.

pub(crate) mod codec;
pub(crate) mod lines;
#[cfg(any(feature = "gzip", feature = "bzip2"))]
pub(crate) mod members;
pub(crate) mod no_break;
pub(crate) mod scan;
pub(crate) mod source;
pub(crate) mod text;
pub(crate) mod window;
#[cfg(feature = "zstd")]
pub(crate) mod zstd_frames;
