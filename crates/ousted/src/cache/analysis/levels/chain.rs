//! Turns a trace's requests into touches, as a tool would count them, and sends them down the levels.

use super::spec::Tool;
use crate::base::Result;
use crate::cache::engine::levels::{Kind, Level, Origin, Touch};
use crate::cache::trace::Consumer;
use crate::cache::types::{Access, Batch, Op};

/// So many touches go down the chain together, which keeps them in the processor's cache.
const RUN_LEN: usize = 512;

pub(super) struct Chain {
    pub(super) levels: Vec<Level>,
    tool: Option<Tool>,
    /// Whether a record's pages must be one touch, as they may be in one line or count as one request.
    joins_pages: bool,
    run_len: usize,
    /// By id. Empty if no level needs them, and then an id does as well as a number.
    numbers: Vec<u64>,
    touches: Vec<Touch>,
    below: Vec<Touch>,
    /// The touches that left the last level, by origin.
    pub(super) left_over: [u64; 3],
}

impl Chain {
    pub(super) fn new(levels: Vec<Level>, tool: Option<Tool>, joins_pages: bool, looks_ahead: bool) -> Self {
        let (numbers, touches, below, left_over) = Default::default();
        let run_len = if looks_ahead { usize::MAX } else { RUN_LEN };
        Self { levels, tool, joins_pages, run_len, numbers, touches, below, left_over }
    }

    /// Must also be called at the trace's end.
    pub(super) fn serve_waiting(&mut self) {
        for level in &mut self.levels {
            level.serve(&self.touches, &mut self.below);
            self.touches.clear();
            std::mem::swap(&mut self.touches, &mut self.below);
        }
        self.touches.drain(..).for_each(|touch| self.left_over[touch.origin as usize] += 1);
    }

    #[inline(always)]
    fn add_record(&mut self, first: u64, Access { offset, pages }: Access, size: u64, op: Op) {
        let mut add = |kind, pages: u64| {
            self.touches.push(Touch { first, last: first + (pages - 1), size, kind, origin: Origin::Trace });
        };
        let kind = if op.is_write() { Kind::Write } else { Kind::Read };
        match (self.tool, op) {
            (Some(Tool::Cachelab), Op::FETCH) => {}
            (Some(Tool::Cachelab), Op::MODIFY) => {
                [Kind::Read, Kind::Write].into_iter().for_each(|it| add(it, 1))
            }
            (Some(Tool::Cachelab), _) => add(kind, 1),
            (_, Op::FETCH) => add(Kind::Fetch, pages),
            // A page is the smallest line. A record that is cut to that reaches a second only from part way in.
            (Some(Tool::Cachegrind), _) => {
                add(if op == Op::MODIFY { Kind::Read } else { kind }, pages.min(1 + u64::from(offset > 0)));
            }
            (None, _) => add(kind, pages),
        }
    }
}

impl Consumer for Chain {
    fn consume(&mut self, batch: Batch<'_>) -> Result<()> {
        self.numbers.extend(batch.new_numbers);
        for (index, &id) in batch.ids.iter().enumerate() {
            let access = if self.joins_pages {
                Access::of(batch.detail(index))
            } else {
                Access { offset: 0, pages: 1 }
            };
            if access.pages > 0 {
                let page = self.numbers.get(id as usize).copied().unwrap_or(id.into());
                self.add_record(page, access, batch.size(index), batch.op(index));
            }
            if self.touches.len() >= self.run_len {
                self.serve_waiting();
            }
        }
        Ok(())
    }
}
