//! Reading a timing export: a row for each completed lap.

use std::collections::BTreeMap;
use std::time::Duration;

use super::standings::{LapRow, LapStandings, Timing};
use super::time::read_time;
use crate::error::{Error, Result, quote};
use crate::input::{
    Columns, Hints, Input, Layout, Names, Row, Source, Table, TableOptions, scan, simplified,
};
use crate::message::{message, setting};

// The usual names, simplified: plain ones, then those of Al Kamel, Ergast and FastF1. The earliest wins.
const CARS: &[&str] =
    &["car", "carnumber", "carno", "number", "driverid", "driver", "drivernumber", "kart", "bib", "name"];
const LAPS: &[&str] = &["lap", "lapnumber", "lapno"];
const LAP_TIMES: &[&str] =
    &["laptime", "laptimes", "laptimeseconds", "laptimems", "laptimemilliseconds", "milliseconds"];
const ELAPSED: &[&str] = &[
    "elapsed",
    "elapsedtime",
    "elapseds",
    "elapsedseconds",
    "elapsedms",
    "elapsedtimems",
    "elapsedmilliseconds",
];
/// Columns that must hold one value, or the file is of several races.
const RACES: &[&str] =
    &["raceid", "race", "racename", "event", "eventname", "session", "heat", "round", "season", "year"];

/// How to read a timing export. A column is a header name in any letter case, or a number from 1.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LapOptions {
    /// The car's column.
    pub car_column: Option<String>,
    /// The column of the lap's number, from 1.
    pub lap_column: Option<String>,
    /// The column of the lap's duration.
    pub lap_time_column: Option<String>,
    /// The column of the time since the start. It excludes `lap_time_column`.
    pub elapsed_column: Option<String>,
    /// Columns and values. Only rows that match all are read.
    pub filters: Vec<(String, String)>,
    /// Cars, and time to add to each one's total.
    pub penalties: Vec<(String, Duration)>,
    /// The delimiter and header.
    pub table: TableOptions,
}

/// The order by time from a timing export, whose rows may come in any order. It costs O(rows log rows).
///
/// ```
/// use ousted::{Input, race};
///
/// let export = "car,lap,lap_time\n007,1,1:00.250\n7,1,61\n7,2,60.5\n007,2,1:02\n";
/// let race = race::read_laps(Input::from_bytes("laps.csv", export), &Default::default())?;
/// assert_eq!((&*race.standings[0].car, &*race.standings[0].positions), ("7", &[2, 1][..]));
/// # Ok::<(), ousted::Error>(())
/// ```
pub fn read_laps(input: Input, options: &LapOptions) -> Result<LapStandings> {
    if options.lap_time_column.is_some() && options.elapsed_column.is_some() {
        return Err(Error::usage(
            "there are two columns for the time",
            "give --lap-time-column or --elapsed-column",
        ));
    }
    let source = Source::open_text(input)?.skip_lines(options.table.skip_lines)?;
    let given = [&options.car_column, &options.lap_column, &options.lap_time_column, &options.elapsed_column];
    let hints = Hints::new(
        options.table,
        &[CARS, LAPS, LAP_TIMES, ELAPSED],
        given.into_iter().flatten().map(String::as_str),
    );
    let (layout, path) = (Layout::detect(&source, &hints), source.name.clone());
    if source.sample().trim_ascii().is_empty() && source.is_sampled_whole() {
        return Err(Error::input("it is empty", "give a row for each completed lap").in_file(&path));
    }
    let mut reader = RowReader::new(&layout.columns, options).map_err(|error| error.in_file(&path))?;
    let mut table = Table::new(source, layout)?;
    let mut cars: BTreeMap<String, Vec<LapRow>> = BTreeMap::new();
    while table.advance()? {
        let line = table.line();
        let lap = table.row().and_then(|row| reader.read(row, line));
        if let Some((car, lap)) = lap.map_err(|error| table.locate(error))? {
            cars.entry(car).or_default().push(lap);
        }
    }
    if cars.is_empty() {
        let cure = if options.filters.is_empty() {
            "give a row for each completed lap"
        } else {
            "check the values after --where"
        };
        return Err(Error::input("there are no laps", cure).in_file(&path));
    }
    let other_car = format!("give --car-column if the car is not {}", reader.columns.label(reader.car));
    let standings = LapStandings::from_rows(&path, cars, reader.timing, &options.penalties);
    let mut standings = standings.map_err(|error| error.or_else(other_car))?;
    let what = if reader.timing == Timing::Elapsed { "elapsed time" } else { "lap time" };
    let [car, lap, time] = [reader.car, reader.lap, reader.time].map(|column| reader.columns.label(column));
    let unit = if reader.is_in_milliseconds { "milliseconds" } else { "seconds" };
    standings
        .notes
        .push(format!("the car is {car}, the lap {lap} and the {what} {time}; a bare number is {unit}"));
    if standings.standings.iter().all(|car| car.best_lap.as_secs() > 2 * 3600) {
        standings
            .notes
            .push("every lap takes hours: if the times are milliseconds, put ms in the column's name".into());
    }
    standings.notes.extend(table.notes().into_iter().chain(reader.names.note()));
    Ok(standings)
}

struct RowReader {
    columns: Columns,
    car: usize,
    lap: usize,
    time: usize,
    timing: Timing,
    is_in_milliseconds: bool,
    filters: Vec<(usize, String)>,
    /// Each column that names the race, and its value in the first row.
    races: Vec<(usize, Option<Vec<u8>>)>,
    names: Names,
}

impl RowReader {
    fn new(columns: &Columns, options: &LapOptions) -> Result<Self> {
        let missing = |what: &str, name| columns.cannot_tell(what, message!("name it with ", setting(name)));
        let needed = |given: &Option<String>, known, what, flag| {
            columns.choose(given.as_deref(), known, flag)?.ok_or_else(|| missing(what, flag))
        };
        let car = needed(&options.car_column, CARS, "the car", "car_column")?;
        let lap = needed(&options.lap_column, LAPS, "the lap's number", "lap_column")?;

        // `time` is a lap's duration in Ergast, and the session's clock in FastF1.
        let is_ergast = !columns.all_known(&["driverid"]).is_empty();
        let lap_times = if options.elapsed_column.is_some() {
            vec![]
        } else {
            [LAP_TIMES, if is_ergast { &["time"] } else { &[] }].concat()
        };
        let (time, timing) =
            match columns.choose(options.lap_time_column.as_deref(), &lap_times, "lap_time_column")? {
                Some(column) => (column, Timing::LapTime),
                None => {
                    let elapsed =
                        columns.choose(options.elapsed_column.as_deref(), ELAPSED, "elapsed_column")?;
                    (
                        elapsed.ok_or_else(|| {
                            missing(
                                "the time",
                                "--lap-time-column, or --elapsed-column if it counts from the start",
                            )
                        })?,
                        Timing::Elapsed,
                    )
                }
            };
        let header = columns.name(time).unwrap_or_default();
        let words: Vec<String> =
            header.split(|letter: char| !letter.is_alphabetic()).map(str::to_lowercase).collect();
        let says = |units: &[&str]| words.iter().any(|word| units.contains(&word.as_str()));
        if says(&["min", "mins", "minutes", "hours", "us", "ns", "microseconds"])
            && !says(&["s", "ss", "sec", "seconds"])
        {
            return Err(Error::input(
                format!("{} is in another unit", columns.label(time)),
                "convert it to seconds or milliseconds",
            ));
        }
        if car == lap || car == time || lap == time {
            return Err(Error::usage(
                "the car, the lap and the time need three different columns",
                "correct the column flags",
            ));
        }
        let is_in_milliseconds = says(&["ms", "msec"])
            || ["millis", "timems", "elapsedms"].iter().any(|unit| simplified(header).contains(unit))
            || header.ends_with("Ms");

        let mut names = Names::default();
        let filters = options.filters.iter().map(|(column, value)| {
            Ok((columns.find(column, "where")?, names.decode(value.trim().as_bytes()).into()))
        });
        let filters = filters.collect::<Result<_>>()?;
        let races = columns
            .all_known(RACES)
            .into_iter()
            .filter(|column| ![car, lap].contains(column))
            .map(|column| (column, None))
            .collect();
        Ok(Self {
            columns: columns.clone(),
            car,
            lap,
            time,
            timing,
            is_in_milliseconds,
            filters,
            races,
            names,
        })
    }

    /// `None` for a row that the filters leave out.
    fn read(&mut self, row: Row<'_>, line: u64) -> Result<Option<(String, LapRow)>> {
        if self.filters.iter().any(|(column, value)| self.names.decode(row.field(*column)) != **value) {
            return Ok(None);
        }
        let unexpected = |wanted: &str, column| self.columns.unexpected(wanted, column, row.field(column));
        let car = self.names.decode(row.field(self.car));
        if car.is_empty() {
            return Err(Error::input(unexpected("a car", self.car), "mend the row, or remove it"));
        }
        let Some(lap @ 1..) = scan::whole_number(row.field(self.lap)) else {
            return Err(Error::input(
                unexpected(&format!("a lap number from 1 for car {}", quote(&*car)), self.lap),
                "mend the row, or remove it",
            ));
        };
        for (column, first) in &mut self.races {
            let (first, this) = (first.get_or_insert_with(|| row.field(*column).into()), row.field(*column));
            if first != this {
                let (name, value) =
                    (self.columns.name(*column).unwrap_or_default(), String::from_utf8_lossy(first));
                let cause = format!(
                    "the file holds several races: {name} is {} here, and {} before",
                    quote(this),
                    quote(&*value)
                );
                return Err(Error::input(
                    cause,
                    format!("pick one, as with --where {}", quote(format!("{name}={value}"))),
                ));
            }
        }
        let time = read_time(&self.names.decode(row.field(self.time)), self.is_in_milliseconds)
            .ok()
            .filter(|time| !time.is_zero());
        let Some(time) = time else {
            let wanted = if self.is_in_milliseconds {
                "milliseconds with no separator between thousands, such as 83456,"
            } else {
                "a time such as 83.456 or 1:23.456"
            };
            let cause =
                format!("car {} has no time for lap {lap}: {}", quote(&*car), unexpected(wanted, self.time));
            return Err(Error::input(
                cause,
                "fill it in, as every later sum needs it, or name a complete column with --elapsed-column",
            ));
        };
        Ok(Some((car.into(), LapRow { lap, time, line })))
    }
}
