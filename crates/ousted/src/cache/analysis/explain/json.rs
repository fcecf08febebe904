//! The JSON of explanations and their steps.

use super::explanation::{Explanation, Start};
use super::step::Step;
use crate::cache::analysis::json::object;

object!(shown: Explanation {
    trace,
    ..shown.outcome,
    // Those that give the answer, if one was given.
    conventions?: shown.answer.map(|faults| Vec::from_iter(shown.conventions.iter().filter(|it| it.faults == faults))),
    legend,
    steps,
    start?: shown.start,
    sets?: shown.sets,
    other_policies?: shown.answer.map(|_| &shown.other_policies),
});

object!(step: Step {
    step,
    key,
    write: step.is_write,
    hit: step.is_hit,
    evicted: Vec::from_iter(step.evictions.iter().map(|gone| &gone.key)),
    frames: Vec::from_iter(step.frames.iter().map(|frame| frame.as_ref().map(|page| &page.key))),
    states: Vec::from_iter(step.frames.iter().map(|frame| frame.as_ref().map(|page| &page.state))),
    hand,
    reasons: Vec::from_iter(step.reasons()),
    op: step.operation,
    seconds,
    miss_cause,
    removed: Vec::from_iter(step.removals.iter().map(|gone| &gone.key)),
    set,
    tag,
    address,
    offset,
    resident,
});

object!(start: Start {
    frames: Vec::from_iter(start.frames.iter().map(|page| &page.key)),
    states: Vec::from_iter(start.frames.iter().map(|page| &page.state)),
    hand,
    description,
});
