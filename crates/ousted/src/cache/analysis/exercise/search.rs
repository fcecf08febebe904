//! A local search for a reference string: change one request at a time, and keep each change that is no worse.

use std::time::Duration;

use super::{ExerciseGoal, ExerciseOptions};
use crate::base::Rng;
use crate::cache::engine::Counts;
use crate::cache::types::{NEVER, Op, Owned, Requests, Unit};
use crate::collections::Id;
use crate::host::clock::deadline;

/// How many changes are tried before the search starts afresh. They go on once the goal is met, so that each seed
/// wanders to a string of its own.
const CHANGES_PER_ROUND: u64 = 300;
/// One request in so many writes, if any does.
const REQUESTS_PER_WRITE: u64 = 3;

#[derive(Clone, Copy)]
struct Reference {
    /// From 0.
    page: u64,
    is_write: bool,
}

pub(super) struct Search<'a> {
    goal: &'a ExerciseGoal,
    size: &'a ExerciseOptions,
    has_writes: bool,
    rng: Rng,
    pub(super) tries: u64,
}

impl<'a> Search<'a> {
    pub(super) fn new(goal: &'a ExerciseGoal, size: &'a ExerciseOptions) -> Self {
        let has_writes = goal.policies().iter().any(|policy| policy.heeds_writes());
        Self { goal, size, has_writes, rng: Rng::new(size.seed), tries: 0 }
    }

    /// The limits decide only whether a string is found, and never which.
    pub(super) fn run(&mut self, max_tries: u64, max_time: Duration) -> Option<String> {
        let is_late = deadline(max_time);
        for round in 0.. {
            let mut string: Vec<Reference> = (0..self.size.requests).map(|_| self.any_reference()).collect();
            // Chance alone almost never gives an anomaly.
            if matches!(self.goal, ExerciseGoal::Anomaly(_)) && round % 2 == 0 {
                self.begin_as_belady_did(&mut string);
            }
            let mut shortfall = self.shortfall(&string);
            for _ in 0..CHANGES_PER_ROUND {
                if self.tries >= max_tries || is_late() {
                    return None;
                }
                let changed = self.changed(&string);
                let new_shortfall = self.shortfall(&changed);
                if new_shortfall <= shortfall {
                    string = changed;
                    shortfall = new_shortfall;
                }
            }
            if shortfall == 0 {
                return Some(written(&string));
            }
        }
        None
    }

    fn any_reference(&mut self) -> Reference {
        let is_write = self.has_writes && self.rng.below(REQUESTS_PER_WRITE) == 0;
        Reference { page: self.rng.below(self.size.keys), is_write }
    }

    /// Belady's `1 2 3 4 1 2 5 1 2 3 4 5`, widened to the number of frames, with its pages renamed at random.
    fn begin_as_belady_did(&mut self, string: &mut [Reference]) {
        let frames = self.size.capacity as usize;
        let mut pages: Vec<u64> = (0..self.size.keys).collect();
        pages.sort_by_cached_key(|_| self.rng.below(u64::MAX));
        let pattern = (0..=frames).chain(0..frames - 1).chain([frames + 1]).chain(0..=frames + 1);
        for (reference, index) in string.iter_mut().zip(pattern) {
            reference.page = pages[index];
        }
    }

    /// The string with one request replaced, or taken out and another put in elsewhere.
    fn changed(&mut self, string: &[Reference]) -> Vec<Reference> {
        let mut changed = string.to_vec();
        let from = self.rng.below(self.size.requests);
        let to = if self.rng.below(2) == 0 { from } else { self.rng.below(self.size.requests) };
        changed.remove(from as usize);
        changed.insert(to as usize, self.any_reference());
        changed
    }

    /// How far the string is from the goal, which is met at 0.
    fn shortfall(&mut self, string: &[Reference]) -> u64 {
        self.tries += 1;
        let (requests, mut faults) = (self.numbered(string), Vec::new());
        for policy in self.goal.policies() {
            for frames in self.goal.frames(self.size) {
                let mut counts = Counts::default();
                policy.build(frames, Unit::Objects).replay(requests.borrowed(), Unit::Objects, &mut counts);
                faults.push(counts.misses);
            }
        }
        match self.goal {
            ExerciseGoal::Anomaly(_) => (faults[0] + 1).saturating_sub(faults[1]),
            ExerciseGoal::Differ(_) => {
                faults.sort_unstable();
                faults.windows(2).filter(|pair| pair[0] == pair[1]).count() as u64
            }
        }
    }

    /// With ids in order of first appearance, as a trace has them: a policy that hashes ids must see the same.
    fn numbered(&self, string: &[Reference]) -> Requests<Owned> {
        let mut requests = Requests::<Owned>::default();
        let mut latest_request = vec![None; self.size.keys as usize];
        for (index, reference) in string.iter().enumerate() {
            let id = match latest_request[reference.page as usize].replace(index) {
                Some(previous) => {
                    requests.next_uses[previous] = index as u32 + 1;
                    requests.ids[previous]
                }
                None => {
                    requests.keys += 1;
                    requests.new_numbers.push(reference.page + 1);
                    requests.keys as Id - 1
                }
            };
            requests.ids.push(id);
            requests.ops.push(Op::write_if(reference.is_write));
            requests.next_uses.push(NEVER);
        }
        requests
    }
}

fn written(string: &[Reference]) -> String {
    let word = |it: &Reference| format!("{}{}", it.page + 1, if it.is_write { "(w)" } else { "" });
    string.iter().map(word).collect::<Vec<_>>().join(" ")
}
