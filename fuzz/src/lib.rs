//! What the trace targets share.

use std::num::NonZeroUsize;

use ousted::Input;
use ousted::cache::{OutputFormat, ReplayOptions, Trace, TraceOptions, convert};

/// Reads `data` as a trace, with options taken from its first byte. Whatever is accepted must survive a
/// conversion to CSV with its counts intact.
pub fn read_trace(format: Option<&str>, data: &[u8]) {
    let Some((&choices, data)) = data.split_first() else { return };
    let is_on = |bit: u8| choices >> bit & 1 == 1;
    let mut options = TraceOptions::default();
    options.format = format.map(|name| name.parse().unwrap());
    options.limit = Some(300);
    options.skip_bad_lines = is_on(0);
    options.page_size = is_on(1).then(|| if is_on(2) { "none" } else { "1000" }.parse().unwrap());
    options.table.header = is_on(3).then_some(is_on(2));
    if format == Some("csv") {
        options.key_column = is_on(4).then(|| "1+2".into());
        options.size_column = is_on(5).then(|| "2".into());
        options.offset_column = is_on(6).then(|| "3".into());
    }
    let mut replay = ReplayOptions::default();
    replay.threads = NonZeroUsize::new(1);
    let as_csv = |name: &str, bytes: &[u8], options: &TraceOptions| {
        let mut csv = Vec::new();
        let summary = convert(
            Trace::open(Input::from_bytes(name, bytes), options)?,
            OutputFormat::Csv,
            &mut csv,
            &replay,
        )?;
        ousted::Result::<_>::Ok((
            (summary.requests, summary.distinct_keys, summary.writes, summary.bytes_requested),
            csv,
        ))
    };
    if let Ok((counts, csv)) = as_csv(if is_on(7) { "t.csv" } else { "t" }, data, &options) {
        let mut options = TraceOptions::default();
        options.format = "csv".parse().ok();
        match as_csv("t.csv", &csv, &options) {
            Ok((again, _)) => assert_eq!(again, counts, "{}", csv.escape_ascii()),
            // Keys may hold so many control codes that they pass for binary data.
            Err(error) => assert!(error.to_string().contains("binary"), "{error}: {}", csv.escape_ascii()),
        }
    }
}
