//! A trace stored with its keys, to be written out again.
//!
//! Copying needs no key to keep its id. So the trace is cut into stretches, each numbered afresh, and only one
//! stretch's keys are in memory at a time.

use super::recording::Recording;
use crate::base::Result;
use crate::cache::trace::{Demand, Forgetting, Trace};
use crate::cache::types::{Batch, ReplayOptions};
use crate::collections::{KeyNames, Names};
use crate::host::resources::MIB;
use crate::host::store::{Store, Stored};

/// What one stretch's keys, and what the stored trace, may take when the limit is no concern.
const MAX_STRETCH_MEMORY: u64 = 32 * MIB;
const MAX_HELD_BYTES: u64 = 32 * MIB;

/// What the copy depends on, beside each request's own key and columns.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::cache) enum Depends {
    Nothing,
    /// On a key's last size, should a request have none. Keys are held for as long as they fit.
    LastSizes,
    EveryKey,
}

/// The keys of the requests before `end`, since the stretch before.
pub(super) struct NamedStretch {
    end: u64,
    words: Stored<u64>,
    is_text: Stored<u8>,
    texts: Stored<u32>,
}

impl NamedStretch {
    pub(super) fn put(store: &mut Store, names: &KeyNames, end: u64) -> Result<Self> {
        let Names { words, is_text, texts } = names.borrowed();
        Ok(Self { end, words: store.put(words)?, is_text: store.put(is_text)?, texts: store.put(texts)? })
    }
}

impl Recording {
    /// Stores the keys too. Unless it depends on every key, such a recording can be copied but not replayed.
    pub(in crate::cache) fn to_copy(trace: Trace, options: &ReplayOptions, depends: Depends) -> Result<Self> {
        let forgetting = match depends {
            Depends::Nothing => Forgetting::All { max_memory: MAX_STRETCH_MEMORY },
            Depends::LastSizes => Forgetting::All { max_memory: u64::MAX },
            Depends::EveryKey => Forgetting::None,
        };
        let demand = Demand {
            memory_for: &|reading, extent| reading + KeyNames::memory_for(extent.keys),
            forgetting,
            needs_exact_sizes: depends != Depends::Nothing,
            needs_names: true,
        };
        let (mut recording, table, _) = Self::read(trace, options, demand, MAX_HELD_BYTES)?;
        let last = NamedStretch::put(&mut recording.store, &table.into_names(), recording.summary.requests)?;
        recording.stretches.push(last);
        Ok(recording)
    }

    /// Gives `visit` the keys of each stretch, with where the stretch ends.
    pub(in crate::cache) fn for_each_stretch(
        &self,
        mut visit: impl FnMut(Names<'_>, u64) -> Result<()>,
    ) -> Result<()> {
        for stretch in &self.stretches {
            let (mut words, mut is_text, mut texts) = (Vec::new(), Vec::new(), Vec::new());
            let names = Names {
                words: self.store.get(stretch.words, &mut words)?,
                is_text: self.store.get(stretch.is_text, &mut is_text)?,
                texts: self.store.get(stretch.texts, &mut texts)?,
            };
            visit(names, stretch.end)?;
        }
        Ok(())
    }

    /// Gives `visit` every batch, with the keys of its ids.
    pub(in crate::cache) fn for_each_named_batch(
        &self,
        mut visit: impl FnMut(Batch<'_>, Names<'_>) -> Result<()>,
    ) -> Result<()> {
        let (mut batches, mut buffers) = (self.batches.iter().peekable(), Default::default());
        self.for_each_stretch(|names, end| {
            while let Some(stored) = batches.next_if(|stored| stored.start < end) {
                visit(self.load(stored, &mut buffers)?, names)?;
            }
            Ok(())
        })
    }
}
