//! Finding a short reference string that makes a good exercise.

mod search;

use std::time::Duration;

use super::explain::explain_all;
use super::explain::explanation::Explanation;
use super::simulate::{Simulation, simulate};
use crate::base::{Error, Result, Rng, Setting, counted, grouped, message};
use crate::cache::catalog::PolicySpec;
use crate::cache::trace::Trace;
use crate::cache::types::{Capacity, ReplayOptions, Unit};
use search::Search;

const MAX_REQUESTS: u64 = 200;
const MAX_KEYS: u64 = 100;
const MAX_SHEETS: u64 = 1000;
/// How many strings may turn up again before there are taken to be too few.
const MAX_REPEATS: u64 = 100;
/// The search stops at whichever of these comes first.
const MAX_TRIES: u64 = 300_000;
const MAX_TIME: Duration = Duration::from_secs(10);

/// What a reference string should show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ExerciseGoal {
    /// No two of these policies have the same number of faults.
    Differ(Vec<PolicySpec>),
    /// Belady's anomaly: this policy has more faults with one more frame.
    Anomaly(PolicySpec),
}

/// The size of an exercise. The default is 3 frames, 12 requests, 6 pages and seed 0.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExerciseOptions {
    /// The number of frames. An anomaly lies between this and one more.
    pub capacity: u64,
    /// The length of the string, up to 200.
    pub requests: u64,
    /// Its pages are numbered from 1 to this, which is at most 100. Some may not appear.
    pub keys: u64,
    /// One seed gives one string, on every platform.
    pub seed: u64,
}

impl Default for ExerciseOptions {
    fn default() -> Self {
        Self { capacity: 3, requests: 12, keys: 6, seed: 0 }
    }
}

/// A reference string, with its answers.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Exercise {
    /// The string, as [`Trace::from_refs`] reads it. It has writes only if a policy's choice depends on them.
    pub refs: String,
    /// What each policy does on it.
    #[serde(flatten)]
    pub answers: Simulation,
    /// The same, step by step.
    #[serde(skip)]
    pub explanations: Vec<Explanation>,
}

/// Exercises whose strings all differ. The first is that of the seed itself.
pub(crate) fn exercises(goal: &ExerciseGoal, size: &ExerciseOptions, count: u64) -> Result<Vec<Exercise>> {
    check_range(Setting::Sheets, count, MAX_SHEETS)?;
    let (mut sheets, mut size, mut seeds) = (Vec::<Exercise>::new(), size.clone(), Rng::new(size.seed));
    for _ in 0..count + MAX_REPEATS {
        let found = exercise(goal, &size)?;
        if sheets.iter().all(|other| other.refs != found.refs) {
            sheets.push(found);
        }
        if sheets.len() as u64 == count {
            return Ok(sheets);
        }
        size.seed = seeds.below(u64::MAX);
    }
    let cause = format!("found only {}", counted(sheets.len() as u64, "different string"));
    Err(Error::limit(cause, message!("give fewer ", Setting::Sheets, ", or more ", Setting::Requests)))
}

/// Searches for a reference string that meets the goal. It gives up after 300,000 strings or 10 seconds, with
/// [`ErrorKind::Limit`](crate::ErrorKind::Limit).
pub fn exercise(goal: &ExerciseGoal, size: &ExerciseOptions) -> Result<Exercise> {
    check_size(size)?;
    check_goal(goal, size)?;
    let mut search = Search::new(goal, size);
    let Some(refs) = search.run(MAX_TRIES, MAX_TIME) else {
        let cause = format!("found no such string among the {} that were tried", grouped(search.tries));
        let cure = message!(
            "there may be none so short: give more ",
            Setting::Requests,
            " or ",
            Setting::Keys,
            ", or another ",
            Setting::Seed
        );
        return Err(Error::limit(cause, cure));
    };
    let capacities: Vec<Capacity> = goal.frames(size).into_iter().map(Capacity::Objects).collect();
    let (open, options) = (|| Trace::from_refs(&refs, &Default::default()), &ReplayOptions::default());
    let answers = simulate(open()?, goal.policies(), &capacities, options)?;
    let asked = Vec::from_iter(capacities.into_iter().map(Into::into));
    let explanations = explain_all(open()?, goal.policies(), &asked, &Default::default(), options)?;
    Ok(Exercise { refs, answers, explanations })
}

impl ExerciseGoal {
    fn policies(&self) -> &[PolicySpec] {
        match self {
            Self::Differ(policies) => policies,
            Self::Anomaly(policy) => std::slice::from_ref(policy),
        }
    }

    /// A size at which it can be met, with this capacity or a usual one.
    pub(crate) fn usual_size(&self, capacity: Option<u64>) -> ExerciseOptions {
        let (usual, least) = (ExerciseOptions::default(), PolicySpec::least_frames(self.policies()));
        let has_sets = self.policies().iter().any(|policy| policy.ways().is_some());
        let capacity =
            capacity.unwrap_or(if has_sets { 4u64.next_multiple_of(least) } else { usual.capacity });
        let frames = capacity.min(MAX_KEYS);
        let (requests, keys) = match self {
            // Belady's own string has this shape.
            Self::Anomaly(_) => (3 * frames + 3, frames + 2),
            Self::Differ(_) if has_sets => (3 * frames, 2 * frames),
            Self::Differ(_) if frames >= usual.keys => (4 * frames, frames + 3),
            Self::Differ(_) => (0, 0),
        };
        let (requests, keys) =
            (requests.clamp(usual.requests, MAX_REQUESTS), keys.clamp(usual.keys, MAX_KEYS));
        ExerciseOptions { capacity, requests, keys, ..usual }
    }

    /// The capacities at which each policy runs.
    fn frames(&self, size: &ExerciseOptions) -> Vec<u64> {
        match self {
            Self::Differ(_) => vec![size.capacity],
            Self::Anomaly(_) => vec![size.capacity, size.capacity + 1],
        }
    }
}

fn check_size(size: &ExerciseOptions) -> Result<()> {
    let limits = [
        (Setting::Capacity, size.capacity, MAX_KEYS - 2),
        (Setting::Requests, size.requests, MAX_REQUESTS),
        (Setting::Keys, size.keys, MAX_KEYS),
    ];
    limits.into_iter().try_for_each(|(name, given, max)| check_range(name, given, max))
}

fn check_range(name: Setting, given: u64, max: u64) -> Result<()> {
    if (1..=max).contains(&given) {
        return Ok(());
    }
    let cause = message!(name.to(given), " is out of range for an exercise");
    Err(Error::usage(cause, format!("give a number from 1 to {max}")))
}

/// Refuses a goal that no string can meet, where that is plain without a search.
fn check_goal(goal: &ExerciseGoal, size: &ExerciseOptions) -> Result<()> {
    for (index, policy) in goal.policies().iter().enumerate() {
        let name = policy.short_name();
        if !policy.is_simulated() || policy.is_server() {
            return Err(Error::usage(
                format!("{name} cannot be worked through in frames"),
                "choose a policy such as fifo",
            ));
        }
        policy.check_geometry(size.capacity, None)?;
        if goal.policies()[..index].iter().any(|earlier| earlier.short_name() == name) {
            return Err(Error::usage(
                format!("{name} is named twice, and cannot differ from itself"),
                "name each policy once",
            ));
        }
    }
    match goal {
        ExerciseGoal::Differ(policies) if policies.len() < 2 => {
            let cure = message!("name them as in ", Setting::Differ.to("fifo,lru"));
            return Err(Error::usage("it takes two or more policies to differ", cure));
        }
        ExerciseGoal::Differ(policies)
            if size.capacity == 1 && policies.iter().filter(|it| it.always_loads()).count() > 1 =>
        {
            let cure = message!("give ", Setting::Capacity.to(2), " or more");
            return Err(Error::usage("with one frame there is no choice of victim to differ over", cure));
        }
        ExerciseGoal::Anomaly(policy) if policy.ways().is_some() => {
            let cure = message!("leave out ways, or compare them with ", Setting::Differ.to("lru:ways=1/2"));
            return Err(Error::usage("a cache in sets cannot have just one more frame", cure));
        }
        ExerciseGoal::Anomaly(policy) if policy.is_stack_algorithm(Unit::Objects) => {
            let cause =
                format!("{} is a stack algorithm, so it never shows Belady's anomaly", policy.short_name());
            return Err(Error::usage(cause, "choose a policy such as fifo or clock"));
        }
        _ => {}
    }
    let frames = goal.frames(size).into_iter().max().unwrap_or(0);
    if size.keys <= frames {
        let cause = format!(
            "with {} and {}, no page is ever evicted",
            counted(size.keys, "page"),
            counted(frames, "frame")
        );
        return Err(Error::usage(cause, message!("give ", Setting::Keys.to(frames + 1), " or more")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differ(names: &str) -> ExerciseGoal {
        ExerciseGoal::Differ(names.split(',').map(|name| name.parse().unwrap()).collect())
    }

    fn anomaly(name: &str) -> ExerciseGoal {
        ExerciseGoal::Anomaly(name.parse().unwrap())
    }

    #[test]
    fn each_seed_gives_its_own_string_on_which_the_policies_differ() {
        let mut strings = Vec::new();
        for (names, seed) in
            [("fifo,lru,clock,opt", 0), ("fifo,lru,clock,opt", 1), ("clock,enhanced-clock,nru", 0)]
        {
            let size = ExerciseOptions { seed, ..Default::default() };
            let found = exercise(&differ(names), &size).unwrap();
            let faults: std::collections::HashSet<u64> =
                found.answers.results.iter().map(|it| it.misses).collect();
            assert_eq!((faults.len(), found.answers.trace.requests), (names.split(',').count(), 12));
            assert_eq!(found.refs.contains("(w)"), names.contains("nru"));
            assert_eq!(found.refs, exercise(&differ(names), &size).unwrap().refs);
            assert!(!strings.contains(&found.refs));
            strings.push(found.refs);
        }
    }

    #[test]
    fn an_anomaly_is_found_at_any_capacity() {
        for (name, capacity, requests, keys) in [("fifo", 3, 12, 5), ("fifo", 6, 25, 9), ("clock", 3, 16, 6)]
        {
            let found =
                exercise(&anomaly(name), &ExerciseOptions { capacity, requests, keys, seed: 1 }).unwrap();
            let (smaller, _) = found.answers.anomalies().next().unwrap();
            assert_eq!((smaller.capacity, smaller.requests), (capacity, requests));
        }
    }

    #[test]
    fn the_usual_size_suits_the_capacity_and_the_ways() {
        for (goal, capacity) in [
            (anomaly("fifo"), Some(4)),
            (anomaly("fifo"), Some(7)),
            (differ("fifo,lru,opt"), Some(6)),
            (differ("lru:ways=1,lru:ways=2,lru"), None),
        ] {
            let sheets = exercises(&goal, &goal.usual_size(capacity), 2).unwrap();
            assert_ne!(sheets[0].refs, sheets[1].refs);
            for sheet in sheets {
                let faults = Vec::from_iter(sheet.explanations.iter().map(|it| it.outcome.misses));
                assert!((1..faults.len()).all(|at| !faults[..at].contains(&faults[at])), "{goal:?}");
            }
        }
    }

    #[test]
    fn a_search_for_what_does_not_exist_ends() {
        let (goal, size) = (differ("lru,fifo"), ExerciseOptions { capacity: 1, ..Default::default() });
        assert!(exercise(&goal, &size).unwrap_err().to_string().contains("one frame"));
        assert_eq!(Search::new(&goal, &size).run(1000, MAX_TIME), None);
        assert_eq!(Search::new(&goal, &size).run(u64::MAX, Duration::ZERO), None);
    }

    #[test]
    fn a_hopeless_goal_is_refused_at_once() {
        for (goal, keys, phrase) in [
            (differ("lru"), 6, "two or more"),
            (differ("opt,min"), 6, "twice"),
            (differ("lru,pfoo-l"), 6, "cannot be worked"),
            (differ("lru,fifo"), 3, "--keys 4"),
            (differ("lru,fifo"), 101, "1 to 100"),
            (anomaly("fifo"), 4, "--keys 5"),
            (anomaly("lru"), 6, "stack algorithm"),
        ] {
            let error = exercise(&goal, &ExerciseOptions { keys, ..Default::default() }).unwrap_err();
            assert!(error.to_string().contains(phrase), "{error}");
        }
    }
}
