//! Which frame each resident page is in. Policies do not care, so only solving and explaining keep this.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::collections::{Id, IdMap};

/// A page takes the lowest empty frame, which in a full cache is its victim's.
///
/// `Page` is what a frame shows: an id, unless the table's owner has another name for its pages.
#[derive(Default)]
pub(crate) struct FrameTable<Page = Option<Id>> {
    /// The frames that have ever been used.
    pub(crate) pages: Vec<Page>,
    emptied: BinaryHeap<Reverse<u32>>,
    /// The frame that each id was last loaded into.
    frames: IdMap<u32>,
}

impl<Page> FrameTable<Page> {
    pub(crate) fn reserve(&mut self, keys: usize) {
        self.frames.reserve(keys);
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, id: Id) {
        self.frames.prefetch(id);
    }

    /// Loads a page into the frame of a resident victim, or else the lowest empty one, and says which.
    #[inline(always)]
    pub(crate) fn place(&mut self, id: Id, page: Page, victim: Option<Id>) -> usize {
        let frame = match victim {
            Some(victim) => self.frames[victim],
            None => self.emptied.pop().map_or(self.pages.len() as u32, |Reverse(frame)| frame),
        };
        self.frames[id] = frame;
        match self.pages.get_mut(frame as usize) {
            Some(held) => *held = page,
            None => self.pages.push(page),
        }
        frame as usize
    }
}

impl FrameTable {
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
        self.place(id, Some(id), None)
    }

    /// Loads a page into the lowest empty frame from `first` on, which is where its set starts.
    pub(crate) fn load_from(&mut self, first: usize, id: Id) -> usize {
        let frame =
            (first..).find(|&frame| self.pages.get(frame).is_none_or(Option::is_none)).unwrap_or(first);
        self.pages.resize(self.pages.len().max(frame + 1), None);
        self.emptied.clear();
        (self.pages[frame], self.frames[id]) = (Some(id), frame as u32);
        frame
    }
}
