//! Serves requests one at a time, and describes what each did to the frames.

use super::step::{Eviction, Operation, Resident, Step};
use crate::cache::engine::{Engine, FrameTable, Log, Removal};
use crate::cache::model::{Batch, Model, NEVER, Nanos, Op, SECOND, Span, Unit};
use crate::cache::policy::{History, Reason, Tie};
use crate::cache::replay::Job;
use crate::cache::trace::TraceSummary;
use crate::collections::{Id, KeyNames};
use crate::words::grouped;

const MAX_NAMED_IN_A_TIE: usize = 4;

pub(super) struct Narrator {
    engine: Box<dyn Engine>,
    unit: Unit,
    model: Model,
    names: KeyNames,
    log: Log,
    frames: FrameTable,
    /// By frame.
    histories: Vec<History>,
    /// The trace's first time, if its steps are to show the clock.
    first_time: Option<Nanos>,
    now: Nanos,
}

impl Narrator {
    pub(super) fn new(job: &Job, trace: &TraceSummary, names: KeyNames) -> Self {
        Self {
            engine: job.engine(),
            unit: job.unit,
            model: trace.model,
            names,
            log: Log::default(),
            frames: FrameTable::default(),
            histories: Vec::new(),
            first_time: trace.seconds.filter(|_| trace.model == Model::Kv).map(|_| trace.first_time),
            now: trace.first_time,
        }
    }

    /// Serves one request, and describes it if it `is_shown`.
    pub(super) fn step(&mut self, batch: &Batch<'_>, index: usize, is_shown: bool) -> Option<Step> {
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
            let frame = self.frames.load(id);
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
        let resident =
            |id: Id, history| Resident { key: self.name(id), state: self.engine.describe(id, history) };
        Step {
            step: batch.start + index as u64 + 1,
            key: if batch.op(index) == Op::FLUSH { "*".into() } else { self.name(id) },
            is_write: batch.op(index).is_write(),
            is_hit,
            evictions: log.evicted.iter().map(eviction).collect(),
            declined: log.declined.as_ref().map(|reason| self.worded(reason)),
            frames: (self.frames.pages.iter().zip(&self.histories))
                .map(|(page, history)| page.map(|id| resident(id, history)))
                .collect(),
            frame: self.frames.frame_of(id),
            hand: self.engine.hand().and_then(|id| self.frames.frame_of(id)),
            operation: self.operation(batch.op(index)),
            is_stored: log.is_offered || log.is_stored,
            miss_cause: log.miss_cause,
            removals: log.removed.iter().map(removal).collect(),
            seconds: self.first_time.map(|first| (self.now - first) as f64 / SECOND as f64),
        }
    }

    fn name(&self, id: Id) -> String {
        self.names.get(id).to_string()
    }

    fn operation(&self, op: Op) -> Operation {
        match (self.model, op) {
            (Model::Kv, Op::ADD) => Operation::Add,
            (Model::Kv, Op::DELETE) => Operation::Delete,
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
        let named: Vec<String> = others.iter().take(MAX_NAMED_IN_A_TIE).map(|&id| self.name(id)).collect();
        let more = match others.len() - named.len() {
            0 => String::new(),
            more => format!(" and {} more", grouped(more as u64)),
        };
        format!("{}; tied with {}{more}, and {rule}", reason.text, named.join(", "))
    }
}
