//! Answers, and the names that programs rely on.

use serde_json::json;

use super::*;

#[test]
fn the_contest_samples() {
    let shell = Shell::new();
    for (problem, input, answer) in [
        ("cache", r"3 6\n1\n2\n3\n2\n4\n1\n", "4 2 1"),
        ("cache", r"2 5\n1\n2\n2\n1\n3\n", "3 2"),
        ("cache", r"3 1\n9\n", "9 -1 -1"),
        ("race", r"4 3\n3\n4\n3\n", "3 1 4 2"),
        ("race", r"10 4\n4\n4\n4\n1\n", "1 4 2 3 5 6"),
        ("race", r"5 10\n1\n1\n1\n3\n2\n2\n2\n5\n4\n4\n", "2 1 3 4 5"),
        ("rank", r"10 7\n5 1 2 9 3 4 6\n", "7 8 10"),
        ("rank", r"5 4\n1 2 3 4\n", "5"),
    ] {
        let solve = format!("printf '{input}' | ousted {problem} solve --strict");
        assert_eq!(shell.out(&solve), format!("{answer}\n"));
        assert_eq!(shell.out(&format!("{solve} --explain")).lines().last(), Some(answer));
    }
    assert_eq!(shell.out("echo 2 2 2 1 | ousted rank solve"), "\n");
    assert!(shell.run("echo 1 1 -1 | ousted cache solve").err.contains("looks like an empty frame"));
}

#[test]
fn the_fuller_results() {
    let shell = Shell::new();
    assert_eq!(
        shell.json("echo 3 3 5 5 6 | ousted cache solve"),
        json!({"frames": [5, 6, null], "hits": 1, "misses": 2})
    );
    assert_eq!(shell.json("echo 3 1 3 | ousted rank solve"), json!({"completion": [1, 2], "inversions": 2}));
    assert_eq!(
        shell.json("echo 2 1 1 | ousted race solve")["standings"][1],
        json!({"position": 2, "car": "2", "laps_behind": 1})
    );
}

#[test]
fn every_csv_keeps_its_columns() {
    let shell = Shell::new().with("l", "car,lap,lap_time\n7,1,60\n").with("r", "a\nb\n");
    let headers = [
        "cache simulate --refs a",
        "cache curve --refs a",
        "cache size --refs a --hit-ratio 1%",
        "cache explain --refs a --capacity 1",
        "cache inspect --refs a",
        "cache policies",
        "cache formats",
        "race laps l",
        "rank compare r r",
        "rank complete r --reference r",
    ]
    .map(|command| {
        let [whole, bare] =
            ["", "--no-header"].map(|flag| shell.out(&format!("ousted {command} --format csv {flag}")));
        assert_eq!(whole.split_once('\n').unwrap().1, bare);
        format!("{command}\n  {}\n", whole.lines().next().unwrap())
    });
    expect_test::expect_file!["grids/csv-headers.txt"].assert_eq(&headers.concat());
}

#[test]
fn results_come_in_the_order_asked() {
    let run = Shell::new()
        .json(&format!("ousted cache simulate {SILBERSCHATZ} --policy lfu,fifo --capacity 3,34%"));
    let results: Vec<_> = run["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["policy"], it["capacity"], it["misses"], it["bytes_missed"]]))
        .collect();
    let lfu = "lfu:ties=load:counts=reset";
    assert_eq!(
        json!(results),
        json!([[lfu, 3, 13, null], [lfu, 2, 15, null], ["fifo", 3, 15, null], ["fifo", 2, 15, null]])
    );
}

#[test]
fn all_means_every_policy_that_applies() {
    let shell = Shell::new().with("t.csv", "key,size\na,5\n");
    let count = |capacity| {
        shell.json(&format!("ousted cache simulate t.csv --policy all --capacity {capacity}"))["results"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!((count("9"), count("9B")), (32, 22));
    shell.refuses("ousted cache simulate t.csv --policy lru,opt --capacity 9B", 2, "opt has no meaning");
    shell.refuses("ousted cache simulate --refs a --capacity 9B", 2, "--page-size");
    shell.refuses("ousted cache simulate nowhere", 1, "nowhere");
}

#[test]
fn seeded_streams_never_change() {
    let shell = Shell::new();
    let keys = ["zipf --alpha 0.9", "uniform", "loop", "scan"].map(|it| {
        shell.out(&format!("ousted cache generate {it} --requests 12 --keys 3 --seed 5 | tr '\\n' ' '"))
    });
    let sum = shell.out("ousted cache generate zipf --requests 50000 --keys 2000000 --alpha 0.9 | cksum");
    let random = &shell.json(&format!("ousted cache simulate {SILBERSCHATZ} --policy random --capacity 3"))["results"]
        [0]["misses"];
    expect_test::expect![[r#"
        2 0 1 0 0 1 1 1 0 0 0 0
        2 0 2 0 0 2 1 2 0 0 1 1
        0 1 2 0 1 2 0 1 2 0 1 2
        2 0 2 3 4 5 0 0 2 6 7 8
        1277572803 267184
        16"#]]
    .assert_eq(&format!("{}\n{sum}{random}", keys.map(|it| it.trim().to_owned()).join("\n")));
}

#[test]
fn undefined_and_unreachable_are_null_and_said() {
    let shell = Shell::new().with("t", "name,rank\na,1\nb,1\n");
    assert_eq!(shell.json("ousted rank compare t t --rank-column rank")["tau_b"], Value::Null);
    let size = "ousted cache size --refs 'a b a b' --hit-ratio 51% --policy lru";
    assert_eq!(shell.json(size)["results"][0]["capacity"], Value::Null);
    assert!(shell.out(size).contains("The best possible hit ratio is 50.00%"));
    assert!(
        shell
            .out("ousted cache curve --refs '1 2 3 4 1 2 5 1 2 3 4 5' --policy fifo")
            .contains("Belady's anomaly: fifo misses 9 at 3")
    );
}

#[test]
fn the_smallest_inputs_can_be_drawn() {
    let shell = Shell::new().with("laps", "car,lap,lap_time\n7,1,60\n").with("race", "1 0");
    for command in [
        "cache curve --refs a --plot",
        "cache report --refs a --output",
        "race laps laps --plot",
        "race solve race --plot",
    ] {
        let picture = shell.out(&format!("rm -f f; COLUMNS=20 ousted {command} f > table && cat f"));
        assert!(picture.contains("<polygon") && !picture.contains("NaN"), "{command}");
    }
}

#[test]
fn the_manual_and_the_completions_know_the_commands() {
    for command in ["man", "completions bash", "completions zsh", "completions fish"] {
        let text = Shell::new().out(&format!("ousted {command}")).replace('\\', "");
        assert!(text.contains("hit-ratio") && text.contains("score-column"), "{command}");
    }
}
