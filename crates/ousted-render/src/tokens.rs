//! The table of a prefix cache's results, which count the tokens of prompts.

use std::io::{self, Write};

use ousted::cache::{Outcome, Simulation};

use super::matrix::Matrix;
use super::numbers::{count, counted, fine_hits, miss_rate};
use super::table::{Table, write_paragraph};

pub fn write(out: &mut dyn Write, run: &Simulation, width: usize) -> io::Result<()> {
    let matrix = Matrix::new(run);
    let columns = [
        ("policy", true),
        ("capacity", true),
        ("hit ratio ", true),
        ("tokens hit", true),
        ("prompts refused", run.results.iter().any(|it| it.refused() > Some(0))),
        ("tokens missed/s (peak)", run.trace.seconds.is_some()),
    ];
    let row = |(column, it): (usize, &Outcome)| {
        [
            it.label(),
            run.trace.capacity_in_words(it.capacity, it.unit),
            fine_hits(it) + matrix.mark(it, column),
            it.tokens_hit().map(count).unwrap_or_default(),
            it.refused().map(count).unwrap_or_default(),
            miss_rate(it),
        ]
    };
    let results = matrix.rows.iter().flat_map(|row| row.iter().enumerate());
    Table::of_shown_columns("<>", columns, results.map(row)).write(out)?;
    writeln!(out)?;
    let first = &run.results[0];
    let (tokens, prompts) = (counted(first.counted(), "token"), counted(first.requests, "prompt"));
    let best = if matrix.has_rivals() { " * marks the best real policy at each capacity." } else { "" };
    let advice = run.advice().map_or(String::new(), |advice| format!(" {advice}"));
    write_paragraph(out, &format!("Hit ratios are of the {tokens} in {prompts}.{best}{advice}"), width)
}
