//! `ibm`: the traces of IBM Cloud Object Storage (Eytan and others, HotStorage 2020).

use crate::base::counted;
use crate::cache::trace::decoders::LineParser;
use crate::cache::trace::formats::logs::{LogFormat, expected, fits_log, open_log, passed_over};
use crate::cache::trace::prelude::*;
use crate::cache::types::UNKNOWN_SIZE;

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "ibm",
    about: "IBM's object store traces: milliseconds, request, key, size, and a GET's byte range",
    sample: "1500 REST.GET.OBJECT 5f3a09c2 4096 0 4095",
    model: Model::Kv,
    fits: |source, _| fits_log::<Ibm>(source),
    open: |source, options| {
        Ok(Opened { has_empty_reads: false, ..open_log(source, options, Ibm::default())? })
    },
    delimiters: Some(&[]),
    ..TraceFormat::USUAL
};

const MILLISECOND: Nanos = SECOND / 1000;

struct Record<'a> {
    time: Nanos,
    /// What follows `REST.`, as in `GET.OBJECT`.
    request: &'a [u8],
    key: &'a [u8],
    size: Option<u64>,
    is_partial: bool,
}

#[inline(always)]
fn parse(line: &[u8]) -> Option<Record<'_>> {
    let mut words = scan::words(line);
    let time = scan::decimal(words.next()?)?.checked_mul(MILLISECOND)?;
    let request = words.next()?.strip_prefix(b"REST.")?;
    let key = words.next()?;
    let mut numbers = words.map(scan::decimal);
    let (size, is_partial) = match [numbers.next(), numbers.next(), numbers.next(), numbers.next()] {
        // A GET or a PUT with no size was cut short, perhaps within its key.
        [None, ..] if !matches!(request, b"GET.OBJECT" | b"PUT.OBJECT") => (None, false),
        [Some(size), None, ..] => (Some(size?), false),
        [Some(size), Some(first), Some(last), None] => {
            (Some(size?), last?.saturating_sub(first?) < size?.saturating_sub(1))
        }
        _ => return None,
    };
    Some(Record { time, request, key, size, is_partial })
}

#[derive(Clone, Default)]
struct Ibm {
    heads: u64,
    copies: u64,
    others: u64,
    partial_reads: u64,
}

impl LogFormat for Ibm {
    const SHAPE: Shape = Shape::SizedKeys;

    fn is_record(line: &[u8]) -> bool {
        parse(line).is_some()
    }
}

impl Tally for Ibm {
    fn counts(&mut self) -> Vec<&mut u64> {
        vec![&mut self.heads, &mut self.copies, &mut self.others, &mut self.partial_reads]
    }
}

impl LineParser for Ibm {
    #[inline(always)]
    fn parse(&mut self, line: &[u8], sink: &mut Sink) -> Result<()> {
        let record = parse(line).ok_or_else(|| {
            expected("milliseconds, a request such as REST.GET.OBJECT, key, size and perhaps a byte range")
        })?;
        let op = match record.request {
            b"GET.OBJECT" => Op::READ,
            b"PUT.OBJECT" => Op::WRITE,
            b"DELETE.OBJECT" => Op::DELETE,
            other => {
                match other {
                    b"HEAD.OBJECT" => self.heads += 1,
                    b"COPY.OBJECT" => self.copies += 1,
                    _ => self.others += 1,
                }
                return Ok(());
            }
        };
        if sink.passes_over(op, 1) {
            return Ok(());
        }
        self.partial_reads += u64::from(record.is_partial);
        sink.set_time(record.time);
        sink.push_text(record.key, record.size.unwrap_or(UNKNOWN_SIZE), op)
    }

    fn notes(&self) -> Vec<Message> {
        let counts =
            [(self.heads, "HEAD request"), (self.copies, "COPY request"), (self.others, "other request")];
        let partial = (self.partial_reads > 0).then(|| {
            let reads = counted(self.partial_reads, "read");
            format!("{reads} of a byte range counted as reading the whole object").into()
        });
        [passed_over(&counts), partial].into_iter().flatten().collect()
    }
}
