//! Estimates from the end of a run, beside servers that had all of it.

use std::fmt::Write;

use super::popularity::{Lottery, MAX_COUNT, Popularity, Tally};
use super::shift::Shift;
use crate::Input;
use crate::base::Rng;
use crate::cache::engine::{Counts, KvRules};
use crate::cache::servers::memcached::classes::{ITEM_OVERHEAD, PAGE, Sizing, place};
use crate::cache::servers::memcached::server::Server;
use crate::cache::types::{Owned, Requests, SECOND, Tick};
use crate::cache::*;

const RANKS: u32 = 20_000;
const READS: u32 = 48_000;
const UNLOGGED: usize = 40_000;
const READS_PER_SECOND: u32 = 200;
const KEY_LEN: u64 = 7;
const PAGES: u64 = 8;

fn zipf() -> Lottery {
    Lottery::new((1..=RANKS).map(|rank| f64::from(rank).powf(-0.9)))
}

/// Each rank passes to a new key after so many reads.
fn reads(lifetime: u32) -> Requests<Owned> {
    let (mut reads, mut rng, zipf) = (Requests::<Owned>::default(), Rng::new(1), zipf());
    for step in 0..READS {
        let rank = zipf.draw(&mut rng) as u32;
        let generation =
            (u64::from(step) + Rng::new(rank.into()).below(lifetime.into())) / u64::from(lifetime);
        reads.ids.push(rank + RANKS * generation as u32);
        reads.sizes.push(3000);
        reads
            .ticks
            .push(Tick { position: step.into(), time: u64::from(1000 + step / READS_PER_SECOND) * SECOND });
    }
    reads.keys = 4 * RANKS as usize;
    reads
}

fn hits(reads: &Requests<Owned>, pages: u64) -> Vec<bool> {
    let (mut server, mut hits) = (Server::new(pages * PAGE, KvRules::default()), Vec::new());
    server.serve_all(reads.borrowed(), &mut Counts::default(), |_, is_hit| hits.push(is_hit));
    hits
}

fn capture(reads: &Requests<Owned>, counted_reads: usize) -> Trace {
    let (hits, class) = (hits(reads, PAGES), place(&Sizing::default().chunks(), ITEM_OVERHEAD + 3000).0 + 1);
    let stores = hits[..UNLOGGED].iter().filter(|&&is_hit| !is_hit).count();
    let mut log = format!(
        "STAT maxbytes {}\nSTAT cmd_get {counted_reads}\nSTAT {class}:total_pages {PAGES}\nSTAT {class}:cmd_set {stores}\nOK\n",
        PAGES * PAGE
    );
    let mut gid = 0;
    for (step, &is_hit) in hits.iter().enumerate().skip(UNLOGGED) {
        let miss = ["get status=not_found", "get status=not_found", "store status=stored cmd=set ttl=0"];
        for event in if is_hit { &["get status=found"][..] } else { &miss } {
            let (second, id) = (reads.ticks[step].time / SECOND, reads.ids[step]);
            let size = if event.ends_with("not_found") { 0 } else { 3000 - KEY_LEN };
            writeln!(log, "ts={second}.0 gid={gid} type=item_{event} key=k{id:06} cfd=9 size={size}")
                .unwrap();
            gid += 1;
        }
    }
    Trace::open(Input::from_bytes("t", log), &TraceOptions::default()).unwrap()
}

fn estimates(trace: Trace, pages: &[u64]) -> Vec<Outcome> {
    let capacities: Vec<Capacity> = pages.iter().map(|pages| Capacity::Bytes(pages * PAGE)).collect();
    simulate(trace, &["memcached".parse().unwrap()], &capacities, &Default::default()).unwrap().results
}

#[test]
fn a_short_log_tells_of_other_sizes_whether_or_not_keys_come_and_go() {
    for lifetime in [u32::MAX, READS / 2] {
        let (reads, sizes) = (reads(lifetime), [PAGES / 2, PAGES, 2 * PAGES]);
        for (pages, outcome) in sizes.into_iter().zip(estimates(capture(&reads, UNLOGGED), &sizes)) {
            let logged = hits(&reads, pages).split_off(UNLOGGED);
            let truth = logged.iter().filter(|&&is_hit| !is_hit).count() as f64 / logged.len() as f64;
            let (found, interval) = (outcome.miss_ratio(), outcome.miss_ratio_interval.unwrap());
            assert!(
                (found - truth).abs() < if pages == PAGES { 0.001 } else { 0.02 },
                "{pages}: {found} {truth}"
            );
            assert!((interval.low..interval.high).contains(&truth) && interval.high - interval.low < 0.09);
        }
    }
}

#[test]
fn a_size_that_the_past_does_not_fill_calls_for_a_longer_capture() {
    let found = estimates(capture(&reads(u32::MAX), UNLOGGED), &[PAGES, 16 * PAGES]);
    assert!(found[0].capture_needed.is_none() && found[1].capture_needed.is_some());
}

#[test]
fn counters_that_were_reset_are_not_taken_for_a_short_past() {
    let reads = reads(u32::MAX);
    let [reset, missing] = [100, 0].map(|it| estimates(capture(&reads, it), &[2 * PAGES])[0].miss_ratio());
    assert!(reset == missing && reset < estimates(capture(&reads, 100), &[PAGES])[0].miss_ratio() - 0.03);
}

#[test]
fn the_keys_that_a_sample_lacks_are_counted() {
    let (mut counts, mut rng, zipf) = (vec![0; RANKS as usize], Rng::new(2), zipf());
    (0..20_000).for_each(|_| counts[zipf.draw(&mut rng)] += 1);
    let keys_with = |count: usize| counts.iter().filter(|&&it| it == count).count() as f64;
    let seen: Tally = std::array::from_fn::<_, MAX_COUNT, _>(|index| keys_with(index + 1));
    let unseen: f64 = Popularity::fit(&seen).unseen().map(|(_, keys)| keys).sum();
    assert!((unseen / keys_with(0) - 1.0).abs() < 0.2, "{unseen} {}", keys_with(0));
}

#[test]
fn a_class_with_too_few_stores_came_late() {
    assert!(Shift::find(&[5100, 4900, 3], &[1000, 1000, 2]).is_none());
    assert!(Shift::find(&[], &[1000]).is_none() && Shift::find(&[1000], &[0]).is_none());
    let shift = Shift::find(&[8000, 2000], &[1000, 1000]).unwrap();
    assert!((shift.since - 0.4).abs() < 1e-9 && (shift.weights[0] - 2.0).abs() < 1e-9);
    assert!(shift.weights[1] < 0.3);
}
