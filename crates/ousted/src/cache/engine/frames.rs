//! Which frame each resident page is in. Policies do not care, so only solving and explaining keep this.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::collections::{Id, IdMap};

/// A page takes the lowest empty frame, which in a full cache is its victim's.
#[derive(Default)]
pub(crate) struct FrameTable {
    /// The frames that have ever been used.
    pub(crate) pages: Vec<Option<Id>>,
    emptied: BinaryHeap<Reverse<u32>>,
    frames: IdMap<u32>,
}

impl FrameTable {
    pub(crate) fn reserve(&mut self, keys: usize) {
        self.frames.reserve(keys);
    }

    #[inline]
    pub(crate) fn frame_of(&self, id: Id) -> Option<usize> {
        let frame = self.frames[id] as usize;
        (self.pages.get(frame) == Some(&Some(id))).then_some(frame)
    }

    #[inline]
    pub(crate) fn evict(&mut self, id: Id) {
        if let Some(frame) = self.frame_of(id) {
            self.pages[frame] = None;
            self.emptied.push(Reverse(frame as u32));
        }
    }

    #[inline]
    pub(crate) fn load(&mut self, id: Id) -> usize {
        let frame = self.emptied.pop().map_or(self.pages.len(), |Reverse(frame)| frame as usize);
        self.pages.resize(self.pages.len().max(frame + 1), None);
        (self.pages[frame], self.frames[id]) = (Some(id), frame as u32);
        frame
    }
}
