//! The notes that a run's results call for.

use crate::base::{Setting, counted, message};
use crate::cache::registry::SERVERS;
use crate::cache::replay::{MIN_SAMPLED_OBJECTS, Outcome};
use crate::cache::servers::model::ServerModel;
use crate::cache::trace::TraceSummary;
use crate::cache::types::{ByteSize, Unit};

pub(crate) fn note_caveats<'a>(trace: &mut TraceSummary, results: impl Iterator<Item = &'a Outcome> + Clone) {
    let others = results.clone().filter(|it| !it.policy.is_server());
    if let Some(largest) = results.clone().filter(|it| it.is_sample_too_small).max_by_key(|it| it.capacity) {
        trace.note(message!(
            format!(
                "? marks a rough estimate, at up to {}: the sample's cache holds under {MIN_SAMPLED_OBJECTS} objects, or some objects do not fit it. Give a larger ",
                trace.capacity_in_words(largest.capacity, largest.unit)
            ),
            Setting::Sample
        ));
    }
    // What an admission filter refuses is counted with these, and is no news.
    let too_heavy = others
        .clone()
        .filter(|it| it.not_stored > 0 && !it.policy.has_admission_filter() && !it.is_sample_too_small);
    if let Some(worst) = too_heavy.max_by_key(|it| it.not_stored) {
        let (requests, name, size) =
            (counted(worst.not_stored, "request"), worst.policy.short_name(), ByteSize(worst.capacity));
        trace
            .note(format!("some objects were too large to store: at most {requests}, with {name} at {size}"));
    }
    for server in SERVERS {
        let own: Vec<&Outcome> = results
            .clone()
            .filter(|it| it.policy.server().is_some_and(|it| it.name == server.name))
            .collect();
        server_caveats(server, &own, trace).into_iter().for_each(|note| trace.note(note));
    }
    if let Some(ServerModel { name, limit_name, .. }) = trace.logged_server()
        && others.clone().any(|it| it.unit == Unit::Bytes)
    {
        trace.note(format!("for policies other than {name}'s own, bytes are keys and values alone, and not {limit_name}, which also counts what the server keeps besides"));
    }
    if results.clone().any(|it| it.is_warm_estimate) && trace.sample.is_none() {
        trace.estimated.extend([
            "misses",
            "miss_ratio",
            "hit_ratio",
            "cold_misses",
            "expired_misses",
            "deleted_misses",
            "not_stored",
        ]);
    }
    if trace.is_warm() && others.clone().next().is_some() {
        trace.note("the server was warm, but policies other than its own start empty, so they hit less than they would on it");
    }
    if results.clone().any(|it| it.is_floor) {
        trace.note(
            "≥ marks a capacity that the log is too short to judge: its hit ratio is at least that, and a longer capture would tell more",
        );
    }
}

/// For an answer that has no result but a server with no limit, whose settings may be why.
pub(crate) fn note_caveats_of_unbounded(trace: &mut TraceSummary, unbounded: &[Outcome]) {
    let Some(server) = unbounded.first().and_then(|it| it.policy.server()) else { return };
    let runs: Vec<_> = unbounded.iter().filter_map(|it| it.as_run(trace)).collect();
    (server.caveats)(&runs).into_iter().for_each(|note| trace.note(note));
}

fn server_caveats(server: &ServerModel, results: &[&Outcome], trace: &TraceSummary) -> Vec<String> {
    let (name, runs) = (server.name, results.iter().filter_map(|it| it.as_run(trace)).collect::<Vec<_>>());
    let mut notes = Vec::new();
    if results.iter().any(|it| it.is_warm_estimate) {
        let cure = if trace.server.today.is_some() {
            ""
        } else {
            "; the server's settings at the top of the log would narrow them"
        };
        notes.push(format!("the server was warm, so the results of {name}'s policies are estimates, each with its interval{cure}"));
    } else if results.iter().any(|it| it.policy.is_approximate()) {
        notes.push(format!(
            "the results of {name}'s policies are estimates from a model of it, usually within a point"
        ));
    }
    if !runs.is_empty() {
        notes.extend((server.caveats)(&runs));
    }
    if let Some(tiny) = results.iter().find(|it| it.capacity <= it.policy.empty_size(trace)) {
        let empty = ByteSize(tiny.policy.empty_size(trace));
        notes
            .push(format!("an empty {name} already takes about {empty}, so a smaller capacity holds no key"));
    }
    notes
}
