//! Notes and errors in parts, so that the page can name its own fields where the command names flags.

use std::io;

use ousted::{Compression, Error, Message, Part, Setting};
use ousted_render::escape;
use serde::Serialize;
use serde_json::{Value, json};

/// The field that holds the reference string or the files.
const SOURCE: &str = "source";

pub fn in_parts(message: &Message) -> Vec<Value> {
    let part = |part: &Part| match part {
        Part::Text(text) => json!(escape::terminal(text)),
        Part::Setting(setting, value) => json!({"setting": setting.name(), "value": value}),
    };
    message.parts().iter().map(part).collect()
}

fn settings(message: &Message) -> impl Iterator<Item = Setting> {
    message.parts().iter().filter_map(|part| if let Part::Setting(it, _) = part { Some(*it) } else { None })
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    /// The field that it belongs beside, if the error tells.
    field: Option<String>,
    cause: Vec<Value>,
    cure: Vec<Value>,
    /// What the command has and a browser lacks, if that is the trouble.
    lacks: Option<&'static str>,
}

impl Refusal {
    pub fn too_large(cause: String) -> Self {
        Self { field: None, cause: vec![cause.into()], cure: Vec::new(), lacks: Some("memory") }
    }

    /// For a value that its setting cannot take.
    pub fn of(setting: &str, error: &Error) -> Self {
        let cause = error.fault().to_string();
        let cause = cause.strip_prefix(&format!("{setting}: ")).unwrap_or(&cause);
        Self {
            field: Some(setting.into()),
            cause: in_parts(&cause.into()),
            cure: in_parts(error.cure()),
            lacks: None,
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let is_compressed = error.file().and_then(Compression::from_file_name).is_some();
        let lacks = match error.io_kind() {
            Some(io::ErrorKind::Unsupported) if is_compressed => Some("compression"),
            Some(io::ErrorKind::Unsupported) => Some("files"),
            Some(io::ErrorKind::OutOfMemory) => Some("memory"),
            _ => settings(error.cure()).any(|it| it == Setting::MemoryLimit).then_some("memory"),
        };
        // The cure for a bad line is often to skip it, but the fault is in the file.
        let cures = settings(error.cure()).filter(|_| error.line().is_none());
        let setting = settings(error.cause()).chain(cures).next().filter(|_| lacks.is_none());
        let field = setting.map(Setting::name).or(error.file().map(|_| SOURCE.into()));
        let cause = if error.file() == Some("(refs)") { error.cause() } else { &error.fault() };
        Self { field, cause: in_parts(cause), cure: in_parts(error.cure()), lacks }
    }
}
