//! A server's entry in the registry.

use std::path::Path;
use std::sync::Arc;

use crate::base::Result;
use crate::cache::catalog::PolicyInfo;
use crate::cache::catalog::options::Settings;
use crate::cache::engine::KvCounts;
use crate::cache::trace::format::OwnReader;
use crate::cache::trace::{StartSurvey, TraceFormat};
use crate::cache::types::{ByteUnits, ServerFacts, Ttl};

/// Each of its policies is an engine for the whole server. They run only once the whole log has been read: under the
/// kv model at a capacity in bytes, or under the prefix model at one in tokens.
pub(crate) struct ServerModel {
    pub(crate) name: &'static str,
    /// The usual one comes first, and with no limit is the reference for the others. All have the same options.
    pub(crate) policies: &'static [PolicyInfo],
    /// The policy that a comparison measures the others from.
    pub(crate) baseline: &'static str,
    /// Its own log, on which its policies are the default.
    pub(crate) format: Option<&'static TraceFormat>,
    /// Whether it needs the size of each key apart from its value's.
    pub(crate) needs_entries: bool,
    /// For a model that must know the whole log before it starts. `all` leaves it out.
    pub(crate) survey: Option<StartSurvey>,
    pub(crate) prompts: Option<PromptModel>,
    /// The setting that a capacity stands for, and how its units are read.
    pub(crate) limit_name: &'static str,
    pub(crate) units: ByteUnits,
    /// The part of a capacity that holds no objects.
    pub(crate) empty_size: fn(&PolicyInfo, &Settings, &ServerFacts) -> u64,
    pub(crate) config_file: &'static str,
    /// The lines that set a real server up as this one was.
    pub(crate) config: fn(&Run<'_>) -> Vec<String>,
    /// The notes that its results in one answer call for.
    pub(crate) caveats: fn(&[Run<'_>]) -> Vec<String>,
}

/// What a server has besides if it caches the starts of prompts. Its policies are the default on a trace of those.
pub(crate) struct PromptModel {
    /// Makes the reader of one trace. It is told whether the user chose one of these policies.
    pub(crate) reader: fn(bool) -> Arc<dyn OwnReader>,
    /// What a token takes, if a policy's options tell. It is given the folder from which a relative path starts.
    pub(crate) token_bytes: fn(&Settings, &Path) -> Result<Option<u64>>,
    /// The tokens in a policy's block, unless that is the trace's.
    pub(crate) block: fn(&Settings) -> Option<u64>,
}

/// One simulation of a server.
pub(crate) struct Run<'a> {
    pub(crate) policy: &'static PolicyInfo,
    pub(crate) settings: &'a Settings,
    pub(crate) capacity: u64,
    pub(crate) ttl: Option<Ttl>,
    pub(crate) not_stored: u64,

    pub(crate) counts: KvCounts,
    pub(crate) facts: &'a ServerFacts,
}
