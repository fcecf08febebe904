//! Sets, levels and working sets, and how they meet the other commands.

use serde_json::json;

use super::*;

const PROGRAM: &str = "I  0040003e,4\n L 00001010,8\n M 00001014,4\n S 00002010,8\n L 00001010,8\n";

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn an_address_stays_in_view_beside_its_parts() {
    let shell = Shell::new().with("t", PROGRAM);
    let steps =
        &shell.json("ousted cache explain t --policy lru:ways=1 --capacity 256B --line-size 64")["steps"];
    assert_eq!(each(steps, "address"), json!([0x40003e, 0x400040, 0x1010, 0x1014, 0x2010, 0x1010]));
    assert_eq!(each(steps, "offset"), json!([62, 0, 16, 20, 16, 16]));
    assert_eq!(each(steps, "set"), json!([0, 1, 0, 0, 0, 0]));
    assert_eq!(each(steps, "miss_cause"), json!(["cold", "cold", "cold", null, "cold", "conflict"]));
    for (policy, is_said) in [("lru", true), ("lru:ways=1", false)] {
        let run = shell.run(&format!("ousted cache simulate t --policy {policy} --capacity 2"));
        assert_eq!(run.err.contains("fully associative"), is_said, "{run:?}");
    }
}

#[test]
fn capacities_that_ousted_chooses_are_whole_sets() {
    let shell = Shell::new();
    for (question, capacities) in [
        ("simulate", json!([3, 6, 12, 24])),
        ("simulate --capacity 50%", json!([9])),
        ("curve --points 2", json!([12, 24])),
        ("curve --points all", json!([3, 6, 9, 12, 15, 18, 21])),
    ] {
        let run = shell.json(&format!("ousted cache {question} --refs '(1..20)x2' --policy lru:ways=3"));
        assert_eq!(each(&run["results"], "capacity"), capacities, "{question}");
    }
}

#[test]
fn what_has_no_meaning_with_sets_is_refused() {
    let shell = Shell::new().with("t", PROGRAM).with("t.csv", "key,size\n1,5\n2,6\n");
    for (arguments, status, phrase) in [
        ("simulate t --policy lru:ways=4 --capacity 6", 2, "such as 4"),
        ("simulate t --policy lru:ways=2 --capacity 1000B --line-size 64", 2, "such as 1024B"),
        ("simulate --refs 'a b' --policy lru:ways=2", 1, "--refs '0 8 0 6'"),
        ("simulate t.csv --policy lru:ways=2 --capacity 1KiB", 2, "--line-size"),
        ("simulate t.csv --policy lru:allocate=no --model kv", 2, "--model page"),
        ("simulate t --policy lru:ways=2 --sample 50%", 2, "leave out --sample"),
        ("simulate t --policy lru:ways=2 --resident '1 2'", 2, "ways"),
        ("size t --policy working-set --hit-ratio 10%", 2, "curve"),
        ("report t --reference opt:ways=2 --output f", 2, "curve"),
        ("exercise --anomaly fifo:ways=2", 2, "one more frame"),
        ("levels t --level lru:ways=2", 2, "needs a capacity"),
        ("levels t --level lru:capacity=1KiB:ways=3", 2, "whole number of sets"),
        ("levels t --level lru:capacity=4:line=48B --level lru:capacity=4", 2, "do not fit together"),
        ("levels t --level lru:capacity=4:time=1ns", 2, "--miss-time"),
        ("levels t --level lru:capacity=4:time=1ns --miss-time 9cycles", 2, "some are not"),
        ("levels t.csv --level lru:capacity=4 --convention cachelab", 2, "a trace of addresses"),
        ("levels t.csv --level lru:capacity=4 --overhead 8", 2, "no deletes or expiry"),
    ] {
        shell.refuses(&format!("ousted cache {arguments}"), status, phrase);
    }
}

#[test]
fn a_level_of_code_gets_fetches_or_says_that_there_are_none() {
    let shell = Shell::new().with("t.din", "2 400\n0 800\n");
    let levels = "ousted cache levels --level lru:capacity=4:holds=code --level lru:capacity=4";
    assert_eq!(each(&shell.json(&format!("{levels} t.din"))["levels"], "fetches"), json!([1, 1]));
    assert!(shell.run(&format!("{levels} --refs '1 2'")).err.contains("the trace has no fetches"));
}

#[test]
fn an_answer_that_is_another_policys_is_noticed() {
    let shown =
        Shell::new().json("ousted cache explain --refs '1 2 3 4 1 2 5 1 2 3 4 5' --capacity 3 --answer 9");
    assert_eq!(shown["other_policies"][0], "fifo");
}

#[test]
fn each_sheet_has_its_rules_and_a_key() {
    let shell = Shell::new();
    let exercise = "ousted cache exercise --differ fifo,clock:load-bit=0 --sheets 3";
    let text = shell.out(&format!("{exercise} --format latex --title 'Q & A'"));
    for (phrase, count) in [
        ("Name: ", 3),
        (r"\section*{Q \& A, sheet", 3),
        (r"\section*{Answer key: ", 3),
        ("use bit at 0", 6),
        ("load", 0),
    ] {
        assert_eq!(text.replace("loaded", "").matches(phrase).count(), count, "{phrase}");
    }
    let first = shell.json("ousted cache exercise --differ fifo,clock:load-bit=0");
    assert_eq!(shell.json(exercise)["sheets"][0], first);
}

/// Lackey and Cachegrind must see the same addresses, so the program has no C library, and keeps off the stack.
#[test]
#[ignore = "needs Valgrind"]
fn a_recorded_program_gives_cachegrinds_nine_counts() {
    let shell = Shell::new().with("walk.c", include_str!("walk.c"));
    shell.out("cc -O1 -static -nostdlib -fno-stack-protector walk.c -o walk");
    shell.out("valgrind --tool=lackey --trace-mem=yes --log-file=walk.trace ./walk");
    for caches in
        [[(1024, 2, 32), (4096, 4, 32), (16384, 8, 64)], [(128, 1, 64), (3072, 3, 64), (12288, 6, 128)]]
    {
        let (mut theirs, mut ours) = (String::new(), String::new());
        for ((size, ways, line), (name, holds)) in
            caches.into_iter().zip([("I1", "code"), ("D1", "data"), ("LL", "both")])
        {
            theirs += &format!(" --{name}={size},{ways},{line}");
            ours += &format!(" --level lru:capacity={size}B:ways={ways}:line={line}B:holds={holds}");
        }
        shell.out(&format!(
            "valgrind --tool=cachegrind --cache-sim=yes{theirs} --cachegrind-out-file=out ./walk"
        ));
        let found = shell.json(&format!("ousted cache levels walk.trace --convention cachegrind{ours}"));
        let counts =
            [(0, "fetches", "fetch_misses"), (1, "reads", "read_misses"), (1, "writes", "write_misses")]
                .map(|(first, all, missed)| [(first, all), (first, missed), (2, missed)])
                .map(|kind| kind.map(|(level, field)| found["levels"][level][field].to_string()).join(" "));
        assert_eq!(shell.out("grep ^summary: out").trim(), format!("summary: {}", counts.join(" ")));
    }
}
