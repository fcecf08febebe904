//! The tree of prompts in the blocks of one server.
//!
//! A block belongs to the segment that has its last token. That splits a trace's blocks for a server with smaller
//! ones, and joins them for a server with larger ones.

use std::sync::Arc;

use super::survey::Prompts;
use super::tree::ROOT;
use crate::collections::Id;

/// Blocks in a row, of which any prompt has all or none. The last block of a prompt that ends on a block's edge is a
/// piece of its own.
#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    /// It is above its parent's.
    pub(super) id: Id,
    pub(super) parent: Id,
    pub(super) blocks: u32,
}

/// One prompt, as a cache sees it.
#[derive(Default)]
pub(super) struct Prompt {
    pub(super) tokens: u64,
    /// Its whole blocks, from the first.
    pub(super) path: Vec<Piece>,
    /// The slots that it needs, with one for a partial last block.
    pub(super) slots: u64,
    pub(super) ends_on_edge: bool,
}

impl Prompt {
    /// The pieces that can hit. A prompt that is cached whole still computes its last block.
    pub(super) fn reusable(&self) -> &[Piece] {
        &self.path[..self.path.len() - usize::from(self.ends_on_edge)]
    }
}

pub(super) fn blocks_in(pieces: &[Piece]) -> u64 {
    pieces.iter().map(|piece| u64::from(piece.blocks)).sum()
}

pub(super) struct Pieces {
    pub(super) prompts: Arc<Prompts>,
    /// The tokens in a block.
    pub(super) block: u64,
    /// By id. The root has no blocks, and is on no path.
    pub(super) all: Vec<Piece>,
    /// For each segment, the last piece that ends within it or before it.
    last_pieces: Vec<Id>,
}

impl Pieces {
    pub(super) fn new(prompts: Arc<Prompts>, block: u64) -> Self {
        let (mut all, mut last_pieces) = (vec![Piece::default()], vec![ROOT]);
        for segment in &prompts.segments[1..] {
            let (start, end) = (prompts.segments[segment.parent as usize].end, segment.end);
            let blocks = (u64::from(end) / block - u64::from(start) / block) as u32;
            let at_edge = u32::from(u64::from(end).is_multiple_of(block));
            let mut parent = last_pieces[segment.parent as usize];
            for blocks in [blocks - at_edge, at_edge].into_iter().filter(|&blocks| blocks > 0) {
                let id = all.len() as Id;
                all.push(Piece { id, parent, blocks });
                parent = id;
            }
            last_pieces.push(parent);
        }
        Self { prompts, block, all, last_pieces }
    }

    /// Makes `prompt` the one with this id.
    pub(super) fn find(&self, id: Id, prompt: &mut Prompt) {
        let segment = self.prompts.last_segments[id as usize] as usize;
        prompt.tokens = self.prompts.segments[segment].end.into();
        prompt.slots = prompt.tokens.div_ceil(self.block);
        prompt.ends_on_edge = prompt.tokens > 0 && prompt.tokens.is_multiple_of(self.block);
        prompt.path.clear();
        prompt.path.extend(self.up_from(self.last_pieces[segment]));
        prompt.path.reverse();
    }

    /// A piece, and then each of those before it.
    pub(super) fn up_from(&self, id: Id) -> impl Iterator<Item = Piece> {
        let pieces =
            std::iter::successors(Some(self.all[id as usize]), |it| Some(self.all[it.parent as usize]));
        pieces.take_while(|piece| piece.id != ROOT)
    }
}
