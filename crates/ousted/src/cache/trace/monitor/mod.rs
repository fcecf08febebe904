//! The parts of the `redis` format: a line's words, what its command does, and which writes are fills.

mod clients;
mod commands;
mod fills;
mod others;
mod record;
#[cfg(test)]
mod tests;
mod words;

pub(super) use clients::Clients;
pub(super) use commands::{Command, Effect};
pub(super) use fills::{Fills, hash};
pub(super) use others::CommandCounts;
pub(super) use record::Record;
pub(super) use words::{Fault, Words, prefix};
