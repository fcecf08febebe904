//! Tables of results under the page model: misses, hit ratios, write-backs, and the gap to OPT.

use std::io::{self, Write};

use ousted::cache::Outcome;

use super::matrix::{Matrix, full_label};
use super::numbers::{
    byte_miss_ratio, capacity, count, count_in, counted, fine_byte_hits, fine_hits, miss_rate, miss_ratio,
    misses_and_hits, write_sample_legend,
};
use super::table::Table;

pub fn write(out: &mut dyn Write, matrix: &Matrix<'_>, width: usize) -> io::Result<()> {
    if matrix.rows.len() == 1 || matrix.columns() == 1 {
        list(matrix).write(out)?;
    } else {
        write_grids(out, matrix, width)?;
    }
    let first = &matrix.rows[0][0];
    let (misses, miss) = (matrix.misses(), if matrix.trace.has_faults() { "fault" } else { "miss" });
    let best =
        if matrix.has_rivals() { format!(" * marks the fewest {misses}, OPT aside.") } else { String::new() };
    let (requests, cold) = (counted(first.requests, "request"), count(first.cold_misses));
    let are_cold =
        if first.cold_misses == 1 { format!("is a cold {miss}") } else { format!("are cold {misses}") };
    let about = if matrix.trace.estimated.contains(&"cold_misses") { "an estimated " } else { "" };
    writeln!(out, "\nOf {requests}, {about}{cold} {are_cold}, which no cache avoids.{best}")?;
    write_sample_legend(out, matrix.trace)
}

/// A line for each result.
fn list(matrix: &Matrix<'_>) -> Table {
    let has_sizes = matrix.has_sizes();
    let (misses, has_sets) = (format!("{} ", matrix.misses()), matrix.has(|it| it.conflict_misses.is_some()));
    let ratio = if matrix.trace.has_faults() { "fault ratio" } else { "miss ratio" };
    let columns = [
        ("policy", true),
        ("capacity", true),
        (&*misses, true),
        ("hit ratio", true),
        (if has_sizes { "request miss ratio" } else { ratio }, true),
        ("byte miss ratio", has_sizes),
        ("above OPT", matrix.opt().is_some() && matrix.rows.len() > 1),
        ("conflict misses", has_sets),
        ("capacity misses", has_sets),
        ("mean resident", matrix.has(|it| it.mean_resident.is_some())),
        ("write-backs", matrix.has_write_backs()),
        ("misses/s (peak)", matrix.trace.seconds.is_some()),
    ];
    let results = matrix.rows.iter().flat_map(|row| row.iter().enumerate());
    let row = |(column, it): (usize, &Outcome)| {
        let above_opt = matrix.opt().map(|opt| format!("{:+.4}", it.miss_ratio() - opt[column].miss_ratio()));
        [
            it.policy.to_string(),
            matrix.trace.capacity_in_words(it.capacity, it.unit),
            count_in(it, it.misses) + matrix.mark(it, column),
            fine_hits(it),
            miss_ratio(it),
            byte_miss_ratio(it),
            above_opt.unwrap_or_default(),
            it.conflict_misses.map(count).unwrap_or_default(),
            it.capacity_misses.map(count).unwrap_or_default(),
            mean_resident(it),
            count_in(it, it.write_backs),
            miss_rate(it),
        ]
    };
    Table::of_shown_columns("<>", columns, results.map(row))
}

fn mean_resident(outcome: &Outcome) -> String {
    outcome.mean_resident.map(|mean| format!("{mean:.2}")).unwrap_or_default()
}

/// A row for each policy and a column for each capacity. A cell ends with its mark, or a space.
pub fn grid(matrix: &Matrix<'_>, title: &str, cell: impl Fn(&Outcome, usize) -> String) -> Table {
    let mut table = Table::new("<>");
    let capacities = matrix.rows[0].iter().map(|it| capacity(it.capacity, it.unit) + " ");
    table.labelled_row(title, capacities);
    for row in &matrix.rows {
        table.labelled_row(full_label(&row[0]), row.iter().enumerate().map(|(column, it)| cell(it, column)));
    }
    table
}

/// A grid whose last row says how many more misses the best real policy has than OPT.
fn grid_of_misses(matrix: &Matrix<'_>, title: &str, cell: impl Fn(&Outcome) -> String) -> Table {
    let mut table = grid(matrix, title, |it, column| cell(it) + matrix.mark(it, column));
    let gap = |column: usize| {
        let best = matrix.rivals(&matrix.rows[0][0], column).map(|it| it.misses).min()?;
        let opt = matrix.opt()?[column].misses;
        Some(format!("{}{} ", if best < opt { "-" } else { "+" }, count(best.abs_diff(opt))))
    };
    if let Some(gaps) = (0..matrix.columns()).map(gap).collect::<Option<Vec<String>>>() {
        table.labelled_row(format!("best, {} above OPT", matrix.misses()), gaps);
    }
    table
}

fn write_grids(out: &mut dyn Write, matrix: &Matrix<'_>, width: usize) -> io::Result<()> {
    let misses = |it: &Outcome| count_in(it, it.misses);
    let together = grid_of_misses(matrix, &format!("{} (hit ratio) at", matrix.misses()), misses_and_hits);
    let is_too_wide = together.width() > width;
    let first = if is_too_wide {
        grid_of_misses(matrix, &format!("{} at", matrix.misses()), misses)
    } else {
        together
    };
    first.write_wrapped(out, width)?;

    let mut write_if = |is_shown: bool, title: &str, cell: fn(&Outcome) -> String| {
        if !is_shown {
            return Ok(());
        }
        writeln!(out)?;
        grid(matrix, title, |it, _| cell(it) + " ").write_wrapped(out, width)
    };
    write_if(is_too_wide, "hit ratio at", fine_hits)?;
    write_if(matrix.has_sizes(), "byte hit ratio at", fine_byte_hits)?;
    write_if(matrix.has(|it| it.conflict_misses.is_some()), "conflict + capacity misses at", |it| {
        let kinds = it.conflict_misses.zip(it.capacity_misses);
        kinds
            .map(|(conflict, capacity)| format!("{} + {}", count(conflict), count(capacity)))
            .unwrap_or_default()
    })?;
    write_if(matrix.has(|it| it.mean_resident.is_some()), "mean resident at", mean_resident)?;
    write_if(matrix.has_write_backs(), "write-backs at", |it| count_in(it, it.write_backs))?;
    write_if(matrix.trace.seconds.is_some(), "misses/s (peak) at", miss_rate)
}
