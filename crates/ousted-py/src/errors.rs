//! Errors as Python's exceptions, with settings spelled as keyword arguments.

use std::error::Error as _;
use std::io;

use clap::error::ContextKind;
use ousted::{Message, Setting};
use ousted_cli::failure::Failure;
use pyo3::prelude::*;

pyo3::import_exception!(ousted._messages, Error);

/// The settings that are switched on, where the others take a value.
const SWITCHES: [&str; 3] = ["skip_bad_lines", "skip_empty", "strict"];

pub fn with_keywords(message: &Message) -> String {
    message.spelled(as_keyword)
}

fn as_keyword(setting: &Setting) -> String {
    let name = setting.name();
    match setting.value() {
        None if SWITCHES.contains(&name) => format!("{name}=True"),
        None => format!("`{name}`"),
        Some("yes") if name == "header" => "header=True".into(),
        Some("no") if name == "header" => "header=False".into(),
        Some(number) if number.parse::<u64>().is_ok_and(|it| it.to_string() == number) => {
            format!("{name}={number}")
        }
        Some(text) => format!("{name}={}", serde_json::Value::from(text)),
    }
}

/// What `ousted._messages.exception` makes an exception of.
#[derive(Default, IntoPyObject)]
pub struct Refusal {
    problem: String,
    help: String,
    /// Whether the two are the command's own words, in which flags are yet to be spelled as keywords.
    has_flags: bool,
    file: Option<String>,
    line: Option<u64>,
    /// The name of the `errno`, for a failure to read or write.
    errno: Option<&'static str>,
}

impl From<&ousted::Error> for Refusal {
    fn from(error: &ousted::Error) -> Self {
        Self {
            problem: with_keywords(&error.fault()),
            help: with_keywords(error.cure()),
            has_flags: false,
            file: error.file().map(String::from),
            line: error.line(),
            errno: error.io_kind().map(errno),
        }
    }
}

impl From<&clap::Error> for Refusal {
    fn from(error: &clap::Error) -> Self {
        let cause = error.source().and_then(|cause| cause.downcast_ref::<ousted::Error>());
        if let Some((cause, flag)) = cause.zip(error.get(ContextKind::InvalidArg)) {
            let flag = flag.to_string();
            let keyword =
                flag.trim_start_matches('-').split(' ').next().unwrap_or_default().replace('-', "_");
            let refusal = Self::from(cause);
            return Self { problem: format!("{keyword}: {}", refusal.problem), ..refusal };
        }
        // The paragraphs after the first are about the command line.
        let text = error.to_string();
        let first = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        let problem = first.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        Self { problem, has_flags: true, ..Self::default() }
    }
}

impl From<&Failure> for Refusal {
    fn from(failure: &Failure) -> Self {
        Self {
            problem: failure.problem.clone(),
            help: failure.help.clone(),
            has_flags: true,
            errno: failure.io_kind.map(errno),
            ..Self::default()
        }
    }
}

fn errno(kind: io::ErrorKind) -> &'static str {
    match kind {
        io::ErrorKind::NotFound => "ENOENT",
        io::ErrorKind::NotADirectory => "ENOTDIR",
        io::ErrorKind::PermissionDenied => "EACCES",
        io::ErrorKind::StorageFull => "ENOSPC",
        _ => "EIO",
    }
}

pub fn from_any(py: Python<'_>, error: anyhow::Error) -> PyErr {
    let refusal = if let Some(error) = error.downcast_ref::<ousted::Error>() {
        Refusal::from(error)
    } else if let Some(error) = error.downcast_ref::<clap::Error>() {
        Refusal::from(error)
    } else if let Some(failure) = error.downcast_ref::<Failure>() {
        Refusal::from(failure)
    } else {
        let errno = error.downcast_ref::<io::Error>().map(|error| errno(error.kind()));
        Refusal { problem: error.to_string(), errno, ..Refusal::default() }
    };
    let exception = py.import("ousted._messages").and_then(|it| it.call_method1("exception", (refusal,)));
    exception.map_or_else(|failure| failure, PyErr::from_value)
}
