#![no_main]

use ousted::{Input, race};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = race::parse_time(&String::from_utf8_lossy(data));
    if let Ok(race) = race::read_laps(Input::from_bytes("t", data), &Default::default()) {
        assert!(
            race.standings.iter().all(|car| car.positions.len() == car.laps && car.best_lap <= car.total)
        );
    }
});
