//! One request for each question, with every default. The command and the Python package are thin layers over this.
//!
//! A request is a plain struct whose fields are the command's flags. Fill in its default, or make it from named
//! values with [`request_from`](crate::request_from). Then `run` it on a [`Source`].
//!
//! ```
//! use ousted::cache::ask::{Host, Size, Source};
//!
//! let mut request = Size::default();
//! request.hit_ratio = vec!["50%".parse()?];
//! request.policy = vec!["lru".parse()?];
//! let sizing = request.run(Source::Refs("1 2 3 1 2 3".into()), &Host::default())?;
//! assert_eq!(sizing.results[0].outcome.as_ref().map(|it| it.capacity), Some(3));
//! # Ok::<(), ousted::Error>(())
//! ```

// A field's comment is also its flag's help, where a default stands in brackets.
#![allow(rustdoc::broken_intra_doc_links)]

mod compare;
mod curve;
mod exercise;
mod explain;
mod groups;
mod inspect;
mod levels;
mod reading;
mod simulate;
mod size;
mod source;

pub use compare::Compare;
pub use curve::{Curve, Curves, Figure, Report};
pub use exercise::{Exercise, Exercises};
pub use explain::{Detail, Explain, Explanations};
pub use groups::{Classroom, Counting, Resources, Sampling};
pub use inspect::{Convert, Inspect};
pub use levels::Levels;
pub use simulate::Simulate;
pub use size::Size;
pub use source::{Host, Source};

#[cfg(feature = "clap")]
use super::analysis::DefaultPolicies;
use super::analysis::{LevelSpec, Points, PolicyChoice, Reference};
use super::catalog::PolicySpec;
use super::trace::{PageSize, TimeUnit, TraceFormat};
use super::types::{ByteSize, CapacityList, Cost, Expiry, Latency, Model, Share, Ttl, Warmup};
use crate::base::settings::parsed_settings;

parsed_settings!(ByteSize, CapacityList, Expiry, Latency, Model, PageSize, Points, PolicyChoice, PolicySpec);
parsed_settings!(Cost, LevelSpec, Reference, Share, TimeUnit, &'static TraceFormat, Ttl, Warmup);

/// The help of `--policy`.
#[cfg(feature = "clap")]
fn policy_help(default: DefaultPolicies) -> String {
    format!(
        "The policies to run, such as lru,s3fifo:small=5%, or all. `ousted cache policies` lists them. To try several values of an option, write small=1%/5% [default: {}, or a server's own for its log]",
        default.names().join(",")
    )
}
