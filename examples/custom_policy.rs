//! A policy of your own, run beside the built-in ones: `cargo run --example custom_policy`.

use std::collections::BTreeSet;

use ousted::cache::{self, Capacity, Harness, Id, Observer, Pattern, Policy, PolicySpec, Request, Trace};

/// Flush when full: the simplest policy there is. A miss in a full cache evicts everything.
struct FlushWhenFull {
    capacity: u64,
    pages: BTreeSet<Id>,
}

impl FlushWhenFull {
    fn new(capacity: u64) -> Self {
        Self { capacity, pages: BTreeSet::new() }
    }
}

impl Policy for FlushWhenFull {
    // With this and `remove`, the policy can also run on traces with deletes and expiry.
    const REMOVES: bool = true;

    // Ids count up from 0, so a faster policy would keep a vector indexed by id, and grow it here.
    fn reserve(&mut self, _keys: usize) {}

    fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
        if self.pages.contains(&request.id) {
            return true;
        }
        if self.pages.len() as u64 == self.capacity {
            for page in std::mem::take(&mut self.pages) {
                observer.evict(page, || "the cache was full");
            }
        }
        self.pages.insert(request.id);
        false
    }

    fn remove(&mut self, id: Id) {
        self.pages.remove(&id);
    }
}

/// What a unit test of the policy looks like.
fn check_that_a_removal_frees_a_frame() {
    let mut cache = Harness::new(FlushWhenFull::new(2), 2);
    cache.read(0);
    cache.read(1);
    cache.remove(0);
    assert!(cache.read(2).evicted.is_empty());
    assert_eq!(cache.read(3).evicted, [1, 2]);
}

fn main() -> ousted::Result<()> {
    check_that_a_removal_frees_a_frame();

    let trace = Trace::from_keys("zipf", cache::generate(Pattern::Zipf(0.9), 100_000, 10_000, 0)?);
    let mine = PolicySpec::custom("flush", FlushWhenFull::new);
    let policies = [mine, "lru".parse()?, "opt".parse()?];
    for outcome in cache::simulate(trace, &policies, &[Capacity::Objects(1000)], &Default::default())?.results
    {
        println!("{:6} {:.4}", outcome.policy, outcome.miss_ratio());
    }
    Ok(())
}
