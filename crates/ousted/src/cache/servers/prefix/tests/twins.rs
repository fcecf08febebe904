//! Each rule as it is stated, block by block.

/// A block's id in the trace with all those before it, and where the block ends.
pub(super) type Block = (Vec<u64>, u64);

pub(super) struct Prompt {
    pub(super) tokens: u64,
    whole: Vec<Block>,
    slots: usize,
    most_hits: usize,
}

impl Prompt {
    pub(super) fn new(ids: &[u64], tokens: u64, trace_block: u64, block: u64) -> Self {
        let ending_at = |end: u64| (ids[..end.div_ceil(trace_block) as usize].to_vec(), end);
        Self {
            tokens,
            whole: (1..=tokens / block).map(|count| ending_at(count * block)).collect(),
            slots: tokens.div_ceil(block) as usize,
            most_hits: (tokens.saturating_sub(1) / block) as usize,
        }
    }

    fn hits(&self, is_cached: impl Fn(&Block) -> bool) -> usize {
        self.whole[..self.most_hits].iter().take_while(|block| is_cached(block)).count()
    }
}

/// The blocks that each prompt hits, or `None` if it is refused.
pub(super) type Twin = fn(&[Prompt], usize) -> Vec<Option<usize>>;

fn each(
    prompts: &[Prompt],
    slots: usize,
    mut serve: impl FnMut(usize, &Prompt) -> usize,
) -> Vec<Option<usize>> {
    prompts
        .iter()
        .enumerate()
        .map(|(step, prompt)| (prompt.slots <= slots).then(|| serve(step, prompt)))
        .collect()
}

pub(super) fn vllm(prompts: &[Prompt], slots: usize) -> Vec<Option<usize>> {
    // From the old end, each with the step at which it was stored.
    let mut queue: Vec<(Block, usize)> = Vec::new();
    each(prompts, slots, |step, prompt| {
        let hits = prompt.hits(|block| queue.iter().any(|(other, _)| other == block));
        let mut held = Vec::new();
        for block in &prompt.whole[..hits] {
            let copies = (0..queue.len()).filter(|&place| queue[place].0 == *block);
            let earliest = copies.min_by_key(|&place| queue[place].1).unwrap();
            held.push(queue.remove(earliest));
        }
        while queue.len() + prompt.slots > slots {
            queue.remove(0);
        }
        held.extend(prompt.whole[hits..].iter().map(|block| (block.clone(), step)));
        queue.extend(held.into_iter().rev());
        hits
    })
}

struct Run {
    after: Option<Block>,
    blocks: Vec<Block>,
    stamp: usize,
}

/// Stamps each run that it enters, splits the one in which it stops, and says how many blocks matched.
fn walk(runs: &mut Vec<Run>, blocks: &[Block], stamp: usize) -> usize {
    let mut matched = 0;
    while let Some(run) = runs.iter_mut().find(|run| run.blocks.first() == blocks.get(matched)) {
        let shared =
            run.blocks.iter().zip(&blocks[matched..]).take_while(|(one, other)| one == other).count();
        (run.stamp, matched) = (stamp, matched + shared);
        if shared < run.blocks.len() {
            let rest = Run { blocks: run.blocks.split_off(shared), after: run.blocks.last().cloned(), stamp };
            runs.push(rest);
        }
    }
    matched
}

pub(super) fn sglang(prompts: &[Prompt], slots: usize) -> Vec<Option<usize>> {
    let mut runs: Vec<Run> = Vec::new();
    each(prompts, slots, |step, prompt| {
        let hits = walk(&mut runs, &prompt.whole[..prompt.most_hits], 2 * step);
        while runs.iter().map(|run| run.blocks.len()).sum::<usize>() + prompt.slots - hits > slots {
            let may_go = |run: &Run| {
                !prompt.whole[..hits].contains(&run.blocks[0])
                    && runs.iter().all(|other| other.after.as_ref() != run.blocks.last())
            };
            let oldest = (0..runs.len()).filter(|&it| may_go(&runs[it])).min_by_key(|&it| runs[it].stamp);
            runs.remove(oldest.unwrap());
        }
        let stamp = 2 * step + 1;
        let (old, new) = prompt.whole.split_at(walk(&mut runs, &prompt.whole, stamp));
        if !new.is_empty() {
            runs.push(Run { after: old.last().cloned(), blocks: new.to_vec(), stamp });
        }
        hits
    })
}

pub(super) fn optimum(prompts: &[Prompt], slots: usize) -> Vec<Option<usize>> {
    let mut cached: Vec<Block> = Vec::new();
    each(prompts, slots, |step, prompt| {
        let hits = prompt.hits(|block| cached.contains(block));
        let next_use = |block: &Block| {
            let mut later = prompts[step + 1..].iter().enumerate();
            let next = later.find(|(_, it)| it.slots <= slots && it.whole.contains(block));
            next.filter(|(_, it)| it.tokens != block.1).map_or(usize::MAX, |(distance, _)| distance)
        };
        cached.retain(|block| !prompt.whole.contains(block));
        cached.sort_by_cached_key(|block| (next_use(block), block.1));
        cached.truncate(slots - prompt.slots);
        cached.extend_from_slice(&prompt.whole);
        hits
    })
}

/// The most blocks that can hit, by trying every choice of what to keep.
pub(super) fn most_hits(prompts: &[Prompt], slots: usize, cached: &[Block]) -> usize {
    let Some((prompt, later)) = prompts.split_first() else { return 0 };
    if prompt.slots > slots {
        return most_hits(later, slots, cached);
    }
    let others: Vec<&Block> = cached.iter().filter(|block| !prompt.whole.contains(block)).collect();
    let count = others.len().min(slots - prompt.slots);
    let after_keeping = |choice: u32| {
        let kept = (0..others.len()).filter(|place| choice >> place & 1 == 1).map(|place| others[place]);
        most_hits(later, slots, &kept.chain(&prompt.whole).cloned().collect::<Vec<_>>())
    };
    let choices = (0..1u32 << others.len()).filter(|choice| choice.count_ones() as usize == count);
    prompt.hits(|block| cached.contains(block)) + choices.map(after_keeping).max().unwrap()
}
