//! Reading a ranking: a plain list, or a table with a rank or a score.

use super::values::{self, Scores};
use crate::collections::{Id, Key, KeyBatch, KeyTable};
use crate::error::{Error, Result, quote};
use crate::input::{Delimiter, Hints, Input, Layout, Lines, Names, Source, Table, TableOptions, scan};
use crate::words::counted;

const ITEMS: &[&str] = &["item", "name", "title", "team", "player", "id"];
/// These only help to find a header. Which of the two a column is, the user must say.
const VALUES: &[&str] = &["rank", "position", "place", "score", "points", "rating"];

/// Which column orders a table, and which way. A column is a header name in any letter case, or a number from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Lower is better. `=39` and `201-250` are ties.
    Rank(String),
    /// Higher is better.
    Score(String),
}

/// How to read a ranking. The default reads a plain list, and refuses a table.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RankingOptions {
    /// The item's column. It can be left out if there is only one other, or it is called `item` or `name`.
    pub item_column: Option<String>,
    /// The column that orders a table.
    pub order: Option<Order>,
    /// The delimiter and header.
    pub table: TableOptions,
}

/// Named items, in order or with a rank or a score each.
pub struct Ranking {
    pub(super) path: String,
    pub(super) items: KeyBatch,
    /// For each item: a number that is lower for a better one, and the line that it stands on.
    pub(super) values: Vec<f64>,
    pub(super) lines: Vec<u64>,
    notes: Vec<String>,
    names: Names,
    is_table: bool,
}

impl Ranking {
    /// Reads a plain list, one item a line and the best first, or a table.
    pub fn read(input: Input, options: &RankingOptions) -> Result<Self> {
        let source = Source::open_text(input)?.skip_lines(options.table.skip_lines)?;
        let order_column =
            options.order.as_ref().map(|(Order::Rank(column) | Order::Score(column))| column.as_str());
        let layout = Layout::detect(
            &source,
            &Hints::new(
                options.table,
                &[ITEMS, VALUES],
                options.item_column.as_deref().into_iter().chain(order_column),
            ),
        );
        let is_named_a_table = source.is_named(&[".csv", ".tsv"]);
        let is_numbered = order_column.is_some_and(|column| column.parse::<u64>().is_ok());
        // `Smith, Jo` and `Apollo 11` are items, so splitting evenly does not yet make a table.
        let is_table = layout.usual_width > 1
            && layout.filled_columns > 1
            && match layout.delimiter {
                _ if options.table.delimiter.is_some() || layout.known_names > 1 => true,
                Delimiter::Spaces => {
                    layout.is_regular && (is_numbered || layout.known_names > 0 && layout.has_numbers)
                }
                _ => {
                    layout.known_names > 0
                        || layout.is_regular && (layout.has_numbers || is_numbered || is_named_a_table)
                }
            };
        let mut ranking = Self { is_table, ..Self::empty(&source.name) };
        if is_table {
            ranking.read_table(source, layout, options).map_err(|error| error.in_file(&ranking.path))?;
        } else {
            let has_header = options
                .table
                .header
                .unwrap_or(layout.known_names > 0 && (is_named_a_table || options.item_column.is_some()));
            let may_have_header =
                options.table.header.is_none() && !has_header && (is_named_a_table || layout.known_names > 0);
            ranking.read_list(
                source,
                has_header.then_some(layout.lines_above),
                is_named_a_table,
                may_have_header,
            )?;
            ranking.notes.extend(
                options
                    .order
                    .as_ref()
                    .map(|_| "it is no table, so it was read as a plain list, best first".into()),
            );
        }
        ranking.notes.extend(ranking.names.note());
        Ok(ranking)
    }

    /// A plain list from your own program, the best item first. The name appears in errors.
    pub fn from_list(name: &str, items: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let mut ranking = Self::empty(name);
        for (line, item) in (1..).zip(items) {
            ranking
                .push(item.as_ref().as_bytes(), line as f64, line)
                .map_err(|error| error.at(name, line))?;
        }
        Ok(ranking)
    }

    /// Whether it was read as a table, so that the column options applied.
    pub fn is_table(&self) -> bool {
        self.is_table
    }

    /// What was assumed or passed over.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    fn empty(path: &str) -> Self {
        let (items, values, lines, notes, names) = Default::default();
        Self { path: path.into(), items, values, lines, notes, names, is_table: false }
    }

    #[inline]
    fn push(&mut self, item: &[u8], value: f64, line: u64) -> Result<()> {
        if item.is_empty() {
            return Err(Error::input("the item has no name", "name it, or remove the row"));
        }
        self.items.push(Key::Text(self.names.decode(item).as_bytes()));
        // Adding 0 turns -0 into 0, which it must tie with.
        self.values.push(value + 0.0);
        self.lines.push(line);
        Ok(())
    }

    fn read_list(
        &mut self,
        source: Source,
        header_lines: Option<usize>,
        is_named_a_table: bool,
        may_have_header: bool,
    ) -> Result<()> {
        let mut lines = Lines::new(source);
        lines.skip(header_lines.unwrap_or(0))?;
        self.notes.extend(header_lines.map(|_| "passed over a header".into()));
        let (mut comments, mut first_gap) = (0, None);
        while lines.advance()? {
            lines.check_is_text().map_err(|error| lines.locate(error))?;
            let mut item = scan::trim(lines.line());
            while is_named_a_table && let [rest @ .., b',' | b';'] = item {
                item = scan::trim(rest);
            }
            let unquoted;
            if let [b'"', inside @ .., b'"'] = item {
                unquoted = self.names.decode(inside).replace("\"\"", "\"");
                item = scan::trim(unquoted.as_bytes());
            }
            if item.starts_with(b"# ") || item.starts_with(b"```") {
                comments += 1;
            } else if scan::is_blank(item) {
                first_gap.get_or_insert(self.values.len());
            } else {
                self.push(item, self.values.len() as f64, lines.number())?;
            }
        }
        self.notes.extend((comments > 0).then(|| format!("passed over {}", counted(comments, "comment"))));
        let stands_apart =
            first_gap == Some(1) && self.values.len() > 2 && self.lines[2] == self.lines[1] + 1;
        if stands_apart || may_have_header && !self.values.is_empty() {
            self.notes.push(format!(
                "the first line, {}, was read as an item; pass --header yes if it is a header or a title",
                quote(self.name(0))
            ));
        }
        Ok(())
    }

    fn read_table(&mut self, source: Source, layout: Layout, options: &RankingOptions) -> Result<()> {
        let columns = layout.columns.clone();
        let (value_column, is_score) = match &options.order {
            Some(Order::Rank(column)) => (columns.find(column, "rank_column")?, false),
            Some(Order::Score(column)) => (columns.find(column, "score_column")?, true),
            None => {
                let cure = "name a --rank-column (lower is better) or a --score-column (higher is better), or put quotes round each item of a plain list";
                return Err(Error::input(
                    format!("it is a table, and nothing says what orders it: {}", columns.seen()),
                    cure,
                ));
            }
        };
        let only_other = (layout.filled_columns == 2 && value_column < 2).then(|| 1 - value_column);
        let item_column = columns.choose(
            options.item_column.as_deref(),
            if only_other.is_some() { &[] } else { &ITEMS[..2] },
            "item_column",
        )?;
        let unknown = || columns.cannot_tell("the item", "name it with --item-column");
        let item_column = item_column.or(only_other).ok_or_else(unknown)?;

        if item_column == value_column {
            return Err(Error::usage(
                format!("{} cannot be both the item and its order", columns.label(item_column)),
                "correct the column flags",
            ));
        }
        let meaning = if is_score { "score (higher is better)" } else { "rank (lower is better)" };
        self.notes.push(format!(
            "the item is {}, and its {meaning} {}",
            columns.label(item_column),
            columns.label(value_column)
        ));

        let (mut table, mut scores) = (Table::new(source, layout)?, Scores::default());
        while table.advance()? {
            let line = table.line();
            let pushed = table.row().and_then(|row| {
                let text = row.field(value_column);
                let value =
                    if is_score { scores.read(text, line).map(|score| -score) } else { values::rank(text) };
                let wanted = if is_score {
                    "a score (as an integer, at most 2^53)"
                } else {
                    "a rank such as 17, =39 or 201-250"
                };
                let cause = || columns.unexpected(wanted, value_column, text);
                self.push(
                    row.field(item_column),
                    value.ok_or_else(|| Error::input(cause(), "mend the row, or remove it"))?,
                    line,
                )
            });
            pushed.map_err(|error| table.locate(error))?;
        }
        if let Some(line) = scores.ambiguous_line(table.layout.delimiter == Delimiter::Byte(b';')) {
            let cause = "a comma or point in this score could be a decimal mark or a separator of thousands";
            return Err(Error::input(
                cause,
                "save the scores with decimal points and nothing between thousands",
            )
            .at(&self.path, line));
        }
        self.notes.extend(table.notes());
        Ok(())
    }

    pub(super) fn name(&self, index: usize) -> String {
        self.items.get(index).to_string()
    }

    /// Each item's id in a table that two rankings share. A repeated item is refused.
    pub(super) fn ids(&self, table: &mut KeyTable) -> Result<Vec<Id>> {
        let mut ids = Vec::new();
        table.assign(&self.items, &mut ids).map_err(|error| error.in_file(&self.path))?;
        let mut is_seen = vec![false; table.len()];
        if let Some(again) = ids.iter().position(|&id| std::mem::replace(&mut is_seen[id as usize], true)) {
            let first = ids.iter().position(|&id| id == ids[again]).unwrap_or(again);
            let cause = format!(
                "the item {} is repeated, on line {} and line {}",
                quote(self.name(again)),
                self.lines[first],
                self.lines[again]
            );
            return Err(Error::input(cause, "keep one, or give them different names")
                .at(&self.path, self.lines[again]));
        }
        Ok(ids)
    }

    /// The items' indexes from best to worst. Tied ones stay in the file's order.
    pub(super) fn best_first(&self) -> Vec<u32> {
        // Flipping the sign bit, and all the others of a negative number, makes floats order as integers.
        let ordered = |value: &f64| value.to_bits() ^ ((value.to_bits() as i64 >> 63) as u64 | 1 << 63);
        let mut pairs: Vec<(u64, u32)> = self.values.iter().map(ordered).zip(0..).collect();
        pairs.sort_unstable();
        pairs.into_iter().map(|(_, index)| index).collect()
    }

    pub(super) fn check_has_items(&self) -> Result<()> {
        if self.values.is_empty() {
            return Err(Error::input("there are no items", "give one item a line, the best first")
                .in_file(&self.path));
        }
        Ok(())
    }
}

impl std::fmt::Debug for Ranking {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ranking")
            .field("path", &self.path)
            .field("items", &self.values.len())
            .finish_non_exhaustive()
    }
}
