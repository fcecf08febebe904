//! `twitter`: the logs of Twitter's memcached clusters (Yang, Yue and Rashmi, OSDI 2020).

use crate::cache::trace::ops;
use crate::cache::trace::prelude::*;

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "twitter",
    about: "Twitter's cache logs: seconds, key, key bytes, value bytes, client, operation, TTL",
    sample: "0,user:7,6,512,1,set,3600",
    content: Content::Text,
    model: Model::Kv,
    fits: |source, _| most_lines_fit(source, |line| parse(line).is_some()),
    open,
};

struct Record<'a> {
    time: Nanos,
    key: &'a [u8],
    size: u64,
    op: Op,
    ttl: Nanos,
}

/// A key may hold commas, so the five fields after it are taken from the right.
#[inline(always)]
fn parse(line: &[u8]) -> Option<Record<'_>> {
    let (time, rest) = line.split_at(line.iter().position(|&byte| byte == b',')?);
    let mut fields = rest[1..].rsplitn(6, |&byte| byte == b',');
    let ttl = scan::decimal(fields.next()?)?.checked_mul(SECOND)?;
    let (op, _client) = (ops::known(fields.next()?)?, fields.next()?);
    let (value_size, key_size) = (scan::decimal(fields.next()?)?, scan::decimal(fields.next()?)?);
    Some(Record {
        time: scan::decimal(time)?.checked_mul(SECOND)?,
        key: fields.next().filter(|key| !key.is_empty())?,
        size: key_size.checked_add(value_size)?,
        op: if op == Op::READ && value_size == 0 { Op::EMPTY_READ } else { op },
        ttl,
    })
}

fn open(source: Source, options: &TraceOptions) -> Result<Opened> {
    let is_record = |line: &[u8]| parse(line).is_some();
    let expected = || {
        Error::input(
            "expected seconds, key, key bytes, value bytes, client, operation and TTL",
            "mend the line",
        )
    };
    open_lines(
        source,
        Shape::SizedKeys,
        heading(options.table.header, is_record, |_| false),
        move |line, sink| {
            let Record { time, key, size, op, ttl } = parse(line).ok_or_else(expected)?;
            sink.set_time(time);
            sink.set_ttl(ttl);
            sink.push_text(key, size, op)
        },
    )
}
