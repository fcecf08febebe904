//! nginx's `proxy_cache`, replayed from any web log. The rules were found by measuring nginx 1.22.1.

mod cache;
mod config;
mod site;
#[cfg(test)]
mod tests;

use super::model::ServerModel;
use crate::cache::catalog::info::{Abilities, AnyPolicy, Memory, PolicyInfo};
use crate::cache::catalog::options::{PolicyOption, Settings};
use crate::cache::types::ByteUnits;

const NAME: &str = "nginx";

pub(crate) static SERVER: ServerModel = ServerModel {
    name: NAME,
    policies: &[INFO],
    baseline: NAME,
    format: None,
    needs_entries: false,
    survey: Some(|| Box::<site::Surveyor>::default()),
    prompts: None,
    limit_name: "max_size",
    units: ByteUnits::Page,
    empty_size: |_, _, _| 0,
    config_file: "nginx.conf",
    config: config::lines,
    caveats: config::caveats,
};

const INFO: PolicyInfo = PolicyInfo {
    name: NAME,
    aliases: &[],
    about: "the least recently used, whenever its cache manager wakes",
    options: &[
        PolicyOption::whole_seconds(
            "inactive",
            "10m",
            "a key that is not requested for this long is removed",
        ),
        PolicyOption::number_within("min-uses", "1", 1..=1000, "the request on which a response is stored"),
        PolicyOption::config_size_or_auto(
            "keys-zone",
            config::MIN_ZONE,
            "the memory for keys; auto is large enough",
        ),
    ],
    legend: "the seconds for which it is still valid",
    // The manager's pace does not scale down with a sample.
    abilities: Abilities { scales_down: |_| false, ..Abilities::of_server(NAME) },
    memory: |_| Memory { per_key: 20, per_frame: 0 },
    in_objects: build,
    in_bytes: Some(build),
};

fn build(max_size: u64, settings: &Settings) -> Box<dyn AnyPolicy> {
    Box::new(cache::Cache::new(config::Config::of(max_size, settings)))
}
