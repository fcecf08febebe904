//! Suggests a sample, once, when a run is going to take minutes.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use ousted::cache::Progress;

/// Before this, a forecast would be guesswork, and the run may well end anyway.
const MIN_ELAPSED: Duration = Duration::from_secs(5);
const LONG_RUN: Duration = Duration::from_secs(120);

#[derive(Default)]
pub struct Patience {
    has_advised: AtomicBool,
    round: Mutex<Option<Round>>,
}

#[derive(Clone, Copy)]
struct Round {
    run_start: Instant,
    start: Instant,
    latest: Progress,
}

impl Patience {
    pub fn advice(&self, progress: Progress) -> Option<String> {
        if !progress.can_sample {
            return None;
        }
        let (now, mut round) = (Instant::now(), self.round.lock().ok()?);
        let round = round.get_or_insert(Round { run_start: now, start: now, latest: progress });
        if crate::console::is_new_round(round.latest, progress) {
            round.start = now;
        }
        round.latest = progress;
        let share_done = progress.total.map(|total| progress.done as f64 / total as f64);
        let advice = advice(now - round.run_start, now - round.start, share_done)?;
        (!self.has_advised.swap(true, Ordering::Relaxed)).then_some(advice)
    }
}

fn advice(in_run: Duration, in_round: Duration, share_done: Option<f64>) -> Option<String> {
    let forecast = share_done.filter(|&share| share > 0.0 && in_round >= MIN_ELAPSED);
    let left = forecast.map_or(0.0, |share| in_round.as_secs_f64() * (1.0 / share - 1.0));
    let seconds = in_run.as_secs_f64() + left;
    let share = if seconds < 10.0 * LONG_RUN.as_secs_f64() { "10%" } else { "1%" };
    (seconds >= LONG_RUN.as_secs_f64()).then(|| {
        format!(
            "this run may take {:.0} minutes or more; --sample {share} gives an estimate much sooner",
            (seconds / 60.0).floor()
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_run_gets_advice() {
        let after =
            |seconds, share| advice(Duration::from_secs(seconds), Duration::from_secs(seconds), share);
        assert_eq!([after(1, Some(0.001)), after(10, Some(0.5)), after(60, None)], [None, None, None]);
        assert!(after(10, Some(0.05)).unwrap().contains("3 minutes or more; --sample 10%"));
        assert!(after(10, Some(0.001)).unwrap().contains("--sample 1%"));
        assert!(after(130, None).is_some());
    }
}
