//! What `-h` shows, and the pointers for what people often type instead of a command or a flag.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Command, CommandFactory};
use ousted::cache::TraceFormat;

use super::Cli;

/// The flags that `-h` shows, in order, for each command that has many. `--help` shows them all.
const COMMON_FLAGS: [(&str, &str); 9] = [
    ("simulate", "policy capacity refs ttl warmup sample key-column size-column plot format"),
    ("curve", "policy capacity points unit ttl sample key-column size-column plot format"),
    ("size", "hit-ratio policy unit ttl warmup sample key-column size-column format"),
    ("compare", "policy capacity baseline warmup limit trace-format key-column plot format"),
    ("explain", "refs policy capacity resident answer grid steps page-size hit-time miss-time"),
    ("levels", "level convention miss-time refs address-base trace-format limit format"),
    ("report", "output policy hit-ratio capacity unit ttl sample key-column size-column title"),
    ("inspect", "trace-format key-column size-column page-size limit format"),
    ("convert", "output to trace-format key-column size-column page-size limit"),
];

/// The whole command line. `is_short` lays it out for `-h`, with no groups.
pub fn command(is_short: bool) -> Command {
    let shorten = |command: Command, common: &str| {
        command.mut_args(|arg| match arg.get_long().map(|name| common.split(' ').position(|it| it == name)) {
            Some(Some(place)) if is_short => arg.help_heading(None).display_order(place),
            Some(None) => arg.hide_short_help(true),
            _ => arg,
        })
    };
    Cli::command().mut_subcommand("cache", |cache| {
        cache.mut_subcommands(|command| match COMMON_FLAGS.iter().find(|it| it.0 == command.get_name()) {
            Some((_, common)) => shorten(command, common),
            None => command,
        })
    })
}

/// Adds a tip to a refusal of the command line, where it is plain what was meant.
pub fn with_pointer(mut error: clap::Error) -> clap::Error {
    let given = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let tip = match error.kind() {
        ErrorKind::UnknownArgument if given(ContextKind::InvalidArg) == "--frames" => {
            "the number of frames is --capacity".into()
        }
        ErrorKind::InvalidValue if given(ContextKind::InvalidValue).parse::<&TraceFormat>().is_ok() => {
            let name = given(ContextKind::InvalidValue);
            format!("--format is for the result; to read such a trace, give --trace-format {name}")
        }
        ErrorKind::UnknownArgument if given(ContextKind::InvalidArg) == "--format" => {
            "the input's format is --trace-format, and that of a trace to be written is --to".into()
        }
        ErrorKind::InvalidSubcommand => {
            let (name, root) = (given(ContextKind::InvalidSubcommand), Cli::command());
            let parents = root.get_subcommands().filter(|parent| parent.find_subcommand(&name).is_some());
            let meant: Vec<String> = parents.map(|parent| format!("`ousted {parent} {name}`")).collect();
            if meant.is_empty() {
                return error;
            }
            format!("that is {}", meant.join(" or "))
        }
        _ => return error,
    };
    for guess in [ContextKind::SuggestedArg, ContextKind::SuggestedSubcommand, ContextKind::SuggestedValue] {
        error.remove(guess);
    }
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    error
}
