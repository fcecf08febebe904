//! What every format's file needs.

pub(in crate::cache) use super::decoders::{Decoder, Opened, heading, open_lines, open_records};
pub(in crate::cache) use super::format::{Content, TraceFormat, most_lines_fit};
pub(in crate::cache) use super::options::TraceOptions;
pub(in crate::cache) use super::sink::{Shape, Sink};
pub(in crate::cache) use crate::base::Message;
pub(in crate::cache) use crate::base::{Error, Result, quote};
pub(in crate::cache) use crate::cache::types::{Model, Nanos, Op, SECOND};
pub(in crate::cache) use crate::collections::Key;
pub(in crate::cache) use crate::input::scan;
pub(in crate::cache) use crate::input::{Source, Tally};
