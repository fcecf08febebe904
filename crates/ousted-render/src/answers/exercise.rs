//! The answer to `exercise`.

use std::io::{self, Write};

use ousted::cache::ask::Exercises;
use ousted::cache::{Exercise, Outcome};

use crate::numbers::{count, fine_hits};
use crate::table::Table;
use crate::{Answer, View, csv};

impl Answer for Exercises {
    fn write_table(&self, out: &mut dyn Write, _: View<'_>) -> io::Result<()> {
        self.sheets.iter().try_for_each(|sheet| write_sheet(out, sheet))?;
        let Exercise { refs, answers, .. } = &self.sheets[0];
        let listed = |field: fn(&Outcome) -> String| {
            let mut values: Vec<String> = answers.results.iter().map(field).collect();
            values.dedup();
            values.join(",")
        };
        let (policies, frames) = (listed(Outcome::label), listed(|it| it.capacity.to_string()));
        writeln!(out, "For worksheets and their keys, add --format latex. To see the steps here, run:")?;
        writeln!(out, "ousted cache explain --refs '{refs}' --policy {policies} --capacity {frames}")
    }

    fn write_csv(&self, out: &mut dyn Write, view: View<'_>) -> io::Result<()> {
        let rows = self.sheets.iter().flat_map(|it| csv::led_by("refs", &it.refs, &it.answers.results));
        csv::write(out, view.no_header, rows)
    }
}

/// The string has the first line to itself, for a script to take.
fn write_sheet(out: &mut dyn Write, Exercise { refs, answers, .. }: &Exercise) -> io::Result<()> {
    writeln!(out, "{refs}\n")?;
    let [frames, faults] =
        if answers.trace.has_faults() { ["frames", "faults"] } else { ["lines", "misses"] };
    let row = |it: &Outcome| [it.policy.to_string(), count(it.capacity), count(it.misses), fine_hits(it)];
    Table::new("<>")
        .row(["policy", frames, faults, "hit ratio"])
        .rows(answers.results.iter().map(row))
        .write(out)?;
    writeln!(out)
}
