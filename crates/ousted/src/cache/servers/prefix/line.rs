//! One prompt's ids and length, and the size of block that they fit.

use std::collections::BTreeMap;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::tree::Tree;
use crate::base::{Error, Result, counted, grouped, quote};
use crate::cache::trace::formats::jsonl::PROMPT_BLOCKS;
use crate::cache::trace::table::json_fields::find_elements;
use crate::cache::trace::table::rows::SampleRows;
use crate::input::scan;

pub(super) const PROMPT_LENGTH: &str = "input_length";

/// The prompt on the current line.
#[derive(Default)]
pub(super) struct Line {
    ids_column: usize,
    tokens_column: usize,
    pub(super) ids: Vec<u64>,
    pub(super) tokens: u32,
    elements: Vec<Range<usize>>,
}

impl Line {
    pub(super) fn new(ids_column: usize, tokens_column: usize) -> Self {
        Self { ids_column, tokens_column, ..Self::default() }
    }

    pub(super) fn read(&mut self, cells: &[Vec<u8>]) -> Result<()> {
        let [list, tokens] = [self.ids_column, self.tokens_column]
            .map(|column| cells.get(column).map_or(&[][..], Vec::as_slice));
        let unexpected = |wanted: &str, field: &str, found: &[u8]| {
            let found = if found.is_empty() { "nothing".into() } else { quote(found) };
            Error::input(format!("expected {wanted} in {field}, but found {found}"), "mend the line")
        };
        self.tokens = (scan::whole_number(tokens).and_then(|tokens| tokens.try_into().ok()))
            .ok_or_else(|| unexpected("a count of tokens below 2^32", PROMPT_LENGTH, tokens))?;
        if !matches!(list, [b'[', .., b']']) {
            return Err(unexpected("a list of ids", PROMPT_BLOCKS, list));
        }
        self.elements.clear();
        find_elements(list, 0..list.len(), &mut self.elements)?;
        self.ids.clear();
        for element in self.elements.drain(..).map(|element| &list[element]) {
            if matches!(element, [b'[' | b'{', ..] | b"null" | b"\"\"") {
                return Err(unexpected("an id", PROMPT_BLOCKS, element));
            }
            // An id is told apart only from the others under its parent, so 64 bits are ample.
            let id = scan::unquoted(element);
            self.ids.push(scan::canonical_decimal(id).unwrap_or_else(|| xxh3_64(id)));
        }
        Ok(())
    }

    fn fits(&self, block: u64) -> bool {
        u64::from(self.tokens).div_ceil(block) == self.ids.len() as u64
    }

    /// The smallest power of two that fits. With several ids, no other does.
    fn least_block(&self) -> Option<u64> {
        let least = u64::from(self.tokens).div_ceil(self.ids.len().max(1) as u64).next_power_of_two();
        self.fits(least).then_some(least)
    }

    /// The block that most of the sample has, so that a bad line is blamed even if it is the first.
    pub(super) fn usual_block(&mut self, sample: &SampleRows) -> Option<u64> {
        let mut votes = BTreeMap::<u64, u64>::new();
        let blocks: Vec<u64> = (sample.0.iter())
            .filter_map(|row| {
                self.read(row).ok().filter(|()| self.ids.len() > 1).and_then(|()| self.least_block())
            })
            .collect();
        blocks.iter().for_each(|&block| *votes.entry(block).or_default() += 1);
        blocks.into_iter().rev().max_by_key(|block| votes[block])
    }

    pub(super) fn check_fits(&self, tree: &mut Tree) -> Result<()> {
        let why = match (tree.block, self.least_block()) {
            (Some(block), _) if self.fits(block) => return Ok(()),
            (None, Some(block)) if self.ids.len() > 1 => return settle_block(tree, block),
            (None, Some(_)) => return Ok(()),
            (None, None) => "at any block that is a power of two".into(),
            (Some(block), _) => {
                let needed = grouped(u64::from(self.tokens).div_ceil(block));
                format!("which takes {needed} in this trace's blocks of {}", counted(block, "token"))
            }
        };
        let (ids, tokens) = (counted(self.ids.len() as u64, "id"), grouped(self.tokens.into()));
        let cause =
            format!("{PROMPT_BLOCKS} has {ids}, and does not fit an {PROMPT_LENGTH} of {tokens}, {why}");
        Err(Error::input(cause, "give an id for each block, with one for a partial last block"))
    }
}

pub(super) fn settle_block(tree: &mut Tree, block: u64) -> Result<()> {
    // While the block is unknown, every prompt has had one id at most.
    let earlier = tree.block.unwrap_or(block.max(u64::from(tree.longest).next_power_of_two()));
    if earlier != block {
        let cause = format!(
            "its ids fit blocks of {}, but those of earlier prompts need {}",
            counted(block, "token"),
            grouped(earlier)
        );
        return Err(Error::input(cause, "use one size of block throughout a trace"));
    }
    tree.block = Some(block);
    Ok(())
}
