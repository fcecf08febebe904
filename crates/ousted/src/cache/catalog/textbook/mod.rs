//! The policies of operating-systems textbooks, one to a file.

pub(super) mod aging;
pub(super) mod clock;
pub(super) mod enhanced_clock;
pub(super) mod fifo;
pub(super) mod lfu;
pub(super) mod lifo;
pub(super) mod lru;
pub(super) mod mfu;
pub(super) mod mru;
pub(super) mod nru;
pub(super) mod opt;
pub(super) mod random;
mod ticks;
