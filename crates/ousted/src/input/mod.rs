//! Reading files as they were saved: compressed or not, in any common encoding, with any line ends.

// A field's comment is also its flag's help, where a default stands in brackets.
#![allow(rustdoc::broken_intra_doc_links)]

pub(crate) mod bytes;
mod contest;
pub(crate) mod table;
mod tally;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

pub use bytes::codec::Compression;
pub(crate) use bytes::lines::Lines;
pub(crate) use bytes::text::{Names, looks_binary};
pub(crate) use bytes::window::{Reservation, WindowMemory};
pub(crate) use bytes::{scan, source::Source};
pub(crate) use contest::{ContestReader, MAX_COUNT, Problem, check_count};
pub use contest::{Solve, Strictness};
pub(crate) use table::columns::{Columns, simplified};
pub use table::fields::Delimiter;
pub use table::filter::Filter;
pub(crate) use table::filter::RowFilter;
pub(crate) use table::heading::{Heading, Hints, LineRules};
pub(crate) use table::layout::Layout;
pub(crate) use table::reader::{Row, Table};
pub(crate) use table::short_row::ShortRow;
pub(crate) use tally::Tally;

use crate::base::settings::{parsed_settings, read_with};
use crate::base::{Error, Result};

/// A named stream of bytes. Compression and text encoding are recognised from its content.
///
/// The name appears in errors, and its ending helps to tell a trace's format.
pub struct Input {
    name: String,
    reader: Box<dyn Read + Send>,
    /// In bytes, where it is known in advance.
    length: Option<u64>,
    /// `None` if it can be read only once.
    pub(crate) origin: Option<Origin>,
}

/// Opens an input again, from its start.
pub(crate) type Origin = Arc<dyn Fn() -> Result<Input> + Send + Sync>;

impl Input {
    /// Opens a file, or a named pipe.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_in("".as_ref(), path.as_ref())
    }

    /// Looks for a relative path in `folder`, and names the input by the path alone. It is not a public API.
    fn open_in(folder: &Path, path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let (own_folder, own_path) = (folder.to_owned(), path.to_owned());
        let origin: Origin = Arc::new(move || Self::open_in(&own_folder, &own_path));
        let path = &folder.join(path);
        let failed =
            |error| Error::io("cannot open it", error, "check the path and its permissions").in_file(&name);
        let file = File::open(path).map_err(failed)?;
        let metadata = file.metadata().map_err(failed)?;
        if metadata.is_dir() {
            return Err(Error::input("it is a folder", "name a file inside it").in_file(&name));
        }
        let (length, origin) = metadata.is_file().then_some((metadata.len(), origin)).unzip();
        Ok(Self { length, origin, ..Self::from_reader(name, file) })
    }

    /// As [`open`](Self::open), where `-` is standard input.
    pub fn named(path: &Path) -> Result<Self> {
        Self::named_in(Path::new(""), path)
    }

    pub(crate) fn named_in(folder: &Path, path: &Path) -> Result<Self> {
        if path == "-" { Ok(Self::from_reader("-", io::stdin())) } else { Self::open_in(folder, path) }
    }

    /// Reads from any reader. There is no need to buffer it.
    pub fn from_reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), reader: Box::new(reader), length: None, origin: None }
    }

    /// Reads from memory.
    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::from_shared(name.into(), bytes.into().into())
    }

    /// Reads a file that is not in the file system, such as one dropped on a web page. Each reader that `open` makes
    /// gives all `length` bytes.
    #[doc(hidden)]
    pub fn from_opener<R: Read + Send + 'static>(
        name: String,
        length: u64,
        open: impl Fn() -> R + Clone + Send + Sync + 'static,
    ) -> Self {
        let input = Self::from_reader(&name, open());
        let origin: Origin = Arc::new(move || Ok(Self::from_opener(name.clone(), length, open.clone())));
        Self { length: Some(length), origin: Some(origin), ..input }
    }

    fn from_shared(name: String, bytes: Arc<[u8]>) -> Self {
        let input = Self::from_reader(&name, io::Cursor::new(Arc::clone(&bytes)));
        Self {
            origin: Some(Arc::new(move || Ok(Self::from_shared(name.clone(), Arc::clone(&bytes))))),
            ..input
        }
    }
}

impl std::fmt::Debug for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Where the data of a text file starts, and how to split it. What is `None` is detected.
#[derive(Clone, Copy, Debug, Default, serde::Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[non_exhaustive]
pub struct TableOptions {
    /// What separates the columns: a character, or the word tab or space [default: detected]
    #[cfg_attr(feature = "clap", arg(long, value_name = "CHAR"))]
    pub delimiter: Option<Delimiter>,
    /// Whether the first row names the columns [default: detected]
    #[serde(deserialize_with = "header")]
    #[cfg_attr(feature = "clap", arg(long, value_name = "yes|no", value_parser = parse_header))]
    pub header: Option<bool>,
    /// Skip the first N lines of the file
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t, hide_default_value = true))]
    pub skip_lines: u64,
}

fn parse_header(text: &str) -> Result<bool> {
    match &*text.to_ascii_lowercase() {
        "yes" | "true" => Ok(true),
        "no" | "false" => Ok(false),
        _ => Err(crate::base::unknown("answer", text, ["yes", "no"])),
    }
}

read_with!(header = parse_header -> Option<bool>);

parsed_settings!(Delimiter, Filter);
