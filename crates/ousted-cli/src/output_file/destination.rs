//! Where an output path leads.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// As in Linux.
const MAX_LINKS: usize = 40;

pub enum Destination {
    /// A device, a pipe or an open descriptor, which can be written to but not replaced.
    Stream(File),
    /// A regular file, which may not exist yet. The path's last part is not a link.
    File(PathBuf),
}

impl Destination {
    /// Follows links one at a time, since the last may dangle, and one on the way may be a descriptor.
    pub fn of(path: &Path) -> io::Result<Self> {
        // The system's own refusals to follow a link, such as another user's in /tmp, must still hold.
        let exists = fs::exists(path)?;
        let mut path = path.to_path_buf();
        for _ in 0..=MAX_LINKS {
            #[cfg(unix)]
            if let Some(stream) = open_descriptor(&path)? {
                return Ok(Self::Stream(stream));
            }
            match fs::read_link(&path) {
                Ok(link) => path = folder_of(&path).join(link),
                // A folder fails here.
                Err(_) if exists && !path.is_file() => {
                    return File::options().write(true).open(path).map(Self::Stream);
                }
                Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
                    return Err(io::ErrorKind::IsADirectory.into());
                }
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("it leads through too many links"))
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref())
}

/// Opens a path such as `/dev/fd/3` or `/proc/self/fd/1`, and gives `None` for any other kind.
#[cfg(unix)]
fn open_descriptor(path: &Path) -> io::Result<Option<File>> {
    let number = path.file_name().and_then(|name| name.to_str()?.parse::<std::os::fd::RawFd>().ok());
    let Some(number) = number else { return Ok(None) };
    let folder = fs::canonicalize(folder_of(path))?;
    let is_in_proc = folder.starts_with("/proc") && folder.ends_with("fd");
    let is_in_own_proc = is_in_proc && folder.starts_with(fs::canonicalize("/proc/self")?);
    if is_in_own_proc || folder == Path::new("/dev/fd") {
        // A duplicate shares the descriptor's position, so what others write before and after is kept.
        let duplicate = filedescriptor::FileDescriptor::dup(&number).and_then(|it| it.as_file());
        duplicate.map(Some).map_err(|_| io::Error::other(format!("descriptor {number} is not open")))
    } else if is_in_proc {
        // Another process's descriptor can only be opened anew.
        File::options().append(true).open(path).map(Some)
    } else {
        Ok(None)
    }
}
