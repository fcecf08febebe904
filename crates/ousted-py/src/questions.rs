//! Each question: its request from a dictionary, and its answer as JSON and views.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use anyhow::{Result, bail};
use ousted::cache::ask;
use ousted::{Message, NoteKind, Solve, cache, race, rank};
use ousted_render::{self as render, Format, Solution, View, grid, lists, report};
use pyo3::prelude::*;
use serde::Serialize;

use crate::errors::with_keywords;
use crate::request::{Given, Request};
use crate::run::Run;

/// A result as plain data, which pickles.
#[derive(IntoPyObject)]
pub struct Answer {
    json: String,
    notes: Vec<PlainNote>,
    /// The result in other forms, such as "svg".
    views: HashMap<&'static str, String>,
}

/// Its text, and whether it could change the answer.
pub type PlainNote = (String, bool);

pub fn plain(note: &Message) -> PlainNote {
    (with_keywords(note), note.kind() == NoteKind::Doubt)
}

impl Answer {
    pub fn bare(result: &impl Serialize) -> Result<Self> {
        Ok(Self { json: serde_json::to_string(result)?, notes: Vec::new(), views: HashMap::new() })
    }

    fn of(result: &impl render::Answer) -> Result<Self> {
        let (read, further) = (result.traces().first(), result.notes(Format::Json));
        let notes = read.iter().flat_map(|trace| &trace.notes).chain(&further).map(plain).collect();
        Ok(Self { notes, ..Self::bare(result)? }.with("read", read.map(ToString::to_string)))
    }

    fn drawn(result: &impl render::Answer, request: &Request) -> Result<Self> {
        Ok(Self::of(result)?.with("svg", result.figure(request.title.as_deref())))
    }

    fn solved(solution: &impl Solution, request: &Solve) -> Result<Self> {
        let working = request.explain.then(|| {
            text_of(|out| {
                solution.write_working(out, View::default()).and_then(|()| solution.write_line(out))
            })
        });
        Ok(Self::of(solution)?.with("explanation", working.transpose()?))
    }

    pub fn with(mut self, name: &'static str, view: impl Into<Option<String>>) -> Self {
        self.views.extend(view.into().map(|view| (name, view)));
        self
    }
}

fn text_of(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<String> {
    let mut text = Vec::new();
    write(&mut text)?;
    Ok(String::from_utf8(text)?)
}

/// Answers a request, such as "cache simulate", about these inputs.
#[pyfunction]
#[pyo3(name = "ask", signature = (request, inputs, on_progress=None))]
pub fn answer(
    py: Python<'_>,
    request: Request,
    inputs: Vec<Given>,
    on_progress: Option<&Bound<'_, PyAny>>,
) -> PyResult<Answer> {
    Run::watch(py, on_progress, move |run| match request.question.strip_prefix("cache ") {
        Some(question) if !matches!(question, "exercise" | "policies" | "formats" | "solve") => about_trace(
            question,
            &request,
            inputs.into_iter().next().expect("there is a trace").into_source(run),
            run,
        ),
        _ => about_inputs(&request, inputs),
    })
}

fn about_trace(question: &str, request: &Request, source: ask::Source, run: &Arc<Run>) -> Result<Answer> {
    let (policy, host) = (request.policies(run)?, &run.host());
    match question {
        "simulate" => {
            let mut asked: ask::Simulate = request.settings()?;
            (asked.policy, asked.draws_figure) = (policy, request.draws_figure);
            Answer::drawn(&asked.run(source, host)?, request)
        }
        "curve" => {
            let mut asked: ask::Curve = request.settings()?;
            (asked.policy, asked.draws_figure) = (policy, request.draws_figure);
            Answer::drawn(&asked.run(source, host)?, request)
        }
        "size" => {
            let mut asked: ask::Size = request.settings()?;
            asked.policy = policy;
            Answer::of(&asked.run(source, host)?)
        }
        "explain" => {
            let mut asked: ask::Explain = request.settings()?;
            asked.policy = policy;
            let found = asked.run(source, host)?;
            let (all, detail) = (&found.explanations, found.grid);
            Ok(Answer::of(&found)?
                .with("text", text_of(|out| render::Answer::write_table(&found, out, View::default()))?)
                .with("html", text_of(|out| grid::write_html(out, all, detail))?)
                .with("markdown", text_of(|out| grid::write_markdown(out, all, detail))?)
                .with("latex", text_of(|out| grid::write_latex(out, all, detail))?))
        }
        "report" => {
            let mut asked: ask::Report = request.settings()?;
            asked.policy = policy;
            let found = asked.run(source, host)?;
            let page = report::page(&found, request.title.as_deref(), "ousted.report(…), in Python");
            Ok(Answer::of(&found.curves)?.with("page", page))
        }
        "levels" => Answer::of(&request.settings::<ask::Levels>()?.run(source, host)?),
        "inspect" => Answer::of(&request.settings::<ask::Inspect>()?.run(source, host)?),
        other => bail!("{other} is not a question about one trace"),
    }
}

fn about_inputs(request: &Request, inputs: Vec<Given>) -> Result<Answer> {
    let mut inputs = inputs.into_iter();
    let mut input = || inputs.next().expect("the caller gives each input").into_input();
    match &*request.question {
        "cache exercise" => {
            let found = request.settings::<ask::Exercise>()?.run()?;
            let latex = text_of(|out| grid::write_worksheets(out, &found, request.title.as_deref()))?;
            Ok(Answer::of(&found)?.with("latex", latex))
        }
        "cache policies" => Answer::of(&lists::Policies),
        "cache formats" => Answer::of(&lists::Formats),
        "race laps" => Answer::drawn(&request.settings::<race::ask::Laps>()?.run(input()?)?, request),
        "rank compare" => Answer::of(&request.settings::<rank::ask::Compare>()?.run(input()?, input()?)?),
        "rank complete" => Answer::of(&request.settings::<rank::ask::Complete>()?.run(input()?, input()?)?),
        problem => {
            let asked: Solve = request.settings()?;
            match problem {
                "cache solve" => Answer::solved(&cache::solve(&asked, input()?)?, &asked),
                "rank solve" => Answer::solved(&rank::Prefix::read(input()?, asked.strictness())?, &asked),
                "race solve" => {
                    let solution = race::ask::solve(&asked, input()?, request.draws_figure)?;
                    let figure = request.draws_figure.then(|| render::Answer::figure(&solution, None));
                    Ok(Answer::solved(&solution, &asked)?.with("svg", figure.flatten()))
                }
                other => bail!("{other} is not a question"),
            }
        }
    }
}
