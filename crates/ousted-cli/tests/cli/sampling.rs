//! `--sample`.

use super::*;

fn shell() -> Shell {
    let shell = Shell::new();
    shell.out("ousted cache generate zipf --requests 70000 --keys 20000 --output t.txt");
    shell
}

#[test]
fn every_output_marks_its_estimates() {
    let shell = shell();
    for (command, phrase) in [
        ("simulate t.txt --capacity 2000", " ±0.0"),
        ("simulate t.txt --policy lru --capacity 20 2>&1", "a rough estimate"),
        ("simulate t.txt --model kv --policy lru --capacity 2000", "% ±"),
        ("curve t.txt --points 4", "These are estimates"),
        ("curve t.txt --points 4 --plot f.svg && cat f.svg", "fill-opacity"),
        ("size t.txt --hit-ratio 60% --policy lru", "95% interval"),
        ("report t.txt --points 4 --policy lru --output r.html && cat r.html", "All figures are estimates"),
    ] {
        let out = shell.out(&format!("ousted cache {}", command.replacen("t.txt", "t.txt --sample 20%", 1)));
        assert!(out.contains(phrase), "{command}: {out}");
    }
    let run = shell.json("ousted cache simulate t.txt --policy lru --capacity 10% --sample 20%");
    assert_eq!(
        (run["trace"]["sample"].as_f64(), run["trace"]["requests"].as_u64()),
        (Some(0.2), Some(70_000))
    );
    let [low, ratio, high] =
        ["miss_ratio_low", "miss_ratio", "miss_ratio_high"].map(|it| run["results"][0][it].as_f64());
    assert!(Some(0.0) < low && low < ratio && ratio < high, "{run}");
}

#[test]
fn every_command_refuses_or_leaves_out_what_a_sample_cannot_estimate() {
    let shell = shell();
    for command in
        ["simulate", "curve --points 2", "size --hit-ratio 50%", "report --points 2 --output r.html"]
    {
        let command = format!("ousted cache {command} t.txt --sample 2%");
        shell.refuses(&format!("{command} --policy lru,lfu"), 2, "lfu cannot be estimated");
    }
    let run = shell.run("ousted cache size t.txt --hit-ratio 50% --sample 2%");
    assert!(run.err.contains("a sample cannot estimate them: lfu, sieve"), "{}", run.err);
}

#[test]
fn a_sample_is_suggested_only_where_it_would_work() {
    let shell = shell();
    shell.out("seq 400000 > large");
    shell.refuses("ousted cache simulate large --memory-limit 16MiB", 1, "estimate with --sample 10%");
    shell.out("ousted cache simulate large --memory-limit 16MiB --sample 10%");
    for command in [
        "inspect large",
        "compare large --policy lru",
        "simulate large --policy lfu,lru",
        "curve large --policy lfu,lru",
        "size large --policy lfu,lru --hit-ratio 1%",
    ] {
        let err = shell.run(&format!("ousted cache {command} --memory-limit 12MiB")).err;
        assert!(err.contains("--memory-limit") && !err.contains("--sample"), "{command}: {err}");
    }
    shell.refuses("ousted cache simulate t.txt --sample 0.0001%", 1, "larger --sample");
    shell.refuses("ousted cache simulate t.txt --sample 0%", 2, "holds nothing");
}
