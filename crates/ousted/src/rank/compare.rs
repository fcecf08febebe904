//! How far apart two rankings are, by Knight's method (1966): sort by one, count inversions in the other.

use std::cmp::Reverse;

use super::{Ranking, count_inversions};
use crate::collections::{Id, KeyTable};
use crate::error::{Error, Result};
use crate::words::{a_few, counted};

const MAX_MOVES: usize = 10;

/// What to do with an item that is in only one ranking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Missing {
    /// Refuse to compare.
    #[default]
    Refuse,
    /// Leave it out.
    Common,
    /// Rank it last in the other, tied with the rest that are missing there.
    Last,
}

/// Every pair of items, sorted into five kinds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The items compared.
    pub items: u64,
    /// Pairs in the same order in both.
    pub concordant: u64,
    /// Pairs in opposite orders: the Kendall distance.
    pub discordant: u64,
    /// Pairs tied in the first ranking alone.
    pub tied_first_only: u64,
    /// Pairs tied in the second alone.
    pub tied_second_only: u64,
    /// Pairs tied in both.
    pub tied_both: u64,
    /// Items that are in both rankings.
    pub common: u64,
    /// Items in the first alone.
    pub only_first: u64,
    /// Items in the second alone.
    pub only_second: u64,
    /// Of the items in both, up to ten that moved furthest, the furthest first.
    pub moved_most: Vec<Move>,
}

/// An item's places among the items compared. Tied items share the best of their places.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The item.
    pub item: String,
    /// Its place in the first ranking, from 1.
    pub first: u32,
    /// Its place in the second.
    pub second: u32,
}

impl Comparison {
    /// Kendall's tau-b, from -1 to 1. It is undefined if either ranking ties every pair.
    pub fn tau_b(&self) -> Option<f64> {
        let ordered = self.concordant + self.discordant;
        let scale =
            ((ordered + self.tied_first_only) as f64 * (ordered + self.tied_second_only) as f64).sqrt();
        (scale > 0.0)
            .then(|| ((self.concordant as i64 - self.discordant as i64) as f64 / scale).clamp(-1.0, 1.0))
    }
}

/// Each id's place among the compared items, from 1, or 0 if the ranking lacks it. Also the place after the last.
fn places(
    ranking: &Ranking,
    ids: &[Id],
    is_compared: impl Fn(Id) -> bool,
    id_count: usize,
) -> (Vec<u32>, u32) {
    let (mut places, mut next, mut tie) = (vec![0; id_count], 1, (f64::NAN, 0));
    for index in
        ranking.best_first().into_iter().map(|index| index as usize).filter(|&index| is_compared(ids[index]))
    {
        if ranking.values[index] != tie.0 {
            tie = (ranking.values[index], next);
        }
        places[ids[index] as usize] = tie.1;
        next += 1;
    }
    (places, next)
}

fn pairs_among(count: u64) -> u64 {
    count * count.saturating_sub(1) / 2
}

/// Counts every pair exactly, in O(n log n).
///
/// ```
/// use ousted::rank::{Missing, Ranking, compare};
///
/// let (a, b) = (Ranking::from_list("a", ["x", "y", "z"])?, Ranking::from_list("b", ["y", "x", "z"])?);
/// let pairs = compare(&a, &b, Missing::Refuse)?;
/// assert_eq!((pairs.concordant, pairs.discordant), (2, 1));
/// # Ok::<(), ousted::Error>(())
/// ```
pub fn compare(first: &Ranking, second: &Ranking, missing: Missing) -> Result<Comparison> {
    first.check_has_items()?;
    second.check_has_items()?;
    let mut table = KeyTable::new();
    // An id below the first ranking's length is an index into it.
    let (first_ids, second_ids) = (first.ids(&mut table)?, second.ids(&mut table)?);
    let mut is_in_second = vec![false; table.len()];
    second_ids.iter().for_each(|&id| is_in_second[id as usize] = true);
    let is_common = |id: Id| (id as usize) < first_ids.len() && is_in_second[id as usize];
    let (only_first, only_second) =
        ((table.len() - second_ids.len()) as u64, (table.len() - first_ids.len()) as u64);
    if missing == Missing::Refuse && only_first + only_second > 0 {
        let sides = [(first, &first_ids, only_first), (second, &second_ids, only_second)]
            .into_iter()
            .filter(|side| side.2 > 0);
        let sides = sides.map(|(ranking, ids, count)| {
            let names =
                (0..ids.len()).filter(|&index| !is_common(ids[index])).map(|index| ranking.name(index));
            format!("only {} has {} ({})", ranking.path, counted(count, "item"), a_few(names, 3))
        });
        let cure = "pass --missing common to leave them out, or --missing last to rank them last, tied";
        return Err(Error::input(sides.collect::<Vec<_>>().join(", and "), cure));
    }

    let is_compared = |id: Id| missing == Missing::Last || is_common(id);
    let [(one, one_last), (other, other_last)] = [(first, &first_ids), (second, &second_ids)]
        .map(|(ranking, ids)| places(ranking, ids, is_compared, table.len()));
    let or_last = |place: u32, last: u32| u64::from(if place == 0 { last } else { place });
    let compared = (0..table.len()).filter(|&id| is_compared(id as Id));
    let mut pairs: Vec<u64> =
        compared.map(|id| or_last(one[id], one_last) << 32 | or_last(other[id], other_last)).collect();
    pairs.sort_unstable();

    let tied = |shift: u32| {
        pairs.chunk_by(|a, b| a >> shift == b >> shift).map(|run| pairs_among(run.len() as u64)).sum::<u64>()
    };
    let (tied_first, tied_both) = (tied(32), tied(0));
    // Items tied in the second ranking take its next places in turn, which makes them no inversion.
    let (mut taken, mut tied_second) = (vec![0; pairs.len() + 2], 0);
    let untied = pairs.iter().map(|&pair| {
        let earlier = &mut taken[pair as u32 as usize];
        tied_second += u64::from(*earlier);
        *earlier += 1;
        pair as u32 + *earlier
    });
    let discordant = count_inversions(&untied.collect::<Vec<u32>>());

    let moved = (0..first_ids.len()).filter(|&id| is_in_second[id] && one[id] != other[id]);
    let mut moved: Vec<_> = moved.map(|id| (Reverse(one[id].abs_diff(other[id])), one[id], id)).collect();
    if moved.len() > MAX_MOVES {
        moved.select_nth_unstable(MAX_MOVES);
        moved.truncate(MAX_MOVES);
    }
    moved.sort_unstable();
    Ok(Comparison {
        items: pairs.len() as u64,
        concordant: pairs_among(pairs.len() as u64) + tied_both - tied_first - tied_second - discordant,
        discordant,
        tied_first_only: tied_first - tied_both,
        tied_second_only: tied_second - tied_both,
        tied_both,
        common: first_ids.len() as u64 - only_first,
        only_first,
        only_second,
        moved_most: moved
            .into_iter()
            .map(|(_, _, id)| Move { item: first.name(id), first: one[id], second: other[id] })
            .collect(),
    })
}
