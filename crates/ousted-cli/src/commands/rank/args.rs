//! The flags for reading a pair of rankings.

use std::path::Path;

use anyhow::Result;
use ousted::rank::{Order, Ranking, RankingOptions};

use crate::args::{TableArgs, open};
use crate::console;
use crate::failure::misuse;

#[derive(clap::Args)]
#[command(next_help_heading = "Table options")]
pub struct RankingArgs {
    /// The item's column, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    item_column: Option<String>,
    /// A column in which lower is better; =39 and 201-250 are ties
    #[arg(long, value_name = "COLUMN", conflicts_with = "score_column")]
    rank_column: Option<String>,
    /// A column in which higher is better
    #[arg(long, value_name = "COLUMN")]
    score_column: Option<String>,
    #[command(flatten)]
    table: TableArgs,
}

impl RankingArgs {
    /// Reads the two side by side, and gives the notes on both.
    pub fn read(self, first: &Path, second: &Path) -> Result<([Ranking; 2], Vec<String>)> {
        if first == "-" && second == "-" {
            return Err(misuse("standard input can hold only one ranking", "name a file for the other"));
        }
        let mut options = RankingOptions::default();
        (options.item_column, options.table) = (self.item_column, self.table.options());
        options.order = self.rank_column.map(Order::Rank).or(self.score_column.map(Order::Score));
        let (one, other) = (open(first)?, open(second)?);
        let rankings = std::thread::scope(|scope| {
            let other = scope.spawn(|| Ranking::read(other, &options));
            ousted::Result::<_>::Ok([
                Ranking::read(one, &options)?,
                other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?,
            ])
        })?;
        if options.order.is_some() && !rankings.iter().any(Ranking::is_table) {
            return Err(misuse(
                "a rank or score column was named, but neither file is a table with an item beside it",
                "leave the flag out for plain lists, or give --delimiter and --header",
            ));
        }
        let notes = rankings.iter().zip([first, second]).flat_map(|(ranking, path)| {
            ranking.notes().iter().map(|note| format!("{}: {note}", path.display()))
        });
        let notes = notes.inspect(|note| console::note(note)).collect();
        Ok((rankings, notes))
    }
}
