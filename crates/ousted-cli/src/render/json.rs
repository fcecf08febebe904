//! JSON that streams: a list of any length is written an item at a time, one on a line.

use std::io::{self, Write};

use serde_json::Value;

use super::escape;

/// The top-level object.
pub struct Json<'a> {
    out: &'a mut dyn Write,
    is_empty: bool,
}

impl<'a> Json<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, is_empty: true }
    }

    fn name(&mut self, name: &str) -> io::Result<()> {
        write!(self.out, "{}\n  \"{name}\": ", if std::mem::take(&mut self.is_empty) { '{' } else { ',' })
    }

    /// JSON itself lets through some characters that a terminal would act on.
    fn value(&mut self, value: Value) -> io::Result<()> {
        let text = value.to_string();
        let mut written = 0;
        for (at, letter) in text.char_indices().filter(|&(_, letter)| escape::is_unsafe(letter)) {
            write!(self.out, "{}\\u{:04x}", &text[written..at], u32::from(letter))?;
            written = at + letter.len_utf8();
        }
        self.out.write_all(&text.as_bytes()[written..])
    }

    pub fn field(mut self, name: &str, value: impl Into<Value>) -> io::Result<Self> {
        self.name(name)?;
        self.value(value.into())?;
        Ok(self)
    }

    /// Adds each field of an object.
    pub fn fields(self, object: &Value) -> io::Result<Self> {
        object
            .as_object()
            .into_iter()
            .flatten()
            .try_fold(self, |json, (name, value)| json.field(name, value.clone()))
    }

    pub fn list(mut self, name: &str, items: impl IntoIterator<Item: Into<Value>>) -> io::Result<Self> {
        self.name(name)?;
        let mut before = "[";
        for item in items {
            write!(self.out, "{}\n    ", std::mem::replace(&mut before, ","))?;
            self.value(item.into())?;
        }
        write!(self.out, "{}]", if before == "[" { before } else { "\n  " })?;
        Ok(self)
    }

    pub fn end(self) -> io::Result<()> {
        writeln!(self.out, "\n}}")
    }
}
