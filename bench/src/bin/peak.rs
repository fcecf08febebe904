//! Runs a command, and prints its peak resident memory in KiB. Usage: `peak PROGRAM ARGUMENT…`.

use std::process::{Command, Stdio};

use nix::sys::resource::{UsageWho, getrusage};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    assert!(Command::new(&arguments[1]).args(&arguments[2..]).stdout(Stdio::null()).status()?.success());
    let unit = if cfg!(target_os = "macos") { 1024 } else { 1 };
    println!("{}", getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() / unit);
    Ok(())
}
