//! Finding each request's next use, for the policies that know the future.

use super::recording::Recording;
use crate::base::{Error, Result, Setting, grouped, message};
use crate::cache::types::NEVER;
use crate::collections::{IdMap, PREFETCH_DISTANCE};

impl Recording {
    /// Fills in every batch's `next_uses`, in one pass from the end.
    pub(in crate::cache) fn look_ahead(&mut self) -> Result<()> {
        if self.has_next_uses {
            return Ok(());
        }
        if self.summary.requests >= NEVER.into() {
            let cause = format!("looking ahead is limited to {} requests", grouped(u64::from(NEVER) - 1));
            let cure = message!("leave out opt, or read less with ", Setting::Limit);
            return Err(Error::limit(cause, cure).in_file(&self.summary.path));
        }
        self.room_for(self.extent.array(4) + self.store.room_left())?;
        // For each key, the earliest step that requests it among those passed so far, or 0 if none does.
        let mut next_steps = IdMap::<u32>::default();
        next_steps.reserve(self.extent.keys as usize);
        let (mut buffer, mut next_uses) = (Vec::new(), Vec::new());
        for batch in self.batches.iter_mut().rev() {
            self.options.check_not_cancelled()?;
            let ids = self.store.get(batch.ids, &mut buffer)?;
            next_uses.resize(ids.len(), 0);
            for (index, (&id, next_use)) in ids.iter().zip(&mut next_uses).enumerate().rev() {
                next_steps.prefetch(ids[index.saturating_sub(PREFETCH_DISTANCE)]);
                let step = batch.start as u32 + index as u32 + 1;
                let next_step = std::mem::replace(&mut next_steps[id], step);
                *next_use = if next_step == 0 { NEVER } else { next_step };
            }
            batch.next_uses = self.store.put(&next_uses)?;
        }
        self.has_next_uses = true;
        Ok(())
    }
}
