//! Levels against a slow twin, which follows each record of bytes down the chain by recursion.

use std::fmt::Write;

use super::levels;
use super::results::Hierarchy;
use super::spec::Tool;
use crate::Input;
use crate::base::{Result, Rng};
use crate::cache::{PageSize, ReplayOptions, Trace, TraceOptions, simulate};

const FETCH: usize = 0;
const READ: usize = 1;
const WRITE: usize = 2;

/// An LRU cache. A set has its lines, oldest first, each with whether it is dirty.
struct Twin {
    holds: &'static str,
    line: u64,
    ways: usize,
    allocates: bool,
    sets: Vec<Vec<(u64, bool)>>,
    by_kind: [(u64, u64); 3],
    evictions: u64,
    write_backs: u64,
}

impl Twin {
    /// Whether it hit, and any dirty victim.
    fn access(&mut self, line: u64, is_write: bool) -> (bool, Option<u64>) {
        let count = self.sets.len();
        let set = &mut self.sets[line as usize % count];
        let found = set.iter().position(|held| held.0 == line).map(|at| set.remove(at));
        if found.is_some() || !is_write || self.allocates {
            set.push((line, is_write || found.is_some_and(|held| held.1)));
        }
        let victim = (set.len() > self.ways).then(|| set.remove(0));
        self.evictions += u64::from(victim.is_some());
        (found.is_some(), victim.filter(|held| held.1).map(|held| held.0))
    }

    fn count(&mut self, kind: usize, is_hit: bool) {
        self.by_kind[kind].0 += 1;
        self.by_kind[kind].1 += u64::from(!is_hit);
    }
}

fn send(chain: &mut [Twin], kind: usize, start: u64, end: u64, is_cachegrind: bool) {
    let Some((level, below)) = chain.split_first_mut() else { return };
    if level.holds == if kind == FETCH { "data" } else { "code" } {
        return send(below, kind, start, end, is_cachegrind);
    }
    let (size, mut are_hits) = (level.line, true);
    for line in start / size..=(end - 1) / size {
        let (is_hit, victim) = level.access(line, kind == WRITE);
        are_hits &= is_hit;
        if is_cachegrind {
            continue;
        }
        level.count(kind, is_hit);
        let (from, to) = (line * size, (line + 1) * size);
        match kind {
            _ if is_hit => {}
            WRITE if !level.allocates => send(below, WRITE, start.max(from), end.min(to), false),
            _ => send(below, kind.min(READ), from, to, false),
        }
        if let Some(victim) = victim {
            level.write_backs += 1;
            send(below, WRITE, victim * size, (victim + 1) * size, false);
        }
    }
    if is_cachegrind {
        level.count(kind, are_hits);
        if !are_hits {
            send(below, kind, start, end, true);
        }
    }
}

fn run(trace: Trace, specs: &[&str], tool: Option<Tool>, miss_time: Option<&str>) -> Result<Hierarchy> {
    let specs = specs.iter().map(|spec| spec.parse()).collect::<Result<Vec<_>>>()?;
    levels(trace, &specs, None, tool, miss_time.map(str::parse).transpose()?, &ReplayOptions::default())
}

fn open(text: &str) -> Trace {
    Trace::open(Input::from_bytes("t", text), &TraceOptions::default()).unwrap().in_batches_of(37)
}

#[test]
fn a_chain_counts_as_its_twin_does_under_each_convention() {
    for seed in 0..90 {
        let (mut rng, tool) =
            (Rng::new(seed), [None, Some(Tool::Cachegrind), Some(Tool::Cachelab)][seed as usize % 3]);
        let (mut twins, mut specs) = (Vec::new(), Vec::new());
        for _ in 0..=rng.below(4) {
            let (line, ways, sets) = (8 << rng.below(3), 1 + rng.below(3), 1 + rng.below(5));
            let (holds, allocates) = (["code", "data", "both"][rng.below(3) as usize], rng.below(4) > 0);
            let allocate = if allocates { "yes" } else { "no" };
            let bytes = line * ways * sets;
            specs.push(format!(
                "lru:capacity={bytes}B:ways={ways}:line={line}:holds={holds}:allocate={allocate}"
            ));
            let (ways, sets) = (ways as usize, vec![Vec::new(); sets as usize]);
            twins.push(Twin {
                holds,
                line,
                ways,
                allocates,
                sets,
                by_kind: [(0, 0); 3],
                evictions: 0,
                write_backs: 0,
            });
        }
        let (least, mut text) = (twins.iter().map(|it| it.line).min().unwrap(), String::new());
        for _ in 0..600 {
            let (letter, start, len) = (b"ILSM"[rng.below(4) as usize], rng.below(500), 1 + rng.below(24));
            writeln!(text, "{} {start:08x},{len}", letter as char).unwrap();
            let (kinds, len): (&[usize], u64) = match (tool, letter) {
                (Some(Tool::Cachelab), b'I') => (&[], 1),
                (Some(Tool::Cachelab), b'M') => (&[READ, WRITE], 1),
                (Some(Tool::Cachelab), _) => (if letter == b'S' { &[WRITE] } else { &[READ] }, 1),
                (_, b'I') => (&[FETCH], len),
                (Some(_), _) => (if letter == b'S' { &[WRITE] } else { &[READ] }, len.min(least)),
                (None, _) => (if letter == b'L' { &[READ] } else { &[WRITE] }, len),
            };
            kinds
                .iter()
                .for_each(|&kind| send(&mut twins, kind, start, start + len, tool == Some(Tool::Cachegrind)));
        }
        let found = run(open(&text), &Vec::from_iter(specs.iter().map(String::as_str)), tool, None).unwrap();
        for (level, twin) in found.levels.iter().zip(twins) {
            let expected = (twin.by_kind, twin.evictions, twin.write_backs);
            assert_eq!(
                (level.by_kind(), level.evictions(), level.write_backs()),
                expected,
                "{tool:?} {specs:?}"
            );
        }
    }
}

#[test]
fn one_level_is_a_simulation_in_frames_or_in_bytes() {
    let mut rng = Rng::new(0);
    let rows = (0..900).map(|_| {
        format!("{},{},{}\n", rng.below(40), 1 + rng.below(90), ["get", "set"][rng.below(2) as usize])
    });
    let text = format!("key,size,op\n{}", String::from_iter(rows));
    for (policy, capacity) in [
        ("opt:ways=3", "12"),
        ("opt", "7"),
        ("clock:ways=2", "8"),
        ("working-set:window=9", "8"),
        ("s3fifo", "700B"),
        ("gdsf:allocate=no", "80B"),
    ] {
        let level =
            &run(open(&text), &[&format!("{policy}:capacity={capacity}")], None, None).unwrap().levels[0];
        let alone = simulate(
            open(&text),
            &[policy.parse().unwrap()],
            &[capacity.parse().unwrap()],
            &Default::default(),
        );
        let alone = &alone.unwrap().results[0];
        let expected = (alone.misses, alone.evictions().unwrap(), alone.write_backs);
        assert_eq!((level.misses(), level.evictions(), level.write_backs()), expected, "{policy}");
    }
}

#[test]
fn the_mean_time_adds_each_level_that_was_tried_and_no_write_back() {
    let options = TraceOptions { page_size: Some(PageSize::Bytes(8)), ..TraceOptions::default() };
    let trace = Trace::from_refs("1(w) 1 2 1", &options).unwrap();
    let found =
        run(trace, &["lru:capacity=1:time=1cycle", "lru:capacity=2:time=10 cycles"], None, Some("100cycles"))
            .unwrap();
    assert_eq!(found.levels[1].by_kind(), [(0, 0), (3, 2), (1, 0)]);
    assert_eq!(found.mean_access_time().unwrap().to_string(), "58.5 cycles");
}
