//! Telling reads from writes.

use std::collections::BTreeMap;

use crate::error::quote;
use crate::words::grouped;

/// How many unknown operations are counted by name. The rest are counted together.
const MAX_NAMED: usize = 12;

/// Whether an operation writes, if it is a known one.
#[inline(always)]
pub(super) fn is_write(op: &[u8]) -> Option<bool> {
    let mut lower = [0; 5];
    let lower = lower.get_mut(..op.len())?;
    lower.iter_mut().zip(op).for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
    match lower.strip_prefix(b"0x").unwrap_or(lower) {
        b"w" | b"write" | b"s" | b"store" | b"set" | b"put" | b"2a" | b"0a" | b"aa" | b"8a" => Some(true),
        b"r" | b"read" | b"l" | b"load" | b"get" | b"28" | b"08" | b"a8" | b"88" => Some(false),
        _ => None,
    }
}

/// The operations that were neither reads nor writes.
#[derive(Default)]
pub(super) struct UnknownOps {
    named: BTreeMap<Vec<u8>, u64>,
    others: u64,
}

impl UnknownOps {
    /// Whether `op` writes. An unknown one reads, and is counted.
    #[inline(always)]
    pub(super) fn is_write(&mut self, op: &[u8]) -> bool {
        is_write(op).unwrap_or_else(|| {
            self.count(op);
            false
        })
    }

    #[cold]
    fn count(&mut self, op: &[u8]) {
        let has_room = self.named.len() < MAX_NAMED;
        match self.named.get_mut(op) {
            Some(count) => *count += 1,
            None if has_room => drop(self.named.insert(op.into(), 1)),
            None => self.others += 1,
        }
    }

    pub(super) fn note(&self) -> Option<String> {
        let mut counts: Vec<String> =
            self.named.iter().map(|(op, &count)| format!("{} ({})", quote(op), grouped(count))).collect();
        counts.extend((self.others > 0).then(|| format!("others ({})", grouped(self.others))));
        let deletes = self.named.keys().any(|op| op.to_ascii_lowercase().starts_with(b"del"));
        let caveat = if deletes { "; deletes are not modelled" } else { "" };
        (!counts.is_empty())
            .then(|| format!("counted these operations as reads: {}{caveat}", counts.join(", ")))
    }
}
