//! What a line of a web log means, in any layout: a GET with status 200, 206 or 304 reads its host's URL.

use memchr::{memchr, memrchr};

use super::words::word_len;
use crate::base::counted;
use crate::cache::trace::prelude::*;
use crate::cache::types::UNKNOWN_SIZE;

/// The fields of a line. One that the layout lacks is empty.
#[derive(Clone, Copy, Default)]
pub(super) struct Line<'a> {
    /// The date, where `time` is only the time of day.
    pub(super) day: &'a [u8],
    pub(super) time: &'a [u8],
    pub(super) method: &'a [u8],
    pub(super) host: &'a [u8],
    pub(super) url: &'a [u8],
    pub(super) query: &'a [u8],
    pub(super) status: u64,
    /// The bytes that were sent, which may be only part of the object.
    pub(super) size: u64,
    pub(super) cache: &'a [u8],
}

impl<'a> Line<'a> {
    /// From a request line. HTTP/0.9 names no protocol, and a URL may hold spaces.
    #[inline(always)]
    pub(super) fn of_request(request: &'a [u8]) -> Self {
        let (method, rest) = request.split_at(word_len(request));
        let protocol = match rest.last_chunk() {
            Some([b' ', b'H', b'T', b'T', b'P', b'/', _, b'.', _]) => Some(rest.len() - " HTTP/1.1".len()),
            _ => memrchr(b' ', rest).filter(|&at| rest[at + 1..].starts_with(b"HTTP/")),
        };
        let url = scan::trim(rest[..protocol.unwrap_or(rest.len())].trim_ascii_start());
        Self { method, url, ..Self::default() }
    }

    /// The whole date, which is put together in `buffer` if it is in two fields.
    #[inline(always)]
    pub(super) fn date<'b>(&self, buffer: &'b mut Vec<u8>) -> &'b [u8]
    where
        'a: 'b,
    {
        if self.day.is_empty() {
            return self.time;
        }
        buffer.clear();
        [self.day, b" ", self.time].iter().for_each(|part| buffer.extend_from_slice(part));
        buffer
    }
}

/// What the recorded cache did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CacheStatus {
    /// It answered without waiting for the origin.
    Hit,
    /// It had the response, but had to ask again.
    Expired,
    Miss,
}

impl CacheStatus {
    /// In the words of nginx, Squid, CloudFront, Cloudflare or Varnish, in any letter case.
    #[inline(always)]
    pub(super) fn of(word: &[u8]) -> Option<Self> {
        match word {
            b"" | b"-" => None,
            b"HIT" | b"Hit" | b"hit" | b"TCP_HIT" | b"TCP_MEM_HIT" => Some(Self::Hit),
            b"MISS" | b"Miss" | b"miss" | b"TCP_MISS" => Some(Self::Miss),
            _ => Self::of_rarer(word),
        }
    }

    #[inline(never)]
    fn of_rarer(word: &[u8]) -> Option<Self> {
        let mut parts = word.split(|byte| b"_ ,".contains(byte));
        parts.find_map(|part| {
            let is_any = |names: &[&str]| names.iter().any(|name| part.eq_ignore_ascii_case(name.as_bytes()));
            if is_any(&["hit", "stale", "updating", "originshieldhit"]) {
                Some(Self::Hit)
            } else if is_any(&["expired", "revalidated", "refresh", "refreshhit"]) {
                Some(Self::Expired)
            } else {
                is_any(&["miss", "bypass", "pass", "dynamic"]).then_some(Self::Miss)
            }
        })
    }
}

/// What a request's detail holds.
pub(crate) struct Detail {
    pub(crate) cache: Option<CacheStatus>,
    /// Whether its size is not that of its response's body, as for a 304 or a HEAD.
    pub(crate) lacks_body: bool,
}

impl Detail {
    #[inline(always)]
    fn pack(self) -> u64 {
        self.cache.map_or(0, |status| status as u64 + 1) << 1 | u64::from(self.lacks_body)
    }

    #[inline(always)]
    pub(crate) fn unpack(detail: u64) -> Self {
        let statuses = [None, Some(CacheStatus::Hit), Some(CacheStatus::Expired), Some(CacheStatus::Miss)];
        Self { cache: statuses[(detail >> 1) as usize % 4], lacks_body: detail & 1 == 1 }
    }
}

#[derive(Clone, Default)]
pub(super) struct Reader {
    /// Whether a read is a GET of any status, as the user has chosen the statuses.
    pub(super) takes_any_status: bool,
    key: Vec<u8>,
    other_methods: u64,
    other_statuses: u64,
    malformed: u64,
    reads: u64,
    hits: u64,
    has_cache_statuses: bool,
    /// The reads whose URL ends at its `?`.
    cut_queries: u64,
}

impl Reader {
    /// `None` if the line is to be passed over.
    #[inline(always)]
    pub(super) fn op(&mut self, line: &Line<'_>, sink: &Sink) -> Option<Op> {
        let has_url = !matches!(line.url, b"" | b"-");
        if !line.method.eq_ignore_ascii_case(b"GET") || !has_url {
            if sink.wants_web_details
                && line.method == b"HEAD"
                && has_url
                && matches!(line.status, 200 | 206 | 304)
            {
                return Some(Op::HEAD);
            }
            let is_method = !line.method.is_empty() && line.method.iter().all(u8::is_ascii_alphabetic);
            *(if is_method && has_url { &mut self.other_methods } else { &mut self.malformed }) += 1;
            return None;
        }
        let has_succeeded = matches!(line.status, 200 | 206 | 304) || self.takes_any_status;
        self.other_statuses += u64::from(!has_succeeded);
        has_succeeded.then_some(Op::READ)
    }

    #[inline(always)]
    pub(super) fn push(
        &mut self,
        line: &Line<'_>,
        op: Op,
        time: Option<Nanos>,
        sink: &mut Sink,
    ) -> Result<()> {
        let cache = CacheStatus::of(line.cache);
        self.reads += u64::from(op == Op::READ);
        self.hits += u64::from(op == Op::READ && cache == Some(CacheStatus::Hit));
        self.has_cache_statuses |= cache.is_some();
        self.cut_queries += u64::from(line.url.ends_with(b"?"));
        if let Some(time) = time {
            sink.set_time(time);
        }
        let size = if line.status == 304 { UNKNOWN_SIZE } else { line.size };
        if sink.wants_web_details {
            sink.set_detail(Detail { cache, lacks_body: size == UNKNOWN_SIZE || op == Op::HEAD }.pack());
        }
        sink.push_text(key(line, &mut self.key), size, op)
    }

    pub(super) fn recorded_hit_ratio(&self) -> Option<f64> {
        (self.has_cache_statuses && self.reads > 0).then(|| self.hits as f64 / self.reads as f64)
    }

    pub(super) fn notes(&self) -> Vec<Message> {
        let kinds = [
            (self.other_methods, "with another method"),
            (self.other_statuses, "with another status"),
            (self.malformed, "with a malformed request"),
        ];
        let kinds: Vec<String> = (kinds.iter().filter(|(count, _)| *count > 0))
            .map(|&(count, kind)| format!("{} {kind}", counted(count, "line")))
            .collect();
        let passed = (!kinds.is_empty()).then(|| {
            format!("only a GET with status 200, 206 or 304 is a read: passed over {}", kinds.join(", "))
        });
        let cut = (self.cut_queries * 100 > self.reads).then(|| {
            format!(
                "{} end at their \"?\", so different queries may be one key; Squid logs them with `strip_query_terms off`",
                counted(self.cut_queries, "URL")
            )
        });
        passed.into_iter().chain(cut).map(Message::from).collect()
    }
}

/// The host, unless the URL has its own, then the URL and its query.
#[inline(always)]
fn key<'a>(line: &Line<'a>, buffer: &'a mut Vec<u8>) -> &'a [u8] {
    let has_host = !matches!(line.host, b"" | b"-") && line.url.starts_with(b"/");
    let has_query = !matches!(line.query, b"" | b"-") && memchr(b'?', line.url).is_none();
    if !has_host && !has_query {
        return line.url;
    }
    buffer.clear();
    if has_host {
        buffer.extend_from_slice(without_port(line.host));
        buffer.make_ascii_lowercase();
    }
    buffer.extend_from_slice(line.url);
    if has_query {
        buffer.push(b'?');
        buffer.extend_from_slice(line.query.strip_prefix(b"?").unwrap_or(line.query));
    }
    buffer
}

#[inline(always)]
pub(super) fn without_port(host: &[u8]) -> &[u8] {
    let digits = host.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    host[..host.len() - digits].strip_suffix(b":").unwrap_or(host)
}

impl Tally for Reader {
    fn counts(&mut self) -> Vec<&mut u64> {
        vec![
            &mut self.other_methods,
            &mut self.other_statuses,
            &mut self.malformed,
            &mut self.reads,
            &mut self.hits,
            &mut self.cut_queries,
        ]
    }

    fn learned(&self) -> u64 {
        self.has_cache_statuses.into()
    }
}
