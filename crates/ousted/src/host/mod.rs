//! All contact with the system: `unsafe`, threads, the clock, spill files and the memory budget.
//!
//! With one thread, everything here runs inline, so the library also works where there are no threads to start.

pub(crate) mod budget;
pub(crate) mod clock;
pub(crate) mod crew;
pub(crate) mod machine;
pub(crate) mod read_ahead;
pub(crate) mod resources;
pub(crate) mod store;
pub(crate) mod threads;

/// Whether the target has threads, files and a clock. WebAssembly alone has none, and panics when asked for the time.
const HAS_SYSTEM: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));
