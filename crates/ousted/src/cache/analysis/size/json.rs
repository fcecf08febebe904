//! The JSON of the capacities that reach hit ratios.

use super::{Size, Sizing};
use crate::cache::analysis::json::object;

object!(sizing: Sizing {
    trace,
    max_hit_ratio,
    results,
    unbounded,
    redis_conf: sizing.config().filter(|it| it.file == "redis.conf").map_or(Vec::new(), |it| it.lines),
    config: sizing.config().map_or(Vec::new(), |it| it.lines),
    optimum,
});

object!(size: Size {
    policy,
    target_hit_ratio: size.target,
    capacity: size.outcome.as_ref().map(|outcome| outcome.capacity),
    unit,
    capacity_bytes,
    misses: size.outcome.as_ref().map(|outcome| outcome.misses),
    exact: size.is_exact,
    ..size.ttl,
    hit_ratio_is_floor: size.outcome.as_ref().is_some_and(|outcome| outcome.is_floor),
    capacity_low,
    capacity_high,
    sample_too_small: size.outcome.as_ref().is_some_and(|outcome| outcome.is_sample_too_small),
});
