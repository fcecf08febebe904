//! Keeping the user's text as text, wherever it is shown.

use std::borrow::Cow;

/// Control codes, the marks that reorder or break a line, and what XML cannot hold.
pub fn is_unsafe(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Spells out each unsafe character, as in `\u{1b}`.
pub fn terminal(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars()
        .map(|letter| if is_unsafe(letter) { letter.escape_default().to_string() } else { letter.into() })
        .collect()
}

pub fn markdown(text: &str) -> String {
    let text = terminal(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let escaped = text
        .chars()
        .flat_map(|letter| "\\`*_[]|~$!".contains(letter).then_some('\\').into_iter().chain([letter]));
    // A bare address would become a link.
    escaped.collect::<String>().replace("://", "\\://").replace("www.", "www\\.")
}

/// The text of a cell. A spreadsheet takes one that starts with an apostrophe for text, and never for a formula.
pub fn spreadsheet(text: &str) -> String {
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    let could_run = text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number && text != "-";
    if could_run { format!("'{}", terminal(text)) } else { terminal(text).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_medium_gets_text() {
        assert_eq!(terminal("é\x1b[2J\u{9b}\u{202e}\n"), r"é\u{1b}[2J\u{9b}\u{202e}\n");
        assert_eq!(markdown("[a](b)|<i>*"), r"\[a\](b)\|&lt;i&gt;\*");
        assert_eq!(
            ["=1+1", " @x", "-1.5", "-", "-x"].map(spreadsheet),
            ["'=1+1", "' @x", "-1.5", "-", "'-x"]
        );
    }
}
