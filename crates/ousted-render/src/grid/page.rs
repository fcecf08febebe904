//! Grids in the parts that the page in `web/` lays out, with a few sentences on each step.

use ousted::cache::{Explanation, Resident, Start, Step};
use serde_json::{Value, json};

use super::rows::shortened;
use super::{Detail, Sheet};
use crate::escape;
use crate::matrix::full_label;
use crate::numbers::counted;

/// How many cells of frames the grids have.
pub fn cell_count(explanations: &[Explanation]) -> u64 {
    let cells = |shown| Sheet { shown, detail: Detail::Full }.frames(&shown.steps).len() * shown.steps.len();
    explanations.iter().map(|shown| cells(shown) as u64).sum()
}

pub fn in_page(explanations: &[Explanation]) -> Value {
    let sheet = |shown| {
        let (sheet, plain) = (Sheet { shown, detail: Detail::Full }, Sheet { shown, detail: Detail::Plain });
        let page = if shown.sets.is_some() { "line" } else { "page" };
        let legend = (!shown.legend.is_empty()).then(|| format!("With each {page}: {}.", shown.legend));
        json!({
            "title": format!("{} with {}", full_label(&shown.outcome), sheet.capacity()),
            "heading": sheet.heading(),
            "preamble": safe(plain.preamble().into_iter().chain(legend)),
            "miss": sheet.fault(),
            "rows": sheet.page_rows(),
            "steps": sheet.page_steps(),
            "reasons": safe(sheet.reasons()),
            "conclusions": safe(sheet.conclusions()),
        })
    };
    explanations.iter().map(sheet).collect()
}

fn safe(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    lines.into_iter().map(|line| escape::terminal(line.as_ref()).into()).collect()
}

fn mark(step: &Step) -> &'static str {
    if step.is_hit { "hit" } else { "miss" }
}

fn frame_cell(step: &Step, page: Option<&Resident>, has_hand: bool, mark: Option<&str>) -> Value {
    let text = page.map(|page| shortened(&step.label(&page.key))).unwrap_or_default();
    json!({"text": escape::terminal(&text), "state": page.map(|it| &it.state), "hasHand": has_hand, "mark": mark})
}

impl Sheet<'_> {
    fn start(&self) -> Option<&Start> {
        self.shown.start.as_ref().filter(|_| self.shown.steps[0].step == 1)
    }

    /// The rows of the other media, where those of frames have their cells in parts.
    fn page_rows(&self) -> Vec<Value> {
        let steps = &self.shown.steps;
        let (frames, first_frame) = (self.frames(steps), self.frame_name(0));
        let mut rows = Vec::new();
        for row in self.rows(steps, &[0], "") {
            if row[0] == first_frame {
                rows.extend(frames.iter().map(|&frame| self.frame_row(frame, frame == frames[0])));
            } else {
                rows.push(self.text_row(&row[0], &row[1..]));
            }
        }
        rows
    }

    fn text_row(&self, label: &str, texts: &[String]) -> Value {
        let steps = self.start().map(|_| None).into_iter().chain(self.shown.steps.iter().map(Some));
        let cell = |(text, step): (&String, Option<&Step>)| match step.filter(|_| label == "result") {
            Some(step) if step.is_hit => json!({"text": text, "mark": mark(step)}),
            Some(step) => json!({"text": self.fault(), "state": step.miss_cause, "mark": mark(step)}),
            None => json!({"text": escape::terminal(text)}),
        };
        let classes = match label {
            "request" => "given request",
            "step" | "time" => "given",
            _ => "answer",
        };
        json!({"label": label, "classes": classes, "cells": Vec::from_iter(texts.iter().zip(steps).map(cell))})
    }

    fn frame_row(&self, frame: usize, is_first: bool) -> Value {
        let steps = &self.shown.steps;
        let start =
            self.start().map(|it| frame_cell(&steps[0], it.frames.get(frame), it.hand == Some(frame), None));
        let cells = steps.iter().map(|step| {
            let mark = (step.frame == Some(frame)).then(|| mark(step));
            frame_cell(step, step.frames[frame].as_ref(), step.hand == Some(frame), mark)
        });
        let opens_set =
            self.shown.sets.as_ref().is_some_and(|it| it.ways > 1 && (frame as u64).is_multiple_of(it.ways));
        json!({
            "label": self.frame_name(frame),
            "classes": if is_first || opens_set { "frame opens-set" } else { "frame" },
            "cells": Vec::from_iter(start.into_iter().chain(cells)),
        })
    }

    fn page_steps(&self) -> Vec<Value> {
        let (steps, mut misses) = (&self.shown.steps, 0);
        let since = if steps[0].step == 1 { "So far".into() } else { format!("From step {}", steps[0].step) };
        let described = |(index, step): (usize, &Step)| {
            misses += u64::from(!step.is_hit);
            let hits = counted(index as u64 + 1 - misses, "hit");
            let evicted = Vec::from_iter(step.evictions.iter().map(|it| self.name(step, &it.key)));
            let requested =
                step.written_address().map_or(self.name(step, &step.key), |it| format!("address {it}"));
            json!({
                "number": step.step,
                "question": escape::terminal(&format!("What happens when {requested} is requested?")),
                "isHit": step.is_hit,
                "rivals": safe(self.rivals(step).into_iter().map(|key| self.name(step, key))),
                "evicted": safe(evicted),
                "story": safe(self.story(step)),
                "tally": format!("{since}: {}, {hits}.", counted(misses, self.fault())),
            })
        };
        steps.iter().enumerate().map(described).collect()
    }

    fn name(&self, step: &Step, key: &str) -> String {
        let noun = match (step.set, step.address) {
            (None, _) => "page",
            (_, None) => "block",
            _ => "tag",
        };
        format!("{noun} {}", step.label(key))
    }

    /// What the request found in its set, in an order that does not give the victim away.
    fn rivals<'s>(&self, step: &'s Step) -> Vec<&'s str> {
        let is_in_set = |frame: usize| {
            self.shown.sets.as_ref().is_none_or(|it| step.set == Some(it.shown[frame / it.ways as usize]))
        };
        let stayed = step
            .frames
            .iter()
            .enumerate()
            .filter(|&(at, _)| is_in_set(at) && (step.is_hit || step.frame != Some(at)));
        let stayed = stayed.filter_map(|(_, page)| Some(&*page.as_ref()?.key));
        let mut rivals = Vec::from_iter(stayed.chain(step.evictions.iter().map(|it| &*it.key)));
        rivals.sort_by_key(|&key| (key.len(), key));
        rivals
    }

    fn story(&self, step: &Step) -> Vec<String> {
        let (name, fault) = (self.name(step, &step.key), self.fault());
        let address = step.written_address().map(|address| match step.set {
            Some(set) => format!("address {address} has {name} and goes to set {set}"),
            None => format!("address {address} is in {name}"),
        });
        let place = step.set.map_or("memory".into(), |set| format!("set {set}"));
        let outcome = match step.frame.map(|frame| self.frame_name(frame)) {
            Some(frame) if step.is_hit => format!("a hit: {name} is already in {frame}"),
            None if step.is_hit => "a hit".into(),
            Some(frame) if step.evictions.is_empty() => {
                format!("a {fault}: {name} is not in {place}, and takes {frame}, which was empty")
            }
            _ => format!("a {fault}: {name} is not in {place}"),
        };
        let sentence = |clause: String| match clause.split_once(' ') {
            // A clause may also open with a key, whose case is its own.
            Some((word @ ("a" | "address" | "block" | "in" | "page"), rest))
                if word != step.key || step.declined.is_none() =>
            {
                format!("{}{} {rest}.", word[..1].to_uppercase(), &word[1..])
            }
            _ => clause + ".",
        };
        address.into_iter().chain([outcome]).chain(step.reasons()).map(sentence).collect()
    }
}
