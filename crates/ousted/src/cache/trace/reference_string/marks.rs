//! The marks that tell a write from a read: `2(w)` on any page, and `W2`, `2w` or `W 2` among numbers.

use super::shorthand::PageRange;
use super::words::Split;
use crate::cache::trace::key_kind::KeyKind;
use crate::cache::types::Op;
use crate::input::scan;

fn op_of(letter: u8) -> Option<Op> {
    b"rRwW".contains(&letter).then(|| Op::write_if(letter.eq_ignore_ascii_case(&b'w')))
}

/// Whether a word is a number, or a range of them.
fn is_number(word: &[u8], kind: KeyKind) -> bool {
    let kind = if kind == KeyKind::Opaque { KeyKind::DecimalAddress } else { kind };
    kind.number(word).is_some() || PageRange::parse(word, kind).is_some()
}

/// The page and the operation of `2(w)`.
pub(super) fn in_brackets(word: &[u8]) -> Option<(&[u8], Op)> {
    let [key @ .., b'(', letter, b')'] = word else { return None };
    Some((scan::trim(key), op_of(*letter)?))
}

/// The number and the operation of `2w`, `W2`, `W:2` or `W(2)`.
pub(super) fn by_letter(word: &[u8], kind: KeyKind) -> Option<(&[u8], Op)> {
    let (number, letter) = match *word {
        [letter, b'(', ref number @ .., b')'] | [letter, b':', ref number @ ..] => (number, letter),
        [letter @ (b'r' | b'R' | b'w' | b'W'), ref number @ ..] | [ref number @ .., letter] => {
            (number, letter)
        }
        _ => return None,
    };
    Some((number, op_of(letter)?)).filter(|_| is_number(number, kind))
}

/// Whether a letter beside a number is its operation. Among other words, as in `Q1 R1 S1`, it is part of a name.
pub(super) fn are_letters_marks(text: &[u8], kind: KeyKind) -> bool {
    let words = || Split::AtSeparators.words(text).filter(|&word| word != b"*");
    let is_page = |word| is_number(in_brackets(word).map_or(word, |(key, _)| key), kind);
    text.iter().any(|&byte| op_of(byte).is_some())
        && words().any(|word| by_letter(word, kind).is_some())
        && words().all(|word| by_letter(word, kind).is_some() || is_page(word))
}

/// A word such as `0w` among pages that are not all numbers, unless names such as `0a` or `P1` show that it is one too.
pub(super) fn doubtful_write(text: &[u8], kind: KeyKind) -> Option<(&[u8], &[u8])> {
    let words = || Split::AtSeparators.words(text);
    let write = |word| by_letter(word, kind).filter(|(_, op)| op.is_write()).map(|(page, _)| (word, page));
    let is_name = |word: &[u8]| {
        word.iter().any(u8::is_ascii_digit)
            && word.iter().any(u8::is_ascii_alphabetic)
            && by_letter(word, kind).is_none()
            && !is_number(in_brackets(word).map_or(word, |(key, _)| key), kind)
    };
    memchr::memchr2(b'w', b'W', text)?;
    words().find_map(write).filter(|_| !words().any(is_name))
}

/// Turns `R 1 W 2` and `1 R 2 W` into `R1 W2` and `1R 2W`. Each number stays in its place, for the repeats' sake.
pub(super) fn join_lone_letters(text: &mut [u8], kind: KeyKind) {
    let is_letter = |word: &[u8]| matches!(*word, [letter] if op_of(letter).is_some());
    let words = || Split::AtSeparators.words(text);
    let Some(is_letter_first) = words().next().map(is_letter) else { return };
    let is_in_turn = |(index, word): (usize, &[u8])| {
        if index.is_multiple_of(2) == is_letter_first { is_letter(word) } else { is_number(word, kind) }
    };
    if !words().enumerate().all(is_in_turn) || !words().count().is_multiple_of(2) {
        return;
    }
    let places: Vec<_> = Split::AtSeparators.places(text).collect();
    for pair in places.chunks(2) {
        let (loose, beside_number) = if is_letter_first {
            (pair[0].start..pair[1].start, pair[1].start - 1)
        } else {
            (pair[0].end..pair[1].end, pair[0].end)
        };
        let letter = text[pair[usize::from(!is_letter_first)].start];
        text[loose].fill(b' ');
        text[beside_number] = letter;
    }
}
