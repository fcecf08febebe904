//! How counts, sizes and names are worded in notes and errors.

use crate::base::error::{Error, quote};

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let mut text = number.to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// `1 line`, `2 lines`.
pub fn counted(number: u64, noun: &str) -> String {
    let plural = if noun.ends_with("ss") { "es" } else { "s" };
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { plural })
}

/// `0.612` as `61.2%`.
pub fn percent(ratio: f64) -> String {
    format!("{:.1}%", ratio * 100.0)
}

/// `1536` as `1.5 KiB`, rounded.
pub(crate) fn in_binary_units(bytes: u64) -> String {
    let power = bytes.max(1).ilog(1024);
    let value = bytes as f64 / 1024f64.powi(power as i32);
    let digits = format!("{value:.*}", if value < 10.0 { 2 } else { 1 });
    let unit = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power as usize];
    format!("{} {unit}", digits.trim_end_matches('0').trim_end_matches('.'))
}

/// The first few names in quotes, and how many more there are.
pub(crate) fn a_few<T: AsRef<[u8]>>(names: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(most).map(quote).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {} more", grouped(more as u64)),
    }
}

/// What a name stands for, in any case of letters.
pub(crate) fn one_of<T: Copy>(what: &str, given: &str, known: &[(&str, T)]) -> Result<T, Error> {
    let found = known.iter().find(|(name, _)| name.eq_ignore_ascii_case(given));
    found.map(|&(_, value)| value).ok_or_else(|| unknown(what, given, known.iter().map(|&(name, _)| name)))
}

/// Refuses a name that is not among the known ones, and suggests the nearest.
pub(crate) fn unknown<'a>(what: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let known: Vec<&str> = known.into_iter().collect();
    let distance = |name: &str| strsim::osa_distance(&given.to_lowercase(), name);
    let choices = format!("choose from {}", known.join(", "));
    let cure = match known.iter().min_by_key(|name| distance(name)) {
        Some(name) if distance(name) <= name.len().div_ceil(3) => {
            format!("did you mean {name}? Or {choices}")
        }
        Some(_) => choices,
        None => "leave it out: there are none to choose from".into(),
    };
    Error::usage(format!("unknown {what} {}", quote(given)), cure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_digits_in_threes() {
        assert_eq!(
            [0, 999, 1000, 123456, 1234567].map(grouped),
            ["0", "999", "1,000", "123,456", "1,234,567"]
        );
    }

    #[test]
    fn suggests_only_a_near_name() {
        assert!(unknown("policy", "seive", ["lru", "sieve"]).to_string().contains("did you mean sieve?"));
        assert!(!unknown("policy", "banana", ["lru", "sieve"]).to_string().contains("did you mean"));
    }
}
