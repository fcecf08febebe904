//! Reads JSON Lines with `hash_ids` and `input_length` as one request a prompt. Its detail is its tokens.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::line::{Line, PROMPT_LENGTH, settle_block};
use super::tree::Tree;
use crate::base::{Setting, message};
use crate::cache::trace::format::OwnReader;
use crate::cache::trace::formats::jsonl::{self, PROMPT_BLOCKS, columns_called, read_sample};
use crate::cache::trace::prelude::*;
use crate::cache::trace::table::json_fields::{JsonFields, place_of, write_cell};
use crate::cache::trace::table::rows::{RowReader, read_time};
use crate::cache::trace::time::rotation::refuse_compressed_part;
use crate::cache::types::ServerFacts;
use crate::input::{Lines, Reservation};

/// Segments and pieces are numbered in 32 bits, and a segment makes up to two pieces.
const MAX_SEGMENTS: usize = 1 << 30;

/// The files of one trace have one tree.
#[derive(Clone, Debug, Default)]
pub(super) struct SharedTree(Arc<Mutex<Tree>>);

impl SharedTree {
    pub(super) fn lock(&self) -> MutexGuard<'_, Tree> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Debug)]
struct Reader {
    /// Whether the user chose a policy that needs prompts. If not, any other trace is left to its format.
    is_required: bool,
    tree: SharedTree,
}

pub(super) fn new(is_required: bool) -> Arc<dyn OwnReader> {
    Arc::new(Reader { is_required, tree: SharedTree::default() })
}

impl OwnReader for Reader {
    fn takes(&self, format: &TraceFormat, source: &Source, options: &TraceOptions) -> bool {
        let has_prompts = || {
            let (names, sample) = read_sample(source);
            let has = |field| names.iter().any(|name| name == field);
            // The first line may be longer than the sample.
            has(PROMPT_BLOCKS) && (has(PROMPT_LENGTH) || sample.0.is_empty())
        };
        format.name == jsonl::FORMAT.name
            && (self.is_required || setting_for_keys(options).is_none() && has_prompts())
    }

    fn open(&self, source: Source, options: &TraceOptions) -> Result<Opened> {
        if let Some(setting) = setting_for_keys(options) {
            let cure = "leave it out, or choose a policy such as lru, which takes each block for a key";
            return Err(Error::usage(message!(setting, " does not apply to a prefix cache"), cure));
        }
        let (mut names, _, sample) = jsonl::columns(&source, options)?;
        let mut column = |field: &str| match names.iter().position(|name| name == field) {
            Some(column) => Ok(column),
            None if sample.0.is_empty() => {
                names.push(field.into());
                Ok(names.len() - 1)
            }
            None => Err(Error::input(
                format!("its lines have no field {field}, which a prefix cache needs"),
                format!(
                    "give each prompt's {PROMPT_BLOCKS} and {PROMPT_LENGTH}, or choose a policy such as lru"
                ),
            )),
        };
        let (ids_column, tokens_column) = (column(PROMPT_BLOCKS)?, column(PROMPT_LENGTH)?);
        let mut line = Line::new(ids_column, tokens_column);
        if let Some(block) = line.usual_block(&sample) {
            settle_block(&mut self.tree.lock(), block)?;
        }

        // The table's reader finds the times and their unit, and applies the filters.
        let as_table = TraceOptions {
            key_column: Some(PROMPT_BLOCKS.into()),
            model: Some(Model::Page),
            ..options.clone()
        };
        let table = RowReader::for_table(columns_called(&names), &sample, &as_table, |naming| naming)?;
        let mut wanted = vec![ids_column, tokens_column];
        wanted.extend(table.time.iter().map(|time| time.column).chain(table.filter.columns()));
        let decoder = PromptDecoder {
            memory: Reservation::new(&source.windows),
            lines: Lines::new(source),
            rest: 0..0,
            cells: vec![Vec::new(); names.len()],
            fields: JsonFields::wanting(names, |column| wanted.contains(&column)),
            wanted,
            table,
            line,
            tree: self.tree.clone(),
            tree_memory: 0,
        };
        Ok(Opened { model: Some(Model::Prefix), ..Opened::new(decoder, Shape::Keys) })
    }
}

/// The first setting that makes sense only if each block is a key.
fn setting_for_keys(options: &TraceOptions) -> Option<Setting> {
    let settings = [
        (Setting::Model, options.model.is_some()),
        (Setting::KeyColumn, options.key_column.is_some()),
        (Setting::SizeColumn, options.size_column.is_some()),
        (Setting::SizeUnit, options.size_unit.is_some()),
        (Setting::OffsetColumn, options.offset_column.is_some()),
        (Setting::OpColumn, options.op_column.is_some()),
        (Setting::TtlColumn, options.ttl_column.is_some()),
        (Setting::CountColumn, options.count_column.is_some()),
        (Setting::WriteOps, !options.write_ops.is_empty()),
        (Setting::DeleteOps, !options.delete_ops.is_empty()),
        (Setting::PageSize, options.page_size.is_some()),
        (Setting::AddressBase, options.address_base.is_some()),
        (Setting::SkipEmpty, options.skip_empty),
    ];
    settings
        .into_iter()
        .find_map(|(setting, is_given)| is_given.then_some(setting))
        .or(options.kv.first_given())
}

struct PromptDecoder {
    lines: Lines,
    /// The unread part of the line. Two objects share one where a file with no last line end was joined to another.
    rest: Range<usize>,
    fields: JsonFields,
    /// The columns that are read, and the current object's cell in every column.
    wanted: Vec<usize>,
    cells: Vec<Vec<u8>>,
    table: RowReader,
    line: Line,
    tree: SharedTree,
    /// What this file has added to the tree.
    tree_memory: u64,
    memory: Reservation,
}

impl PromptDecoder {
    fn push_object(&mut self, sink: &mut Sink) -> Result<()> {
        let line = self.lines.line();
        let text = scan::trim(&line[std::mem::take(&mut self.rest)]);
        if text.is_empty() {
            return Ok(());
        }
        let (place, len) = (place_of(text, line), self.fields.read_first_of(text)?);
        self.rest = place.start + len..place.end;
        for &column in &self.wanted {
            write_cell(&text[self.fields.value(column)], &mut self.cells[column])?;
        }
        if !self.table.filter.keeps(|column| &self.cells[column]) {
            return Ok(());
        }
        self.line.read(&self.cells)?;
        let mut tree = self.tree.lock();
        self.line.check_fits(&mut tree)?;
        if tree.segments.len() >= MAX_SEGMENTS {
            let cure = message!("read less with ", Setting::Limit);
            return Err(Error::limit("the trace has too many different prompts", cure));
        }
        if let Some(column) = self.table.time.as_ref().map(|time| time.column)
            && let Some(time) =
                read_time(&mut self.table.time, &self.cells[column], &self.table.cells.columns, sink)?
        {
            sink.set_time(time);
        }
        let memory_before = tree.memory();
        sink.set_detail(self.line.tokens.into());
        sink.push(Key::Number(tree.add(&self.line.ids, self.line.tokens).into()), 0, Op::READ);
        let growth = tree.memory() - memory_before;
        drop(tree);
        if growth > 0 { self.count_memory(growth) } else { Ok(()) }
    }

    fn count_memory(&mut self, growth: u64) -> Result<()> {
        self.tree_memory += growth;
        if self.memory.take(self.tree_memory).is_ok() {
            return Ok(());
        }
        // The pipeline's refusal advises a limit for what was asked for, so ask for what the whole file may need.
        let Source { length, bytes_read, .. } = &self.lines.source;
        let times = length.map_or(1, |length| length.div_ceil(bytes_read.load(Relaxed).max(1)));
        self.memory.take(self.tree_memory.saturating_mul(2 * times)).ok();
        Err(Error::limit("no memory is left for the prompts", "give more"))
    }
}

impl Decoder for PromptDecoder {
    fn fill(&mut self, sink: &mut Sink) -> Result<bool> {
        while !sink.is_full() {
            if self.rest.is_empty() {
                if !self.lines.advance()? {
                    return self.table.finish(sink);
                }
                let line = self.lines.line();
                self.rest = 0..if scan::is_blank_or_comment(line) { 0 } else { line.len() };
            } else if let Err(error) = self.push_object(sink) {
                refuse_compressed_part(self.lines.line())?;
                sink.reject(self.lines.locate(error), 1)?;
            }
        }
        Ok(true)
    }

    fn notes(&self) -> Vec<Message> {
        self.table.notes()
    }

    fn server(&self) -> Option<ServerFacts> {
        Some(ServerFacts::new(self.tree.clone()))
    }
}
