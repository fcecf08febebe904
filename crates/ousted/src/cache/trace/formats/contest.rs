//! `contest`: the input of `cache solve`, whose frame count is the default capacity.

use crate::cache::model::PROBLEM;
use crate::cache::trace::prelude::*;
use crate::input::{ContestReader, Strictness};

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "contest",
    about: "the input of `cache solve`: frames and requests, then the pages",
    sample: "3 6",
    content: Content::Text,
    model: Model::Page,
    fits,
    open,
};

fn fits(source: &Source, _: &TraceOptions) -> bool {
    let integers = |line: &[u8]| {
        let mut words = scan::trim(line).split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        words.try_fold(0, |count, word| {
            scan::decimal(word.strip_prefix(b"-").unwrap_or(word)).map(|_| count + 1)
        })
    };
    let counts: Vec<Option<u32>> =
        source.sample_lines().into_iter().map(integers).filter(|&count| count != Some(0)).collect();
    matches!(&counts[..], [Some(2), later @ ..] if later.iter().filter(|&&count| count == Some(1)).count() * 2 > later.len())
}

fn open(source: Source, _: &TraceOptions) -> Result<Opened> {
    let reader = ContestReader::new(source, &PROBLEM, Strictness::Lenient)?;
    let frames = Some(reader.size.into());
    Ok(Opened { frames, ..Opened::new(Pages { reader, waiting: Vec::new().into_iter() }, Shape::Keys) })
}

struct Pages {
    reader: ContestReader,
    waiting: std::vec::IntoIter<i64>,
}

impl Decoder for Pages {
    fn fill(&mut self, sink: &mut Sink) -> Result<bool> {
        while !sink.is_full() {
            match self.waiting.next() {
                Some(page @ 0..) => sink.push(Key::Number(page as u64), 0, Op::READ),
                Some(page) => sink.push(Key::Text(itoa::Buffer::new().format(page).as_bytes()), 0, Op::READ),
                None => match self.reader.next_batch()? {
                    Some(pages) => self.waiting = Vec::from(pages).into_iter(),
                    None => return Ok(false),
                },
            }
        }
        Ok(true)
    }
}
