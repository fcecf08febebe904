//! memcached: its `watch` log, and a model of its size classes, its segmented LRU and its page mover.
//!
//! The rules were found by measuring memcached 1.6.18 at its default settings.

mod classes;
mod deletes;
mod mover;
mod past;
mod server;
mod slabs;
#[cfg(test)]
mod tests;
mod watch;

use std::sync::Arc;

use classes::{PAGE, Sizing};
use past::Counters;
use server::Server;

use super::model::{Run, ServerModel};
use crate::base::counted;
use crate::cache::catalog::info::{Abilities, AnyPolicy, Build, Memory, PolicyInfo};
use crate::cache::engine::{Engine, KvRules};
use crate::cache::types::{ByteSize, ByteUnits, Owned, Requests};

const NAME: &str = "memcached";
/// The server refuses to start with less.
const MIN_PAGES: u64 = 2;

pub(crate) static SERVER: ServerModel = ServerModel {
    name: NAME,
    policies: &[PolicyInfo {
        name: NAME,
        aliases: &[],
        about: "the cold tail of the new item's size class",
        options: &[],
        legend: "its size class, then h, w or c for its queue; * if it is active",
        // A page is 1 MiB, however small the sample.
        abilities: Abilities {
            is_usual: true,
            scales_down: |_| false,
            settable,
            ..Abilities::of_server(NAME)
        },
        memory: |_| Memory { per_key: 56, per_frame: 0 },
        in_objects: BUILD,
        in_bytes: Some(BUILD),
    }],
    baseline: "lru",
    format: Some(&watch::FORMAT),
    needs_entries: true,
    survey: None,
    prompts: None,
    limit_name: "-m",
    units: ByteUnits::Memory,
    empty_size: |_, _, _| 0,
    config_file: "memcached.conf",
    config,
    caveats,
};

const BUILD: Build = |limit, _| Box::new(Server::new(settable(limit), KvRules::default()));

impl AnyPolicy for Server {
    fn into_engine(self: Box<Self>) -> Box<dyn Engine> {
        self
    }
}

/// What a log tells of its server.
#[derive(Clone, Default)]
struct Facts {
    sizing: Sizing,
    /// The settings that it has changed, and that the model takes for granted.
    unusual: Vec<&'static str>,
    /// Whether deletes were watched. Otherwise each looks like a read.
    shows_deletes: bool,
    counters: Counters,
    /// Requests that were made up, to come before the log's.
    past: Option<Arc<Requests<Owned>>>,
}

/// `-m` is a whole number of pages.
fn settable(capacity: u64) -> u64 {
    (capacity / PAGE).max(MIN_PAGES) * PAGE
}

fn config(run: &Run<'_>) -> Vec<String> {
    let pages = settable(run.capacity) / PAGE;
    let overshoot = (run.counts.max_used / PAGE > pages).then(|| {
        format!("# It will take {}, as each size class gets a page.", ByteSize(run.counts.max_used))
    });
    overshoot.into_iter().chain([format!("-m {pages}")]).collect()
}

fn caveats(runs: &[Run<'_>]) -> Vec<String> {
    let unusual = runs.iter().find_map(|run| run.facts.own::<Facts>()).filter(|it| !it.unusual.is_empty());
    let unusual = unusual.map(|facts| {
        format!(
            "the model has memcached's default {}, which this server has changed",
            facts.unusual.join(", ")
        )
    });
    // A tenth more is no surprise.
    let overshoot =
        runs.iter().filter(|run| run.counts.max_used / 11 * 10 > run.capacity).max_by_key(|run| run.capacity);
    let overshoot = overshoot.map(|run| {
        let (used, limit) = (ByteSize(run.counts.max_used), ByteSize(run.capacity));
        format!("memcached takes {used} when given {limit}, as each size class gets a page of 1 MiB whatever -m says")
    });
    let too_large = runs.iter().map(|run| run.not_stored).max().filter(|&count| count > 0);
    let too_large =
        too_large.map(|count| format!("{} had an item too large for memcached", counted(count, "request")));
    [unusual, overshoot, too_large].into_iter().flatten().collect()
}
