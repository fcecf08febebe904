//! Counts the distinct keys of a trace that does not fit in memory, so that the refusal can say what would.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use super::sink::Records;
use crate::collections::{Key, KeyTable};
use crate::error::{Error, Result};

/// Keeps only the smallest hashes: the more keys, the smaller those are.
#[derive(Default)]
pub(super) struct Census {
    smallest: BTreeSet<u64>,
    requests: usize,
}

impl Census {
    const KEPT: usize = 4096;
    /// A refusal must be quick, even of an endless trace.
    const MAX_REQUESTS: usize = 50_000_000;

    pub(super) fn of(table: &KeyTable) -> Self {
        let mut census = Self::default();
        table.entries().for_each(|(key, _)| census.count(key));
        census
    }

    fn count(&mut self, key: Key<'_>) {
        let hash = foldhash::quality::FixedState::default().hash_one(key);
        let is_small =
            self.smallest.len() < Self::KEPT || self.smallest.last().is_some_and(|&largest| hash < largest);
        if is_small && self.smallest.insert(hash) && self.smallest.len() > Self::KEPT {
            self.smallest.pop_last();
        }
    }

    pub(super) fn add(&mut self, records: &Records) -> Result<()> {
        (0..records.keys.len()).for_each(|index| self.count(records.keys.get(index)));
        self.requests += records.keys.len();
        if self.requests < Self::MAX_REQUESTS {
            Ok(())
        } else {
            Err(Error::limit("the census is long enough", "stop"))
        }
    }

    /// An estimate, raised by four times its standard error.
    pub(super) fn keys(&self) -> usize {
        match self.smallest.last() {
            Some(&largest) if self.smallest.len() == Self::KEPT => {
                (1.0625 * Self::KEPT as f64 * (u64::MAX as f64 / largest as f64)) as usize
            }
            _ => self.smallest.len(),
        }
    }
}
