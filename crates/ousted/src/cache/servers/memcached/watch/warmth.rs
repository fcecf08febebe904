//! The items that the server had before the log began. A hit tells an item's size, but not its TTL.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::cache::trace::key_text::family;
use crate::cache::types::{Nanos, Op};

/// The server was warm if this share of the keys in the log's opening records were first seen in a hit.
const MIN_WARM_SHARE: f64 = 0.01;
const OPENING_RECORDS: u64 = 1 << 14;
/// Keys are remembered by a bit of their hash. One that shares a bit only goes without a guess.
const SEEN_BITS: usize = 1 << 24;
/// With more families of keys than this, names tell nothing.
const MAX_FAMILIES: usize = 4096;

pub(super) struct Warmth {
    seen: Vec<u64>,
    records: u64,
    opening_keys: u64,
    opening_hits: u64,
    /// The latest TTL that was stored in each family of keys, and in any.
    ttls: HashMap<u64, Nanos>,
    latest_ttl: Nanos,
}

impl Warmth {
    pub(super) fn new() -> Self {
        let (seen, ttls) = (vec![0; SEEN_BITS / 64], HashMap::default());
        Self { seen, records: 0, opening_keys: 0, opening_hits: 0, ttls, latest_ttl: 0 }
    }

    pub(super) fn is_warm(&self) -> bool {
        self.opening_hits as f64 > MIN_WARM_SHARE * self.opening_keys as f64
    }

    #[inline(always)]
    fn is_needed(&self) -> bool {
        self.records < OPENING_RECORDS || self.is_warm()
    }

    /// Call it as a store is read, so that the records which still wait can gain from it.
    #[inline(always)]
    pub(super) fn learn(&mut self, key: &[u8], ttl: Nanos) {
        if self.is_needed() {
            self.latest_ttl = ttl;
            let family = family(key);
            if self.ttls.len() < MAX_FAMILIES || self.ttls.contains_key(&family) {
                self.ttls.insert(family, ttl);
            }
        }
    }

    /// Takes each record in turn, and guesses a TTL if it is a hit on a key that the log has not shown.
    #[inline(always)]
    pub(super) fn follow(&mut self, key: &[u8], op: Op) -> Option<Nanos> {
        if !self.is_needed() {
            return None;
        }
        let bit = xxh3_64(key) as usize % SEEN_BITS;
        let is_new = self.seen[bit / 64] >> (bit % 64) & 1 == 0;
        self.seen[bit / 64] |= 1 << (bit % 64);
        self.records += 1;
        if is_new && self.records <= OPENING_RECORDS {
            self.opening_keys += 1;
            self.opening_hits += u64::from(op == Op::READ);
        }
        // A family that is never stored does not expire.
        let any = if self.ttls.len() < MAX_FAMILIES { 0 } else { self.latest_ttl };
        (is_new && op == Op::READ).then(|| self.ttls.get(&family(key)).copied().unwrap_or(any))
    }
}
