//! Standard error, for notes, errors and progress, and what is known of the terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use ousted::cache::ask::Host;
use ousted::cache::{Progress, Stage, TraceSummary};
use ousted_render::{Answer, Format, escape};

use crate::patience::Patience;

static BAR: Mutex<Option<(ProgressBar, Progress)>> = Mutex::new(None);

/// The line must be safe for a terminal already. A closed standard error is no reason to fail.
pub fn print_line(line: &str) {
    clear_progress();
    writeln!(io::stderr(), "{line}").ok();
}

pub fn note(text: impl ToString) {
    print_line(&format!("note: {}", escape::terminal(&text.to_string())));
}

/// Says what was read and assumed.
pub fn tell(answer: &impl Answer, format: Format) {
    answer.traces().iter().for_each(tell_read);
    answer.notes(format).iter().for_each(note);
}

pub fn tell_read(trace: &TraceSummary) {
    print_line(&format!("read {}", escape::terminal(&trace.to_string())));
    trace.notes.iter().for_each(note);
}

/// A host that shows progress in a terminal, and suggests a sample if the run will take minutes.
pub fn host() -> Host {
    let (mut host, patience, is_terminal) =
        (Host::default(), Patience::default(), io::stderr().is_terminal());
    host.on_progress = Some(Arc::new(move |progress| {
        patience.advice(progress).into_iter().for_each(note);
        if is_terminal {
            show_progress(progress);
        }
    }));
    host
}

/// Threads report a little out of order, so only a long way back means a new round.
pub fn is_new_round(last: Progress, now: Progress) -> bool {
    (last.stage, last.total) != (now.stage, now.total) || now.done < last.done / 2
}

fn show_progress(now: Progress) {
    let Ok(mut shown) = BAR.lock() else { return };
    if let Some((bar, _)) = shown.take_if(|(_, last)| is_new_round(*last, now)) {
        bar.finish_and_clear();
    }
    let (bar, last) = shown.get_or_insert_with(|| {
        let template = match (now.stage, now.total) {
            (Stage::Reading, None) => "reading {bytes} at {bytes_per_sec}",
            (Stage::Reading, Some(_)) => "reading {wide_bar} {percent}% at {bytes_per_sec}, {eta} left",
            (Stage::Comparing, _) => "comparing {wide_bar} {pos} of {len} traces, {eta} left",
            _ => "simulating {wide_bar} {percent}% at {msg}M requests/s, {eta} left",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        (now.total.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style), now)
    });
    *last = now;
    // A quick run never shows a bar.
    if bar.elapsed() > Duration::from_millis(200) {
        bar.set_message(format!("{:.0}", now.done as f64 / bar.elapsed().as_secs_f64() / 1e6));
        bar.set_position(now.done);
    }
}

pub fn clear_progress() {
    if let Some((bar, _)) = BAR.lock().ok().and_then(|mut shown| shown.take()) {
        bar.finish_and_clear();
    }
}

/// Whether standard output takes colour. It heeds `NO_COLOR` and `CLICOLOR_FORCE`.
pub fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// The columns that output should fit: `COLUMNS`, or the terminal's, or 100.
pub fn width() -> usize {
    let of_terminal = || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
    std::env::var("COLUMNS")
        .ok()
        .and_then(|it| it.parse().ok())
        .or_else(of_terminal)
        .unwrap_or(100)
        .clamp(20, 1000)
}
