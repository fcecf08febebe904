//! The JSON of each result. These names are a public contract. A field is only ever added at the end, as CSV
//! has the same fields in columns.

use serde::{Serialize, Serializer};

use super::compare::{Comparison, Reduction};
use super::conventions::Convention;
use super::explain::Explanation;
use super::inspect::{HotKey, Inspection, SizeClass};
use super::simulate::Simulation;
use super::sizing::{Size, Sizing};
use super::spread::Spread;
use super::step::{Eviction, Operation, Step};
use crate::cache::catalog::{PolicySpec, base_memory};
use crate::cache::engine::MissCause;
use crate::cache::model::{Model, SECOND, Share, Ttl, Unit};
use crate::cache::replay::Outcome;
use crate::cache::trace::TraceSummary;

/// Serializes each type as it displays.
macro_rules! as_text {
    ($($type:ty),+) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )+};
}

as_text!(MissCause, Model, Operation, PolicySpec, Unit);

impl Serialize for Share {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.ratio())
    }
}

/// Serializes each type as the struct that is made from a reference to it. Many fields are worked out, so the
/// derive is on that struct.
macro_rules! as_fields {
    ($($type:ty => $fields:ident),+ $(,)?) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $fields::of(self).serialize(serializer)
            }
        }
    )+};
}

as_fields! {
    Outcome => OutcomeFields,
    Simulation => SimulationFields,
    Comparison => ComparisonFields,
    Reduction => ReductionFields,
    Spread => SpreadFields,
    Sizing => SizingFields,
    Size => SizeFields,
    Step => StepFields,
    Explanation => ExplanationFields,
    Inspection => InspectionFields,
}

#[derive(Serialize)]
struct TtlFields {
    ttl_seconds: Option<f64>,
    ttl_factor: Option<f64>,
}

impl TtlFields {
    fn of(ttl: Option<Ttl>) -> Self {
        match ttl {
            None => Self { ttl_seconds: None, ttl_factor: None },
            Some(Ttl::Fixed(span)) => {
                Self { ttl_seconds: Some(span.0 as f64 / SECOND as f64), ttl_factor: None }
            }
            Some(Ttl::Factor(factor)) => Self { ttl_seconds: None, ttl_factor: Some(factor) },
        }
    }
}

#[derive(Serialize)]
struct OutcomeFields<'a> {
    policy: &'a PolicySpec,
    capacity: u64,
    unit: Unit,
    requests: u64,
    misses: u64,
    miss_ratio: f64,
    cold_misses: u64,
    write_backs: u64,
    bytes_requested: Option<u64>,
    bytes_missed: Option<u64>,
    byte_miss_ratio: Option<f64>,
    not_stored: u64,
    hit_ratio: f64,
    asked: Option<&'a str>,
    expired_misses: u64,
    deleted_misses: u64,
    #[serde(flatten)]
    ttl: TtlFields,
    misses_per_second: Option<f64>,
    peak_misses_per_second: Option<u64>,
    hit_ratio_is_floor: bool,
    miss_ratio_low: Option<f64>,
    miss_ratio_high: Option<f64>,
    byte_miss_ratio_low: Option<f64>,
    byte_miss_ratio_high: Option<f64>,
    sample_too_small: bool,
}

impl<'a> OutcomeFields<'a> {
    fn of(outcome: &'a Outcome) -> Self {
        Self {
            policy: &outcome.policy,
            capacity: outcome.capacity,
            unit: outcome.unit,
            requests: outcome.requests,
            misses: outcome.misses,
            miss_ratio: outcome.miss_ratio(),
            cold_misses: outcome.cold_misses,
            write_backs: outcome.write_backs,
            bytes_requested: outcome.bytes_requested,
            bytes_missed: outcome.bytes_missed,
            byte_miss_ratio: outcome.byte_miss_ratio(),
            not_stored: outcome.not_stored,
            hit_ratio: outcome.hit_ratio(),
            asked: outcome.asked.as_deref(),
            expired_misses: outcome.expired_misses,
            deleted_misses: outcome.deleted_misses,
            ttl: TtlFields::of(outcome.ttl),
            misses_per_second: outcome.misses_per_second,
            peak_misses_per_second: outcome.peak_misses_per_second,
            hit_ratio_is_floor: outcome.is_floor,
            miss_ratio_low: outcome.miss_ratio_interval.map(|it| it.low),
            miss_ratio_high: outcome.miss_ratio_interval.map(|it| it.high),
            byte_miss_ratio_low: outcome.byte_miss_ratio_interval.map(|it| it.low),
            byte_miss_ratio_high: outcome.byte_miss_ratio_interval.map(|it| it.high),
            sample_too_small: outcome.is_sample_too_small,
        }
    }
}

#[derive(Serialize)]
struct SimulationFields<'a> {
    trace: &'a TraceSummary,
    results: &'a [Outcome],
    anomalies: Vec<Anomaly<'a>>,
    unbounded: &'a [Outcome],
}

#[derive(Serialize)]
struct Anomaly<'a> {
    policy: &'a PolicySpec,
    smaller: u64,
    larger: u64,
    #[serde(flatten)]
    ttl: TtlFields,
}

impl<'a> SimulationFields<'a> {
    fn of(run: &'a Simulation) -> Self {
        let anomalies = run.anomalies().map(|(smaller, larger)| Anomaly {
            policy: &smaller.policy,
            smaller: smaller.capacity,
            larger: larger.capacity,
            ttl: TtlFields::of(smaller.ttl),
        });
        Self {
            trace: &run.trace,
            results: &run.results,
            anomalies: anomalies.collect(),
            unbounded: &run.unbounded,
        }
    }
}

#[derive(Serialize)]
struct ComparisonFields<'a> {
    baseline: &'a PolicySpec,
    traces: &'a [TraceSummary],
    results: &'a [Reduction],
    summary: &'a [Spread],
    failures: Vec<String>,
}

impl<'a> ComparisonFields<'a> {
    fn of(found: &'a Comparison) -> Self {
        let Comparison { baseline, traces, results, summary, failures } = found;
        Self {
            baseline,
            traces,
            results,
            summary,
            failures: failures.iter().map(|it| it.problem()).collect(),
        }
    }
}

#[derive(Serialize)]
struct ReductionFields<'a> {
    trace: &'a str,
    reduction: f64,
    baseline_misses: u64,
    #[serde(flatten)]
    outcome: &'a Outcome,
}

impl<'a> ReductionFields<'a> {
    fn of(it: &'a Reduction) -> Self {
        Self {
            trace: &it.trace,
            reduction: it.reduction(),
            baseline_misses: it.baseline_misses,
            outcome: &it.outcome,
        }
    }
}

#[derive(Serialize)]
struct SpreadFields<'a> {
    policy: &'a PolicySpec,
    asked: &'a str,
    traces: usize,
    mean: f64,
    p10: f64,
    p25: f64,
    median: f64,
    p75: f64,
    p90: f64,
    wins: usize,
    #[serde(flatten)]
    ttl: TtlFields,
}

impl<'a> SpreadFields<'a> {
    fn of(spread: &'a Spread) -> Self {
        let &Spread { ref policy, ref asked, ttl, traces, mean, p10, p25, median, p75, p90, wins } = spread;
        Self { policy, asked, traces, mean, p10, p25, median, p75, p90, wins, ttl: TtlFields::of(ttl) }
    }
}

#[derive(Serialize)]
struct SizingFields<'a> {
    trace: &'a TraceSummary,
    max_hit_ratio: f64,
    results: &'a [Size],
    unbounded: &'a [Outcome],
    redis_conf: Vec<String>,
}

impl<'a> SizingFields<'a> {
    fn of(sizing: &'a Sizing) -> Self {
        let Sizing { trace, max_hit_ratio, results, unbounded, .. } = sizing;
        Self { trace, max_hit_ratio: *max_hit_ratio, results, unbounded, redis_conf: sizing.redis_conf() }
    }
}

#[derive(Serialize)]
struct SizeFields<'a> {
    policy: &'a PolicySpec,
    target_hit_ratio: f64,
    capacity: Option<u64>,
    unit: Unit,
    capacity_bytes: Option<u64>,
    misses: Option<u64>,
    exact: bool,
    #[serde(flatten)]
    ttl: TtlFields,
    hit_ratio_is_floor: bool,
    capacity_low: Option<u64>,
    capacity_high: Option<u64>,
    sample_too_small: bool,
}

impl<'a> SizeFields<'a> {
    fn of(size: &'a Size) -> Self {
        Self {
            policy: &size.policy,
            target_hit_ratio: size.target.ratio(),
            capacity: size.outcome.as_ref().map(|outcome| outcome.capacity),
            unit: size.unit,
            capacity_bytes: size.capacity_bytes,
            misses: size.outcome.as_ref().map(|outcome| outcome.misses),
            exact: size.is_exact,
            ttl: TtlFields::of(size.ttl),
            hit_ratio_is_floor: size.outcome.as_ref().is_some_and(|outcome| outcome.is_floor),
            capacity_low: size.capacity_low,
            capacity_high: size.capacity_high,
            sample_too_small: size.outcome.as_ref().is_some_and(|outcome| outcome.is_sample_too_small),
        }
    }
}

#[derive(Serialize)]
struct StepFields<'a> {
    step: u64,
    key: &'a str,
    write: bool,
    hit: bool,
    evicted: Vec<&'a str>,
    frames: Vec<Option<&'a str>>,
    states: Vec<Option<&'a str>>,
    hand: Option<usize>,
    reasons: Vec<String>,
    op: Operation,
    seconds: Option<f64>,
    miss_cause: Option<MissCause>,
    removed: Vec<&'a str>,
}

impl<'a> StepFields<'a> {
    fn of(step: &'a Step) -> Self {
        let keys = |gone: &'a [Eviction]| gone.iter().map(|it| &*it.key).collect();
        Self {
            step: step.step,
            key: &step.key,
            write: step.is_write,
            hit: step.is_hit,
            evicted: keys(&step.evictions),
            frames: step.frames.iter().map(|page| Some(&*page.as_ref()?.key)).collect(),
            states: step.frames.iter().map(|page| Some(&*page.as_ref()?.state)).collect(),
            hand: step.hand,
            reasons: step.reasons().collect(),
            op: step.operation,
            seconds: step.seconds,
            miss_cause: step.miss_cause,
            removed: keys(&step.removals),
        }
    }
}

#[derive(Serialize)]
struct ExplanationFields<'a> {
    trace: &'a TraceSummary,
    #[serde(flatten)]
    outcome: &'a Outcome,
    /// Those that give the answer, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    conventions: Option<Vec<&'a Convention>>,
    legend: &'a str,
    steps: &'a [Step],
}

impl<'a> ExplanationFields<'a> {
    fn of(shown: &'a Explanation) -> Self {
        let giving = |faults| shown.conventions.iter().filter(|it| it.faults == faults).collect();
        Self {
            trace: &shown.trace,
            outcome: &shown.outcome,
            conventions: shown.answer.map(giving),
            legend: &shown.legend,
            steps: &shown.steps,
        }
    }
}

#[derive(Serialize)]
struct InspectionFields<'a> {
    trace: &'a TraceSummary,
    keys_seen_once: u64,
    seen_once_ratio: f64,
    max_hit_ratio: f64,
    write_ratio: f64,
    sizes: &'a [SizeClass],
    hottest_keys: &'a [HotKey],
    unbounded: &'a [Outcome],
    redis: Option<RedisFields>,
}

/// The server that a log was taken from, as the model sees it.
#[derive(Serialize)]
struct RedisFields {
    clients: u64,
    base_memory: u64,
    /// The most that it would hold with no limit.
    used_memory: Option<u64>,
}

impl<'a> InspectionFields<'a> {
    fn of(found: &'a Inspection) -> Self {
        let trace = &found.trace;
        Self {
            trace,
            keys_seen_once: found.keys_seen_once,
            seen_once_ratio: found.keys_seen_once as f64 / trace.distinct_keys as f64,
            max_hit_ratio: found.max_hit_ratio(),
            write_ratio: trace.writes as f64 / trace.requests as f64,
            sizes: &found.sizes,
            hottest_keys: &found.hottest_keys,
            unbounded: &found.unbounded,
            redis: trace.server.map(|server| RedisFields {
                clients: server.clients,
                base_memory: base_memory(server),
                used_memory: found.unbounded.first().filter(|it| it.policy.is_redis()).map(|it| it.capacity),
            }),
        }
    }
}
