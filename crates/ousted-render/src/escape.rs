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

/// The characters outside ASCII that ousted itself prints, as LaTeX draws them.
const LATEX_SYMBOLS: [(char, &str); 7] = [
    ('×', r"$\times$"),
    ('→', r"$\to$"),
    ('∞', r"$\infty$"),
    ('µ', r"$\mu$"),
    ('≈', r"$\approx$"),
    ('▷', r"$\triangleright$"),
    ('…', r"$\ldots$"),
];
/// A word may break after this many characters.
const MAX_LATEX_WORD: usize = 40;
/// A line of source ends soon after this many bytes, as TeX refuses a very long one.
const MAX_LATEX_LINE: usize = 500;

/// Spells out each character that LaTeX's default fonts lack, as in `\u{4e2d}`.
pub fn latex_spelling(text: &str) -> String {
    let is_drawn = |letter: char| {
        matches!(letter, ' '..='~' | 'À'..='ÿ') && !"ÐðÞþ÷".contains(letter)
            || LATEX_SYMBOLS.iter().any(|&(symbol, _)| symbol == letter)
    };
    text.chars()
        .map(|letter| if is_drawn(letter) { letter.into() } else { letter.escape_default().to_string() })
        .collect()
}

pub fn latex(text: &str) -> String {
    let (mut escaped, mut word_len, mut line_start) = (String::new(), 0, 0);
    for letter in latex_spelling(text).chars() {
        match LATEX_SYMBOLS.iter().find(|&&(symbol, _)| symbol == letter) {
            Some((_, drawn)) => escaped += drawn,
            // Only the typewriter font has these at their places in ASCII.
            None if "\\{}_^~<>|\"$".contains(letter) => {
                escaped += &format!("\\texttt{{\\symbol{{{}}}}}", letter as u8)
            }
            None if "#%&".contains(letter) => escaped.extend(['\\', letter]),
            // An empty group stops a ligature, such as the dash that two hyphens make.
            None if "-'`!?".contains(letter) => escaped.extend([letter, '{', '}']),
            // Without braces, a command before it could take it for the start of an option.
            None if "[*".contains(letter) => escaped.extend(['{', letter, '}']),
            None => escaped.push(letter),
        }
        word_len = if letter == ' ' { 0 } else { word_len + 1 };
        if word_len == MAX_LATEX_WORD {
            escaped += "\\allowbreak{}";
            word_len = 0;
        }
        if word_len == 0 && escaped.len() - line_start > MAX_LATEX_LINE {
            escaped += "%\n";
            line_start = escaped.len();
        }
    }
    escaped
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
        assert_eq!(latex("50%--é×[$"), r"50\%-{}-{}é$\times${[}\texttt{\symbol{36}}");
        assert_eq!(latex_spelling("中þ\n"), r"\u{4e2d}\u{fe}\n");
        assert!(latex(&"\\".repeat(60_000)).lines().all(|line| line.len() < 2000));
        assert_eq!(markdown("[a](b)|<i>*"), r"\[a\](b)\|&lt;i&gt;\*");
        assert_eq!(
            ["=1+1", " @x", "-1.5", "-", "-x"].map(spreadsheet),
            ["'=1+1", "' @x", "-1.5", "-", "'-x"]
        );
    }
}
