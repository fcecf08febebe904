//! `pinatrace`: the memory traces of Intel Pin's example tools.

use crate::cache::trace::decoders::LineParser;
use crate::cache::trace::formats::logs::{LogFormat, expected, fits_log, open_log, passed_over};
use crate::cache::trace::prelude::*;

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "pinatrace",
    about: "Pin's memory traces: instruction, R or W, address, and perhaps a size and a value",
    sample: "0x401a2c: W 0x7ffc0e11a8f0 8",
    fits: |source, _| {
        source.sample_lines().into_iter().any(|line| parse(scan::trim(line)).is_some())
            && fits_log::<Pinatrace>(source)
    },
    open: |source, options| open_log(source, options, Pinatrace::default()),
    is_of_memory: Some(true),
    ..TraceFormat::USUAL
};

struct Access {
    address: u64,
    size: Option<u64>,
    is_write: bool,
}

#[inline(always)]
fn parse(line: &[u8]) -> Option<Access> {
    let mut words = scan::words(line);
    let instruction = words.next()?.strip_suffix(b":")?;
    let is_write = match words.next()? {
        b"R" => false,
        b"W" => true,
        _ => return None,
    };
    let address = match words.next()? {
        // This is how `%p` prints the address 0, which a prefetch may name.
        b"(nil)" => 0,
        address => scan::hexadecimal(address)?,
    };
    let size = match words.next() {
        Some(size) => Some(scan::decimal(size)?),
        None => None,
    };
    scan::hexadecimal(instruction).and(Some(Access { address, size, is_write }))
}

fn is_routine_name(line: &[u8]) -> bool {
    line.starts_with(b"RTN:")
}

#[derive(Clone, Default)]
struct Pinatrace {
    /// Whether the first access had a size. If so, one without a size was cut short.
    has_sizes: Option<bool>,
    routine_names: u64,
}

impl LogFormat for Pinatrace {
    const SHAPE: Shape = Shape::Ranges;

    fn is_record(line: &[u8]) -> bool {
        parse(line).is_some() || is_routine_name(line)
    }
}

impl Tally for Pinatrace {
    fn counts(&mut self) -> Vec<&mut u64> {
        vec![&mut self.routine_names]
    }

    fn learned(&self) -> u64 {
        self.has_sizes.is_some().into()
    }
}

impl LineParser for Pinatrace {
    #[inline(always)]
    fn parse(&mut self, line: &[u8], sink: &mut Sink) -> Result<()> {
        let Some(Access { address, size, is_write }) = parse(line) else {
            if is_routine_name(line) {
                self.routine_names += 1;
                return Ok(());
            }
            return Err(expected("an access such as \"0x401a2c: W 0x7ffc0e11a8f0\""));
        };
        if *self.has_sizes.get_or_insert(size.is_some()) && size.is_none() {
            return Err(expected("a size after the address, as on the lines above"));
        }
        sink.push_range(address, 1, size.unwrap_or(1), Op::write_if(is_write))
    }

    fn notes(&self) -> Vec<Message> {
        passed_over(&[(self.routine_names, "RTN: line")]).into_iter().collect()
    }
}
