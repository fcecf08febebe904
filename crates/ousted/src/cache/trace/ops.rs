//! Telling reads from writes.

use std::collections::BTreeMap;

use crate::cache::model::Op;
use crate::error::quote;
use crate::words::grouped;

/// How many unknown operations are counted by name. The rest are counted together.
const MAX_NAMED: usize = 12;

/// The operation that a word names, in any letter case.
#[inline(always)]
pub(super) fn known(word: &[u8]) -> Option<Op> {
    let mut lower = [0; 9];
    let lower = lower.get_mut(..word.len())?;
    lower.iter_mut().zip(word).for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
    Some(match lower.strip_prefix(b"0x").unwrap_or(lower) {
        b"get" | b"gets" | b"get_lease" | b"r" | b"read" | b"l" | b"load" => Op::READ,
        b"set" | b"set_lease" | b"put" | b"w" | b"write" | b"s" | b"store" => Op::WRITE,
        b"add" => Op::ADD,
        b"replace" | b"cas" => Op::UPDATE,
        b"append" | b"prepend" | b"incr" | b"decr" => Op::UNSIZED_UPDATE,
        b"delete" | b"del" => Op::DELETE,
        b"28" | b"08" | b"a8" | b"88" => Op::READ,
        b"2a" | b"0a" | b"aa" | b"8a" => Op::WRITE,
        _ => return None,
    })
}

/// The operations that were neither reads nor writes.
#[derive(Default)]
pub(super) struct UnknownOps {
    named: BTreeMap<Vec<u8>, u64>,
    others: u64,
}

impl UnknownOps {
    /// An unknown operation reads, and is counted.
    #[inline(always)]
    pub(super) fn parse(&mut self, op: &[u8]) -> Op {
        known(op).unwrap_or_else(|| {
            self.count(op);
            Op::READ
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
        (!counts.is_empty()).then(|| format!("counted these operations as reads: {}", counts.join(", ")))
    }
}
