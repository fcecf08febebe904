//! SGLang: the cache is a tree of runs of blocks, and runs never merge.
//!
//! A lookup stamps each run that it enters, and splits the one in which it stops. While slots are short, the childless
//! run with the oldest stamp goes, whole. The prompt's whole blocks are then inserted in the same way, and the new ones
//! form one run. A prompt costs O(1) for each of its pieces.

use super::engine::PrefixCache;
use super::pieces::{Piece, Pieces, Prompt, blocks_in};
use super::tree::ROOT;
use crate::cache::policy::parts::lists::Lists;
use crate::collections::Id;

const NO_RUN: Id = ROOT;

/// A run is known by its last piece.
pub(super) struct Runs {
    slots: u64,
    blocks: u64,
    /// For each piece.
    run_of: Vec<Id>,
    /// By stamp, and among equals the deepest first. No run is stamped without its parent, so the first has no child.
    by_age: Lists<1>,
}

impl PrefixCache for Runs {
    fn new(pieces: &Pieces, slots: u64) -> Self {
        let mut by_age = Lists::default();
        by_age.reserve(pieces.all.len());
        Self { slots, blocks: 0, run_of: vec![NO_RUN; pieces.all.len()], by_age }
    }

    fn serve(&mut self, prompt: &Prompt, _: u32, pieces: &Pieces) -> u64 {
        let matched = &prompt.path[..self.cached(prompt.reusable())];
        self.stamp(matched);
        let hits = blocks_in(matched);
        // The matched runs are the youngest and the prompt fits, so this never reaches them.
        while self.blocks + prompt.slots - hits > self.slots {
            let run = self.by_age.pop_oldest(0);
            for piece in pieces.up_from(run) {
                if self.run_of[piece.id as usize] != run {
                    break;
                }
                self.run_of[piece.id as usize] = NO_RUN;
                self.blocks -= u64::from(piece.blocks);
            }
        }
        let new = &prompt.path[self.cached(&prompt.path)..];
        new.iter().for_each(|piece| self.run_of[piece.id as usize] = new[new.len() - 1].id);
        self.blocks += blocks_in(new);
        self.stamp(&prompt.path);
        hits
    }
}

impl Runs {
    /// How many of the leading pieces are cached.
    fn cached(&self, path: &[Piece]) -> usize {
        path.partition_point(|piece| self.run_of[piece.id as usize] != NO_RUN)
    }

    /// Stamps the runs of a cached path, and splits the last if it goes on beyond. Both halves get the stamp.
    fn stamp(&mut self, path: &[Piece]) {
        let Some(stop) = path.last() else { return };
        let last_run = self.run_of[stop.id as usize];
        if last_run != stop.id {
            self.renew(last_run);
        }
        for piece in path.iter().rev() {
            let run = &mut self.run_of[piece.id as usize];
            if *run == last_run {
                *run = stop.id;
            }
            if *run == piece.id {
                self.renew(piece.id);
            }
        }
    }

    fn renew(&mut self, run: Id) {
        self.by_age.remove(run);
        self.by_age.push(0, run);
    }
}
