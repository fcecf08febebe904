//! Opening a trace for the policies that were chosen. One of prompts has a request for each prompt if they are a prefix
//! cache's or the default, and otherwise one for each block.

use super::source::{Host, Source};
use crate::base::{Error, Result};
use crate::cache::analysis::PolicyChoice;
use crate::cache::catalog::PolicySpec;
use crate::cache::registry::prompts::{token_bytes, usual_prompt_model};
use crate::cache::servers::model::PromptModel;
use crate::cache::trace::{Trace, TraceOptions};

pub(super) struct Reading<'a> {
    options: &'a TraceOptions,
    host: &'a Host,
    /// `None` if the policies take keys.
    prompts: Option<&'static PromptModel>,
    needs_prompts: bool,
    token_bytes: Option<u64>,
}

impl<'a> Reading<'a> {
    /// `beside` is a baseline or a reference.
    pub(super) fn new(
        options: &'a TraceOptions,
        choices: &[PolicyChoice],
        beside: Option<&PolicySpec>,
        host: &'a Host,
    ) -> Result<Self> {
        let named = choices.iter().flat_map(PolicyChoice::named).chain(beside);
        let (of_prompts, of_keys): (Vec<_>, Vec<_>) = named.partition(|it| it.prompt_model().is_some());
        let all = choices.iter().any(|it| matches!(it, PolicyChoice::All)).then(|| "all".into());
        let prompts = match (of_prompts.first(), of_keys.first().map(|it| it.short_name()).or(all)) {
            (Some(one), Some(other)) => {
                let cause = format!(
                    "{one} counts the tokens of prompts and {other} counts keys, so they cannot be in one answer"
                );
                return Err(Error::usage(cause, "run each alone"));
            }
            (Some(policy), None) => policy.prompt_model(),
            (None, Some(_)) => None,
            (None, None) => usual_prompt_model(),
        };
        let token_bytes = token_bytes(&of_prompts, &host.folder)?;
        Ok(Self { options, host, prompts, needs_prompts: !of_prompts.is_empty(), token_bytes })
    }

    pub(super) fn open(&self, source: Source) -> Result<Trace> {
        let own_reader = self.prompts.map(|model| (model.reader)(self.needs_prompts));
        let trace = source.open(&TraceOptions { own_reader, ..self.options.clone() }, self.host)?;
        Ok(trace.with_token_bytes(self.token_bytes))
    }
}
