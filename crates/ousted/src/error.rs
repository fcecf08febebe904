//! The library's one error type.

use std::fmt::{self, Display};
use std::io;

/// The result of anything that reads input or checks a request.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed, ambiguous or incomplete.
    Input,
    /// Reading or writing failed.
    Io,
    /// What was asked for makes no sense, whatever the input holds.
    Usage,
    /// The work would pass a documented limit or the memory limit.
    Limit,
}

/// A refusal that names the file, the place, the cause and the cure.
///
/// Its text can quote the input, so escape it as you would the input itself.
///
/// ```
/// use ousted::{ErrorKind, Input, Strictness, race::Overtakes};
///
/// let input = Input::from_bytes("race.txt", "4 1\n9\n");
/// let error = Overtakes::read(input, Strictness::Lenient).unwrap_err();
/// assert_eq!((error.kind(), error.file(), error.line()), (ErrorKind::Input, Some("race.txt"), Some(2)));
/// ```
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    file: Option<String>,
    line: Option<u64>,
    cause: String,
    cure: String,
    io_kind: Option<io::ErrorKind>,
}

impl Error {
    #[cold]
    fn new(kind: ErrorKind, cause: String, cure: String) -> Self {
        Self(Box::new(Details { kind, file: None, line: None, cause, cure, io_kind: None }))
    }

    pub(crate) fn input(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, cause.into(), cure.into())
    }

    pub(crate) fn usage(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, cause.into(), cure.into())
    }

    pub(crate) fn limit(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, cause.into(), cure.into())
    }

    pub(crate) fn io(action: &str, error: io::Error, cure: &str) -> Self {
        let mut this = Self::new(ErrorKind::Io, format!("{action}: {error}"), cure.into());
        this.0.io_kind = Some(error.kind());
        this
    }

    /// Names the file, unless a step nearer the fault already has.
    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.0.file.get_or_insert_with(|| file.into());
        self
    }

    pub(crate) fn at(mut self, file: &str, line: u64) -> Self {
        self.0.line.get_or_insert(line);
        self.in_file(file)
    }

    pub(crate) fn in_record(mut self, number: u64, first_byte: u64) -> Self {
        self.0.cause += &format!(", in record {number}, at byte {first_byte}");
        self
    }

    /// Adds the offending line's text to the cause.
    pub(crate) fn quoting(mut self, line: &[u8]) -> Self {
        self.0.cause += &format!(", in {}", quote(line));
        self
    }

    pub(crate) fn or_else(mut self, other_cure: &str) -> Self {
        self.0.cure += &format!(", or {other_cure}");
        self
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The name of the input at fault, if one is.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1, if one is.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The file, the place and the cause, without the cure.
    pub fn problem(&self) -> String {
        match (self.file(), self.line()) {
            (Some(file), Some(line)) => format!("{file}, line {line}: {}", self.0.cause),
            (Some(file), None) => format!("{file}: {}", self.0.cause),
            (None, _) => self.0.cause.clone(),
        }
    }

    /// What to do about it. Where it names a flag of the `ousted` command, the option has the same name here.
    pub fn help(&self) -> &str {
        &self.0.cure
    }

    /// How reading or writing failed, if that is the cause.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (help: {})", self.problem(), self.help())
    }
}

impl std::error::Error for Error {}

/// The user's text in quotes, on one line, and cut short if it is long.
pub(crate) fn quote(text: impl AsRef<[u8]>) -> String {
    const MAX_LEN: usize = 100;
    let text = text.as_ref();
    let shown = String::from_utf8_lossy(&text[..text.len().min(MAX_LEN)]).replace('\n', "\\n");
    format!("\"{shown}{}\"", if text.len() > MAX_LEN { "…" } else { "" })
}
