//! A report's recommendation and its reasons, in sentences.

use super::recommendation::Choice;
use crate::base::{Result, counted, percent};
use crate::cache::analysis::curve::full_size::{FullSize, max_hit_ratio};
use crate::cache::analysis::simulate::Simulation;
use crate::cache::analysis::simulate::advice::{NEGLIGIBLE, longer_capture, longer_ttl, today, with_ttl};
use crate::cache::analysis::size::config::Config;
use crate::cache::replay::{Job, Outcome, Recording, Series};
use crate::cache::trace::TraceSummary;
use crate::cache::types::Model;

/// With fewer possible hits than this, no cache is worth having.
const MIN_USEFUL_HIT_RATIO: f64 = 0.01;
/// With fewer requests than this, one miss more or less shows in the figures.
const MIN_TELLING_REQUESTS: u64 = 1000;

/// The cache that a report recommends, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// Its policy, its capacity and its result. It is a point of the report's curves.
    pub recommended: Outcome,
    /// If not, the headline advises against any cache.
    pub is_cache_useful: bool,
    /// The recommendation.
    pub headline: String,
    /// Why that size, why that policy, and what another TTL would do.
    pub reasons: Vec<String>,
    /// Why the figures need care, if they are estimates or the trace is very short.
    pub caveat: Option<String>,
    /// The recommendation as lines of a server's configuration, if its policy is a server's.
    pub config: Option<Config>,
    /// The [rows](Simulation::rows) worth a closer look: the recommended policy's, the best one's and LRU's.
    pub featured: Vec<usize>,
}

pub(crate) fn findings(
    recording: &mut Recording,
    choice: &Choice,
    curves: &Simulation,
    full: &FullSize,
) -> Result<Findings> {
    let (chosen, trace) = (choice.chosen(), &curves.trace);
    let possible = max_hit_ratio(chosen, &full.unbounded);
    let is_cache_useful = possible >= MIN_USEFUL_HIT_RATIO;
    let what = match trace.model {
        Model::Page => "requests",
        Model::Kv => "reads",
        Model::Prefix => "prompt tokens",
    };
    let (mut reasons, mut config) = (Vec::new(), None);
    let headline = if is_cache_useful {
        reasons.extend(today(trace));
        reasons.push(why_this_size(choice, possible, full, trace) + &other_sizes(chosen, curves));
        reasons.extend(why_this_policy(choice, curves));
        let (name, hits) = (chosen.policy.short_name(), percent(chosen.hit_ratio()));
        config = Config::of(&hits, chosen, trace);
        let size = trace.capacity_in_words(chosen.capacity, chosen.unit);
        format!("Use {name} with {size}. It hits {hits} of {what}{}.", with_ttl(chosen))
    } else {
        let (ttl, possible) = (with_ttl(chosen), percent(possible));
        format!("A cache would hardly help{ttl}: with no limit on its size, {possible} of {what} would hit.")
    };
    reasons.extend(other_ttls(recording, chosen, full)?);

    let shown: Vec<String> =
        [&choice.rivals[0]].into_iter().chain(choice.usual()).map(Outcome::label).collect();
    let featured = curves.rows().enumerate().filter(|(_, row)| shown.contains(&row[0].label()));
    Ok(Findings {
        recommended: chosen.clone(),
        is_cache_useful,
        headline,
        reasons,
        caveat: caveat(chosen, trace),
        config,
        featured: featured.map(|(row, _)| row).collect(),
    })
}

/// A sentence for each other TTL that was asked for. With none, one for a longer TTL, if many objects expire.
fn other_ttls(recording: &mut Recording, chosen: &Outcome, full: &FullSize) -> Result<Vec<String>> {
    let mut trace = recording.summary.clone();
    trace.kv.ttl = match &full.unbounded[..] {
        [_, _, ..] => trace.kv.ttl[1..].to_vec(),
        [only] if only.expired_misses as f64 >= NEGLIGIBLE * only.requests as f64 => {
            vec![longer_ttl(chosen)]
        }
        _ => return Ok(Vec::new()),
    };
    let policy = [chosen.policy.clone()];
    let mut jobs: Vec<Job> =
        Series::all(&policy, &trace).iter().map(|it| it.at(chosen.capacity, chosen.unit)).collect();
    jobs.extend(Job::unbounded(&policy, &trace, chosen.unit));
    let results = recording.run(&jobs)?;
    let (at_same_size, unbounded) = results.split_at(jobs.len() / 2);
    let sentence = |(same, unbounded): (&Outcome, &Outcome)| {
        format!(
            "TTL: if your data allows it, running{} hits {} at {}, and {} with room for {}.",
            with_ttl(same),
            percent(same.hit_ratio()),
            trace.capacity_in_words(same.capacity, same.unit),
            percent(unbounded.hit_ratio()),
            trace.capacity_in_words(unbounded.capacity, unbounded.unit)
        )
    };
    Ok(at_same_size.iter().zip(unbounded).map(sentence).collect())
}

fn why_this_size(choice: &Choice, possible: f64, full: &FullSize, trace: &TraceSummary) -> String {
    let aim = choice.aim;
    let among = if aim.are_sizes_given { "of the sizes that you listed" } else { "round size" };
    let does = aim.target.map_or("comes close to a cache with no limit".into(), |it| format!("reaches {it}"));
    let most_held = full.unbounded.first().map_or(full.capacity, |it| it.capacity);
    let verdict = if aim.is_met_by(&choice.rivals[0]) {
        format!("this is the smallest {among} that {does}")
    } else {
        let why = if aim.are_sizes_given { "does best" } else { "has room for everything" };
        format!("no size that was tried {does}, and this one {why}")
    };
    if choice.rivals[0].is_warm_estimate {
        return format!("Size: {verdict}.");
    }
    format!(
        "Size: {verdict}. With no limit, a cache hits {} and grows to {}.",
        percent(possible),
        trace.capacity_in_words(most_held, full.unit)
    )
}

/// What half and twice the capacity give, where the curves have them.
fn other_sizes(chosen: &Outcome, curves: &Simulation) -> String {
    let sentence = |(name, size): (&str, u64)| {
        let other = curves.column(size).find(|it| it.label() == chosen.label())?;
        Some(format!(
            " At {name} the size, {} hits {}.",
            other.policy.short_name(),
            percent(other.hit_ratio())
        ))
    };
    let sizes = [("half", chosen.capacity / 2), ("twice", chosen.capacity.saturating_mul(2))];
    sizes.into_iter().filter_map(sentence).collect()
}

/// `None` if there was nothing to choose between.
fn why_this_policy(choice: &Choice, curves: &Simulation) -> Option<String> {
    let (chosen, best) = (choice.chosen(), &choice.rivals[0]);
    let name = |it: &Outcome| it.policy.short_name();
    let saving =
        |ahead: &Outcome, behind: &Outcome| percent(1.0 - ahead.misses as f64 / behind.misses as f64);
    let is_chosen = |it: &Outcome| name(it) == name(chosen);
    let other = choice.usual().filter(|it| !is_chosen(it)).or(choice.rivals.iter().find(|it| !is_chosen(it)));
    let of_rivals = other.map(|other| {
        let (ours, theirs) = (name(chosen), name(other));
        if best.misses < chosen.misses {
            let saving = saving(best, chosen);
            format!(
                " {theirs} has {saving} fewer misses at this size, which is too small a gain to switch from {ours}, the usual choice."
            )
        } else if chosen.misses * 1000 < other.misses * 999 {
            format!(
                " {ours} is the best at this size, with {} fewer misses than {theirs}.",
                saving(chosen, other)
            )
        } else {
            format!(" {ours} and {theirs} do about equally well at this size.")
        }
    });
    let is_passed_over = |it: &&Outcome| {
        it.policy.may_refuse_writes()
            && !chosen.policy.may_refuse_writes()
            && it.ttl == chosen.ttl
            && it.misses < best.misses
    };
    let of_refusing =
        curves.column(chosen.capacity).filter(is_passed_over).min_by_key(|it| it.misses).map(|it| {
            let hits = percent(it.hit_ratio());
            format!(" {} hits {hits}, but can make the server refuse writes.", name(it))
        });
    let sentences: String = of_rivals.into_iter().chain(of_refusing).collect();
    (!sentences.is_empty()).then(|| format!("Policy:{sentences}"))
}

fn caveat(chosen: &Outcome, trace: &TraceSummary) -> Option<String> {
    let sample = trace.sample.map(|share| format!("a sample of {share} of the keys"));
    let model = chosen
        .policy
        .server()
        .filter(|_| chosen.policy.is_approximate())
        .map(|server| format!("a model of {}", server.name));
    let sources: Vec<String> = sample.into_iter().chain(model).collect();
    let estimates =
        (!sources.is_empty()).then(|| format!("All figures are estimates, from {}.", sources.join(" and ")));
    let brevity = (chosen.requests < MIN_TELLING_REQUESTS).then(|| {
        format!(
            "The trace has only {}, so it says little about any other.",
            counted(chosen.requests, if trace.model == Model::Prefix { "prompt" } else { "request" })
        )
    });
    let rough = chosen.capture_needed.map(|it| format!("This one is rough. {}", longer_capture(it, trace)));
    let left_out = (trace.model == Model::Prefix).then(|| {
        "This is the room for cached prompts. Requests that run at once and output tokens need more.".into()
    });
    estimates
        .into_iter()
        .chain(left_out)
        .chain(rough)
        .chain(brevity)
        .reduce(|one, other| format!("{one} {other}"))
}
