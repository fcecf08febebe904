//! The built-in policies, and the registry that names them.

mod admission;
mod bounds;
mod combinations;
mod counters;
mod info;
mod options;
mod preloaded;
mod prelude;
mod redis;
mod registry;
mod research;
mod spec;
#[cfg(test)]
mod tests;
mod textbook;
#[cfg(test)]
pub(crate) mod twins;

pub use admission::admission_options;
pub(super) use bounds::pfoo_l::Repeats;
pub(super) use counters::Bounds;
pub use info::{PolicyGroup, PolicyInfo};
pub use options::PolicyOption;
pub(super) use redis::base_memory;
pub use redis::redis_policies;
pub use registry::policies;
pub use spec::PolicySpec;
pub(super) use textbook::lfu::Lfu;
