//! `memcached`: the output of `watch fetchers mutations`, perhaps after the server's `stats`.

mod backlog;
mod line;
mod stats;
#[cfg(test)]
mod tests;
mod warmth;

use backlog::Backlog;
use line::Kind;
use percent_encoding::percent_decode;
use stats::Stats;
use warmth::Warmth;

use crate::base::{Setting, counted, percent};
use crate::cache::trace::formats::logs::expected;
use crate::cache::trace::key_text::{check_length, spelled};
use crate::cache::trace::prelude::*;
use crate::cache::trace::time::rotation::refuse_compressed_part;
use crate::cache::types::{Entry, NO_TTL_GIVEN, ServerFacts, Today};
use crate::input::Lines;

const MIN_HARMFUL_LOSS: f64 = 0.005;
/// How a warm server's pages are shared among its classes depends on a past that the log does not show.
const DOUBT_PER_DOUBLING: f64 = 0.015;

pub(super) static FORMAT: TraceFormat = TraceFormat {
    name: "memcached",
    about: "the output of memcached's `watch fetchers mutations`",
    sample: "ts=1798693594.75356 gid=2 type=item_get key=user%3A7 status=found clsid=7 cfd=11 size=267",
    model: Model::Kv,
    fits: |source, _| {
        source.sample_lines().into_iter().any(|it| is_event(it) || it.starts_with(b"STAT maxbytes "))
    },
    open,
    ..TraceFormat::USUAL
};

fn is_event(line: &[u8]) -> bool {
    let line = scan::trim(line);
    line.starts_with(b"ts=") && memchr::memmem::find(line, b" gid=").is_some()
}

fn open(source: Source, options: &TraceOptions) -> Result<Opened> {
    options.refuse_any_of(&[Setting::Header], FORMAT.name)?;
    let log = Log {
        lines: Lines::new(source),
        backlog: Backlog::default(),
        key: Vec::new(),
        stats: Stats::default(),
        warmth: Warmth::new(),
        losses: Losses::default(),
        reads: 0,
        hits: 0,
        has_stores: false,
        has_ended: false,
    };
    Ok(Opened { has_entries: true, ..Opened::new(log, Shape::SizedKeys) })
}

/// Counts the lines that the server dropped. It numbers its events, and also owns up to some of the losses.
#[derive(Default)]
struct Losses {
    events: u64,
    /// The lowest and highest numbers in the current capture, and how many the earlier ones spanned.
    gids: Option<(u64, u64)>,
    earlier_gids: u64,
    skipped: u64,
}

impl Losses {
    #[inline(always)]
    fn follow(&mut self, gid: u64) {
        self.events += 1;
        self.gids = Some(self.gids.map_or((gid, gid), |(low, high)| (low.min(gid), high.max(gid))));
    }

    fn spanned(&self) -> u64 {
        self.gids.map_or(0, |(low, high)| (high - low).saturating_add(1)).saturating_add(self.earlier_gids)
    }

    fn start_capture(&mut self) {
        (self.earlier_gids, self.gids) = (self.spanned(), None);
    }

    fn note(&self) -> Option<String> {
        let dropped = self.spanned().saturating_sub(self.events).max(self.skipped);
        let share = dropped as f64 / (dropped as f64 + self.events as f64);
        let harm = if share < MIN_HARMFUL_LOSS {
            String::new()
        } else {
            format!(
                ", or {}, which distorts the results; capture on the server's own machine, or at a quieter time",
                percent(share)
            )
        };
        (dropped > 0).then(|| format!("memcached dropped {} of its log{harm}", counted(dropped, "line")))
    }
}

struct Log {
    lines: Lines,
    backlog: Backlog,
    /// The current record's, decoded.
    key: Vec<u8>,
    stats: Stats,
    warmth: Warmth,
    losses: Losses,
    reads: u64,
    hits: u64,
    has_stores: bool,
    has_ended: bool,
}

impl Log {
    fn read_ahead(&mut self, sink: &mut Sink) -> Result<()> {
        self.backlog.drop_taken();
        while !self.backlog.is_full() && !self.has_ended {
            self.has_ended = !self.lines.advance()?;
            if !self.has_ended
                && let Err(error) = self.read_line()
            {
                refuse_compressed_part(self.lines.line())
                    .map_err(|it| it.at(&self.lines.source.name, self.lines.number()))?;
                sink.reject(self.lines.locate(error), 1)?;
            }
        }
        self.backlog.settle(self.has_ended);
        Ok(())
    }

    #[inline(always)]
    fn read_line(&mut self) -> Result<()> {
        self.lines.check_is_text()?;
        let text = scan::trim(self.lines.line());
        let indent = text.as_ptr().addr() - self.lines.line().as_ptr().addr();
        let line = match line::parse(text, &self.lines.padded()[indent..]) {
            Ok(line) => line,
            Err(what) => return self.read_other_line(what),
        };
        check_length(line.key)?;
        self.losses.follow(line.gid);
        if line.kind != Kind::Other {
            self.has_stores |= line.kind == Kind::Store;
            self.stats.facts.shows_deletes |= line.kind == Kind::Delete;
            self.backlog.add(&line);
            if matches!(line.op, Some(Op::WRITE | Op::ADD)) {
                self.warmth.learn(line.key, line.ttl);
            }
        }
        Ok(())
    }

    /// `what` is what an event would have needed.
    #[cold]
    fn read_other_line(&mut self, what: &str) -> Result<()> {
        let line = scan::trim(self.lines.line());
        if let Some(stat) = line.strip_prefix(b"STAT ") {
            self.stats.learn(stat, self.losses.events == 0).map_err(expected)?;
        } else if let Some(count) = line.strip_prefix(b"skipped=").and_then(scan::decimal) {
            self.losses.skipped = self.losses.skipped.saturating_add(count);
        } else if line == b"OK" {
            self.losses.start_capture();
        } else if line.starts_with(b"ERROR") || line.starts_with(b"CLIENT_ERROR") {
            let cure = "send `watch fetchers mutations` alone, on a connection of its own";
            return Err(Error::input("memcached refused a command", cure));
        } else {
            // Above the events there may be a title, or telnet's greeting.
            let is_title = self.losses.events == 0 && !line.contains(&b'=');
            let is_chatter = matches!(line, b"END" | b"^C") || line.starts_with(b"Connection closed");
            if !is_title && !is_chatter && !scan::is_blank_or_comment(line) {
                return Err(expected(what));
            }
        }
        Ok(())
    }
}

impl Decoder for Log {
    fn fill(&mut self, sink: &mut Sink) -> Result<bool> {
        while !sink.is_full() {
            let Some((event, key)) = self.backlog.take() else {
                if self.has_ended {
                    return Ok(false);
                }
                self.read_ahead(sink)?;
                continue;
            };
            let Some(op) = event.op.filter(|&op| !sink.passes_over(op, 1)) else { continue };
            self.reads += u64::from(op.is_read());
            self.hits += u64::from(op == Op::READ);
            let ttl = self.warmth.follow(key, op).unwrap_or(event.ttl);
            sink.set_time(event.time);
            if ttl != NO_TTL_GIVEN {
                sink.set_ttl(ttl);
            }
            self.key.clear();
            self.key.extend(percent_decode(key));
            sink.set_entry(Entry::new(self.key.len() as u64, 0));
            sink.push(spelled(&self.key), self.key.len() as u64 + event.value_len, op);
        }
        Ok(true)
    }

    fn notes(&self) -> Vec<Message> {
        let no_stores = (self.hits < self.reads && !self.has_stores).then(|| {
            "the log has misses but no stores; unless it is of `watch fetchers mutations`, stores pass for reads".into()
        });
        [self.losses.note(), no_stores].into_iter().flatten().map(Message::from).collect()
    }

    fn server(&self) -> Option<ServerFacts> {
        let Stats { limit, item_bytes, page_bytes, evictions, .. } = self.stats;
        let mut facts = ServerFacts::new(self.stats.facts.clone());
        facts.doubt_per_doubling = DOUBT_PER_DOUBLING;
        facts.invent_pasts = Some(super::past::invent);
        facts.lacks_sizes_of_misses = true;
        facts.is_warm = self.warmth.is_warm() && item_bytes != Some(0);
        // Without a count of its evictions, it is taken to be full.
        let taken = page_bytes.or(item_bytes).filter(|_| facts.is_warm && evictions == Some(0));
        let used = |limit| taken.unwrap_or(limit).min(limit);
        facts.today = limit.map(|it| Today { policy: super::NAME.into(), limit, used: used(it) });
        Some(facts)
    }

    fn recorded_hit_ratio(&self) -> Option<f64> {
        (self.reads > 0).then(|| self.hits as f64 / self.reads as f64)
    }
}
