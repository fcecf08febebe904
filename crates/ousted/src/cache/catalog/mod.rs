//! The built-in policies, and the registry that names them.

mod info;
mod prelude;
mod registry;
mod research;
mod spec;
#[cfg(test)]
mod tests;
mod textbook;

pub use info::{PolicyInfo, PolicyOption};
pub use registry::policies;
pub use spec::PolicySpec;
pub(super) use textbook::lfu::Lfu;
