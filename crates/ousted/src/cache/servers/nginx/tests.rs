use std::collections::HashMap;

use super::cache::{BLOCK, HEADER, KEYS_PER_TURN, MAX_SLEEP_SECONDS, PAUSE};
use super::config::{in_nginx_units, keys_in, zone_for};
use super::site::folder;
use crate::Input;
use crate::base::Rng;
use crate::cache::types::SECOND;
use crate::cache::{Capacity, Recording, Simulation, Trace, TraceOptions, Unit, simulate};
use crate::collections::Key;

/// A line's second, method, URL, status, bytes and cache status.
type Request = (u64, &'static str, String, u64, u64, &'static str);

fn get(second: u64, url: &str) -> Request {
    (second, "GET", url.into(), 200, 100, "-")
}

fn open(log: &[Request], ttl_seconds: u64) -> Trace {
    let line = |(second, method, url, status, size, cache): &Request| {
        format!("{} {method} {url} {status} {size} {cache}\n", second + 1000)
    };
    let format = "$msec $request_method $request_uri $status $body_bytes_sent $upstream_cache_status";
    let mut options = TraceOptions { log_format: Some(format.into()), ..TraceOptions::default() };
    options.kv.ttl.push(format!("{ttl_seconds}s").parse().unwrap());
    Trace::open(Input::from_bytes("t", log.iter().map(line).collect::<String>()), &options).unwrap()
}

fn run(log: &[Request], policy: &str, max_size: u64, ttl_seconds: u64) -> Simulation {
    let trace = open(log, ttl_seconds).in_batches_of(97);
    simulate(trace, &[policy.parse().unwrap()], &[Capacity::Bytes(max_size)], &Default::default()).unwrap()
}

fn misses(log: &[Request], policy: &str, max_size: u64, ttl_seconds: u64) -> u64 {
    run(log, policy, max_size, ttl_seconds).results[0].misses
}

struct Node<'a> {
    url: &'a str,
    last_second: u64,
    uses: u64,
    valid_through: Option<u64>,
}

/// The rules, on a list from the oldest key to the newest. Every URL has a 200.
fn slow_misses(log: &[Request], [max_size, valid, inactive, min_uses, max_keys]: [u64; 5]) -> u64 {
    let (mut bodies, mut busy) = (HashMap::<&str, u64>::new(), HashMap::<u64, u64>::new());
    for (second, _, url, _, size, _) in log {
        let body = bodies.entry(url).or_default();
        *body = (*body).max(*size);
        *busy.entry(*second).or_default() += 1;
    }
    let used = |list: &[Node<'_>]| -> u64 {
        let files = list.iter().filter(|node| node.valid_through.is_some());
        files.map(|node| (bodies[node.url] + HEADER).next_multiple_of(BLOCK)).sum()
    };
    let (mut list, mut wake, mut was_full, mut misses) =
        (Vec::<Node<'_>>::new(), log[0].0 * SECOND, false, 0);
    for (index, &(second, method, ref url, ..)) in log.iter().enumerate() {
        let (earlier, pace) =
            (log[..index].iter().rev().take_while(|it| it.0 == second).count(), SECOND / busy[&second]);
        while wake <= second * SECOND + earlier as u64 * pace + pace / 2 {
            let mut turn = KEYS_PER_TURN;
            while turn > 0 && list.first().is_some_and(|node| node.last_second + inactive <= wake / SECOND) {
                (_, turn) = (list.remove(0), turn - 1);
            }
            let wait = list
                .first()
                .map_or(u64::MAX, |node| (node.last_second + inactive).saturating_sub(wake / SECOND));
            while turn > 0 && (used(&list) >= max_size || was_full && 8 * list.len() as u64 >= 7 * max_keys) {
                (_, turn) = (list.remove(0), turn - 1);
            }
            wake += if turn == 0 { PAUSE } else { wait.min(MAX_SLEEP_SECONDS) * SECOND };
        }
        let mut node = match list.iter().position(|node| node.url == url) {
            Some(place) => list.remove(place),
            None => Node { url, last_second: 0, uses: 0, valid_through: None },
        };
        if list.len() as u64 == max_keys {
            (_, was_full) = (list.remove(0), true);
        }
        (node.last_second, node.uses) = (second, node.uses + 1);
        if node.valid_through.is_none_or(|last| last < second) {
            misses += u64::from(method == "GET");
            node.valid_through = (node.uses >= min_uses).then_some(second + valid);
        }
        list.push(node);
    }
    misses
}

#[test]
fn it_misses_as_its_slow_twin_does() {
    for seed in 0..40 {
        let mut rng = Rng::new(seed);
        let (urls, per_second, mut second) = ([30, 600][rng.below(2) as usize], 1 << rng.below(8), 0);
        let mut log = Vec::new();
        for _ in 0..1200 {
            second +=
                u64::from(rng.below(per_second) == 0) + if rng.below(300) == 0 { rng.below(200) } else { 0 };
            let bound = 1 + rng.below(urls);
            let (method, status, size) = match rng.below(10) {
                0 => ("HEAD", 200, 0),
                1 => ("GET", 304, 0),
                _ => ("GET", 200, rng.below(12_000)),
            };
            log.push((second, method, format!("/{}", rng.below(bound)), status, size, "-"));
        }
        log.extend((0..urls).map(|url| get(second + 1, &format!("/{url}"))));
        let (max_size, valid, inactive) = (1 + rng.below(urls * 4000), 1 + rng.below(60), 1 + rng.below(120));
        let (min_uses, zone) = (1 + rng.below(3), 16_384 + rng.below(50_000));
        let policy = format!("nginx:inactive={inactive}s:min-uses={min_uses}:keys-zone={zone}");
        let expected = slow_misses(&log, [max_size, valid, inactive, min_uses, keys_in(zone)]);
        assert_eq!(misses(&log, &policy, max_size, valid), expected, "seed {seed}");
    }
}

#[test]
fn a_file_is_valid_through_its_last_second_and_each_request_restarts_inactive() {
    let at = |seconds: &[u64]| seconds.iter().map(|&second| get(second, "/a")).collect::<Vec<_>>();
    assert_eq!([30, 31].map(|second| misses(&at(&[0, second]), "nginx", 1 << 20, 30)), [1, 2]);
    assert_eq!(misses(&at(&[0, 15, 30, 45]), "nginx:inactive=20s", 1 << 20, 600), 1);
    assert_eq!(misses(&at(&[0, 25, 10_000_000_000]), "nginx:inactive=20s", 1 << 20, 600), 3);
}

#[test]
fn a_head_fills_nginx_alone_and_is_not_counted() {
    let log = [(0, "HEAD", "/a".into(), 200, 0, "-"), get(1, "/a")];
    let policies = ["nginx".parse().unwrap(), "lru".parse().unwrap()];
    let run = simulate(open(&log, 60), &policies, &[Capacity::Bytes(1 << 20)], &Default::default()).unwrap();
    assert_eq!(Vec::from_iter(run.results.iter().map(|it| (it.requests, it.misses))), [(1, 0), (1, 1)]);
}

#[test]
fn a_folder_that_was_never_cached_stores_nothing() {
    let log = [("/a/1", "MISS"), ("/a/1", "MISS"), ("/b/1", "EXPIRED"), ("/b/2", "MISS"), ("/b/2", "MISS")];
    let run = run(&log.map(|(url, cache)| (0, "GET", url.into(), 200, 9, cache)), "nginx", 1 << 20, 60);
    assert_eq!(run.results[0].misses, 4);
    assert!(run.trace.note_texts().concat().contains("nothing under \"/a/\","), "{:?}", run.trace.notes);
    for (url, top) in
        [("/a?b/c", "/"), ("b.io/a/b/c", "b.io/a/"), ("http://b.io/a/b", "http://b.io/a/"), ("a://", "a://")]
    {
        assert_eq!(folder(Key::Text(url.as_bytes())), top.as_bytes());
    }
}

#[test]
fn a_warm_log_does_not_pay_for_an_empty_start() {
    let log = |cache| Vec::from_iter((0..400).map(|at| (at, "GET", format!("/{}", at % 50), 200, 9, cache)));
    assert_eq!(["-", "HIT"].map(|cache| misses(&log(cache), "nginx", 1 << 20, 600)), [50, 0]);
    assert_eq!(misses(&log("HIT"), "nginx", 8192, 600), 400);
    let interval = |cache| run(&log(cache), "nginx", 1 << 20, 600).results[0].miss_ratio_interval;
    assert_eq!(["-", "HIT"].map(|cache| interval(cache).map(|it| it.high)), [None, Some(33.0 / 400.0)]);
}

#[test]
fn a_size_ends_with_the_lines_of_nginx_conf() {
    let log = Vec::from_iter((0..400).map(|at| get(at, &format!("/{}", at % 20))));
    let (policies, options) = (["nginx:inactive=1h:min-uses=2".parse().unwrap()], Default::default());
    let size = |mut recording: Recording| recording.size(&policies, &["90%".parse().unwrap()], Unit::Bytes);
    let sizing = size(Recording::for_policies(open(&log, 5400), &policies, Unit::Bytes, &options).unwrap());
    let lines = sizing.unwrap().config().unwrap().lines;
    assert_eq!(
        Vec::from_iter(lines.iter().filter(|line| !line.starts_with('#'))),
        [
            "proxy_cache_path /var/cache/nginx levels=1:2 keys_zone=site:1m max_size=84k inactive=1h;",
            "proxy_cache_valid 200 1h30m;",
            "proxy_cache_min_uses 2;"
        ]
    );
    assert!(
        size(Recording::new(open(&log, 60), &options).unwrap())
            .unwrap_err()
            .to_string()
            .contains("for_policies")
    );
    assert!([0, 4000, 1 << 30].iter().all(|&keys| keys_in(zone_for(keys)) >= 2 * keys));
    assert_eq!([1, 3 << 20, (50 << 20) + 1].map(in_nginx_units), ["1k", "3m", "51m"]);
}
