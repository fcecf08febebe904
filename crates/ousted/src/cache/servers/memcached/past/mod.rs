//! Invents the requests that a warm server had before its log began, so that a simulation starts as warm as it was.
//!
//! What memcached keeps depends on which classes took its pages first, and on keys that the log never shows. The log
//! tells how popular keys are and how their requests bunch, and `stats` how long the past was and what was stored in it.
//! What is left is how soon keys fall out of use. That is set so that a server with today's pages hits as many first
//! reads as the real one did.

mod bursts;
mod census;
mod inventor;
mod popularity;
mod shift;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use census::Census;
use inventor::Inventor;

use super::Facts;
use super::server::Server;
use crate::base::Result;
use crate::cache::engine::{Counts, KvRules};
use crate::cache::types::{Op, Owned, Pasts, Requests, ServerFacts, WholeLog};

/// A past is at most this many times as long as the log, and has at most this many requests.
const MAX_LOGS: f64 = 16.0;
const MAX_REQUESTS: f64 = 4e6;
/// A past that is cut short must be this many times as long as it takes to fill today's server.
const MIN_FILLINGS: u64 = 3;
/// Luck decides which classes get the last pages, so several pasts are tried, up to this many requests in all.
const REQUESTS_OF_ALL: f64 = 1.25e6;
const MAX_PASTS: u64 = 8;
const BYTES_PER_REQUEST: u64 = 21;
/// What the census, the inventor and a server take between them.
const BYTES_PER_KEY: u64 = 160;
/// It takes this many too many hits to show that keys come and go, as the fit of their popularity is noisy too.
const MIN_STANDARD_ERRORS: f64 = 4.0;
/// How often a key is replaced, in the time of one log: the first guess, and the most.
const FIRST_TURNOVER: f64 = 0.2;
const MAX_TURNOVER: f64 = 4.0;
/// A past whose first reads hit this much more or less often than the log's is not like the real one.
const MAX_MISFIT: f64 = 0.2;
/// What the interval gains at half or twice today's memory, and what if keys or their sizes have changed.
const DOUBT: f64 = 0.006;
const DOUBT_WITH_TURNOVER: f64 = 0.012;
const DOUBT_AFTER_SHIFT: f64 = 0.018;

/// What `stats` and `stats slabs` had counted when the log began.
#[derive(Clone, Default)]
pub(super) struct Counters {
    pub(super) reads: u64,
    /// For each class, from the smallest. They are empty without `stats slabs`.
    pub(super) pages: Vec<u64>,
    pub(super) stores: Vec<u64>,
}

/// `None` if the log gives too little to go on, or if no past that is short enough accounts for it.
pub(super) fn invent(server: &ServerFacts, log: &dyn WholeLog) -> Result<Option<Pasts>> {
    let Some(facts) = server.own::<Facts>() else { return Ok(None) };
    let (requests, keys) = log.requests_and_keys();
    if facts.counters.pages.is_empty() || requests as f64 > MAX_REQUESTS {
        return Ok(None);
    }
    log.check_room(keys * BYTES_PER_KEY)?;
    let census = Census::of(log, facts.sizing.chunks())?;
    let Some(inventor) = Inventor::new(&census, &facts.counters) else { return Ok(None) };
    let length = inventor.whole_length.min(MAX_LOGS).min(MAX_REQUESTS / census.requests as f64);
    let each = length * census.requests as f64;
    let count = ((REQUESTS_OF_ALL / (each + requests as f64)) as u64).clamp(1, MAX_PASTS);
    let memory = count * each as u64 * BYTES_PER_REQUEST;
    log.check_room(memory + (keys + each as u64) * BYTES_PER_KEY)?;

    let trial = |turnover| Trial::of(&inventor.past(0, length, turnover), server, facts, log);
    let (mut last, mut turnover) = (trial(0.0)?, 0.0);
    // One standard error is left for luck.
    let (unchanging, goal) = (last.hits, last.recorded_hits + last.noise());
    if unchanging > last.recorded_hits + MIN_STANDARD_ERRORS * last.noise() {
        turnover = FIRST_TURNOVER;
        for _ in 0..2 {
            last = trial(turnover)?;
            let fall = (unchanging / last.hits.max(1.0)).ln().max(f64::EPSILON);
            turnover = (turnover * (unchanging / goal).ln() / fall).min(MAX_TURNOVER);
        }
    }
    let fits = (last.hits - last.recorded_hits).abs() <= MAX_MISFIT * last.recorded_hits + 3.0 * last.noise();
    let needed_fillings = if length < inventor.whole_length { MIN_FILLINGS } else { 1 };
    let is_long_enough =
        last.past.kv.reads_before_full.is_some_and(|it| it * needed_fillings <= last.past.kv.reads);
    if !fits || !is_long_enough {
        return Ok(None);
    }

    let pasts: Vec<_> = (0..count).map(|seed| Arc::new(inventor.past(seed, length, turnover))).collect();
    let with_past = |past: &Arc<Requests<Owned>>| ServerFacts {
        own: Some(Arc::new(Facts { past: Some(Arc::clone(past)), ..facts.clone() })),
        ..server.clone()
    };
    Ok(Some(Pasts {
        servers: pasts.iter().map(with_past).collect(),
        keys: pasts.iter().map(|it| it.keys as u64).fold(keys, u64::max),
        memory,
        doubt: if inventor.has_shift(length) {
            DOUBT_AFTER_SHIFT
        } else if turnover > 0.0 {
            DOUBT_WITH_TURNOVER
        } else {
            DOUBT
        },
    }))
}

/// How a server with today's pages does, after a past, on the first read of each key in the log.
#[derive(Default)]
struct Trial {
    past: Counts,
    hits: f64,
    recorded_hits: f64,
    disagreements: f64,
}

impl Trial {
    fn of(past: &Requests<Owned>, server: &ServerFacts, facts: &Facts, log: &dyn WholeLog) -> Result<Self> {
        let rules = KvRules { server: server.clone(), ..KvRules::default() };
        let mut server = Server::with_fixed_pages(&facts.counters.pages, rules);
        let (mut trial, mut keys_seen) = (Self { past: server.live_through(past), ..Self::default() }, 0);
        log.replay(&mut |batch| {
            server.serve_all(batch, &mut Counts::default(), |index, is_hit| {
                // Ids are given out in order.
                let (is_first, op) = (batch.ids[index] == keys_seen, batch.op(index));
                keys_seen += u32::from(is_first);
                if is_first && op.is_read() {
                    trial.hits += f64::from(is_hit);
                    trial.recorded_hits += f64::from(op == Op::READ);
                    trial.disagreements += f64::from(is_hit != (op == Op::READ));
                }
            });
        })?;
        Ok(trial)
    }

    /// The standard error of the difference between the two counts of hits.
    fn noise(&self) -> f64 {
        self.disagreements.sqrt()
    }
}
