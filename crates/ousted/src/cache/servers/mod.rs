//! Whole servers, one to a folder. Each has its log, its memory, its eviction and its lines of configuration.

pub(super) mod memcached;
pub(super) mod model;
pub(super) mod nginx;
pub(super) mod prefix;
pub(super) mod redis;
