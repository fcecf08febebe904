//! The registry of trace formats, and telling which one a trace is in.

use std::str::FromStr;

use super::format::{Content, TraceFormat};
use super::formats::{
    address, binary_keys, contest, csv, keys, lackey, lis, msr, oracle_general, twitter, vscsi,
};
use super::options::TraceOptions;
use crate::error::{Error, Result};
use crate::input::{Source, looks_binary};
use crate::words::unknown;

/// Every trace format, in the order in which detection tries them.
pub fn trace_formats() -> &'static [TraceFormat] {
    static FORMATS: &[TraceFormat] = &[
        vscsi::FORMAT,
        oracle_general::FORMAT,
        lis::FORMAT,
        lackey::FORMAT,
        msr::FORMAT,
        twitter::FORMAT,
        address::FORMAT,
        contest::FORMAT,
        keys::FORMAT,
        csv::FORMAT,
        binary_keys::U32_LE,
        binary_keys::U32_BE,
        binary_keys::U64_LE,
        binary_keys::U64_BE,
    ];
    FORMATS
}

impl FromStr for &'static TraceFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = trace_formats().iter().find(|format| format.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| unknown("trace format", name, trace_formats().iter().map(|format| format.name)))
    }
}

/// Settles the format, and makes the source text if the format is.
pub(super) fn choose(source: Source, options: &TraceOptions) -> Result<(&'static TraceFormat, Source)> {
    let given = options.format.or_else(|| options.columns().next().map(|_| &csv::FORMAT));
    let sample = source.sample();
    let content = match (given, looks_binary(sample)) {
        (Some(format), true) if format.content == Content::Text => {
            return Err(Error::input(
                format!("it is binary data, not {} text", format.name),
                name_one_of(Content::Binary),
            ));
        }
        // Text whose length happens to be a whole number of records would replay without a murmur.
        (Some(format), false)
            if format.content == Content::Binary && sample.is_ascii() && sample.ends_with(b"\n") =>
        {
            return Err(Error::input(
                format!("it is text, not {} records", format.name),
                "leave out --trace-format",
            ));
        }
        (Some(format), _) => format.content,
        (None, true) => Content::Binary,
        (None, false) => Content::Text,
    };
    let source = content.prepare(source, options)?;
    let detected = || trace_formats().iter().find(|it| it.content == content && (it.fits)(&source, options));
    match given.or_else(detected) {
        Some(format) => Ok((format, source)),
        None => Err(Error::input(
            "it is binary data in no format that can be told from its content",
            name_one_of(content),
        )),
    }
}

fn name_one_of(content: Content) -> String {
    let names: Vec<&str> =
        trace_formats().iter().filter(|it| it.content == content).map(|it| it.name).collect();
    format!("give --trace-format one of {}", names.join(", "))
}
