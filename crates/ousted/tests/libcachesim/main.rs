//! The policies against another simulator. `bench/timing/record_counts.py` made the trace, and recorded the misses that
//! libCacheSim 0.3.5 has on it.

use ousted::Input;
use ousted::cache::{ReplayOptions, Trace, TraceOptions, simulate};

#[test]
fn misses_equal_those_that_libcachesim_recorded() -> ousted::Result<()> {
    let lines = include_str!("misses.csv").lines().skip(1);
    let recorded: Vec<Vec<&str>> = lines.map(|line| line.split(',').collect()).collect();
    assert!(!recorded.is_empty());
    for rows in recorded.chunk_by(|one, other| one[0] == other[0]) {
        let input = Input::from_bytes("trace.csv", include_str!("trace.csv"));
        let trace = Trace::open(input, &TraceOptions::default())?;
        let capacities = rows.iter().map(|row| row[1].parse()).collect::<ousted::Result<Vec<_>>>()?;
        let run = simulate(trace, &[rows[0][0].parse()?], &capacities, &ReplayOptions::default())?;
        for (index, row) in rows.iter().enumerate() {
            assert_eq!(run.results[index].misses.to_string(), row[2], "{} at {}", row[0], row[1]);
        }
    }
    Ok(())
}
