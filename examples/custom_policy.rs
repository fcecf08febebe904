//! A policy of your own, run beside the built-in ones: `cargo run --example custom_policy`.

use ousted::cache::{self, Capacity, Id, Observer, Pattern, Policy, PolicySpec, Request, Trace};

/// Flush when full: the simplest policy there is. A miss in a full cache evicts everything.
#[derive(Default)]
struct FlushWhenFull {
    capacity: u64,
    pages: Vec<Id>,
    is_resident: Vec<bool>,
}

impl Policy for FlushWhenFull {
    fn reserve(&mut self, keys: usize) {
        self.is_resident.resize(keys, false);
    }

    fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
        if self.is_resident[request.id as usize] {
            return true;
        }
        if self.pages.len() as u64 == self.capacity {
            for page in self.pages.drain(..) {
                self.is_resident[page as usize] = false;
                observer.evict(page, || "the cache was full");
            }
        }
        self.pages.push(request.id);
        self.is_resident[request.id as usize] = true;
        false
    }
}

fn main() -> ousted::Result<()> {
    let trace = Trace::from_keys("zipf", cache::generate(Pattern::Zipf(0.9), 100_000, 10_000, 0)?);
    let mine = PolicySpec::custom("flush", |capacity| FlushWhenFull { capacity, ..Default::default() });
    let policies = [mine, "lru".parse()?, "opt".parse()?];
    for outcome in cache::simulate(trace, &policies, &[Capacity::Objects(1000)], &Default::default())?.results
    {
        println!("{:6} {:.4}", outcome.policy, outcome.miss_ratio());
    }
    Ok(())
}
