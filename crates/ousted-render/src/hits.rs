//! Tables of results under the kv model: the hit ratio, and why the other reads missed.

use std::io::{self, Write};

use ousted::cache::{Outcome, Simulation, TraceSummary};

use super::matrix::Matrix;
use super::misses::grid;
use super::numbers::{byte_hits, counted, hits, miss_rate, percent, write_sample_legend};
use super::table::{Table, write_paragraph};

pub const CAUSES: [&str; 4] = ["first request", "expired", "deleted", "evicted"];

/// The share of the reads that missed for each of the `CAUSES`.
pub fn causes(outcome: &Outcome) -> [String; 4] {
    [outcome.cold_misses, outcome.expired_misses, outcome.deleted_misses, outcome.evicted_misses()]
        .map(|misses| percent(misses as f64 / outcome.counted() as f64))
}

pub fn write(out: &mut dyn Write, run: &Simulation, width: usize) -> io::Result<()> {
    let matrix = Matrix::new(run);
    let mut explained: Vec<&Outcome> = run.results.iter().collect();
    if matrix.rows.len() > 1 && matrix.columns() > 1 {
        let marked = |it: &Outcome, column| hits(it) + matrix.mark(it, column);
        grid(&matrix, "hit ratio at", marked).write_wrapped(out, width)?;
        if matrix.has_rivals() {
            writeln!(out, "* marks the best policy at each capacity, which the next table explains.")?;
            explained = best_of_each_column(&matrix);
        }
        writeln!(out)?;
    }
    breakdown(&run.trace, explained.into_iter().chain(&run.unbounded)).write(out)?;
    writeln!(out)?;
    let reads = counted(run.results[0].requests, "read");
    let advice = run.advice().map_or(String::new(), |advice| format!(" {advice}"));
    write_paragraph(out, &format!("Shares are of {reads}.{advice}"), width)?;
    write_sample_legend(out, &run.trace)
}

/// For each TTL and each capacity, the first policy with the fewest misses.
fn best_of_each_column<'a>(matrix: &Matrix<'a>) -> Vec<&'a Outcome> {
    let first_policy = matrix
        .rows
        .iter()
        .enumerate()
        .take_while(|(row, it)| *row == 0 || it[0].ttl != matrix.rows[0][0].ttl)
        .map(|it| it.1);
    let cells = first_policy.flat_map(|row| row.iter().enumerate());
    cells.filter_map(|(column, outcome)| matrix.rivals(outcome, column).min_by_key(|it| it.misses)).collect()
}

/// A line for each outcome: its hits, then its misses by cause.
pub fn breakdown<'a>(trace: &TraceSummary, outcomes: impl Iterator<Item = &'a Outcome>) -> Table {
    let [cold, expired, deleted, evicted] = CAUSES;
    let outcomes: Vec<&Outcome> = outcomes.collect();
    // A warm server's log cannot tell a first request from an eviction before it began.
    let has_causes = outcomes.iter().any(|it| !it.is_warm_estimate);
    let columns = [
        ("policy", true),
        ("capacity", true),
        ("hits", true),
        (cold, has_causes),
        (expired, has_causes),
        (deleted, has_causes && trace.deletes > 0),
        (evicted, has_causes),
        (
            "byte hits",
            has_causes && trace.footprint.is_some() && trace.page_size.is_none() && trace.empty_reads == 0,
        ),
        ("misses/s (peak)", trace.seconds.is_some()),
    ];
    let row = |it: &Outcome| {
        let [cold, expired, deleted, evicted] = causes(it);
        let capacity = trace.capacity_in_words(it.capacity, it.unit);
        [it.label(), capacity, hits(it), cold, expired, deleted, evicted, byte_hits(it), miss_rate(it)]
    };
    Table::of_shown_columns("<>", columns, outcomes.into_iter().map(row))
}
