//! Which columns of a delimited trace hold the key, the size, the offset and the operation.

use super::TraceOptions;
use crate::error::Result;
use crate::input::{Columns, Layout, scan, simplified};
use crate::message::{message, setting};
use crate::words::a_few;

// The usual names, simplified. Among those for one role, the earliest wins.
pub(super) const KEYS: &[&str] = &[
    "key",
    "cachekey",
    "anonymizedkey",
    "keyid",
    "objid",
    "objectid",
    "object",
    "obj",
    "pageid",
    "page",
    "pagenumber",
    "blockid",
    "block",
    "lbn",
    "lba",
    "itemid",
    "item",
    "url",
    "uri",
    "path",
    "filename",
    "id",
];
const SIZES: &[&str] = &["size", "objsize", "objectsize", "sizebytes", "bytes", "length", "len", "iosize"];
const OPS: &[&str] = &["op", "operation", "opcode", "optype", "rw", "iotype", "command", "cmd", "method"];
pub(super) const NAMES: &[&[&str]] = &[KEYS, SIZES, OPS, &["time", "timestamp", "offset", "address"]];
/// Keys that mean something only within a volume, and the columns that name one.
const BLOCKS: &[&str] = &["pageid", "page", "pagenumber", "blockid", "block", "lbn", "lba"];
const VOLUMES: &[&str] = &[
    "volume",
    "volumeid",
    "volumename",
    "vol",
    "volid",
    "drive",
    "disk",
    "diskid",
    "disknumber",
    "device",
    "deviceid",
    "dev",
    "devid",
    "lun",
    "asu",
];
const TIMES: &[&str] = &["t", "ts", "date", "clock", "latency"];
/// How the name of a size ends if it is not in bytes.
const OTHER_UNITS: &[&str] = &["sectors", "blocks", "pages", "count", "kb", "kib", "mb", "mib"];

pub(super) fn is_key_name(text: &[u8]) -> bool {
    KEYS.contains(&simplified(&String::from_utf8_lossy(text)).as_str())
}

/// Whether a line holds several usual column names, and nothing else.
pub(super) fn is_header(line: &[u8]) -> bool {
    let is_known =
        |word: &[u8]| NAMES.concat().contains(&simplified(&String::from_utf8_lossy(word)).as_str());
    scan::words(line).count() > 1 && scan::words(line).any(is_key_name) && scan::words(line).all(is_known)
}

/// Which columns hold what.
pub(super) struct Roles {
    pub(super) key: Vec<usize>,
    pub(super) size: Vec<usize>,
    pub(super) offset: Option<usize>,
    pub(super) op: Option<usize>,
}

impl Roles {
    pub(super) fn choose(columns: &Columns, options: &TraceOptions) -> Result<Self> {
        let joined = |given: &Option<String>, known, flag| match given {
            Some(given) => columns.find_joined(given, flag),
            None => Ok(Vec::from_iter(columns.choose(None, known, flag)?)),
        };
        let offset = columns.choose(options.offset_column.as_deref(), &[], "offset_column")?;
        let mut key = joined(&options.key_column, if offset.is_some() { &[] } else { KEYS }, "key_column")?;
        let is_block =
            offset.is_some() || key.iter().any(|column| columns.all_known(BLOCKS).contains(column));
        if options.key_column.is_none() && is_block {
            key.splice(0..0, columns.all_known(VOLUMES));
        }
        if key.is_empty() && offset.is_none() {
            if columns.count > 1 || options.format.is_none() && options.columns().next().is_none() {
                let cure = message!(
                    "name it with ",
                    setting("key_column"),
                    ", or an address or a block range's start with ",
                    setting("offset_column"),
                    ", or give a ",
                    setting("trace_format"),
                    " such as keys or contest; a reference string goes on one line"
                );
                return Err(columns.cannot_tell("the key", cure));
            }
            key.push(0);
        }
        let size = joined(&options.size_column, SIZES, "size_column")?;
        Ok(Self { key, size, offset, op: columns.choose(options.op_column.as_deref(), OPS, "op_column")? })
    }

    fn each(&self) -> [(&'static str, &[usize]); 4] {
        [
            ("key", &self.key),
            ("offset", self.offset.as_slice()),
            ("size", &self.size),
            ("op", self.op.as_slice()),
        ]
    }

    pub(super) fn describe(&self, layout: &Layout) -> String {
        let name = |&column: &usize| {
            layout.columns.name(column).map_or_else(|| format!("column {}", column + 1), String::from)
        };
        let used = self.each().into_iter().filter(|(_, columns)| !columns.is_empty());
        let used = used.map(|(role, columns)| {
            format!(", {role} = {}", columns.iter().map(name).collect::<Vec<_>>().join("+"))
        });
        let header = if layout.columns.has_header() { "a header" } else { "no header" };
        format!("{}, {header}{}", layout.delimiter, used.collect::<String>())
    }

    /// Every named column that is not used gets a word, unless it is a time: any could change the answer.
    pub(super) fn notes(&self, columns: &Columns) -> Vec<String> {
        let name = |column: usize| columns.name(column).map(simplified);
        let (mut notes, mut others) = (Vec::new(), Vec::new());
        for column in (0..columns.count).filter(|it| self.each().iter().all(|(_, used)| !used.contains(it))) {
            let Some(name) = name(column) else { continue };
            match caveat(&name) {
                Some(caveat) => notes.push(format!("{} {caveat}", columns.label(column))),
                None if name.contains("time") || TIMES.contains(&&*name) => {}
                None => others.extend(columns.name(column)),
            }
        }
        notes.extend((!others.is_empty()).then(|| {
            format!(
                "ignored {}: --key-column joins columns with +, and --op-column tells reads from writes",
                a_few(others, 6)
            )
        }));
        let is_in_other_units = |&&column: &&usize| {
            name(column).is_some_and(|name| OTHER_UNITS.iter().any(|unit| name.ends_with(unit)))
        };
        notes.extend(
            self.size
                .iter()
                .filter(is_in_other_units)
                .map(|&column| format!("{} was read as a number of bytes", columns.label(column))),
        );
        notes.extend(
            (self.offset.is_some() && self.size.is_empty())
                .then(|| "each row was taken to touch one byte; --size-column gives its length".into()),
        );
        notes
    }
}

/// What to say of an unused column whose simplified name tells what it is.
fn caveat(name: &str) -> Option<&'static str> {
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    Some(match name {
        _ if name.starts_with("ttl")
            || name.ends_with("ttl")
            || has(&["expir", "exptime", "timetolive", "maxage"]) =>
        {
            "is ignored: expiry is not modelled"
        }
        _ if has(&["delete"]) => "is ignored: deletes are not modelled",
        "opcount" | "count" => "is ignored: each row is one request",
        _ if VOLUMES.contains(&name) || has(&["host", "tenant", "namespace"]) => {
            "is not part of the key; join it with + in --key-column if it should be"
        }
        _ if KEYS.contains(&name) => "could be the key too; --key-column chooses",
        _ if has(&["size", "byte"]) => {
            "is not counted as a size; --size-column takes bytes, and + adds columns"
        }
        _ => return None,
    })
}
