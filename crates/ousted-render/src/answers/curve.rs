//! The answer to `curve`.

use std::io::{self, Write};
use std::slice;

use ousted::Message;
use ousted::cache::ask::Curves;
use ousted::cache::{Model, Outcome, Simulation, TraceSummary};

use crate::matrix::{Matrix, full_label};
use crate::numbers::{count, hits, misses_and_hits, write_sample_legend};
use crate::plot::{Chart, Measure, charts};
use crate::table::{Table, write_paragraph};
use crate::{Answer, Format, View, escape};

const MAX_ANOMALY_NOTES: usize = 5;

impl Answer for Curves {
    fn traces(&self) -> &[TraceSummary] {
        slice::from_ref(&self.run.trace)
    }

    fn notes(&self, format: Format) -> Vec<Message> {
        let anomalies = if format == Format::Csv { anomalies_in_words(&self.run) } else { Vec::new() };
        anomalies.into_iter().map(Message::remark).collect()
    }

    fn write_table(&self, out: &mut dyn Write, view: View<'_>) -> io::Result<()> {
        let (run, title, chart) = (&self.run, view.title, chart(self));
        let (matrix, width) = (Matrix::new(run), view.width);
        let (corner, cell): (&str, fn(&Outcome) -> String) = match Measure::usual_for(&matrix) {
            Measure::Faults => ("faults (hit ratio) at", misses_and_hits),
            Measure::MissRatio => ("misses (hit ratio) at", misses_and_hits),
            Measure::HitRatio => ("hit ratio at", hits),
        };
        let mut table = Table::new(">");
        table.labelled_row(corner, matrix.rows.iter().map(|row| full_label(&row[0])));
        for (column, it) in matrix.rows[0].iter().enumerate() {
            let capacity = run.trace.capacity_in_words(it.capacity, it.unit);
            table.labelled_row(capacity, matrix.rows.iter().map(|row| cell(&row[column])));
        }
        table.write_wrapped(out, width)?;
        write_sample_legend(out, &run.trace)?;
        writeln!(out)?;
        if let Some(title) = title {
            writeln!(out, "{}", escape::terminal(title))?;
        }
        chart.write_text(out, width, view.has_colour)?;
        if let Some(advice) = run.advice() {
            writeln!(out)?;
            write_paragraph(out, &advice.to_string(), width)?;
        }
        anomalies_in_words(run).iter().try_for_each(|line| writeln!(out, "{line}"))
    }

    fn write_csv(&self, out: &mut dyn Write, view: View<'_>) -> io::Result<()> {
        self.run.write_csv(out, view)
    }

    fn figure(&self, title: Option<&str>) -> Option<String> {
        Some(chart(self).figure(title))
    }
}

pub(super) fn chart(curves: &Curves) -> Chart {
    let mut matrix = Matrix::new(&curves.run);
    matrix.rows.extend(curves.reference_line.chunk_by(|one, next| one.ttl == next.ttl));
    charts::curves(&matrix, &curves.reference)
}

/// Under expiry a larger cache often misses a little more, as it reloads less and so renews fewer TTLs. So may one
/// that refuses fewer prompts. That is not worth a word.
pub(super) fn anomalies_in_words(run: &Simulation) -> Vec<String> {
    if run.trace.model != Model::Page {
        return Vec::new();
    }
    let at = |it: &Outcome| {
        format!("{} at {}", count(it.misses), run.trace.capacity_in_words(it.capacity, it.unit))
    };
    let named = run.anomalies().take(MAX_ANOMALY_NOTES).map(|(smaller, larger)| {
        format!("Belady's anomaly: {} misses {}, but {}", smaller.label(), at(smaller), at(larger))
    });
    let more = run.anomalies().skip(MAX_ANOMALY_NOTES).count();
    let rest = (more > 0)
        .then(|| format!("Belady's anomaly occurs {more} more times; --format json lists them all"));
    named.chain(rest).collect()
}
