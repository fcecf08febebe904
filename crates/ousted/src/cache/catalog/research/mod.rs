//! The policies of research papers, one to a file.

pub(super) mod arc;
pub(super) mod gdsf;
pub(super) mod lirs;
pub(super) mod s3fifo;
pub(super) mod sieve;
pub(super) mod slru;
pub(super) mod two_q;
pub(super) mod wtinylfu;
