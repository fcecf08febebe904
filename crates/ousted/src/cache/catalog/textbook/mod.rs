//! The policies of operating-systems textbooks, one to a file.

pub(crate) mod aging;
pub(crate) mod clock;
pub(crate) mod enhanced_clock;
pub(crate) mod fifo;
pub(crate) mod lfu;
pub(crate) mod lifo;
pub(crate) mod lru;
pub(crate) mod mfu;
pub(crate) mod mru;
pub(crate) mod nru;
pub(crate) mod opt;
pub(crate) mod random;
mod ticks;
pub(crate) mod working_set;
