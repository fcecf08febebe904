//! Whether `3/4/2026` has the day or the month first. Any day above 12 settles it, for all of a trace's files.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use jiff::civil::Date;

use crate::input::Tally;

#[derive(Debug, Default)]
pub(crate) struct DayOrder {
    is_day_first: OnceLock<bool>,
    was_asked: AtomicBool,
    is_guessing: AtomicBool,
}

impl DayOrder {
    /// `None` if it is no date in the settled order, or could be either of two.
    pub(crate) fn date(&self, text: &[u8]) -> Option<Date> {
        let read = |forms: [&str; 2]| forms.iter().find_map(|form| Date::strptime(form, text).ok());
        let (day_first, month_first) = (read(["%d/%m/%Y", "%d-%m-%Y"]), read(["%m/%d/%Y", "%m-%d-%Y"]));
        // A year of two digits could itself come first.
        day_first.or(month_first).filter(|date| date.year() >= 1970)?;
        self.was_asked.store(true, Relaxed);
        if day_first.is_some() != month_first.is_some() {
            self.is_day_first.get_or_init(|| day_first.is_some());
        }
        match self.is_day_first.get() {
            Some(true) => day_first,
            Some(false) => month_first,
            None => month_first.filter(|_| day_first == month_first || self.is_guessing.load(Relaxed)),
        }
    }

    /// Whether there have been such dates, and none has settled it.
    pub(crate) fn is_open(&self) -> bool {
        self.was_asked.load(Relaxed) && self.is_day_first.get().is_none()
    }

    /// A copy that settles nothing for this one.
    pub(crate) fn fork(&self) -> Self {
        let was_asked = self.was_asked.load(Relaxed).into();
        Self { is_day_first: self.is_day_first.clone(), was_asked, is_guessing: false.into() }
    }

    /// Lets `search` read past the dates that are in doubt.
    pub(crate) fn guessing<T>(&self, search: impl FnOnce() -> T) -> T {
        self.is_guessing.store(true, Relaxed);
        let found = search();
        self.is_guessing.store(false, Relaxed);
        found
    }
}

impl Tally for DayOrder {
    fn learned(&self) -> u64 {
        u64::from(self.was_asked.load(Relaxed)) + self.is_day_first.get().map_or(0, |&it| 1 + u64::from(it))
    }
}
