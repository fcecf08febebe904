//! vLLM: cached blocks wait in one queue.
//!
//! The blocks that hit leave it. A prompt's other blocks take empty slots, and then evict from the old end. Afterwards
//! its whole blocks join the young end, the last one first. A block that was computed again while still cached is
//! stored twice, and a lookup takes the copy that was stored first. A prompt costs O(1) for each of its pieces.

use super::engine::PrefixCache;
use super::pieces::{Pieces, Prompt, blocks_in};
use crate::cache::policy::parts::lists::Lists;
use crate::collections::Id;

const NO_COPY: Id = Id::MAX;

/// The leading blocks of a piece, which stand together in the queue.
#[derive(Clone, Copy)]
struct PieceCopy {
    piece: Id,
    blocks: u32,
    /// The piece's copy that was stored next.
    later: Id,
}

pub(super) struct Queue {
    slots: u64,
    /// Of copies, and the blocks that those in it have.
    queue: Lists<1>,
    queued: u64,
    copies: Vec<PieceCopy>,
    unused_copies: Vec<Id>,
    /// For each piece. The latest means nothing while there is no earliest.
    earliest: Vec<Id>,
    latest: Vec<Id>,
}

impl PrefixCache for Queue {
    fn new(pieces: &Pieces, slots: u64) -> Self {
        let (queue, copies, unused_copies) = Default::default();
        let earliest = vec![NO_COPY; pieces.all.len()];
        Self { slots, queue, queued: 0, copies, unused_copies, latest: earliest.clone(), earliest }
    }

    fn serve(&mut self, prompt: &Prompt, _: u32, _: &Pieces) -> u64 {
        let (mut hits, mut pieces_hit) = (0, 0);
        // A block is older than the one before it, so a piece that has lost any has no child left.
        for piece in prompt.reusable() {
            let copy = self.earliest[piece.id as usize];
            if copy == NO_COPY {
                break;
            }
            self.queue.remove(copy);
            hits += u64::from(self.copies[copy as usize].blocks);
            pieces_hit += 1;
        }
        self.queued -= hits;
        self.evict((self.queued + prompt.slots).saturating_sub(self.slots));

        for (index, piece) in prompt.path.iter().enumerate().rev() {
            let copy =
                if index < pieces_hit { self.earliest[piece.id as usize] } else { self.new_copy(piece.id) };
            self.copies[copy as usize].blocks = piece.blocks;
            self.queue.push(0, copy);
        }
        self.queued += blocks_in(&prompt.path);
        hits
    }
}

impl Queue {
    fn evict(&mut self, mut blocks: u64) {
        self.queued -= blocks;
        while blocks > 0 {
            let oldest = &mut self.copies[self.queue.oldest(0) as usize];
            let evicted = blocks.min(oldest.blocks.into());
            oldest.blocks -= evicted as u32;
            blocks -= evicted;
            if oldest.blocks == 0 {
                let copy = self.queue.pop_oldest(0);
                self.forget(copy);
            }
        }
    }

    fn new_copy(&mut self, piece: Id) -> Id {
        let new = PieceCopy { piece, blocks: 0, later: NO_COPY };
        let copy = self.unused_copies.pop().unwrap_or_else(|| {
            self.copies.push(new);
            self.queue.reserve(self.copies.len());
            self.copies.len() as Id - 1
        });
        self.copies[copy as usize] = new;
        match self.earliest[piece as usize] {
            NO_COPY => self.earliest[piece as usize] = copy,
            _ => self.copies[self.latest[piece as usize] as usize].later = copy,
        }
        self.latest[piece as usize] = copy;
        copy
    }

    /// Only a piece's earliest copy ever moves in the queue, so the oldest is that one or the next.
    fn forget(&mut self, copy: Id) {
        let PieceCopy { piece, later, .. } = self.copies[copy as usize];
        let earliest = &mut self.earliest[piece as usize];
        if copy == *earliest {
            *earliest = later;
        } else {
            self.copies[*earliest as usize].later = later;
            if later == NO_COPY {
                self.latest[piece as usize] = *earliest;
            }
        }
        self.unused_copies.push(copy);
    }
}
