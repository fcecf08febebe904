//! The cells of a grid.

use std::time::Duration;

use ousted::cache::{Eviction, Model, Operation, Resident, Span, Step};

use super::{Detail, Sheet};

const MAX_KEY_LEN: usize = 24;

impl Sheet<'_> {
    /// The rows for some of the steps and frames, each with its label first. A cell that a student is to fill in
    /// holds `blank`.
    pub(super) fn rows(&self, steps: &[Step], frames: &[usize], blank: &str) -> Vec<Vec<String>> {
        let model = self.shown.trace.model;
        let start = self.shown.start.as_ref().filter(|_| steps[0].step == 1);
        let row = |label: &str, at_start: &str, cell: &dyn Fn(&Step) -> String| -> Vec<String> {
            let before = std::iter::once(label).chain(start.map(|_| at_start)).map(String::from);
            before.chain(steps.iter().map(cell)).collect()
        };
        let answer = |text: String| if self.detail == Detail::Blank { blank.into() } else { text };

        let mut rows = vec![row("step", "start", &|step| step.step.to_string())];
        if steps[0].seconds.is_some() {
            rows.push(row("time", "", &time));
        }
        rows.push(row("request", "", &|step| request(step, model)));
        let number = |number: Option<u64>| answer(number.unwrap_or(0).to_string());
        let (has_sets, has_addresses) = (steps[0].set.is_some(), steps[0].address.is_some());
        if has_addresses {
            rows.push(row(if has_sets { "tag" } else { "page" }, "", &|step| answer(step.label(&step.key))));
        }
        if has_sets {
            rows.push(row("set", "", &|step| number(step.set)));
        }
        if has_addresses {
            rows.push(row("offset", "", &|step| number(step.offset)));
        }
        // Keys line up, with or without the hand and the brackets.
        let margin = if steps.iter().any(|step| step.hand.is_some()) { " " } else { "" };
        for &frame in frames {
            let hand = |at: Option<usize>| if at == Some(frame) { ">" } else { margin };
            let at_start =
                start.map(|it| self.frame_cell(&steps[0], it.frames.get(frame), hand(it.hand), false));
            rows.push(row(&self.frame_name(frame), &at_start.unwrap_or_default(), &|step| {
                answer(self.frame_cell(
                    step,
                    step.frames[frame].as_ref(),
                    hand(step.hand),
                    step.frame == Some(frame),
                ))
            }));
        }
        if steps[0].resident.is_some() {
            rows.push(row("size", "", &|step| number(step.resident)));
        }
        if self.detail != Detail::Full && model == Model::Page {
            let mark = if has_sets { "M" } else { "F" };
            rows.push(row(self.fault(), "", &|step| answer(if step.is_hit { "" } else { mark }.into())));
        } else {
            rows.push(row("result", "", &|step| answer(result(step, model))));
        }
        if self.detail == Detail::Full {
            rows.push(row("victim", "", &|step| keys(step, &step.evictions)));
            if model == Model::Kv {
                rows.push(row("removed", "", &|step| keys(step, &step.removals)));
            }
        }
        rows
    }

    pub(super) fn frame_name(&self, frame: usize) -> String {
        let Some(sets) = &self.shown.sets else { return format!("frame {frame}") };
        let (set, line) = (sets.shown[frame / sets.ways as usize], frame % sets.ways as usize);
        // Where only the sets that are touched are shown, their numbers are answers.
        let set = if self.detail == Detail::Blank && self.is_large() { "__".into() } else { set.to_string() };
        if sets.ways == 1 { format!("set {set}") } else { format!("set {set} line {line}") }
    }

    fn frame_cell(&self, step: &Step, page: Option<&Resident>, hand: &str, is_requested: bool) -> String {
        let name = |page: &Resident| shortened(&step.label(&page.key));
        match page {
            _ if self.detail != Detail::Full => page.map_or("-".into(), name),
            None => format!("{hand} -"),
            Some(page) if is_requested => format!("{hand}[{}]{}", name(page), page.state),
            Some(page) => format!("{hand} {} {}", name(page), page.state).trim_end().into(),
        }
    }
}

/// Long keys are cut in the middle, as they tend to differ at their ends. The reasons give them whole.
pub(super) fn shortened(key: &str) -> String {
    let letters: Vec<char> = key.chars().collect();
    if letters.len() <= MAX_KEY_LEN {
        return key.into();
    }
    letters[..8].iter().chain(&['…']).chain(&letters[letters.len() - (MAX_KEY_LEN - 9)..]).collect()
}

fn keys(step: &Step, gone: &[Eviction]) -> String {
    gone.iter().map(|it| shortened(&step.label(&it.key))).collect::<Vec<_>>().join(",")
}

fn request(step: &Step, model: Model) -> String {
    match model {
        Model::Kv => format!("{} {}", step.operation, shortened(&step.key)),
        _ => {
            step.written_address().unwrap_or_else(|| shortened(&step.key))
                + if step.is_write { "(w)" } else { "" }
        }
    }
}

fn time(step: &Step) -> String {
    let milliseconds = (step.seconds.unwrap_or(0.0) * 1000.0).round() as u64;
    Span::from(Duration::from_millis(milliseconds)).to_string()
}

fn result(step: &Step, model: Model) -> String {
    match (model, step.operation, step.miss_cause) {
        (_, _, Some(cause)) => return format!("MISS {cause}"),
        (Model::Kv, Operation::Delete, _) if step.is_hit => "deleted",
        (Model::Kv, Operation::Flush, _) => "flushed",
        (Model::Kv, Operation::Read, _) => "hit",
        (Model::Kv, ..) if step.is_stored && step.declined.is_none() => "stored",
        (Model::Kv, ..) => "-",
        _ if step.is_hit => "hit",
        _ => "FAULT",
    }
    .into()
}
