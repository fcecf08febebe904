//! `twitter`: the logs of Twitter's memcached clusters (Yang, Yue and Rashmi, OSDI 2020).

use crate::cache::model::UNKNOWN_SIZE;
use crate::cache::trace::decoders::LineParser;
use crate::cache::trace::logs::{Log, expected, has_key_header, open_log};
use crate::cache::trace::ops;
use crate::cache::trace::prelude::*;
use crate::cache::trace::rotation::Order;

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "twitter",
    about: "Twitter's cache logs: seconds, key, key bytes, value bytes, client, operation, TTL",
    sample: "0,user:7,6,512,1,set,3600",
    content: Content::Text,
    model: Model::Kv,
    fits,
    open: |source, options| open_log(source, options, Twitter::default()),
};

struct Record<'a> {
    time: Nanos,
    key: &'a [u8],
    key_size: u64,
    value_size: u64,
    op: &'a [u8],
    ttl: Nanos,
}

/// A key may hold commas, so the five fields after it are taken from the right.
#[inline(always)]
fn parse(line: &[u8]) -> Option<Record<'_>> {
    let (time, rest) = line.split_at(line.iter().position(|&byte| byte == b',')?);
    let mut fields = rest[1..].rsplitn(6, |&byte| byte == b',');
    let ttl = scan::decimal(fields.next()?)?.checked_mul(SECOND)?;
    let op = fields.next().filter(|op| op.first().is_some_and(u8::is_ascii_alphabetic))?;
    let _client = fields.next()?;
    let value_size = scan::decimal(fields.next()?)?;
    let key_size = scan::decimal(fields.next()?)?;
    let key = Some(scan::trim(fields.next()?)).filter(|key| !key.is_empty())?;
    Some(Record { time: scan::decimal(time)?.checked_mul(SECOND)?, key, key_size, value_size, op, ttl })
}

fn fits(source: &Source, _: &TraceOptions) -> bool {
    let has_known_op = |line: &[u8]| parse(scan::trim(line)).is_some_and(|it| ops::known(it.op).is_some());
    source.sample_lines().into_iter().any(has_known_op)
        && !has_key_header(source, Twitter::is_record)
        && most_lines_fit(source, |line| Twitter::is_record(line) || Twitter::is_header(line))
}

#[derive(Default)]
struct Twitter {
    order: Order,
}

impl Log for Twitter {
    const SHAPE: Shape = Shape::SizedKeys;

    fn is_record(line: &[u8]) -> bool {
        parse(line).is_some()
    }

    /// The logs have none, but their description names the fields, and people paste that in.
    fn is_header(line: &[u8]) -> bool {
        line.split(|&byte| byte == b',').count() == 7
            && !line.iter().any(u8::is_ascii_digit)
            && memchr::memmem::find(&line.to_ascii_lowercase(), b"ttl").is_some()
    }
}

impl LineParser for Twitter {
    #[inline(always)]
    fn parse(&mut self, line: &[u8], sink: &mut Sink) -> Result<()> {
        let record = parse(line)
            .ok_or_else(|| expected("seconds, key, key bytes, value bytes, client, operation and TTL"))?;
        let op = match sink.ops.parse(record.op) {
            Op::READ if record.value_size == 0 => Op::EMPTY_READ,
            op => op,
        };
        // A sum this large is refused with the total of all sizes, and must not pass for an unknown size.
        let size = record.key_size.saturating_add(record.value_size).min(UNKNOWN_SIZE - 1);
        self.order.follow(record.time);
        sink.set_time(record.time);
        sink.set_ttl(record.ttl);
        sink.push_text(record.key, size, op)
    }

    fn notes(&self) -> Vec<Message> {
        self.order.note().into_iter().collect()
    }
}
