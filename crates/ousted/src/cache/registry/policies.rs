//! The list of built-in policies.

use crate::cache::catalog::bounds::{opt_size, pfoo_l};
use crate::cache::catalog::info::PolicyInfo;
use crate::cache::catalog::research::{
    arc, car, clock_pro, gdsf, hyperbolic, lecar, lfuda, lhd, lirs, lru_k, mq, qdlp, s3fifo, sieve, size,
    slru, two_q, wtinylfu,
};
use crate::cache::catalog::textbook::{
    aging, clock, enhanced_clock, fifo, lfu, lifo, lru, mfu, mru, nru, opt, random, working_set,
};

/// Every built-in policy that can run on any trace; [`server_policies`](super::server_policies) has the rest.
pub fn policies() -> &'static [PolicyInfo] {
    static POLICIES: &[PolicyInfo] = &[
        fifo::INFO,
        lifo::INFO,
        lru::INFO,
        mru::INFO,
        random::INFO,
        opt::INFO,
        lfu::INFO,
        mfu::INFO,
        clock::INFO,
        enhanced_clock::INFO,
        nru::INFO,
        aging::INFO,
        working_set::INFO,
        sieve::INFO,
        arc::INFO,
        two_q::INFO,
        s3fifo::INFO,
        gdsf::INFO,
        lirs::INFO,
        slru::INFO,
        wtinylfu::INFO,
        lru_k::INFO,
        lfuda::INFO,
        size::INFO,
        mq::INFO,
        qdlp::INFO,
        car::INFO,
        clock_pro::INFO,
        hyperbolic::INFO,
        lecar::INFO,
        lhd::INFO,
        opt_size::INFO,
        pfoo_l::INFO,
    ];
    POLICIES
}
