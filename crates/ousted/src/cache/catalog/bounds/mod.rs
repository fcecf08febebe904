//! References that know the future, to measure policies against. `opt`, the best known, is in `textbook`.

pub(super) mod opt_size;
pub(super) mod pfoo_l;
