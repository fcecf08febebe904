//! The working set: after each request, a page leaves if it is not among the last `window` requests. The capacity is
//! only an upper limit, at which the page requested longest ago goes.
//!
//! Denning, "The working set model for program behavior", 1968.
//! There are no ties. Amortised O(1) an access.

use crate::base::counted;
use crate::cache::catalog::prelude::*;

pub(crate) const INFO: PolicyInfo = PolicyInfo {
    name: "working-set",
    aliases: &[],
    about: "each page that is not among the last so many requests",
    options: &[PolicyOption::count_or_multiple(
        "window",
        "100%",
        "how many requests: a number, or a share of the capacity",
    )
    .in_requests()],
    legend: "@ the step that requested it last",
    abilities: Abilities {
        varies_in_size: true,
        always_loads: false,
        can_preload: false,
        scales_down: |_| false,
        in_words: Some(InWords { title: "The working set", rule: in_words }),
        ..Abilities::TEXTBOOK
    },
    memory: |_| Memory { per_key: 16, per_frame: 25 },
    in_objects: |capacity, settings| Box::new(WorkingSet::<Frames>::new(capacity, settings)),
    in_bytes: Some(|capacity, settings| Box::new(WorkingSet::<Bytes>::new(capacity, settings))),
};

fn in_words(capacity: u64, settings: &Settings) -> String {
    format!(
        "At each request, a page leaves if it is not among the last {}, this one included, and its frame is free at \
         once. If there is still no room, evict the page that was requested longest ago.",
        counted(settings.quota("window", capacity), "request")
    )
}

const BY_LAST_USE: usize = 0;

struct WorkingSet<W> {
    window: u64,
    requests: u64,
    list: Lists<1>,
    /// What `requests` was at each resident's last use.
    last_uses: IdMap<u64>,
    space: Space<W>,
}

impl<W: Weights> WorkingSet<W> {
    fn new(capacity: u64, settings: &Settings) -> Self {
        let (list, last_uses) = Default::default();
        Self {
            window: settings.quota("window", capacity),
            requests: 0,
            list,
            last_uses,
            space: Space::new(capacity),
        }
    }

    fn evict_oldest<R: Into<Reason>>(&mut self, observer: &mut impl Observer, reason: impl FnOnce() -> R) {
        let victim = self.list.pop_oldest(BY_LAST_USE);
        self.space.remove(victim);
        observer.evict(victim, reason);
    }
}

impl<W: Weights> Policy for WorkingSet<W> {
    const REMOVES: bool = true;

    fn access(&mut self, request: Request, observer: &mut impl Observer) -> bool {
        let is_hit = self.list.remove(request.id).is_some();
        // The page that falls out of the window is the oldest, so it can go first and leave its frame to this one.
        self.pass(observer);
        if !is_hit {
            if self.space.declines(request, observer) {
                return false;
            }
            while self.space.lacks_room_for(request) {
                self.evict_oldest(observer, || "the memory is full, and it was requested longest ago");
            }
            self.space.add(request);
        }
        self.list.push(BY_LAST_USE, request.id);
        self.last_uses[request.id] = self.requests;
        is_hit
    }

    fn pass(&mut self, observer: &mut impl Observer) {
        self.requests += 1;
        let window = self.window;
        if self.list.len(BY_LAST_USE) > 0
            && self.requests - self.last_uses[self.list.oldest(BY_LAST_USE)] >= window
        {
            self.evict_oldest(observer, || {
                format!("it is not among the last {}", counted(window, "request"))
            });
        }
    }

    fn remove(&mut self, id: Id) {
        self.list.remove(id);
        self.space.remove(id);
    }

    per_key_arrays!(list, last_uses; not_prefetched: space);

    fn describe(&self, _: Id, history: &History) -> String {
        format!("@{}", history.last_use)
    }
}
