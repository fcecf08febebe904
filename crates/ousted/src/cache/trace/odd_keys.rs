//! What a file of keys may hold that was not meant as a key, as a course's file does: `3` and `FIFO` or a
//! line of counts above the pages, and `-1` below them. Any text is a key, so these are named, never dropped.

use super::bad_lines::skip_lines_cure;
use super::format::SampledLine;
use super::key_kind::KeyKind;
use crate::base::{Message, Setting, a_few, counted, message};
use crate::input::scan;

/// How many of the first lines may be something other than requests.
const MAX_TOP_LINES: usize = 6;
const MAX_KEYS_NAMED: usize = 5;
/// A smaller number is too likely to equal the number of lines below it by chance.
const MIN_COUNT: u64 = 5;
const END_MARK: &[u8] = b"-1";

/// How most of a file's keys are written.
#[derive(Clone, Copy)]
enum Form {
    Number(KeyKind),
    Letter,
}

impl Form {
    fn fits(self, key: &[u8]) -> bool {
        match self {
            Self::Number(kind) => key.iter().all(u8::is_ascii_digit) || kind.number(key).is_some(),
            Self::Letter => matches!(key, [letter] if letter.is_ascii_alphabetic()),
        }
    }

    fn fits_line(self, line: &SampledLine<'_>) -> bool {
        self.fits(scan::unquoted(scan::without_padding(line.text)))
    }
}

#[derive(Clone)]
pub(super) struct OddKeys {
    /// If the keys have no usual form, none is odd.
    usual: Option<Form>,
    /// Of each of the first lines: its number in the file, and its value if it is a number.
    first_lines: Vec<(u64, Option<u64>)>,
    /// How many of those look like no requests.
    top_len: usize,
    /// The first few different odd keys, and how many lines have held any.
    named: Vec<Vec<u8>>,
    pub(super) count: u64,
    /// How many end marks there were, and how many lines had been read at the last.
    end_marks: u64,
    last_end_mark: Option<u64>,
}

impl OddKeys {
    /// `lines` are the sampled lines below any heading.
    pub(super) fn new(lines: &[SampledLine<'_>], kind: KeyKind) -> Self {
        let is_usual =
            |form: &Form| lines.iter().filter(|line| form.fits_line(line)).count() * 2 > lines.len();
        let usual = [Form::Number(kind), Form::Letter].into_iter().find(is_usual);
        let first_lines =
            lines.iter().take(MAX_TOP_LINES).map(|line| (line.number, scan::decimal(line.text)));
        Self {
            usual,
            first_lines: first_lines.collect(),
            top_len: top_len(lines, usual),
            named: Vec::new(),
            count: 0,
            end_marks: 0,
            last_end_mark: None,
        }
    }

    pub(super) fn has_usual_form(&self) -> bool {
        self.usual.is_some()
    }

    pub(super) fn is_usual(&self, key: &[u8]) -> bool {
        self.usual.is_some_and(|form| form.fits(key))
    }

    /// Whether a note of its own will speak of the first line.
    pub(super) fn covers_first_line(&self) -> bool {
        self.has_usual_form() && self.top_len > 0
    }

    /// Looks at a key that is text, from the line that makes `lines_read`.
    #[inline(always)]
    pub(super) fn look_at(&mut self, key: &[u8], lines_read: u64) {
        if self.has_usual_form() && !self.is_usual(key) {
            self.add(key, lines_read);
        }
    }

    #[cold]
    fn add(&mut self, key: &[u8], lines_read: u64) {
        self.count += 1;
        if key == END_MARK {
            self.end_marks += 1;
            self.last_end_mark = Some(lines_read);
        }
        if self.named.len() < MAX_KEYS_NAMED && !self.named.iter().any(|named| named == key) {
            self.named.push(key.into());
        }
    }

    /// The cure for a fault in the line that makes `lines_read`, if that is one of those at the top.
    pub(super) fn cure_at_top(&self, lines_read: u64) -> Option<Message> {
        let &(last_line, _) = self.first_lines[..self.top_len].last()?;
        (lines_read <= self.top_len as u64).then(|| skip_lines_cure(last_line))
    }

    pub(super) fn notes(&self, lines_read: u64) -> Vec<Message> {
        let ends_with_mark = self.end_marks == 1 && self.last_end_mark == Some(lines_read);
        let count_note = self.count_note(lines_read - u64::from(ends_with_mark));
        // A count below the odd lines shows better where the requests start.
        let odd_note = self.odd_note(ends_with_mark, count_note.is_none());
        let end_note = ends_with_mark
            .then(|| "the last line, \"-1\", was read as a key; remove it if it only marks the end".into());
        [odd_note, count_note, end_note].into_iter().flatten().collect()
    }

    fn odd_note(&self, ends_with_mark: bool, offers_cure: bool) -> Option<Message> {
        let count = Some(self.count - u64::from(ends_with_mark)).filter(|&count| count > 0)?;
        let named = self.named.iter().filter(|key| !ends_with_mark || *key != END_MARK);
        let form = if matches!(self.usual?, Form::Letter) { "letters" } else { "numbers" };
        let mut note = message!(format!(
            "every line is a key, even {} among the {form}: {}",
            counted(count, "odd one"),
            a_few(named, MAX_KEYS_NAMED)
        ));
        if offers_cure && let Some(cure) = self.cure_at_top(1) {
            note = message!(note, "; ", cure);
            if self.top_len == 1 {
                note = message!(note, ", or ", Setting::Header.to("yes"), " if it is a header");
            }
        }
        Some(note)
    }

    /// For one of the first lines, if it is the number of those below it.
    fn count_note(&self, lines: u64) -> Option<Message> {
        // It may be the last odd line, or follow those with a count of frames between.
        let mut candidates =
            (1..).zip(&self.first_lines).take(self.top_len + 2).skip(self.top_len.saturating_sub(1));
        let (place, &(line, _)) = candidates
            .find(|&(place, &(_, value))| lines >= place + MIN_COUNT && value == Some(lines - place))?;
        let below = counted(lines - place, "key");
        let note = format!("line {line} was read as a key, but may count the {below} below it; ");
        Some(message!(note, skip_lines_cure(line)))
    }
}

/// How many of the first lines look like no requests.
fn top_len(lines: &[SampledLine<'_>], usual: Option<Form>) -> usize {
    let first = &lines[..lines.len().min(MAX_TOP_LINES)];
    let len = match usual {
        Some(form) => {
            let is_odd =
                |line: &SampledLine<'_>| !form.fits_line(line) && ![END_MARK, b"*"].contains(&line.text);
            first.iter().rposition(is_odd).map_or(0, |last| last + 1)
        }
        None => first.iter().take_while(|line| !scan::is_one_field(line.text)).count(),
    };
    // The requests are the bulk of a file, so a line with more keys than there are lines below holds them.
    let (top, below) = lines.split_at(len);
    let holds_requests = |line: &SampledLine<'_>| {
        let keys = scan::words(line.text).filter(|word| usual.is_some_and(|form| form.fits(word)));
        keys.count() > below.len().min(MAX_TOP_LINES)
    };
    if below.len() >= top.len() && !top.iter().any(holds_requests) { len } else { 0 }
}
