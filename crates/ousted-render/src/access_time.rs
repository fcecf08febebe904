//! The effective access time, with its working.

use std::io::{self, Write};

use ousted::cache::{AccessTimes, Outcome, Simulation};

use super::numbers::count;
use super::table::Table;

/// `(8 × 200 ns + 12 × 8 ms) / 20 = 4.80008 ms`, if the times were given.
pub fn working(outcome: &Outcome) -> Option<String> {
    let (AccessTimes { hit, miss, .. }, mean) = outcome.access_times.zip(outcome.mean_access_time())?;
    let [hits, misses, requests] =
        [outcome.requests - outcome.misses, outcome.misses, outcome.requests].map(count);
    let equals = if outcome.miss_ratio_interval.is_some() { "≈" } else { "=" };
    Some(format!("({hits} × {hit} + {misses} × {miss}) / {requests} {equals} {mean}"))
}

/// For a worksheet.
pub fn question(times: AccessTimes, fault: &str) -> String {
    format!("A hit takes {} and a {fault} takes {}. Effective access time: ________", times.hit, times.miss)
}

/// A line for each result, if the times were given.
pub fn write(out: &mut dyn Write, run: &Simulation) -> io::Result<()> {
    let row =
        |it: &Outcome| Some([it.label(), run.trace.capacity_in_words(it.capacity, it.unit), working(it)?]);
    let Some(rows) = run.results.iter().map(row).collect::<Option<Vec<_>>>() else { return Ok(()) };
    writeln!(out, "\nEffective access time = (hits × hit time + misses × miss time) / requests")?;
    Table::new("<><").rows(rows).write(out)
}
