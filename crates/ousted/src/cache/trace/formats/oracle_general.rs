//! `oracle-general`: the binary records in which most public cache data sets come.
//!
//! The position of the next request is used to recognise the format, and never to simulate.

use foldhash::HashMap;

use super::lcs;
use crate::base::{Setting, message};
use crate::cache::trace::decoders::field;
use crate::cache::trace::prelude::*;

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "oracle-general",
    about: "libCacheSim's binary records of 24 bytes, little-endian",
    sample: "u32 time, u64 key, u32 size, i64 position of the key's next request",
    content: Content::Binary,
    fits: |source, _| {
        file_name(source).contains("oraclegeneral")
            || has_consistent_links(source.sample(), RECORD_LEN)
            || longer_record_len(source.sample())
                .is_some_and(|len| has_consistent_links(source.sample(), len))
    },
    open,
    ..TraceFormat::USUAL
};

const RECORD_LEN: usize = 24;
/// No trace has this many requests.
const MAX_POSITION: i64 = 1 << 40;

type Record = [u8; RECORD_LEN];

#[inline(always)]
fn seconds(record: &Record) -> u64 {
    field::<4>(record, 0)
}

#[inline(always)]
fn key(record: &[u8]) -> u64 {
    field::<8>(record, 4)
}

#[inline(always)]
fn size(record: &Record) -> u64 {
    field::<4>(record, 12)
}

/// The position of the key's next request, or `None` for never. It ends the longer records too.
fn link(record: &[u8]) -> Option<i64> {
    Some(field::<8>(record, record.len() - 8) as i64).filter(|&link| link != -1 && link != i64::MAX)
}

fn file_name(source: &Source) -> String {
    crate::input::simplified(source.name.rsplit(['/', '\\']).next().unwrap_or(&source.name))
}

/// Whether each record says "never", or points at its key's next request, or points past the sample.
/// Positions may all be off by one amount, as in a piece cut from a longer trace.
fn has_consistent_links(sample: &[u8], record_len: usize) -> bool {
    let records = sample.chunks_exact(record_len);
    let past_the_sample = records.len() as i64..MAX_POSITION;
    let (mut later, mut shift, mut is_confirmed) = (HashMap::default(), None, false);
    let all_agree = records.enumerate().rev().all(|(index, record)| {
        match (link(record), later.insert(key(record), index as i64)) {
            (None, _) => is_confirmed = true,
            (Some(claimed), Some(next))
                if claimed > index as i64 && *shift.get_or_insert(claimed - next) == claimed - next =>
            {
                is_confirmed = true
            }
            (Some(claimed), None) if past_the_sample.contains(&claimed) => {}
            _ => return false,
        }
        true
    });
    all_agree && is_confirmed
}

/// The length of the records, if they are a longer kind with more fields, as `oracleGeneralOpNS` is.
/// Cut at any length but their own, records do not all end in something that could be a position.
fn longer_record_len(sample: &[u8]) -> Option<usize> {
    let ends_in_links = |len: usize| {
        let mut links = sample.chunks_exact(len).filter_map(link);
        sample.len() >= len && links.all(|link| (-2..MAX_POSITION).contains(&link))
    };
    if ends_in_links(RECORD_LEN) {
        return None;
    }
    (RECORD_LEN + 1..2 * RECORD_LEN).find(|&len| ends_in_links(len))
}

/// Any bytes would replay as records of 24, so the formats that could be taken for this one are refused.
fn refuse_lookalikes(source: &Source, options: &TraceOptions) -> Result<()> {
    if lcs::starts_with_header(source) {
        let cure = message!("leave out ", Setting::TraceFormat);
        return Err(Error::input("it is lcs, not oracle-general", cure));
    }
    let is_named_op_ns = options.format.is_none() && file_name(source).contains("oraclegeneralopns");
    let cause = match longer_record_len(source.sample()) {
        Some(len) => format!("its records have {len} bytes, and oracle-general's have 24"),
        None if is_named_op_ns => {
            "oracleGeneralOpNS has records of 27 bytes, and oracle-general's have 24".into()
        }
        None => return Ok(()),
    };
    Err(Error::input(
        cause,
        "convert it to lcs or oracleGeneral with libCacheSim, or use the data set's CSV files",
    ))
}

fn open(source: Source, options: &TraceOptions) -> Result<Opened> {
    refuse_lookalikes(&source, options)?;
    open_records(source, Shape::SizedKeys, |records: &[Record], sink| {
        let (first, rest) = (&records[0], &records[1..]);
        let time = seconds(first) * SECOND;
        sink.set_time(time);
        sink.push(Key::Number(key(first)), size(first), Op::READ);
        if sink.skips_empty || !sink.clock.stands_at(time) {
            return Ok(1);
        }
        // The other records of this second can be copied a column at a time.
        let change = |record: &Record| seconds(record) ^ seconds(first);
        // A generated trace has one time, which a loop with no early end confirms sooner.
        let has_one_time =
            rest.last().map(change) == Some(0) && rest.iter().fold(0, |bits, it| bits | change(it)) == 0;
        let len =
            if has_one_time { rest.len() } else { rest.iter().take_while(|it| change(it) == 0).count() };
        let rest = &rest[..len];
        sink.records.keys.extend(rest.iter().map(|record| key(record)));
        if sink.has_sizes {
            sink.records.columns.sizes.extend(rest.iter().map(size));
        }
        Ok(1 + rest.len())
    })
}
