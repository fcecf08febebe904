//! What stands above and among the data, and whether following an error's advice gives the right answer.

use serde_json::{Value, json};

use crate::Shell;

const PAGES: &str = "4\n12\n4\n7\n9\n12\n7\n4\n1\n9\n";

/// The requests and distinct keys that `cache inspect` finds.
#[track_caller]
fn counts(shell: &Shell, arguments: &str) -> Value {
    let trace = &shell.json(&format!("ousted cache inspect {arguments}"))["trace"];
    json!([trace["requests"], trace["distinct_keys"]])
}

/// The notes, or the error, of `cache inspect`.
fn said(shell: &Shell, arguments: &str) -> String {
    shell.run(&format!("ousted cache inspect {arguments}")).err
}

#[test]
fn a_line_break_in_a_header_cell_leaves_it_a_header() {
    let header = "key,size,\"latency\n(ms)\"\n";
    let shell = Shell::new()
        .with("joined.csv", format!("{header}a,1,5\nb,2,5\n{header}a,1,5\n"))
        .with("bad.csv", format!("{header}a,1,5\n{header}b,ten,5\n"))
        .with("one.csv", "\"page\nnumber\"\n7\n8\n7\n")
        .with("laps.csv", "car,lap,\"lap\r\ntime\"\r\n7,1,61\r\n8,1,60\r\n")
        .with("a.csv", "\"model\nname\",\"score\n(mean)\"\nash,3\nelm,2\nfir,1\n")
        .with("b.csv", "\"model\nname\",\"score\n(mean)\"\nash,3\nelm,1\nfir,2\n");
    assert_eq!(counts(&shell, "joined.csv"), json!([3, 2]));
    assert!(said(&shell, "joined.csv").contains("1 repeated header"));
    shell.refuses("ousted cache inspect bad.csv", 1, "line 6");
    assert_eq!(counts(&shell, "one.csv"), json!([3, 2]));
    assert_eq!(shell.json("ousted race laps laps.csv")["standings"][0]["total_ms"], 60_000);
    for columns in ["--score-column 'score (mean)'", "--item-column 1 --score-column 2 --header yes"] {
        let result = shell.json(&format!("ousted rank compare a.csv b.csv {columns}"));
        assert_eq!((&result["items"], &result["discordant"]), (&json!(3), &json!(1)));
    }
}

#[test]
fn lines_are_skipped_before_detection_and_still_counted() {
    let long_preamble = "some words, 1\n".repeat(20_000);
    let shell = Shell::new()
        .with("t", format!("{long_preamble}key,size\na,1\nb,2\na,1\n"))
        .with("bad", "x\r\n\r\nkey,size\r\na,1\r\nb,ten\r\n")
        .with("contest", "x\n3 2\n1\ny\n")
        .with("laps", "car,lap,lap_time\n1,1,1\ncar,lap,lap_time\n7,1,61\n")
        .with("list", "Top\na\nb\n")
        .with("other", "Best\nb\na\n")
        .with("binary", [0; 24]);
    assert_eq!(counts(&shell, "t --skip-lines 20000"), json!([3, 2]));
    shell.refuses("ousted cache inspect bad --skip-lines 2", 1, "line 5");
    shell.refuses("ousted cache inspect contest --skip-lines 1 --trace-format contest", 1, "line 4");
    assert_eq!(shell.json("ousted race laps laps --skip-lines 2")["standings"][0]["car"], "7");
    assert_eq!(shell.json("ousted rank compare list other --skip-lines 1")["discordant"], 1);
    shell.refuses("ousted cache inspect list --skip-lines 9", 1, "it has 3 lines");
    shell.refuses("ousted cache inspect binary --skip-lines 1", 1, "no lines to skip");
    shell.refuses("ousted cache inspect --refs '1 2' --skip-lines 1", 2, "no lines to skip");
}

#[test]
fn the_lines_that_a_note_or_an_error_offers_to_skip_are_the_right_ones() {
    let string = PAGES.replace('\n', " ");
    for (top, pages, named) in [
        ("3\nFIFO\n", PAGES, "\"FIFO\""),
        ("# lab 4\n\nLRU\n", PAGES, "\"LRU\""),
        ("10\n", PAGES, "may count the 10 keys"),
        ("FIFO\n3\n10\n", PAGES, "may count the 10 keys"),
        ("13 3 10\n", PAGES, "several fields"),
        ("13 3 10 1\n", PAGES, "several fields"),
        ("frames: 3\n3\nFIFO\n", PAGES, "several fields"),
        ("3\nFIFO\n", "A\nB\nA\nC\nD\nB\nC\nA\nE\nD\n", "among the letters"),
        ("13 3\n", PAGES, "does not count"),
        ("3\n", &string, "reference string"),
        ("3\nFIFO\n", &string, "reference string"),
    ] {
        let shell = Shell::new().with("t", format!("{top}{pages}"));
        let (advice, cure) = (said(&shell, "t"), format!("--skip-lines {}", top.lines().count()));
        assert!(advice.contains(named) && advice.contains(&cure), "{top}: {advice}");
        assert_eq!(advice.matches("--skip-").count(), 1, "{advice}");
        assert!(!advice.contains("--trace-format keys"), "{advice}");
        assert_eq!(counts(&shell, &format!("t {cure}")), json!([10, 5]));
    }
}

#[test]
fn a_wrapped_reference_string_is_never_offered_as_keys() {
    for text in ["7 0 1 2\n0 3 0 4\n2 3\n", "7, 0, 1, 2, 0, 3,\n0, 4, 2, 3.\n", "h a b c a d a e c\nd\n"] {
        let shell = Shell::new().with("t", text).with("joined", text.replace('\n', " "));
        let advice = said(&shell, "t --skip-bad-lines");
        assert!(advice.contains("join the lines") && !advice.contains("--trace-format"), "{advice}");
        assert_eq!(counts(&shell, "joined"), json!([10, 6]));
    }
}

#[test]
fn an_end_mark_is_named_however_far_down_it_is() {
    let shell = Shell::new().with("t", PAGES.repeat(10_000) + "-1\n").with("clean", PAGES);
    assert!(said(&shell, "t").contains("the last line, \"-1\""));
    assert_eq!(counts(&shell, "t"), json!([100_001, 6]));
    assert!(!said(&shell, "clean").contains("note"));
}

#[test]
fn skipping_bad_lines_is_offered_only_for_accidents() {
    let rows = |good: usize, times: usize| ("a,1\n".repeat(good) + "b,ten\n").repeat(times);
    for (text, is_offered) in [
        (format!("key,size\n{}", rows(1, 1)), true),
        (format!("key,size\n{}", rows(30, 50)), true),
        (format!("key,size\n{}", rows(1, 5)), false),
        (format!("key,size\n{}", rows(0, 500)), false),
        (format!("{PAGES}7 0 1\n{PAGES}"), false),
        ("7 0 1 2 0 3 0 4\n3\n4\n".into(), false),
        ("where,what\n0041f7a0,R\n0041f7a4,W\n".into(), false),
    ] {
        let run = Shell::new().with("t", &text).run("ousted cache inspect t");
        assert_eq!((run.status, run.err.contains("--skip-bad-lines")), (Some(1), is_offered), "{run:?}");
    }
    let shell = Shell::new().with("t", format!("key,size\na,1\n{}", rows(0, 50)));
    assert!(said(&shell, "t --skip-bad-lines").contains("50 of the first 52 lines are bad"));
}

#[test]
fn keys_become_addresses_in_the_base_that_is_given() {
    let shell = Shell::new()
        .with("keys", "address\n0100\n199\n200\n")
        .with("marked", "100 R\n199 W\n200 R\n")
        .with("contest", "2 3\n100\n199\n200\n")
        .with("hex", "0x1000\n0x1fff\n0x2000\n")
        .with("bare", "1000\n1fff\n2000\n");
    for name in ["keys", "marked", "contest"] {
        assert_eq!(counts(&shell, &format!("{name} --address-base 10 --page-size 100")), json!([3, 2]));
    }
    assert_eq!(counts(&shell, "marked --address-base 16"), json!([3, 1]));
    assert!(said(&shell, "hex").contains("--address-base 16"));
    shell.refuses("ousted cache inspect bare --address-base 10", 1, "--address-base 16");
    for name in ["hex", "bare"] {
        assert_eq!(counts(&shell, &format!("{name} --address-base 16")), json!([3, 2]));
    }
}
