//! `race laps`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use ousted::race::{self, LapOptions, LapStanding};
use serde_json::json;

use super::MAX_CHARTED_CARS;
use crate::args::{Format, FormatArgs, TableArgs, open};
use crate::console;
use crate::output_file::OutputFile;
use crate::render::csv;
use crate::render::json::Json;
use crate::render::numbers::{clock, milliseconds};
use crate::render::plot::{Size, charts};
use crate::render::table::Table;

/// The order by time, from a timing export with a row for each completed lap
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ousted race laps examples/laps.csv --penalty 7=5s --plot laps.svg")]
pub struct Laps {
    /// The export, or - for standard input
    file: PathBuf,
    /// Read only the rows with this value in this column; may be repeated
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = parse_filter)]
    filters: Vec<(String, String)>,
    /// Add time to a car's total; may be repeated
    #[arg(long, value_name = "CAR=TIME", value_parser = parse_penalty)]
    penalty: Vec<(String, Duration)>,
    /// Write a lap chart
    #[arg(long, value_name = "F.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    output: FormatArgs,
    /// The car's column, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    car_column: Option<String>,
    /// The column of lap numbers
    #[arg(long, value_name = "COLUMN")]
    lap_column: Option<String>,
    /// The column of each lap's own time
    #[arg(long, value_name = "COLUMN", conflicts_with = "elapsed_column")]
    lap_time_column: Option<String>,
    /// The column of the time since the start
    #[arg(long, value_name = "COLUMN")]
    elapsed_column: Option<String>,
    #[command(flatten)]
    table: TableArgs,
}

fn parse_filter(text: &str) -> Result<(String, String)> {
    text.split_once('=')
        .map(|(column, value)| (column.into(), value.into()))
        .context("write it as in raceId=1018")
}

fn parse_penalty(text: &str) -> Result<(String, Duration)> {
    let (car, time) = text.rsplit_once('=').context("write it as in 20=5s")?;
    Ok((car.into(), race::parse_time(time.trim_start_matches('+'))?))
}

impl Laps {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let figure =
            self.plot.as_deref().map(|path| OutputFile::create_svg(path, Some(&self.file))).transpose()?;
        let mut options = LapOptions::default();
        (options.car_column, options.lap_column) = (self.car_column, self.lap_column);
        (options.lap_time_column, options.elapsed_column) = (self.lap_time_column, self.elapsed_column);
        (options.filters, options.penalties, options.table) =
            (self.filters, self.penalty, self.table.options());
        let race = race::read_laps(open(&self.file)?, &options)?;
        race.notes.iter().for_each(console::note);
        if let Some(figure) = figure {
            let line = |it: &LapStanding| {
                (
                    it.car.clone(),
                    (1..)
                        .zip(&it.positions)
                        .map(|(lap, &position)| (f64::from(lap), position as f64))
                        .collect(),
                )
            };
            let chart = charts::positions(
                "Lap chart: the order by time on each lap",
                "lap",
                race.standings.iter().take(MAX_CHARTED_CARS).map(line),
            );
            figure.write_text(&chart.to_svg(Size::Figure)?)?;
            if race.standings.len() > MAX_CHARTED_CARS {
                console::note(format!("the chart shows the first {MAX_CHARTED_CARS} finishers"));
            }
        }
        let rows = (1..).zip(&race.standings).map(|(position, it)| {
            json!({
                "position": position,
                "car": it.car,
                "laps": it.laps,
                "total_ms": milliseconds(it.total),
                "penalty_ms": milliseconds(it.penalty),
                "laps_behind": it.laps_behind,
                "gap_ms": it.gap.map(milliseconds),
                "best_lap_ms": milliseconds(it.best_lap),
                "best_lap_number": it.best_lap_number,
                "positions": it.positions,
            })
        });
        Ok(match self.output.format {
            Format::Table => write_table(out, &race.standings),
            Format::Json => Json::new(out).list("standings", rows)?.field("notes", &*race.notes)?.end(),
            Format::Csv => csv::write(out, self.output.csv.no_header, rows),
        }?)
    }
}

fn write_table(out: &mut dyn Write, standings: &[LapStanding]) -> io::Result<()> {
    let mut table = Table::new("><>");
    let has_penalties = standings.iter().any(|it| !it.penalty.is_zero());
    table.row([
        "position",
        "car",
        "laps",
        "time",
        "gap",
        "best lap",
        "on lap",
        if has_penalties { "penalty" } else { "" },
    ]);
    for (position, it) in (1..).zip(standings) {
        let gap = match (it.gap, it.laps_behind) {
            _ if position == 1 => String::new(),
            (Some(gap), _) => format!("+{}", clock(gap)),
            (None, 1) => "+1 lap".into(),
            (None, laps) => format!("+{laps} laps"),
        };
        let penalty = if it.penalty.is_zero() { String::new() } else { clock(it.penalty) };
        table.row([
            position.to_string(),
            it.car.clone(),
            it.laps.to_string(),
            clock(it.total),
            gap,
            clock(it.best_lap),
            it.best_lap_number.to_string(),
            penalty,
        ]);
    }
    table.write(out)?;
    writeln!(out, "\nThis is the order by time: stewards' decisions are not in the file.")?;
    writeln!(out, "Most laps come first, then least time; a tie goes to the car that led on the lap before.")
}
