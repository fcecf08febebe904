//! Redis: its MONITOR log, and its eviction policies over one model of the server.
//!
//! The rules were found by measuring Redis 7.0, 7.4 and 8 and Valkey 9, with jemalloc and at their default settings.

mod badness;
mod config;
mod database;
mod detail;
mod keyspace;
mod memory;
mod monitor;
mod policies;
mod pool;
mod server;
#[cfg(test)]
mod tests;

use self::memory::{PER_COMMAND_NAME, Version};
use super::model::ServerModel;
use crate::cache::catalog::options::Settings;
use crate::cache::types::{ByteUnits, ServerFacts};

const NAME: &str = "Redis";

pub(crate) static SERVER: ServerModel = ServerModel {
    name: NAME,
    policies: policies::POLICIES,
    baseline: "allkeys-random",
    format: Some(&monitor::FORMAT),
    needs_entries: true,
    survey: None,
    prompts: None,
    limit_name: "maxmemory",
    units: ByteUnits::Config,
    empty_size: |policy, settings, facts| {
        Setup::of(settings).empty_size(policy.abilities.may_refuse_writes, facts)
    },
    config_file: "redis.conf",
    config: config::lines,
    caveats: config::caveats,
};

/// What a log tells of its server.
struct Facts {
    version: Version,
    /// By its `INFO`, what it takes with no keys beyond what every server of its version does.
    overhead: Option<u64>,
    /// How many different commands were used, counting `INFO`.
    command_names: u64,
    /// The share of the commands that are for data which is not modelled.
    unmodelled_share: f64,
    /// The share of the keys' memory that those with no TTL took when the log began.
    lasting_share: f64,
}

/// A trace that tells nothing is taken to have `GET`, `SET`, `DEL` and `INFO`.
const UNTOLD: Facts = Facts {
    version: Version::Redis70,
    overhead: None,
    command_names: 4,
    unmodelled_share: 0.0,
    lasting_share: 0.0,
};

impl Facts {
    fn of(server: &ServerFacts) -> &Self {
        server.own().unwrap_or(&UNTOLD)
    }
}

/// The options that a log can stand in for.
#[derive(Clone, Copy)]
struct Setup {
    version: Option<Version>,
    base: Option<u64>,
}

impl Setup {
    fn of(settings: &Settings) -> Self {
        Self {
            version: Version::ALL.into_iter().find(|it| settings.is("server", it.name())),
            base: settings.size_if_given("base"),
        }
    }

    fn version(self, server: &ServerFacts) -> Version {
        self.version.unwrap_or(Facts::of(server).version)
    }

    /// A volatile policy can never evict the keys with no TTL that a warm server has, so they count here.
    fn empty_size(self, is_volatile: bool, server: &ServerFacts) -> u64 {
        let (facts, version) = (Facts::of(server), self.version(server));
        let overhead = facts.overhead.unwrap_or(version.per_client() * server.clients.max(1));
        let base = self.base.unwrap_or(version.empty() + overhead + PER_COMMAND_NAME * facts.command_names);
        let keys =
            server.today.as_ref().filter(|_| is_volatile).map_or(0, |today| today.used.saturating_sub(base));
        base + (facts.lasting_share * keys as f64) as u64
    }
}
