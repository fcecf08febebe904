//! The prefix caches of language-model servers: vLLM's, SGLang's, and the best that any could do.
//!
//! A request is a whole prompt, and its key is the place where it ends in the tree of all prompts. So limits,
//! warm-ups and recordings count prompts, and a simulation takes as long at a block of 1 token as at one of 512.

mod config;
mod engine;
mod line;
mod optimum;
mod pieces;
mod reader;
mod sglang;
mod survey;
#[cfg(test)]
mod tests;
mod token_bytes;
mod tree;
mod vllm;

use super::model::{PromptModel, ServerModel};
use crate::cache::catalog::info::{Abilities, Build, Memory, PolicyInfo};
use crate::cache::catalog::options::{PolicyOption, Settings};
use crate::cache::types::ByteUnits;
use engine::build;

const NAME: &str = "vLLM and SGLang";

pub(crate) static SERVER: ServerModel = ServerModel {
    name: NAME,
    policies: &[VLLM, SGLANG, OPTIMUM],
    baseline: VLLM.name,
    format: None,
    needs_entries: false,
    survey: Some(|| Box::<survey::Surveyor>::default()),
    prompts: Some(PromptModel { reader: reader::new, token_bytes: token_bytes::of, block }),
    limit_name: "KV cache",
    units: ByteUnits::Memory,
    empty_size: |_, _, _| 0,
    config_file: "the server's command line",
    config: config::lines,
    caveats: config::caveats,
};

const OPTIONS: &[PolicyOption] = &[
    PolicyOption::count_or_auto("block", "the tokens in a block; auto is the trace's").quiet(),
    PolicyOption::path("model", "the model's config.json, which gives the bytes of a token").quiet(),
    PolicyOption::number_within("value-bytes", "2", 1..=4, "the bytes of one of its values; 1 for FP8")
        .quiet(),
    PolicyOption::size_or_none("token-bytes", "the bytes of a token, in place of a model").quiet(),
];

const ABILITIES: Abilities = Abilities { scales_down: |_| false, ..Abilities::of_server(NAME) };

const VLLM: PolicyInfo = PolicyInfo {
    abilities: Abilities { is_usual: true, ..ABILITIES },
    ..policy("vllm", "the least recently used block, from a prompt's end", build::<vllm::Queue>)
};

const SGLANG: PolicyInfo =
    policy("sglang", "the least recently used run of blocks that has no child, whole", build::<sglang::Runs>);

const OPTIMUM: PolicyInfo = PolicyInfo {
    abilities: Abilities { looks_ahead: true, is_optimum: true, ..ABILITIES },
    memory: |_| Memory { per_key: 400, per_frame: 0 },
    ..policy("prefix-opt", "the block whose next use is furthest off; a bound", build::<optimum::Optimum>)
};

const fn policy(name: &'static str, about: &'static str, build: Build) -> PolicyInfo {
    PolicyInfo {
        name,
        aliases: &[],
        about,
        options: OPTIONS,
        legend: "",
        abilities: ABILITIES,
        // Each distinct prompt adds up to four pieces.
        memory: |_| Memory { per_key: 250, per_frame: 0 },
        in_objects: build,
        in_bytes: Some(build),
    }
}

fn block(settings: &Settings) -> Option<u64> {
    settings.size_if_given("block")
}
