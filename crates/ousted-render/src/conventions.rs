//! Which conventions give the number of faults that someone else got.

use ousted::cache::{Convention, Counting, Explanation, PolicySpec};

fn counting(convention: &Convention) -> &'static str {
    match convention.counting {
        Counting::WithoutFirstFills => "not counting loads into empty frames",
        Counting::WithoutFirstTouches => "not counting first touches",
        _ => "counting every fault",
    }
}

/// A sentence and then a list, a line each. It is empty if no answer was given.
pub fn verdict(shown: &Explanation) -> Vec<String> {
    let Some(answer) = shown.answer else { return Vec::new() };
    let faults = super::numbers::counted(answer, "fault");
    let matching = shown.conventions.iter().enumerate().filter(|(_, it)| it.faults == answer);
    let mut lines: Vec<String> = matching
        .map(|(index, it)| {
            let parting = match it.parts_at {
                Some(step) => format!("the first difference is at step {step}"),
                None if index == 0 => "this is the run above".into(),
                None => "it never differs from the run above".into(),
            };
            format!("- {}, {}: {parting}", it.policy, counting(it))
        })
        .collect();
    let opening = match lines.len() {
        0 => format!("No convention gives {faults}. They give:"),
        1 => format!("This convention gives {faults}:"),
        _ => format!("These conventions give {faults}:"),
    };
    if lines.is_empty() {
        lines.extend(
            shown.conventions.iter().map(|it| format!("- {}: {}, {}", it.faults, it.policy, counting(it))),
        );
    }
    lines.insert(0, opening);
    if !shown.other_policies.is_empty() {
        let names: Vec<String> = shown.other_policies.iter().map(PolicySpec::short_name).collect();
        let also = if shown.conventions.iter().any(|it| it.faults == answer) { " also" } else { "" };
        let notice = format!("{answer} is{also} the count of {}.", names.join(" and of "));
        lines.insert(if also.is_empty() { 0 } else { lines.len() }, notice);
    }
    lines
}
