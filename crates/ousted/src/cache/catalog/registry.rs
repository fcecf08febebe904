//! The list of built-in policies.

use super::info::PolicyInfo;
use super::research::{arc, gdsf, lirs, s3fifo, sieve, slru, two_q, wtinylfu};
use super::textbook::{clock, enhanced_clock, fifo, lfu, lifo, lru, mfu, mru, opt, random};

/// Every built-in policy that can run on any trace; [`redis_policies`](super::redis_policies) has the rest. Help, listings and the contract tests all walk this list.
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
        sieve::INFO,
        arc::INFO,
        two_q::INFO,
        s3fifo::INFO,
        gdsf::INFO,
        lirs::INFO,
        slru::INFO,
        wtinylfu::INFO,
    ];
    POLICIES
}
