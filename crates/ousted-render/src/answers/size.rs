//! The answer to `size`.

use std::io::{self, Write};
use std::slice;

use ousted::Message;
use ousted::cache::{self, Model, Outcome, Sizing, TraceSummary, Unit};

use crate::numbers::{capacity_interval, count, fine_hits, hits, write_sample_legend};
use crate::table::{Table, write_paragraph};
use crate::{Answer, Format, View, csv, escape};

impl Answer for Sizing {
    fn traces(&self) -> &[TraceSummary] {
        slice::from_ref(&self.trace)
    }

    fn notes(&self, format: Format) -> Vec<Message> {
        let remarks = self.bounds().into_iter().map(Message::from).chain(self.out_of_reach());
        remarks.filter(|_| format != Format::Table).map(Message::remark).collect()
    }

    fn write_table(&self, out: &mut dyn Write, view: View<'_>) -> io::Result<()> {
        table(self).write(out)?;
        write_sample_legend(out, &self.trace)?;
        for (index, bound) in self.bounds().iter().enumerate() {
            writeln!(out, "{}{}", if index == 0 { "\n" } else { "" }, escape::terminal(bound))?;
        }
        if let Some(config) = self.config() {
            writeln!(out, "\nFor {}:\n\n{}", config.file, config.lines.join("\n"))?;
        }
        if let Some(reason) = self.out_of_reach() {
            writeln!(out)?;
            write_paragraph(out, &reason.to_string(), view.width)?;
        }
        Ok(())
    }

    fn write_csv(&self, out: &mut dyn Write, view: View<'_>) -> io::Result<()> {
        csv::write(out, view.no_header, csv::led_by("trace", &self.trace.path, &self.results))
    }
}

pub(super) fn table(sizing: &Sizing) -> Table {
    let capacity = |found: &Outcome| {
        let rounded = sizing.trace.capacity_in_words(found.capacity, found.unit);
        let is_rounded = found.unit == Unit::Bytes && found.capacity >= 1024;
        if is_rounded { format!("{rounded} ({} B)", count(found.capacity)) } else { rounded }
    };
    let show_ratio = |found: &Outcome| {
        if sizing.trace.model == Model::Kv { hits(found) } else { fine_hits(found) }
    };
    let columns = [
        ("policy", true),
        ("target", true),
        ("capacity", true),
        ("hit ratio", true),
        (
            if sizing.trace.is_warm() { "interval" } else { "95% interval" },
            sizing.results.iter().any(|size| size.capacity_low.is_some()),
        ),
    ];
    let row = |size: &cache::Size| {
        let found = size.outcome.as_ref();
        [
            size.ttl.map_or_else(|| size.policy.to_string(), |ttl| format!("{}, TTL {ttl}", size.policy)),
            size.target.to_string(),
            found.map_or(if sizing.trace.is_warm() { "not found" } else { "out of reach" }.into(), capacity),
            found.map(show_ratio).unwrap_or_default(),
            size.capacity_low.map(|_| capacity_interval(size)).unwrap_or_default(),
        ]
    };
    Table::of_shown_columns("<>", columns, sizing.results.iter().map(row))
}
