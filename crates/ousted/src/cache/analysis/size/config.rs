//! A sizing for a server, as lines of its configuration.

use super::{Size, Sizing};
use crate::base::percent;
use crate::cache::analysis::simulate::advice::{today, with_ttl};
use crate::cache::replay::Outcome;
use crate::cache::trace::TraceSummary;
use crate::cache::types::Model;

/// Capacities this close are level, as two runs of one server differ by more. The policy asked for first is taken.
const LEVEL: f64 = 1.02;

/// Lines to paste into a server's configuration.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// Where they go, such as `redis.conf`.
    pub file: &'static str,
    /// The settings, under comments on what to expect of them.
    pub lines: Vec<String>,
}

impl Sizing {
    /// The lines for each target and TTL that is reached, if a server's policy was tried. All name one policy,
    /// unless they are a prefix cache's, which are each of another server.
    pub fn config(&self) -> Option<Config> {
        let block = |size: &Size| Config::of(&size.target.to_string(), size.outcome.as_ref()?, &self.trace);
        let sizes = if self.trace.model == Model::Prefix { &self.results } else { self.recommended() };
        sizes
            .iter()
            .filter_map(block)
            .reduce(|one, other| Config { lines: [one.lines, other.lines].join(&String::new()), ..one })
    }

    /// The sizes of the server's policy that needs the least memory, or for an estimate the least at the worst. One that
    /// may refuse writes is taken only if the server has it today, or no other was tried.
    pub(crate) fn recommended(&self) -> &[Size] {
        let own = self.trace.own_policy().map(|it| it.to_string());
        let by_policy =
            self.results.chunk_by(|one, other| one.policy.to_string() == other.policy.to_string());
        let mut rivals: Vec<&[Size]> = by_policy.filter(|sizes| sizes[0].policy.is_server()).collect();
        let flaws = |sizes: &[Size]| {
            let refusing = found(sizes).filter(|it| it.not_stored > 0).count();
            let is_risky = sizes[0].policy.may_refuse_writes() && Some(sizes[0].policy.to_string()) != own;
            (is_risky, sizes.len() - found(sizes).filter(|it| it.capture_needed.is_none()).count(), refusing)
        };
        let fewest = rivals.iter().map(|sizes| flaws(sizes)).min();
        rivals.retain(|sizes| Some(flaws(sizes)) == fewest);
        let memory = |sizes: &[Size]| {
            let at_worst =
                |size: &Size| Some(size.capacity_high.unwrap_or(size.outcome.as_ref()?.capacity) as f64);
            sizes.iter().filter_map(at_worst).sum::<f64>()
        };
        let least = rivals.iter().map(|sizes| memory(sizes)).fold(f64::INFINITY, f64::min);
        rivals.into_iter().find(|sizes| memory(sizes) <= least * LEVEL).unwrap_or_default()
    }
}

fn found(sizes: &[Size]) -> impl Iterator<Item = &Outcome> {
    sizes.iter().filter_map(|size| size.outcome.as_ref())
}

impl Config {
    /// `None` unless the outcome is a server's, and sure enough to set one by.
    pub(crate) fn of(hits: &str, outcome: &Outcome, trace: &TraceSummary) -> Option<Self> {
        let server = outcome
            .policy
            .server()
            .filter(|_| outcome.capture_needed.is_none() && !outcome.policy.is_bound())?;
        let today = today(trace);
        let recorded = trace
            .recorded_hit_ratio
            .filter(|_| today.is_none())
            .map_or(String::new(), |it| format!("; the recorded server had {}", percent(it)));
        let model = if server.prompts.is_some() { outcome.policy.info()?.name } else { server.name };
        let mut lines =
            vec![format!("# For {hits} hits{}, by a model of {model}{recorded}.", with_ttl(outcome))];
        lines.splice(..0, today.map(|today| format!("# {today}")));
        if outcome.is_floor {
            lines.push(
                "# The log is too short to judge this size, so less memory may do. A longer capture would tell.".into(),
            );
        }
        lines.extend((server.config)(&outcome.as_run(trace)?));
        Some(Self { file: server.config_file, lines })
    }
}
