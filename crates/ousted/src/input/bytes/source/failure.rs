//! Why an input could not be read, and the cure.

use std::io;
use std::sync::atomic::Ordering;

use super::Source;
use crate::base::Error;
use crate::host::resources::{MIB, Ulimit};
use crate::input::bytes::codec::Damage;

/// What is advised on top of a window that stops reading before anything is known of the content.
const MEMORY_BESIDE_WINDOW: u64 = 128 * MIB;

impl Source {
    pub(super) fn failure(&self, error: io::Error) -> Error {
        let error = match error.downcast::<Error>() {
            Ok(own) => return own.in_file(&self.name),
            Err(error) => error,
        };
        let damage = error.get_ref().and_then(|it| it.downcast_ref::<Damage>());
        let read = damage.map_or(self.bytes_read.load(Ordering::Relaxed), |it| it.within);
        match self.compression {
            Some(compression) if error.kind() == io::ErrorKind::OutOfMemory => {
                let (name, window) = (compression.name(), self.windows.reserved());
                let cause = format!(
                    "its {name} window takes {} MiB, which is more memory than is left",
                    window / MIB
                );
                let cure = Ulimit::current()
                    .map_or("free some memory".into(), |it| it.cure(window + MEMORY_BESIDE_WINDOW));
                Error::limit(cause, cure).or_else("decompress it first")
            }
            Some(compression)
                if error.raw_os_error().is_none() && error.kind() != io::ErrorKind::Unsupported =>
            {
                let name = compression.name();
                let cause = format!(
                    "the {name} data is cut short or corrupt within its first {read} bytes ({error})"
                );
                let cure = format!(
                    "download or compress it again; or, if it is several files that are not all {name}, \
                     name the files instead of joining them, as in `access.log*`"
                );
                // A file that is only cut short has nothing joined to its end.
                let is_cut_short = error.kind() == io::ErrorKind::UnexpectedEof;
                Error::input(cause, if is_cut_short { "download or compress it again".into() } else { cure })
            }
            _ => Error::io("cannot read it", error, "check the file and the device that holds it"),
        }
        .in_file(&self.name)
    }
}
