//! Ranks and scores, as tables write them.

use crate::input::scan::decimal;

/// `17`, a tie (`=39`, `39=`, `T39`, or the mean `2.5`), or a band (`201-250`, `1001+`), tied at its first number.
pub(super) fn rank(text: &[u8]) -> Option<f64> {
    if let Some(rank) = decimal(text) {
        return exactly(rank);
    }
    let text = str::from_utf8(text)
        .ok()?
        .trim_start_matches(['=', 'T', '#', ' '])
        .trim_end_matches(['=', '+', '.', ' ']);
    let (first, last) = text.split_once(['-', '–', '—']).unwrap_or((text, text));
    let number = |text: &str| {
        // A rank of `1,001` or `1.001` is a thousand and one, or it is nothing.
        let (whole, fraction) = text.trim().split_once(['.', ',']).unwrap_or((text.trim(), "0"));
        decimal(fraction.as_bytes()).filter(|_| fraction.len() != 3)?;
        exactly(decimal(whole.as_bytes())?).and(format!("{whole}.{fraction}").parse::<f64>().ok())
    };
    number(first).filter(|&first| number(last).is_some_and(|last| first <= last))
}

/// Past 2^53 two integers can be one float, which would be a false tie.
fn exactly(number: u64) -> Option<f64> {
    (number <= 1 << 53).then_some(number as f64)
}

fn could_be_grouped((whole, fraction): (&str, &str)) -> bool {
    let whole = whole.trim_start_matches(['-', '−', '+']);
    fraction.len() == 3 && whole.len() <= 3 && !whole.starts_with('0')
}

/// Reads a column of scores, and watches whether its commas are decimal.
#[derive(Default)]
pub(super) struct Scores {
    /// The first line with a comma that could separate thousands, as in `1,234`.
    doubtful_comma: Option<u64>,
    has_decimal_comma: bool,
    /// The first line with a point.
    point: Option<u64>,
    /// Whether a score is a bare integer, and whether one has a point that can only be decimal.
    has_integer: bool,
    has_decimal_point: bool,
}

impl Scores {
    pub(super) fn read(&mut self, text: &[u8], line: u64) -> Option<f64> {
        if let Some(whole) = decimal(text.strip_prefix(b"-").unwrap_or(text)) {
            self.has_integer = true;
            return exactly(whole).map(|size| if text[0] == b'-' { -size } else { size });
        }
        let text = str::from_utf8(text).ok()?;
        self.point = self.point.or(text.contains('.').then_some(line));
        self.has_decimal_point |= text.split_once('.').is_some_and(|parts| !could_be_grouped(parts));
        let score = text.parse::<f64>().ok().or_else(|| {
            if let Some(is_doubtful) = text.split_once(',').map(could_be_grouped) {
                self.doubtful_comma = self.doubtful_comma.or(is_doubtful.then_some(line));
                self.has_decimal_comma |= !is_doubtful;
            }
            text.replacen(',', ".", 1).replacen('−', "-", 1).parse().ok()
        });
        score.filter(|score| score.is_finite())
    }

    /// A line whose comma or point could be either a decimal mark or a separator of thousands.
    /// Semicolons come from the countries that write a thousand as `1.000`.
    pub(super) fn ambiguous_line(&self, has_semicolons: bool) -> Option<u64> {
        let doubts_points = has_semicolons && self.has_integer && !self.has_decimal_point;
        if self.has_decimal_comma {
            self.point
        } else {
            self.doubtful_comma.or(self.point.filter(|_| doubts_points))
        }
    }
}
