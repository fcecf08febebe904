//! The tree of all prompts, built as they are read. It grows only with a block or a length that is new.

use foldhash::HashMap;

/// The empty prompt, which is its own parent.
pub(super) const ROOT: u32 = 0;
/// Stands for the trace's block while no prompt has had two. No prompt is longer.
const ENDLESS_BLOCK: u64 = 1 << 32;

/// A stretch of tokens within which no prompt ends and no two part. It starts where its parent ends.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Segment {
    pub(super) parent: u32,
    /// The tokens from the start of a prompt up to its end.
    pub(super) end: u32,
}

#[derive(Debug)]
pub(super) struct Tree {
    /// The tokens in a block of the trace, once that is known.
    pub(super) block: Option<u64>,
    /// The tokens of the longest prompt.
    pub(super) longest: u32,
    pub(super) segments: Vec<Segment>,
    /// For each segment, where `ids` has those of the blocks that it touches.
    first_ids: Vec<usize>,
    ids: Vec<u64>,
    /// By the parent, and the id of the block that has the child's first token.
    children: HashMap<(u32, u64), u32>,
}

impl Default for Tree {
    fn default() -> Self {
        let (segments, first_ids) = (vec![Segment::default()], vec![0]);
        Self { block: None, longest: 0, segments, first_ids, ids: Vec::new(), children: HashMap::default() }
    }
}

impl Tree {
    /// The segment with which this prompt ends, now and after any other is added. Its ids must fit its length.
    pub(super) fn add(&mut self, ids: &[u64], tokens: u32) -> u32 {
        self.longest = self.longest.max(tokens);
        let block = self.block.unwrap_or(ENDLESS_BLOCK);
        let block_of = |token: u32| (u64::from(token) / block) as usize;
        let (mut parent, mut start) = (ROOT, 0);
        while start < tokens {
            let rest = &ids[block_of(start)..];
            let Some(&child) = self.children.get(&(parent, rest[0])) else {
                let first_id = self.ids.len();
                self.ids.extend_from_slice(rest);
                return self.push(Segment { parent, end: tokens }, first_id);
            };
            let (end, first_id) = (self.segments[child as usize].end, self.first_ids[child as usize]);
            let own = &self.ids[first_id..=first_id + block_of(end - 1) - block_of(start)];
            let same = own.iter().zip(rest).take_while(|(one, other)| one == other).count();
            let shared = ((block_of(start) + same) as u64 * block).min(end.min(tokens).into()) as u32;
            if shared < end {
                // The earlier part is the new segment, as a prompt may have ended with the later one.
                let later_id = first_id + block_of(shared) - block_of(start);
                parent = self.push(Segment { parent, end: shared }, first_id);
                self.segments[child as usize].parent = parent;
                self.first_ids[child as usize] = later_id;
                self.children.insert((parent, self.ids[later_id]), child);
            } else {
                parent = child;
            }
            start = shared;
        }
        parent
    }

    fn push(&mut self, segment: Segment, first_id: usize) -> u32 {
        let number = self.segments.len() as u32;
        self.children.insert((segment.parent, self.ids[first_id]), number);
        self.segments.push(segment);
        self.first_ids.push(first_id);
        number
    }

    /// The most that it takes before it has grown again. A table is copied as it grows.
    pub(super) fn memory(&self) -> u64 {
        (8 * self.ids.capacity() + 16 * self.segments.capacity() + 45 * self.children.capacity()) as u64
    }
}
