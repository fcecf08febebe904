//! Which resident expires next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::ledger::{Ledger, NO_EXPIRY};
use crate::cache::model::Nanos;
use crate::collections::Id;

/// A heap this short is not worth tidying.
const MIN_HEAP_TO_TIDY: usize = 64;

/// An entry for each storing. It goes stale, and stays, when its object leaves or is stored again. Every operation
/// is amortised O(log residents).
#[derive(Default)]
pub(super) struct Expiries(BinaryHeap<Reverse<(Nanos, Id)>>);

#[inline(always)]
fn is_current(ledger: &Ledger, expiry: Nanos, id: Id) -> bool {
    ledger.is_resident(id) && ledger.expiry(id) == expiry
}

impl Expiries {
    /// Makes `pop_due` find a key when the expiry that it has now comes. `residents` is how many there are.
    #[inline(always)]
    pub(super) fn schedule(&mut self, id: Id, ledger: &mut Ledger, residents: usize) {
        if ledger.expiry(id) != NO_EXPIRY {
            self.0.push(Reverse((ledger.expiry(id), id)));
            if self.0.len() > 3 * residents + MIN_HEAP_TO_TIDY {
                self.drop_stale(ledger);
            }
        }
    }

    /// The next resident that has expired by `now`: the earliest, and among equals the lowest id.
    #[inline(always)]
    pub(super) fn pop_due(&mut self, now: Nanos, ledger: &Ledger) -> Option<Id> {
        while let Some(&Reverse((expiry, id))) = self.0.peek().filter(|entry| entry.0.0 <= now) {
            self.0.pop();
            if is_current(ledger, expiry, id) {
                return Some(id);
            }
        }
        None
    }

    #[cold]
    fn drop_stale(&mut self, ledger: &mut Ledger) {
        let mut entries = std::mem::take(&mut self.0).into_vec();
        // A key that is stored twice at one time has two equal entries. Hiding its expiry keeps only the first.
        entries.retain(|&Reverse((expiry, id))| {
            let is_kept = is_current(ledger, expiry, id);
            if is_kept {
                ledger.set_expiry(id, NO_EXPIRY);
            }
            is_kept
        });
        for &Reverse((expiry, id)) in &entries {
            ledger.set_expiry(id, expiry);
        }
        self.0 = entries.into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cache::model::Batch;

    #[test]
    fn stale_and_equal_entries_never_pile_up_and_current_ones_survive() {
        let (mut expiries, mut ledger) = (Expiries::default(), Ledger::default());
        ledger.reserve(&Batch { keys: 3, ..Batch::default() });
        ledger.mark_resident(0);
        ledger.mark_resident(1);
        for round in 0..1000 {
            for (id, time) in [(0, 5000 - round), (1, 7), (2, 9)] {
                ledger.set_expiry(id, time);
                expiries.schedule(id, &mut ledger, 2);
                assert!(expiries.0.len() <= 6 + MIN_HEAP_TO_TIDY);
            }
        }
        let mut due: Vec<Id> = std::iter::from_fn(|| expiries.pop_due(9999, &ledger)).collect();
        due.dedup();
        assert_eq!(due, [1, 0]);
    }
}
