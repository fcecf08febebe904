//! `race solve`.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use ousted::race::{Overtakes, Pass, PassKind};
use serde_json::json;

use super::MAX_CHARTED_CARS;
use crate::args::{Format, SolveArgs, open};
use crate::console;
use crate::output_file::OutputFile;
use crate::render::csv;
use crate::render::json::Json;
use crate::render::numbers::write_answer;
use crate::render::plot::{Chart, Size, charts};
use crate::render::table::Table;

const FINISHERS_IN_THE_ANSWER: usize = 6;
/// How much of a race is explained and charted.
const MAX_EXPLAINED: u64 = 500;
const LEADERS_EXPLAINED: u32 = 12;
const MAX_CHARTED: u64 = 1_000_000;

/// The contest problem: standings from overtakes on a loop
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '4 3  3 4 3' | ousted race solve")]
pub struct Solve {
    #[command(flatten)]
    args: SolveArgs,
    /// Write a chart of each car's position over the overtakes
    #[arg(long, value_name = "F.svg")]
    plot: Option<PathBuf>,
}

/// The standings as they change. A car that has never swapped places is still where it started.
#[derive(Default)]
struct Story {
    overtakes: u64,
    positions: HashMap<u32, u32>,
    cars: HashMap<u32, u32>,
    /// For each car, the overtakes that moved it, and to which position.
    moves: HashMap<u32, Vec<(u64, u32)>>,
    explained: Vec<[String; 4]>,
}

impl Story {
    fn follow(&mut self, race: &Overtakes, Pass { car, passed, kind, .. }: Pass) {
        self.overtakes += 1;
        if kind == PassKind::ForPosition && self.overtakes <= MAX_CHARTED {
            let position = self.positions.get(&car).copied().unwrap_or(car);
            for (car, position) in [(car, position - 1), (passed, position)] {
                self.positions.insert(car, position);
                self.cars.insert(position, car);
                self.moves.entry(car).or_default().push((self.overtakes, position));
            }
        }
        if self.overtakes <= MAX_EXPLAINED {
            let kind = match kind {
                PassKind::ForPosition => "a pass for position",
                PassKind::Lapping => "a lapping",
                PassKind::Unlapping => "an unlapping",
            };
            let leaders = (1..=race.cars().min(LEADERS_EXPLAINED))
                .map(|position| self.cars.get(&position).unwrap_or(&position).to_string());
            let standings = leaders
                .chain((race.cars() > LEADERS_EXPLAINED).then(|| "…".into()))
                .collect::<Vec<_>>()
                .join(" ");
            self.explained.push([
                self.overtakes.to_string(),
                format!("{car} passes {passed}"),
                kind.into(),
                standings,
            ]);
        }
    }

    fn chart(&self, race: &Overtakes) -> Chart {
        let line = |car: u32| {
            let mut points = vec![(0.0, f64::from(car))];
            for &(overtake, position) in self.moves.get(&car).into_iter().flatten() {
                points.extend([
                    (overtake as f64 - 1.0, points[points.len() - 1].1),
                    (overtake as f64, position.into()),
                ]);
            }
            points.push((self.overtakes.min(MAX_CHARTED) as f64, points[points.len() - 1].1));
            (format!("car {car}"), points)
        };
        charts::positions(
            "Positions over the overtakes",
            "overtakes",
            race.standings(MAX_CHARTED_CARS).into_iter().map(|it| line(it.car)),
        )
    }
}

impl Solve {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let (args, mut story) = (&self.args, Story::default());
        let figure =
            self.plot.as_deref().map(|path| OutputFile::create_svg(path, Some(&args.file))).transpose()?;
        let race = if args.explain || figure.is_some() {
            Overtakes::read_watching(open(&args.file)?, args.strictness(), |race, pass| {
                story.follow(race, pass)
            })?
        } else {
            Overtakes::read(open(&args.file)?, args.strictness())?
        };
        if let Some(figure) = figure {
            figure.write_text(&story.chart(&race).to_svg(Size::Figure)?)?;
            if race.cars() as usize > MAX_CHARTED_CARS || story.overtakes > MAX_CHARTED {
                console::note(format!(
                    "the chart shows at most the first {MAX_CHARTED_CARS} finishers and the first {MAX_CHARTED} overtakes"
                ));
            }
        }
        if args.explain {
            if story.overtakes > MAX_EXPLAINED {
                console::note(format!("only the first {MAX_EXPLAINED} overtakes are explained"));
            }
            Table::new("><")
                .row(["step", "overtake", "what it is", "standings"])
                .rows(story.explained)
                .write(out)?;
            writeln!(out, "\nOnly a pass for position changes the standings. The first finishers:")?;
        }
        let Some(format) = args.format else {
            return Ok(write_answer(
                out,
                race.standings(FINISHERS_IN_THE_ANSWER).into_iter().map(|it| it.car),
            )?);
        };
        let standings = (1u64..).zip(race.standings(usize::MAX));
        let row = |(position, it): (u64, ousted::race::Standing)| json!({"position": position, "car": it.car.to_string(), "laps_behind": it.laps_behind});
        Ok(match format {
            Format::Json => Json::new(out).list("standings", standings.map(row))?.end(),
            Format::Csv => csv::write(out, args.csv.no_header, standings.map(row)),
            Format::Table => {
                let rows = standings.map(|(position, it)| {
                    [position, it.car.into(), it.laps_behind].map(|number| number.to_string())
                });
                Table::new(">").row(["position", "car", "laps behind"]).rows(rows).write(out)
            }
        }?)
    }
}
