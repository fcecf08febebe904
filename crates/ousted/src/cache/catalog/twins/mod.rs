//! Each policy again, written from its rule over plain vectors, with the oldest page first.

mod admission;
mod arc;
mod car;
mod clock_pro;
mod hands;
mod lecar;
mod lhd;
mod lirs;
mod mq;
mod qdlp;
mod random;
mod ranked;
mod s3fifo;
mod sampled;
mod scored;
pub(super) mod segmented;
mod ticks;
mod two_q;
mod working_set;

use std::collections::HashMap;

use ranked::{Order, Ranked};
use scored::{Score, Scored};

use super::PolicySpec;
use super::options::Settings;
use crate::cache::policy::{Harness, Policy, Request, Served, StartingPage};
use crate::collections::Id;

/// A cache that is driven one step at a time: a twin, or a real policy in a harness.
pub(crate) trait Stepped {
    /// Each request's `step` must be above the last one's. Only the bounds read `next_use`.
    fn access(&mut self, request: Request) -> Served;

    /// The object must be resident.
    fn remove(&mut self, id: Id);

    /// Fills the first frames. The steps that follow must come after those of the pages.
    fn preload(&mut self, pages: &[StartingPage]) {
        for page in pages {
            self.access(page.load);
        }
    }
}

impl<P: Policy> Stepped for Harness<P> {
    fn access(&mut self, request: Request) -> Served {
        self.serve(request)
    }

    fn remove(&mut self, id: Id) {
        assert!(Harness::remove(self, id), "{id} is not resident");
    }
}

/// The twin of a built-in policy. It takes bytes if the policy does: give each request its weight.
pub(crate) fn twin_of(policy: &PolicySpec, capacity: u64) -> Box<dyn Stepped> {
    let twin = unfiltered_twin_of(policy, capacity);
    if policy.has_admission_filter() {
        Box::new(admission::Filtered::new(twin, policy.settings()))
    } else {
        twin
    }
}

fn unfiltered_twin_of(policy: &PolicySpec, capacity: u64) -> Box<dyn Stepped> {
    let settings = policy.settings();
    let scored = |score| Box::new(Scored::new(score, capacity));
    let ranked = |order| Box::new(Ranked::new(order, capacity));
    let counting = |order| Box::new(Ranked::counting(order, capacity, settings));
    match policy.info().expect("the policy is built in").name {
        "fifo" => ranked(Order::Fifo),
        "lifo" => ranked(Order::Lifo),
        "lru" => ranked(Order::Lru),
        "mru" => ranked(Order::Mru),
        "opt" => ranked(Order::Opt),
        "gdsf" => ranked(Order::Gdsf),
        "lfu" => counting(Order::Lfu),
        "mfu" => counting(Order::Mfu),
        "random" => Box::new(random::Random::new(capacity, settings)),
        "clock" => Box::new(hands::Clock::plain(capacity, settings)),
        "enhanced-clock" => Box::new(hands::Clock::enhanced(capacity)),
        "nru" => Box::new(ticks::Ticking::new(capacity, settings, None)),
        "aging" => Box::new(ticks::Ticking::new(capacity, settings, Some(settings.number("bits")))),
        "working-set" => Box::new(working_set::WorkingSet::new(capacity, settings.quota("window", capacity))),
        "sieve" => Box::new(hands::Sieve::new(capacity)),
        "arc" => Box::new(arc::Arc::new(capacity)),
        "2q" => Box::new(two_q::TwoQ::new(capacity, settings)),
        "s3fifo" => Box::new(s3fifo::S3Fifo::new(capacity, settings)),
        "lirs" => Box::new(lirs::Lirs::new(capacity, settings)),
        "slru" => Box::new(segmented::Slru::new(capacity, settings)),
        "wtinylfu" => Box::new(segmented::WTinyLfu::new(capacity, settings)),
        "lru-k" => scored(Score::LruK {
            k: settings.number("k") as usize,
            keeps_history: settings.is("history", "keep"),
        }),
        "lfuda" => scored(Score::Lfuda),
        "size" => scored(Score::Size),
        "mq" => Box::new(mq::Mq::new(capacity, settings)),
        "qdlp" => Box::new(qdlp::Qdlp::new(capacity, settings)),
        "car" => Box::new(car::Car::new(capacity)),
        "clock-pro" if capacity < 4 => Box::new(hands::Clock::with(capacity, false, 1)),
        "clock-pro" => Box::new(clock_pro::ClockPro::new(capacity)),
        "hyperbolic" => Box::new(sampled::Sampled::new(capacity, settings, false)),
        "opt-size" => Box::new(sampled::Sampled::new(capacity, settings, true)),
        "lecar" => Box::new(lecar::Lecar::new(capacity, settings)),
        "lhd" => Box::new(lhd::Lhd::new(capacity, settings)),
        name => panic!("{name} has no twin"),
    }
}

/// What each object weighed when it was last loaded.
#[derive(Default)]
struct Scale(HashMap<Id, u64>);

impl Scale {
    fn note(&mut self, request: Request) {
        self.0.insert(request.id, request.weight);
    }

    fn of(&self, list: &[Id]) -> u64 {
        list.iter().map(|id| self.0[id]).sum()
    }

    fn add_ghost(&self, ghosts: &mut Vec<Id>, id: Id, quota: u64) {
        if self.of(&[id]) <= quota {
            ghosts.push(id);
        }
        while self.of(ghosts) > quota {
            ghosts.remove(0);
        }
    }
}

fn hit() -> Served {
    Served { is_hit: true, ..Served::default() }
}

fn missed(evicted: impl IntoIterator<Item = Id>) -> Served {
    Served { evicted: evicted.into_iter().collect(), ..Served::default() }
}

fn declined() -> Served {
    Served { is_declined: true, ..Served::default() }
}

/// Takes the id out of the list, and says whether it was there.
fn take(list: &mut Vec<Id>, id: Id) -> bool {
    list.iter().position(|&other| other == id).map(|at| list.remove(at)).is_some()
}
