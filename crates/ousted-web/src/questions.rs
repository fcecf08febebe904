//! Each question: its request from the page's fields, and its answer as JSON and as what the page draws.

use std::sync::Arc;

use clap::Args;
use ousted::cache::ask::{self, Host};
use ousted::cache::{Progress, Stage};
use ousted_render::{Answer, Format, View, escape, grid, in_page, report};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::request::Request;
use crate::wording::{Refusal, in_parts};
use crate::{form, worker};

/// A browser takes seconds to lay out more.
const MAX_CELLS: u64 = 50_000;

pub fn reply(request: &Request) -> Value {
    answer(request).map_or_else(|refusal| json!({"refusal": refusal}), |answer| json!({"answer": answer}))
}

fn answer(request: &Request) -> Result<Value, Refusal> {
    let (source, host) = (request.source(), &host());
    let view = View { width: request.width.unwrap_or(View::default().width), ..View::default() };
    Ok(match &*request.question {
        "form" => form::describe(),
        "explain" => {
            let found = begin::<ask::Explain>(request, None)?.0.run(source, host)?;
            let cells = grid::cell_count(&found.explanations);
            if cells > MAX_CELLS {
                return Err(Refusal::too_large(format!(
                    "the grids would have {} cells",
                    ousted::grouped(cells)
                )));
            }
            shown(&found, grid::in_page(&found.explanations))
        }
        "curve" => {
            let (mut asked, _) = begin::<ask::Curve>(request, Some("--plot faults.svg"))?;
            asked.draws_figure = true;
            let found = asked.run(source, host)?;
            shown(&found, in_page::curves(&found))
        }
        "inspect" => {
            let found = begin::<ask::Inspect>(request, None)?.0.run(source, host)?;
            shown(&found, written(&found, Format::Table, view).into())
        }
        "simulate" => {
            let found = begin::<ask::Simulate>(request, None)?.0.run(source, host)?;
            shown(&found, written(&found, Format::Table, view).into())
        }
        "size" => {
            let found = begin::<ask::Size>(request, None)?.0.run(source, host)?;
            shown_as(&found, Format::Json, in_page::sizing(&found))
        }
        "report" => {
            let (asked, command) = begin::<ask::Report>(request, Some("--output report.html"))?;
            let found = asked.run(source, host)?;
            shown(&found.curves, report::page(&found, None, &command).into())
        }
        other => panic!("the page asked for {other}"),
    })
}

/// The page is told the command first, so that it has one to offer even if memory runs out.
fn begin<Asked: Args + DeserializeOwned>(
    request: &Request,
    output: Option<&str>,
) -> Result<(Asked, String), Refusal> {
    let command = request.command::<Asked>(output);
    worker::tell(&json!({"command": command}));
    Ok((request.asked()?, command))
}

fn host() -> Host {
    let mut host = Host::default();
    host.on_progress = Some(Arc::new(|Progress { stage, done, total, .. }| {
        worker::tell(
            &json!({"progress": {"isReading": stage == Stage::Reading, "done": done, "total": total}}),
        );
    }));
    host
}

fn shown(result: &impl Answer, view: Value) -> Value {
    shown_as(result, Format::Table, view)
}

/// The notes add what a view like this format has no place for.
fn shown_as(result: &impl Answer, format: Format, view: Value) -> Value {
    let (trace, further) = (&result.traces()[0], result.notes(format));
    json!({
        "read": escape::terminal(&trace.to_string()),
        "notes": Vec::from_iter(trace.notes.iter().chain(&further).map(in_parts)),
        "json": written(result, Format::Json, View::default()),
        "view": view,
    })
}

fn written(result: &impl Answer, format: Format, view: View<'_>) -> String {
    let mut text = Vec::new();
    result.write(&mut text, format, view).expect("memory takes any write");
    String::from_utf8(text).expect("an answer is text")
}
