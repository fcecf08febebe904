//! `-h` shows the common flags. `--help`, the man page and the completions have them all.

use std::collections::BTreeSet;

use super::*;

const MAX_FLAGS_IN_SHORT_HELP: usize = 20;
const COMMANDS_THAT_READ_A_TRACE: [&str; 8] =
    ["simulate", "curve", "size", "compare", "explain", "report", "inspect", "convert"];

/// The flags that start a line of the help, without their dashes.
fn listed_flags(help: &str) -> BTreeSet<&str> {
    help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next()).collect()
}

#[test]
fn the_short_help_is_a_short_subset_of_the_long_help() {
    let shell = Shell::new();
    for command in COMMANDS_THAT_READ_A_TRACE {
        let short_help = shell.out(&format!("ousted cache {command} -h"));
        let long_help = shell.out(&format!("ousted cache {command} --help"));
        let (common, all) = (listed_flags(&short_help), listed_flags(&long_help));
        assert!(common.is_subset(&all) && common.len() < all.len(), "{command}");
        assert!(common.contains("key-column") && common.len() <= MAX_FLAGS_IN_SHORT_HELP, "{short_help}");
        assert!(short_help.contains("see more with '--help'"), "{short_help}");
    }
}

#[test]
fn the_man_page_and_completions_keep_the_flags_that_the_short_help_hides() {
    let shell = Shell::new();
    let man_page = shell.out("ousted man").replace("\\-", "-");
    let completions = shell.out("ousted completions bash");
    for command in COMMANDS_THAT_READ_A_TRACE {
        for flag in listed_flags(&shell.out(&format!("ousted cache {command} --help"))) {
            let flag = format!("--{flag}");
            assert!(man_page.contains(&flag) && completions.contains(&flag), "{flag}");
        }
    }
    assert!(man_page.contains("The unit of the offset column"), "a hidden flag lost its description");
}
