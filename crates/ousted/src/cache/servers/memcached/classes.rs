//! memcached's size classes: the chunk that an item takes.

use crate::host::resources::MIB;

pub(super) const PAGE: u64 = MIB;
/// What an item takes besides its key and its value.
pub(super) const ITEM_OVERHEAD: u64 = 59;
const LARGEST_CHUNK: u64 = PAGE / 2;
/// The smallest chunk has this besides `min_space`.
const HEADER: u64 = 48;
pub(super) const MAX_CLASSES: usize = 63;

/// The server's `-f`, `-n` and `-I`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sizing {
    pub(super) factor: f64,
    pub(super) min_space: u64,
    pub(super) max_item: u64,
}

impl Default for Sizing {
    fn default() -> Self {
        Self { factor: 1.25, min_space: 48, max_item: MIB }
    }
}

impl Sizing {
    /// Each class's chunk, from the smallest.
    pub(super) fn chunks(self) -> Vec<u64> {
        let (mut chunks, mut size) = (Vec::new(), HEADER + self.min_space);
        while chunks.len() + 1 < MAX_CLASSES && size as f64 * self.factor < LARGEST_CHUNK as f64 {
            size = size.next_multiple_of(8);
            chunks.push(size);
            size = (size as f64 * self.factor) as u64;
        }
        chunks.push(LARGEST_CHUNK);
        chunks
    }
}

/// An item's class, and the bytes that it takes there.
///
/// One that no chunk holds is a chain of the largest chunks and a smaller one. The last class is charged for them all.
#[inline(always)]
pub(super) fn place(chunks: &[u64], item_bytes: u64) -> (usize, u64) {
    let whole = (item_bytes - 1) / LARGEST_CHUNK * LARGEST_CHUNK;
    let class = chunks.partition_point(|&chunk| chunk < item_bytes - whole);
    (if whole == 0 { class } else { chunks.len() - 1 }, whole + chunks[class])
}
