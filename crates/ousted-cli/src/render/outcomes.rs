//! Simulation results, as data and as tables.

use std::io::{self, Write};

use ousted::cache::{Outcome, PolicySpec, TraceSummary, Unit};
use serde_json::{Value, json};

use super::numbers::{capacity, capacity_in_words, count, ratio};
use super::table::Table;

pub fn trace_json(trace: &TraceSummary) -> Value {
    json!({
        "path": trace.path,
        "format": trace.format,
        "layout": trace.layout,
        "page_size": trace.page_size,
        "requests": trace.requests,
        "distinct_keys": trace.distinct_keys,
        "writes": trace.writes,
        "skipped_lines": trace.skipped_lines,
        "bytes_requested": trace.bytes_requested,
        "footprint_bytes": trace.footprint,
        "size_changes": trace.size_changes,
        "zero_sizes": trace.zero_sizes,
        "notes": trace.notes,
    })
}

pub fn outcome_json(outcome: &Outcome) -> Value {
    json!({
        "policy": outcome.policy.to_string(),
        "capacity": outcome.capacity,
        "unit": outcome.unit.to_string(),
        "requests": outcome.requests,
        "misses": outcome.misses,
        "miss_ratio": outcome.miss_ratio(),
        "cold_misses": outcome.cold_misses,
        "write_backs": outcome.write_backs,
        "bytes_requested": outcome.bytes_requested,
        "bytes_missed": outcome.bytes_missed,
        "byte_miss_ratio": outcome.byte_miss_ratio(),
        "not_stored": outcome.not_stored,
    })
}

pub fn is_opt(policy: &PolicySpec) -> bool {
    policy.info().is_some_and(|info| info.name == "opt")
}

/// Results as a policy for each row and a capacity for each column.
pub struct Matrix<'a> {
    pub trace: &'a TraceSummary,
    pub rows: Vec<&'a [Outcome]>,
}

impl<'a> Matrix<'a> {
    pub fn new(trace: &'a TraceSummary, results: &'a [Outcome], policies: usize) -> Self {
        Self { trace, rows: results.chunks(results.len() / policies).collect() }
    }

    pub fn opt(&self) -> Option<&'a [Outcome]> {
        self.rows.iter().copied().find(|row| is_opt(&row[0].policy))
    }

    /// The policies that a real cache could run.
    pub fn rivals(&self) -> impl Iterator<Item = &'a [Outcome]> {
        self.rows.iter().copied().filter(|row| !is_opt(&row[0].policy))
    }

    /// Whether the outcome has the fewest misses of several rivals at its capacity.
    pub fn is_best(&self, outcome: &Outcome, column: usize) -> bool {
        !is_opt(&outcome.policy)
            && self.rivals().count() > 1
            && self.rivals().all(|row| row[column].misses >= outcome.misses)
    }

    /// Byte ratios tell something new only where objects differ in size.
    fn has_sizes(&self) -> bool {
        let is_uniform = self.rows.iter().copied().flatten().all(|it| {
            it.unit == Unit::Objects
                && it.byte_miss_ratio().is_none_or(|bytes| ratio(bytes) == ratio(it.miss_ratio()))
        });
        !is_uniform
    }

    pub fn write(&self, out: &mut dyn Write, width: usize) -> io::Result<()> {
        if self.rows.len() == 1 || self.rows[0].len() == 1 {
            self.write_list(out)
        } else {
            self.write_grids(out, width)
        }?;
        let first = &self.rows[0][0];
        let best = if self.rivals().count() > 1 { " * marks the fewest misses, OPT aside." } else { "" };
        writeln!(
            out,
            "\nOf {} requests, {} are cold misses, which no cache avoids.{best}",
            count(first.requests),
            count(first.cold_misses)
        )
    }

    fn mark(&self, outcome: &Outcome, column: usize) -> &'static str {
        if self.is_best(outcome, column) { "*" } else { " " }
    }

    fn above_opt(&self, outcome: &Outcome, column: usize) -> Option<String> {
        self.opt().map(|opt| format!("{:+.4}", outcome.miss_ratio() - opt[column].miss_ratio()))
    }

    fn write_list(&self, out: &mut dyn Write) -> io::Result<()> {
        let has_sizes = self.has_sizes();
        let shown = [true, true, true, true, has_sizes, self.opt().is_some() && self.rows.len() > 1, true];
        let pick = |cells: [String; 7]| {
            cells.into_iter().zip(shown).filter_map(|(cell, is_shown)| is_shown.then_some(cell))
        };
        let by_request = if has_sizes { "request miss ratio " } else { "miss ratio " };
        let mut table = Table::new("<>");
        table.row(pick(
            ["policy", "capacity", "misses", by_request, "byte miss ratio", "above OPT", "write-backs"]
                .map(String::from),
        ));
        for (column, it) in self.rows.iter().flat_map(|row| row.iter().enumerate()) {
            table.row(pick([
                it.policy.to_string(),
                capacity_in_words(it.capacity, it.unit, self.trace),
                count(it.misses),
                ratio(it.miss_ratio()) + self.mark(it, column),
                it.byte_miss_ratio().map_or("-".into(), ratio),
                self.above_opt(it, column).unwrap_or_default(),
                count(it.write_backs),
            ]));
        }
        table.write(out)
    }

    fn grid(&self, title: &str, cell: impl Fn(&Outcome, usize) -> String) -> Table {
        let mut table = Table::new("<>");
        table.row(
            [title.into()]
                .into_iter()
                .chain(self.rows[0].iter().map(|it| capacity(it.capacity, it.unit) + " ")),
        );
        table.rows(self.rows.iter().map(|row| {
            [row[0].policy.to_string()]
                .into_iter()
                .chain(row.iter().enumerate().map(|(column, it)| cell(it, column)))
        }));
        table
    }

    fn write_grids(&self, out: &mut dyn Write, width: usize) -> io::Result<()> {
        let title = if self.has_sizes() { "request miss ratio at" } else { "miss ratio at" };
        let mut table = self.grid(title, |it, column| {
            format!("({}) {}{}", count(it.misses), ratio(it.miss_ratio()), self.mark(it, column))
        });
        if table.width() > width {
            table = self.grid(title, |it, column| ratio(it.miss_ratio()) + self.mark(it, column));
        }
        let best = |column: usize| self.rivals().map(|row| &row[column]).min_by_key(|it| it.misses);
        let gaps: Option<Vec<String>> = (0..self.rows[0].len())
            .map(|column| Some(self.above_opt(best(column)?, column)? + " "))
            .collect();
        table.rows(gaps.map(|gaps| ["best, above OPT".into()].into_iter().chain(gaps)));
        table.write_wrapped(out, width)?;

        let bytes = self.has_sizes().then(|| {
            self.grid("byte miss ratio at", |it, _| it.byte_miss_ratio().map_or("-".into(), ratio) + " ")
        });
        let write_backs =
            (self.trace.writes > 0).then(|| self.grid("write-backs at", |it, _| count(it.write_backs) + " "));
        bytes
            .into_iter()
            .chain(write_backs)
            .try_for_each(|table| writeln!(out).and_then(|()| table.write_wrapped(out, width)))
    }
}
