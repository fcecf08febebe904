//! Times one routine on numbers already in memory, and prints its result and its seconds.
//! Usage: `routine inversions|ids|hashbrown FILE`, where FILE holds little-endian 64-bit numbers.

use std::num::NonZeroUsize;
use std::time::Instant;

use ousted::cache::{Recording, ReplayOptions, Trace};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let numbers: Vec<u64> =
        std::fs::read(&arguments[2])?.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
    let narrow: Vec<u32> = numbers.iter().map(|&number| number as u32).collect();
    let start = Instant::now();
    let result = match &*arguments[1] {
        "inversions" => ousted::rank::count_inversions(&narrow),
        "ids" => {
            let mut options = ReplayOptions::default();
            options.threads = NonZeroUsize::new(1);
            Recording::new(Trace::from_keys("keys", numbers), &options)?.summary().distinct_keys
        }
        _ => {
            // The standard map is hashbrown.
            let mut table = foldhash::HashMap::default();
            let ids = numbers.iter().map(|&key| {
                let next = table.len() as u32;
                *table.entry(key).or_insert(next)
            });
            std::hint::black_box(ids.collect::<Vec<u32>>());
            table.len() as u64
        }
    };
    println!("{result} {}", start.elapsed().as_secs_f64());
    Ok(())
}
