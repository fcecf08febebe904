//! What a reader of lines keeps from one line to the next, so that forks of it can read later lines meanwhile.

/// A fork is a copy whose counts are 0. If it learns nothing from its lines, it has read them as the original would.
pub(crate) trait Tally {
    /// Every count that reading adds to.
    fn counts(&mut self) -> Vec<&mut u64> {
        Vec::new()
    }

    /// A number that rises with any other change that bears on later lines or on a note.
    fn learned(&self) -> u64 {
        0
    }

    fn zeroed(mut self) -> Self
    where
        Self: Sized,
    {
        self.counts().into_iter().for_each(|count| *count = 0);
        self
    }

    /// Adds the counts of a fork that has learned nothing.
    fn add(&mut self, fork: &mut Self) {
        for (count, more) in self.counts().into_iter().zip(fork.counts()) {
            *count = count.saturating_add(*more);
        }
    }
}
