//! Serves requests one at a time, and describes what each did to the frames.

use foldhash::HashMap;

use super::explanation::{SetLayout, Start};
use super::step::{Eviction, Naming, Operation, Resident, Step};
use crate::base::counted;
use crate::cache::analysis::simulate::preload::Preload;
use crate::cache::engine::{Engine, FrameTable, Removal, StepLog};
use crate::cache::policy::{History, Reason, StartingPage, Tie};
use crate::cache::replay::Job;
use crate::cache::trace::TraceSummary;
use crate::cache::types::{Access, Batch, Model, NEVER, Nanos, Op, SECOND, Span, Unit};
use crate::collections::{Id, Key, KeyNames};

const MAX_NAMED_IN_A_TIE: usize = 4;

pub(crate) struct Narrator<'a> {
    engine: Box<dyn Engine>,
    unit: Unit,
    model: Model,
    sets: Option<&'a SetLayout>,
    /// Only if the requests are of addresses.
    page_size: Option<u64>,
    counts_residents: bool,
    naming: Naming,
    names: &'a KeyNames,
    /// Those of the starting pages, which the trace may never name.
    starting_names: HashMap<Id, String>,
    log: StepLog,
    frames: FrameTable,
    /// By frame.
    histories: Vec<History>,
    /// The trace's first time, if its steps are to show the clock.
    first_time: Option<Nanos>,
    now: Nanos,
}

impl<'a> Narrator<'a> {
    pub(crate) fn new(
        job: &Job,
        trace: &TraceSummary,
        names: &'a KeyNames,
        sets: Option<&'a SetLayout>,
    ) -> Self {
        let page_size = trace.page_size.filter(|_| trace.is_of_addresses() && trace.model == Model::Page);
        let noun = match (sets, page_size) {
            (Some(_), Some(_)) => "tag",
            (Some(_), None) => "block",
            _ if trace.model == Model::Page && job.unit == Unit::Objects => "page",
            _ => "key",
        };
        let tags_among = sets.filter(|_| page_size.is_some()).map(|sets| sets.count);
        Self {
            engine: job.engine(),
            unit: job.unit,
            model: trace.model,
            sets,
            page_size,
            counts_residents: job.series.policy.varies_in_size(),
            naming: Naming { tags_among, is_hexadecimal: trace.address_base == Some(16), noun },
            names,
            starting_names: HashMap::default(),
            log: StepLog::default(),
            frames: FrameTable::default(),
            histories: Vec::new(),
            first_time: trace.seconds.filter(|_| trace.model == Model::Kv).map(|_| trace.first_time),
            now: trace.first_time,
        }
    }

    /// Puts in their frames the pages that the job starts with, and describes them.
    pub(crate) fn start_with(&mut self, preload: &Preload) -> Start {
        self.frames.reserve(StartingPage::id_bound(&preload.pages));
        let mut frames = Vec::new();
        for (StartingPage { load, .. }, listed) in preload.pages.iter().zip(&preload.listed) {
            let next_use = load.next_use.map(|step| step - preload.pages.len() as u64);
            let history = History { next_use, is_dirty: load.is_write, ..History::default() };
            self.frames.load(load.id);
            self.histories.push(history);
            self.starting_names.insert(load.id, listed.key.clone());
            frames.push(self.resident(load.id, &history));
        }
        let has_dirty_pages = preload.listed.iter().any(|page| page.is_dirty);
        Start { frames, hand: self.hand(), has_dirty_pages, description: preload.description() }
    }

    /// Serves one request, and describes it if it `is_shown`.
    pub(crate) fn step(&mut self, batch: &Batch<'_>, index: usize, is_shown: bool) -> Option<Step> {
        self.log.wants_reasons = is_shown;
        self.now = batch.tick_at(index).unwrap_or(self.now);
        let is_hit = self.engine.step(batch, index, self.unit, &mut self.log);
        self.move_frames(batch, index);
        is_shown.then(|| self.describe(batch, index, is_hit))
    }

    fn move_frames(&mut self, batch: &Batch<'_>, index: usize) {
        let (id, step, log) = (batch.ids[index], batch.start + index as u64 + 1, &self.log);
        self.frames.reserve(batch.keys);
        log.removed.iter().for_each(|&(gone, _)| self.frames.evict(gone));
        log.evicted.iter().for_each(|&(victim, _)| self.frames.evict(victim));
        let is_own_victim = !log.evicts_first && log.evicted.iter().any(|&(victim, _)| victim == id);
        if log.is_offered && log.declined.is_none() && !is_own_victim {
            let frame = match self.sets.zip(self.number(id)) {
                Some((sets, page)) => {
                    let earlier = sets.shown.partition_point(|&set| set < page % sets.count);
                    self.frames.load_from(earlier * sets.ways as usize, id)
                }
                None => self.frames.load(id),
            };
            self.histories.resize(self.histories.len().max(frame + 1), History::default());
            self.histories[frame] = History { loaded: step, ..History::default() };
        }
        // The policy never hears of an add that finds its key resident.
        let is_use = self.model == Model::Page || batch.op(index).is_read() || log.is_stored;
        if let Some(frame) = self.frames.frame_of(id).filter(|_| is_use) {
            let history = &mut self.histories[frame];
            history.last_use = step;
            history.next_use =
                batch.next_uses.get(index).filter(|&&next| next != NEVER).map(|&next| next.into());
            history.is_dirty = self.engine.is_dirty(id);
        }
    }

    fn describe(&self, batch: &Batch<'_>, index: usize, is_hit: bool) -> Step {
        let (id, log) = (batch.ids[index], &self.log);
        let eviction = |(victim, reason): &(Id, Reason)| Eviction {
            key: self.name(*victim),
            reason: self.worded(reason),
            was_dirty: log.written_back.contains(victim),
        };
        let removal = |&(gone, why): &(Id, Removal)| Eviction {
            key: self.name(gone),
            reason: self.why_removed(why),
            was_dirty: false,
        };
        let (in_sets, offset) = (self.sets.zip(self.number(id)), Access::of(batch.detail(index)).offset);
        let address = self.page_size.zip(self.number(id)).map(|(size, page)| page * size + offset);
        Step {
            step: batch.start + index as u64 + 1,
            key: if batch.op(index) == Op::FLUSH { "*".into() } else { self.name(id) },
            is_write: batch.op(index).is_write(),
            is_hit,
            evictions: log.evicted.iter().map(eviction).collect(),
            declined: log.declined.as_ref().map(|reason| self.worded(reason)),
            frames: (self.frames.pages.iter().zip(&self.histories))
                .map(|(page, history)| page.map(|id| self.resident(id, history)))
                .collect(),
            frame: self.frames.frame_of(id),
            hand: self.hand(),
            operation: self.operation(batch.op(index)),
            is_stored: log.is_offered || log.is_stored,
            miss_cause: log.miss_cause,
            removals: log.removed.iter().map(removal).collect(),
            seconds: self.first_time.map(|first| (self.now - first) as f64 / SECOND as f64),
            set: in_sets.map(|(sets, page)| page % sets.count),
            tag: in_sets.map(|(sets, page)| page / sets.count),
            address,
            offset: address.and(Some(offset)),
            resident: self.counts_residents.then(|| self.frames.pages.iter().flatten().count() as u64),
            naming: self.naming,
        }
    }

    fn name(&self, id: Id) -> String {
        self.starting_names.get(&id).cloned().unwrap_or_else(|| self.names.get(id).to_string())
    }

    fn number(&self, id: Id) -> Option<u64> {
        if let Key::Number(number) = self.names.get(id) { Some(number) } else { None }
    }

    fn resident(&self, id: Id, history: &History) -> Resident {
        Resident { key: self.name(id), state: self.engine.describe(id, history) }
    }

    fn hand(&self) -> Option<usize> {
        self.engine.hand().and_then(|id| self.frames.frame_of(id))
    }

    fn operation(&self, op: Op) -> Operation {
        match (self.model, op) {
            (Model::Kv, Op::ADD) => Operation::Add,
            (Model::Kv, Op::DELETE) => Operation::Delete,
            (_, Op::HEAD) => Operation::Head,
            (Model::Kv, Op::FLUSH) => Operation::Flush,
            (Model::Kv, _) if op.is_update() && op != Op::UPSERT => Operation::Update,
            _ if op.is_write() => Operation::Write,
            _ => Operation::Read,
        }
    }

    fn why_removed(&self, why: Removal) -> String {
        match why {
            Removal::Expired(time) => format!("it expired at {}", Span(time - self.first_time.unwrap_or(0))),
            Removal::Deleted => "it was deleted".into(),
            Removal::Resized => "its size changed, so it is loaded anew".into(),
        }
    }

    fn worded(&self, reason: &Reason) -> String {
        let Some(Tie { others, rule }) = &reason.tie else { return reason.text.clone() };
        let mut others = others.clone();
        others.sort_unstable();
        others.dedup();
        let mut named: Vec<String> =
            others.iter().take(MAX_NAMED_IN_A_TIE).map(|&id| self.naming.label(&self.name(id))).collect();
        if others.len() > named.len() {
            named.push(counted((others.len() - named.len()) as u64, "other"));
        }
        let noun = self.naming.noun;
        let tied = match named.split_last() {
            Some((last, earlier @ [_, ..])) => format!("{noun}s {} and {last}", earlier.join(", ")),
            _ => format!("{noun} {}", named.concat()),
        };
        format!("{}; tied with {tied}, so the one {rule} goes", reason.text)
    }
}
