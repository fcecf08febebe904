//! The fast engines, against the policies that they stand in for.

use std::sync::{Arc, Mutex};

use super::*;
use crate::Input;
use crate::base::Rng;
use crate::cache::engine::Counts;
use crate::cache::trace::{Demand, Trace, TraceOptions};
use crate::cache::types::{Model, Warmup};

const REQUESTS: u64 = 600;

/// The seed's lowest bits say whether the trace has writes, times and sizes that vary. Each starts part way in.
fn record(seed: u64, model: Model, options: &ReplayOptions) -> Recording {
    let [has_writes, has_times, has_sizes] = [1, 2, 4].map(|bit| seed & bit != 0);
    let (mut rng, mut time) = (Rng::new(seed), 0.0);
    let mut text = format!("key,size,op{}\n", if has_times { ",time" } else { "" });
    for step in 0..REQUESTS {
        let spread = 1 + rng.below(60);
        let key = if step / 50 % 3 == 0 { step % 23 } else { rng.below(spread) };
        let size = if has_sizes && step > 40 { rng.below(9) } else { 5 };
        let op = if has_writes && step > 20 && rng.below(4) == 0 { "w" } else { "r" };
        time += rng.below(8).saturating_sub(5) as f64 / 4.0;
        text +=
            &format!("k{key},{size},{op}{}\n", if has_times { format!(",{time}") } else { String::new() });
    }
    let reading = TraceOptions { model: Some(model), ..TraceOptions::default() };
    let trace = Trace::open(Input::from_bytes("t", text), &reading).unwrap();
    Recording::new(trace.in_batches_of(1 + seed as usize * 9), options).unwrap()
}

impl Recording {
    /// With every request in the temporary file.
    pub(crate) fn spilled(trace: Trace, options: &ReplayOptions) -> Result<Self> {
        let (mut recording, ..) = Self::read(trace, options, Demand::of_every_key(&|reading, _| reading), 0)?;
        assert_eq!(recording.store.memory_used(), 0);
        recording.find_window().map(|()| recording)
    }
}

fn jobs(recording: &Recording, policies: &str, capacities: &[u64], unit: Unit) -> Vec<Job> {
    let policies: Vec<_> = policies.split(',').map(|name| name.parse().unwrap()).collect();
    let all_series = Series::all(&policies, &recording.summary);
    all_series.iter().flat_map(|series| capacities.iter().map(move |&it| series.at(it, unit))).collect()
}

fn fast_passes(recording: &Recording, jobs: &[Job], marks: &[u64]) -> Vec<(FastEngine, usize)> {
    recording.passes(jobs, marks).iter().filter_map(|pass| Some((pass.engine?, pass.jobs.len()))).collect()
}

/// A fast engine leaves evictions for the outcome to work out.
fn without_evictions(parts: Vec<Counts>) -> Vec<Counts> {
    parts.into_iter().map(|counts| Counts { evictions: 0, ..counts }).collect()
}

fn by_policy(recording: &Recording, job: &Job, marks: &[u64]) -> Vec<Counts> {
    without_evictions(recording.simulate_between(job, marks, &|_| Ok(())).unwrap())
}

#[test]
fn every_count_in_every_part_equals_the_policys() {
    let capacities = [1, 2, 3, 5, 8, 13, 22, 23, 40, 59, 1000, FifoLanes::MAX_CAPACITY, u64::MAX];
    for seed in 0..16 {
        let warmup = seed / 8 * (seed * 11);
        let options = ReplayOptions { warmup: Some(Warmup::Requests(warmup)), ..ReplayOptions::default() };
        let mut recording = record(seed, Model::Page, &options);
        let jobs = jobs(&recording, "fifo,clock,opt,lru", &capacities, Unit::Objects);
        for marks in [&[warmup, REQUESTS][..], &[warmup, 200, 200, 201, 450, REQUESTS]] {
            assert!(fast_passes(&recording, &jobs, marks).contains(&(FastEngine::FifoLanes, 8)));
            for (job, found) in
                jobs.iter().zip(recording.sweep(&jobs, marks).unwrap().into_iter().map(without_evictions))
            {
                let mut expected = by_policy(&recording, job, marks);
                if job.series.has_one_pass(job.unit) && recording.summary.seconds.is_none() {
                    // LRU's stack does not follow the clock.
                    expected
                        .iter_mut()
                        .zip(&found)
                        .for_each(|(it, found)| *it = Counts { peak: found.peak, ..*it });
                }
                assert_eq!(found, expected, "seed {seed}, {job:?}");
            }
        }
    }
}

#[test]
fn a_counter_counts_as_its_policy_does_at_every_capacity() {
    let policies = "arc,sieve,clock,clock:load-bit=0,clock:bits=2,s3fifo,s3fifo:small=50%:ghost=10%:threshold=1,\
                    s3fifo:small=100%:threshold=3";
    let capacities: Vec<u64> = (1..=62).chain([u64::MAX]).collect();
    for seed in (0..16).step_by(2) {
        let mut recording = record(seed, Model::Page, &ReplayOptions::default());
        let (jobs, marks) = (jobs(&recording, policies, &capacities, Unit::Objects), [0, 250, REQUESTS]);
        assert_eq!(fast_passes(&recording, &jobs, &marks), vec![(FastEngine::Counter, 1); jobs.len()]);
        for (job, found) in
            jobs.iter().zip(recording.sweep(&jobs, &marks).unwrap().into_iter().map(without_evictions))
        {
            let expected = by_policy(&recording, job, &marks);
            assert_eq!(found, expected, "seed {seed}, {job:?}");
        }
    }
}

#[test]
fn counters_for_lone_fifo_and_for_lfu_beside_sieve_count_as_the_policies_do() {
    for seed in (0..16).step_by(2) {
        let mut recording = record(seed, Model::Page, &ReplayOptions::default());
        for capacity in 1..=62 {
            for (policies, jobs_in_pass) in [("fifo", 1), ("lfu", 1), ("lfu,sieve", 2)] {
                let (jobs, marks) =
                    (jobs(&recording, policies, &[capacity], Unit::Objects), [0, 250, REQUESTS]);
                assert_eq!(fast_passes(&recording, &jobs, &marks), [(FastEngine::Counter, jobs_in_pass)]);
                for (job, found) in jobs.iter().zip(recording.sweep(&jobs, &marks).unwrap()) {
                    let expected = by_policy(&recording, job, &marks);
                    assert_eq!(without_evictions(found), expected, "seed {seed}, {job:?}");
                }
            }
        }
    }
}

#[test]
fn streaks_count_as_single_requests_do() {
    const LEN: u64 = 3000;
    let policies = "lru,opt,arc,sieve,lfu,clock,clock:bits=2,clock:load-bit=0,clock:load-bit=0:bits=2,s3fifo,s3fifo:small=50%:ghost=10%:threshold=1";
    for seed in 0..8 {
        let (mut rng, mut text) = (Rng::new(seed), String::from("key,size,time\n"));
        let records = std::iter::repeat_with(|| {
            let spread = 1 + rng.below(40);
            let first = rng.below(spread) * 16 + rng.below(8) / 7 * 3;
            first..first + [1, 8, 16, 16, 21, 48][rng.below(6) as usize]
        });
        for (step, key) in (0..LEN).zip(records.flatten()) {
            text += &format!("k{key},{},{}\n", 1 + key % 5 * (seed % 2), step / 100 * (seed / 4));
        }
        let trace = Trace::open(Input::from_bytes("t", text), &TraceOptions::default()).unwrap();
        let mut recording = Recording::new(trace.in_batches_of(500), &ReplayOptions::default()).unwrap();
        let capacities: Vec<u64> = (1..19).map(|root| root * root + seed).collect();
        // Two are too few for the lanes.
        let fifo = jobs(&recording, "fifo", &[5 + seed, 100 + seed], Unit::Objects);
        let (jobs, marks) =
            ([jobs(&recording, policies, &capacities, Unit::Objects), fifo].concat(), [0, LEN]);
        for (job, found) in
            jobs.iter().zip(recording.sweep(&jobs, &marks).unwrap().into_iter().map(without_evictions))
        {
            let expected = by_policy(&recording, job, &marks);
            // LRU's stack does not follow the clock.
            let peak = found[0].peak.or(expected[0].peak);
            assert_eq!(Counts { peak, ..found[0] }, expected[0], "seed {seed}, {job:?}");
        }
    }
}

#[test]
fn an_engine_is_used_only_where_it_is_exact_and_pays() {
    use FastEngine::*;
    let chosen = |seed, model, policies, capacities: u64, unit| {
        let recording = record(seed, model, &ReplayOptions::default());
        let jobs = jobs(&recording, policies, &Vec::from_iter(1..=capacities), unit);
        fast_passes(&recording, &jobs, &recording.whole_window())
    };
    assert_eq!(
        chosen(0, Model::Page, "fifo,lru", 11, Unit::Objects),
        [(LruStack, 11), (FifoLanes, 8), (FifoLanes, 3)]
    );
    assert_eq!(chosen(0, Model::Page, "lru,opt", 2, Unit::Objects), [(OptSteps, 1); 2]);
    assert_eq!(chosen(0, Model::Page, "lfu:ties=lru,lfu:counts=keep,clock:bits=3", 2, Unit::Objects), []);
    assert_eq!(chosen(3, Model::Page, "fifo,lru,opt,arc", 10, Unit::Objects), [(FifoLanes, 8)]);
    assert_eq!(chosen(4, Model::Page, "fifo,lru,arc", 11, Unit::Bytes), []);
    assert_eq!(chosen(0, Model::Kv, "fifo,lru,arc", 11, Unit::Objects), []);
}

#[test]
fn progress_counts_every_pass_once() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let mut recording = record(0, Model::Page, &ReplayOptions::default());
    let listener = Arc::clone(&heard);
    recording.options.on_progress = Some(Arc::new(move |progress| listener.lock().unwrap().push(progress)));
    recording.run(&jobs(&recording, "fifo,lru,clock", &[1, 2, 3, 4, 5], Unit::Objects)).unwrap();
    let heard = heard.lock().unwrap();
    assert!(heard.iter().all(|progress| progress.total == Some(7 * REQUESTS)));
    assert_eq!(heard.iter().map(|progress| progress.done).max(), Some(7 * REQUESTS));
}
