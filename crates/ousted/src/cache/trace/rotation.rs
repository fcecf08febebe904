//! What goes wrong when the files of a rotated log are joined: the wrong order, or only some compressed.

use crate::cache::model::{Nanos, SECOND, Span};
use crate::error::{Error, Result};
use crate::input::looks_binary;
use crate::message::Message;
use crate::words::counted;

/// How gzip, zstd, xz and bzip2 data start.
const COMPRESSED_STARTS: [&[u8]; 4] = [b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh91AY&SY"];

/// A server logs a request when it ends, perhaps with the time when it began. Few take longer than this.
const MAX_USUAL_LAG: Nanos = 300 * SECOND;

const OLDEST_FIRST: &str = "zcat -f $(ls -tr access.log*)";

/// Refuses text that turns into compressed data, as `cat access.log access.log.2.gz` does.
pub(super) fn refuse_compressed_part(bytes: &[u8]) -> Result<()> {
    let start = COMPRESSED_STARTS.iter().filter_map(|start| memchr::memmem::find(bytes, start)).min();
    match start {
        Some(start) if !looks_binary(&bytes[..start]) => Err(Error::input(
            "compressed data follows plain text",
            format!("unpack the files as you join them, oldest first, as `{OLDEST_FIRST}` does"),
        )),
        _ => Ok(()),
    }
}

/// Counts the records that are so far behind the clock that the files must be out of order.
#[derive(Default)]
pub(super) struct Order {
    latest: Nanos,
    records: u64,
    far_behind: u64,
    longest_lag: Nanos,
}

impl Order {
    #[inline(always)]
    pub(super) fn follow(&mut self, time: Nanos) {
        self.records += 1;
        self.latest = self.latest.max(time);
        let lag = self.latest - time;
        if lag > MAX_USUAL_LAG {
            self.far_behind += 1;
            self.longest_lag = self.longest_lag.max(lag);
        }
    }

    /// A slow download or two is no cause for alarm, so there is no note until 1% of the records are late.
    pub(super) fn note(&self) -> Option<Message> {
        (self.far_behind * 100 > self.records).then(|| {
            let (records, lag) = (counted(self.far_behind, "record"), Span(self.longest_lag));
            format!(
                "the log is out of order, with {records} up to {lag} behind the clock, which stands still for \
                 them: hit ratios may be far off. Join files oldest first, as `{OLDEST_FIRST}` does"
            )
            .into()
        })
    }
}
