//! The answer to `explain`.

use std::io::{self, Write};
use std::slice;

use ousted::Message;
use ousted::cache::ask::Explanations;
use ousted::cache::{Eviction, Explanation, Model, Step, TraceSummary};
use serde_json::{Value, json};

use crate::conventions::verdict;
use crate::{Answer, Format, View, csv, grid};

impl Answer for Explanations {
    fn traces(&self) -> &[TraceSummary] {
        slice::from_ref(&self.explanations[0].trace)
    }

    fn notes(&self, format: Format) -> Vec<Message> {
        let (all, mut notes) = (&self.explanations, Vec::new());
        for note in all.iter().flat_map(|shown| &shown.trace.notes) {
            if !all[0].trace.notes.contains(note) && !notes.contains(note) {
                notes.push(note.clone());
            }
        }
        notes.extend(all.iter().filter(|_| format == Format::Csv).flat_map(verdict).map(Message::remark));
        notes
    }

    fn write_table(&self, out: &mut dyn Write, view: View<'_>) -> io::Result<()> {
        grid::write_table(out, &self.explanations, self.grid, view.width, view.has_colour)
    }

    fn write_csv(&self, out: &mut dyn Write, view: View<'_>) -> io::Result<()> {
        let all = &self.explanations;
        csv::write(out, view.no_header, csv::led_by("trace", &all[0].trace.path, csv_rows(all)))
    }
}

/// Several explanations share one set of columns, of which two tell them apart.
fn csv_rows(all: &[Explanation]) -> impl Iterator<Item = Value> {
    let frames = all.iter().map(|shown| shown.steps[0].frames.len()).max().unwrap_or(0);
    let steps = all.iter().flat_map(|shown| shown.steps.iter().map(move |step| (shown, step)));
    steps.map(move |(shown, step)| {
        let mut row = csv_row(step, frames, shown.trace.model);
        if all.len() > 1 {
            row["policy"] = json!(shown.outcome.policy);
            row["capacity"] = json!(shown.outcome.capacity);
        }
        // Each explanation has the same columns, so that they go under one header.
        if all.iter().any(|it| it.sets.is_some()) {
            row["set"] = json!(step.set);
            row["tag"] = json!(step.tag);
            row["miss_cause"] = json!(step.miss_cause);
        }
        if step.address.is_some() {
            row["address"] = json!(step.address);
            row["offset"] = json!(step.offset);
        }
        if all.iter().any(|it| it.outcome.mean_resident.is_some()) {
            row["resident"] = json!(step.resident);
        }
        row
    })
}

/// The columns of the kv model come after the frames, and only under that model.
fn csv_row(step: &Step, frames: usize, model: Model) -> Value {
    let keys = |gone: &[Eviction]| gone.iter().map(|it| it.key.clone()).collect::<Vec<_>>();
    let mut row = json!({
        "step": step.step,
        "key": step.key,
        "write": step.is_write,
        "hit": step.is_hit,
        "evicted": keys(&step.evictions),
        "reason": step.reasons().collect::<Vec<_>>().join(". "),
        "hand": step.hand,
    });
    for frame in 0..frames {
        let page = step.frames.get(frame).and_then(Option::as_ref);
        row[format!("frame_{frame}")] = json!(page.map(|page| &page.key));
        row[format!("state_{frame}")] = json!(page.map(|page| &page.state));
    }
    if model == Model::Kv {
        row["op"] = json!(step.operation);
        row["seconds"] = json!(step.seconds);
        row["miss_cause"] = json!(step.miss_cause);
        row["removed"] = json!(keys(&step.removals));
    }
    row
}
