//! Policies over many traces: how far each cuts the misses of a baseline.

pub(crate) mod json;
pub(crate) mod spread;

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};

use super::curve::full_size::empty_size;
use super::simulate::defaults::{DefaultPolicies, PolicyChoice, choose_policies, default_unit};
use super::simulate::simulate;
use crate::base::{Error, ErrorKind, Result, Setting, counted, message};
use crate::cache::catalog::PolicySpec;
use crate::cache::replay::{Outcome, Recording};
use crate::cache::trace::{Trace, TraceSummary};
use crate::cache::types::{AskedCapacity, Capacity, ReplayOptions, Share, Stage, Unit};
use crate::host::threads::map_on;
use spread::{Score, Spread};

/// In a smaller cache, a policy's parts round to nothing, and the comparison says little about it.
const MIN_TELLING_OBJECTS: u64 = 10;
/// With no capacity given, a cache has room for this share of a trace.
const USUAL_SHARE: &str = "10%";

/// What to [`compare`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompareOptions {
    /// The default is [`DefaultPolicies::Several`].
    pub policies: Vec<PolicyChoice>,
    /// A share is worked out for each trace. The default is 10% of the keys. For a server's policies it is the memory
    /// that leaves room for 10% of what the server would hold with no limit.
    pub capacities: Vec<AskedCapacity>,
    /// The default is FIFO, or a server's plainest policy. It need not be among the policies.
    pub baseline: Option<PolicySpec>,
}

/// Policies compared over many traces.
#[derive(Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The policy that reductions are from.
    pub baseline: PolicySpec,
    /// The traces that were read, in the order given.
    pub traces: Vec<TraceSummary>,
    /// Trace by trace, and within a trace as [`simulate`] orders them.
    pub results: Vec<Reduction>,
    /// For each policy and capacity, its reductions over those traces.
    pub summary: Vec<Spread>,
    /// Why each other trace was left out.
    pub failures: Vec<Error>,
}

/// One policy at one capacity on one trace, beside the baseline.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reduction {
    /// The trace's name.
    pub trace: String,
    /// The policy's result.
    pub outcome: Outcome,
    /// The baseline's misses at that capacity.
    pub baseline_misses: u64,
    /// Whether no policy that was asked for missed less. A bound such as OPT neither wins nor keeps another from it.
    pub is_win: bool,
}

impl Reduction {
    /// With b the baseline's misses and m the policy's, (b − m) / max(b, m): from −1 to 1, and above 0 if it is better.
    pub fn reduction(&self) -> f64 {
        let (baseline, misses) = (self.baseline_misses, self.outcome.misses);
        (baseline as f64 - misses as f64) / baseline.max(misses).max(1) as f64
    }
}

/// Runs the policies on each trace that `open` makes of a source, and sums up their reductions from a baseline.
///
/// Traces run side by side, each with a part of the memory limit. A file that needs more is opened again, to run
/// alone. A trace that fails is named in [`Comparison::failures`], and the others go on.
pub fn compare<Source: Sync>(
    sources: &[Source],
    open: impl Fn(&Source) -> Result<Trace> + Sync,
    wanted: &CompareOptions,
    options: &ReplayOptions,
) -> Result<Comparison> {
    let question = Question::new(wanted)?;
    let lanes = options.thread_count().min(sources.len()).max(1);
    let alone = ReplayOptions { on_progress: None, skips_unbounded: true, ..options.clone() };
    let in_lane = ReplayOptions {
        threads: NonZeroUsize::new(options.thread_count() / lanes),
        memory_limit: Some(options.budget().limit() / lanes as u64),
        ..alone.clone()
    };
    let done = AtomicU64::new(0);
    let finish = |run| {
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        options.report(Stage::Comparing, done, Some(sources.len() as u64)).and(run)
    };
    // `None` is a trace to run again alone. A pipe cannot be.
    let run_in_lane = |source: &Source| {
        let (is_file, run) = match open(source) {
            Ok(trace) if lanes > 1 => (trace.is_file(), question.run(trace, &in_lane)),
            trace => (false, trace.and_then(|trace| question.run(trace, &alone))),
        };
        let is_cramped = run.as_ref().is_err_and(|error| error.kind() == ErrorKind::Limit);
        Ok((!(is_file && is_cramped)).then(|| finish(run)))
    };
    let runs = map_on(lanes, sources, run_in_lane)?;

    let (mut traces, mut results, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for (source, run) in sources.iter().zip(runs) {
        options.check_not_cancelled()?;
        match run.unwrap_or_else(|| finish(open(source).and_then(|trace| question.run(trace, &alone)))) {
            Ok((trace, reductions)) => {
                traces.push(trace);
                results.extend(reductions);
            }
            Err(error) => failures.push(error),
        }
    }
    options.check_not_cancelled()?;
    // A request that suits no trace is itself at fault.
    if traces.is_empty() && failures.iter().all(|error| error.kind() == ErrorKind::Usage) {
        return Err(failures
            .into_iter()
            .next()
            .unwrap_or_else(|| Error::usage("there is no trace", "give one or more")));
    }
    let summary = Spread::of_each(&results.iter().map(Score::from).collect::<Vec<_>>());
    let baseline = baseline_for(wanted.baseline.as_ref(), summary.iter().map(|it| &it.policy));
    Ok(Comparison { baseline, summary, traces, results, failures })
}

/// A server has no FIFO, and ours does not count memory as it does. Its plainest policy stands in.
pub(super) fn baseline_for<'a>(
    given: Option<&PolicySpec>,
    policies: impl Iterator<Item = &'a PolicySpec>,
) -> PolicySpec {
    let baselines = policies.map(|policy| policy.server().map(|server| (server.baseline, policy)));
    let least = baselines.min_by_key(|baseline| baseline.map(|(name, _)| name)).flatten();
    // Blocks of another size would not be a fair baseline.
    let alike =
        least.and_then(|(name, policy)| policy.sibling(|it| it.info().is_some_and(|it| it.name == name)));
    let usual = least.map_or("fifo", |(name, _)| name);
    given.cloned().or(alike).unwrap_or_else(|| usual.parse().expect("it is built in"))
}

/// What is asked of each trace.
struct Question<'a> {
    wanted: &'a CompareOptions,
    capacities: Vec<AskedCapacity>,
}

impl<'a> Question<'a> {
    fn new(wanted: &'a CompareOptions) -> Result<Self> {
        let mut capacities =
            if wanted.capacities.is_empty() { vec![USUAL_SHARE.parse()?] } else { wanted.capacities.clone() };
        drop_repeats(&mut capacities, |asked| asked.text.to_string());
        Ok(Self { wanted, capacities })
    }

    /// Bytes for a server's policies, which its log gets unless the user chose other policies or capacities.
    fn unit(&self, trace: &Trace) -> Unit {
        let CompareOptions { policies, capacities, baseline } = self.wanted;
        let names_server = policies.iter().flat_map(PolicyChoice::named).any(PolicySpec::is_server);
        let is_open = policies.is_empty() && baseline.as_ref().is_none_or(PolicySpec::is_server);
        if capacities.is_empty() && (names_server || is_open) {
            return default_unit(trace, policies);
        }
        Unit::of_all(capacities.iter().map(|asked| asked.capacity().unit()))
    }

    fn run(&self, trace: Trace, options: &ReplayOptions) -> Result<(TraceSummary, Vec<Reduction>)> {
        let path = trace.start().path.clone();
        self.reductions(trace, options).map_err(|error| error.in_file(&path))
    }

    fn reductions(
        &self,
        mut trace: Trace,
        options: &ReplayOptions,
    ) -> Result<(TraceSummary, Vec<Reduction>)> {
        let unit = self.unit(&trace);
        let mut policies =
            choose_policies(&mut trace, &self.wanted.policies, DefaultPolicies::Several, unit)?;
        drop_repeats(&mut policies, PolicySpec::to_string);
        let (asked_for, baseline) =
            (policies.len(), baseline_for(self.wanted.baseline.as_ref(), policies.iter()));
        if let Some(server) = baseline.server().filter(|_| self.wanted.baseline.is_none()) {
            let name = if server.prompts.is_some() { "a prefix cache" } else { server.name };
            trace.note(format!(
                "{name} has no FIFO, so reductions on this trace are from {}",
                server.baseline
            ));
        }
        let place =
            policies.iter().position(|it| it.to_string() == baseline.to_string()).unwrap_or(asked_for);
        if place == asked_for {
            policies.push(baseline);
        }
        let run = if self.wanted.capacities.is_empty() && unit == Unit::Bytes {
            // Much of a small server is not keys, so a share of its bytes might hold none.
            let mut recording = Recording::for_policies(trace, &policies, unit, options)?;
            let full = recording.full_size(&policies, unit)?.capacity;
            let empty = empty_size(&policies, &recording.summary);
            let room = USUAL_SHARE.parse::<Share>()?.of(full.saturating_sub(empty));
            recording.simulate(&policies, &[Capacity::Bytes(empty + room.max(1))])
        } else {
            let capacities: Vec<Capacity> = self.capacities.iter().map(AskedCapacity::capacity).collect();
            simulate(trace, &policies, &capacities, options)
        };
        let mut run = run?.asked_as(&self.capacities);

        // Each policy has a result for each TTL and capacity, in the same order.
        let by_policy: Vec<&[Outcome]> = run.results.chunks(run.results.len() / policies.len()).collect();
        let (of_baseline, asked) = (by_policy[place], &by_policy[..asked_for]);
        let mut reductions = Vec::new();
        for (index, outcome) in asked.iter().flat_map(|outcomes| outcomes.iter().enumerate()) {
            let mut rivals = asked.iter().map(|outcomes| &outcomes[index]).filter(|it| !it.policy.is_bound());
            reductions.push(Reduction {
                trace: run.trace.path.clone(),
                outcome: outcome.clone(),
                baseline_misses: of_baseline[index].misses,
                is_win: !outcome.policy.is_bound() && rivals.all(|rival| outcome.misses <= rival.misses),
            });
        }
        for (asked, outcome) in self.capacities.iter().zip(of_baseline) {
            warn_if_tiny(asked, outcome, &mut run.trace);
        }
        Ok((run.trace, reductions))
    }
}

/// A repeat would count a trace twice in the summary.
fn drop_repeats<T>(items: &mut Vec<T>, name: impl Fn(&T) -> String) {
    let mut seen = std::collections::HashSet::new();
    items.retain(|item| seen.insert(name(item)));
}

fn warn_if_tiny(asked: &AskedCapacity, outcome: &Outcome, trace: &mut TraceSummary) {
    let objects = trace.objects_in(outcome.capacity, outcome.unit);
    if objects < MIN_TELLING_OBJECTS
        && matches!(asked.capacity(), Capacity::ShareOfKeys(_) | Capacity::ShareOfBytes(_))
    {
        let about = if outcome.unit == Unit::Bytes { "about " } else { "" };
        trace.note(message!(
            format!(
                "{} leaves a cache of {about}{}, too few to tell policies apart; ",
                asked.text,
                counted(objects, "object")
            ),
            "give a larger ",
            Setting::Capacity,
            ", or leave this trace out"
        ));
    }
}
