//! What the words and codes of an operation mean.

use std::collections::BTreeMap;

use super::TraceOptions;
use crate::base::{Message, Setting, counted, grouped, message, quote};
use crate::cache::types::Op;
use crate::input::{Tally, scan};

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
        b"set" | b"set_lease" | b"setex" | b"psetex" | b"put" => Op::WRITE,
        b"w" | b"write" | b"s" | b"store" => Op::WRITE,
        b"add" | b"setnx" => Op::ADD,
        b"replace" | b"cas" | b"update" => Op::UPDATE,
        b"append" | b"prepend" | b"incr" | b"decr" | b"incrby" | b"decrby" => Op::UNSIZED_UPDATE,
        b"delete" | b"del" => Op::DELETE,
        b"reweigh" => Op::REWEIGHING_READ,
        // The SCSI codes that are common enough to be known in any column.
        b"08" | b"28" | b"a8" | b"88" => Op::READ,
        b"0a" | b"2a" | b"aa" | b"8a" | b"2e" | b"ae" | b"8e" => Op::WRITE,
        _ => return None,
    })
}

/// What a SCSI command does. `None` if it moves no block, as a flush or an inquiry does.
#[inline(always)]
pub(super) fn scsi(code: u8) -> Option<Op> {
    match code {
        // READ in its four lengths, and READ LONG.
        0x08 | 0x28 | 0xa8 | 0x88 | 0x3e => Some(Op::READ),
        // WRITE in its four lengths, and WRITE AND VERIFY in its three.
        0x0a | 0x2a | 0xaa | 0x8a | 0x2e | 0xae | 0x8e => Some(Op::WRITE),
        // WRITE LONG, WRITE SAME in two lengths, COMPARE AND WRITE, ORWRITE, WRITE STREAM and WRITE ATOMIC.
        0x3f | 0x41 | 0x93 | 0x89 | 0x8b | 0x9a | 0x9c => Some(Op::WRITE),
        _ => None,
    }
}

pub(super) fn blockless_note(commands: u64) -> Option<Message> {
    (commands > 0)
        .then(|| format!("passed over {} that moved no block", counted(commands, "SCSI command")).into())
}

fn scsi_code(word: &[u8]) -> Option<u8> {
    let digits = scan::without_hex_prefix(word).unwrap_or(word);
    scan::hexadecimal(digits).filter(|_| digits.len() <= 2).map(|code| code as u8)
}

/// The operations that were not known, and so were taken for reads.
#[derive(Clone, Default)]
pub(super) struct UnknownOps {
    named: BTreeMap<Vec<u8>, u64>,
    others: u64,
}

impl UnknownOps {
    /// An unknown operation reads, and is counted.
    #[inline(always)]
    pub(super) fn parse(&mut self, op: &[u8]) -> Op {
        known(op).unwrap_or_else(|| {
            self.count(op, 1);
            Op::READ
        })
    }

    #[cold]
    pub(super) fn count(&mut self, op: &[u8], records: u64) {
        let has_room = self.named.len() < MAX_NAMED;
        match self.named.get_mut(op) {
            Some(count) => *count += records,
            None if has_room => drop(self.named.insert(op.into(), records)),
            None => self.others += records,
        }
    }

    pub(super) fn note(&self) -> Option<String> {
        let mut counts: Vec<String> =
            self.named.iter().map(|(op, &count)| format!("{} ({})", quote(op), grouped(count))).collect();
        counts.extend((self.others > 0).then(|| format!("others ({})", grouped(self.others))));
        (!counts.is_empty()).then(|| format!("counted these operations as reads: {}", counts.join(", ")))
    }
}

impl Tally for UnknownOps {
    fn counts(&mut self) -> Vec<&mut u64> {
        self.named.values_mut().chain([&mut self.others]).collect()
    }

    fn learned(&self) -> u64 {
        self.named.len() as u64
    }
}

/// What a cell of the op column says.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Known(Op),
    Unknown,
    MovesNoBlock,
}

/// The vocabulary of one table's op column.
#[derive(Clone, Default)]
pub(crate) struct OpWords {
    /// The user's words and patterns, in the order in which they are tried.
    given: Vec<(String, Op)>,
    is_scsi: bool,
    pub(super) unknown: UnknownOps,
}

impl OpWords {
    /// `sample` is the column's first cells.
    pub(super) fn new(options: &TraceOptions, sample: &[&[u8]]) -> Self {
        let writes = options.write_ops.iter().map(|word| (word.trim().to_owned(), Op::WRITE));
        let deletes = options.delete_ops.iter().map(|word| (word.trim().to_owned(), Op::DELETE));
        let mut given: Vec<_> = writes.chain(deletes).collect();
        // The closest match wins: a whole word, then the longest pattern.
        given.sort_by_key(|(word, _)| (word.ends_with('*'), std::cmp::Reverse(word.len())));

        let codes = || sample.iter().filter(|word| scsi_code(word).is_some());
        let is_scsi = codes().count() * 2 > sample.len() && codes().any(|code| known(code).is_some());
        Self { given, is_scsi, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn meaning(&self, word: &[u8]) -> Meaning {
        match known(word) {
            Some(op) if self.given.is_empty() => Meaning::Known(op),
            usual => self.unusual_meaning(word, usual),
        }
    }

    fn unusual_meaning(&self, word: &[u8], usual: Option<Op>) -> Meaning {
        let given = self.given.iter().find(|(pattern, _)| matches(pattern.as_bytes(), word));
        match (given.map(|&(_, op)| op), usual) {
            // `add` is a write already, of a kind that must not be lost.
            (Some(Op::WRITE), Some(usual)) if usual.is_write() => Meaning::Known(usual),
            (Some(op), _) | (None, Some(op)) => Meaning::Known(op),
            (None, None) => match scsi_code(word).filter(|_| self.is_scsi) {
                Some(code) => scsi(code).map_or(Meaning::MovesNoBlock, Meaning::Known),
                None => Meaning::Unknown,
            },
        }
    }

    pub(super) fn note(&self) -> Option<Message> {
        let cure = message!("; ", Setting::WriteOps, " and ", Setting::DeleteOps, " name any that are not");
        Some(message!(self.unknown.note()?, cure))
    }
}

/// Letter case is free, and a last `*` matches any ending.
fn matches(pattern: &[u8], word: &[u8]) -> bool {
    match pattern.strip_suffix(b"*") {
        Some(start) => word.get(..start.len()).is_some_and(|word| word.eq_ignore_ascii_case(start)),
        None => word.eq_ignore_ascii_case(pattern),
    }
}
