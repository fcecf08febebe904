//! Output appears whole or not at all.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Duration;

use super::*;

#[test]
fn an_output_is_compressed_as_its_name_says() {
    let shell = Shell::new().with("t", "a\nb\na\n");
    for name in ["t.csv.gz", "t.txt.xz", "t.oracleGeneral.zst", "t.keys.bz2"] {
        let trace = &shell
            .json(&format!("ousted cache convert t --output {name} && ousted cache inspect - < {name}"))["trace"];
        assert_eq!((trace["requests"].as_u64(), trace["distinct_keys"].as_u64()), (Some(3), Some(2)));
    }
    assert_eq!(shell.out("gzip -dc t.csv.gz"), "key,op\na,read\nb,read\na,read\n");
    shell.refuses("ousted cache convert t --output t.lis", 2, "--to");
}

#[test]
fn an_input_is_never_overwritten() {
    let shell = Shell::new().with("t", "a\n");
    shell.out("ln -s t soft && ln t hard");
    for command in [
        "convert t --output ./t",
        "convert t --output soft",
        "report t --output hard",
        "curve - --plot t < t",
    ] {
        shell.refuses(&format!("ousted cache {command}"), 2, "is the input");
    }
    assert_eq!(shell.out("cat t"), "a\n");
}

#[test]
fn a_failure_keeps_the_old_file_and_leaves_no_other() {
    let shell = Shell::new().with("old", "kept").with("bad", "key,size\na,x\n");
    shell.refuses("ousted cache convert bad --output old", 1, "line 2");
    // A limit on file size fails a write just as a full disk does.
    shell.refuses(
        "ulimit -f 8; ousted cache generate loop --requests 99999 --keys 9 --output old",
        1,
        "old: cannot write it",
    );
    shell.refuses("ulimit -f 8; seq 99999 | ousted cache convert - --output old", 1, "old: cannot write");
    assert_eq!((shell.out("cat old"), shell.files()), ("kept".into(), "bad old".into()));
}

#[test]
fn a_bad_path_fails_before_an_endless_trace_is_read() {
    for command in
        ["convert - --output no/t", "report - --output no/t", "curve - --plot .", "report - --output no/"]
    {
        Shell::new().refuses(&format!("yes | ousted cache {command}"), 1, "cannot write it");
    }
}

#[test]
fn an_interrupt_leaves_nothing_behind() {
    for (signal, number) in [("INT", 2), ("TERM", 15)] {
        let shell = Shell::new().with("old", "kept");
        let mut child =
            shell.command("exec ousted cache report - --output old").stdin(Stdio::piped()).spawn().unwrap();
        let _open_pipe = child.stdin.take();
        while shell.files() == "old" {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(10));
        }
        shell.out(&format!("kill -{signal} {}", child.id()));
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!((shell.out("cat old"), shell.files()), ("kept".into(), "old".into()));
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let shell = Shell::new().with("t", "100000000 0");
    for command in [
        "cache generate loop --requests 1000000000000 --keys 9",
        "rank solve t",
        "cache solve t --format json",
        "cache solve t --format csv",
    ] {
        assert_eq!(shell.run(&format!("(ousted {command}; echo $? >&2) | head -c 9")).err, "0\n");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_output_is_an_error() {
    Shell::new().refuses("ousted cache policies > /dev/full", 1, "standard output: cannot write it");
}
