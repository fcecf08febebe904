//! What the trace targets share.

use std::num::NonZeroUsize;

use ousted::Input;
use ousted::cache::{
    Capacity, Expiry, Model, OutputFormat, ReplayOptions, Trace, TraceOptions, Ttl, ask, simulate,
};

/// Reads `data` as a trace, with options taken from its first byte, under each model.
pub fn read_trace(format: Option<&str>, data: &[u8]) {
    let Some((&choices, data)) = data.split_first() else { return };
    let is_on = |bit: u8| choices >> bit & 1 == 1;
    let mut options = TraceOptions::default();
    options.format = format.map(|name| name.parse().unwrap());
    options.limit = Some(300);
    options.skip_bad_lines = is_on(0);
    options.page_size = is_on(1).then(|| if is_on(2) { "none" } else { "1000" }.parse().unwrap());
    options.table.header = is_on(3).then_some(is_on(2));
    if matches!(format, Some("csv" | "jsonl")) {
        options.key_column = is_on(4).then(|| "1+2".into());
        options.size_column = is_on(5).then(|| "2".into());
        options.offset_column = is_on(6).then(|| "3".into());
    }
    let name = if is_on(7) { "t.csv" } else { "t" };
    options.model = Some(Model::Page);
    convert_twice(name, data, &options);

    options.model = Some(Model::Kv);
    options.kv.expiry = is_on(4).then_some(Expiry::Lazy);
    options.kv.ttl.extend(is_on(5).then(|| if is_on(6) { "3x" } else { "1s" }.parse::<Ttl>().unwrap()));
    run_as_kv(name, data, &options);
}

/// Whatever is accepted must run under LRU and under nginx.
pub fn read_web_log(data: &[u8], mut options: TraceOptions) {
    (options.limit, options.skip_bad_lines, options.model) = (Some(300), true, Some(Model::Kv));
    run_as_kv("t", data, &options);
    let Ok(trace) = Trace::open(Input::from_bytes("t", data), &options) else { return };
    let nginx = ["nginx:inactive=20s:keys-zone=16k".parse().unwrap()];
    if let Ok(run) = simulate(trace, &nginx, &[Capacity::Bytes(10_000)], &on_one_thread()) {
        assert!(run.results[0].misses <= run.results[0].requests, "{run:?}");
    }
}

fn on_one_thread() -> ReplayOptions {
    let mut replay = ReplayOptions::default();
    replay.threads = NonZeroUsize::new(1);
    replay
}

/// Whatever is accepted must run, in objects and in bytes, with counts that can be true.
fn run_as_kv(name: &str, data: &[u8], options: &TraceOptions) {
    for capacity in [Capacity::Objects(2), Capacity::Bytes(100)] {
        let Ok(trace) = Trace::open(Input::from_bytes(name, data), options) else { return };
        let Ok(run) = simulate(trace, &["lru".parse().unwrap()], &[capacity], &on_one_thread()) else {
            continue;
        };
        let outcome = &run.results[0];
        assert!(outcome.cold_misses <= outcome.misses && outcome.misses <= outcome.requests, "{outcome:?}");
        assert!(outcome.requests + run.trace.writes + run.trace.deletes <= run.trace.requests, "{run:?}");
    }
}

/// Whatever is accepted must survive a conversion to CSV with its counts intact.
fn convert_twice(name: &str, data: &[u8], options: &TraceOptions) {
    let as_csv = |name: &str, bytes: &[u8], options: &TraceOptions| {
        let mut csv = Vec::new();
        let mut request = ask::Convert::default();
        request.reading = options.clone();
        request.resources.threads = NonZeroUsize::new(1);
        let source = ask::Source::Input(Input::from_bytes(name, bytes));
        let summary = request.run(source, &Default::default(), OutputFormat::Csv, &mut csv)?;
        ousted::Result::<_>::Ok((
            (summary.requests, summary.distinct_keys, summary.writes, summary.bytes_requested),
            csv,
        ))
    };
    if let Ok((counts, csv)) = as_csv(name, data, options) {
        let mut options = TraceOptions::default();
        (options.format, options.model) = ("csv".parse().ok(), Some(Model::Page));
        match as_csv("t.csv", &csv, &options) {
            Ok((again, _)) => assert_eq!(again, counts, "{}", csv.escape_ascii()),
            // Keys may hold so many control codes that they pass for binary data.
            Err(error) => assert!(error.to_string().contains("binary"), "{error}: {}", csv.escape_ascii()),
        }
    }
}
