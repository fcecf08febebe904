//! Finds the fields of JSON objects, as the columns of a table. A field inside another is called `a.b`.

use std::fmt;
use std::ops::Range;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;
use serde_json::value::RawValue;

use crate::base::{Error, Result};
use crate::input::scan;

/// How deep lists and objects may nest.
const MAX_DEPTH: usize = 64;
/// How many fields are told apart, so that objects whose names are data do not fill memory.
const MAX_FIELDS: usize = 1000;

/// Every field that was seen, and where the last object had those that are wanted.
#[derive(Clone, Default)]
pub(crate) struct JsonFields {
    /// Each column's name.
    pub(crate) names: Vec<String>,
    is_wanted: Vec<bool>,
    /// Whether every field is wanted, as while the columns are being found.
    wants_all: bool,
    top: Vec<Member>,
    /// For each column, its value as JSON. It is empty if the object had none.
    values: Vec<Range<usize>>,
}

/// A name within one object.
#[derive(Clone)]
struct Member {
    name: Vec<u8>,
    column: usize,
    /// Whether it, or a field inside it, is wanted.
    is_needed: bool,
    inside: Vec<Member>,
}

impl JsonFields {
    pub(crate) fn wanting_all() -> Self {
        Self { wants_all: true, ..Self::default() }
    }

    /// Starts afresh with these columns. Other fields get the columns after them as they turn up.
    pub(crate) fn wanting(names: Vec<String>, is_wanted: impl Fn(usize) -> bool) -> Self {
        let is_wanted = (0..names.len()).map(is_wanted).collect();
        Self { values: vec![0..0; names.len()], names, is_wanted, ..Self::default() }
    }

    /// Reads the object at the start of `text`, and says where it ends.
    pub(crate) fn read(&mut self, text: &[u8]) -> Result<usize> {
        check_depth(text)?;
        self.values.fill(0..0);
        let mut top = std::mem::take(&mut self.top);
        let mut json = serde_json::Deserializer::from_slice(text);
        let read = json.deserialize_map(Object { fields: self, members: &mut top, parent: None, text });
        self.top = top;
        read.map_err(|error| match error.classify() {
            Category::Eof => cut_short(),
            Category::Syntax if !text.ends_with(b"}") && text.starts_with(b"{") => cut_short(),
            _ => malformed(&error),
        })?;
        Ok(json.into_iter::<IgnoredAny>().byte_offset())
    }

    /// As `read`, where nothing but another object may follow.
    #[inline(always)]
    pub(crate) fn read_first_of(&mut self, text: &[u8]) -> Result<usize> {
        let len = self.read(text)?;
        if len < text.len() && !scan::trim(&text[len..]).starts_with(b"{") {
            return Err(Error::input("found text after the JSON object", "put one object on each line"));
        }
        Ok(len)
    }

    /// Where the last object's text has a column's value.
    #[inline(always)]
    pub(crate) fn value(&self, column: usize) -> Range<usize> {
        self.values[column].clone()
    }

    /// Whether an object so far had this column, at the top or inside a field that is looked into.
    pub(crate) fn has_seen(&self, column: usize) -> bool {
        any_member(&self.top, &|member| member.column == column)
    }

    /// How many names have been seen, at any depth.
    pub(crate) fn member_count(&self) -> u64 {
        fn count(members: &[Member]) -> u64 {
            members.iter().map(|member| 1 + count(&member.inside)).sum()
        }
        count(&self.top)
    }

    /// Whether this column was seen to be an object with fields of its own.
    pub(crate) fn holds_others(&self, column: usize) -> bool {
        any_member(&self.top, &|member| member.column == column && !member.inside.is_empty())
    }

    /// `None` if there is no room for another field.
    #[cold]
    fn new_member(&mut self, parent: Option<usize>, name: &[u8]) -> Option<Member> {
        let own_name = String::from_utf8_lossy(name);
        let path = parent.map_or(own_name.to_string(), |parent| format!("{}.{own_name}", self.names[parent]));
        let column = self.names.iter().position(|name| *name == path).unwrap_or(self.names.len());
        let holds_wanted =
            self.names.iter().zip(&self.is_wanted).any(|(name, &it)| it && is_inside(name, &path));
        if column == self.names.len() {
            if column >= MAX_FIELDS && !holds_wanted {
                return None;
            }
            self.names.push(path);
            self.is_wanted.push(self.wants_all);
            self.values.push(0..0);
        }
        Some(Member {
            name: name.into(),
            column,
            is_needed: self.is_wanted[column] || holds_wanted,
            inside: Vec::new(),
        })
    }
}

fn any_member(members: &[Member], test: &impl Fn(&Member) -> bool) -> bool {
    members.iter().any(|member| test(member) || any_member(&member.inside, test))
}

/// Whether a field's name puts it inside another, as `a.b` is inside `a`.
pub(crate) fn is_inside(name: &str, outer: &str) -> bool {
    name.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'))
}

/// Where `part` is within `whole`, from which it was borrowed.
#[inline(always)]
pub(crate) fn place_of(part: &[u8], whole: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

struct Object<'a> {
    fields: &'a mut JsonFields,
    members: &'a mut Vec<Member>,
    /// The column of the field that holds this object.
    parent: Option<usize>,
    /// The text of the outermost object.
    text: &'a [u8],
}

impl<'de> Visitor<'de> for Object<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    #[inline(always)]
    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<(), M::Error> {
        let mut likely = 0;
        while let Some(index) = map.next_key_seed(Name { object: &mut self, likely })? {
            likely = index + 1;
            let Some(member) = self.members.get_mut(index).filter(|member| member.is_needed) else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            let value = map.next_value::<&RawValue>()?.get();
            self.fields.values[member.column] = place_of(value.as_bytes(), self.text);
            if value.starts_with('{') {
                let (members, parent) = (&mut member.inside, Some(member.column));
                let inner = Object { fields: self.fields, members, parent, text: self.text };
                let read = serde_json::Deserializer::from_str(value).deserialize_map(inner);
                read.map_err(serde::de::Error::custom)?;
            }
        }
        Ok(())
    }
}

/// Reads a field's name as its index among the object's members, or an index past them.
struct Name<'a, 'b> {
    object: &'a mut Object<'b>,
    /// Most logs write their fields in one order.
    likely: usize,
}

impl<'de> DeserializeSeed<'de> for Name<'_, '_> {
    type Value = usize;

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<usize, D::Error> {
        json.deserialize_bytes(self)
    }
}

impl Visitor<'_> for Name<'_, '_> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    #[inline(always)]
    fn visit_bytes<E>(self, name: &[u8]) -> Result<usize, E> {
        let Object { fields, members, parent, .. } = self.object;
        if members.get(self.likely).is_some_and(|member| member.name == name) {
            return Ok(self.likely);
        }
        let index = members.iter().position(|member| member.name == name).unwrap_or(members.len());
        if index == members.len() {
            members.extend(fields.new_member(*parent, name));
        }
        Ok(index)
    }
}

/// Finds the elements of the list at `text[list]`.
pub(crate) fn find_elements(text: &[u8], list: Range<usize>, elements: &mut Vec<Range<usize>>) -> Result<()> {
    let inside = list.start + 1..list.end - 1;
    // The list is sound, so if it holds only whole numbers, they are its runs of digits.
    if text[inside.clone()].iter().fold(true, |all, byte| all & matches!(byte, b'0'..=b'9' | b',' | b' ')) {
        let numbers = text[inside].split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
        elements.extend(numbers.map(|digits| place_of(digits, text)));
        return Ok(());
    }
    let mut json = serde_json::Deserializer::from_slice(&text[list]);
    json.deserialize_seq(List { text, elements }).map_err(|error| malformed(&error))
}

struct List<'a> {
    text: &'a [u8],
    elements: &'a mut Vec<Range<usize>>,
}

impl<'de> Visitor<'de> for List<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut list: S) -> Result<(), S::Error> {
        while let Some(element) = list.next_element::<&RawValue>()? {
            self.elements.push(place_of(element.get().as_bytes(), self.text));
        }
        Ok(())
    }
}

/// A value as a table's cell: a string loses its quotes and escapes, and `null` is empty.
#[inline(always)]
pub(crate) fn write_cell(value: &[u8], cell: &mut Vec<u8>) -> Result<()> {
    cell.clear();
    match value {
        b"null" => {}
        [b'"', inside @ .., b'"'] if !inside.contains(&b'\\') => cell.extend_from_slice(inside),
        [b'"', ..] => {
            *cell = serde_json::from_slice::<String>(value).map_err(|error| malformed(&error))?.into()
        }
        _ => cell.extend_from_slice(value),
    }
    Ok(())
}

fn cut_short() -> Error {
    Error::input("the line is cut short inside a JSON object", "mend the line, or copy the file again")
}

#[cold]
fn malformed(error: &serde_json::Error) -> Error {
    if error.is_data() {
        return Error::input("expected a JSON object", "put one object on each line");
    }
    // The parser sees one line, or one value, so its place would mislead.
    let text = error.to_string();
    let cause = text.split(" at line ").next().unwrap_or_default();
    Error::input(format!("the JSON is malformed ({cause})"), "mend the line")
}

#[inline(always)]
fn check_depth(text: &[u8]) -> Result<()> {
    let may_be_too_deep =
        text.len() > MAX_DEPTH && memchr::memchr2_iter(b'{', b'[', text).nth(MAX_DEPTH).is_some();
    if may_be_too_deep && depth(text) > MAX_DEPTH {
        let cause = format!("the JSON nests deeper than the limit of {MAX_DEPTH} levels");
        return Err(Error::limit(cause, "keep only the fields of the request"));
    }
    Ok(())
}

/// How deep the first value nests. serde_json sets no limit on what it is told to ignore.
fn depth(text: &[u8]) -> usize {
    let (mut depth, mut deepest, mut is_in_string) = (0, 0, false);
    let mut bytes = text.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth <= 1 => break,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
