//! The list of servers, and which of them a policy or a log belongs to.

use std::sync::LazyLock;

use crate::base::{Error, Result, Setting, message};
use crate::cache::catalog::{PolicyGroup, PolicyInfo, PolicySpec};
use crate::cache::servers::model::ServerModel;
use crate::cache::trace::{Trace, TraceSummary};
use crate::cache::types::{Model, ReplayOptions};

pub(crate) static SERVERS: &[&ServerModel] = &[
    &crate::cache::servers::redis::SERVER,
    &crate::cache::servers::nginx::SERVER,
    &crate::cache::servers::memcached::SERVER,
    &crate::cache::servers::prefix::SERVER,
];

/// The policies that are models of whole servers, under those servers' own names.
pub fn server_policies() -> impl Iterator<Item = &'static PolicyInfo> + Clone {
    SERVERS.iter().flat_map(|server| server.policies)
}

impl PolicySpec {
    /// The server that it is a model of.
    pub(crate) fn server(&self) -> Option<&'static ServerModel> {
        let group = self.info()?.group();
        SERVERS.iter().copied().find(|server| group == PolicyGroup::Server(server.name))
    }

    /// The part of a capacity that holds no objects, on this trace.
    pub(crate) fn empty_size(&self, trace: &TraceSummary) -> u64 {
        let size = |(server, (info, settings)): (&ServerModel, _)| {
            (server.empty_size)(info, settings, &trace.server)
        };
        self.server().zip(self.built_in()).map_or(0, size)
    }

    /// Its server with no limit, and with its options.
    pub(crate) fn as_unbounded_server(&self) -> Option<Self> {
        static UNBOUNDED: LazyLock<Vec<PolicyInfo>> = LazyLock::new(|| {
            SERVERS.iter().map(|it| PolicyInfo { name: "unbounded", ..it.policies[0] }).collect()
        });
        let (info, settings) = self.built_in()?;
        Some(Self::of(UNBOUNDED.iter().find(|it| it.group() == info.group())?, settings.clone()))
    }
}

impl Trace {
    /// Has it read with all that these policies need to know of it.
    pub(crate) fn for_policies(self, policies: &[PolicySpec]) -> Self {
        self.with_survey(policies.iter().find_map(|policy| policy.server()?.survey))
            .for_sets(policies.iter().any(|policy| policy.ways().is_some()))
    }

    /// These options, such that nothing suggests a sample where a server is modelled. Most models refuse one, and
    /// Redis's reader follows every key even so.
    pub(crate) fn suited(&self, options: &ReplayOptions) -> ReplayOptions {
        let is_of_server = self.survey.is_some() || self.start().logged_server().is_some();
        ReplayOptions { needs_every_key: options.needs_every_key || is_of_server, ..options.clone() }
    }
}

impl TraceSummary {
    /// The policy that the server had, if its log tells.
    pub(crate) fn own_policy(&self) -> Option<PolicySpec> {
        self.server.today.as_ref()?.policy.parse().ok()
    }

    /// The server whose own log this is.
    pub(crate) fn logged_server(&self) -> Option<&'static ServerModel> {
        SERVERS.iter().copied().find(|server| match server.prompts {
            Some(_) => self.model == Model::Prefix,
            None => server.format.is_some_and(|format| format.name == self.format),
        })
    }
}

impl ServerModel {
    pub(crate) fn usual(&self) -> PolicySpec {
        self.policies[0].name.parse().expect("it is built in")
    }

    /// Refuses a trace that its policy of this name cannot run on.
    pub(crate) fn check_suits(&self, name: &str, trace: &TraceSummary) -> Result<()> {
        match (&self.prompts, trace.model) {
            (None, _) => {}
            (Some(_), Model::Prefix) => return Ok(()),
            (Some(_), _) => {
                let cause = format!("{name} needs prompts, and this trace is read as keys");
                let cure = "give JSON Lines with hash_ids and input_length to simulate, curve, size, compare or report; or choose a policy such as lru";
                return Err(Error::usage(cause, cure).in_file(&trace.path));
            }
        }
        if self.needs_entries && !trace.has_entries {
            let cause =
                format!("{name} needs the size of each key apart from its value's, and this trace has none");
            let own = self.format.map_or(String::new(), |format| format!("{}, ", format.name));
            let cure = message!(
                format!("use a {own}twitter or meta-kv log, name a table's two columns with "),
                Setting::SizeColumn.to("KEY_BYTES+VALUE_BYTES"),
                ", or choose a policy such as lru"
            );
            return Err(Error::usage(cause, cure).in_file(&trace.path));
        }
        if self.survey.is_some()
            && (trace.footprint.is_none() || trace.page_size.is_some() || trace.has_entries)
        {
            let cause = format!("{name} needs a web log that has the size of each response");
            return Err(Error::usage(cause, "use one, or choose a policy such as lru").in_file(&trace.path));
        }
        if trace.model != Model::Kv {
            let cause = format!("{name} has no meaning under the page model");
            return Err(Error::usage(cause, message!("give ", Setting::Model.to("kv"))));
        }
        if trace.kv.expiry.is_some() {
            let cause = format!("{name} frees expired keys in {}'s own way", self.name);
            return Err(Error::usage(cause, message!("leave out ", Setting::Expiry)));
        }
        Ok(())
    }
}
