//! Any other layout, from the `log_format` string of nginx.conf.
//!
//! A variable runs up to the text that follows it. Where that text is inside the value too, as a space is in a date,
//! the variable takes more until the rest of the line fits.

use memchr::memchr;

use super::names::{FIELDS, Field, Places};
use super::reader::Line;
use super::text::Layout;
use super::words::{self, is_escaped};
use crate::base::{Setting, message};
use crate::cache::trace::prelude::*;
use crate::input::Columns;

const MAX_VARIABLES: usize = 200;
/// How often a line's variables may be lengthened, which bounds the time that a line can take.
const MAX_RETRIES: u32 = 500;

#[derive(Clone)]
pub(super) struct Pattern {
    opening: Vec<u8>,
    variables: Vec<Variable>,
    places: Places,
}

#[derive(Clone)]
struct Variable {
    field: Option<Field>,
    fits: fn(&[u8]) -> bool,
    /// The text after it, which only the last may lack.
    closing: Vec<u8>,
}

impl Pattern {
    pub(super) fn new(given: &str) -> Result<Self> {
        let format = unquoted(given.trim());
        let mut pieces = format.trim().split('$');
        let opening = pieces.next().unwrap_or_default().into();
        let mut named: Vec<(&str, &str)> = Vec::new();
        for piece in pieces {
            let name_len =
                piece.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(piece.len());
            let in_braces = piece.strip_prefix('{').and_then(|inside| inside.split_once('}'));
            let (mut name, closing) = in_braces.unwrap_or(piece.split_at(name_len));
            if let Some((before, _)) = named.pop_if(|(_, closing)| closing.is_empty()) {
                name = joined(before, name)?;
            }
            named.push((name, closing));
        }
        if named.len() > MAX_VARIABLES {
            return Err(refusal(
                &format!("has more than {MAX_VARIABLES} variables"),
                "end it with one that takes the rest",
            ));
        }
        let places =
            Places::find(&Columns::called(&Vec::from_iter(named.iter().map(|it| it.0))), |_, _| true);
        if places.url().is_none() || places.of(Field::Status).is_none() {
            let cure = "write it in nginx's variables, as in '$remote_addr [$time_local] \"$request\" $status $body_bytes_sent'";
            return Err(refusal("needs $status, and $request or $request_uri", cure));
        }
        let variable = |(column, &(name, closing)): (usize, &(&str, &str))| Variable {
            field: places.field_in(column),
            fits: test_for(name),
            closing: closing.into(),
        };
        Ok(Self { opening, variables: named.iter().enumerate().map(variable).collect(), places })
    }
}

fn refusal(fault: &str, cure: &str) -> Error {
    Error::usage(message!(Setting::LogFormat, format!(" {fault}")), cure)
}

/// The string, if it is given as nginx.conf has it: in pieces in quotes, perhaps with the rest of the directive.
fn unquoted(given: &str) -> String {
    let is_directive = given.starts_with("log_format") || given.starts_with('\'');
    let (mut format, mut quote, mut letters) = (String::new(), None, given.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '\'' | '"' if is_directive && quote.is_none() => quote = Some(letter),
            _ if quote == Some(letter) => quote = None,
            _ if is_directive && quote.is_none() => {}
            '\\' => match letters.next() {
                Some('t') => format.push('\t'),
                Some(escaped @ ('"' | '\'' | '\\')) => format.push(escaped),
                other => format.extend(['\\'].into_iter().chain(other)),
            },
            _ => format.push(letter),
        }
    }
    format
}

/// The one variable that two make when nothing stands between them, as in `$host$uri$is_args$args`.
fn joined<'a>(one: &'a str, other: &'a str) -> Result<&'a str> {
    match (Field::called(one), Field::called(other)) {
        (Some(Field::Host | Field::Url), Some(Field::Url | Field::Query)) => Ok("request_uri"),
        (Some(Field::Url), None) if other == "is_args" => Ok("request_uri"),
        (None, None) => Ok(""),
        _ => {
            Err(refusal(&format!("has nothing between ${one} and ${other}"), "have nginx log a space there"))
        }
    }
}

/// What a variable's value must look like. It need only tell the value from a part of it, or from its neighbours.
fn test_for(name: &str) -> fn(&[u8]) -> bool {
    let is_a_measure = ["_time", "_length", "_port", "_status"].iter().any(|ending| name.ends_with(ending));
    match Field::called(name) {
        _ if name == "time_local" => |text| text.len() == "01/Mar/2026:10:00:00 +0000".len(),
        _ if name == "time_iso8601" => {
            |text| text.len() >= "2026-03-01T10:00:00Z".len() && !matches!(text.len(), 21..24)
        }
        Some(Field::Status) => |text| words::status(text).is_some(),
        Some(Field::Size) => |text| words::size(text).is_some(),
        Some(Field::Method | Field::Host | Field::Cache) => |text| words::word_len(text) == text.len(),
        // With several upstreams it is a list.
        None if is_a_measure => {
            |text| text.iter().all(|byte| matches!(byte, b'0'..=b':' | b','..=b'.' | b' '))
        }
        _ => |_| true,
    }
}

/// Whether the text is these variables, whose values it then puts in `texts`.
fn fit<'a>(
    variables: &[Variable],
    text: &'a [u8],
    texts: &mut [&'a [u8]; FIELDS],
    retries: &mut u32,
) -> bool {
    let Some((Variable { field, fits, closing }, later)) = variables.split_first() else { return false };
    let mut from = 0;
    loop {
        let len = match closing.first().filter(|_| !later.is_empty()) {
            Some(&first) => memchr(first, &text[from..]).map(|at| from + at),
            None => text.len().checked_sub(closing.len()).filter(|&len| len >= from),
        };
        let Some((value, rest)) = len.map(|len| text.split_at(len)) else { return false };
        // Most variables are closed by one byte, which has just been found.
        let is_closed = closing.len() == 1 && !later.is_empty() || rest.starts_with(closing);
        if is_closed
            && !(closing.starts_with(b"\"") && is_escaped(value))
            && fits(value)
            && (later.is_empty() || fit(later, &rest[closing.len()..], texts, retries))
        {
            if let &Some(field) = field {
                texts[field as usize] = value;
            }
            return true;
        }
        if *retries == 0 || rest.is_empty() {
            return false;
        }
        (*retries, from) = (*retries - 1, value.len() + 1);
    }
}

impl Layout for Pattern {
    fn expected(&self) -> String {
        "the fields of the log format".into()
    }

    fn has(&self, field: Field) -> bool {
        self.places.of(field).is_some()
    }

    #[inline(always)]
    fn parse<'a>(&self, text: &'a [u8]) -> Option<Line<'a>> {
        let mut texts = [&[][..]; FIELDS];
        let text = text.strip_prefix(&*self.opening)?;
        fit(&self.variables, text, &mut texts, &mut { MAX_RETRIES })
            .then(|| self.places.whole_line(&texts))?
    }
}
