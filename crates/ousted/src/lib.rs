//! ousted is a fast cache and page-replacement simulator. It also works out race standings and compares rankings.
//!
//! - [`cache`] runs eviction policies on a trace of requests. It counts their misses, finds the capacity that
//!   reaches a hit ratio, and explains each eviction.
//! - [`race`] works out standings from overtakes or from lap times.
//! - [`rank`] measures how far apart two rankings are, and completes a partial one.
//!
//! To read a file, a stream or bytes in memory, wrap it in an [`Input`]. Bad input gives an [`Error`], never a
//! panic, and the library never prints or exits.
//!
//! This example runs LRU on three requests at two capacities. The two objects fit together only in the larger.
//!
//! ```
//! use ousted::Input;
//! use ousted::cache::{ReplayOptions, Trace, TraceOptions, simulate};
//!
//! let input = Input::from_bytes("requests.csv", "key,size\na,600\nb,500\na,600\n");
//! let trace = Trace::open(input, &TraceOptions::default())?;
//! let run = simulate(trace, &["lru".parse()?], &["1KiB".parse()?, "2KiB".parse()?], &ReplayOptions::default())?;
//! assert_eq!((run.results[0].misses, run.results[1].misses), (3, 2));
//! # Ok::<(), ousted::Error>(())
//! ```

pub mod cache;
pub mod race;
pub mod rank;

mod base;
mod collections;
mod host;
mod input;

pub use base::error::{Error, ErrorKind, Result};
pub use base::message::{Message, NoteKind, Setting};
#[doc(hidden)]
pub use base::message::{Part, as_one_word};
pub use base::settings::request_from;
#[cfg(feature = "clap")]
#[doc(hidden)]
pub use base::settings::{Declared, declared};
#[doc(hidden)]
pub use base::words::{counted, grouped, percent};
#[doc(hidden)]
pub use host::machine::claim_allocator;
pub use host::resources::prepare_for_ulimit;
pub use input::{Compression, Delimiter, Filter, Input, Solve, Strictness, TableOptions};
