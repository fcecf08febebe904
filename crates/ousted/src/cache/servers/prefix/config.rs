//! What to tell a server's operator.

use super::survey::Prompts;
use super::{SGLANG, VLLM};
use crate::base::counted;
use crate::cache::servers::model::Run;

/// A policy's settings for a block of so many tokens, and so many usable blocks.
type Lines = fn(u64, u64) -> [String; 2];

const SETTINGS: [(&str, Lines); 2] = [
    (VLLM.name, |block, blocks| {
        let memory =
            "# vLLM keeps one block for itself. For the memory, raise --gpu-memory-utilization or add GPUs.";
        [
            memory.into(),
            format!("--block-size {block} --num-gpu-blocks-override {}", blocks.saturating_add(1)),
        ]
    }),
    (SGLANG.name, |block, blocks| {
        let memory =
            "# SGLang takes this as a ceiling. For the memory, raise --mem-fraction-static or add GPUs.";
        [memory.into(), format!("--page-size {block} --max-total-tokens {}", blocks * block)]
    }),
];

pub(super) fn lines(run: &Run<'_>) -> Vec<String> {
    let block = super::block(run.settings).or(run.facts.own::<Prompts>().map(|prompts| prompts.block));
    let lines = SETTINGS.iter().find(|(name, _)| *name == run.policy.name).zip(block);
    lines.map_or(Vec::new(), |((_, lines), block)| lines(block, run.capacity / block).into())
}

pub(super) fn caveats(runs: &[Run<'_>]) -> Vec<String> {
    let left_out = "requests that run at once and output tokens are left out. Both take room, so a capacity here is what remains for cached prompts";
    let refusing = runs.iter().filter(|run| run.not_stored > 0).max_by_key(|run| run.capacity);
    let refused = refusing.map(|run| {
        let (prompts, capacity) = (counted(run.not_stored, "prompt"), counted(run.capacity, "token"));
        format!("{prompts} did not fit in {capacity}; such a prompt is refused, and all of its tokens miss")
    });
    [left_out.into()].into_iter().chain(refused).collect()
}
