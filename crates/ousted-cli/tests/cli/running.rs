//! Running caches: the kv model, and Redis.

use serde_json::json;

use super::*;

const LOG: &str =
    "time,key,op,ttl\n0,a,set,10\n1,a,get,\n2,b,get,\n3,b,delete,\n4,b,get,\n10,a,get,\n11,a,get,\n";

fn shell() -> Shell {
    let shell = Shell::new().with("t.csv", LOG);
    std::os::unix::fs::symlink(repository().join("examples/redis.log.gz"), shell.0.path().join("redis"))
        .unwrap();
    shell
}

#[test]
fn results_go_policy_by_policy_then_ttl_by_ttl_then_by_capacity() {
    let run = shell().json("ousted cache simulate t.csv --policy lru,fifo --ttl 5s,2x --capacity 1,9");
    let fields = ["policy", "ttl_seconds", "ttl_factor", "capacity", "expired_misses", "deleted_misses"];
    let results: Vec<_> =
        run["results"].as_array().unwrap().iter().map(|it| json!(fields.map(|name| &it[name]))).collect();
    assert_eq!(results[1], json!(["lru", 5.0, null, 9, 1, 1]));
    assert_eq!(results[3], json!(["lru", null, 2.0, 9, 0, 1]));
    assert_eq!(results[4], json!(["fifo", 5.0, null, 1, 1, 1]));
    assert_eq!(
        (results.len(), &run["trace"]["model"], &run["trace"]["seconds"]),
        (8, &json!("kv"), &json!(11.0))
    );
}

#[test]
fn a_lone_run_has_its_unbounded_twin() {
    let run = shell().json("ousted cache simulate t.csv --policy lru --ttl 5s --capacity 1");
    let twin = &run["unbounded"][0];
    assert_eq!(
        (&twin["misses"], &twin["expired_misses"], &twin["capacity"]),
        (&json!(3), &json!(1), &json!(2))
    );
}

#[test]
fn redis_conf_names_one_policy_and_a_volatile_one_only_if_there_is_no_other() {
    for (policies, expected) in
        [("volatile-lfu,allkeys-random", "allkeys-random"), ("volatile-lfu", "volatile-lfu")]
    {
        let asked = format!("redis --limit 600 --hit-ratio 5%,10% --policy {policies}");
        for command in [format!("size {asked}"), format!("report {asked} --points 2 --output f && cat f")] {
            let out = shell().out(&format!("ousted cache {command}"));
            let named: Vec<&str> = out.split("maxmemory-policy ").skip(1).collect();
            assert!(!named.is_empty() && named.iter().all(|it| it.starts_with(expected)), "{out}");
        }
    }
}

#[test]
fn every_command_serves_the_kv_model_without_opt() {
    let shell = shell();
    for (command, phrase) in [
        ("simulate t.csv", "More memory cannot help"),
        ("curve t.csv --plot f.svg && cat f.svg", "unbounded"),
        ("size t.csv --hit-ratio 90%", "a longer TTL may help"),
        ("explain t.csv --capacity 2", "a is removed: it expired at 10s"),
        ("inspect t.csv", "The best that memory can do"),
        ("report t.csv --output f && cat f", "Why reads miss"),
    ] {
        let command = command.replacen("t.csv", "t.csv --model kv", 1);
        let out = shell.out(&format!("COLUMNS=999 ousted cache {command}"));
        assert!(out.contains(phrase) && !out.contains(">opt<") && !out.contains("\nopt"), "{command}: {out}");
    }
}

#[test]
fn a_setting_that_cannot_apply_is_refused() {
    let shell = shell();
    for (command, phrase) in [
        ("simulate t.csv --model kv --policy opt", "opt needs the future"),
        ("simulate t.csv --model page --expiry lazy", "--model kv"),
        ("simulate t.csv --model page --ttl 1m", "--model kv"),
        ("explain t.csv --capacity 2 --ttl 1m,2m", "one TTL"),
        ("convert t.csv --ttl 1m --output -", "is not written to a trace"),
        ("simulate t.csv --model kv --policy allkeys-lru", "KEY_BYTES+VALUE_BYTES"),
        ("simulate redis --policy lru,allkeys-lru --capacity 100", "maxmemory"),
        ("simulate redis --policy allkeys-lru:samples=0", "from 1 to 64"),
    ] {
        shell.refuses(&format!("ousted cache {command}"), 2, phrase);
    }
    shell.refuses("ousted cache simulate --refs 'a b' --warmup 1m", 1, "no times");
}

#[test]
fn a_redis_log_gets_its_own_policies_in_bytes_and_others_get_a_note() {
    let shell = shell();
    let run = shell.json("ousted cache simulate redis --limit 3000");
    let results = run["results"].as_array().unwrap();
    assert_eq!(
        (results.len(), &results[0]["policy"], &results[0]["unit"]),
        (35, &json!("allkeys-lru"), &json!("bytes"))
    );
    assert_eq!(
        (&results[0]["hit_ratio_is_floor"], &results[4]["hit_ratio_is_floor"]),
        (&json!(false), &json!(true))
    );
    let ordinary = shell.run("ousted cache simulate redis --limit 3000 --policy lru --capacity 1MiB");
    assert!(ordinary.err.contains("not maxmemory"), "{ordinary:?}");
}

#[test]
fn redis_policies_run_on_a_table_with_both_sizes() {
    let shell = Shell::new().with("t.csv", "key,k,v,op\na,6,100,set\na,6,100,get\n");
    let run = shell
        .json("ousted cache simulate t.csv --model kv --size-column k+v --policy allkeys-lru:base=1000B");
    // A key's entry, its name, its value's header and text, and a table of four buckets.
    assert_eq!(run["unbounded"][0]["capacity"], 1000 + 32 + 8 + 16 + 112 + 32);
}

#[test]
fn a_capacity_below_an_empty_redis_gets_a_note() {
    let run = shell().run("ousted cache simulate redis --policy allkeys-lru --capacity 100kb");
    assert!(run.err.contains("an empty Redis already takes"), "{run:?}");
}

#[test]
fn a_redis_log_gets_a_report_and_a_reference_line() {
    let shell = shell();
    let page = shell
        .out("ousted cache report redis --limit 1000 --points 4 --hit-ratio 5% --output f 2>&1 && cat f");
    // Once on the terminal, and once in the page.
    assert!(page.contains("Use allkeys-") && page.matches("maxmemory-policy").count() == 2, "{page}");
    let chart = shell.out("ousted cache curve redis --limit 1000 --points 4 --reference allkeys-lfu");
    assert!(chart.contains(" allkeys-lfu"), "{chart}");
}
