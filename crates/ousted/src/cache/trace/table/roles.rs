//! Which columns of a table hold the key, the size, the operation and the rest of a request.

use super::time_column::split_unit;
use crate::base::{Error, Message, Result, Setting, message};
use crate::cache::trace::TraceOptions;
use crate::cache::types::Model;
use crate::input::{Columns, scan, simplified};

// The usual names, simplified. Among those for one role, the earliest wins.
pub(crate) const KEYS: &[&str] = &[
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
pub(crate) const NAMES: &[&[&str]] =
    &[KEYS, SIZES, OPS, &["time", "timestamp", "offset", "address", "ttl", "opcount"]];
/// Keys that mean something only within a volume, and the columns that name one.
const BLOCKS: &[&str] = &["pageid", "page", "pagenumber", "blockid", "block", "lbn", "lba"];
pub(crate) const VOLUMES: &[&str] = &[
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
/// Where addresses are looked for, once the user has said that there are some.
const ADDRESSES: &[&str] =
    &["address", "addr", "virtualaddress", "vaddr", "physicaladdress", "paddr", "offset"];
/// These and `TTLS` may be followed by a unit. `request_time` and its like are left out: they are latencies.
pub(crate) const TIMES: &[&str] = &[
    "timestamp",
    "time",
    "ts",
    "optime",
    "eventtime",
    "arrivaltime",
    "accesstime",
    "clocktime",
    "unixtime",
    "timelocal",
    "timeiso8601",
    "msec",
    "datetime",
    "date",
    "clock",
    "t",
];
const TTLS: &[&str] = &["ttl"];
const COUNTS: &[&str] = &["opcount"];

pub(crate) fn is_key_name(text: &[u8]) -> bool {
    KEYS.contains(&simplified(&String::from_utf8_lossy(text)).as_str())
}

/// Whether a line holds several usual column names, and nothing else.
pub(crate) fn is_header(line: &[u8]) -> bool {
    let is_known =
        |word: &[u8]| NAMES.concat().contains(&simplified(&String::from_utf8_lossy(word)).as_str());
    scan::words(line).count() > 1 && scan::words(line).any(is_key_name) && scan::words(line).all(is_known)
}

/// Which columns hold what.
#[derive(Clone, Default)]
pub(crate) struct Roles {
    /// Beside an offset, these name its volume.
    pub(crate) key: Vec<usize>,
    pub(crate) size: Vec<usize>,
    pub(crate) offset: Option<usize>,
    pub(crate) op: Option<usize>,
    pub(crate) time: Option<usize>,
    pub(crate) ttl: Option<usize>,
    pub(crate) count: Option<usize>,
    /// The part of the size that is 0 when a read found nothing, where the other part never is.
    pub(crate) value_size: Option<usize>,
    /// How many of a row's reads hit in the recorded cache.
    pub(crate) hits: Option<usize>,
    /// The HTTP status, which makes the table a web server's log.
    pub(crate) status: Option<usize>,
}

impl Roles {
    /// If the key cannot be told, `cures` is given the advice to name its column, and may add to it.
    pub(crate) fn choose(
        columns: &Columns,
        options: &TraceOptions,
        model: Model,
        cures: impl FnOnce(Message) -> Message,
    ) -> Result<Self> {
        let mut roles = Self::of_key(columns, options)?;
        if roles.key.is_empty() && roles.offset.is_none() {
            let cure = message!(
                "name it with ",
                Setting::KeyColumn,
                ", or an address or a block range's start with ",
                Setting::OffsetColumn,
            );
            return Err(columns.cannot_tell("the key", cures(cure)));
        }
        roles.size = joined(columns, &options.size_column, SIZES, Setting::SizeColumn)?;
        roles.op = columns.choose(options.op_column.as_deref(), OPS, Setting::OpColumn)?;
        roles.time = columns.choose(options.time_column.as_deref(), &[], Setting::TimeColumn)?;
        roles.ttl = columns.choose(options.ttl_column.as_deref(), &[], Setting::TtlColumn)?;
        roles.count = columns.choose(options.count_column.as_deref(), &[], Setting::CountColumn)?;

        roles.time = roles.time.or_else(|| roles.unused_time(columns));
        roles.count = roles.count.or_else(|| roles.unused(columns, COUNTS));
        if model == Model::Kv {
            roles.ttl = roles.ttl.or_else(|| roles.unused(columns, TTLS));
        }
        roles.check_settings(columns, options)?;
        Ok(roles)
    }

    /// Only the key and the offset, of which there may be neither.
    fn of_key(columns: &Columns, options: &TraceOptions) -> Result<Self> {
        let is_key_given = options.key_column.is_some();
        let has_addresses = options.address_base.is_some();
        let offset_names = if has_addresses && !is_key_given { ADDRESSES } else { &[] };
        let mut offset =
            columns.choose(options.offset_column.as_deref(), offset_names, Setting::OffsetColumn)?;
        let key_names = if offset.is_some() { &[] } else { KEYS };
        let mut key = joined(columns, &options.key_column, key_names, Setting::KeyColumn)?;

        let is_block = offset.is_some() || key.iter().any(|key| columns.all_known(BLOCKS).contains(key));
        if is_block && !is_key_given {
            key.splice(0..0, columns.all_known(VOLUMES));
        }
        let is_said_to_be_a_table = options.format.is_some() || options.columns().next().is_some();
        if key.is_empty() && offset.is_none() && columns.count == 1 && is_said_to_be_a_table {
            key.push(0);
        }
        if has_addresses && offset.is_none() {
            offset = key.pop();
        }
        Ok(Self { key, offset, ..Self::default() })
    }

    pub(crate) fn unused_time(&self, columns: &Columns) -> Option<usize> {
        self.unused(columns, TIMES)
    }

    /// The column with no role yet that has the earliest of these names.
    fn unused(&self, columns: &Columns, names: &[&str]) -> Option<usize> {
        let stem = |column: usize| Some(simplified(split_unit(columns.name(column)?).0));
        let rank = |column: usize| names.iter().position(|&name| stem(column).as_deref() == Some(name));
        let ranked = (0..columns.count).filter(|&it| !self.uses(it)).filter_map(|it| Some((rank(it)?, it)));
        ranked.min().map(|(_, column)| column)
    }

    /// Refuses a setting for a column that the table does not have.
    fn check_settings(&self, columns: &Columns, options: &TraceOptions) -> Result<()> {
        let needs = [
            (options.size_unit.is_some() && self.size.is_empty(), Setting::SizeUnit, Setting::SizeColumn),
            (options.time_unit.is_some() && self.time.is_none(), Setting::TimeUnit, Setting::TimeColumn),
            (!options.write_ops.is_empty() && self.op.is_none(), Setting::WriteOps, Setting::OpColumn),
            (!options.delete_ops.is_empty() && self.op.is_none(), Setting::DeleteOps, Setting::OpColumn),
        ];
        match needs.into_iter().find(|&(is_unmet, ..)| is_unmet) {
            Some((_, given, missing)) => Err(Error::input(
                message!("found no column for ", given, format!(" to apply to: {}", columns.seen())),
                message!("name it with ", missing),
            )),
            None => Ok(()),
        }
    }

    fn each(&self) -> [(&'static str, &[usize]); 9] {
        [
            ("key", &self.key),
            ("offset", self.offset.as_slice()),
            ("size", &self.size),
            ("op", self.op.as_slice()),
            ("time", self.time.as_slice()),
            ("ttl", self.ttl.as_slice()),
            ("count", self.count.as_slice()),
            ("hits", self.hits.as_slice()),
            ("status", self.status.as_slice()),
        ]
    }

    pub(crate) fn uses(&self, column: usize) -> bool {
        self.each().iter().any(|(_, columns)| columns.contains(&column))
    }

    /// As in `key = url, size = head+body`.
    pub(crate) fn describe(&self, columns: &Columns) -> String {
        let name = |&column: &usize| {
            columns.name(column).map_or_else(|| format!("column {}", column + 1), String::from)
        };
        let used = self.each().into_iter().filter(|(_, columns)| !columns.is_empty());
        let used = used.map(|(role, columns)| {
            format!("{role} = {}", columns.iter().map(name).collect::<Vec<_>>().join("+"))
        });
        used.collect::<Vec<_>>().join(", ")
    }
}

/// The columns that the user joined with `+`, or else the one with a usual name.
fn joined(columns: &Columns, given: &Option<String>, known: &[&str], setting: Setting) -> Result<Vec<usize>> {
    match given {
        Some(given) => columns.find_joined(given, setting),
        None => Ok(Vec::from_iter(columns.choose(None, known, setting)?)),
    }
}
