//! What a call asks for, and what it asks about.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use ousted::cache::PolicyChoice;
use ousted::cache::ask::{self, Source};
use ousted::{Input, Solve, declared, race, rank};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::policy::GivenPolicy;
use crate::run::Run;
use crate::table::GivenTable;

/// As `ousted._requests.Request` has it.
#[derive(FromPyObject)]
pub struct Request {
    /// Such as "cache simulate".
    pub question: String,
    /// The keywords, as a JSON object.
    settings: String,
    policies: Vec<GivenPolicy>,
    pub title: Option<String>,
    pub draws_figure: bool,
}

impl Request {
    pub fn settings<Asked: DeserializeOwned>(&self) -> Result<Asked> {
        Ok(ousted::request_from(&serde_json::from_str(&self.settings)?)?)
    }

    pub fn policies(&self, run: &Arc<Run>) -> Result<Vec<PolicyChoice>> {
        Ok(self.policies.iter().map(|it| it.choices(run)).collect::<ousted::Result<Vec<_>>>()?.concat())
    }
}

/// An input, as `ousted._sources` prepares it.
pub enum Given {
    Path(PathBuf),
    Refs(String),
    /// A name, and the contents of a file.
    Bytes(String, Vec<u8>),
    Table(GivenTable),
}

impl FromPyObject<'_, '_> for Given {
    type Error = PyErr;

    /// A derived conversion would hide why a table was refused.
    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        (given.extract().map(Self::Path))
            .or_else(|_| given.extract().map(|(refs,)| Self::Refs(refs)))
            .or_else(|_| given.extract().map(|(name, bytes)| Self::Bytes(name, bytes)))
            .or_else(|_| given.extract().map(Self::Table))
    }
}

impl Given {
    pub fn into_source(self, run: &Arc<Run>) -> Source {
        match self {
            Self::Path(path) => Source::Files(vec![path]),
            Self::Refs(refs) => Source::Refs(refs),
            Self::Bytes(name, bytes) => Source::Input(Input::from_bytes(name, bytes)),
            Self::Table(table) => Source::Table(table.open(run)),
        }
    }

    pub fn into_input(self) -> Result<Input> {
        match self {
            Self::Path(path) => Ok(Input::named(&path)?),
            Self::Bytes(name, bytes) => Ok(Input::from_bytes(name, bytes)),
            _ => bail!("only a trace can be given so"),
        }
    }
}

/// A question's settings as its request declares them: the keyword, how it takes values, and its help.
#[pyfunction]
pub fn keywords(question: &str) -> Vec<(String, &'static str, String)> {
    let settings = match question {
        "cache simulate" => declared::<ask::Simulate>(),
        "cache curve" => declared::<ask::Curve>(),
        "cache size" => declared::<ask::Size>(),
        "cache compare" => declared::<ask::Compare>(),
        "cache explain" => declared::<ask::Explain>(),
        "cache exercise" => declared::<ask::Exercise>(),
        "cache levels" => declared::<ask::Levels>(),
        "cache report" => declared::<ask::Report>(),
        "cache inspect" => declared::<ask::Inspect>(),
        "race laps" => declared::<race::ask::Laps>(),
        "rank compare" => declared::<rank::ask::Compare>(),
        "rank complete" => declared::<rank::ask::Complete>(),
        _ => declared::<Solve>(),
    };
    settings.into_iter().map(|it| (it.name, it.takes, it.help)).collect()
}
