//! Replays a stream of events and says who ends up where.
//!
//! - [`cache`]: which policy, and how much memory, for this trace? Why did this page go?
//! - [`race`]: standings from overtakes, or from a timing export.
//! - [`rank`]: completing a ranking, and how far apart two rankings are.
//!
//! Every reader takes an [`Input`], and every failure is an [`Error`]. The library never prints, exits or
//! panics on input.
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

mod collections;
mod error;
mod input;
mod machine;
mod message;
mod overlap;
mod resources;
mod rng;
#[cfg(test)]
mod testing;
mod words;

pub use error::{Error, ErrorKind, Result};
pub use input::{Compression, Delimiter, Filter, Input, Strictness, TableOptions};
pub use message::{Message, Setting};
pub use resources::prepare_for_ulimit;
