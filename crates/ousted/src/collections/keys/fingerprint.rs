//! What stands for a key's text in a run that shows no key. A lookup is then one cache line, and no text is kept.

use std::hash::{BuildHasher, Hasher};
use std::sync::LazyLock;

use foldhash::fast::RandomState;
use xxhash_rust::xxh3::xxh3_64;

/// 95 bits. Among a billion keys, the chance that any two share one is 1 in 10^11.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprint {
    /// The same in every run, so that an estimate may depend on it.
    pub(crate) hash: u64,
    /// Never 0. It differs from run to run, so that no one can write keys to collide.
    pub(crate) check: u32,
}

impl Fingerprint {
    #[inline(always)]
    pub(super) fn of(text: &[u8]) -> Self {
        static SEED: LazyLock<RandomState> = LazyLock::new(RandomState::default);
        let mut check = SEED.build_hasher();
        check.write(text);
        let check = check.finish();
        Self { hash: xxh3_64(text), check: (check ^ check >> 32) as u32 | 1 }
    }

    /// Both parts in one.
    #[inline(always)]
    pub(crate) fn word(self) -> u64 {
        self.hash ^ u64::from(self.check)
    }
}
