//! The bound `prefix-opt`: Belady's rule for prompts.
//!
//! It stores every whole block of a prompt, once. Among the blocks outside the prompt, it evicts the one whose next use
//! is furthest off, and the deepest of those. A prompt that will be refused is no use. A block whose next appearance
//! ends a prompt exactly will be computed then in any case, so it counts as never used again. Such blocks would be the
//! first to go, and are not kept at all. A prompt costs O(log pieces) for each of its pieces.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::engine::PrefixCache;
use super::pieces::{Pieces, Prompt};
use crate::cache::types::NEVER;
use crate::collections::Id;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Appearance {
    step: u32,
    ends_prompt_exactly: bool,
}

pub(super) struct Optimum {
    slots: u64,
    blocks: u64,
    /// For each piece, how many of its leading blocks are cached.
    cached: Vec<u32>,
    /// For each piece, the next appearance of each child, and of each prompt whose path ends with it.
    coming: Vec<BinaryHeap<Reverse<Appearance>>>,
    /// The cached pieces, by their next step. Those of one step lie on one path, where the deepest has the largest id.
    by_next_use: BTreeSet<(u32, Id)>,
}

impl PrefixCache for Optimum {
    fn new(pieces: &Pieces, slots: u64) -> Self {
        let (mut coming, mut prompt) = (vec![BinaryHeap::new(); pieces.all.len()], Prompt::default());
        for (id, &step) in (0..).zip(&pieces.prompts.first_steps) {
            pieces.find(id, &mut prompt);
            let mut ends_prompt_exactly = prompt.ends_on_edge;
            for piece in prompt.path.iter().rev().filter(|_| prompt.slots <= slots) {
                let own = &mut coming[piece.id as usize];
                own.push(Reverse(Appearance { step, ends_prompt_exactly }));
                ends_prompt_exactly = false;
                // The steps rise, so its parent has heard of an earlier one.
                if own.len() > 1 {
                    break;
                }
            }
        }
        Self { slots, blocks: 0, cached: vec![0; pieces.all.len()], coming, by_next_use: BTreeSet::new() }
    }

    fn serve(&mut self, prompt: &Prompt, next_step: u32, _: &Pieces) -> u64 {
        let mut hits = 0;
        for piece in &prompt.path {
            let Reverse(now) = self.coming[piece.id as usize].pop().expect("it was foreseen");
            // No block is needed before those that lead to it, so all that are cached hit.
            hits += u64::from(std::mem::take(&mut self.cached[piece.id as usize]));
            self.by_next_use.remove(&(now.step, piece.id));
        }
        self.blocks -= hits;
        self.evict((self.blocks + prompt.slots).saturating_sub(self.slots));

        let mut next = (next_step != NEVER)
            .then_some(Appearance { step: next_step, ends_prompt_exactly: prompt.ends_on_edge });
        for piece in prompt.path.iter().rev() {
            let coming = &mut self.coming[piece.id as usize];
            coming.extend(next.map(Reverse));
            let own = coming.peek().map(|&Reverse(appearance)| appearance);
            if let Some(Appearance { step, ends_prompt_exactly: false }) = own {
                self.cached[piece.id as usize] = piece.blocks;
                self.blocks += u64::from(piece.blocks);
                self.by_next_use.insert((step, piece.id));
            }
            next = own.map(|it| Appearance { ends_prompt_exactly: false, ..it });
        }
        hits
    }
}

impl Optimum {
    fn evict(&mut self, mut blocks: u64) {
        self.blocks -= blocks;
        while blocks > 0 {
            let &(_, furthest) = self.by_next_use.last().expect("the prompt fits");
            let cached = &mut self.cached[furthest as usize];
            let evicted = blocks.min((*cached).into());
            *cached -= evicted as u32;
            blocks -= evicted;
            if *cached == 0 {
                self.by_next_use.pop_last();
            }
        }
    }
}
