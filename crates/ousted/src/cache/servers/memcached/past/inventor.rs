//! Draws the requests of a past. Lengths and ages are in units of the log's own length.
//!
//! Each burst goes to a *place*, which has a rate. A logged key holds a place at the end of the past. Other keys hold the
//! unseen places, and held the same ones earlier.

use foldhash::HashMap;

use super::Counters;
use super::bursts::Bursts;
use super::census::{Census, Key};
use super::popularity::{Lottery, Popularity};
use super::shift::Shift;
use crate::base::Rng;
use crate::cache::types::{Nanos, Op, Owned, Requests, SECOND, Tick};
use crate::collections::Id;

/// Fewer keys than this that are seldom requested tell too little of those that never were.
const MIN_RARE_KEYS: usize = 200;

pub(super) struct Inventor<'a> {
    census: &'a Census,
    bursts: Bursts,
    popularity: Popularity,
    /// The keys that unseen ones are taken to be like.
    rare: Vec<Key>,
    /// With a lottery of the rare keys whose classes had more traffic before it.
    shift: Option<(Shift, Lottery)>,
    start: Nanos,
    duration: f64,
    /// Since the server started, had it always been as busy.
    pub(super) whole_length: f64,
}

/// What is drawn once for a place.
struct Place {
    key: Key,
    /// What it held before the shift, if that was of another size.
    earlier: Option<Key>,
    /// How far through its life its last key is.
    phase: f64,
}

impl<'a> Inventor<'a> {
    pub(super) fn new(census: &'a Census, counters: &Counters) -> Option<Self> {
        let (start, end) = census.span.filter(|(start, end)| start < end && census.reads > 0)?;
        let rare: Vec<Key> = census.keys.iter().copied().filter(|key| key.requests == 1).collect();
        if rare.len() < MIN_RARE_KEYS {
            return None;
        }
        let shift = Shift::find(&counters.stores, &census.stores).map(|shift| {
            let excess = |key: &Key| (shift.weights[key.class] - 1.0).max(f64::EPSILON);
            let lottery = Lottery::new(rare.iter().map(excess));
            (shift, lottery)
        });
        let duration = (end - start) as f64;
        let whole_length = (counters.reads as f64 / census.reads as f64).min(start as f64 / duration);
        let bursts = Bursts::of(census);
        let popularity = Popularity::fit(&census.tally(), &bursts);
        Some(Self { census, bursts, popularity, rare, shift, start, duration, whole_length })
    }

    /// Whether sizes changed at an age below this.
    pub(super) fn has_shift(&self, age: f64) -> bool {
        self.shift.as_ref().is_some_and(|(shift, _)| shift.since * self.whole_length < age)
    }

    /// `turnover` is how often each place passes to a new key.
    pub(super) fn past(&self, seed: u64, length: f64, turnover: f64) -> Requests<Owned> {
        let (keys, mut rng) = (&self.census.keys, Rng::new(seed));
        let unseen: Vec<(f64, f64)> = self.popularity.unseen().collect();
        let rates = keys.iter().map(|key| self.popularity.draw_rate(key.requests, &mut rng));
        let lottery = Lottery::new(rates.chain(unseen.iter().map(|(rate, places)| rate * places)));
        let (count, deletes) =
            ((length * self.census.requests as f64) as u64, self.census.share_of_deletes());
        let (mut past, mut ids) = (Requests::<Owned>::default(), HashMap::default());
        // A logged key's place has its id for a number. The unseen ones follow, a band at a time in turn.
        let numbers = self.bursts.draw_places(count, self.census, &mut rng, |rng| {
            let drawn = lottery.draw(rng);
            let within =
                drawn.checked_sub(keys.len()).map_or(0, |band| rng.below(unseen[band].1.ceil() as u64));
            drawn as u64 + within * unseen.len() as u64
        });
        for (position, number) in (0..).zip(numbers) {
            let age = length * (1.0 - position as f64 / count as f64);
            let time = self.start.saturating_sub((age * self.duration) as Nanos);
            if past.ticks.last().is_none_or(|tick| tick.time / SECOND < time / SECOND) {
                past.ticks.push(Tick { position, time });
            }
            let place = self.place(number, seed);
            let earlier = place.earlier.filter(|_| self.has_shift(age));
            let (key, generation) = (earlier.unwrap_or(place.key), (turnover * age + place.phase) as u32);
            let new_id = (keys.len() + ids.len()) as Id;
            past.ids.push(match (generation, earlier) {
                (0, None) if number < keys.len() as u64 => number as Id,
                _ => *ids.entry((number, generation, earlier.is_some())).or_insert(new_id),
            });
            let is_write = rng.below(key.requests.into()) < key.writes.into();
            past.ops.push(if rng.fraction() < deletes { Op::DELETE } else { Op::write_if(is_write) });
            past.sizes.push(key.size);
            past.ttls.push(key.ttl);
        }
        past.keys = keys.len() + ids.len();
        past
    }

    /// It is drawn afresh each time from its number, as there can be far more places than requests.
    fn place(&self, number: u64, seed: u64) -> Place {
        let mut rng = Rng::new(!(number << 8 | seed));
        let like = self.rare[rng.below(self.rare.len() as u64) as usize];
        let key = usize::try_from(number).ok().and_then(|id| self.census.keys.get(id)).map_or(like, |&it| it);
        let changed = self.shift.as_ref().filter(|(shift, _)| rng.fraction() >= shift.weights[key.class]);
        let earlier = changed.map(|(_, lottery)| self.rare[lottery.draw(&mut rng)]);
        Place { key, earlier, phase: rng.fraction() }
    }
}
