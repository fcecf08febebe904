//! LeCaR: two experts, LRU and LFU, each name a victim, and one of them is followed by chance. A miss on a page
//! that an expert evicted lately is that expert's regret, and lowers its chance.
//!
//! Vietri, Rodriguez, Martinez, Lyons, Liu, Rangaswami, Zhao and Narasimhan, "Driving cache replacement with
//! ML-based LeCaR", HotStorage 2018. Among equal counts, LFU names the page requested longest ago. Amortised
//! O(log C) an access.

use crate::base::Rng;
use crate::cache::catalog::prelude::*;
use crate::cache::policy::Usage;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "lecar",
    aliases: &[],
    about: "lru's victim or lfu's, by a chance that learns from regret",
    options: &[PolicyOption::SEED],
    legend: "× its count, @ the step that requested it last",
    abilities: Abilities { remembered_per_frame: |_| Some(2), ..Abilities::USUAL },
    memory: |_| Memory { per_key: 24, per_frame: 256 },
    in_objects: |capacity, settings| Box::new(Cache::of_objects(capacity, Lecar::new(capacity, settings))),
    in_bytes: None,
};

const LEARNING_RATE: f64 = 0.45;
/// What is left of a regret C requests after the eviction.
const DISCOUNT: f64 = 0.005;
const MIN_WEIGHT: f64 = 0.01;

/// The residents with a count of 1, and the others. Each list is in order of last request.
const ONCE: usize = 0;
const OFTEN: usize = 1;
const LRU_GHOSTS: usize = 2;
const LFU_GHOSTS: usize = 3;

struct Lecar {
    capacity: u64,
    rng: Rng,
    now: u64,
    /// LFU's is the rest of 1.
    lru_weight: f64,
    lists: Lists<4>,
    /// A resident's step is that of its last request, and a ghost's that of its eviction.
    usages: IdMap<Usage>,
    often: Heap<Usage>,
}

/// What `often` ranks a page by, if it belongs there.
#[inline(always)]
fn usage_if_often(lists: &Lists<4>, usages: &IdMap<Usage>, id: Id) -> Option<Usage> {
    (lists.list_of(id) == Some(OFTEN)).then(|| usages[id])
}

impl Lecar {
    fn new(capacity: u64, settings: &Settings) -> Self {
        Self {
            capacity,
            rng: Rng::new(settings.number("seed")),
            now: 0,
            lru_weight: 0.5,
            lists: Lists::default(),
            usages: IdMap::default(),
            often: Heap::default(),
        }
    }

    fn regret(&mut self, ghosts: usize, evicted: u64) {
        let regret = libm::pow(DISCOUNT, (self.now - evicted) as f64 / self.capacity as f64);
        let factor = libm::exp(-LEARNING_RATE * regret);
        let (mut lru, mut lfu) = (self.lru_weight, 1.0 - self.lru_weight);
        if ghosts == LRU_GHOSTS {
            lru *= factor;
        } else {
            lfu *= factor;
        }
        self.lru_weight = (lru / (lru + lfu)).clamp(MIN_WEIGHT, 1.0 - MIN_WEIGHT);
    }

    /// The step that last requested the oldest of a list of residents, and its id.
    #[inline(always)]
    fn oldest_of(&mut self, list: usize) -> (u64, Id) {
        if self.lists.len(list) == 0 {
            return (u64::MAX, 0);
        }
        self.prefetch(self.lists.coming(list));
        let oldest = self.lists.oldest(list);
        (self.usages[oldest].step, oldest)
    }

    #[inline(always)]
    fn least_recent(&mut self) -> Id {
        let (once, often) = (self.oldest_of(ONCE), self.oldest_of(OFTEN));
        std::hint::select_unpredictable(once.0 < often.0, once.1, often.1)
    }

    #[inline(always)]
    fn least_used(&mut self) -> Id {
        if self.lists.len(ONCE) > 0 {
            return self.lists.oldest(ONCE);
        }
        let page = self
            .often
            .pop_lowest(|id| usage_if_often(&self.lists, &self.usages, id), |id| self.usages.prefetch(id));
        // It goes back, as LFU may not be followed.
        self.often.push(self.usages[page], page);
        page
    }

    #[inline(always)]
    fn leave_ghost(&mut self, ghosts: usize, id: Id) {
        if self.lists.len(ghosts) == (self.capacity / 2).max(1) {
            self.lists.pop_oldest(ghosts);
        }
        self.lists.push(ghosts, id);
        self.usages[id].step = self.now;
    }
}

impl Rule for Lecar {
    #[inline(always)]
    fn hit(&mut self, request @ Request { id, step, .. }: Request) -> bool {
        self.now = step;
        let found = self.lists.remove(id);
        let Usage { count, step: earlier } = self.usages[id];
        let usage = Usage { count: found.map_or(1, |_| count + 1), step };
        self.usages[id] = usage;
        match found {
            Some(ONCE) => self.insert(request),
            Some(OFTEN) => self.lists.push(OFTEN, id),
            Some(ghosts) => self.regret(ghosts, earlier),
            None => {}
        }
        matches!(found, Some(ONCE | OFTEN))
    }

    #[inline(always)]
    fn insert(&mut self, Request { id, .. }: Request) {
        if self.usages[id].count == 1 {
            self.lists.push(ONCE, id);
        } else {
            self.lists.push(OFTEN, id);
            self.often.push(self.usages[id], id);
        }
    }

    #[inline(always)]
    fn victim(&mut self) -> (Id, impl FnOnce() -> Reason) {
        let (of_lru, of_lfu, lru_weight) = (self.least_recent(), self.least_used(), self.lru_weight);
        let follows_lru = self.rng.fraction() < lru_weight;
        let victim = if follows_lru { of_lru } else { of_lfu };
        self.remove(victim);
        if of_lru != of_lfu {
            self.leave_ghost(if follows_lru { LRU_GHOSTS } else { LFU_GHOSTS }, victim);
        }
        (victim, move || match follows_lru {
            _ if of_lru == of_lfu => "the choice of both LRU and LFU".into(),
            true => format!("the choice of LRU, drawn with a chance of {lru_weight:.2}").into(),
            false => format!("the choice of LFU, drawn with a chance of {:.2}", 1.0 - lru_weight).into(),
        })
    }

    #[inline(always)]
    fn remove(&mut self, id: Id) {
        if self.lists.remove(id) == Some(OFTEN) {
            self.often.note_removal(|id| usage_if_often(&self.lists, &self.usages, id));
        }
    }

    per_key_arrays!(lists, usages);

    fn remembers(&self, id: Id) -> bool {
        self.lists.list_of(id).is_some()
    }

    fn describe(&self, id: Id, _: &History) -> String {
        format!("×{}@{}", self.usages[id].count, self.usages[id].step)
    }
}
