//! The text of errors and notes, which mentions settings without knowing how a front end spells them.

use std::fmt;

pub use super::setting::Setting;

/// A sentence that may mention settings. It displays, and serializes, with each one spelled as a flag of the `ousted`
/// command.
///
/// ```
/// use ousted::{Input, cache::Trace};
///
/// let error = Trace::open(Input::from_bytes("t", "a,b\n1,2\n"), &Default::default()).unwrap_err();
/// assert!(error.cure().spelled(|setting, _| format!("`{}`", setting.name())).contains("`key_column`"));
/// assert!(error.cure().to_string().contains("--key-column"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    parts: Vec<Part>,
    kind: NoteKind,
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Text(String),
    /// With the value to give it, as a user would type it.
    Setting(Setting, Option<String>),
}

/// How much a note matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum NoteKind {
    /// Something was assumed or passed over, and it could change the answer.
    #[default]
    Doubt,
    /// It only says what was done, as asked or as the input plainly said.
    Remark,
}

/// Joins strings, settings and other messages into a [`Message`].
macro_rules! message {
    ($($part:expr),+ $(,)?) => {
        $crate::Message::default()$(.and($part))+
    };
}
pub(crate) use message;

fn as_flag(setting: Setting, value: Option<&str>) -> String {
    let flag = format!("--{}", setting.name().replace('_', "-"));
    value.map_or(flag.clone(), |value| format!("{flag} {}", as_one_word(value)))
}

/// A value can come from the user's file, so it is quoted where a shell would split it or act on it.
#[doc(hidden)]
pub fn as_one_word(value: &str) -> String {
    let is_plain = value.chars().all(|letter| letter.is_alphanumeric() || "_-+=.,:/%".contains(letter));
    if is_plain { value.into() } else { format!("'{}'", value.replace('\'', "'\\''")) }
}

impl Message {
    /// A remark stays one, whatever is joined to it.
    pub(crate) fn and(mut self, more: impl Into<Self>) -> Self {
        let more = more.into();
        self.parts.extend(more.parts);
        Self { kind: self.kind.max(more.kind), ..self }
    }

    #[doc(hidden)]
    pub fn remark(text: impl Into<Self>) -> Self {
        Self { kind: NoteKind::Remark, ..text.into() }
    }

    /// How much it matters, as a note.
    pub fn kind(&self) -> NoteKind {
        self.kind
    }

    #[doc(hidden)]
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The text, with each setting and any value for it as `spell` writes them.
    pub fn spelled(&self, spell: impl Fn(Setting, Option<&str>) -> String) -> String {
        let text = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Setting(setting, value) => spell(*setting, value.as_deref()),
        };
        self.parts.iter().map(text).collect()
    }
}

impl Setting {
    /// The setting, with the value to give it.
    pub(crate) fn to(self, value: impl fmt::Display) -> Message {
        Message { parts: vec![Part::Setting(self, Some(value.to_string()))], kind: NoteKind::Doubt }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(as_flag))
    }
}

impl serde::Serialize for Message {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { parts: vec![Part::Text(text)], kind: NoteKind::Doubt }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self { parts: vec![Part::Setting(setting, None)], kind: NoteKind::Doubt }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_settings_are_respelled() {
        let message = message!("\"--limit\" is a key; give ", Setting::SkipLines.to(2));
        assert_eq!(message.to_string(), "\"--limit\" is a key; give --skip-lines 2");
        let keyword = |it: Setting, value: Option<&str>| format!("{}={}", it.name(), value.unwrap());
        assert_eq!(message.spelled(keyword), "\"--limit\" is a key; give skip_lines=2");
    }
}
