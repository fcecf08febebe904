//! Output files, which appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;
use same_file::Handle;
use tempfile::TempPath;

use crate::failure::{misuse, while_writing};

/// The file being written, under a temporary name. Taking it out of here deletes it.
static UNFINISHED: Mutex<Option<TempPath>> = Mutex::new(None);

fn unfinished() -> MutexGuard<'static, Option<TempPath>> {
    UNFINISHED.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// A command writes at most one. Create it before the slow work, so that a bad path fails at once.
pub struct OutputFile {
    /// As the user gave it, and with links followed.
    path: PathBuf,
    target: PathBuf,
    file: File,
}

impl OutputFile {
    /// `input` is what the command reads, where `-` is standard input.
    pub fn create(path: &Path, input: Option<&Path>) -> Result<Self> {
        if path == "-" {
            return Err(misuse("this output needs a file of its own", "give a file's name in place of -"));
        }
        let existing = fs::metadata(path).ok();
        let is_regular = existing.as_ref().is_some_and(fs::Metadata::is_file);
        let input = input.filter(|_| is_regular).and_then(|input| match input == "-" {
            true => Handle::stdin().ok(),
            false => input.is_file().then(|| Handle::from_path(input).ok())?,
        });
        if input.is_some_and(|input| Handle::from_path(path).is_ok_and(|output| output == input)) {
            return Err(misuse(
                format!("{} is the input, and would be overwritten", path.display()),
                "name another file for the output",
            ));
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let opened = match existing {
            // A device or a pipe cannot be replaced, only written to. A folder fails here.
            Some(_) if !is_regular => File::options().write(true).open(path),
            Some(old) if old.permissions().readonly() => {
                Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
            }
            _ if path.to_string_lossy().ends_with(std::path::is_separator) => {
                Err(io::ErrorKind::IsADirectory.into())
            }
            _ => temporary_beside(&target, existing),
        };
        Ok(Self {
            file: opened.map_err(|error| while_writing(path.display(), error.into()))?,
            path: path.into(),
            target,
        })
    }

    /// As `create`, and refuses a name that promises another kind of picture.
    pub fn create_svg(path: &Path, input: Option<&Path>) -> Result<Self> {
        if path.extension().is_some_and(|ending| {
            ["png", "pdf", "jpg", "jpeg", "eps", "gif"].iter().any(|it| ending.eq_ignore_ascii_case(it))
        }) {
            return Err(misuse(
                format!("{} would hold SVG, whatever its name says", path.display()),
                "give a name that ends in .svg",
            ));
        }
        Self::create(path, input)
    }

    pub fn write_text(self, text: &str) -> Result<()> {
        self.write(|out| Ok(out.write_all(text.as_bytes())?))
    }

    /// Writes the contents, and only then gives the file its name.
    pub fn write<T>(self, contents: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let mut out = BufWriter::with_capacity(1 << 16, &self.file);
        let written = contents(&mut out).and_then(|result| {
            out.flush()?;
            if unfinished().is_some() {
                self.file.sync_all()?;
                unfinished()
                    .take()
                    .map(|temporary| temporary.persist(&self.target))
                    .transpose()
                    .map_err(|it| it.error)?;
            }
            Ok(result)
        });
        written.map_err(|error| while_writing(self.path.display(), error))
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        unfinished().take();
    }
}

fn temporary_beside(target: &Path, replaced: Option<fs::Metadata>) -> io::Result<File> {
    let mut slot = unfinished();
    #[cfg(unix)]
    delete_on_signals()?;
    let folder = target.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref());
    // Creating it here gives it the usual permissions, where the crate's own would be private.
    let (file, path) = tempfile::Builder::new()
        .prefix(".ousted-")
        .make_in(folder, |path| File::create_new(path))?
        .into_parts();
    replaced.map(|old| file.set_permissions(old.permissions())).transpose()?;
    *slot = Some(path);
    Ok(file)
}

#[cfg(unix)]
fn delete_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // Under `nohup` a hang-up is ignored, and must stay so. Standard error is then never a terminal.
    let hang_up = crate::console::wants_progress().then_some(SIGHUP);
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ].into_iter().chain(hang_up))?;
    let watch = move || {
        // Once the signal for a file-size limit is caught, the write fails like one to a full disk.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let mut slot = unfinished();
            slot.take();
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}
