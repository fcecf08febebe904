//! A sizing for Redis, as lines of redis.conf.

use super::advice::with_ttl;
use super::sizing::{Size, Sizing};
use crate::cache::replay::Outcome;
use crate::words::percent;

/// Capacities this close are level, as two runs of one server differ by more. The policy asked for first is taken.
const LEVEL: f64 = 1.02;
/// A unit is used once `maxmemory` is this many of it, so that rounding up adds at most 2%.
const MIN_UNITS: u64 = 50;

impl Sizing {
    /// For each target and TTL that one of Redis's policies reaches, lines to paste into redis.conf: the policy that
    /// needs the least memory, and that memory. Empty if no policy is Redis's.
    pub fn redis_conf(&self) -> Vec<String> {
        let found = || {
            self.results.iter().filter(|size| size.policy.is_redis()).filter(|size| size.outcome.is_some())
        };
        let is_same_question = |one: &Size, other: &Size| one.target == other.target && one.ttl == other.ttl;
        let (mut lines, mut answered) = (Vec::new(), Vec::<&Size>::new());
        for question in found() {
            if answered.iter().any(|other| is_same_question(question, other)) {
                continue;
            }
            answered.push(question);
            let rivals = found()
                .filter(|size| is_same_question(size, question))
                .filter_map(|size| size.outcome.as_ref());
            if let Some(best) = cheapest(rivals.collect()) {
                lines.extend((!lines.is_empty()).then(String::new));
                lines.extend(self.comments(question, best));
                lines.push(format!("maxmemory {}", in_redis_units(best.capacity)));
                lines.extend(best.policy.redis_conf());
            }
        }
        lines
    }

    fn comments(&self, question: &Size, best: &Outcome) -> impl Iterator<Item = String> {
        let recorded = self
            .trace
            .recorded_hit_ratio
            .map(|ratio| format!("; the recorded server had {}", percent(ratio)));
        let unmodelled = self.trace.server.map_or(0.0, |server| server.unmodelled_share);
        let has_smaller_rival = self.results.iter().any(|size| {
            let is_smaller =
                |it: &Outcome| it.policy.is_redis() && it.not_stored == 0 && it.capacity < best.capacity;
            (size.target, size.ttl) == (question.target, question.ttl)
                && size.outcome.as_ref().is_some_and(is_smaller)
        });
        let comments = [
            Some(format!(
                "For {} hits{}, by a model of Redis{}.",
                question.target,
                with_ttl(best),
                recorded.unwrap_or_default()
            )),
            has_smaller_rival.then(|| {
                "Another policy needs up to 2% less, which two runs of a server also differ by.".into()
            }),
            best.is_floor.then(|| {
                "The log fills this late or never, so less may do. A longer capture would tell.".into()
            }),
            (best.not_stored > 0).then(|| {
                "WARNING: at this size Redis refuses some writes, as it has no key to evict.".into()
            }),
            (unmodelled > 0.0).then(|| {
                format!(
                    "WARNING: add room for hashes, lists and the like, which are {} of the commands.",
                    percent(unmodelled)
                )
            }),
        ];
        comments.into_iter().flatten().map(|comment| format!("# {comment}"))
    }
}

/// A policy that makes the server refuse writes is the last resort.
fn cheapest(mut rivals: Vec<&Outcome>) -> Option<&Outcome> {
    if rivals.iter().any(|it| it.not_stored == 0) {
        rivals.retain(|it| it.not_stored == 0);
    }
    let least = rivals.iter().map(|it| it.capacity).min()?;
    rivals.into_iter().find(|it| it.capacity as f64 <= least as f64 * LEVEL)
}

/// Rounded up. In redis.conf, `kb`, `mb` and `gb` are powers of 1024.
fn in_redis_units(bytes: u64) -> String {
    let units = [(1 << 30, "gb"), (1 << 20, "mb"), (1 << 10, "kb")];
    let (size, name) = units.into_iter().find(|&(size, _)| bytes >= MIN_UNITS * size).unwrap_or((1, ""));
    format!("{}{name}", bytes.div_ceil(size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_is_rounded_up_in_powers_of_1024() {
        let sizes = [900, 3_000_000, 50 << 20, (50 << 20) + 1, 3 << 30, 64 << 30];
        assert_eq!(sizes.map(in_redis_units), ["900", "2930kb", "50mb", "51mb", "3072mb", "64gb"]);
    }
}
