//! `meta-kv`: the key-value traces that Meta publishes with CacheLib. Their columns differ from year to year.

use crate::cache::trace::delimited::{self, layout, sample_rows};
use crate::cache::trace::prelude::*;
use crate::cache::trace::roles::Roles;
use crate::cache::trace::rows::RowReader;
use crate::message::{message, setting};

pub(crate) const FORMAT: TraceFormat = TraceFormat {
    name: "meta-kv",
    about: "CacheLib's CSV, with a header: op_time, key, key_size, op, op_count, size, ttl",
    sample: "1700000000,5d41402a,24,GET,3,512,0",
    content: Content::Text,
    model: Model::Kv,
    fits: |source, options| {
        let columns = layout(source, options).columns;
        ["key", "keysize", "op", "opcount", "size"].iter().all(|name| !columns.all_known(&[name]).is_empty())
    },
    open,
};

fn open(source: Source, options: &TraceOptions) -> Result<Opened> {
    let layout = layout(&source, options);
    let optional = |name: &str| layout.columns.all_known(&[name]).first().copied();
    let required = |name: &str| {
        optional(&name.replace('_', "")).ok_or_else(|| {
            let cause =
                format!("a meta-kv trace has a column {}, but {}", quote(name), layout.columns.seen());
            Error::input(cause, message!("keep the file's header, or leave out ", setting("trace_format")))
        })
    };
    let value_size = required("size")?;
    let roles = Roles {
        key: vec![required("key")?],
        size: vec![required("key_size")?, value_size],
        value_size: Some(value_size),
        op: Some(required("op")?),
        count: Some(required("op_count")?),
        time: optional("optime"),
        ttl: optional("ttl"),
        offset: None,
    };
    // The format says what its units are.
    options.refuse_any_of(&["time_unit", "size_unit", "address_base"], FORMAT.name)?;
    let options = TraceOptions { time_unit: Some(crate::cache::trace::TimeUnit::Seconds), ..options.clone() };
    let sample = sample_rows(&source, &layout);
    let reader =
        RowReader::new(layout.columns.clone(), roles, &sample, &options, options.model_or(FORMAT.model))?;
    delimited::open(source, layout, reader)
}
