//! Estimates from the end of a run, beside servers that had all of it.

use std::fmt::Write;

use super::bursts::Bursts;
use super::census::Census;
use super::popularity::{Lottery, MAX_COUNT, Popularity, Tally, chances};
use super::shift::Shift;
use crate::Input;
use crate::base::{Result, Rng};
use crate::cache::engine::{Counts, KvRules};
use crate::cache::servers::memcached::classes::{ITEM_OVERHEAD, PAGE, Sizing, place};
use crate::cache::servers::memcached::server::Server;
use crate::cache::types::{Batch, Owned, Requests, SECOND, Tick, WholeLog};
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

/// This share of the reads repeat one of the last thousand.
fn reads_with_repeats(share: f64) -> Requests<Owned> {
    let (mut reads, mut rng) = (reads(u32::MAX), Rng::new(3));
    for step in 1000..READS as usize {
        if rng.fraction() < share {
            reads.ids[step] = reads.ids[step - 1 - rng.below(1000) as usize];
        }
    }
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
            let size = if event.ends_with("not_found") { 0 } else { reads.sizes[step] - KEY_LEN };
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
fn a_short_log_tells_of_other_sizes_though_keys_come_and_go_or_reads_come_in_bursts() {
    for reads in [reads(u32::MAX), reads(READS / 2), reads_with_repeats(0.3)] {
        let sizes = [PAGES / 2, PAGES, 2 * PAGES];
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
fn an_estimate_counts_the_first_pages_that_are_granted_past_the_limit() {
    let mut reads = reads(u32::MAX);
    for (id, size) in reads.ids.iter().zip(&mut reads.sizes).filter(|(id, _)| (1..=3).contains(*id)) {
        *size = 100 << id;
    }
    // Without a count of reads there is no past, and the estimate comes from a ladder.
    for counted_reads in [UNLOGGED, 0] {
        let found = estimates(capture(&reads, counted_reads), &[2, PAGES]);
        assert_eq!([found[0].kv.max_used, found[1].kv.max_used], [4 * PAGE, PAGES * PAGE], "{counted_reads}");
    }
}

#[test]
fn counters_that_were_reset_are_not_taken_for_a_short_past() {
    let reads = reads(u32::MAX);
    let [reset, missing] = [100, 0].map(|it| estimates(capture(&reads, it), &[2 * PAGES])[0].miss_ratio());
    assert!(reset == missing && reset < estimates(capture(&reads, 100), &[PAGES])[0].miss_ratio() - 0.03);
}

fn burst_sizes(shares: &[f64]) -> Tally {
    std::array::from_fn(|index| shares.get(index).copied().unwrap_or(0.0))
}

impl WholeLog for Requests<Owned> {
    fn requests_and_keys(&self) -> (u64, u64) {
        (self.ids.len() as u64, self.keys as u64)
    }

    fn replay(&self, visit: &mut dyn FnMut(Batch<'_>)) -> Result<()> {
        visit(self.borrowed());
        Ok(())
    }

    fn check_room(&self, _: u64) -> Result<()> {
        Ok(())
    }
}

fn census(reads: &Requests<Owned>) -> Census {
    Census::of(reads, Sizing::default().chunks()).unwrap()
}

#[test]
fn bursts_and_the_keys_that_a_log_lacks_are_found_as_they_were_drawn() {
    let (mut reads, mut rng, zipf) = (reads(u32::MAX), Rng::new(4), zipf());
    let later = census(&reads);
    for shares in [&[1.0][..], &[0.5, 0.5], &[0.6, 0.0, 0.4], &[0.7, 0.15, 0.1, 0.05]] {
        let drawn = Bursts { sizes: burst_sizes(shares), mean_gap: if shares == [1.0] { 0.0 } else { 0.02 } };
        let places = drawn.draw_places(READS.into(), &later, &mut rng, |rng| zipf.draw(rng) as u64);
        reads.ids = places.into_iter().map(|it| it as u32).collect();
        let census = census(&reads);
        let found = Bursts::of(&census);
        let is_near = found.sizes.iter().zip(drawn.sizes).all(|(found, drawn)| (found - drawn).abs() < 0.05);
        assert!(is_near, "{:.3?}", found.sizes);
        assert!((found.mean_gap - drawn.mean_gap).abs() < 0.01, "{}", found.mean_gap);

        let unseen: f64 = Popularity::fit(&census.tally(), &found).unseen().map(|(_, keys)| keys).sum();
        let lacking = census.keys[..RANKS as usize].iter().filter(|key| key.requests == 0).count();
        assert!((unseen / lacking as f64 - 1.0).abs() < 0.2, "{unseen} {lacking}");
    }
}

#[test]
fn the_chance_of_each_count_is_summed_over_the_counts_of_bursts() {
    let (rate, sizes) = (2.5_f64, burst_sizes(&[0.5, 0.2, 0.0, 0.3]));
    let (mut expected, mut of_bursts, mut chance) = (Tally::default(), sizes, (-rate).exp());
    for bursts in 1..=MAX_COUNT {
        chance *= rate / bursts as f64;
        expected = std::array::from_fn(|index| expected[index] + chance * of_bursts[index]);
        of_bursts = std::array::from_fn(|index| {
            (0..index).map(|last| sizes[last] * of_bursts[index - 1 - last]).sum()
        });
    }
    assert!(
        chances(rate, &sizes).iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12)
    );
}

#[test]
fn a_class_with_too_few_stores_came_late() {
    assert!(Shift::find(&[5100, 4900, 3], &[1000, 1000, 2]).is_none());
    assert!(Shift::find(&[], &[1000]).is_none() && Shift::find(&[1000], &[0]).is_none());
    let shift = Shift::find(&[8000, 2000], &[1000, 1000]).unwrap();
    assert!((shift.since - 0.4).abs() < 1e-9 && (shift.weights[0] - 2.0).abs() < 1e-9);
    assert!(shift.weights[1] < 0.3);
}
