//! The lists of policies, formats and servers, and all that looks a name up in them.

mod formats;
mod policies;
pub(super) mod prompts;
mod servers;
mod spec;

pub use formats::trace_formats;
pub use policies::policies;
pub(super) use servers::SERVERS;
pub use servers::server_policies;
