//! W-TinyLFU where objects differ in weight. `wtinylfu.rs` explains the policy. Here a candidate may need several
//! victims, and its estimate must be above the sum of theirs.
//!
//! Einziger, Eytan, Friedman and Manes, "Lightweight robust size aware cache management", 2022.
//! An access costs amortised O(1), and O(1) more for each victim that a candidate is compared with.

use super::slru::{PROBATION, PROTECTED, Slru};
use crate::cache::catalog::prelude::*;
use crate::cache::policy::Sketch;

const WINDOW: usize = 2;
/// The sketch starts with room for as many objects as would fit if all weighed what the first does, up to this.
const MAX_EXPECTED_RESIDENTS: u64 = 1 << 15;

pub(super) struct WTinyLfuInBytes {
    capacity: u64,
    window_quota: u64,
    main: Slru<3, Bytes>,
    sketch: Sketch,
    has_started: bool,
}

impl WTinyLfuInBytes {
    pub(super) fn new(capacity: u64, settings: &Settings) -> Self {
        let window_quota = settings.quota("window", capacity);
        let main = Slru::new(capacity - window_quota, settings);
        Self { capacity, window_quota, main, sketch: Sketch::narrow(capacity), has_started: false }
    }

    /// How many victims an object needs to enter the main cache, if its estimate is above the sum of theirs.
    fn victims_beaten_by(&self, candidate: Id) -> Option<usize> {
        let lists = &self.main.lists;
        let mut room = self.capacity - self.window_quota - lists.weight(PROBATION) - lists.weight(PROTECTED);
        let mut in_order = lists.iter(PROBATION).chain(lists.iter(PROTECTED));
        let (mut victims, mut lead) = (0, self.sketch.estimate(candidate));
        while room < lists.weight_of(candidate) {
            let victim = in_order.next()?;
            lead = lead.checked_sub(self.sketch.estimate(victim)).filter(|&lead| lead > 0)?;
            room += lists.weight_of(victim);
            victims += 1;
        }
        Some(victims)
    }

    fn admit_or_evict(&mut self, candidate: Id, observer: &mut impl Observer) {
        if self.main.lists.weight_of(candidate) > self.capacity - self.window_quota {
            return observer.evict(candidate, || "heavier than the whole main cache");
        }
        for segment in [PROBATION, PROTECTED] {
            // Finding the oldest moves a list's head past its gaps, so that no later walk crosses them again.
            if self.main.lists.len(segment) > 0 {
                self.main.lists.oldest(segment);
            }
        }
        let Some(victims) = self.victims_beaten_by(candidate) else {
            return observer.evict(candidate, || {
                let estimate = self.sketch.estimate(candidate);
                format!("its estimate ({estimate}) is not above the sum for the victims that it needs")
            });
        };
        for _ in 0..victims {
            let segment = self.main.victim_segment().expect("the victims were counted");
            let victim = self.main.lists.pop_oldest(segment);
            observer.evict(victim, || "next to go from the main cache, for an object with a higher estimate");
        }
        self.main.lists.push(PROBATION, candidate);
    }

    fn load(&mut self, request: Request, observer: &mut impl Observer) {
        self.main.lists.load(WINDOW, request);
        if request.weight > self.window_quota {
            self.main.lists.remove(request.id);
            self.admit_or_evict(request.id, observer);
        }
        while self.main.lists.weight(WINDOW) > self.window_quota {
            let candidate = self.main.lists.pop_oldest(WINDOW);
            self.admit_or_evict(candidate, observer);
        }
        self.sketch.widen_for(self.main.len() + self.main.lists.len(WINDOW));
    }
}

impl Policy for WTinyLfuInBytes {
    const REMOVES: bool = true;

    fn access(&mut self, request @ Request { id, .. }: Request, observer: &mut impl Observer) -> bool {
        if !std::mem::replace(&mut self.has_started, true) {
            self.sketch.widen_for((self.capacity / request.weight).min(MAX_EXPECTED_RESIDENTS));
        }
        self.sketch.add(id);
        let found = self.main.lists.remove(id);
        match found {
            Some(WINDOW) => self.main.lists.push(WINDOW, id),
            Some(_) => self.main.protect(id),
            None if declines::<Bytes>(request, self.capacity, observer) => {}
            None => self.load(request, observer),
        }
        self.sketch.age_by(request.weight);
        found.is_some()
    }

    fn remove(&mut self, id: Id) {
        self.main.lists.remove(id);
    }

    fn reserve(&mut self, keys: usize) {
        self.main.lists.reserve(keys);
    }

    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.main.lists.prefetch(id);
        self.sketch.prefetch(id);
    }

    fn describe(&self, id: Id, _: &History) -> String {
        let segment = self.main.lists.list_of(id).map_or("", |list| ["prob", "prot", "win"][list]);
        format!("{segment}×{}", self.sketch.estimate(id))
    }
}
