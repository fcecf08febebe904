//! Frames that start full: each textbook policy does what its twin does from the same start.

use std::collections::HashSet;

use super::traces::{open, random_trace, threads, variants};
use crate::base::Rng;
use crate::cache::catalog::twins::twin_of;
use crate::cache::catalog::{PolicyGroup, PolicySpec};
use crate::cache::policies;
use crate::cache::policy::{Request, StartingPage};
use crate::cache::types::{Capacity, ReplayOptions, Unit};
use crate::cache::{explain, simulate};
use crate::collections::Id;

fn shuffled(rng: &mut Rng, len: u64) -> Vec<u64> {
    let mut numbers: Vec<u64> = (0..len).collect();
    numbers.sort_by_cached_key(|_| rng.below(u64::MAX));
    numbers
}

/// Some of the pages are ones that the trace never requests.
fn random_start(rng: &mut Rng, trace: &[Request], len: u64) -> Vec<StartingPage> {
    let (ids, last_uses) = (shuffled(rng, 16), shuffled(rng, len));
    let page = |index: usize| {
        let id = ids[index] as Id;
        let next_use = trace.iter().find(|request| request.id == id).map(|request| request.step + len);
        let load =
            Request { step: index as u64 + 1, next_use, is_write: rng.below(2) == 0, ..Request::new(id) };
        StartingPage { load, last_use: last_uses[index] + 1, is_used: rng.below(2) == 0 }
    };
    (0..len as usize).map(page).collect()
}

fn options_for(pages: &[StartingPage]) -> ReplayOptions {
    let written = |page: &StartingPage| {
        let mark = [["(u)", "(uw)"], ["", "(w)"]][usize::from(page.is_used)][usize::from(page.load.is_write)];
        format!("{}{mark} ", page.load.id)
    };
    let last_used = StartingPage::last_requests(pages).iter().map(|it| format!("{} ", it.id)).collect();
    ReplayOptions {
        resident: Some(pages.iter().map(written).collect()),
        last_used: Some(last_used),
        ..threads(1)
    }
}

#[test]
fn each_policy_goes_on_from_a_start_as_its_twin_does() {
    let mut rng = Rng::new(5);
    for round in 0..24 {
        let (trace, frames) = (&random_trace(1 + round % 3, Unit::Objects)[..40], 1 + round % 6);
        let len = frames - rng.below(frames.min(2));
        let pages = random_start(&mut rng, trace, len);
        let options = options_for(&pages);
        for policy in variants(Unit::Objects).into_iter().filter(PolicySpec::can_preload) {
            let capacities = [Capacity::Objects(frames); 5];
            let shown = explain(open(trace), &policy, capacities[0], &Default::default(), &options).unwrap();
            let mut twin = twin_of(&policy, frames);
            twin.preload(&pages);
            let mut seen: HashSet<Id> = pages.iter().map(|page| page.load.id).collect();
            let mut dirty: HashSet<Id> =
                pages.iter().filter(|it| it.load.is_write).map(|it| it.load.id).collect();
            let [mut misses, mut cold_misses, mut write_backs] = [0; 3];
            for (&request, step) in trace.iter().zip(&shown.steps) {
                // The twin is given the whole trace's future, so what lies past its first steps is cut off.
                let next_use = request.next_use.filter(|&next| next <= 40).map(|next| next + len);
                let served = twin.access(Request { step: request.step + len, next_use, ..request });
                let evicted: Vec<Id> = step.evictions.iter().map(|it| it.key.parse().unwrap()).collect();
                assert_eq!((step.is_hit, &evicted), (served.is_hit, &served.evicted), "{policy}, {pages:?}");
                misses += u64::from(!served.is_hit);
                cold_misses += u64::from(seen.insert(request.id));
                write_backs += evicted.iter().filter(|id| dirty.remove(id)).count() as u64;
                dirty.extend(request.is_write.then_some(request.id));
            }
            // With so many capacities, a fast engine would stand in if it were allowed to.
            let run = simulate(open(trace), &[policy], &capacities, &options).unwrap();
            for it in [&run.results[0], &shown.outcome] {
                assert_eq!([it.misses, it.cold_misses, it.write_backs], [misses, cold_misses, write_backs]);
            }
        }
    }
}

#[test]
fn every_textbook_policy_with_fixed_frames_can_start_full() {
    for info in policies()
        .iter()
        .filter(|info| info.group() == PolicyGroup::Textbook && !info.abilities.varies_in_size)
    {
        assert!(info.name.parse::<PolicySpec>().unwrap().can_preload(), "{}", info.name);
    }
}
