//! What the simulations need of the tree of prompts, once the whole trace has been read.

use super::reader::SharedTree;
use super::tree::{ROOT, Segment};
use crate::base::{Error, Result};
use crate::cache::trace::{Survey, TraceSummary};
use crate::cache::types::{Batch, ServerFacts};
use crate::collections::{Key, KeyTable};

pub(super) struct Prompts {
    /// The tokens in a block of the trace.
    pub(super) block: u64,
    /// Each comes after its parent.
    pub(super) segments: Vec<Segment>,
    /// For each id, the segment with which that prompt ends, and the step at which it first comes.
    pub(super) last_segments: Vec<u32>,
    pub(super) first_steps: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Surveyor {
    first_steps: Vec<u32>,
    tokens: u64,
}

impl Survey for Surveyor {
    fn observe(&mut self, batch: Batch<'_>) {
        self.tokens += batch.details.iter().sum::<u64>();
        for (&id, step) in batch.ids.iter().zip(batch.start + 1..) {
            // Ids are given out in order. Only looking ahead reads the steps, and that refuses a longer trace.
            if id as usize == self.first_steps.len() {
                self.first_steps.push(step as u32);
            }
        }
    }

    fn finish(self: Box<Self>, keys: &KeyTable, trace: &mut TraceSummary) -> Result<()> {
        if self.tokens == 0 {
            return Err(Error::input("every prompt is empty", "check the program that wrote the file"));
        }
        let shared = trace.server.own::<SharedTree>().expect("the trace was read as prompts");
        let tree = std::mem::take(&mut *shared.lock());
        let mut last_segments = vec![ROOT; self.first_steps.len()];
        for (key, id) in keys.entries() {
            let Key::Number(segment) = key else { unreachable!("a prompt's key is a segment") };
            last_segments[id as usize] = segment as u32;
        }
        let segments = used_in_order(&tree.segments, &mut last_segments);

        let longest = segments.iter().map(|it| u64::from(it.end)).max().unwrap_or(0);
        let block = tree.block.unwrap_or(longest.next_power_of_two());
        let blocks_up_to = |segment: &Segment| u64::from(segment.end).div_ceil(block);
        trace.distinct_keys =
            segments.iter().map(|it| blocks_up_to(it) - blocks_up_to(&segments[it.parent as usize])).sum();
        (trace.tokens, trace.block_tokens, trace.longest_prompt) = (Some(self.tokens), Some(block), longest);
        trace.server =
            ServerFacts::new(Prompts { block, segments, last_segments, first_steps: self.first_steps });
        Ok(())
    }
}

/// Numbers the segments afresh, parents first. Files that are merged are read ahead, so some may be past the limit.
fn used_in_order(all: &[Segment], last_segments: &mut [u32]) -> Vec<Segment> {
    let (mut used, mut numbers, mut new) = (vec![Segment::default()], vec![ROOT; all.len()], Vec::new());
    for last in last_segments {
        let mut segment = *last as usize;
        while segment != ROOT as usize && numbers[segment] == ROOT {
            new.push(segment);
            segment = all[segment].parent as usize;
        }
        for segment in new.drain(..).rev() {
            numbers[segment] = used.len() as u32;
            used.push(Segment { parent: numbers[all[segment].parent as usize], ..all[segment] });
        }
        *last = numbers[*last as usize];
    }
    used
}
