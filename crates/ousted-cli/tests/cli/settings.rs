//! The library mentions settings, and leaves it to each front end to spell them.

use std::collections::BTreeSet;

use super::*;

/// The word after each `marker` in the text.
fn words_after<'a>(text: &'a str, marker: &'a str) -> impl Iterator<Item = &'a str> {
    let ends_word = |letter: char| !letter.is_ascii_alphanumeric() && !"-_".contains(letter);
    text.split(marker)
        .skip(1)
        .filter_map(move |rest| rest.split(ends_word).next())
        .filter(|it| !it.is_empty())
}

/// The flags in the help of a command and of all those below it, without their dashes.
fn flags_of(shell: &Shell, command: &str) -> BTreeSet<String> {
    let help = shell.out(&format!("{command} --help"));
    let mut flags: BTreeSet<String> = words_after(&help, " --").map(String::from).collect();
    let listed = help.lines().skip_while(|line| *line != "Commands:").take_while(|line| !line.is_empty());
    for name in listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()) {
        if !["", "help"].contains(&name) {
            flags.extend(flags_of(shell, &format!("{command} {name}")));
        }
    }
    flags
}

/// Each source file below a path, without its tests and comments.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    let name = path.file_name().unwrap().to_string_lossy();
    if name.contains("tests") || name == "message.rs" {
        return Vec::new();
    }
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let code = text.lines().take_while(|line| *line != "mod tests {");
    vec![(
        path.into(),
        code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"),
    )]
}

#[test]
fn the_library_spells_no_flag_and_mentions_only_real_ones() {
    let flags = flags_of(&Shell::new(), "ousted");
    for (path, code) in sources(&repository().join("crates/ousted/src")) {
        for word in words_after(&code, "--") {
            let is_sglangs = word == "page-size" && path.ends_with("prefix/config.rs");
            assert!(is_sglangs || !flags.contains(word), "{} spells --{word}", path.display());
        }
    }
    let settings = std::fs::read_to_string(repository().join("crates/ousted/src/base/setting.rs")).unwrap();
    let variants = settings.split_once("pub enum Setting {").unwrap().1.split_once('}').unwrap().0;
    for variant in variants.split_whitespace() {
        let name = variant.trim_end_matches(',');
        assert!(
            flags.iter().any(|flag| flag.replace('-', "").eq_ignore_ascii_case(name)),
            "{name} is no flag"
        );
    }
}

#[test]
fn a_count_of_zero_is_refused_in_plain_words() {
    for flag in ["--threads", "--limit"] {
        Shell::new().refuses(
            &format!("ousted cache simulate --refs 1 {flag} 0"),
            2,
            "give a whole number, 1 or more",
        );
    }
}
