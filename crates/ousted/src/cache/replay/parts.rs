//! Recordings of some of a recording's keys.

use xxhash_rust::xxh3::xxh3_64;

use super::recording::Recording;
use crate::base::Result;
use crate::cache::types::{Batch, Extent, Op, ReplayOptions, Requests, Thinning, Warmup, map_columns};
use crate::collections::{Id, IdMap};
use crate::host::store::Store;

/// The parts' stored ids may take one part in this many of the room that is left.
const PARTS_OF_ROOM: u64 = 8;
/// What each group of a sample holds before it spills. Twice this would take a whole huge page.
const HELD_BYTES_OF_GROUP: u64 = 256 << 10;

/// The requests for some keys, with ids of their own.
pub(in crate::cache) struct Part {
    pub(in crate::cache) recording: Recording,
    pub(super) thinning: Thinning,
}

impl Recording {
    /// Deals the keys into `groups` by a hash, and records the first `wanted` of those.
    ///
    /// A part's summary has its own counts of requests and keys, and is otherwise this recording's.
    pub(in crate::cache) fn split(&self, groups: u64, wanted: usize) -> Result<Vec<Part>> {
        let map_memory = self.extent.array(4);
        let budget = (self.room_for(map_memory)? - map_memory) / PARTS_OF_ROOM / wanted as u64;
        let mut parts: Vec<Part> = (0..wanted).map(|_| self.empty_part(budget)).collect();
        // Each key's id in its part, plus 1.
        let mut new_ids = IdMap::<Id>::default();
        new_ids.reserve(self.extent.keys as usize);
        let (mut kept, mut buffers) = (vec![Vec::new(); wanted], Requests::default());
        let group_of =
            |id: Id| ((u128::from(xxh3_64(&id.to_le_bytes())) * u128::from(groups)) >> 64) as usize;
        self.for_each_batch(u64::MAX, |batch| {
            kept.iter_mut().for_each(Vec::clear);
            for (index, &id) in batch.ids.iter().enumerate() {
                if batch.op(index) == Op::FLUSH {
                    kept.iter_mut().for_each(|kept| kept.push(index as u32));
                } else if let Some(kept) = kept.get_mut(group_of(id)) {
                    kept.push(index as u32);
                }
            }
            for (part, kept) in parts.iter_mut().zip(&kept) {
                part.thinning.thin(Batch { next_uses: &[], ..batch }, batch.ids.len(), kept, &mut buffers);
                let keys = &mut part.recording.summary.distinct_keys;
                for (index, id) in buffers.ids.iter_mut().enumerate() {
                    // A flush's key means nothing, and may be another part's.
                    if buffers.ops.get(index) == Some(&Op::FLUSH) {
                        (*id, *keys) = (0, (*keys).max(1));
                        continue;
                    }
                    if new_ids[*id] == 0 {
                        *keys += 1;
                        new_ids[*id] = *keys as Id;
                    }
                    *id = new_ids[*id] - 1;
                }
                buffers.keys = *keys as usize;
                if !kept.is_empty() {
                    let (batch, store) = (buffers.borrowed(), &mut part.recording.store);
                    part.recording.batches.push(map_columns!(column in batch => store.put(column)?));
                }
            }
            Ok(())
        })?;
        for Part { recording, thinning } in &mut parts {
            let (requests, keys) = (thinning.total.kept, recording.summary.distinct_keys);
            recording.summary.requests = requests;
            recording.extent =
                Extent { requests, keys, batches: recording.batches.len() as u64, ..self.extent };
            recording.window.warmup = thinning.after(self.window.warmup).kept;
            recording.options.warmup = Some(Warmup::Requests(recording.window.warmup));
        }
        Ok(parts)
    }

    fn empty_part(&self, budget: u64) -> Part {
        let options = ReplayOptions { on_progress: None, ..self.options.clone() };
        let mut recording = Self::empty(self.summary.clone(), self.extent, &options);
        (recording.summary.distinct_keys, recording.store) = (0, Store::new(budget));
        if self.options.sample.is_some() {
            recording.store = recording.store.spilling_from(HELD_BYTES_OF_GROUP);
        }
        Part { recording, thinning: Thinning::default() }
    }
}
