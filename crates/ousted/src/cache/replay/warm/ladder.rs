//! What a log that starts on a warm server can show of caches that start empty.
//!
//! A cache behaves as a warm one only once it is full. So each size is judged on the reads after that, against the
//! size below it on the same reads, and those ratios are chained. A load that changes over the log cancels out.

use crate::cache::engine::Counts;

/// The log is counted in this many parts.
pub(super) const PARTS: usize = 40;
/// A size is judged only if it is full before this part, which leaves 30% of the log.
pub(super) const LAST_START: usize = 28;
/// It needs this many reads after that.
const MIN_READS: u64 = 100;
/// A cache goes on settling after it is full, so it gets this many times as long, where the log allows.
const SETTLING: usize = 2;

/// The room for keys of each size, rising to `top`: four sizes to a doubling, and fewer far below.
pub(super) fn rooms(top: u64) -> Vec<u64> {
    let quarters = (0..12).chain((12..20).step_by(2)).chain((20..44).step_by(4));
    let mut rooms: Vec<u64> =
        quarters.map(|down| (top as f64 * 2_f64.powf(-f64::from(down) / 4.0)) as u64).collect();
    rooms.retain(|&room| room > 0);
    rooms.reverse();
    rooms.dedup();
    rooms
}

/// A size that was judged.
#[derive(Clone, Copy)]
pub(crate) struct Rung {
    pub(super) room: f64,
    pub(super) miss_ratio: f64,
    /// Over the reads that it was judged on.
    pub(super) counts: Counts,
}

pub(super) fn sum(parts: &[Counts]) -> Counts {
    let mut sum = parts.last().copied().unwrap_or_default();
    for part in parts.iter().rev().skip(1) {
        sum.misses += part.misses;
        sum.bytes_missed += part.bytes_missed;
        sum.not_stored += part.not_stored;
        sum.kv.reads += part.kv.reads;
        sum.kv.bytes_read += part.kv.bytes_read;
        sum.kv.cold_misses += part.kv.cold_misses;
        sum.kv.expired_misses += part.kv.expired_misses;
        sum.kv.deleted_misses += part.kv.deleted_misses;
        if let Some((sum, part)) = sum.margins.as_mut().zip(part.margins) {
            sum.misses = [0, 1].map(|end| sum.misses[end] + part.misses[end]);
        }
    }
    sum
}

/// Half a miss more keeps it above 0.
pub(super) fn miss_ratio(counts: &Counts) -> f64 {
    ((counts.misses as f64 + 0.5) / (counts.kv.reads as f64 + 0.5)).min(1.0)
}

/// Takes each size's counts, part by part.
pub(super) fn judge(rooms: &[u64], counts: &[Vec<Counts>]) -> Vec<Rung> {
    let (mut rungs, mut below) = (Vec::<Rung>::new(), None);
    for (&room, parts) in rooms.iter().zip(counts) {
        let is_full = |part: &Counts| part.kv.reads_before_full.is_some() || part.not_stored > 0;
        let Some(full) = parts.iter().take(LAST_START).position(is_full) else { break };
        let start = (SETTLING * (full + 1)).min(LAST_START);
        let counts = sum(&parts[start..]);
        if counts.kv.reads < MIN_READS {
            break;
        }
        let so_far = rungs.last().zip(below);
        let scale = so_far
            .map_or(1.0, |(rung, parts): (_, &Vec<_>)| rung.miss_ratio / miss_ratio(&sum(&parts[start..])));
        rungs.push(Rung { room: room as f64, miss_ratio: (scale * miss_ratio(&counts)).min(1.0), counts });
        below = Some(parts);
    }
    rungs
}
