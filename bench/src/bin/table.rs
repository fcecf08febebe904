//! Records the keys of a CSV of `time,key,size` on one thread, and prints how many are distinct, and its seconds.
//! Usage: `table ousted|csv FILE`, where the first word chooses who parses it.

use std::num::NonZeroUsize;
use std::time::Instant;

use ousted::Input;
use ousted::cache::{Recording, ReplayOptions, Trace, TraceOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let start = Instant::now();
    let trace = if arguments[1] == "ousted" {
        Trace::open(Input::open(&arguments[2])?, &TraceOptions::default())?
    } else {
        let (mut table, mut row) = (csv::Reader::from_path(&arguments[2])?, csv::StringRecord::new());
        let next_key = move || {
            table.read_record(&mut row).ok()?.then_some(())?;
            let [time, key, size] = [0, 1, 2].map(|column| row[column].parse::<u64>().ok());
            std::hint::black_box((time?, size?));
            key
        };
        Trace::from_keys("keys", std::iter::from_fn(next_key))
    };
    let mut options = ReplayOptions::default();
    options.threads = NonZeroUsize::new(1);
    let keys = Recording::new(trace, &options)?.summary().distinct_keys;
    println!("{keys} {}", start.elapsed().as_secs_f64());
    Ok(())
}
