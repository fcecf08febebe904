//! The memory limit as a promise: peaks, `ulimit`, decompression windows and Slurm.
#![cfg(target_os = "linux")]

use std::process::Stdio;

use crate::*;

const LRU: &str = "--policy lru --capacity 1000";

impl Shell {
    /// The command's peak resident memory in MiB, watched until it ends, and whether it succeeded.
    fn peak(&self, command: &str) -> (f64, bool) {
        let mut command = self.command(&format!("exec ousted cache {command}"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut kibibytes = 0.0;
        loop {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
            kibibytes = peak.map_or(kibibytes, |peak| peak.parse().unwrap());
            if let Some(status) = child.try_wait().unwrap() {
                return (kibibytes / 1024.0, status.success());
            }
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
    }

    /// The number that follows `phrase` in the command's refusal.
    #[track_caller]
    fn advice(&self, script: &str, phrase: &str) -> u64 {
        let run = self.run(script);
        assert!(run.status == Some(1) && !run.err.contains("corrupt"), "{script}: {run:?}");
        let after = run.err.split(phrase).nth(1).unwrap_or_else(|| panic!("{script}: {run:?}"));
        after.split(|it: char| !it.is_ascii_digit()).next().unwrap().parse().unwrap()
    }

    /// The peak must stay under a small limit, and under the advised one, which must be no more than it takes.
    #[track_caller]
    fn keeps_its_promise(&self, command: &str) {
        // The limit allows 7 MiB for a release build's code. This build's is larger, and varies with the command.
        self.out("yes 1 | head -n 100000 > one-key");
        let debug_code =
            self.peak("simulate one-key --policy lru --capacity 1,2 --memory-limit 10MiB").0 - 6.0;
        let (peak, _) = self.peak(&format!("{command} --memory-limit 14MiB"));
        assert!(peak <= 14.0 + debug_code, "{command}: {peak} MiB before a refusal");
        let advice = self.advice(&format!("ousted cache {command} --memory-limit 14MiB"), "--memory-limit ");
        let (peak, is_done) = self.peak(&format!("{command} --memory-limit {advice}MiB"));
        let is_close = (advice as f64 / 2.0..=advice as f64).contains(&(peak - debug_code));
        assert!(is_done && is_close, "{command}: {peak} MiB of {advice}");
    }
}

#[test]
fn peaks_stay_under_the_limit_and_advice_is_close() {
    let shell = Shell::new();
    shell.out("seq 450000 > numbers; seq -f %0400.0f 50000 | sed s/^/k/ > long; sed s/^/k/ numbers > words");
    shell.keeps_its_promise("inspect numbers");
    shell.keeps_its_promise("inspect long");
    shell.keeps_its_promise("curve words --policy lru");
    shell.keeps_its_promise("simulate numbers --policy gdsf,fifo --capacity 1000");
}

#[test]
fn one_simulation_forgets_keys_and_says_what_is_estimated() {
    let shell = Shell::new();
    shell.out("seq 1000 > hot; (seq -f k%.0f 200000; cat hot hot) > t");
    let command = format!("ousted cache simulate t {LRU} --memory-limit 12MiB");
    let run = shell.json(&command);
    assert_eq!(run["results"][0]["misses"], 201_000);
    assert_eq!(run["trace"]["estimated"], serde_json::json!(["distinct_keys", "cold_misses"]));
    let run = shell.run(&command);
    assert!(run.out.contains("requests, an estimated") && run.err.contains("requests, an estimated"));
    assert_eq!(
        shell.json(&format!("ousted cache simulate hot {LRU}"))["trace"]["estimated"],
        serde_json::json!([])
    );
}

#[test]
fn under_a_ulimit_a_command_finishes_or_names_a_limit_under_which_it_does() {
    let shell = Shell::new();
    shell.out("seq 120000 > t");
    assert_eq!(
        shell.json(&format!("ulimit -d 9000; ousted cache simulate t {LRU}"))["results"][0]["misses"],
        120_000
    );
    for command in [
        "simulate t --policy lru,opt --capacity 50% --threads 64",
        "curve t --policy lru",
        "explain t --policy lru --capacity 3",
        "inspect t",
        "convert t --output t.oracleGeneral.zst",
    ] {
        let command = format!("ousted cache {command} --memory-limit 1GiB");
        let advice = shell.advice(&format!("ulimit -d 11000; {command}"), "with ulimit -d ");
        shell.out(&format!("ulimit -d {advice}; {command}"));
    }
    shell.refuses("ulimit -d 3000; ousted cache inspect t", 1, "too little memory to start");
}

#[test]
fn threads_take_no_arenas_out_of_the_address_space() {
    let shell = Shell::new();
    shell.out("seq 450000 > t");
    for kibibytes in [110_000, 175_000] {
        shell.out(&format!(
            "ulimit -v {kibibytes}; ousted cache curve t --policy lru --plot t.svg --points 2 --threads 2"
        ));
    }
}

#[test]
fn a_window_counts_as_it_fills() {
    let shell = Shell::new();
    shell.out("seq 9 > short; yes k$(printf %0999d 0) | head -n 30000 > long");
    for (ending, compress) in [("zst", "zstd -1 --long=25"), ("xz", "xz --lzma2=preset=0,dict=32MiB")] {
        // The wide window comes in a later frame.
        shell.out(&format!("cat short | {compress} > short.{ending}"));
        shell.out(&format!(
            "({} -1 < short; cat long | {compress}) > long.{ending}",
            compress.split(' ').next().unwrap()
        ));
        shell.out(&format!("ousted cache inspect short.{ending} --memory-limit 14MiB"));
        shell.keeps_its_promise(&format!("inspect long.{ending}"));

        let command = format!("ousted cache inspect short.{ending}");
        let advice = shell.advice(&format!("ulimit -d 20000; {command}"), "with ulimit -d ");
        shell.out(&format!("ulimit -d {advice}; {command}"));
    }
}

#[test]
fn slurm_sets_the_default_limit() {
    let shell = Shell::new();
    for variables in ["SLURM_MEM_PER_NODE=48", "SLURM_MEM_PER_CPU=16 SLURM_CPUS_PER_TASK=3"] {
        let err = shell.run(&format!("seq 1000000 | {variables} ousted cache inspect -")).err;
        let limit: f64 =
            err.split("the limit is ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
        // Three quarters of what the program itself has left.
        assert!((12.0..36.0).contains(&limit), "{err}");
    }
}
