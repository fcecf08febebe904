//! Text, a line at a time.

use std::ops::Range;

use super::scan::{WINDOW, positions_of, short_decimal};
use crate::base::{Error, Result};
use crate::host::machine::with_best_instructions;
use crate::input::Source;

/// The longest line, so that an endless one is refused before it fills memory.
pub(crate) const MAX_LINE_LEN: usize = 16 << 20;

pub(crate) struct Lines {
    pub(crate) source: Source,
    /// Where the source's available bytes hold a `\n`, and how many of those have been passed.
    ends: Vec<u32>,
    passed: usize,
    /// The current line is `start..next_start - 1`.
    start: usize,
    next_start: usize,
    number: u64,
    /// Whether the available bytes hold a NUL, which spares most lines the search for one.
    may_hold_nul: bool,
}

impl Lines {
    /// The source must already be text.
    pub(crate) fn new(source: Source) -> Self {
        let number = source.skipped_lines;
        Self { source, ends: Vec::new(), passed: 0, start: 0, next_start: 0, number, may_hold_nul: false }
    }

    /// Moves to the next line, and says whether there is one.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> Result<bool> {
        if self.passed == self.ends.len() && !self.refill()? {
            return Ok(false);
        }
        (self.start, self.next_start) = (self.next_start, self.ends[self.passed] as usize + 1);
        self.passed += 1;
        self.number += 1;
        Ok(true)
    }

    /// Moves on through at most `most` lines that are already read, for as long as `take` accepts them, and
    /// says how many it did. It is given a padded line, without a NUL, and its length.
    #[inline(always)]
    pub(crate) fn advance_while(&mut self, most: usize, mut take: impl FnMut(&[u8], usize) -> bool) -> usize {
        let (padded, most) = (self.source.padded(), if self.may_hold_nul { 0 } else { most });
        let (mut start, mut next_start, mut taken) = (self.start, self.next_start, 0);
        for &end in self.ends[self.passed..].iter().take(most) {
            if !take(&padded[next_start..], end as usize - next_start) {
                break;
            }
            (start, next_start, taken) = (next_start, end as usize + 1, taken + 1);
        }
        (self.start, self.next_start) = (start, next_start);
        self.passed += taken;
        self.number += taken as u64;
        taken
    }

    /// Moves on through at most `most` lines that are each one short number as it would be printed, and gives `take`
    /// the numbers, some at a time.
    #[inline(always)]
    pub(crate) fn take_numbers(&mut self, mut most: usize, mut take: impl FnMut(&[u64])) {
        const AT_A_TIME: usize = 32;
        loop {
            let mut numbers = [0; AT_A_TIME];
            let mut slots = numbers.iter_mut();
            let count = self.advance_while(
                most.min(AT_A_TIME),
                #[inline(always)]
                |padded, len| {
                    slots.next().zip(short_decimal(padded, len)).map(|(slot, it)| *slot = it).is_some()
                },
            );
            if count < AT_A_TIME {
                return take(&numbers[..count]);
            }
            take(&numbers);
            most -= count;
        }
    }

    /// Whether nothing but empty rows follows the current line.
    #[cold]
    pub(crate) fn is_last(&mut self) -> Result<bool> {
        loop {
            let rest = &self.source.available()[self.next_start..];
            if rest.len() > MAX_LINE_LEN || !rest.iter().all(|byte| b" \t\r\n,;".contains(byte)) {
                return Ok(false);
            }
            if !self.source.fill()? {
                return Ok(true);
            }
        }
    }

    /// Gives the source back, at the start of the next line.
    pub(crate) fn into_rest(mut self) -> Source {
        self.source.consume(self.next_start);
        self.source.skipped_lines = self.number;
        self.source
    }

    /// Takes off some of the next lines, to be read elsewhere, with where their buffer has them. The current line is
    /// lost. They must then be given to `count_as_read`, or their bytes to `put_back`.
    pub(crate) fn cut(&mut self, spare: &mut Vec<u8>) -> Option<(Self, Range<usize>)> {
        self.drop_passed();
        let source = self.source.cut_lines(spare)?;
        let place = source.place();
        Some((Self::new(source), place))
    }

    /// Ends the reading of lines that were cut off.
    pub(crate) fn take_buffer(&mut self) -> Vec<u8> {
        self.source.take_buffer()
    }

    pub(crate) fn count_as_read(&mut self, cut: &Self) {
        self.number += cut.number;
    }

    pub(crate) fn put_back(&mut self, bytes: Vec<u8>) {
        self.source.put_back(bytes);
    }

    pub(crate) fn skip(&mut self, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| self.advance().map(drop))
    }

    #[inline(always)]
    pub(crate) fn line(&self) -> &[u8] {
        &self.padded()[..self.next_start - 1 - self.start]
    }

    /// The current line and at least a `WINDOW` more.
    #[inline(always)]
    pub(crate) fn padded(&self) -> &[u8] {
        &self.source.padded()[self.start..]
    }

    /// The current line's number, from 1.
    #[inline(always)]
    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// Refuses a line with the zeros that a crash or a bad copy leaves in a text file.
    #[inline(always)]
    pub(crate) fn check_is_text(&self) -> Result<()> {
        if self.may_hold_nul && self.line().contains(&0) {
            return Err(Error::input("found a NUL byte, so the text is damaged", "mend the line"));
        }
        Ok(())
    }

    /// Places an error at the current line.
    #[cold]
    pub(crate) fn locate(&self, error: Error) -> Error {
        error.quoting(self.line()).at(&self.source.name, self.number)
    }

    fn drop_passed(&mut self) {
        self.source.consume(self.next_start);
        (self.start, self.next_start, self.passed) = (0, 0, 0);
        self.ends.clear();
    }

    #[inline(never)]
    fn refill(&mut self) -> Result<bool> {
        self.drop_passed();
        let mut scanned = 0;
        loop {
            let len = self.source.available().len();
            with_best_instructions(
                &mut self.ends,
                #[inline(always)]
                |ends| find_line_ends(self.source.padded(), scanned..len, ends),
            );
            scanned = len;
            if self.ends.first().map_or(len, |&end| end as usize) > MAX_LINE_LEN {
                let cure = "put one record on each line, and check that the file is text";
                let error = Error::limit("the line is longer than the limit of 16 MiB", cure);
                return Err(error.at(&self.source.name, self.number + 1));
            }
            if !self.ends.is_empty() {
                self.may_hold_nul = memchr::memchr(0, self.source.available()).is_some();
                return Ok(true);
            }
            if !self.source.fill()? {
                if len == 0 {
                    return Ok(false);
                }
                self.source.end_last_line();
            }
        }
    }
}

#[inline(always)]
fn find_line_ends(padded: &[u8], range: Range<usize>, ends: &mut Vec<u32>) {
    /// They are written so many at a time, and the surplus dropped, as a loop's end would be mispredicted.
    const GROUP: usize = 4;
    for at in range.clone().step_by(WINDOW) {
        let within = u64::MAX >> WINDOW.saturating_sub(range.end - at);
        let mut bits = positions_of::<WINDOW>(&padded[at..], b'\n') & within;
        let len = ends.len() + bits.count_ones() as usize;
        loop {
            let mut group = [0; GROUP];
            for end in &mut group {
                *end = at as u32 + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            ends.extend_from_slice(&group);
            if bits == 0 {
                break;
            }
        }
        ends.truncate(len);
    }
}
