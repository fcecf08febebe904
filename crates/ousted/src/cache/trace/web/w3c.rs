//! The W3C layout of CloudFront and IIS, in which a `#Fields:` line names the columns of the rows below it.

use memchr::{memchr, memchr_iter};

use super::names::{FIELDS, Field, Places};
use super::reader::Line;
use super::text::Layout;
use super::words::Words;
use crate::cache::trace::prelude::*;
use crate::input::Columns;

#[derive(Clone, Default)]
pub(super) struct W3c {
    places: Places,
    /// What each column has, if it is read.
    fields: Vec<Option<Field>>,
}

impl W3c {
    /// `None` unless the line names columns.
    pub(super) fn declared_by(line: &[u8]) -> Option<Result<Self>> {
        let names = String::from_utf8_lossy(scan::trim(line).strip_prefix(b"#Fields:")?);
        let columns = Columns::called(&Vec::from_iter(names.split_whitespace()));
        let places = Places::find(&columns, |_, _| true);
        if places.url().is_none() || places.of(Field::Status).is_none() {
            let cause = format!("a W3C log needs cs-uri-stem and sc-status, but {}", columns.seen());
            // This is no bad line: skipping it would misread every row below it.
            return Some(Err(Error::usage(cause, "have the server log them")));
        }
        Some(Ok(Self { places, fields: (0..columns.count).map(|column| places.field_in(column)).collect() }))
    }

    #[inline(always)]
    fn line<'a>(&self, mut cells: impl Iterator<Item = &'a [u8]>) -> Option<Line<'a>> {
        let mut texts = [&[][..]; FIELDS];
        for field in &self.fields {
            let cell = cells.next()?;
            if let &Some(field) = field {
                texts[field as usize] = cell.trim_ascii();
            }
        }
        self.places.whole_line(&texts).filter(|_| cells.next().is_none())
    }
}

impl Layout for W3c {
    fn expected(&self) -> String {
        format!("the {} fields that #Fields names, with a status", self.fields.len())
    }

    fn has(&self, field: Field) -> bool {
        self.places.of(field).is_some()
    }

    #[inline(always)]
    fn parse<'a>(&self, text: &'a [u8]) -> Option<Line<'a>> {
        if memchr(b'\t', text).is_none() {
            let mut words = Words(text);
            return self.line(std::iter::from_fn(|| words.field()));
        }
        let mut start = 0;
        let ends = memchr_iter(b'\t', text).chain([text.len()]);
        self.line(ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end]))
    }

    fn follow(&mut self, comment: &[u8]) -> Result<bool> {
        if let Some(layout) = Self::declared_by(comment) {
            *self = layout?;
        }
        Ok(Words(comment).next().is_some_and(|directive| directive.ends_with(b":")))
    }
}
