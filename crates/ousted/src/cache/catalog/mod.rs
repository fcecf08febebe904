//! The built-in policies, each with its entry for the registry.

pub(crate) mod admission;
pub(crate) mod bounds;
mod counters;
pub(crate) mod info;
pub(crate) mod options;
mod preloaded;
mod prelude;
pub(crate) mod research;
pub(crate) mod spec;
#[cfg(test)]
mod tests;
pub(crate) mod textbook;
#[cfg(test)]
pub(crate) mod twins;

pub use admission::admission_options;
pub(super) use bounds::pfoo_l::Repeats;
pub(super) use counters::{Bounds, Sifting};
pub use info::{PolicyGroup, PolicyInfo};
pub use options::PolicyOption;
pub use spec::{PolicySpec, cache_options};
pub(super) use textbook::lfu::Lfu;
