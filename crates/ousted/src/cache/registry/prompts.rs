//! How the policies of a prefix cache meet a trace of prompts, and one another.

use std::path::Path;

use super::servers::SERVERS;
use crate::base::{Error, Result, counted, grouped};
use crate::cache::catalog::PolicySpec;
use crate::cache::servers::model::PromptModel;
use crate::cache::trace::TraceSummary;

/// What a trace of prompts gets when no policy is chosen.
pub(crate) fn usual_prompt_model() -> Option<&'static PromptModel> {
    SERVERS.iter().find_map(|server| server.prompts.as_ref())
}

/// The bytes of a token, if any of the policies tell. They hold for all, so that a capacity is one size for all.
pub(crate) fn token_bytes(policies: &[&PolicySpec], folder: &Path) -> Result<Option<u64>> {
    let mut found: Option<(u64, &PolicySpec)> = None;
    for &policy in policies {
        let Some((model, (_, settings))) = policy.prompt_model().zip(policy.built_in()) else { continue };
        let Some(bytes) = (model.token_bytes)(settings, folder)? else { continue };
        let (first_bytes, first) = *found.get_or_insert((bytes, policy));
        if first_bytes != bytes {
            let cause = format!(
                "a token takes {} with {first} and {} with {policy}, but one run is of one model",
                counted(first_bytes, "byte"),
                grouped(bytes)
            );
            return Err(Error::usage(cause, "run each alone"));
        }
    }
    Ok(found.map(|(bytes, _)| bytes))
}

/// Of a prefix cache's policies, the one whose block is smallest, and can therefore hit most.
pub(crate) fn finest<'a>(policies: &'a [PolicySpec], trace: &TraceSummary) -> Option<&'a PolicySpec> {
    let of_prompts = policies.iter().filter(|policy| policy.prompt_model().is_some());
    of_prompts.min_by_key(|policy| policy.block().or(trace.block_tokens).unwrap_or(u64::MAX))
}

impl PolicySpec {
    pub(crate) fn prompt_model(&self) -> Option<&'static PromptModel> {
        self.server()?.prompts.as_ref()
    }

    /// Whether it follows a real server only closely, so that its results are estimates.
    pub(crate) fn is_approximate(&self) -> bool {
        self.is_server() && self.prompt_model().is_none()
    }

    fn block(&self) -> Option<u64> {
        (self.prompt_model()?.block)(self.built_in()?.1)
    }

    /// The first policy of its prefix cache that is wanted, with this one's options.
    pub(crate) fn sibling(&self, is_wanted: impl Fn(&Self) -> bool) -> Option<Self> {
        let (server, (_, settings)) = (self.server().filter(|it| it.prompts.is_some())?, self.built_in()?);
        server.policies.iter().map(|info| Self::of(info, settings.clone())).find(is_wanted)
    }

    /// It can fail only once the trace has been read.
    pub(crate) fn check_block(&self, trace: &TraceSummary) -> Result<()> {
        match self.block().zip(trace.block_tokens) {
            Some((own, of_trace)) if !own.max(of_trace).is_multiple_of(own.min(of_trace)) => {
                let cause = format!(
                    "{self} has a block of {own} tokens and the trace one of {of_trace}, but one must divide the other"
                );
                let cure = format!("give a power of two, or a multiple of {of_trace}");
                Err(Error::usage(cause, cure).in_file(&trace.path))
            }
            _ => Ok(()),
        }
    }
}
