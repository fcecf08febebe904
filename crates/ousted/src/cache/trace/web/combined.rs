//! The layouts with a date in brackets and then a request in quotes: the Common and Combined Log Formats of nginx and
//! Apache, with any fields before or after, and Envoy's.

use memchr::{memchr, memrchr};

use super::reader::{CacheStatus, Line, without_port};
use super::text::Layout;
use super::words::{Words, is_escaped, size, status};
use crate::input::scan;

/// `before [date] "request" status after`
struct Parts<'a> {
    before: &'a [u8],
    line: Line<'a>,
    after: Words<'a>,
}

/// `rest` reads what follows the status. Apache escapes a quote in a URL, but old servers did not, so only what comes
/// next shows that a quote ends the request.
#[inline(always)]
fn parse<'a>(text: &'a [u8], rest: impl Fn(Parts<'a>) -> Option<Line<'a>>) -> Option<Line<'a>> {
    let next_quote = |from: usize| Some(from + memchr(b'"', &text[from..])?);
    let mut opening = next_quote(0)?;
    let through_date = loop {
        match text[..opening].trim_ascii_end().strip_suffix(b"]") {
            Some(through_date) => break through_date,
            None => opening = next_quote(opening + 1)?,
        }
    };
    let bracket = memrchr(b'[', through_date)?;
    let mut closing = opening;
    loop {
        closing = next_quote(closing + 1)?;
        let mut after = Words(&text[closing + 1..]);
        if let Some(status) = after.next().and_then(status).filter(|_| !is_escaped(&text[..closing])) {
            let request = Line::of_request(&text[opening + 1..closing]);
            let line = Line { time: &through_date[bracket + 1..], status, ..request };
            // A request in doubled quotes is in a cell of a table.
            return rest(Parts { before: &text[..bracket], line, after })
                .filter(|_| text[closing - 1] != b'"' || closing == opening + 1);
        }
    }
}

/// What follows the first date, if a second one may be in it.
#[inline(always)]
pub(super) fn from_second_bracket(text: &[u8]) -> Option<&[u8]> {
    let last = memrchr(b'[', text)?;
    // Before its date, Apache writes `""` for a user with no name.
    Some(&text[memchr(b'"', &text[..last])? + 1..]).filter(|rest| !rest.starts_with(b"\" ["))
}

#[derive(Clone, Default)]
pub(super) struct Combined {
    /// Whether to look for a cache status after the size, which most logs are spared.
    pub(super) seeks_cache_status: bool,
}

impl Layout for Combined {
    fn expected(&self) -> String {
        "a date in brackets, a request in quotes, a status and a size".into()
    }

    #[inline(always)]
    fn parse<'a>(&self, text: &'a [u8]) -> Option<Line<'a>> {
        parse(
            text,
            #[inline(always)]
            |Parts { before, mut line, mut after }| {
                let mut word = after.next()?;
                if size(word).is_none() && word.iter().any(u8::is_ascii_alphabetic) || word.contains(&b'=') {
                    line.cache = value(word);
                    word = after.next()?;
                } else if word == b"-"
                    && self.seeks_cache_status
                    && after.clone().next().and_then(scan::decimal).is_some()
                {
                    // The cache's status was empty.
                    word = after.next()?;
                }
                if self.seeks_cache_status && CacheStatus::of(line.cache).is_none() {
                    line.cache = cache_status(after).unwrap_or_default();
                }
                Some(Line { size: size(word)?, host: virtual_host(before).unwrap_or_default(), ..line })
            },
        )
    }

    #[inline(always)]
    fn may_be_second_record<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        from_second_bracket(text)
    }
}

/// `HIT` from `cache="HIT"` or `[HIT]`.
#[inline(always)]
fn value(word: &[u8]) -> &[u8] {
    match &word[word.iter().rposition(|byte| b"=:".contains(byte)).map_or(0, |at| at + 1)..] {
        [b'"' | b'[', inside @ .., b'"' | b']'] => inside,
        value => value,
    }
}

/// The first field that is a cache status, other than the referrer and the agent, which are a client's to choose.
#[inline(always)]
fn cache_status(mut words: Words<'_>) -> Option<&[u8]> {
    let mut past_agent = words;
    if past_agent.quoted().is_some() && past_agent.quoted().is_some() {
        words = past_agent;
    }
    std::iter::from_fn(|| words.field())
        .map(value)
        .find(|word| word.first().is_some_and(u8::is_ascii_alphabetic) && CacheStatus::of(word).is_some())
}

/// A name or a port in front of the client, as in Apache's `vhost_combined`. A bare address there is a proxy's.
#[inline(always)]
fn virtual_host(before: &[u8]) -> Option<&[u8]> {
    let mut words = Words(before);
    let first = words.next()?;
    if words.0.starts_with(b"- ") || words.next()? == b"-" || words.next()? != b"-" || words.next().is_none()
    {
        return None;
    }
    let name = without_port(first);
    let is_a_name = name.contains(&b'.') && name.last().is_some_and(u8::is_ascii_alphabetic);
    let is_plain = name.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_'));
    (is_plain && (is_a_name || name.len() < first.len())).then_some(first)
}

/// `[time] "request" status flags received sent duration upstream "for" "agent" "id" "host"`. Istio adds words after
/// the flags.
#[derive(Clone)]
pub(super) struct Envoy;

impl Layout for Envoy {
    fn expected(&self) -> String {
        "Envoy's time, request, status, flags, bytes received and sent, and host".into()
    }

    #[inline(always)]
    fn parse<'a>(&self, text: &'a [u8]) -> Option<Line<'a>> {
        parse(
            text,
            #[inline(always)]
            |Parts { line, mut after, .. }| {
                after.next().filter(|flags| !flags[0].is_ascii_digit() && line.time.get(4) == Some(&b'-'))?;
                std::iter::from_fn(|| after.field()).find_map(scan::decimal)?;
                let size = scan::decimal(after.next()?)?;
                after.nth(1)?;
                let [.., host] = [(); 4].map(|()| after.quoted());
                Some(Line { size, host: host?, ..line })
            },
        )
    }

    #[inline(always)]
    fn may_be_second_record<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        from_second_bracket(text)
    }
}
