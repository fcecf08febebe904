//! What would raise a hit ratio, in plain words: more memory, a longer TTL, or nothing.

use super::Simulation;
use crate::base::{Message, Setting, grouped, message, percent};
use crate::cache::analysis::size::{Size, Sizing};
use crate::cache::replay::Outcome;
use crate::cache::trace::TraceSummary;
use crate::cache::types::{ByteSize, Model, Span, Ttl};

/// Memory is said not to help once evictions cause less than this share of the requests to miss.
pub(crate) const NEGLIGIBLE: f64 = 0.005;

fn share(outcome: &Outcome, misses: u64) -> f64 {
    misses as f64 / outcome.counted() as f64
}

pub(crate) fn with_ttl(outcome: &Outcome) -> String {
    match outcome.ttl {
        None => String::new(),
        Some(Ttl::Factor(factor)) => format!(" with each TTL times {factor}"),
        Some(Ttl::Fixed(span)) if span.0 == 0 => " with no TTL".into(),
        Some(ttl) => format!(" with a TTL of {ttl}"),
    }
}

/// Three times the outcome's TTL.
pub(crate) fn longer_ttl(outcome: &Outcome) -> Ttl {
    match outcome.ttl {
        Some(Ttl::Fixed(span)) => Ttl::Fixed(Span(span.0.saturating_mul(3))),
        Some(Ttl::Factor(factor)) => Ttl::Factor(factor * 3.0),
        None => Ttl::Factor(3.0),
    }
}

/// What would cure the largest cause of misses that memory cannot.
fn besides_memory(outcome: &Outcome) -> Message {
    let of_reads = |misses| percent(share(outcome, misses));
    let (cold, expired, deleted) = (outcome.cold_misses, outcome.expired_misses, outcome.deleted_misses);
    let mut cures = [
        (
            expired,
            message!(
                format!(" {} of reads find their object expired: a longer TTL may help, and ", of_reads(expired)),
                Setting::Ttl.to(longer_ttl(outcome)),
                " shows by how much."
            ),
        ),
        (
            deleted,
            format!(
                " {} of reads find their object deleted: storing the new value, in place of deleting the old, would help.",
                of_reads(deleted)
            )
            .into(),
        ),
        (
            cold,
            format!(
                " {} of reads are first requests, which only loading the cache in advance avoids; a short log overstates them.",
                of_reads(cold)
            )
            .into(),
        ),
    ];
    cures.sort_by_key(|&(misses, _)| std::cmp::Reverse(misses));
    let worth_naming = cures.into_iter().filter(|&(misses, _)| share(outcome, misses) >= NEGLIGIBLE);
    worth_naming.fold(Message::default(), |all, (_, cure)| all.and(cure))
}

/// What a cache that never evicts achieves, and what it takes.
pub(crate) fn ceiling(unbounded: &Outcome, trace: &TraceSummary) -> String {
    format!(
        "A cache that never evicts hits {}{}, and holds at most {}.",
        percent(unbounded.hit_ratio()),
        with_ttl(unbounded),
        trace.capacity_in_words(unbounded.capacity, unbounded.unit)
    )
}

/// What the recorded server has and does, if its log tells.
pub(crate) fn today(trace: &TraceSummary) -> Option<String> {
    let (today, hits) = (trace.server.today.as_ref()?, percent(trace.recorded_hit_ratio?));
    let memory = match today.limit {
        Some(limit) if limit == today.used => format!("has {} under {}", ByteSize(limit), today.policy),
        Some(limit) => format!("uses {} of its {}", ByteSize(today.used), ByteSize(limit)),
        None => format!("uses {} with no limit", ByteSize(today.used)),
    };
    Some(format!("Today the server {memory}, and hits {hits}."))
}

/// What to do about an estimate for a warm server that is too rough.
pub(crate) fn longer_capture(needed: Span, trace: &TraceSummary) -> String {
    format!("Capture for at least {needed}: this log lasts {}.", trace.duration().unwrap_or(Span(0)))
}

impl Simulation {
    /// Under the kv model, whether more memory would help the result with the most hits, and what else would. For a
    /// prefix cache, what any memory could do.
    pub fn advice(&self) -> Option<Message> {
        if self.trace.model != Model::Kv {
            return self.unbounded.first().map(|it| ceiling(it, &self.trace).into());
        }
        if self.results.iter().any(|it| it.is_warm_estimate) {
            let needed = self.results.iter().filter_map(|it| it.capture_needed).max();
            let rough =
                needed.map(|it| format!("Some of these are rough. {}", longer_capture(it, &self.trace)));
            return today(&self.trace)
                .into_iter()
                .chain(rough)
                .reduce(|one, other| format!("{one} {other}"))
                .map(Message::from);
        }
        let fewest = self.results.iter().map(Outcome::miss_ratio).reduce(f64::min)?;
        // Of results that do about as well, the smallest cache is the one that somebody would buy.
        let about_as_good = self.results.iter().filter(|it| it.miss_ratio() < fewest + NEGLIGIBLE / 5.0);
        let best = about_as_good.min_by_key(|it| (it.capacity, it.misses))?;
        let evicted = share(best, best.evicted_misses());
        let at = format!(
            "{} at {}{}",
            best.policy.short_name(),
            self.trace.capacity_in_words(best.capacity, best.unit),
            with_ttl(best)
        );
        let memory = if best.evicted_misses() == 0 {
            format!("More memory cannot help {at}: no read misses because of an eviction.")
        } else if evicted < NEGLIGIBLE {
            format!(
                "More memory would hardly help {at}: only {} of reads miss because of an eviction.",
                percent(evicted)
            )
        } else {
            format!("More memory would help {at}: {} of reads miss because of an eviction.", percent(evicted))
        };
        let unbounded = self.unbounded.iter().find(|it| it.ttl == best.ttl && evicted >= NEGLIGIBLE);
        let ceiling = unbounded.map_or(String::new(), |it| format!(" {}", ceiling(it, &self.trace)));
        Some(message!(memory, ceiling, besides_memory(best)))
    }
}

impl Sizing {
    /// For a warm server, why the lowest target that gets no lines of configuration does not.
    fn out_of_sight(&self, horizon: &Outcome) -> Option<String> {
        let is_unclear = |size: &&Size| size.outcome.as_ref().is_none_or(|it| it.capture_needed.is_some());
        let size = self.recommended().iter().filter(is_unclear).min_by_key(|size| size.target)?;
        let is_roomy = self.trace.server.today.as_ref().is_some_and(|today| today.limit != Some(today.used));
        let (target, most, hits) = (size.target, ByteSize(horizon.capacity), percent(horizon.hit_ratio()));
        let verdict = match (&size.outcome, size.outcome.as_ref().unwrap_or(horizon).capture_needed) {
            (None, _) if is_roomy => {
                format!("It evicts nothing, so more memory cannot bring it to {target}.")
            }
            (None, None) => format!("Even {most} would hit only about {hits}, short of {target}."),
            (_, needed) => {
                let cure = needed.map_or(String::new(), |it| longer_capture(it, &self.trace));
                format!("The log is too short to tell what reaches {target}. {cure}")
            }
        };
        Some(today(&self.trace).map_or(verdict.clone(), |today| format!("{today} {verdict}")))
    }

    /// Why the lowest target that is out of reach is so, and what would help. `None` if all are reached.
    pub fn out_of_reach(&self) -> Option<Message> {
        if let Some(horizon) = &self.horizon {
            return self.out_of_sight(horizon).map(Message::from);
        }
        let none = if self.trace.sample.is_some() { "By this estimate, no" } else { "No" };
        let unreached = || self.results.iter().filter(|size| size.outcome.is_none());
        let target = unreached().map(|size| size.target).min()?;
        if unreached().filter(|size| size.target == target).all(|size| size.policy.has_admission_filter()) {
            let why = "each request that it refuses is a miss";
            return Some(
                format!("{none} capacity reaches {target} behind an admission filter: {why}.").into(),
            );
        }
        let falls_short = |it: &&Outcome| unreached().any(|size| size.target == target && size.ttl == it.ttl);
        let nearest = self.unbounded.iter().filter(falls_short).min_by_key(|it| it.misses);
        // Rounded down, so that it can be asked for in turn.
        let best = (nearest.map_or(self.max_hit_ratio, Outcome::hit_ratio) * 1e4).floor() / 100.0;
        Some(match nearest {
            Some(_) if self.trace.model == Model::Prefix && target.ratio() * 100.0 <= best => {
                format!("With the larger blocks, no capacity reaches {target}.").into()
            }
            Some(_) if self.trace.model == Model::Prefix => {
                format!("No capacity reaches {target}: the best possible hit ratio is {best:.2}%.").into()
            }
            Some(unbounded) => message!(
                format!(
                    "{none} capacity reaches {target}{}. More memory cannot help: a cache that never evicts hits {best:.2}%.",
                    with_ttl(unbounded)
                ),
                besides_memory(unbounded)
            ),
            None => format!(
                "{none} capacity reaches {target}. The best possible hit ratio is {best:.2}%, as {} of the {} requests are the first for their key.",
                grouped(self.cold_misses),
                grouped(self.requests)
            )
            .into(),
        })
    }
}
