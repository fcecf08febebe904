//! Output files, which appear whole or not at all.

mod destination;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;
use same_file::Handle;
use tempfile::TempPath;

use crate::failure::{misuse, while_writing};
use destination::{Destination, folder_of};

/// The file being written, under a temporary name. Taking it out of here deletes it.
static UNFINISHED: Mutex<Option<TempPath>> = Mutex::new(None);

fn unfinished() -> MutexGuard<'static, Option<TempPath>> {
    UNFINISHED.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// Returns the lock. While it is held, no file can be started or finished.
fn delete_unfinished() -> MutexGuard<'static, Option<TempPath>> {
    let mut slot = unfinished();
    *slot = None;
    slot
}

/// A command writes at most one. Create it before the slow work, so that a bad path fails at once.
pub struct OutputFile {
    /// As the user gave it.
    path: PathBuf,
    file: File,
    /// The name that `file` takes once it is whole. A stream has none.
    final_path: Option<PathBuf>,
}

impl OutputFile {
    /// `inputs` are what the command reads, where `-` is standard input.
    pub fn create<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        if path == "-" {
            return Err(misuse("this output needs a file of its own", "give a file's name in place of -"));
        }
        if inputs.into_iter().any(|input| is_same_file(input, path)) {
            return Err(misuse(
                format!("{} is the input, and would be overwritten", path.display()),
                "name another file for the output",
            ));
        }
        Self::open(path).map_err(|error| while_writing(path.display(), error.into()))
    }

    fn open(path: &Path) -> io::Result<Self> {
        Ok(match Destination::of(path)? {
            Destination::Stream(file) => Self { path: path.into(), file, final_path: None },
            Destination::File(target) => {
                Self { path: path.into(), file: temporary_beside(&target)?, final_path: Some(target) }
            }
        })
    }

    /// As `create`, and refuses a name that promises another kind of picture.
    pub fn create_svg<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        if path.extension().is_some_and(|ending| {
            ["png", "pdf", "jpg", "jpeg", "eps", "gif"].iter().any(|it| ending.eq_ignore_ascii_case(it))
        }) {
            return Err(misuse(
                format!("{} would hold SVG, whatever its name says", path.display()),
                "give a name that ends in .svg",
            ));
        }
        Self::create(path, inputs)
    }

    pub fn write_text(self, text: &str) -> Result<()> {
        self.write(|out| Ok(out.write_all(text.as_bytes())?))
    }

    /// Writes the contents, and only then gives the file its name.
    pub fn write<T>(self, contents: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let mut out = BufWriter::with_capacity(1 << 16, &self.file);
        let written = contents(&mut out).and_then(|result| {
            out.flush()?;
            self.finish()?;
            Ok(result)
        });
        written.map_err(|error| while_writing(self.path.display(), error))
    }

    fn finish(&self) -> io::Result<()> {
        let Some(final_path) = &self.final_path else { return Ok(()) };
        self.file.sync_all()?;
        // The lock is held while renaming, so that a signal finds the file under one name or the other.
        let mut slot = unfinished();
        if let Some(temporary) = slot.take() {
            temporary.persist(final_path)?;
        }
        Ok(())
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        drop(delete_unfinished());
    }
}

/// Only regular files are compared, since opening a pipe could block, and a device can be both read and written.
fn is_same_file(input: &Path, output: &Path) -> bool {
    let handle_of = |path: &Path| if path.is_file() { Handle::from_path(path).ok() } else { None };
    let input = if input == "-" { Handle::stdin().ok() } else { handle_of(input) };
    input.is_some() && input == handle_of(output)
}

fn temporary_beside(target: &Path) -> io::Result<File> {
    let old_permissions = fs::metadata(target).ok().map(|old| old.permissions());
    if old_permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut slot = unfinished();
    #[cfg(unix)]
    crate::signals::before_ending(delete_unfinished)?;
    // Creating it here gives it the usual permissions, where the crate's own would be private.
    let (file, path) = tempfile::Builder::new()
        .prefix(".ousted-")
        .make_in(folder_of(target), |path| File::create_new(path))?
        .into_parts();
    if let Some(permissions) = old_permissions {
        file.set_permissions(permissions)?;
    }
    *slot = Some(path);
    Ok(file)
}
