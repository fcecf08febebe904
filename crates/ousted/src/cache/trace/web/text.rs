//! Web logs of one request a line: telling their layout, and reading them.

use super::combined::{Combined, Envoy};
use super::names::Field;
use super::pattern::Pattern;
use super::proxies::{Balancer, Haproxy, Squid};
use super::reader::{CacheStatus, Line, Reader};
use super::w3c::W3c;
use crate::base::{Setting, message};
use crate::cache::trace::decoders::{LineParser, open_lines_below};
use crate::cache::trace::formats::logs::{half_of_lines_fit, passed_over};
use crate::cache::trace::prelude::*;
use crate::cache::trace::time::dates::Dates;
use crate::cache::trace::time::timestamps;
use crate::input::Heading;

/// Where a line has its fields.
pub(super) trait Layout: Send + 'static {
    /// What a line must hold, for an error.
    fn expected(&self) -> String;

    fn parse<'a>(&self, text: &'a [u8]) -> Option<Line<'a>>;

    fn has(&self, _: Field) -> bool {
        true
    }

    /// Where another record would start, if the line may hold one. A file with no last line end runs into the one that
    /// is joined to it.
    fn may_be_second_record<'a>(&self, _text: &'a [u8]) -> Option<&'a [u8]> {
        None
    }

    /// Whether a line that is no request is one that the server writes among them.
    fn is_notice(&self, _text: &[u8]) -> bool {
        false
    }

    /// Takes a comment, and says whether it is part of the layout.
    fn follow(&mut self, _comment: &[u8]) -> Result<bool> {
        Ok(false)
    }
}

fn is_record(layout: &(impl Layout + ?Sized), text: &[u8]) -> bool {
    let has_time = |line: Line<'_>| time(line.date(&mut Vec::new()), &mut Dates::default()).is_some();
    layout.parse(text).is_some_and(|line| !layout.has(Field::Time) || has_time(line))
        || layout.is_notice(text)
}

/// A date, or seconds since 1970.
#[inline(always)]
fn time(text: &[u8], dates: &mut Dates) -> Option<Nanos> {
    let is_a_number =
        text.get(..5).is_none_or(|start| start.iter().all(|it| it.is_ascii_digit() || *it == b'.'));
    if is_a_number { timestamps::number(text, SECOND) } else { dates.parse(text) }
}

type Open = fn(Source, &TraceOptions) -> Result<Opened>;

/// The layouts that a line alone shows. Envoy's lines would pass for Combined too.
const FIXED: [(&dyn Layout, Open); 5] = [
    (&Envoy, |source, options| open_as(Envoy, source, options)),
    (&Combined { seeks_cache_status: false }, open_combined),
    (&Squid, |source, options| open_as(Squid, source, options)),
    (&Haproxy, |source, options| open_as(Haproxy, source, options)),
    (&Balancer, |source, options| open_as(Balancer, source, options)),
];

fn fixed_layout(source: &Source) -> Option<Open> {
    FIXED.iter().find(|(layout, _)| half_of_lines_fit(source, |text| is_record(*layout, text))).map(|it| it.1)
}

fn w3c_layout(source: &Source) -> Option<Result<W3c>> {
    let is_of_the_web = |line: &&[u8]| scan::words(line).any(|name| name.starts_with(b"cs-"));
    source.sample_lines().into_iter().filter(is_of_the_web).find_map(W3c::declared_by)
}

pub(crate) fn fits(source: &Source, _: &TraceOptions) -> bool {
    w3c_layout(source).is_some() || fixed_layout(source).is_some()
}

/// What to offer if text in no known layout seems to be a web log: most lines have a method, a URL and a status.
pub(crate) fn unknown_layout_cure(source: &Source) -> Option<Message> {
    let is_web_log = half_of_lines_fit(source, |line| {
        let words = || line.split(|byte| b" \t,;|=\"".contains(byte));
        words().any(|word| matches!(word, b"GET" | b"HEAD" | b"POST"))
            && words().any(|word| word.contains(&b'/'))
            && words().any(|word| matches!(scan::decimal(word), Some(100..600)))
    });
    is_web_log.then(format_cure)
}

fn format_cure() -> Message {
    message!("give ", Setting::LogFormat, " the log's layout, as nginx's log_format has it")
}

pub(crate) fn open(source: Source, options: &TraceOptions) -> Result<Opened> {
    if let Some(format) = &options.log_format {
        return open_as(Pattern::new(format)?, source, options);
    }
    match w3c_layout(&source) {
        Some(layout) => open_as(layout?, source, options),
        None => fixed_layout(&source).unwrap_or(open_combined)(source, options),
    }
}

fn open_combined(source: Source, options: &TraceOptions) -> Result<Opened> {
    let seeking = Combined { seeks_cache_status: true };
    let mut lines = source.sample_lines().into_iter().filter_map(|text| seeking.parse(scan::trim(text)));
    let seeks_cache_status = lines.any(|line| CacheStatus::of(line.cache).is_some());
    open_as(Combined { seeks_cache_status }, source, options)
}

fn open_as(layout: impl Layout + Clone, source: Source, options: &TraceOptions) -> Result<Opened> {
    let rules = heading(options.table.header, |text| is_record(&layout, text), |_| false);
    let heading = Heading::above_records(&source.sample_lines(), &rules);
    let shape = if layout.has(Field::Size) { Shape::SizedKeys } else { Shape::Keys };
    let has_methods = layout.has(Field::Method) || layout.has(Field::Request);
    let (reader, dates, date) = Default::default();
    let log = TextLog { layout, reader, dates, date, notices: 0 };
    let mut opened = open_lines_below(source, shape, heading, log)?;
    opened
        .notes
        .extend((!has_methods).then(|| "the log has no methods, so each request was taken for a GET".into()));
    Ok(Opened { has_empty_reads: false, has_partial_sizes: true, ..opened })
}

#[derive(Clone)]
struct TextLog<L> {
    layout: L,
    reader: Reader,
    dates: Dates,
    date: Vec<u8>,
    notices: u64,
}

#[cold]
fn misfit(cause: String) -> Error {
    Error::input(cause, "mend the line, or remove it if the file was cut short").or_else(format_cure())
}

impl<L> Tally for TextLog<L> {
    fn counts(&mut self) -> Vec<&mut u64> {
        [&mut self.notices].into_iter().chain(self.reader.counts()).collect()
    }

    fn learned(&self) -> u64 {
        self.reader.learned()
    }
}

impl<L: Layout + Clone> LineParser for TextLog<L> {
    #[inline(always)]
    fn parse(&mut self, text: &[u8], sink: &mut Sink) -> Result<()> {
        if self.layout.may_be_second_record(text).is_some_and(|rest| is_record(&self.layout, rest)) {
            return Err(Error::input("two records are on one line", "put a line break between them"));
        }
        let Some(line) = self.layout.parse(text) else {
            let is_notice = self.layout.is_notice(text);
            self.notices += u64::from(is_notice);
            return if is_notice {
                Ok(())
            } else {
                Err(misfit(format!("expected {}", self.layout.expected())))
            };
        };
        let date = line.date(&mut self.date);
        let time = time(date, &mut self.dates);
        if time.is_none() && self.layout.has(Field::Time) {
            return Err(misfit(format!("{} is not a date", quote(date))));
        }
        self.reader.op(&line, sink).map_or(Ok(()), |op| self.reader.push(&line, op, time, sink))
    }

    fn follow(&mut self, comment: &[u8]) -> Result<bool> {
        self.layout.follow(comment)
    }

    fn recorded_hit_ratio(&self) -> Option<f64> {
        self.reader.recorded_hit_ratio()
    }

    fn notes(&self) -> Vec<Message> {
        passed_over(&[(self.notices, "notice")]).into_iter().chain(self.reader.notes()).collect()
    }
}
