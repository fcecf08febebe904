//! What teachers and students ask for: frames that start full, access times, worksheets and exercises.

use expect_test::expect_file;
use serde_json::json;

use super::*;

const FULL_FRAMES: &str = "--resident '3(w) 0 2(u) 1(uw)' --last-used '1 2 0 3'";

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn each_policy_reads_its_own_part_of_the_start() {
    let policies = "fifo,lifo,lru,mru,nru,aging,clock,enhanced-clock,lfu,lfu:ties=lru,opt";
    let all =
        Shell::new().json(&format!("ousted cache explain --refs '9 3 0' {FULL_FRAMES} --policy {policies}"));
    let victims =
        all["explanations"].as_array().unwrap().iter().map(|shown| &shown["steps"][0]["evicted"][0]);
    assert_eq!(
        json!(victims.collect::<Vec<_>>()),
        json!(["3", "1", "1", "3", "2", "2", "2", "2", "3", "1", "2"])
    );
}

#[test]
fn resident_pages_choose_the_default_policies_and_capacity() {
    let run = Shell::new().json("ousted cache simulate --refs '1 4 2 5 1 3' --resident '[1, 2, 3]'");
    assert_eq!(each(&run["results"], "capacity"), json!([3, 3, 3, 3, 3]));
    assert_eq!(each(&run["results"], "cold_misses"), json!([2, 2, 2, 2, 2]));
    assert!(run["trace"]["notes"][0].as_str().unwrap().ends_with("sieve, arc, s3fifo"));
}

#[test]
fn a_start_that_cannot_hold_is_refused() {
    let shell = Shell::new().with("t.csv", "key,size\n1,5\n2,5\n");
    for (flags, phrase) in [
        ("--resident '1 2 3' --capacity 2", "--capacity 3"),
        ("--resident '1 2' --capacity 50%", "do not fit in 1 frame"),
        ("--resident '1 1(w)'", "twice"),
        ("--resident '1(x)'", "not a page with its marks"),
        ("--resident '1(u,w)'", "not a page with its marks"),
        ("--resident ''", "lists no page"),
        ("--resident '1 2' --last-used 2", "leaves out page \"1\""),
        ("--resident '1 2' --last-used '2 1 2'", "twice"),
        ("--resident '1 2' --last-used '2 3'", "not a resident page"),
        ("--last-used 1 --capacity 1", "there are none"),
        ("--resident 1 --policy lru,arc", "arc keeps state"),
        ("--resident 1 --policy lru:admit=second-hit", "no admission option"),
        ("--resident 1 --policy lru --capacity 1KiB", "no sizes"),
        ("--resident 1 --model kv", "page model"),
    ] {
        for command in ["simulate", "explain"] {
            shell.refuses(&format!("ousted cache {command} t.csv {flags}"), 2, phrase);
        }
    }
    shell.refuses("ousted cache simulate t.csv --resident 1 --sample 50%", 2, "leave out --sample");
}

#[test]
fn the_access_time_is_the_same_by_every_path() {
    let (shell, times) = (Shell::new(), "--hit-time 200ns --miss-time 8ms");
    for flags in ["--policy lru --capacity 3", "--policy lru,opt --capacity 3..7"] {
        let run = shell.json(&format!("ousted cache simulate {SILBERSCHATZ} {flags} {times}"));
        assert_eq!(run["results"][0]["mean_access_seconds"], 0.00480008);
    }
    let shown = shell.json(&format!("ousted cache explain {SILBERSCHATZ} --capacity 3 {times}"));
    assert_eq!(shown["mean_access_seconds"], 0.00480008);
    shell.refuses("ousted cache simulate --refs 1 --hit-time 1ns", 2, "--miss-time");
}

#[test]
fn a_narrow_table_keeps_its_counts_and_percentages() {
    let table = Shell::new()
        .out(&format!("COLUMNS=40 ousted cache simulate {SILBERSCHATZ} --policy fifo,lru --capacity 1..7"));
    assert!(table.contains(" 17 ") && table.contains(" 40.00%"), "{table}");
}

#[test]
fn a_worksheet_gives_nothing_away() {
    let shell = Shell::new();
    for format in ["table", "markdown", "latex"] {
        let [fifo, lifo] = [("fifo", "longest ago"), ("lifo", "last")].map(|(policy, rule)| {
            let flags =
                format!("--policy {policy} --capacity 3 --hit-time 1ns --miss-time 1ms --format {format}");
            shell
                .out(&format!("ousted cache explain {SILBERSCHATZ} {flags} --grid blank"))
                .replace(&policy.to_uppercase(), "")
                .replace(rule, "")
        });
        assert_eq!(fifo, lifo);
    }
}

#[test]
fn several_explanations_share_one_csv_header() {
    let text = Shell::new().out("ousted cache explain --refs a --policy fifo --capacity 1,2 --format csv");
    let rows: Vec<&str> = text.lines().collect();
    assert!(
        rows[0].ends_with("frame_1,state_1,policy,capacity") && rows[1].ends_with("a,'@1,,,fifo,1"),
        "{text}"
    );
}

#[test]
fn sheets_are_as_recorded() {
    for (name, flags) in [
        (
            "start.txt",
            format!("--refs '9 3 1(w) 0 2' {FULL_FRAMES} --policy opt,aging:bits=3:tick=2,clock:bits=2"),
        ),
        ("keys.tex", r"--refs 'a_b 50% \input{x} é 中 a_b' --capacity 2 --format latex".into()),
    ] {
        expect_file![format!("grids/{name}")]
            .assert_eq(&Shell::new().out(&format!("ousted cache explain {flags}")));
    }
}

#[test]
fn the_command_that_an_exercise_offers_gives_its_answers() {
    let shell = Shell::new();
    for goal in ["--differ fifo,lru,nru:tick=4", "--anomaly fifo"] {
        let found = shell.json(&format!("ousted cache exercise {goal}"));
        let shown = shell.json(shell.out(&format!("ousted cache exercise {goal}")).lines().last().unwrap());
        assert_eq!(each(&shown["explanations"], "misses"), each(&found["results"], "misses"));
    }
}
