//! The model of the server, through logs written here.

mod twin;

use std::fmt::Write;

use twin::Twin;

use super::classes::{PAGE, Sizing, place};
use crate::Input;
use crate::base::Rng;
use crate::cache::*;

fn run(log: &str, pages: u64) -> Simulation {
    let trace = Trace::open(Input::from_bytes("t", log.to_owned()), &TraceOptions::default()).unwrap();
    simulate(trace, &["memcached".parse().unwrap()], &[Capacity::Bytes(pages * PAGE)], &Default::default())
        .unwrap()
}

#[test]
fn classes_are_those_of_a_real_server() {
    let chunks = Sizing::default().chunks();
    assert_eq!(chunks[..6], [96, 120, 152, 192, 240, 304]);
    assert_eq!(chunks[34..], [202_152, 252_696, 315_872, 394_840, 524_288]);
    let places = [96, 97, 524_288, 700_062].map(|bytes| place(&chunks, bytes));
    assert_eq!(places, [(0, 96), (1, 120), (38, 524_288), (38, 524_288 + 202_152)]);
    assert_eq!(Sizing { factor: 1.01, ..Sizing::default() }.chunks().len(), 63);
}

#[test]
fn it_misses_as_its_twin_does() {
    let (mut moves, mut freed_pages) = (0, 0);
    for seed in 0..12 {
        let (mut rng, pages) = (Rng::new(seed), 2 + 3 * seed);
        let (mut twin, mut log, mut misses) = (Twin::new(pages), String::new(), 0);
        // Keys are numbered as they first appear, since that is the crawler's order.
        let mut keys = Vec::new();
        for second in 0..200 {
            for _ in 0..1 + rng.below(16) {
                let bound = 1 + rng.below(150);
                let name = rng.below(bound) + second / 70 * 1000;
                let is_new = !keys.contains(&name);
                keys.extend(is_new.then_some(name));
                let key = keys.iter().position(|&it| it == name).unwrap() as u64;
                let size = [60_000, 110_000, 240_000, 500_000][(name % 2 + name / 1000) as usize];
                let ttl = [0, 7, 20, 45][(name / 2 % 4).max(seed % 2) as usize];
                let op = if is_new { "set" } else { ["set", "delete", "get"][rng.below(12).min(2) as usize] };
                writeln!(
                    log,
                    "{},k{key},4,{},1,{op},{}",
                    1000 + second,
                    size - 4,
                    if op == "set" { ttl } else { 0 }
                )
                .unwrap();
                if op == "delete" {
                    twin.delete(key);
                } else if op == "set" || !twin.get(key) {
                    misses += u64::from(op == "get");
                    twin.set(key, size, ttl);
                }
            }
            twin.next_second();
        }
        assert_eq!(run(&log, pages).results[0].misses, misses, "seed {seed}");
        (moves, freed_pages) = (moves + twin.moves, freed_pages + twin.freed_pages);
    }
    assert!(moves > 20 && freed_pages > 5, "{moves} {freed_pages}");
}

#[test]
fn each_class_gets_a_page_past_the_limit_and_no_item_may_outgrow_one() {
    let sizes = [10, 100, 1000, 10_000, 900_000, 1 << 20];
    let log =
        ["set", "get"].map(|op| sizes.map(|size| format!("1,k{size},4,{size},1,{op},0\n")).concat()).concat();
    let simulation = run(&log, 2);
    assert_eq!((simulation.results[0].misses, simulation.results[0].not_stored), (1, 2));
}

#[test]
fn a_silence_of_years_is_passed_quickly() {
    let log = "1,a,1,9,1,set,0\n1,b,1,9,1,set,600\n4000000000,a,1,9,1,get,0\n4000000000,b,1,9,1,get,0\n";
    assert_eq!(run(log, 2).results[0].misses, 1);
}

#[test]
fn a_hit_and_then_a_miss_of_a_young_item_was_a_delete() {
    let misses = |gap: u64, more: &str| {
        let events = [
            (0, "item_get key=absent status=not_found"),
            (0, "item_store key=old status=stored cmd=set ttl=0"),
            (100, "item_get key=old status=found"),
            (100, "item_store key=a status=stored cmd=set ttl=0"),
            (101, "item_get key=a status=found"),
            (100 + gap, "item_get key=a status=not_found"),
            (100 + gap, more),
        ];
        let line =
            |(gid, (time, event))| format!("ts={}.0 gid={gid} type={event} cfd=9 size=5\n", 1000 + time);
        run(&events.into_iter().enumerate().map(line).collect::<String>(), 2).results[0].misses
    };
    assert_eq!(misses(10, "eviction key=z"), 2);
    assert_eq!(misses(60, "eviction key=z"), 1, "it was old enough to be evicted");
    assert_eq!(misses(10, "deleted key=z"), 1, "the log shows its deletes");
}

#[test]
fn a_log_whose_misses_have_no_size_gives_no_ratio_of_bytes() {
    let log = "ts=1.0 gid=1 type=item_get key=a status=not_found cfd=9 size=0\n\
               ts=1.1 gid=2 type=item_store key=a status=stored cmd=set ttl=0 cfd=8 size=50\n\
               ts=1.2 gid=3 type=item_get key=a status=found cfd=9 size=50\n";
    let found = &run(log, 2).results[0];
    assert_eq!((found.miss_ratio(), found.byte_miss_ratio()), (0.5, None));
}
