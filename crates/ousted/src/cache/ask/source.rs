//! What a front end gives a request: the trace, and a way to follow and stop the work.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::base::{Error, Result};
use crate::cache::trace::{SuppliedTable, Trace, TraceOptions};
use crate::cache::types::Progress;
use crate::input::Input;

/// Where a trace comes from.
#[non_exhaustive]
pub enum Source {
    /// Files, where `-` is standard input. Several are one trace, merged by time.
    Files(Vec<PathBuf>),
    /// A reference string, such as `7 0 1 2(w)`.
    Refs(String),
    /// Any stream of bytes.
    Input(Input),
    /// Several streams, merged by time.
    Inputs(Vec<Input>),
    #[doc(hidden)]
    Table(SuppliedTable),
}

impl Source {
    pub(super) fn open(self, options: &TraceOptions, host: &Host) -> Result<Trace> {
        match self {
            Self::Files(paths) => {
                let mut seen = HashSet::new();
                let real = |path: &PathBuf| host.folder.join(path).canonicalize().unwrap_or(path.clone());
                if let Some(path) = paths.iter().find(|path| !seen.insert(real(path))) {
                    return Err(Error::usage(
                        format!("{} is named twice", path.display()),
                        "name each file once",
                    ));
                }
                let inputs = paths.iter().map(|path| Input::named_in(&host.folder, path));
                Trace::open_all(inputs.collect::<Result<Vec<_>>>()?, options)
            }
            Self::Refs(refs) => Trace::from_refs(&refs, options),
            Self::Input(input) => Trace::open(input, options),
            Self::Inputs(inputs) => Trace::open_all(inputs, options),
            Self::Table(table) => Trace::from_table(table, options),
        }
    }
}

/// The program that asks.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Host {
    /// Called after each batch of requests, from any thread.
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    /// Set it, from any thread, to stop the work with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub cancel: Option<Arc<AtomicBool>>,
    /// Where relative paths start, if not in the current folder.
    pub folder: PathBuf,
}
