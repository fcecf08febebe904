//! The policies of research papers, one to a file.

pub(super) mod arc;
pub(super) mod car;
pub(super) mod clock_pro;
pub(super) mod gdsf;
pub(super) mod hyperbolic;
pub(super) mod lecar;
pub(super) mod lfuda;
pub(super) mod lhd;
pub(super) mod lirs;
mod lirs_in_bytes;
pub(super) mod lru_k;
pub(super) mod mq;
pub(super) mod qdlp;
pub(super) mod s3fifo;
pub(super) mod sieve;
pub(super) mod size;
pub(super) mod slru;
pub(super) mod two_q;
pub(super) mod wtinylfu;
mod wtinylfu_in_bytes;
