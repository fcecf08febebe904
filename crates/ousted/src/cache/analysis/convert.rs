//! Writing a trace in another format.

use std::io::Write;
use std::str::FromStr;

use crate::cache::model::{Batch, NEVER, ReplayOptions};
use crate::cache::replay::Recording;
use crate::cache::trace::{Trace, TraceSummary};
use crate::collections::{Id, Key, KeyNames};
use crate::error::{Error, Result, quote};
use crate::input::scan;
use crate::words::{counted, unknown};

/// A format that ousted can write. It parses from `keys`, `csv` or `oracle-general`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// One key a line.
    Keys,
    /// A header, then the key with its size, its operation or both.
    Csv,
    /// libCacheSim's binary records, with the position of each key's next request.
    OracleGeneral,
}

impl FromStr for OutputFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let formats = [("keys", Self::Keys), ("csv", Self::Csv), ("oracle-general", Self::OracleGeneral)];
        let found = formats.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found
            .map(|&(_, format)| format)
            .ok_or_else(|| unknown("output format", name, formats.map(|(name, _)| name)))
    }
}

/// Writes the trace to `out`, which need not be buffered. The summary's notes say what the format could not hold.
///
/// The whole trace is read and checked before the first byte is written.
pub fn convert(
    trace: Trace,
    format: OutputFormat,
    mut out: impl Write,
    options: &ReplayOptions,
) -> Result<TraceSummary> {
    let (mut recording, names) = Recording::with_names(trace, options)?;
    let mut summary = recording.summary.clone();
    // A table of one column would pass for a file of keys, with its header as the first.
    let has_ops = summary.writes > 0 || summary.footprint.is_none();
    let writer = Writer { names, has_sizes: summary.footprint.is_some(), has_ops };
    let notes = writer.check(format, &recording).map_err(|error| error.in_file(&summary.path))?;
    summary.notes.extend(notes);
    if format == OutputFormat::OracleGeneral {
        recording.look_ahead()?;
    }
    let mut bytes = Vec::new();
    if format == OutputFormat::Csv {
        bytes.extend(
            ["key", if writer.has_sizes { ",size" } else { "" }, if has_ops { ",op" } else { "" }, "\n"]
                .concat()
                .bytes(),
        );
    }
    let mut flush = |bytes: &mut Vec<u8>| {
        out.write_all(bytes)
            .map_err(|error| Error::io("cannot write the trace", error, "check that the disk has room"))?;
        bytes.clear();
        Ok::<_, Error>(())
    };
    recording.for_each_batch(u64::MAX, |batch| {
        for index in 0..batch.ids.len() {
            writer.write(format, &batch, index, &mut bytes);
        }
        flush(&mut bytes)
    })?;
    Ok(summary)
}

struct Writer {
    names: KeyNames,
    has_sizes: bool,
    has_ops: bool,
}

fn write_number(number: u64, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

impl Writer {
    /// Refuses what would read back as another trace, and notes what is merely left out.
    fn check(&self, format: OutputFormat, recording: &Recording) -> Result<Vec<String>> {
        let trace = &recording.summary;
        let mut notes = Vec::new();
        if format == OutputFormat::Keys {
            let is_awkward = |text: &[u8]| {
                let is_reference_string = trace.requests == 1 && scan::words(text).nth(1).is_some();
                text == b"*"
                    || scan::is_comment(text)
                    || text.contains(&b'\n')
                    || scan::is_blank(text)
                    || is_reference_string
            };
            let texts = || {
                (0..trace.distinct_keys as Id)
                    .filter_map(|id| if let Key::Text(text) = self.names.get(id) { Some(text) } else { None })
            };
            if let Some(key) = texts().find(|text| is_awkward(text)) {
                return Err(Error::input(
                    format!("the key {} cannot stand on a line of its own", quote(key)),
                    "convert --to csv",
                ));
            }
            if texts().any(|text| text.iter().any(|&byte| scan::is_separator(byte) || byte == b'"')) {
                notes.push(
                    "some keys hold spaces, commas or quotes: read the result with --trace-format keys"
                        .into(),
                );
            }
            notes.extend(self.has_sizes.then(|| "the keys format drops the sizes".into()));
        }
        if format == OutputFormat::OracleGeneral {
            recording.for_each_batch(u64::MAX, |batch| {
                match (0..batch.ids.len()).find(|&at| batch.size(at) > u32::MAX.into()) {
                    Some(at) => Err(Error::input(
                        format!(
                            "request {} has a size past oracle-general's 4 GiB",
                            batch.start + at as u64 + 1
                        ),
                        "convert --to csv",
                    )),
                    None => Ok(()),
                }
            })?;
            notes.push("every time is written as 0".into());
            notes.extend(
                self.names.has_text().then(|| "keys are numbered from 0, as the format holds no text".into()),
            );
            notes.extend(
                (!self.has_sizes || trace.zero_sizes > 0)
                    .then(|| "a size that is missing or 0 is written as 1".into()),
            );
        }
        if format != OutputFormat::Csv && trace.writes > 0 {
            notes.push(format!(
                "{} became reads, as the format has no operation",
                counted(trace.writes, "write")
            ));
        }
        Ok(notes)
    }

    #[inline]
    fn write(&self, format: OutputFormat, batch: &Batch<'_>, index: usize, out: &mut Vec<u8>) {
        let (id, size) = (batch.ids[index], batch.size(index));
        let needs_quotes = |text: &[u8]| {
            text == b"key" || text.iter().any(|&byte| scan::is_separator(byte) || b"\"\n#|`".contains(&byte))
        };
        match (format, self.names.get(id)) {
            (OutputFormat::OracleGeneral, key) => {
                let key = if let (Key::Number(number), false) = (key, self.names.has_text()) {
                    number
                } else {
                    id.into()
                };
                let next = Some(batch.next_uses[index]).filter(|&next| next != NEVER).map_or(-1, i64::from);
                out.extend_from_slice(&0u32.to_le_bytes());
                out.extend_from_slice(&key.to_le_bytes());
                out.extend_from_slice(&(size.max(1) as u32).to_le_bytes());
                return out.extend_from_slice(&next.to_le_bytes());
            }
            (_, Key::Number(number)) => write_number(number, out),
            (OutputFormat::Csv, Key::Text(text)) if needs_quotes(text) => {
                out.push(b'"');
                out.extend(
                    text.iter().flat_map(|&byte| std::iter::repeat_n(byte, if byte == b'"' { 2 } else { 1 })),
                );
                out.push(b'"');
            }
            (_, Key::Text(text)) => out.extend_from_slice(text),
        }
        if format == OutputFormat::Csv && self.has_sizes {
            out.push(b',');
            write_number(size, out);
        }
        if format == OutputFormat::Csv && self.has_ops {
            out.extend_from_slice(if batch.op(index).is_write() { b",write" } else { b",read" });
        }
        out.push(b'\n');
    }
}
