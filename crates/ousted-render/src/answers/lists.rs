//! The lists of policies and of formats.

use std::io::{self, Write};

use ousted::cache::{
    PolicyGroup, PolicyInfo, PolicyOption, admission_options, cache_options, policies, server_policies,
    trace_formats,
};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::table::Table;
use crate::{Answer, View, csv};

pub struct Policies;

impl Serialize for Policies {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map([("policies", policy_rows())])
    }
}

impl Answer for Policies {
    fn write_table(&self, out: &mut dyn Write, _: View<'_>) -> io::Result<()> {
        table().write(out)
    }

    fn write_csv(&self, out: &mut dyn Write, view: View<'_>) -> io::Result<()> {
        csv::write(out, view.no_header, policy_rows())
    }
}

fn policy_rows() -> Vec<Value> {
    let row = |it: &PolicyInfo| {
        let options: Vec<String> = it.options.iter().map(spelled).collect();
        json!({
            "name": it.name, "aliases": it.aliases, "evicts": it.about, "bytes": it.serves_bytes(),
            "options": options, "admission": it.takes_admission(),
        })
    };
    all().map(row).collect()
}

fn all() -> impl Iterator<Item = &'static PolicyInfo> {
    policies().iter().chain(server_policies())
}

/// `ties=load|lru`, with the default first.
fn spelled(option: &PolicyOption) -> String {
    format!(
        "{}={}",
        option.name,
        if option.choices.is_empty() { option.default.into() } else { option.choices.join("|") }
    )
}

fn option_row(option: &PolicyOption) -> [String; 3] {
    [format!("  :{}", spelled(option)), String::new(), format!("  {}", option.about)]
}

pub fn title(group: PolicyGroup) -> String {
    match group {
        PolicyGroup::Textbook => "From textbooks".into(),
        PolicyGroup::Bound => "Bounds".into(),
        PolicyGroup::Server(name) => format!("From {name}"),
        _ => "From research".into(),
    }
}

fn table() -> Table {
    let mut table = Table::new("<");
    let mut groups = vec![PolicyGroup::Textbook, PolicyGroup::Research, PolicyGroup::Bound];
    groups.extend(server_policies().map(PolicyInfo::group));
    groups.dedup();
    for group in groups {
        let members: Vec<&PolicyInfo> = all().filter(|it| it.group() == group).collect();
        let Some(last) = members.last() else { continue };
        let share_options = matches!(group, PolicyGroup::Server(_)) && members.len() > 1;
        table.row([&title(group), "bytes", "evicts"]);
        for it in &members {
            let names = [&[it.name], it.aliases].concat().join(", ");
            table.row([names.as_str(), if it.serves_bytes() { "yes" } else { "no" }, it.about]);
            if !share_options {
                table.rows(it.options.iter().map(option_row));
            }
        }
        if share_options {
            table.row(["each of these", "", ""]);
            table.rows(last.options.iter().map(option_row));
        }
        table.row([""; 3]);
    }
    table.row(["Admission", "", "for any policy from textbooks or research"]);
    table.rows(admission_options().iter().map(option_row));
    table.row([""; 3]).row(["Sets and writes", "", "for those, and for opt and opt-size"]);
    table.rows(cache_options().iter().map(option_row));
    table
}

pub struct Formats;

impl Serialize for Formats {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map([("formats", format_rows())])
    }
}

impl Answer for Formats {
    fn write_table(&self, out: &mut dyn Write, _: View<'_>) -> io::Result<()> {
        let lines = trace_formats()
            .iter()
            .flat_map(|it| [[it.name.into(), it.about.into()], [String::new(), format!("  {}", it.sample)]]);
        Table::new("<").rows(lines).write(out)
    }

    fn write_csv(&self, out: &mut dyn Write, view: View<'_>) -> io::Result<()> {
        csv::write(out, view.no_header, format_rows())
    }
}

fn format_rows() -> Vec<Value> {
    trace_formats()
        .iter()
        .map(|it| json!({"name": it.name, "about": it.about, "sample": it.sample}))
        .collect()
}
