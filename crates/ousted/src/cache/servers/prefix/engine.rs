//! The rules that all three policies share, and their counts. Hits and misses are counted in tokens.

use super::pieces::{Pieces, Prompt, blocks_in};
use crate::cache::catalog::info::AnyPolicy;
use crate::cache::catalog::options::Settings;
use crate::cache::engine::{Counts, Engine, KvRules, StepLog};
use crate::cache::policy::History;
use crate::cache::types::{Batch, NEVER, Unit};
use crate::collections::Id;

/// A policy, with the blocks that it holds. A slot holds one block.
pub(super) trait PrefixCache: Send + 'static {
    fn new(pieces: &Pieces, slots: u64) -> Self;

    /// Serves a prompt that fits, and says how many of its blocks hit. A policy that looks ahead is told the step at
    /// which the very same prompt comes next.
    fn serve(&mut self, prompt: &Prompt, next_step: u32, pieces: &Pieces) -> u64;
}

pub(super) fn build<Cache: PrefixCache>(tokens: u64, settings: &Settings) -> Box<dyn AnyPolicy> {
    Box::new(Server::<Cache> { tokens, block: super::block(settings), run: None })
}

struct Server<Cache> {
    /// The capacity. `u64::MAX` is no limit.
    tokens: u64,
    block: Option<u64>,
    /// `None` until it has been told of the trace.
    run: Option<Run<Cache>>,
}

struct Run<Cache> {
    pieces: Pieces,
    slots: u64,
    /// `None` with no limit.
    cache: Option<Cache>,
    unbounded: Unbounded,
    prompt: Prompt,
}

/// A cache that never evicts. It keeps a block that is computed again twice, as vLLM does, so no policy needs more.
struct Unbounded {
    is_cached: Vec<bool>,
    blocks: u64,
    most_slots: u64,
}

impl Unbounded {
    fn serve(&mut self, prompt: &Prompt) -> u64 {
        let cached = prompt.reusable().partition_point(|piece| self.is_cached[piece.id as usize]);
        let (hit, computed) = prompt.path.split_at(cached);
        let hits = blocks_in(hit);
        self.most_slots = self.most_slots.max(self.blocks + prompt.slots - hits);
        self.blocks += blocks_in(computed);
        computed.iter().for_each(|piece| self.is_cached[piece.id as usize] = true);
        hits
    }
}

impl<Cache: PrefixCache> Run<Cache> {
    fn serve(&mut self, id: Id, next_step: u32, counts: &mut Counts) {
        let Self { pieces, prompt, .. } = self;
        pieces.find(id, prompt);
        let possible_hits = self.unbounded.serve(prompt);
        let is_refused = prompt.slots > self.slots;
        let hits = match &mut self.cache {
            _ if is_refused => 0,
            Some(cache) => cache.serve(prompt, next_step, pieces),
            None => possible_hits,
        };
        counts.not_stored += u64::from(is_refused);
        counts.misses += prompt.tokens - hits * pieces.block;
        counts.kv.cold_misses += prompt.tokens - possible_hits * pieces.block;
        counts.kv.reads += prompt.tokens;
    }
}

impl<Cache: PrefixCache> AnyPolicy for Server<Cache> {
    fn into_engine(self: Box<Self>) -> Box<dyn Engine> {
        self
    }
}

impl<Cache: PrefixCache> Engine for Server<Cache> {
    fn under_kv(mut self: Box<Self>, rules: KvRules) -> Box<dyn Engine> {
        let prompts = rules.server.own.and_then(|own| own.downcast::<super::survey::Prompts>().ok());
        let prompts = prompts.expect("the trace was surveyed");
        let block = self.block.unwrap_or(prompts.block);
        let (pieces, slots) = (Pieces::new(prompts, block), self.tokens / block);
        let cache = (self.tokens < u64::MAX).then(|| Cache::new(&pieces, slots));
        let unbounded = Unbounded { is_cached: vec![false; pieces.all.len()], blocks: 0, most_slots: 0 };
        self.run = Some(Run { pieces, slots, cache, unbounded, prompt: Prompt::default() });
        self
    }

    fn replay(&mut self, batch: Batch<'_>, _: Unit, counts: &mut Counts) {
        let run = self.run.as_mut().expect("it was told of the trace");
        for (time, indices) in batch.runs() {
            let peak = counts.peak.get_or_insert_default();
            time.into_iter().for_each(|time| peak.tick(time, counts.misses));
            for index in indices {
                run.serve(batch.ids[index], batch.next_uses.get(index).copied().unwrap_or(NEVER), counts);
            }
        }
        counts.kv.max_used = run.unbounded.most_slots.min(run.slots).saturating_mul(run.pieces.block);
    }

    fn step(&mut self, _: &Batch<'_>, _: usize, _: Unit, _: &mut StepLog) -> bool {
        unreachable!("an explanation never reads a trace as prompts")
    }

    fn describe(&self, _: Id, _: &History) -> String {
        String::new()
    }

    fn hand(&self) -> Option<Id> {
        None
    }
}
