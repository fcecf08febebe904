//! LHD: of a sample of the residents, evict the one with the lowest *hit density*: the hits that it can expect,
//! over the room and the time that it will take. That is learned from what became of objects of its class
//! and age. A few *explorers* are kept past their time, to learn about great ages.
//!
//! Beckmann, Chen and Cidon, "LHD: improving cache hit rate by maximizing hit density", NSDI 2018.
//! Among equals the first drawn goes. A hit costs O(1) and an eviction O(samples). Each interval ends with a
//! pass over every class and age.

mod learner;
mod object;
mod sample;

use learner::{AGES, Learner};
use object::{CLASSES, InBytes, Object, Size};
use sample::{SUSPECTS, Sample};

use crate::base::Rng;
use crate::cache::catalog::prelude::*;
use crate::cache::policy::{Lowest, Pool};
use crate::host::machine::with_best_instructions;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "lhd",
    aliases: &[],
    about: "of a sample, the object with the lowest learned hit density",
    options: &[
        PolicyOption::samples("32"),
        PolicyOption::number_within(
            "interval",
            "1048576",
            1..=u64::MAX,
            "the requests between updates of the model",
        )
        .in_requests(),
        PolicyOption::SEED,
    ],
    legend: "r its rank: its hit density over its weight, and 1 more for an explorer",
    abilities: Abilities { table_memory: 2 * (CLASSES * AGES * 20) as u64, ..Abilities::USUAL },
    memory: |_| Memory { per_key: 4, per_frame: 48 },
    in_objects: |capacity, settings| {
        Box::new(Cache::of_objects(capacity, Lhd::<()>::new(capacity, settings)))
    },
    in_bytes: Some(|capacity, settings| {
        Box::new(Cache::of_bytes(capacity, Lhd::<InBytes>::new(capacity, settings)))
    }),
};

const RESIDENTS_PER_TICK: u64 = 200;
const REQUESTS_PER_EXPLORER: u64 = 32;

/// The doublings that take the sum of an object's last two hit ages to `AGES`.
#[inline(always)]
fn class_of(hit_ages: usize) -> u8 {
    let to_same_length = hit_ages.leading_zeros().saturating_sub(AGES.leading_zeros());
    let doublings = to_same_length + u32::from(hit_ages << to_same_length < AGES);
    doublings.min(CLASSES as u32 - 1) as u8
}

struct Lhd<S: Size> {
    sample: Sample,
    interval: u64,
    requests_since_learning: u64,
    rng: Rng,
    model: Learner,
    pool: Pool<Object<S>>,
    has_evicted: bool,
    explorers_weight: u64,
    explorers_quota: u64,
    mean_victim_rank: f64,
    /// The last loads that ranked below that mean, the oldest first. They join every sample.
    suspects: [Option<Id>; SUSPECTS],
}

impl<S: Size> Lhd<S> {
    fn new(capacity: u64, settings: &Settings) -> Self {
        Self {
            sample: Sample::new(settings.number("samples") as usize),
            interval: settings.number("interval"),
            requests_since_learning: 0,
            rng: Rng::new(settings.number("seed")),
            model: Learner::new(),
            pool: Pool::default(),
            has_evicted: false,
            explorers_weight: 0,
            explorers_quota: capacity.div_ceil(100),
            mean_victim_rank: 0.0,
            suspects: [None; SUSPECTS],
        }
    }

    /// Fits the tick to the number of objects that a full cache holds.
    #[cold]
    fn set_tick(&mut self) {
        let tick = self.pool.len().div_ceil(RESIDENTS_PER_TICK).next_power_of_two();
        self.model.lengthen_tick_to(tick);
        self.has_evicted = true;
    }

    #[inline(always)]
    fn end_exploring(&mut self, object: &Object<S>) {
        self.explorers_weight -= object.weight() * u64::from(object.bonus());
    }
}

impl<S: Size> Rule for Lhd<S> {
    #[inline(always)]
    fn hit(&mut self, Request { id, step, .. }: Request) -> bool {
        if self.requests_since_learning == self.interval {
            self.requests_since_learning = 0;
            self.model.learn();
        }
        self.requests_since_learning += 1;
        self.model.advance_to(step);
        let Some(object) = self.pool.get_mut(id) else { return false };
        self.model.note_ending(object, true);
        let (age, weight) = (self.model.age(object), object.weight());
        self.explorers_weight -= if object.bonus() > 0 { weight } else { 0 };
        let is_explorer =
            self.rng.below(REQUESTS_PER_EXPLORER) == 0 && self.explorers_weight < self.explorers_quota;
        self.explorers_weight += if is_explorer { weight } else { 0 };
        let class = class_of(age + object.last_hit_age());
        *object = Object::new(step, age, is_explorer, class, object.size);
        true
    }

    #[inline(always)]
    fn insert(&mut self, Request { id, step, weight, .. }: Request) {
        let is_explorer =
            self.rng.below(REQUESTS_PER_EXPLORER) == 0 && self.explorers_weight < self.explorers_quota;
        let object = Object::new(step, 0, is_explorer, 0, S::of(weight));
        if is_explorer {
            self.explorers_weight += weight;
        } else if self.model.rank(&object) < self.mean_victim_rank {
            self.suspects.copy_within(1.., 0);
            self.suspects[SUSPECTS - 1] = Some(id);
        }
        self.pool.insert(id, object);
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        if !self.has_evicted {
            self.set_tick();
        }
        let Lowest { index, rank } = with_best_instructions(
            self,
            #[inline(always)]
            |lhd| lhd.sample.lowest(&lhd.pool, &mut lhd.rng, &lhd.suspects, &lhd.model),
        );
        self.mean_victim_rank += (rank - self.mean_victim_rank) / 10.0;
        let (id, object) = self.pool.remove_at(index);
        self.end_exploring(&object);
        self.model.note_ending(&object, false);
        (id, move || format!("the lowest rank in the sample ({})", shown(rank)).into())
    }

    /// A removal is not an ending, and teaches nothing.
    fn remove(&mut self, id: Id) {
        let object = self.pool.remove(id);
        self.end_exploring(&object);
    }

    per_key_arrays!(pool);

    fn describe(&self, id: Id, _: &History) -> String {
        self.pool.get(id).map_or(String::new(), |object| format!("r{}", shown(self.model.rank(object))))
    }
}

fn shown(rank: f64) -> String {
    if rank > 0.0 && rank < 0.01 { format!("{rank:.1e}") } else { format!("{rank:.2}") }
}
