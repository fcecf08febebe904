//! `levels`.

use serde::Deserialize;

use super::groups::Resources;
use super::source::{Host, Source};
use crate::base::{Error, Result, Setting, message};
use crate::cache::analysis::{Hierarchy, LevelSpec, Tool, levels};
use crate::cache::trace::{PageSize, TraceOptions};
use crate::cache::types::{Cost, Model};

/// Send a trace through several levels of cache, such as a processor's
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[non_exhaustive]
pub struct Levels {
    /// A cache, from the nearest: a policy with capacity=, and optionally ways=, line= (64B for addresses),
    /// holds=code|data and time=. Repeat it for each level
    #[cfg_attr(feature = "clap", arg(long, value_name = "SPEC", required = true))]
    pub level: Vec<LevelSpec>,
    /// Count as this tool does [default: each line that a record touches is a request, and a modify is a write]
    #[cfg_attr(feature = "clap", arg(long, value_name = "TOOL"))]
    pub convention: Option<Tool>,
    /// What a miss in every level takes on top of their times, such as 100ns or 200cycles
    #[cfg_attr(feature = "clap", arg(long, value_name = "TIME"))]
    pub miss_time: Option<Cost>,
    /// How to read the trace.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub reading: TraceOptions,
    /// Threads and memory.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub resources: Resources,
}

impl Levels {
    /// Reads the trace once, under the page model.
    pub fn run(&self, source: Source, host: &Host) -> Result<Hierarchy> {
        if self.level.is_empty() {
            let cure = message!("give one, as in ", Setting::Level.to("lru:capacity=32KiB:ways=8"));
            return Err(Error::usage("there is no level", cure));
        }
        if self.reading.model_or(Model::Page) == Model::Kv {
            let cause = "levels take every record for a request, and have no deletes or expiry";
            let cure = message!("leave out ", Setting::Model, " and the settings of TTLs and overhead");
            return Err(Error::usage(cause, cure).or_else("simulate one cache instead"));
        }
        let mut reading = TraceOptions { model: Some(Model::Page), ..self.reading.clone() };
        // A size of line is what tells that `0x` numbers are addresses.
        if let Some(line) = self.level.iter().filter_map(|level| level.line).min() {
            reading.page_size = Some(PageSize::Bytes(line));
        }
        let trace = source.open(&reading, host)?.passing_over_deletes(Some("levels have none".into()));
        let options = &self.resources.options(host);
        levels(trace, &self.level, self.reading.page_bytes(), self.convention, self.miss_time, options)
    }
}
