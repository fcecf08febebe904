//! The answer to `levels`.

use std::io::{self, Write};
use std::slice;

use ousted::cache::{ByteSize, Hierarchy, Holds, LevelOutcome, TraceSummary, Unit};

use crate::numbers::count;
use crate::table::Table;
use crate::{Answer, View, csv};

impl Answer for Hierarchy {
    fn traces(&self) -> &[TraceSummary] {
        slice::from_ref(&self.trace)
    }

    /// A column for each level, as there are few of them and many counts.
    fn write_table(&self, out: &mut dyn Write, view: View<'_>) -> io::Result<()> {
        let mut table = Table::new("<>");
        table.labelled_row("level", (1..=self.levels.len()).map(|number| number.to_string()));
        let mut row = |label: &str, cell: &dyn Fn(&LevelOutcome) -> String| {
            table.labelled_row(label, self.levels.iter().map(cell));
        };
        row("policy", &|it| it.policy.short_name());
        row("capacity", &|it| capacity(it, &self.trace));
        if self.levels[0].line.is_some() {
            row("line", &|it| ByteSize(it.line.unwrap_or(0)).to_string());
        }
        if self.levels.iter().any(|it| it.holds != Holds::Both) {
            row("holds", &|it| format!("{:?}", it.holds).to_lowercase());
        }
        row("requests", &|it| count(it.requests()));
        row("hits", &|it| count(it.requests() - it.misses()));
        row("misses", &|it| count(it.misses()));
        row("miss ratio", &|it| it.miss_ratio().map_or("-".into(), |ratio| format!("{:.2}%", 100.0 * ratio)));
        row("evictions", &|it| count(it.evictions()));
        row("write-backs", &|it| count(it.write_backs()));
        let kinds = [["fetches", "fetch misses"], ["reads", "read misses"], ["writes", "write misses"]];
        let occurs = |kind: &usize| self.levels.iter().any(|it| it.by_kind()[*kind].0 > 0);
        let shown: Vec<usize> = (0..kinds.len()).filter(occurs).collect();
        for &kind in shown.iter().filter(|_| shown.len() > 1) {
            row(kinds[kind][0], &|it| count(it.by_kind()[kind].0));
            row(kinds[kind][1], &|it| count(it.by_kind()[kind].1));
        }
        table.write_wrapped(out, view.width)?;

        let Some(mean) = self.mean_access_time() else { return Ok(()) };
        let terms: Vec<String> =
            self.waits().map(|(time, tries)| format!("{} × {time}", count(tries))).collect();
        writeln!(out, "\nMean access time: ({}) / {} = {mean}", terms.join(" + "), count(self.requests()))
    }

    fn write_csv(&self, out: &mut dyn Write, view: View<'_>) -> io::Result<()> {
        csv::write(out, view.no_header, csv::led_by("trace", &self.trace.path, &self.levels))
    }
}

fn capacity(level: &LevelOutcome, trace: &TraceSummary) -> String {
    match (level.unit, level.line) {
        (Unit::Objects, None) => trace.capacity_in_words(level.capacity, level.unit),
        (_, line) => ByteSize(level.capacity.saturating_mul(line.unwrap_or(1))).to_string(),
    }
}
