//! What the output of `stats settings`, `stats` and `stats slabs`, in front of the log, tells of the server.

use crate::cache::servers::memcached::Facts;
use crate::cache::servers::memcached::classes::MAX_CLASSES;

/// The settings that the model takes for granted.
const ASSUMED: [(&str, &str); 10] = [
    ("evictions", "on"),
    ("lru_segmented", "yes"),
    ("lru_crawler", "yes"),
    ("temp_lru", "no"),
    ("hot_lru_pct", "20"),
    ("warm_lru_pct", "40"),
    ("slab_reassign", "yes"),
    ("slab_automove", "1"),
    ("slab_chunk_max", "524288"),
    ("cas_enabled", "yes"),
];

#[derive(Default)]
pub(super) struct Stats {
    pub(super) facts: Facts,
    pub(super) limit: Option<u64>,
    pub(super) item_bytes: Option<u64>,
    pub(super) page_bytes: Option<u64>,
    pub(super) evictions: Option<u64>,
}

impl Stats {
    /// Takes what follows `STAT`. The error is what was expected.
    pub(super) fn learn(&mut self, text: &[u8], is_before_log: bool) -> Result<(), &'static str> {
        let text = String::from_utf8_lossy(text);
        let (name, value) = text.trim().split_once(' ').unwrap_or_default();
        let within = |low, high| value.parse().ok().filter(|it| (low..=high).contains(it));
        let bytes = |low, high| within(low, high).ok_or("a number of bytes that memcached allows");
        if let (true, Ok(count)) = (is_before_log, value.parse()) {
            self.count(name, count);
        }
        match name {
            "maxbytes" | "limit_maxbytes" => self.limit = Some(bytes(1, u64::MAX)?),
            "chunk_size" => self.facts.sizing.min_space = bytes(1, 1 << 19)?,
            "item_size_max" => self.facts.sizing.max_item = bytes(1 << 10, 1 << 30)?,
            "growth_factor" => {
                self.facts.sizing.factor =
                    value.parse().ok().filter(|&it| it >= 1.0).ok_or("a factor above 1")?;
            }
            "total_malloced" => self.page_bytes = within(0, u64::MAX),
            "bytes" => self.item_bytes = within(0, u64::MAX),
            // Both commands have this name: for a count, and for a switch.
            "evictions" if value.parse::<u64>().is_ok() => self.evictions = within(0, u64::MAX),
            _ => {
                let changed = ASSUMED.iter().find(|it| it.0 == name && it.1 != value).map(|it| it.0);
                self.facts.unusual.extend(changed.filter(|name| !self.facts.unusual.contains(name)));
            }
        }
        Ok(())
    }

    /// A class's counter is named as in `7:cmd_set`.
    fn count(&mut self, name: &str, count: u64) {
        let (counters, (class, name)) =
            (&mut self.facts.counters, name.split_once(':').unwrap_or(("", name)));
        let (by_class, class) = match (name, class.parse()) {
            ("cmd_get", Err(_)) => return counters.reads = count,
            ("total_pages", Ok(class @ 1..=MAX_CLASSES)) => (&mut counters.pages, class),
            ("cmd_set", Ok(class @ 1..=MAX_CLASSES)) => (&mut counters.stores, class),
            _ => return,
        };
        by_class.resize(MAX_CLASSES, 0);
        by_class[class - 1] = count;
    }
}
