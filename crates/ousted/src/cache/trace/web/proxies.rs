//! The fixed layouts of Squid, HAProxy and AWS's load balancers.

use memchr::{memchr, memchr_iter, memmem, memrchr};

use super::reader::Line;
use super::text::Layout;
use super::words::{Words, size, status};
use crate::input::scan;

/// `seconds milliseconds client RESULT/status bytes method URL user route type`
#[derive(Clone)]
pub(super) struct Squid;

impl Layout for Squid {
    fn expected(&self) -> String {
        "Squid's time, duration, client, result/status, bytes, method, URL and more".into()
    }

    #[inline(always)]
    fn parse<'a>(&self, text: &'a [u8]) -> Option<Line<'a>> {
        let mut words = Words(text);
        let (time, result) = (words.next()?, words.nth(2)?);
        let (cache, [b'/', code @ ..]) = result.split_last_chunk::<4>()? else { return None };
        let (size, method, url) = (size(words.next()?)?, words.next()?, words.next()?);
        let line = Line { time, method, url, status: status(code)?, size, cache, ..Line::default() };
        (!words.0.is_empty()).then_some(line)
    }

    #[inline(always)]
    fn may_be_second_record<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        // A record has nine runs of spaces.
        let runs = text.iter().zip(&text[1..]).map(|(&one, &next)| u32::from((one == b' ') & (next != b' ')));
        let time = || {
            text.windows(15)
                .rposition(|it| it[10] == b'.' && it[14] == b' ' && scan::decimal(&it[..10]).is_some())
        };
        (runs.sum::<u32>() > 12).then(time)?.filter(|&at| at > 0).map(|at| &text[at..])
    }
}

/// `syslog client [date] frontend backend five/timers status bytes ... "request"`
#[derive(Clone)]
pub(super) struct Haproxy;

/// HAProxy cuts its lines at 1,024 bytes, some of which may be syslog's.
const SHORTEST_CUT_LINE: usize = 1000;

impl Layout for Haproxy {
    fn expected(&self) -> String {
        "HAProxy's date in brackets, frontend, backend, timers, status, bytes and request in quotes".into()
    }

    #[inline(always)]
    fn parse<'a>(&self, text: &'a [u8]) -> Option<Line<'a>> {
        let bracket = memchr_iter(b'[', text).find(|&at| text.get(at + 3) == Some(&b'/'))?;
        let mut words = Words(&text[bracket + 1..]);
        let time = words.next()?.strip_suffix(b"]")?;
        words.nth(2).filter(|timers| timers.contains(&b'/'))?;
        let (status, bytes) = (status(words.next()?)?, words.next()?);
        let size = size(bytes.strip_prefix(b"+").unwrap_or(bytes))?;
        let quoted = &words.0[memchr(b'"', words.0)? + 1..];
        let len = memchr(b'"', quoted).or((text.len() >= SHORTEST_CUT_LINE).then_some(quoted.len()))?;
        Some(Line { time, status, size, ..Line::of_request(&quoted[..len]) })
    }

    #[inline(always)]
    fn may_be_second_record<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        super::combined::from_second_bracket(text)
    }

    /// Such as `Server pool/web1 is DOWN`, or `client [date] www/1: SSL handshake failure`.
    fn is_notice(&self, text: &[u8]) -> bool {
        let mut words =
            Words(text).skip_while(|word| !word.starts_with(b"haproxy[") || !word.ends_with(b"]:"));
        words.nth(1).is_some_and(|first| !first.contains(&b':') && !first[0].is_ascii_digit())
            || words.nth(1).is_some_and(|frontend| frontend.ends_with(b":"))
    }
}

/// `type time balancer client target three durations status target's received sent "request"`. A Classic Load
/// Balancer has no type.
#[derive(Clone)]
pub(super) struct Balancer;

impl Layout for Balancer {
    fn expected(&self) -> String {
        "an AWS load balancer's time, name, client, target, durations, statuses, sizes and request".into()
    }

    #[inline(always)]
    fn parse<'a>(&self, text: &'a [u8]) -> Option<Line<'a>> {
        let mut words = Words(text);
        let time = words.nth(text.first()?.is_ascii_alphabetic().into())?;
        let (status, size) = (status(words.nth(6)?)?, size(words.nth(2)?)?);
        Some(Line { time, status, size, ..Line::of_request(words.quoted()?) })
    }

    #[inline(always)]
    fn may_be_second_record<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        let after_request = &text[memchr(b'"', text)?..];
        let name = memmem::find(after_request, b"Z app/")?;
        Some(&after_request[memrchr(b' ', &after_request[..name])? + 1..])
    }
}
