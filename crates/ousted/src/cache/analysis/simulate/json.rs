//! The JSON of a simulation and its results.

use super::Simulation;
use crate::cache::analysis::json::object;
use crate::cache::replay::Outcome;
use crate::cache::types::Latency;

object!(run: Simulation {
    trace,
    results,
    anomalies: run.anomalies().map(|(smaller, larger)| Anomaly { smaller, larger }).collect::<Vec<_>>(),
    unbounded,
});

object!(outcome: Outcome {
    policy,
    capacity,
    unit,
    requests,
    misses,
    miss_ratio: outcome.miss_ratio(),
    cold_misses,
    write_backs,
    bytes_requested,
    bytes_missed,
    byte_miss_ratio: outcome.byte_miss_ratio(),
    not_stored,
    hit_ratio: outcome.hit_ratio(),
    asked: outcome.asked.as_deref(),
    expired_misses,
    deleted_misses,
    ..outcome.ttl,
    misses_per_second,
    peak_misses_per_second,
    hit_ratio_is_floor: outcome.is_floor,
    miss_ratio_low: outcome.miss_ratio_interval.map(|it| it.low),
    miss_ratio_high: outcome.miss_ratio_interval.map(|it| it.high),
    byte_miss_ratio_low: outcome.byte_miss_ratio_interval.map(|it| it.low),
    byte_miss_ratio_high: outcome.byte_miss_ratio_interval.map(|it| it.high),
    sample_too_small: outcome.is_sample_too_small,
    mean_access_seconds: outcome.mean_access_time().map(Latency::seconds),
    tokens_requested,
    tokens_hit: outcome.tokens_hit(),
    refused: outcome.refused(),
    evictions: outcome.evictions(),
    conflict_misses,
    capacity_misses,
    mean_resident,
});

struct Anomaly<'a> {
    smaller: &'a Outcome,
    larger: &'a Outcome,
}

object!(pair: Anomaly<'_> {
    policy: pair.smaller.policy,
    smaller: pair.smaller.capacity,
    larger: pair.larger.capacity,
    ..pair.smaller.ttl,
});
