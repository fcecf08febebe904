//! CSV from the same objects that make the JSON, so that the two have one set of names.

use std::io::{self, Write};

use serde_json::Value;

use super::escape;

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// Each row is an object with the same fields. A list becomes one cell, with spaces between its items.
pub fn write(out: &mut dyn Write, no_header: bool, rows: impl IntoIterator<Item = Value>) -> io::Result<()> {
    for (index, row) in rows.into_iter().enumerate() {
        let fields = || row.as_object().into_iter().flatten();
        if index == 0 && !no_header {
            writeln!(out, "{}", fields().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(","))?;
        }
        writeln!(
            out,
            "{}",
            fields().map(|(_, value)| escape::csv(&cell(value))).collect::<Vec<_>>().join(",")
        )?;
    }
    Ok(())
}

/// As `write`, with the trace's path in front of each row, so that the output of many runs concatenates.
pub fn write_with_path(
    out: &mut dyn Write,
    no_header: bool,
    path: &str,
    rows: impl IntoIterator<Item = Value>,
) -> io::Result<()> {
    let with_path = |mut row: Value| {
        row.as_object_mut().map(|fields| fields.shift_insert(0, "trace".into(), path.into()));
        row
    };
    write(out, no_header, rows.into_iter().map(with_path))
}
