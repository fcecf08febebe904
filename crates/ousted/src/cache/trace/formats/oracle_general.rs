//! `oracle-general`: the binary records in which most public cache data sets come.
//!
//! The position of the next request is used to recognise the format, and never to simulate.

use foldhash::HashMap;

use crate::cache::trace::decoders::field;
use crate::cache::trace::prelude::*;

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "oracle-general",
    about: "libCacheSim's binary records of 24 bytes, little-endian",
    sample: "u32 time, u64 key, u32 size, i64 position of the key's next request",
    content: Content::Binary,
    model: Model::Page,
    fits: |source, _| is_named_so(&source.name) || has_consistent_links(source.sample().as_chunks().0),
    open,
};

type Record = [u8; 24];

#[inline(always)]
fn key(record: &Record) -> u64 {
    field::<8>(record, 4)
}

fn is_named_so(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    crate::input::simplified(name).contains("oraclegeneral")
}

/// Whether each record says "never", or points at its key's next request, or points past the sample.
/// Positions may all be off by one amount, as in a piece cut from a longer trace.
fn has_consistent_links(records: &[Record]) -> bool {
    let (mut later, mut shift, mut is_confirmed) = (HashMap::default(), None, false);
    let all_agree = records.iter().enumerate().rev().all(|(index, record)| {
        let claimed = field::<8>(record, 16) as i64;
        match later.insert(key(record), index as i64) {
            _ if claimed == -1 || claimed == i64::MAX => is_confirmed = true,
            Some(next)
                if claimed > index as i64 && *shift.get_or_insert(claimed - next) == claimed - next =>
            {
                is_confirmed = true
            }
            None if (records.len() as i64..1 << 40).contains(&claimed) => {}
            _ => return false,
        }
        true
    });
    all_agree && is_confirmed
}

fn open(source: Source, _: &TraceOptions) -> Result<Opened> {
    open_records(source, Shape::SizedKeys, |records: &[Record], sink| {
        sink.records.keys.extend(records.iter().map(key));
        if sink.has_sizes {
            sink.records.columns.sizes.extend(records.iter().map(|record| field::<4>(record, 12)));
        }
        Ok(records.len())
    })
}
