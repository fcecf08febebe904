//! The kv model again, written from its definition over the records as they were logged, around each policy's twin.

use std::collections::{BTreeMap, HashMap};

use crate::Input;
use crate::base::Rng;
use crate::cache::catalog::twins::{Stepped, twin_of};
use crate::cache::*;

#[derive(Clone, Copy)]
struct Record {
    time: u64,
    key: Id,
    op: &'static str,
    size: Option<u64>,
    ttl: Option<u64>,
}

fn random_log(seed: u64) -> Vec<Record> {
    const OPS: [&str; 12] =
        ["get", "get", "get", "get", "get", "gets", "set", "set", "add", "cas", "incr", "delete"];
    let (mut rng, mut ids, mut time) = (Rng::new(seed), HashMap::new(), 100);
    let mut log: Vec<Record> = Vec::new();
    while log.len() < 400 {
        time = time + rng.below(3) - u64::from(rng.below(4) == 0);
        let (spread, next) = (1 + rng.below(8 + 6 * seed), ids.len() as Id);
        let key = *ids.entry(rng.below(spread)).or_insert(next);
        let size = [None, Some(0), Some(3), Some(1 + u64::from(key) % 7), Some(1 + u64::from(key) % 7)]
            [rng.below(5) as usize];
        let ttl = [None, None, Some(0), Some(5), Some(40)][rng.below(5) as usize];
        log.push(Record { time, key, op: OPS[rng.below(12) as usize], size, ttl });
        if size == Some(0) && rng.below(2) == 0 {
            log.push(Record { time, key, op: "set", size: Some(4), ttl: Some(20) });
        }
    }
    log
}

fn open(log: &[Record], kv: &KvOptions) -> Trace {
    let cell = |value: Option<u64>| value.map_or(String::new(), |value| value.to_string());
    let rows =
        log.iter().map(|it| format!("{},{},{},{},{}\n", it.time, it.key, it.op, cell(it.size), cell(it.ttl)));
    let input = Input::from_bytes("t", format!("time_s,key,op,size,ttl\n{}", rows.collect::<String>()));
    let options = TraceOptions { model: Some(Model::Kv), kv: kv.clone(), ..TraceOptions::default() };
    Trace::open(input, &options).unwrap().in_batches_of(37)
}

#[derive(Clone, Copy, Default)]
struct Key {
    last_size: Option<u64>,
    ttl: u64,
    was_empty_read: bool,
    was_stored: bool,
    was_deleted: bool,
    expiry: Option<u64>,
    /// `None` unless it is resident.
    weight: Option<u64>,
}

struct Twin<'a> {
    policy: Box<dyn Stepped>,
    unit: Unit,
    options: &'a KvOptions,
    keys: BTreeMap<Id, Key>,
    sizes_told: Vec<u64>,
    clock: u64,
    step: u64,
    /// Reads, misses, and the misses that were cold, expired and deleted.
    counts: [u64; 5],
}

impl Twin<'_> {
    fn key(&mut self, id: Id) -> &mut Key {
        self.keys.entry(id).or_default()
    }

    fn remove(&mut self, id: Id) {
        if self.key(id).weight.take().is_some() {
            self.policy.remove(id);
        }
    }

    fn expire(&mut self, named: Id) {
        let is_lazy = self.options.expiry == Some(Expiry::Lazy);
        let residents =
            self.keys.iter().filter(|&(&id, key)| key.weight.is_some() && (!is_lazy || id == named));
        let has_expired = |key: &Key| key.expiry.is_some_and(|expiry| expiry <= self.clock);
        let due: Vec<Id> = residents.filter(|(_, key)| has_expired(key)).map(|(&id, _)| id).collect();
        due.into_iter().for_each(|id| self.remove(id));
    }

    fn access(&mut self, id: Id, weight: u64) {
        let served =
            self.policy.access(Request { id, weight, is_write: false, step: self.step, next_use: None });
        assert_eq!(served.is_hit, self.key(id).weight.is_some());
        self.key(id).weight = (!served.is_declined).then_some(weight);
        served.evicted.into_iter().for_each(|victim| self.key(victim).weight = None);
    }

    fn store(&mut self, id: Id, size: Option<u64>, keeps_expiry: bool) {
        let (key, clock) = (*self.key(id), self.clock);
        let weight = match (self.unit, size) {
            (Unit::Bytes, Some(size)) => (size + self.options.overhead).max(1),
            (Unit::Bytes, None) => key.weight.unwrap(),
            _ => 1,
        };
        if key.weight != Some(weight) {
            self.remove(id);
        }
        self.access(id, weight);
        let ttl = match self.options.ttl.first() {
            Some(Ttl::Fixed(span)) => std::time::Duration::from(*span).as_secs(),
            Some(&Ttl::Factor(factor)) => key.ttl * factor as u64,
            None => key.ttl,
        };
        let expiry = if keeps_expiry { key.expiry } else { (ttl > 0).then_some(clock + ttl) };
        *self.key(id) = Key { was_stored: true, was_deleted: false, expiry, ..*self.key(id) };
    }

    fn count_read(&mut self, key: Key) {
        let is_miss = key.weight.is_none();
        let has_expired = key.expiry.is_some_and(|expiry| expiry <= self.clock);
        let causes = [!key.was_stored, !key.was_deleted && has_expired, key.was_stored && key.was_deleted];
        for (count, adds) in
            self.counts.iter_mut().zip([true, is_miss].into_iter().chain(causes.map(|it| it && is_miss)))
        {
            *count += u64::from(adds);
        }
    }

    /// The record's size, or else its key's last, or else the mean so far.
    fn size_of(&mut self, record: Record) -> u64 {
        let mean = self.sizes_told.iter().sum::<u64>() / self.sizes_told.len().max(1) as u64;
        self.sizes_told.extend(record.size);
        let key = self.key(record.key);
        key.last_size = record.size.or(key.last_size);
        key.last_size.unwrap_or(mean)
    }

    fn serve(&mut self, record: Record) {
        let id = record.key;
        (self.clock, self.step) = (self.clock.max(record.time), self.step + 1);
        self.expire(id);
        let op = match record.op {
            "get" | "gets" if record.size == Some(0) => "empty",
            "set" if self.key(id).was_empty_read => "add",
            "cas" if record.size.is_none() => "incr",
            other => other,
        };
        let gives_ttl = record.ttl.filter(|&ttl| ttl > 0 || matches!(op, "set" | "add"));
        self.key(id).ttl = gives_ttl.unwrap_or(self.key(id).ttl);
        self.key(id).was_empty_read = op == "empty";
        let largest = record.size.max(self.key(id).last_size);
        let record = if op == "download" { Record { size: largest, ..record } } else { record };
        let size = (!matches!(op, "empty" | "incr" | "delete")).then(|| self.size_of(record));
        let key = *self.key(id);
        if matches!(op, "get" | "gets" | "empty" | "download") {
            self.count_read(key);
        }
        match (op, key.weight) {
            ("get" | "gets" | "empty", Some(weight)) => self.access(id, weight),
            ("download", weight) => self.store(id, size, weight.is_some()),
            ("get" | "gets" | "add", None) | ("set", _) => self.store(id, size, false),
            ("cas" | "incr", Some(_)) => self.store(id, size, gives_ttl.is_none()),
            ("delete", _) => {
                self.remove(id);
                self.key(id).was_deleted = true;
            }
            _ => {}
        }
    }
}

fn expected(log: &[Record], policy: &PolicySpec, capacity: u64, unit: Unit, options: &KvOptions) -> [u64; 5] {
    let (policy, keys, sizes_told) = (twin_of(policy, capacity), BTreeMap::new(), Vec::new());
    let mut twin = Twin { policy, unit, options, keys, sizes_told, clock: 0, step: 0, counts: [0; 5] };
    log.iter().for_each(|&record| twin.serve(record));
    twin.counts
}

fn found(outcome: &Outcome) -> [u64; 5] {
    [outcome.requests, outcome.misses, outcome.cold_misses, outcome.expired_misses, outcome.deleted_misses]
}

fn settings() -> [KvOptions; 4] {
    let with =
        |ttl: &str, expiry, overhead| KvOptions { ttl: ttl.parse().into_iter().collect(), expiry, overhead };
    [
        with("", None, 0),
        with("", Some(Expiry::Lazy), 2),
        with("12s", None, 0),
        with("3x", Some(Expiry::Lazy), 0),
    ]
}

#[test]
fn every_policy_counts_as_the_definition_does() {
    let all = policies().iter().map(|info| info.name.parse::<PolicySpec>().unwrap());
    let all: Vec<PolicySpec> =
        all.filter(|policy| !policy.looks_ahead() && !policy.is_bound() && !policy.needs_sets()).collect();
    for (seed, options) in (0..8).zip(settings().iter().cycle()) {
        let log = random_log(seed);
        let mut recording = Recording::new(open(&log, options), &ReplayOptions::default()).unwrap();
        let in_objects = [1 + seed % 3, 5 + seed].map(Capacity::Objects);
        let in_bytes: Vec<PolicySpec> = all.iter().filter(|policy| policy.serves_bytes()).cloned().collect();
        for (policies, capacities) in [(&all, in_objects), (&in_bytes, [6, 40 + seed].map(Capacity::Bytes))] {
            for it in recording.simulate(policies, &capacities).unwrap().results {
                let wanted = expected(&log, &it.policy, it.capacity, it.unit, options);
                assert_eq!(found(&it), wanted, "seed {seed}: {} at {} {}", it.policy, it.capacity, it.unit);
                assert!(wanted.iter().all(|&count| count > 0) && it.write_backs == 0);
            }
        }
    }
}

#[test]
fn streaming_explaining_curves_and_the_unbounded_cache_agree_with_it() {
    let (lru, replay): ([PolicySpec; 1], _) = (["lru".parse().unwrap()], ReplayOptions::default());
    for (seed, options) in (1..).zip(&settings()) {
        let log = random_log(seed);
        let twin = |capacity| expected(&log, &lru[0], capacity, Unit::Objects, options);
        let streamed = simulate(open(&log, options), &lru, &[Capacity::Objects(4)], &replay).unwrap();
        assert_eq!(found(&streamed.results[0]), twin(4));

        let shown = explain(open(&log, options), &lru[0], Capacity::Objects(4), &Default::default(), &replay)
            .unwrap();
        let with = |cause| shown.steps.iter().filter(|step| step.miss_cause == Some(cause)).count() as u64;
        assert_eq!([MissCause::Cold, MissCause::Expired, MissCause::Deleted].map(with), twin(4)[2..]);
        assert!(shown.steps.iter().all(|step| step.frames.len() == 4));

        let run = curve(open(&log, options), &lru, Points::All, Unit::Objects, &replay).unwrap();
        assert!(run.results.iter().all(|it| found(it) == twin(it.capacity)));
        let unbounded = &run.unbounded[0];
        assert_eq!((found(unbounded), twin(unbounded.capacity)), (twin(1000), twin(1000)));
        assert_eq!(found(&inspect(open(&log, options), &replay).unwrap().unbounded[0]), twin(1000));
    }
}

#[test]
fn an_object_of_a_web_log_is_as_large_as_its_largest_download() {
    for (seed, options) in (0..8).zip(settings().iter().cycle()) {
        let as_read = |it: Record| Record { op: it.size.map_or("get", |_| "download"), ttl: None, ..it };
        let log: Vec<Record> = random_log(seed).into_iter().map(as_read).collect();
        let line = |it: &Record| {
            let response = it.size.map_or("304 0".into(), |size| format!("{} {size}", 200 + size % 2 * 6));
            let (minutes, seconds) = (it.time / 60, it.time % 60);
            format!("h - - [01/Jan/1970:00:{minutes:02}:{seconds:02} +0000] \"GET /{}\" {response}\n", it.key)
        };
        let input = Input::from_bytes("t", log.iter().map(line).collect::<String>());
        let trace = Trace::open(input, &TraceOptions { kv: options.clone(), ..TraceOptions::default() });
        let policies = ["lru", "clock", "s3fifo"].map(|name| name.parse().unwrap());
        let capacities = [Capacity::Bytes(6), Capacity::Bytes(30), Capacity::Objects(4)];
        let run = simulate(trace.unwrap().in_batches_of(37), &policies, &capacities, &Default::default());
        for it in run.unwrap().results {
            assert_eq!(found(&it), expected(&log, &it.policy, it.capacity, it.unit, options), "seed {seed}");
        }
    }
}

#[test]
fn a_conversion_to_csv_keeps_every_count() {
    let (log, replay, options) = (random_log(3), ReplayOptions::default(), KvOptions::default());
    let mut csv = Vec::new();
    convert(open(&log, &options), OutputFormat::Csv, &mut csv, &replay).unwrap();
    let as_kv = TraceOptions { model: Some(Model::Kv), ..TraceOptions::default() };
    let copy = Trace::open(Input::from_bytes("t", csv), &as_kv).unwrap();
    let lru: PolicySpec = "lru".parse().unwrap();
    let run = simulate(copy, std::slice::from_ref(&lru), &[Capacity::Bytes(30)], &replay).unwrap();
    assert_eq!(found(&run.results[0]), expected(&log, &lru, 30, Unit::Bytes, &options));
}
