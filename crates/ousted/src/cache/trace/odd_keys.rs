//! What a file of keys may hold that was not meant as a key, as a course's file does: `3` and `FIFO` or a
//! line of counts above the pages, and `-1` below them. Any text is a key, so these are named, never dropped.

use super::bad_lines::skip_lines_cure;
use super::format::SampledLine;
use super::key_kind::KeyKind;
use crate::input::scan;
use crate::message::{Message, message};
use crate::words::{a_few, counted, grouped};

/// How many of the first lines may be something other than requests.
const MAX_TOP_LINES: usize = 6;
const MAX_KEYS_NAMED: usize = 5;
/// A small number is too likely to equal the number of lines below it by chance.
const MIN_COUNT: u64 = 5;

pub(super) struct OddKeys {
    /// Whether most of the sampled lines are numbers. If not, no key is odd.
    pub(super) is_among_numbers: bool,
    /// The lines at the top that look like no requests: how many they are, and the number of the last.
    top: Option<(u64, u64)>,
    /// Of the first lines: the number of each, and its value if it is a number.
    first_lines: Vec<(u64, Option<u64>)>,
    /// The first few different odd keys, and how many lines have held any.
    named: Vec<Vec<u8>>,
    count: u64,
    /// How many lines had been read at the last `-1`.
    end_mark_at: Option<u64>,
}

impl OddKeys {
    /// `lines` are the sampled lines below any heading.
    pub(super) fn new(lines: &[SampledLine<'_>], kind: KeyKind) -> Self {
        let number = |line: &SampledLine<'_>| kind.number(scan::unquoted(scan::without_padding(line.text)));
        let is_among_numbers = lines.iter().filter_map(number).count() * 2 > lines.len();
        let first = &lines[..lines.len().min(MAX_TOP_LINES)];
        let top_len = if is_among_numbers {
            let is_odd =
                |line: &SampledLine<'_>| number(line).is_none() && !matches!(line.text, b"-1" | b"*");
            first.iter().rposition(is_odd).map_or(0, |last| last + 1)
        } else {
            first.iter().take_while(|line| !scan::is_one_field(line.text)).count()
        };
        // The requests are the bulk of a file, so lines with more words than there are lines below hold them.
        let (top, below) = lines.split_at(top_len);
        let holds_requests = |line: &SampledLine<'_>| {
            let numbers = scan::words(line.text).filter_map(scan::decimal).count();
            numbers > below.len().min(MAX_TOP_LINES)
        };
        let is_heading = below.len() >= top.len() && !top.iter().any(holds_requests);
        Self {
            is_among_numbers,
            top: top.last().filter(|_| is_heading).map(|last| (top_len as u64, last.number)),
            first_lines: first.iter().map(|line| (line.number, scan::decimal(line.text))).collect(),
            named: Vec::new(),
            count: 0,
            end_mark_at: None,
        }
    }

    /// Looks at a key that is text, from the line that makes `lines_read`.
    #[inline(always)]
    pub(super) fn look_at(&mut self, key: &[u8], lines_read: u64) {
        if self.is_among_numbers && !key.iter().all(u8::is_ascii_digit) {
            self.add(key, lines_read);
        }
    }

    #[cold]
    fn add(&mut self, key: &[u8], lines_read: u64) {
        self.count += 1;
        if key == b"-1" {
            self.end_mark_at = Some(lines_read);
        }
        if self.named.len() < MAX_KEYS_NAMED && !self.named.iter().any(|named| named == key) {
            self.named.push(key.into());
        }
    }

    /// The cure for a fault in the line that makes `lines_read`, if that is one of those at the top.
    pub(super) fn cure_at_top(&self, lines_read: u64) -> Option<Message> {
        self.top.filter(|&(len, _)| lines_read <= len).map(|(_, last_line)| skip_lines_cure(last_line))
    }

    pub(super) fn notes(&self, lines_read: u64) -> Vec<Message> {
        let ends_with_mark = self.end_mark_at == Some(lines_read);
        let count_note = self.count_note(lines_read - u64::from(ends_with_mark));
        let mut notes = Vec::new();
        if self.count > u64::from(ends_with_mark) {
            let lines = if self.count == 1 {
                "1 line that is no number was read as a key".into()
            } else {
                format!("{} lines that are no numbers were read as keys", grouped(self.count))
            };
            let note =
                message!(format!("among the numbers, {lines}: {}", a_few(&self.named, MAX_KEYS_NAMED)));
            // A count below the odd lines shows better where the requests start.
            notes.push(match self.cure_at_top(0).filter(|_| count_note.is_none()) {
                Some(cure) => message!(note, "; ", cure),
                None => note,
            });
        }
        notes.extend(count_note);
        if ends_with_mark {
            notes.push("the last line, \"-1\", was read as a key; remove it if it only marks the end".into());
        }
        notes
    }

    /// For one of the first lines, if it is the number of those below it.
    fn count_note(&self, lines: u64) -> Option<Message> {
        let top_len = self.top.map_or(0, |(len, _)| len);
        // A count of frames and a count of requests may both stand below the odd lines.
        let mut candidates = (1..=top_len + 2).zip(&self.first_lines);
        let (place, &(line, _)) = candidates.find(|&(place, &(_, value))| {
            place > top_len && lines >= place + MIN_COUNT && value == Some(lines - place)
        })?;
        let below = counted(lines - place, "key");
        let note = format!("line {line} was read as a key, but may count the {below} below it; ");
        Some(message!(note, skip_lines_cure(line)))
    }
}
