//! Finding bytes and reading numbers, many bytes at a time.

use wide::u8x16;

/// How many bytes one scan covers.
pub(crate) const WINDOW: usize = 64;
/// How far past the end of its text a scan may load: a window, and a word that starts in it.
pub(crate) const PADDING: usize = WINDOW + 8;

#[inline(always)]
fn bits_where<const BYTES: usize>(bytes: &[u8], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let vectors = bytes[..BYTES].as_chunks::<16>().0.iter().enumerate();
    vectors
        .fold(0, |bits, (index, &vector)| bits | u64::from(test(vector.into()).to_bitmask()) << (16 * index))
}

/// A bit for each of the first `BYTES` bytes that equals `wanted`.
#[inline(always)]
pub(crate) fn positions_of<const BYTES: usize>(bytes: &[u8], wanted: u8) -> u64 {
    bits_where::<BYTES>(bytes, |vector| vector.simd_eq(u8x16::splat(wanted)))
}

/// A bit for each byte of a window that is an ASCII digit.
#[inline(always)]
pub(crate) fn digit_positions(bytes: &[u8]) -> u64 {
    bits_where::<WINDOW>(bytes, |vector| {
        let value = vector - u8x16::splat(b'0');
        value.min(u8x16::splat(9)).simd_eq(value)
    })
}

/// The indexes of the set bits, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    // A known length lets `extend` keep its place in a register.
    (0..bits.count_ones()).map(move |_| {
        let index = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        index
    })
}

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The value of the first `count` bytes of a word, 1 to 8 of them, which are digits.
#[inline(always)]
pub(crate) fn leading_digits(word: u64, count: usize) -> u64 {
    eight_digits(word << (64 - 8 * count))
}

/// The value of a word of digits, in which a zero byte stands for a leading 0.
#[inline(always)]
pub(crate) fn eight_digits(word: u64) -> u64 {
    let digits = word & 0x0f0f_0f0f_0f0f_0f0f;
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The value of 1 to 8 digits. Loads that overlap stand in for a loop, whose end would be mispredicted.
#[inline(always)]
fn few_digits(text: &[u8]) -> Option<u64> {
    let len = text.len();
    let word = if let (Some(&first), Some(&last)) = (text.first_chunk(), text.last_chunk()) {
        u64::from(u32::from_le_bytes(first)) | u64::from(u32::from_le_bytes(last)) << (8 * (len - 4))
    } else {
        u64::from(text[0])
            | u64::from(text[len / 2]) << (8 * (len / 2))
            | u64::from(text[len - 1]) << (8 * (len - 1))
    };
    decimal_in_word(word, len)
}

/// The value of the first `len` bytes of a word, 1 to 8 of them, if they are digits.
#[inline(always)]
pub(crate) fn decimal_in_word(word: u64, len: usize) -> Option<u64> {
    let values = (word ^ ZEROS) << (64 - 8 * len);
    let past_nine = (values | values.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080;
    (past_nine == 0).then(|| leading_digits(word, len))
}

/// The value of decimal digits and nothing else.
#[inline(always)]
pub(crate) fn decimal(text: &[u8]) -> Option<u64> {
    match text.len() {
        0 => None,
        1..=8 => few_digits(text),
        _ if !text[0].is_ascii_digit() => None,
        _ => many_digits(text),
    }
}

fn many_digits(text: &[u8]) -> Option<u64> {
    text.rchunks(8)
        .rev()
        .try_fold(0u64, |high, low| high.checked_mul(100_000_000)?.checked_add(few_digits(low)?))
}

/// The value of a number in the one spelling that printing it would give back: `7`, but not `007`.
#[inline(always)]
pub(crate) fn canonical_decimal(text: &[u8]) -> Option<u64> {
    if matches!(text, [b'0', _, ..]) { None } else { decimal(text) }
}

/// As `canonical_decimal`, for `padded[..len]`, if that has at most 16 digits.
#[inline(always)]
pub(crate) fn short_decimal(padded: &[u8], len: usize) -> Option<u64> {
    let word = |at: usize| padded[at..].first_chunk().copied().map(u64::from_le_bytes);
    let number = match len {
        1..=8 => decimal_in_word(word(0)?, len)?,
        9..=16 => decimal_in_word(word(0)?, len - 8)? * 100_000_000 + decimal_in_word(word(len - 8)?, 8)?,
        _ => return None,
    };
    ((padded[0] != b'0') | (len == 1)).then_some(number)
}

/// The value of hexadecimal digits, with or without `0x`.
#[inline(always)]
pub(crate) fn hexadecimal(text: &[u8]) -> Option<u64> {
    const VALUES: [u8; 256] = {
        let (mut values, mut byte) = ([0xff; 256], 0);
        while byte < 128 {
            if let Some(value) = (byte as u8 as char).to_digit(16) {
                values[byte] = value as u8;
            }
            byte += 1;
        }
        values
    };
    let digits = without_hex_prefix(text).unwrap_or(text);
    let (mut number, mut all) = (0, 0);
    for &digit in digits {
        all |= VALUES[usize::from(digit)];
        number = number << 4 | u64::from(VALUES[usize::from(digit)]);
    }
    (all < 16 && (1..=16).contains(&digits.len())).then_some(number)
}

#[inline(always)]
pub(crate) fn without_hex_prefix(text: &[u8]) -> Option<&[u8]> {
    if let [b'0', b'x' | b'X', digits @ ..] = text { Some(digits) } else { None }
}

/// A whole number as a table may hold it: `12`, `0xc`, or `12.0` and `1e+05` from a column of floats.
#[inline(always)]
pub(crate) fn whole_number(text: &[u8]) -> Option<u64> {
    #[cold]
    fn respelled(text: &[u8]) -> Option<u64> {
        if without_hex_prefix(text).is_some() {
            return hexadecimal(text);
        }
        if text.iter().any(|byte| b"eE".contains(byte)) {
            // From 10^11 up, an exponent is how a spreadsheet shows that it has dropped digits.
            let value: f64 = str::from_utf8(text).ok()?.parse().ok()?;
            return (value.fract() == 0.0 && (0.0..1e11).contains(&value)).then_some(value as u64);
        }
        let (whole, fraction) = text.split_at(text.iter().position(|byte| b".,".contains(byte))?);
        // `1.000` is one in some countries and a thousand in others.
        (decimal(&fraction[1..]) == Some(0) && fraction.len() != 4).then(|| decimal(whole))?
    }
    decimal(text).or_else(|| respelled(text))
}

/// Whether text starts as a number or a time does, which no column's name should.
pub(crate) fn looks_numeric(text: &[u8]) -> bool {
    let is_part = |byte: &u8| byte.is_ascii_digit() || b".,:+-=eE".contains(byte);
    text.iter().any(u8::is_ascii_digit) && text.iter().all(is_part) && !text[0].is_ascii_alphabetic()
        || without_hex_prefix(text).is_some()
}

/// Any Unicode space, and the marks of no width that editors and web pages leave: a zero-width space, a
/// byte-order mark and an end-of-file mark.
#[inline(always)]
pub(crate) fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}' | '\x1a')
}

/// Takes spaces off both ends of text that need not be UTF-8.
#[inline(always)]
pub(crate) fn trim(text: &[u8]) -> &[u8] {
    #[inline(never)]
    fn trim_padding(mut text: &[u8]) -> &[u8] {
        loop {
            text = text.trim_ascii();
            match (leading_space_len(text), trailing_space_len(text)) {
                (0, 0) => return text,
                (0, len) => text = &text[..text.len() - len],
                (len, _) => text = &text[len..],
            }
        }
    }
    match text.first().zip(text.last()) {
        Some((first, last)) if first.is_ascii_graphic() & last.is_ascii_graphic() => text,
        _ => trim_padding(text),
    }
}

/// The length of the space that text starts with, or 0. The first byte spares most letters a closer look.
#[inline(always)]
fn leading_space_len(text: &[u8]) -> usize {
    let len = match text.first() {
        Some(0x0b | 0x1a) => return 1,
        Some(0xc2) => 2,
        Some(0xe1..=0xe3 | 0xef) => 3,
        _ => return 0,
    };
    let letter = text.get(..len).and_then(|bytes| str::from_utf8(bytes).ok());
    if letter.is_some_and(|letter| letter.starts_with(is_space)) { len } else { 0 }
}

#[inline(always)]
fn trailing_space_len(text: &[u8]) -> usize {
    (1..=text.len().min(3)).find(|&len| leading_space_len(&text[text.len() - len..]) == len).unwrap_or(0)
}

/// Whether a byte separates the fields of a fixed format, however the file was saved.
#[inline(always)]
pub(crate) fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';')
}

/// The fields of a line in a fixed format, whose fields hold neither separators nor quotes.
#[inline(always)]
pub(crate) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_separator(byte) || byte == b'"').filter(|word| !word.is_empty())
}

/// The line without the empty fields that a spreadsheet adds after it.
#[inline(always)]
pub(crate) fn without_padding(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., last] = line
        && is_separator(*last)
    {
        line = trim(rest);
    }
    line
}

/// Whether a line holds no separator, or is all in one pair of quotes.
#[inline(always)]
pub(crate) fn is_one_field(line: &[u8]) -> bool {
    let line = without_padding(trim(line));
    let is_quoted = matches!(line, [b'"', inside @ .., b'"'] if !inside.contains(&b'"'));
    // Looking at every byte, with no early end, lets the compiler take many at a time.
    is_quoted || !line.iter().fold(false, |found, &byte| found | is_separator(byte))
}

/// What a field holds inside its quotes, unless that is nothing.
#[inline(always)]
pub(crate) fn unquoted(field: &[u8]) -> &[u8] {
    match field {
        [b'"', inside @ .., b'"'] if !trim(inside).is_empty() => trim(inside),
        _ => field,
    }
}

/// Whether a line holds nothing, or only the separators of an empty row.
#[inline(always)]
pub(crate) fn is_blank(line: &[u8]) -> bool {
    words(trim(line)).next().is_none()
}

#[inline(always)]
pub(crate) fn is_blank_or_comment(line: &[u8]) -> bool {
    is_comment(trim(line)) || is_blank(line)
}

/// A `#` line or a Markdown fence. A spreadsheet's `#N/A` or `#REF!` is damaged data, and no comment.
pub(crate) fn is_comment(line: &[u8]) -> bool {
    let is_error = [&b"#N/A"[..], b"#REF!", b"#DIV/0!", b"#VALUE!", b"#NUM!", b"#NAME?"]
        .iter()
        .any(|error| line.starts_with(error));
    line.starts_with(b"#") && !is_error || line.starts_with(b"```")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;

    #[test]
    fn numbers_parse_as_the_standard_library_parses_them() {
        let mut rng = Rng::new(3);
        for _ in 0..20_000 {
            let mut text: Vec<u8> = (0..rng.below(23)).map(|_| b'0' + rng.below(10) as u8).collect();
            if !text.is_empty() && rng.below(2) == 0 {
                let at = rng.below(text.len() as u64) as usize;
                text[at] = rng.below(256) as u8;
            }
            let plain = str::from_utf8(&text).ok().filter(|text| !text.starts_with('+'));
            assert_eq!(decimal(&text), plain.and_then(|text| text.parse().ok()), "{text:?}");
            let short = short_decimal(&[&text[..], &[b'7'; 8]].concat(), text.len());
            assert_eq!(short, canonical_decimal(&text).filter(|_| text.len() <= 16), "{text:?}");
            if text.len() <= 16 && without_hex_prefix(&text).is_none() {
                assert_eq!(hexadecimal(&text), plain.and_then(|text| u64::from_str_radix(text, 16).ok()));
            }
        }
    }

    #[test]
    fn every_space_and_no_other_character_is_trimmed() {
        for letter in '\0'..='\u{10400}' {
            let text = format!("{letter}a{letter}");
            assert_eq!(trim(text.as_bytes()), text.trim_matches(is_space).as_bytes(), "{letter:?}");
        }
    }

    #[test]
    fn a_whole_number_may_be_a_float_but_not_grouped() {
        let read = ["12", "12.0", "12,00", "0xC", "1.000", "1,234", "12.5", "12.", "1.2e+05", "1.23457E+11"]
            .map(|it| whole_number(it.as_bytes()));
        assert_eq!(
            read,
            [Some(12), Some(12), Some(12), Some(12), None, None, None, None, Some(120_000), None]
        );
    }
}
