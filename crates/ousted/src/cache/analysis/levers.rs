//! For a running cache: why reads miss, and what more memory and another TTL would each buy.

use super::advice::{NEGLIGIBLE, longer_ttl, with_ttl};
use super::findings::Findings;
use super::simulate::Simulation;
use super::verdict::{listed, points};
use crate::cache::replay::{Job, Outcome, Recording, Series};
use crate::cache::trace::TraceSummary;
use crate::error::Result;
use crate::words::percent;

/// A change to a running cache, and what would come of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lever {
    /// The change, in a few words.
    pub change: String,
    /// The cache after it. With unlimited memory, the capacity is the most that it held.
    pub outcome: Outcome,
}

/// The cache under another TTL.
struct OtherTtl {
    at_same_size: Outcome,
    unbounded: Outcome,
}

impl Recording {
    /// Fills in the levers, and leads the findings with them.
    pub(super) fn weigh_levers(&mut self, curves: &Simulation, findings: &mut Findings) -> Result<()> {
        let (now, trace) = (findings.middle.clone(), &curves.trace);
        let Some(unbounded) = curves.unbounded.first() else { return Ok(()) };
        let larger = Some(findings.enough.clone()).filter(|it| it.capacity > now.capacity);
        let other_ttls = self.under_other_ttls(curves, &now)?;

        let mut add = |change: String, outcome: &Outcome| {
            findings.levers.push(Lever { change, outcome: outcome.clone() })
        };
        if let Some(larger) = larger.as_ref().filter(|it| it.capacity != unbounded.capacity) {
            add("more memory".into(), larger);
        }
        add("unlimited memory".into(), unbounded);
        for other in &other_ttls {
            add(format!("the same memory{}", with_ttl(&other.at_same_size)), &other.at_same_size);
            add(format!("unlimited memory{}", with_ttl(&other.unbounded)), &other.unbounded);
        }

        let best_ttl = other_ttls.iter().min_by_key(|it| it.unbounded.misses);
        let of_policies = std::mem::take(&mut findings.reasons);
        findings.headline =
            format!("{} {}", why_reads_miss(&now, trace), what_helps_most(&now, unbounded, best_ttl));
        findings.reasons.push(what_memory_buys(&now, larger.as_ref(), unbounded, trace));
        findings.reasons.push(what_ttl_buys(&now, unbounded, best_ttl));
        findings.reasons.extend(of_policies);
        Ok(())
    }

    /// The other TTLs that were asked for. If there are none, a longer one, unless few reads find their object expired.
    fn under_other_ttls(&mut self, curves: &Simulation, now: &Outcome) -> Result<Vec<OtherTtl>> {
        if let [_, asked @ ..] = &curves.unbounded[..]
            && !asked.is_empty()
        {
            let other = |unbounded: &Outcome| {
                let is_same = |it: &&Outcome| {
                    (it.ttl, it.capacity) == (unbounded.ttl, now.capacity)
                        && it.policy.short_name() == now.policy.short_name()
                };
                let at_same_size = curves.results.iter().find(is_same)?.clone();
                Some(OtherTtl { at_same_size, unbounded: unbounded.clone() })
            };
            return Ok(asked.iter().filter_map(other).collect());
        }
        if !curves.unbounded.iter().chain([now]).any(often_expires) {
            return Ok(Vec::new());
        }
        let mut trace = self.summary.clone();
        trace.kv.ttl = vec![longer_ttl(now)];
        let policy = [now.policy.clone()];
        let at_same_size = Series::all(&policy, &trace)[0].at(now.capacity, now.unit);
        let jobs = [vec![at_same_size], Job::unbounded(&policy, &trace, now.unit)].concat();
        let outcomes = self.run(&jobs)?;
        Ok(vec![OtherTtl { at_same_size: outcomes[0].clone(), unbounded: outcomes[1].clone() }])
    }
}

fn often_expires(outcome: &Outcome) -> bool {
    outcome.expired_misses as f64 >= NEGLIGIBLE * outcome.requests as f64
}

/// `adds 1.2 points`, or what a change does instead.
fn effect(before: &Outcome, after: &Outcome) -> String {
    match after.hit_ratio() - before.hit_ratio() {
        0.0 => "changes nothing".into(),
        gain @ 0.0.. => format!("adds {}", points(gain)),
        loss => format!("loses {}", points(-loss)),
    }
}

fn why_reads_miss(now: &Outcome, trace: &TraceSummary) -> String {
    let mut causes = vec![
        (now.cold_misses, "on a first request"),
        (now.evicted_misses(), "after an eviction"),
        (now.expired_misses, "after an expiry"),
        (now.deleted_misses, "after a delete"),
    ];
    causes.retain(|&(misses, _)| misses > 0);
    causes.sort_by_key(|&(misses, _)| std::cmp::Reverse(misses));
    let cause =
        |(misses, why): (u64, &str)| format!("{} {why}", percent(misses as f64 / now.requests as f64));
    let causes = listed(causes.into_iter().map(cause).collect());
    format!(
        "At {}{}, {} misses {} of reads{}{causes}.",
        trace.capacity_in_words(now.capacity, now.unit),
        with_ttl(now),
        now.policy.short_name(),
        percent(now.miss_ratio()),
        if causes.is_empty() { "" } else { ": " },
    )
}

fn what_helps_most(now: &Outcome, unbounded: &Outcome, ttl: Option<&OtherTtl>) -> &'static str {
    let of_memory = unbounded.hit_ratio() - now.hit_ratio();
    let of_ttl = ttl.map_or(0.0, |it| it.at_same_size.hit_ratio() - now.hit_ratio());
    let of_both = ttl.map_or(0.0, |it| it.unbounded.hit_ratio() - now.hit_ratio());
    if of_memory.max(of_ttl) >= NEGLIGIBLE {
        if of_memory >= of_ttl { "More memory would help most." } else { "A longer TTL would help most." }
    } else if of_both >= NEGLIGIBLE {
        "More memory and a longer TTL would help only together."
    } else {
        "Neither more memory nor a longer TTL would help much."
    }
}

fn what_memory_buys(
    now: &Outcome,
    larger: Option<&Outcome>,
    unbounded: &Outcome,
    trace: &TraceSummary,
) -> String {
    let size = |it: &Outcome| trace.capacity_in_words(it.capacity, it.unit);
    let gain = |it: &Outcome| format!("{}, for {} hits", effect(now, it), percent(it.hit_ratio()));
    let no_limit = format!("{}, and takes at most {}", gain(unbounded), size(unbounded));
    match larger {
        None => format!("Memory: having no limit {no_limit}."),
        Some(it) if it.misses <= unbounded.misses => {
            format!("Memory: growing to {} {}. That is all that memory can buy.", size(it), gain(it))
        }
        Some(it) => format!("Memory: growing to {} {}. Having no limit {no_limit}.", size(it), gain(it)),
    }
}

fn what_ttl_buys(now: &Outcome, unbounded: &Outcome, other: Option<&OtherTtl>) -> String {
    let Some(other) = other else {
        let how_many = if unbounded.expired_misses + now.expired_misses == 0 {
            "no read finds"
        } else {
            "hardly a read finds"
        };
        return format!("TTL: {how_many} its object expired, so a longer one has little to gain.");
    };
    format!(
        "TTL: running{} {} at this size. With no limit on memory, it {}.",
        with_ttl(&other.at_same_size),
        effect(now, &other.at_same_size),
        effect(unbounded, &other.unbounded)
    )
}
