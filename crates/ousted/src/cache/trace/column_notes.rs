//! What to say of a table's columns. Any that is not used could change the answer, so each gets a word.

use super::roles::{KEYS, Roles, TIMES, VOLUMES};
use super::rows::SampleRows;
use super::time_column::split_unit;
use super::{TraceOptions, ops};
use crate::cache::model::Model;
use crate::input::{Columns, scan, simplified};
use crate::message::{Message, message, setting};
use crate::words::counted;

/// How many ignored columns one note names.
const MAX_NAMED: usize = 6;
/// How the name of a size ends if it is not in bytes.
const OTHER_UNITS: &[&str] = &["sectors", "blocks", "pages", "count", "kb", "kib", "mb", "mib"];

pub(super) struct ColumnNotes<'a> {
    pub(super) columns: &'a Columns,
    pub(super) roles: &'a Roles,
    pub(super) sample: &'a SampleRows,
    pub(super) options: &'a TraceOptions,
    pub(super) model: Model,
}

impl ColumnNotes<'_> {
    /// `is_read` tells the columns that have a role or a filter.
    pub(super) fn all(&self, is_read: impl Fn(usize) -> bool) -> Vec<Message> {
        let (mut notes, mut ignored) = (Vec::new(), Vec::new());
        for column in (0..self.columns.count).filter(|&column| !is_read(column)) {
            match self.caveat(column) {
                Some(caveat) => notes.push(message!(self.columns.label(column), " ", caveat)),
                None if self.is_harmless(column) => {}
                None => ignored.push(column),
            }
        }
        notes.extend(self.on_ignored(&ignored));
        notes.extend(self.on_sizes());
        notes.extend(self.on_padded_offsets());
        notes
    }

    fn name(&self, column: usize) -> String {
        self.columns.name(column).map(simplified).unwrap_or_default()
    }

    /// A second time changes nothing, and nor does the empty column after a row's last delimiter.
    fn is_harmless(&self, column: usize) -> bool {
        match self.name(column).as_str() {
            "" => self.sample.filled(column).is_empty(),
            name => name.contains("time") || name == "latency" || TIMES.contains(&name),
        }
    }

    /// What to say of an unused column whose name or cells tell what it is.
    fn caveat(&self, column: usize) -> Option<Message> {
        let name = self.name(column);
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let stem = simplified(split_unit(self.columns.name(column).unwrap_or_default()).0);
        let is_ttl = name.starts_with("ttl") || stem.ends_with("ttl") || has(&["timetolive", "maxage"]);
        let ignored = |advice: Message| Some(message!("is ignored; ", advice));
        if self.roles.op.is_none() && self.holds_writes(column) {
            let cure = setting("op_column").to(column + 1);
            Some(message!("seems to hold writes, but every row was taken for a read; give ", cure))
        } else if has(&["status", "response", "code"]) && self.holds_mixed_statuses(column) {
            Some(self.on_statuses(column))
        } else if stem == "ttl" && self.model == Model::Page {
            ignored(message!(setting("model").to("kv"), " simulates expiry"))
        } else if is_ttl || has(&["expir", "exptime"]) {
            let advice = ", which implies ";
            ignored(message!(
                "if it holds TTLs, give ",
                setting("ttl_column"),
                advice,
                setting("model").to("kv")
            ))
        } else if has(&["delete"]) {
            let model = setting("model").to("kv");
            ignored(message!(
                model,
                " simulates the deletes that ",
                setting("op_column"),
                " and ",
                setting("delete_ops"),
                " tell"
            ))
        } else if name == "count" || name == "opcount" {
            ignored(message!("if a row stands for that many requests, give ", setting("count_column")))
        } else if VOLUMES.contains(&&*name) || has(&["host", "tenant", "namespace"]) {
            Some(message!(
                "is not part of the key; join it with + in ",
                setting("key_column"),
                " if it should be"
            ))
        } else if KEYS.contains(&&*name) {
            Some(message!("could be the key too; ", setting("key_column"), " chooses"))
        } else if has(&["size", "byte"]) {
            let advice = " takes bytes, or units of ";
            Some(message!(
                "is not counted as a size; ",
                setting("size_column"),
                advice,
                setting("size_unit"),
                ", and + adds columns"
            ))
        } else {
            None
        }
    }

    fn holds_writes(&self, column: usize) -> bool {
        let cells = self.sample.filled(column);
        let ops: Vec<_> = cells.iter().filter_map(|cell| ops::known(cell)).collect();
        ops.len() * 2 > cells.len() && ops.iter().any(|op| !op.is_read())
    }

    /// Whether a column holds HTTP statuses, of which some are 200 and some are not.
    fn holds_mixed_statuses(&self, column: usize) -> bool {
        let cells = self.sample.filled(column);
        let is_status = |cell: &&[u8]| scan::decimal(cell).is_some_and(|code| (100..600).contains(&code));
        let successes = cells.iter().filter(|cell| **cell == b"200").count();
        cells.iter().all(is_status) && (1..cells.len()).contains(&successes)
    }

    fn on_statuses(&self, column: usize) -> Message {
        let sizes = match (self.roles.size.is_empty(), self.model) {
            (true, _) => "",
            (false, Model::Kv) => ", and a size of 0, as a 304 has, counts as a read that found nothing",
            (false, _) => ", and the size of a 304 or a 206 counts as its object's",
        };
        let name = self.columns.name(column).unwrap_or_default();
        message!(
            format!("seems to hold HTTP statuses, but errors count as requests too{sizes}; "),
            setting("where").to(format!("{name}=200")),
            " keeps only the whole responses"
        )
    }

    fn on_ignored(&self, ignored: &[usize]) -> Option<Message> {
        let label = |&column: &usize| match self.columns.name(column) {
            Some(name) => crate::error::quote(name),
            None => self.columns.label(column),
        };
        let mut list = ignored.iter().take(MAX_NAMED).map(label).collect::<Vec<_>>().join(", ");
        if ignored.len() > MAX_NAMED {
            list += &format!(" and {}", counted((ignored.len() - MAX_NAMED) as u64, "more column"));
        }
        let one_request = if self.columns.has_header() { "" } else { "a row is one request, " };
        (!ignored.is_empty()).then(|| {
            message!(
                format!("ignored {list}: {one_request}"),
                setting("key_column"),
                " joins columns with +, and ",
                setting("op_column"),
                " tells reads from writes"
            )
        })
    }

    fn on_sizes(&self) -> Vec<Message> {
        if self.roles.offset.is_some() && self.roles.size.is_empty() {
            return vec![message!(
                "each row was taken to touch one byte; ",
                setting("size_column"),
                " gives its length"
            )];
        }
        let is_in_doubt = |&&column: &&usize| {
            self.options.size_unit.is_none()
                && OTHER_UNITS.iter().any(|unit| self.name(column).ends_with(unit))
        };
        let note = |&column: &usize| {
            let assumed = format!("{} was read as a number of bytes; ", self.columns.label(column));
            message!(assumed, setting("size_unit"), " gives another unit")
        };
        self.roles.size.iter().filter(is_in_doubt).map(note).collect()
    }

    /// Addresses with leading zeros are usually hexadecimal, even when none has a letter.
    fn on_padded_offsets(&self) -> Option<Message> {
        let column = self.roles.offset.filter(|_| self.options.address_base.is_none())?;
        let is_padded = |cell: &&[u8]| cell.len() > 1 && cell[0] == b'0' && scan::decimal(cell).is_some();
        self.sample.filled(column).iter().any(is_padded).then(|| {
            let assumed =
                format!("{} has leading zeros, and was read as decimal; ", self.columns.label(column));
            message!(assumed, setting("address_base").to(16), " reads it as hexadecimal")
        })
    }
}
