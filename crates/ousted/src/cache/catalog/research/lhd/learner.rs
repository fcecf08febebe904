//! LHD's model: the hit density of each class at each age.

use super::object::{CLASSES, Object, Size};

pub(super) const AGES: usize = 20_000;
const MAX_AGE: usize = AGES - 1;
const DECAY: f64 = 0.9;
/// Fewer endings than this say nothing.
const MIN_ENDINGS: f64 = 0.000_01;
/// So many endings are tallied at once, so that their loads from memory overlap.
const UNTALLIED: usize = 256;

/// An ending is a hit or an eviction.
#[derive(Clone, Copy, Default)]
struct Tally {
    hits: f64,
    endings: f64,
}

/// Both tables go by class and then by age, so that what is in use lies close together.
pub(super) struct Learner {
    now: u64,
    /// A tick is 2 to this power requests.
    tick_bits: u32,
    /// Up to the greatest age that has been tallied.
    tallies: [Vec<Tally>; CLASSES],
    /// Each ending's class and age, and whether it was a hit.
    untallied: Vec<(u8, u16, bool)>,
    /// At `MAX_AGE` they are minus infinity.
    densities: Vec<f32>,
    /// How many ages have their densities, which is all that an object can have by now.
    known_ages: usize,
    has_learned: bool,
}

impl Learner {
    pub(super) fn new() -> Self {
        Self {
            now: 0,
            tick_bits: 1,
            tallies: Default::default(),
            untallied: Vec::new(),
            densities: vec![0.0; CLASSES * AGES],
            known_ages: 0,
            has_learned: false,
        }
    }

    #[inline(always)]
    fn ticks_in(&self, steps: u64) -> usize {
        (steps >> self.tick_bits).min(MAX_AGE as u64) as usize
    }

    #[inline(always)]
    pub(super) fn age(&self, object: &Object<impl Size>) -> usize {
        self.ticks_in(object.idle_steps(self.now))
    }

    #[inline(always)]
    pub(super) fn advance_to(&mut self, now: u64) {
        self.now = now;
        while self.known_ages <= self.ticks_in(now) {
            let age = self.known_ages;
            for (class, densities) in self.densities.chunks_mut(AGES).enumerate() {
                densities[age] = match age {
                    MAX_AGE => f32::NEG_INFINITY,
                    _ if self.has_learned => 0.0,
                    _ => (class + 1) as f32 / (age + 1) as f32,
                };
            }
            self.known_ages += 1;
        }
    }

    #[inline(always)]
    pub(super) fn rank(&self, object: &Object<impl Size>) -> f64 {
        self.ranks([*object])[0].into()
    }

    /// Each loop is over all the objects, so that their loads overlap and the last is in vector instructions.
    #[inline(always)]
    pub(super) fn ranks<const N: usize>(&self, objects: [Object<impl Size>; N]) -> [f32; N] {
        let (mut cells, mut ranks) = ([0; N], [0.0; N]);
        for (cell, object) in cells.iter_mut().zip(&objects) {
            *cell = object.class() * AGES + self.age(object);
        }
        for (rank, cell) in ranks.iter_mut().zip(cells) {
            *rank = self.densities[cell];
        }
        for (rank, object) in ranks.iter_mut().zip(&objects) {
            *rank = *rank * { object.size }.inverse() + f32::from(object.bonus());
            *rank = if *rank > -1.0 { *rank } else { -1.0 };
        }
        ranks
    }

    #[inline(always)]
    pub(super) fn note_ending(&mut self, object: &Object<impl Size>, is_hit: bool) {
        self.untallied.push((object.class() as u8, self.age(object) as u16, is_hit));
        if self.untallied.len() == UNTALLIED {
            self.tally();
        }
    }

    #[inline(never)]
    fn tally(&mut self) {
        for (class, age, is_hit) in self.untallied.drain(..) {
            let (tallies, age) = (&mut self.tallies[usize::from(class)], usize::from(age));
            if age >= tallies.len() {
                tallies.resize(age + 1, Tally::default());
            }
            tallies[age].hits += f64::from(is_hit);
            tallies[age].endings += 1.0;
        }
    }

    /// Forgets what was tallied, as that was in other ticks.
    pub(super) fn lengthen_tick_to(&mut self, requests: u64) {
        self.tick_bits = self.tick_bits.max(requests.ilog2());
        self.untallied.clear();
        self.tallies.iter_mut().for_each(Vec::clear);
    }

    #[cold]
    pub(super) fn learn(&mut self) {
        self.tally();
        self.has_learned = true;
        let ages = self.tallies.iter().map(Vec::len).max().unwrap_or(0);
        for (tallies, densities) in self.tallies.iter_mut().zip(self.densities.chunks_mut(AGES)) {
            densities[..ages].fill(0.0);
            // What the objects that reached an age went on to do, and the ticks that they took.
            let (mut later, mut lifetime) = (Tally::default(), 0.0);
            for (tally, density) in tallies.iter_mut().zip(&mut *densities).rev() {
                *tally = Tally { hits: tally.hits * DECAY, endings: tally.endings * DECAY };
                later.hits += tally.hits;
                later.endings += tally.endings;
                lifetime += later.endings;
                if later.endings > MIN_ENDINGS {
                    *density = (later.hits / lifetime) as f32;
                }
            }
        }
        // The next request fills in the rest.
        self.known_ages = ages.min(MAX_AGE);
    }
}
