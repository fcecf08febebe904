//! Where in its page a record of an address begins, which explanations and levels need.

/// As it rides in the column of details. Only the first of a record's requests has one: the others have 0 pages.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    /// Only its low 43 bits are kept, which is enough for pages of 8 TiB.
    pub(crate) offset: u64,
    /// How many pages the record touches.
    pub(crate) pages: u64,
}

/// Enough for the limit on the pages of one record.
const PAGES_BITS: u32 = 21;

impl Access {
    pub(crate) fn detail(self) -> u64 {
        self.offset << PAGES_BITS | self.pages
    }

    #[inline(always)]
    pub(crate) fn of(detail: u64) -> Self {
        Self { offset: detail >> PAGES_BITS, pages: detail % (1 << PAGES_BITS) }
    }
}
