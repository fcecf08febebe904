//! A chain of caches. Nothing flows back up it, so each level can serve a run of requests and hand on what is left.

use foldhash::HashMap;

use super::sets::Sets;
use crate::cache::policy::{Observer, Reason, Request, Sealed};
use crate::collections::Id;

const RECENT_LINES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Fetch,
    Read,
    Write,
}

/// Why a request is made.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// It is the trace's own, and no level has seen it.
    Trace,
    /// One of those missed, and the program waits for this.
    Miss,
    /// It is a write-back, or follows from one.
    WriteBack,
}

/// A request for a range of the trace's pages, which are no larger than any level's lines.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub(crate) first: u64,
    pub(crate) last: u64,
    /// The object's size, on a trace that has sizes.
    pub(crate) size: u64,
    pub(crate) kind: Kind,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy)]
pub(crate) struct LevelRules {
    /// By `Kind`.
    pub(crate) holds: [bool; 3],
    pub(crate) pages_per_line: u64,
    pub(crate) is_in_bytes: bool,
    /// If so, it must be given all of its requests at once.
    pub(crate) looks_ahead: bool,
    /// Whether a touch is one request, which goes on whole if any of its lines misses, and nothing is written back.
    pub(crate) counts_records: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LevelCounts {
    /// These two are by `Kind`.
    pub(crate) requests: [u64; 3],
    pub(crate) misses: [u64; 3],
    pub(crate) by_origin: [u64; 3],
    pub(crate) evictions: u64,
    pub(crate) write_backs: u64,
}

struct Line {
    number: u64,
    /// What it was loaded with.
    size: u64,
    is_dirty: bool,
}

/// What the policy did with one request.
#[derive(Default)]
struct Heard {
    victims: Vec<Id>,
    is_declined: bool,
}

impl Sealed for Heard {}

impl Observer for Heard {
    fn evict<R: Into<Reason>>(&mut self, id: Id, _: impl FnOnce() -> R) {
        self.victims.push(id);
    }

    fn decline<R: Into<Reason>>(&mut self, _: impl FnOnce() -> R) {
        self.is_declined = true;
    }
}

pub(crate) struct Level {
    rules: LevelRules,
    sets: Sets,
    ids: HashMap<u64, Id>,
    /// The id of the last line to have each value of its number's low bits, which spares most requests the hashing.
    recent: Vec<Id>,
    /// By id.
    lines: Vec<Line>,
    steps: u64,
    /// By step, for a policy that looks ahead. 0 is never.
    next_uses: Vec<u64>,
    heard: Heard,
    pub(crate) counts: LevelCounts,
}

impl Level {
    /// What it takes for each line that it has seen, beside its sets. Both of its tables grow by doubling.
    pub(crate) const MEMORY_PER_LINE: u64 = 110;

    pub(crate) fn new(rules: LevelRules, sets: Sets) -> Self {
        let (ids, lines, next_uses, heard, counts) = Default::default();
        Self { rules, sets, ids, recent: vec![0; RECENT_LINES], lines, steps: 0, next_uses, heard, counts }
    }

    /// Serves the touches that it holds, and adds to `below` the others and those that come of them, in order.
    pub(crate) fn serve(&mut self, touches: &[Touch], below: &mut Vec<Touch>) {
        if self.rules.looks_ahead {
            self.look_ahead(touches);
        }
        for touch in touches {
            if !self.rules.holds[touch.kind as usize] {
                below.push(*touch);
            } else if self.rules.counts_records {
                // Every line is touched, even after one has missed.
                let is_hit =
                    self.lines_of(touch).filter(|&line| !self.access(line, touch, below)).count() == 0;
                self.count(touch, is_hit);
                below.extend((!is_hit).then_some(Touch { origin: Origin::Miss, ..*touch }));
            } else {
                for line in self.lines_of(touch) {
                    let is_hit = self.access(line, touch, below);
                    self.count(touch, is_hit);
                }
            }
        }
    }

    #[inline(always)]
    fn lines_of(&self, touch: &Touch) -> impl Iterator<Item = u64> + use<> {
        let (first, last) = match self.rules.pages_per_line {
            1 => (touch.first, touch.last),
            pages => (touch.first / pages, touch.last / pages),
        };
        (0..last - first + 1).map(move |index| first + index)
    }

    #[inline(always)]
    fn count(&mut self, touch: &Touch, is_hit: bool) {
        self.counts.requests[touch.kind as usize] += 1;
        self.counts.misses[touch.kind as usize] += u64::from(!is_hit);
        self.counts.by_origin[touch.origin as usize] += 1;
    }

    #[inline(always)]
    fn id_of(&mut self, number: u64) -> Id {
        let slot = number as usize % RECENT_LINES;
        if self.lines.get(self.recent[slot] as usize).is_none_or(|line| line.number != number) {
            self.recent[slot] = self.ids.get(&number).copied().unwrap_or_else(|| self.add_line(number));
        }
        self.recent[slot]
    }

    #[cold]
    fn add_line(&mut self, number: u64) -> Id {
        let id = self.lines.len() as Id;
        self.ids.insert(number, id);
        self.lines.push(Line { number, size: 0, is_dirty: false });
        self.sets.add_key(number);
        id
    }

    #[inline(always)]
    fn access(&mut self, number: u64, touch: &Touch, below: &mut Vec<Touch>) -> bool {
        let id = self.id_of(number);
        self.steps += 1;
        self.lines[id as usize].is_dirty |= touch.kind == Kind::Write;
        self.sets.is_repeat(id) || self.ask_policy(id, touch, below)
    }

    fn ask_policy(&mut self, id: Id, touch: &Touch, below: &mut Vec<Touch>) -> bool {
        let request = Request {
            id,
            weight: if self.rules.is_in_bytes { touch.size.max(1) } else { 1 },
            is_write: touch.kind == Kind::Write,
            step: self.steps,
            next_use: self.next_uses.get(self.steps as usize - 1).copied().filter(|&step| step > 0),
        };
        let is_hit = self.sets.access(request, &mut self.heard);
        let (pages, goes_by_line) = (self.rules.pages_per_line, !self.rules.counts_records);
        let whole = |line: &Line, kind, origin| {
            let first = line.number * pages;
            Touch { first, last: first.saturating_add(pages - 1), size: line.size, kind, origin }
        };
        if !is_hit {
            let (line, is_declined) =
                (&mut self.lines[id as usize], std::mem::take(&mut self.heard.is_declined));
            line.size = touch.size;
            line.is_dirty &= !is_declined;
            let origin = if touch.origin == Origin::Trace { Origin::Miss } else { touch.origin };
            below.extend(goes_by_line.then(|| match touch.kind {
                // A write that stays nowhere here must go on as it is.
                Kind::Write if is_declined => {
                    let Touch { first, last, .. } = whole(line, Kind::Write, origin);
                    Touch { first: first.max(touch.first), last: last.min(touch.last), origin, ..*touch }
                }
                Kind::Write => whole(line, Kind::Read, origin),
                kind => whole(line, kind, origin),
            }));
        }
        for victim in self.heard.victims.drain(..) {
            let line = &mut self.lines[victim as usize];
            self.counts.evictions += 1;
            if std::mem::take(&mut line.is_dirty) && goes_by_line {
                self.counts.write_backs += 1;
                below.push(whole(line, Kind::Write, Origin::WriteBack));
            }
        }
        is_hit
    }

    fn look_ahead(&mut self, touches: &[Touch]) {
        let (holds, mut last_steps) = (self.rules.holds, Vec::new());
        for touch in touches.iter().filter(|touch| holds[touch.kind as usize]) {
            for line in self.lines_of(touch) {
                let id = self.id_of(line) as usize;
                self.next_uses.push(0);
                last_steps.resize(self.lines.len(), 0);
                let step = self.next_uses.len();
                if let last @ 1.. = std::mem::replace(&mut last_steps[id], step) {
                    self.next_uses[last - 1] = step as u64;
                }
            }
        }
    }
}
