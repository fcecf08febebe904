//! From each car's laps to the order by time.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use crate::error::{Error, Result, quote};
use crate::input::Names;
use crate::words::a_few;

/// What a time column holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timing {
    LapTime,
    Elapsed,
}

pub(super) struct LapRow {
    pub(super) lap: u64,
    pub(super) time: Duration,
    pub(super) line: u64,
}

/// The order by time: most laps first, then least time. It is not an official result, as stewards'
/// decisions are not in a timing export.
///
/// Of two cars with equal laps and time, the one that led on the lap before is ahead, and on lap 1 the one
/// whose name sorts first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LapStandings {
    /// Every car, the winner first.
    pub standings: Vec<LapStanding>,
    /// What was assumed or passed over.
    pub notes: Vec<String>,
}

/// One car's race.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LapStanding {
    /// The car's name.
    pub car: String,
    /// The laps that it completed.
    pub laps: usize,
    /// Its time for those, with its penalties.
    pub total: Duration,
    /// Its penalties.
    pub penalty: Duration,
    /// The winner's laps less its own.
    pub laps_behind: usize,
    /// Its total less the winner's, if it completed as many laps.
    pub gap: Option<Duration>,
    /// Its shortest lap.
    pub best_lap: Duration,
    /// That lap's number, the earliest among equals.
    pub best_lap_number: usize,
    /// Its position at the end of each of its laps, from 1, without penalties.
    pub positions: Vec<usize>,
}

/// A car's time at the end of each lap. Its laps must be 1, 2, 3 and so on, once each.
fn crossings(path: &str, car: &str, mut rows: Vec<LapRow>, timing: Timing) -> Result<Vec<Duration>> {
    rows.sort_by_key(|row| (row.lap, row.line));
    let (car, mut crossings) = (quote(car), Vec::<Duration>::new());
    for (expected, row) in (1..).zip(&rows) {
        let before = crossings.last().copied().unwrap_or_default();
        let crossing = if timing == Timing::Elapsed { row.time } else { before + row.time };
        let error = if row.lap < expected {
            let cause = format!(
                "car {car} has lap {} twice, first on line {}",
                row.lap,
                rows[crossings.len() - 1].line
            );
            Error::input(
                cause,
                "give two cars two names, remove a repeated row, or pick one race with --where",
            )
        } else if row.lap > expected {
            Error::input(
                format!("car {car} has lap {} but no lap {expected}", row.lap),
                "add the missing lap",
            )
        } else if crossing <= before {
            let cause = format!("the elapsed time of car {car} does not rise on lap {}", row.lap);
            Error::input(cause, "mend it, or use --lap-time-column if the column holds each lap's own time")
        } else {
            crossings.push(crossing);
            continue;
        };
        return Err(error.at(path, row.line));
    }
    Ok(crossings)
}

impl LapStandings {
    pub(super) fn from_rows(
        path: &str,
        cars: BTreeMap<String, Vec<LapRow>>,
        timing: Timing,
        penalties: &[(String, Duration)],
    ) -> Result<Self> {
        let (mut standings, mut times) = (Vec::new(), Vec::new());
        for (car, rows) in cars {
            let crossings = crossings(path, &car, rows, timing)?;
            let starts = [Duration::ZERO].into_iter().chain(crossings.iter().copied());
            let (best_lap, best_lap_number) = crossings
                .iter()
                .zip(starts)
                .map(|(&end, start)| end - start)
                .zip(1..)
                .min()
                .unwrap_or_default();
            let (laps, total, penalty) = (crossings.len(), crossings[crossings.len() - 1], Duration::ZERO);
            standings.push(LapStanding {
                car,
                laps,
                total,
                penalty,
                laps_behind: 0,
                gap: None,
                best_lap,
                best_lap_number,
                positions: Vec::new(),
            });
            times.push(crossings);
        }

        // The sort is stable, so a tie keeps the order of the lap before.
        let mut running: Vec<usize> = (0..standings.len()).collect();
        for lap in 0..times.iter().map(Vec::len).max().unwrap_or(0) {
            running.retain(|&car| lap < times[car].len());
            running.sort_by_key(|&car| times[car][lap]);
            (1..).zip(&running).for_each(|(position, &car)| standings[car].positions.push(position));
        }

        for (car, penalty) in penalties {
            let name = Names::default().decode(car.trim().as_bytes());
            let Some(standing) = standings.iter_mut().find(|standing| standing.car == name) else {
                let cause = format!(
                    "there is no car {} to penalise: the cars are {}",
                    quote(car),
                    a_few(standings.iter().map(|it| &it.car), 60)
                );
                return Err(
                    Error::input(cause, "give --penalty a car's name as the file spells it").in_file(path)
                );
            };
            (standing.penalty, standing.total) =
                (standing.penalty.saturating_add(*penalty), standing.total.saturating_add(*penalty));
        }
        standings.sort_by_key(|car| (Reverse(car.laps), car.total, car.positions.last().copied()));
        let (most_laps, winning_time) = (standings[0].laps, standings[0].total);
        for car in &mut standings {
            car.laps_behind = most_laps - car.laps;
            car.gap = (car.laps == most_laps).then(|| car.total - winning_time);
        }
        Ok(Self { standings, notes: Vec::new() })
    }
}
