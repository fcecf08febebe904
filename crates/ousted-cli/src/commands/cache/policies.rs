//! `cache policies`.

use std::io::Write;

use anyhow::Result;
use ousted::cache::{PolicyInfo, PolicyOption, policies, redis_policies};
use serde_json::json;

use crate::args::{Format, FormatArgs};
use crate::render::csv;
use crate::render::json::Json;
use crate::render::table::Table;

/// List the replacement policies and their options
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ousted cache policies")]
pub struct Policies {
    #[command(flatten)]
    output: FormatArgs,
}

fn all() -> impl Iterator<Item = &'static PolicyInfo> {
    policies().iter().chain(redis_policies())
}

/// `ties=load|lru`, with the default first.
fn spelled(option: &PolicyOption) -> String {
    format!(
        "{}={}",
        option.name,
        if option.choices.is_empty() { option.default.into() } else { option.choices.join("|") }
    )
}

impl Policies {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let rows = all().map(|it| {
            let options: Vec<String> = it.options.iter().map(spelled).collect();
            json!({"name": it.name, "aliases": it.aliases, "evicts": it.about, "bytes": it.serves_bytes(), "options": options})
        });
        Ok(match self.output.format {
            Format::Json => Json::new(out).list("policies", rows)?.end(),
            Format::Csv => csv::write(out, self.output.csv.no_header, rows),
            Format::Table => {
                let mut table = Table::new("<");
                table.row(["policy", "bytes", "evicts"]);
                for it in all() {
                    table.row([
                        &*[&[it.name], it.aliases].concat().join(", "),
                        if it.serves_bytes() { "yes" } else { "no" },
                        it.about,
                    ]);
                    table.rows(it.options.iter().map(|option| {
                        [format!("  :{}", spelled(option)), String::new(), format!("  {}", option.about)]
                    }));
                }
                table.write(out)
            }
        }?)
    }
}
